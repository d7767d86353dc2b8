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
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	maxPassageSeconds = 300
	// maxComparisons bounds the product of the lengths of the old text and the new.
	maxComparisons = 30_000_000
)

// passage is a text for what a tier says between two times.
type passage struct {
	Tier int     `json:"tier"`
	At   float64 `json:"at"`
	To   float64 `json:"to"`
	Text string  `json:"text"`
}

// holds reports whether the middle of a span lies in the passage.
func (p passage) holds(s span) bool { return p.At <= (s.Start+s.End)/2 && (s.Start+s.End)/2 <= p.To }

// transcript returns the sheet's words or phones; for several speakers, as turns between pauses.
func (s *sheet) transcript(input corpus.Input) (corpus.Transcript, error) {
	const turnPauseSeconds = 0.5
	t, lanes := corpus.Transcript{Input: input}, s.lanes()
	for _, l := range lanes {
		at := l.phones
		if input == corpus.Words {
			at = l.words
			if at < 0 {
				return t, errors.New("it has no words")
			}
		}
		var labels []string
		start, spans := 0.0, s.Tiers[at].Spans
		for i, p := range spans {
			switch pause := p.quiet() && len(lanes) > 1 && p.End-p.Start >= turnPauseSeconds; {
			case !p.quiet():
				labels = append(labels, asToken(p.Label))
			case input == corpus.Phones && !pause && (i == 0 || !spans[i-1].quiet()):
				labels = append(labels, "sil")
			case pause:
				t.Turns = appendTurn(t.Turns, s.Tiers[at].Name, labels, start, p.Start+turnPauseSeconds/2)
				labels, start = nil, p.End-turnPauseSeconds/2
			}
		}
		if len(lanes) == 1 {
			t.Text = strings.Join(labels, " ")
		} else {
			t.Turns = appendTurn(t.Turns, s.Tiers[at].Name, labels, start, s.Duration)
		}
	}
	return t, nil
}

func appendTurn(turns []corpus.Turn, speaker string, labels []string, start, end float64) []corpus.Turn {
	if len(labels) == 0 {
		return turns
	}
	return append(turns, corpus.Turn{Speaker: speaker, Text: strings.Join(labels, " "), Start: start, End: end})
}

// retranscribed replaces what a lane says in a passage. If accepted is set, its
// boundaries are taken to be a person's, pinned or not.
func (f *file) retranscribed(ctx context.Context, s *sheet, l lane, p passage, accepted bool) (next *sheet, note string, err error) {
	p.At, p.To = max(p.At, s.Start), min(p.To, s.Duration)
	if !(p.At < p.To && p.To-p.At <= maxPassageSeconds) {
		return nil, "", fmt.Errorf("a passage lies inside the recording, and lasts at most %d s", maxPassageSeconds)
	}
	units := s.unitsOf(l)
	c := &comparison{passage: p, oldPhones: cut(s.phonesOf(l), p.At, p.To), accepted: accepted}
	if splitsLabel(units, p.At) || splitsLabel(units, p.To) || len(c.oldPhones) == 0 {
		return nil, "", errors.New("a passage begins and ends between words")
	}
	c.old = slices.DeleteFunc(cut(units, p.At, p.To), func(u span) bool { return u.Label == "" || l.words >= 0 && u.quiet() })
	fresh, err := f.alignedPassage(ctx, s, l, c)
	if err != nil {
		return nil, "", err
	}
	if len(c.old)*(len(c.fresh)+len(strings.Fields(p.Text))) > maxComparisons {
		return nil, "", errors.New("there is too much to compare in this passage; correct a shorter one")
	}
	isWhole := p.To-p.At >= s.Duration-s.Start-sameSeconds && len(s.lanes()) == 1
	marks := slices.DeleteFunc(s.companion(l, annotation.MarkTier), func(mark span) bool { return !p.holds(mark) || !isPlainMark(mark.Label) })
	c.oldText = s.Text
	if !isWhole || s.Text == "" {
		c.oldText = shownText(c.old, marks)
	}
	c.findNewMarks(marks, fresh.companion(fresh.lanes()[0], annotation.MarkTier))
	next = s.copyOf(l)
	if l.words < 0 {
		c.match(strings.TrimSpace)
	} else {
		c.match(wordKey)
		c.respell(next.wordsOf(l))
	}
	changes := c.changes()
	for _, g := range changes {
		if err := f.graft(ctx, next, l, c, g); err != nil {
			return nil, "", err
		}
	}
	if len(changes) > 0 {
		next.Checked = false // no one has seen the new boundaries
	}
	if len(changes)+len(c.newMarks) > 0 {
		next.takeWarnings(l, fresh)
		next.takeLaneFits(l, fresh, fresh.lanes()[0])
	}
	next.followText(l, s, fresh, c, changes)
	next.Text = ""
	if isWhole {
		next.Text, next.Shortfall = p.Text, fresh.Shortfall
	}
	if mark := c.unplacedMark(next.companion(l, annotation.MarkTier)); mark != "" {
		note = fmt.Sprintf("Aligned, but %s is on no tier: there is no time between its words. Move them apart, and type it again.", mark)
	}
	return next, note, nil
}

// isPlainMark reports whether a label would be read as a mark in any text. The
// transcript box shows no others, since a tier named marks may be the user's own.
func isPlainMark(label string) bool {
	return slices.ContainsFunc([]string{"[", "<", "{", "(("}, func(opening string) bool { return strings.HasPrefix(label, opening) })
}

// shownText is what the transcript box makes of units and marks.
func shownText(units, marks []span) string {
	tokens := slices.Clone(marks)
	for _, unit := range units {
		unit.Label = asToken(unit.Label)
		tokens = append(tokens, unit)
	}
	var labels []string
	for _, p := range slices.SortedStableFunc(slices.Values(tokens), byStart) {
		labels = append(labels, p.Label)
	}
	return strings.Join(labels, " ")
}

// unitsOf returns a lane's words, or its phones if it has none.
func (s *sheet) unitsOf(l lane) []span {
	if l.words < 0 {
		return s.phonesOf(l)
	}
	return s.wordsOf(l)
}

// alignedPassage aligns a comparison's text by itself, and gives it the fresh units and phones.
func (f *file) alignedPassage(ctx context.Context, s *sheet, l lane, c *comparison) (*sheet, error) {
	o, text := f.server.optionsFor(s), c.Text
	o.Input, o.IPA, o.Bursts = corpus.Words, isMostlyIPA(s.phonesOf(l)), false
	// The others' speech is not in the text, and has to be stepped over.
	o.Trust = o.Trust && s.othersSpeechIn(l, span{Start: c.At, End: c.To}) == 0
	var hidden []string
	if l.words < 0 {
		o.Input = corpus.Phones
		text, hidden = hideLabels(text, c.old)
	}
	a, err := f.align(ctx, f.server.aligner.Load().Model, c.At, c.To, f.typedTranscript(s, text, o.Input), o)
	if err != nil {
		return nil, err
	}
	a = shifted(withTextTiers(a, ""), c.At, c.To)
	c.typedMarks = a.Marks()
	units := a.Words()
	if l.words < 0 {
		phones := a.Tier(annotation.PhoneTier).Intervals
		for i := range phones {
			if phones[i].Label == unknownSound && len(hidden) > 0 {
				phones[i].Label = hidden[0]
				hidden = hidden[1:]
			}
		}
		units = a.Phones()
	}
	fresh := f.server.withSounds(newSheet(a), s)
	if len(fresh.lanes()) != 1 {
		return nil, errors.New("the passage needs something to be said in it; widen it to take in a word that stays")
	}
	c.freshPhones = fresh.phonesOf(fresh.lanes()[0])
	for _, unit := range units {
		c.fresh = append(c.fresh, span{Label: unit.Label, Start: unit.Start, End: unit.End, Fit: known(unit.Fit)})
	}
	return fresh, nil
}

// hideLabels writes unknown speech in a phone transcript for the user's own
// labels, and returns what each unknown phone of the result was.
func hideLabels(text string, phones []span) (string, []string) {
	own := map[string]bool{unknownSound: true}
	for _, p := range phones {
		if p.Sound != "" {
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

func isMostlyIPA(phones []span) bool {
	counts := map[string]int{}
	for _, p := range phones {
		counts[p.sound()]++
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
	return balance > 0
}

// shifted moves an alignment of a passage to where the passage lies.
func shifted(a *annotation.Annotation, start, end float64) *annotation.Annotation {
	offset, length := max(start, 0), a.Duration
	shift := func(time *float64) {
		if *time >= length-sameSeconds {
			*time = end
		} else {
			*time = min(max(roundTime(*time+offset), start), end)
		}
	}
	for _, t := range a.Tiers {
		for i := range t.Intervals {
			shift(&t.Intervals[i].Start)
			shift(&t.Intervals[i].End)
		}
	}
	for i := range a.Warnings {
		shift(&a.Warnings[i].Start)
		shift(&a.Warnings[i].End)
	}
	a.Warnings = slices.DeleteFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.AudioFault })
	a.Start, a.Duration = start, end
	return a
}
