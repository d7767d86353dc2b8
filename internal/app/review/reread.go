package review

// Aligning a file's whole text anew: in another language, or because it is another text.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/model"
)

// options returns those with which a file's transcript is aligned. A language
// that was chosen on the page holds until review is started with another.
func (f *file) options(r record) model.Options {
	o := f.server.settings.Options.For(f.utterance())
	if r.Language != "" && r.Ordered == f.server.settings.Options.Language {
		o.Language = r.Language
	}
	return o
}

// optionsFor returns the options with which a version was aligned, as far as it tells.
func (f *file) optionsFor(v *version, r record) model.Options {
	o := f.options(r)
	for _, l := range v.lanes() {
		o.AsSpoken = o.AsSpoken || slices.ContainsFunc(v.levelOf(l, annotation.RuleTier), isRule)
		o.Syllables = o.Syllables || v.levelOf(l, annotation.SyllableTier) != nil
		o.IPA = o.IPA || ipaBalance(v.phonesOf(l)) > 0 && v.Language == languages.English
	}
	// A file of rules, or the model's own way, says how to read a language; a code only says which.
	_, isCode := languages.Match(o.Language)
	if isCode || o.Language == "" && v.Language != f.server.aligner.Load().language {
		if _, builtIn := languages.Match(v.Language); builtIn && v.aligned() {
			o.Language = v.Language
		}
	}
	return o
}

// orderedLanguage returns the one that review was started with, if the file has yet to be read in it.
func (f *file) orderedLanguage() string {
	r, v, given := f.record, f.record.current(), f.server.settings.Options
	code, isCode := languages.Match(given.For(f.utterance()).Language)
	if !isCode || r.Ordered == given.Language || v.Language == "" || v.Language == code || v.Checked || v.Foreign || !v.rated() || r.followsTranscript() {
		return ""
	}
	return code
}

// languageCode admits only the built-in languages, since another name may be a path or run a program.
func languageCode(name string) (string, error) {
	code, builtIn := languages.Match(name)
	if !builtIn {
		return "", fmt.Errorf("there is no language %.40q here; taualign languages lists their codes", name)
	}
	return code, nil
}

func (f *file) chooseLanguage(ctx context.Context, name string) (note string, err error) {
	code, err := languageCode(name)
	if err != nil {
		return "", err
	}
	r, v := f.record, f.record.current()
	r.Ordered = f.server.settings.Options.Language
	if v.aligned() && !r.followsTranscript() {
		if v.Text == "" {
			return "", errors.New("it has only phones, which are read alike in every language")
		}
		o := f.optionsFor(v, r)
		o.Language = code
		next, note, err := f.reread(ctx, v, v.transcript(), o)
		if err != nil {
			return "", err
		}
		return note, f.commit(r, next)
	}
	// No one has worked on it, so it is as if it had been read so from the start.
	r.Language = code
	if next, err := f.fromTranscript(ctx, r); err == nil {
		r = next
	} else if err != errNoText {
		return "", err
	}
	f.undo, f.redo = nil, nil
	return "", f.store(r)
}

// obeyLanguage reads the file in the language that review was started with, as an edit that can be undone.
func (f *file) obeyLanguage(ctx context.Context) {
	if code := f.orderedLanguage(); code == "" {
		return
	} else if _, err := f.chooseLanguage(ctx, code); err != nil && ctx.Err() == nil {
		// It stays in its own, which the page shows.
		f.record.Ordered = f.server.settings.Options.Language
		f.cache(f.record)
	}
}

// transcript returns a version's text, to be aligned again.
func (v *version) transcript() annotation.Annotation {
	t := annotation.Annotation{Input: annotation.Words, Language: v.Language, Turns: slices.Clone(v.Turns)}
	for _, word := range v.Words() {
		// A word may have been moved or typed beyond its turn's times.
		if n := word.Turn - 1; n >= 0 && n < len(t.Turns) && t.Turns[n].End != 0 && lasts(word) {
			t.Turns[n].Start, t.Turns[n].End = min(t.Turns[n].Start, word.Start), max(t.Turns[n].End, word.End)
		}
	}
	t.Turns = slices.DeleteFunc(t.Turns, func(turn annotation.Turn) bool { return strings.TrimSpace(turn.Text) == "" })
	for i := range t.Turns {
		t.Turns[i].Language = ""
	}
	if len(t.Turns) == 0 {
		t.Text = v.Text
	}
	return t
}

// retyped returns a version's transcript with another whole text. Each line goes to the
// turn that had it, and a changed one to that of the line whose place it takes.
func (v *version) retyped(text string) annotation.Annotation {
	t := annotation.Annotation{Language: v.Language}
	if len(v.Turns) == 0 {
		t.Text = text
		return t
	}
	var turnOf []int
	for n, turn := range v.Turns {
		turnOf = append(turnOf, slices.Repeat([]int{n}, 1+strings.Count(turn.Text, "\n"))...)
	}
	lines, texts, at := strings.Split(text, "\n"), make([]string, len(v.Turns)), -1
	for i, partner := range match.Equal(mapped(lines, oneLine), mapped(strings.Split(v.Text, "\n"), oneLine)) {
		if at = min(at+1, len(turnOf)-1); partner >= 0 {
			at = partner
		}
		texts[turnOf[at]] += lines[i] + "\n"
	}
	for n, turn := range v.Turns {
		if oneLine(texts[n]) != oneLine(turn.Text) {
			turn.Text, turn.Tokens = strings.TrimSpace(texts[n]), nil
		}
		if turn.Text != "" {
			t.Turns = append(t.Turns, turn)
		}
	}
	return t
}

// reread aligns a transcript in the place of a version's words, with the corrections that can be kept.
func (f *file) reread(ctx context.Context, v *version, t annotation.Annotation, o model.Options) (next *version, note string, err error) {
	next, err = f.alignedAfresh(ctx, f.server.aligner.Load().Model, v, t, o)
	if err != nil || !slices.ContainsFunc(v.boundaries(), touched) {
		return next, "", err
	}
	fresh := next
	next = fresh.copyOf(fresh.lanes()...)
	for _, l := range next.lanes() {
		for _, old := range v.lanes() {
			if l.words >= 0 && old.words >= 0 && (v.speakerOf(old) == next.speakerOf(l) || len(v.lanes()) == 1 || len(next.lanes()) == 1) {
				next.takeCorrections(l, v, old)
			}
		}
		next.follow(l, fresh)
	}
	if kept, all := next.pinsKeptOf(v); len(kept) < all {
		note = fmt.Sprintf("Aligned anew, with %d of the %d pins: the others' words or phones have changed. Undo goes back.", len(kept), all)
	}
	next, err = f.realignedWhole(ctx, next)
	return next, note, err
}

// takeCorrections pins a lane's words where the same words were pinned: at their edges and,
// if the language is the same and they have as many phones, inside, with the user's labels.
func (v *version) takeCorrections(l lane, other *version, own lane) {
	phones, oldPhones := v.phonesOf(l), other.phonesOf(own)
	words, oldWords := only(v.wordsOf(l), spoken), only(other.wordsOf(own), spoken)
	targets := map[int]int{} // from an old boundary to a new
	for _, p := range partners(oldWords, words, wordKey) {
		oldFrom, oldTo := nearestEdge(oldPhones, oldWords[p.old].Start), nearestEdge(oldPhones, oldWords[p.old].End)
		from, to := nearestEdge(phones, words[p.fresh].Start), nearestEdge(phones, words[p.fresh].End)
		targets[oldFrom], targets[oldTo] = from, to
		for k := 0; v.Language == other.Language && oldTo-oldFrom == to-from && from+k < to; k++ {
			targets[oldFrom+k] = from + k
			if old := oldPhones[oldFrom+k]; old.Typed {
				phones[from+k].Label, phones[from+k].Said, phones[from+k].Typed = old.Label, old.Said, true
			}
		}
	}
	for i, old := range oldPhones {
		if at := targets[i]; old.Pinned && at > 0 && at < len(phones) && !phones[at].Pinned {
			_ = push(phones, at, old.Start, true) // the caller counts those without room
		}
	}
}

const originalSuffix = " (original)"

// alignedAfresh aligns a transcript, and puts the result in the place of a version's alignment, after the user's own tiers.
func (f *file) alignedAfresh(ctx context.Context, m *model.Model, old *version, t annotation.Annotation, o model.Options) (*version, error) {
	var own []annotation.Tier
	levels := slices.Clone(f.server.settings.Tiers)
	for _, tier := range old.Tiers {
		isOurs := tier.Kind() != "" || tier.Level == annotation.RuleTier || slices.ContainsFunc(tier.Intervals, isInText)
		if old.aligned() && tier.Level != "" && isOurs {
			levels = append(levels, tier.Level)
		} else {
			own = append(own, tier)
		}
	}
	if len(old.Tiers) == 0 && len(t.Turns) > 0 {
		own = slices.DeleteFunc(slices.Clone(t.Tiers), func(tier annotation.Tier) bool { return tier.Level != "" && !holdsUtterances(tier) })
	}
	for i, tier := range own {
		if tier.Kind() != "" {
			own[i].Name += originalSuffix // or it would be taken for the alignment
		}
		own[i].Level = "" // its links were to other words
	}
	t.Tiers, o.Bursts = nil, slices.Contains(levels, annotation.BurstTier)
	a, err := f.align(ctx, m, 0, 0, t, o)
	if err != nil {
		return nil, err
	}
	a.Start, a.Duration, a.Language = min(a.Start, old.Start), max(a.Duration, old.Duration), cmp.Or(a.Language, old.Language)
	next := newVersion(a, levels...)
	next.Tiers = append(own, next.Tiers...)
	return next, nil
}
