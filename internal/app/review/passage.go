package review

// Aligning a corrected transcript. The passage is aligned afresh to learn its
// words and their phones, and only those that differ are put in.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/match"
)

const maxPassageSeconds = 300

var errSpeakers = errors.New("a passage is one speaker's; select the other's tier to correct their words")

// withText returns a version with a passage aligned. If accepted is set, its
// boundaries are taken to be a person's, pinned or not.
func (f *file) withText(ctx context.Context, v *version, p passage, accepted bool) (next *version, note string, err error) {
	l, editable := v.laneFor(p)
	p.At, p.To, p.Text = max(p.At, v.Start), min(p.To, v.Duration), strings.TrimSpace(p.Text)
	isWhole := len(v.lanes()) == 1 && p.To-p.At >= v.Duration-v.Start-sameSeconds
	switch {
	case !v.aligned() || p.Tier < 0 && (!editable || p.To-p.At > maxPassageSeconds):
		return f.reread(ctx, v, v.retyped(p.Text), f.optionsFor(v, f.record))
	case !editable:
		return nil, "", errNotEditable
	case !(p.At < p.To && p.To-p.At <= maxPassageSeconds):
		return nil, "", fmt.Errorf("a passage lies inside the recording, and lasts at most %d s", maxPassageSeconds)
	}
	c := newComparison(v, l, p, accepted)
	fresh, err := f.alignedPassage(ctx, v, l, c)
	if err == errSpeakers && isWhole {
		return f.reread(ctx, v, annotation.Annotation{Text: p.Text}, f.optionsFor(v, f.record))
	} else if err != nil {
		return nil, "", err
	}
	next = v.copyOf()
	changes := c.changes()
	for _, g := range changes {
		next.Tiers[l.phones].Intervals, err = f.graft(ctx, next.phonesOf(l), c, g)
		if err != nil {
			return nil, "", err
		}
		next.Checked = false // no one has seen the new boundaries
	}
	if l.words >= 0 {
		note = next.takeWords(l, c, fresh, v)
	}
	if len(changes) > 0 || len(v.levelOf(l, annotation.MarkTier)) != len(next.levelOf(l, annotation.MarkTier)) {
		next.takeWarnings(l, fresh)
		// The words stand even if their notation is one that the model cannot rate.
		if rating, err := f.measured(ctx, next, c.At, c.To); err == nil {
			next = next.ratedBy(rating, l)
		}
	}
	if isWhole {
		next.Confidence, next.Match = fresh.Confidence, fresh.Match
	}
	return next, note, nil
}

// alignedPassage aligns a comparison's text by itself, and gives it the fresh units and phones.
func (f *file) alignedPassage(ctx context.Context, v *version, l lane, c *comparison) (*version, error) {
	o, t := f.optionsFor(v, f.record), annotation.Annotation{Text: c.Text, Language: v.Language}
	o.Input, o.IPA, o.Bursts = annotation.Words, ipaBalance(v.phonesOf(l)) > 0, false
	// The others' speech is not in the text, and has to be stepped over.
	o.Trust = o.Trust && v.othersSpeechIn(l, interval{Start: c.At, End: c.To}) == 0
	var hidden []string
	if l.words < 0 {
		o.Input = annotation.Phones
		t.Text, hidden = hideLabels(c.Text, c.old)
	}
	a, err := f.align(ctx, f.server.aligner.Load().Model, c.At, c.To, t, o)
	if err != nil {
		return nil, err
	}
	fresh := newVersion(shifted(a, c.At, c.To))
	if lanes := len(fresh.lanes()); lanes > 1 {
		return nil, errSpeakers
	} else if lanes == 0 {
		return nil, errors.New("the passage needs something to be said in it; widen it to take in a word that stays")
	}
	own := fresh.lanes()[0]
	fresh.numberAfter(v, phoneAt(v.phonesOf(l), c.At).Speaker)
	c.freshPhones, c.fresh = fresh.phonesOf(own), only(fresh.wordsOf(own), labelled)
	if l.words < 0 {
		for i, p := range c.freshPhones {
			c.freshPhones[i].Place = annotation.Place{}
			if p.Label == unknownSound && len(hidden) > 0 {
				c.freshPhones[i].Label, hidden = hidden[0], hidden[1:]
			}
		}
		c.freshPhones = f.server.withSounds(fresh, v).phonesOf(own)
		c.fresh = placedIn(c.Text, only(c.freshPhones, labelled))
	}
	c.match(l.words >= 0)
	return fresh, nil
}

// numberAfter gives the words and syllables numbers that another version does not use, and all a speaker.
func (v *version) numberAfter(other *version, speaker string) {
	last := 0
	for _, t := range other.Tiers {
		for _, p := range t.Intervals {
			last = max(last, p.Word, p.Syllable)
		}
	}
	for _, t := range v.Tiers {
		for i := range t.Intervals {
			p := &t.Intervals[i]
			p.Speaker, p.Word, p.Syllable = speaker, p.Word+min(p.Word, 1)*last, p.Syllable+min(p.Syllable, 1)*last
		}
	}
}

// placedIn gives phones their places in the text that lists them.
func placedIn(text string, phones []interval) []interval {
	at := 0
	for i, p := range phones {
		if rest := strings.TrimLeft(text[at:], " \t\r\n"); strings.HasPrefix(rest, p.Label) {
			at = len(text) - len(rest) + len(p.Label)
			phones[i].From, phones[i].To = at-len(p.Label), at
		} else {
			phones[i].From, phones[i].To = at, at
		}
	}
	return phones
}

// takeWords puts a passage's new text, words and marks into a lane that has its new phones.
// It returns a note if a new mark finds no time.
func (v *version) takeWords(l lane, c *comparison, fresh, before *version) (note string) {
	isGone := map[int]bool{}
	for _, word := range c.all {
		isGone[word.Word] = true
	}
	words, marks := c.words(), c.marks(before.levelOf(l, annotation.MarkTier), fresh)
	marksAt := v.tierOf(annotation.MarkTier, v.speakerOf(l))
	if marksAt < 0 && len(marks) > 0 {
		marksAt, v.Tiers = len(v.Tiers), append(v.Tiers, annotation.NewTier(annotation.MarkTier, v.speakerOf(l)))
	}
	if marksAt >= 0 {
		v.Tiers[marksAt].Intervals = slices.DeleteFunc(slices.Clone(v.Tiers[marksAt].Intervals), c.holds)
	}
	v.Tiers[l.words].Intervals = only(v.wordsOf(l), func(p interval) bool { return !isGone[p.Word] })
	place := v.retype(c.tokens, c.first, c.last, c.Text)
	add := func(at int, added []interval) {
		all := slices.Clone(v.Tiers[at].Intervals)
		for _, p := range added {
			all = append(all, place(p))
		}
		// What is not in the text is put in order by its time, when the tier follows the phones.
		slices.SortStableFunc(all, byPlace)
		v.Tiers[at].Intervals = all
	}
	add(l.words, words)
	isNew := map[int]bool{}
	for _, word := range words {
		isNew[word.Word] = !isGone[word.Word]
		delete(isGone, word.Word)
	}
	for i := range marks {
		if at, _ := slices.BinarySearchFunc(words, marks[i], byPlace); len(words) > 0 {
			marks[i].Place = words[max(0, at-1)].Place
			marks[i].Word = 0
		}
	}
	if marksAt >= 0 {
		add(marksAt, marks)
	}
	for _, level := range []string{annotation.SyllableTier, annotation.RuleTier} {
		if at := v.tierOf(level, v.speakerOf(l)); at >= 0 {
			kept := only(v.Tiers[at].Intervals, func(p interval) bool { return !isGone[p.Word] || level == annotation.RuleTier && !isRule(p) })
			v.Tiers[at].Intervals = append(kept, only(fresh.levelOf(fresh.lanes()[0], level), func(p interval) bool { return isNew[p.Word] })...)
		}
	}
	v.retell(l, slices.Concat(c.all, words))
	v.follow(l, before)
	for _, mark := range v.levelOf(l, annotation.MarkTier) {
		if !lasts(mark) && strings.Count(c.Text, mark.Label) > strings.Count(c.oldText, mark.Label) {
			note = fmt.Sprintf("Aligned, but %s has no length: there is no time between its words. Move them apart, and type it again.", mark.Label)
		}
	}
	return note
}

// marks returns those of the new text. One that was there keeps its time,
// and one in which the model heard nothing may take any pause at its place.
func (c *comparison) marks(old []interval, fresh *version) []interval {
	old = only(old, c.holds)
	marks := slices.Clone(fresh.levelOf(fresh.lanes()[0], annotation.MarkTier))
	for i, partner := range match.Equal(labelsOf(marks, asToken), labelsOf(old, asToken)) {
		if partner >= 0 {
			marks[i].Start, marks[i].End = old[partner].Start, old[partner].End
		} else if !lasts(marks[i]) {
			marks[i].Start, marks[i].End = c.At, c.To
		}
		marks[i].Skipped = false
	}
	return marks
}

// isRule tells a label such as "flap=1" from the user's own in a tier named rules.
func isRule(p interval) bool { return strings.Contains(p.Label, "=") }

// hideLabels writes unknown speech in a phone transcript for the user's own
// labels, and returns what each unknown phone of the result was.
func hideLabels(text string, phones []interval) (string, []string) {
	own := map[string]bool{unknownSound: true}
	for _, p := range phones {
		if p.Said != "" {
			own[asToken(p.Label)] = true
		}
	}
	var hidden []string
	tokens := strings.Fields(text)
	for i, token := range tokens {
		if own[token] {
			hidden = append(hidden, token)
			tokens[i] = unknownSound
		}
	}
	return strings.Join(tokens, " "), hidden
}

// ipaBalance counts the phones that are IPA, less those that are ARPAbet.
func ipaBalance(phones []interval) int {
	counts := map[string]int{}
	for _, p := range phones {
		counts[soundOf(p)]++
	}
	balance := 0
	for symbol, count := range counts {
		if _, ok := phone.Parse(symbol, phone.IPA); ok {
			balance += count
		}
		if _, ok := phone.Parse(symbol, phone.ARPAbet); ok {
			balance -= count
		}
	}
	return balance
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
	a.Warnings = slices.DeleteFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.AudioFault })
	a.Start, a.Duration = start, end
	return a
}
