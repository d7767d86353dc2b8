package review

// Aligning a corrected transcript. The passage is aligned afresh to learn its
// words and their phones, and only those that differ are put in.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/match"
)

const maxPassageSeconds = 300

// withText returns a version with a passage aligned. If accepted is set, its
// boundaries are taken to be a person's, pinned or not.
func (f *file) withText(ctx context.Context, v *version, p passage, accepted bool) (next *version, note string, err error) {
	l, editable := v.laneFor(p)
	p.At, p.To, p.Text = max(p.At, v.Start), min(p.To, v.Duration), strings.TrimSpace(p.Text)
	isWhole := len(v.lanes()) == 1 && p.To-p.At >= v.Duration-v.Start-sameSeconds
	switch {
	case !v.aligned() || p.Tier < 0 && !editable || isWhole && p.To-p.At > maxPassageSeconds:
		return f.reread(ctx, v, v.retyped(p.Text), f.optionsFor(v, f.record))
	case !editable:
		return nil, "", errNotEditable
	case !(p.At < p.To && p.To-p.At <= maxPassageSeconds):
		return nil, "", fmt.Errorf("a passage lies inside the recording, and lasts at most %d s", maxPassageSeconds)
	}
	c := newComparison(v, l, p, accepted)
	fresh, err := f.alignedPassage(ctx, v, l, c)
	switch {
	case err != nil:
		return nil, "", err
	case len(fresh.lanes()) > 1 && isWhole:
		return f.reread(ctx, v, annotation.Annotation{Text: p.Text}, f.optionsFor(v, f.record))
	case len(fresh.lanes()) > 1:
		return nil, "", errors.New("a passage is one speaker's; select the other's tier to correct their words")
	case !fresh.aligned() || len(fresh.piecesOf(fresh.lanes()[0])) == 0:
		return nil, "", errors.New("the passage needs something to be said in it; widen it to take in a word that stays")
	}
	own, key := fresh.lanes()[0], wordKey
	if l.words < 0 {
		key = strings.TrimSpace
	}
	c.match(fresh.piecesOf(own), fresh.phonesOf(own), key)
	next = v.copyOf()
	for k := range len(c.shared) - 1 {
		if g := c.gap(k); g.changed && len(g.removed)+len(g.added) > 0 {
			if next.Tiers[l.phones].Intervals, err = f.graft(ctx, next.phonesOf(l), c, g); err != nil {
				return nil, "", err
			}
			next.Checked = false // no one has seen the new boundaries
		}
	}
	if l.words >= 0 {
		note = next.takeWords(l, c, fresh, v)
	}
	if isWhole {
		next.Match = fresh.Match
	}
	if next.revision() != v.revision() {
		next.takeWarnings(l, fresh)
		// The words stand even if their notation is one that the model cannot rate.
		if rating, err := f.measured(ctx, next, c.At, c.To); err == nil {
			next = next.ratedBy(rating, l)
		}
	}
	return next, note, nil
}

// alignedPassage aligns a comparison's text by itself. Its words and syllables get numbers that v does not use.
func (f *file) alignedPassage(ctx context.Context, v *version, l lane, c *comparison) (*version, error) {
	o, t := f.optionsFor(v, f.record), annotation.Annotation{Text: c.Text, Language: v.Language}
	// The others' speech is not in the text, and has to be stepped over.
	o.Input, o.IPA, o.Bursts, o.Trust = annotation.Words, ipaBalance(v.phonesOf(l)) > 0, false, o.Trust && len(v.lanes()) == 1
	var hidden []string
	if l.words < 0 {
		o.Input = annotation.Phones
		t.Text, hidden = hideLabels(c.Text, c.old)
	}
	a, err := f.align(ctx, f.server.aligner.Load().Model, c.At, c.To, t, o)
	if err != nil {
		return nil, err
	}
	fresh, used := newVersion(shifted(a, c.At, c.To)), 0
	for _, p := range slices.Concat(v.gathered(v.wordsOf), v.boundaries()) {
		used = max(used, p.Word, p.Syllable)
	}
	speaker := cmp.Or(v.speakerOf(l), c.old[1].Speaker)
	for _, t := range fresh.Tiers {
		for i := range t.Intervals {
			p := &t.Intervals[i]
			p.Speaker, p.Word, p.Syllable = speaker, p.Word+min(p.Word, 1)*used, p.Syllable+min(p.Syllable, 1)*used
			if p.Label == unknownSound && len(hidden) > 0 {
				p.Label, hidden = hidden[0], hidden[1:]
			}
		}
	}
	return f.server.withSounds(fresh, v), nil
}

// hideLabels writes unknown speech in a phone transcript for the user's own
// labels, and returns what each unknown phone of the result was.
func hideLabels(text string, phones []piece) (_ string, hidden []string) {
	tokens := strings.Fields(text)
	for i, token := range tokens {
		if token == unknownSound || slices.ContainsFunc(phones, func(p piece) bool { return p.Said != "" && p.core == token }) {
			hidden, tokens[i] = append(hidden, token), unknownSound
		}
	}
	return strings.Join(tokens, " "), hidden
}

// takeWords puts a passage's new text, and all that goes with its words, into a lane that has its new phones.
// It returns a note if a new mark finds no time.
func (v *version) takeWords(l lane, c *comparison, fresh, before *version) (note string) {
	words, own := c.words(), fresh.lanes()[0]
	v.retype(l, words)
	isThere := map[int]bool{0: true}
	for _, word := range words {
		isThere[word.Word] = true
	}
	for _, level := range []string{annotation.SyllableTier, annotation.RuleTier} {
		if at := v.tierOf(level, v.speakerOf(l)); at >= 0 {
			v.Tiers[at].Intervals = only(slices.Concat(v.levelOf(l, level), fresh.levelOf(own, level)), func(p interval) bool {
				return isThere[p.Word] || level == annotation.RuleTier && !isRule(p)
			})
		}
	}
	added := v.takeMarks(l, c, fresh.levelOf(own, annotation.MarkTier))
	v.follow(l, before)
	for _, mark := range v.levelOf(l, annotation.MarkTier) {
		if !lasts(mark) && slices.Contains(added, mark.Label) {
			note = fmt.Sprintf("Aligned, but %s has no length: there is no time between its words. Move them apart, and type it again.", mark.Label)
		}
	}
	return note
}

// takeMarks replaces a passage's marks, and returns the labels of the new ones. One that was there
// keeps its time, and one in which the model heard nothing takes any pause at its place.
func (v *version) takeMarks(l lane, c *comparison, marks []interval) (added []string) {
	all, oldText := v.levelOf(l, annotation.MarkTier), joined(c.old)
	isOld := func(p interval) bool {
		return isInText(p) && p.End >= c.At && p.Start <= c.To && strings.Contains(oldText, p.Label)
	}
	labelOf := func(p interval) string { return p.Label }
	old, pauses := only(all, isOld), only(cut(v.phonesOf(l), c.At, c.To), quiet)
	// What the aligner takes for a mark, such as <unk>, may be a word here.
	marks = only(marks, func(mark interval) bool {
		return !slices.ContainsFunc(c.old, func(word piece) bool { return word.Label == mark.Label })
	})
	for i, partner := range match.Equal(mapped(marks, labelOf), mapped(old, labelOf)) {
		mark := &marks[i]
		mark.Place, mark.Skipped = annotation.Place{}, false
		if partner >= 0 {
			*mark = old[partner]
			continue
		}
		added = append(added, mark.Label)
		if pause := mostOf(pauses, interval{Start: mark.Start - 2*agreeSeconds, End: mark.End + 2*agreeSeconds}); !lasts(*mark) && lasts(pause) {
			mark.Start, mark.End = pause.Start, pause.End
		}
	}
	if v.tierOf(annotation.MarkTier, v.speakerOf(l)) < 0 && len(marks) > 0 {
		v.Tiers = append(v.Tiers, annotation.NewTier(annotation.MarkTier, v.speakerOf(l)))
	}
	if at := v.tierOf(annotation.MarkTier, v.speakerOf(l)); at >= 0 {
		v.Tiers[at].Intervals = arranged(append(slices.DeleteFunc(slices.Clone(all), isOld), marks...))
	}
	return added
}

// isRule tells a label such as "flap=1" from the user's own in a tier named rules.
func isRule(p interval) bool { return strings.Contains(p.Label, "=") }

// takeWarnings replaces a lane's warnings in a passage by those of a fresh alignment of it.
// Warnings name no speaker, so each is taken to be of whoever speaks most around its time.
func (v *version) takeWarnings(l lane, fresh *version) {
	isOthers := func(w annotation.Warning) bool {
		speech := func(l lane) int {
			return len(only(cut(v.phonesOf(l), w.Start-marginSeconds, w.End+marginSeconds), spoken))
		}
		return slices.ContainsFunc(v.lanes(), func(other lane) bool { return speech(other) > speech(l) })
	}
	kept := only(v.Warnings, func(w annotation.Warning) bool {
		isInside := w.Start >= fresh.Start-sameSeconds && w.End <= fresh.Duration+sameSeconds
		return !isInside || w.Kind == annotation.AudioFault || w.Kind == annotation.Overlap || isOthers(w)
	})
	v.Warnings = append(kept, only(fresh.Warnings, func(w annotation.Warning) bool { return w.Kind != annotation.Untranscribed || !isOthers(w) })...)
}

// shifted moves an alignment of a passage to where the passage lies.
func shifted(a *annotation.Annotation, start, end float64) *annotation.Annotation {
	offset, length := max(start, 0), a.Duration
	shift := func(time float64) float64 {
		if time >= length-sameSeconds {
			return end
		}
		return min(max(roundTime(time+offset), start), end)
	}
	for _, t := range slices.Concat(a.Tiers, a.TextTiers) {
		for i, p := range t.Intervals {
			t.Intervals[i].Start, t.Intervals[i].End = shift(p.Start), shift(p.End)
		}
	}
	for i, w := range a.Warnings {
		a.Warnings[i].Start, a.Warnings[i].End = shift(w.Start), shift(w.End)
	}
	a.Warnings = only(a.Warnings, func(w annotation.Warning) bool { return w.Kind != annotation.AudioFault })
	a.Start, a.Duration = start, end
	return a
}
