// From what a file holds to the transcript that it implies.

package annotation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	// leastGapSeconds tells a pause from the rounding of times.
	leastGapSeconds = 0.002
	// marginSeconds is the room left around words that were timed to their edges.
	marginSeconds = 1.0
)

// Transcript returns what is to be aligned of a document that was read: its text
// or its speakers' turns, or else the phones, words or utterances of its tiers.
// In phones, "sil" stands for an empty label or a gap.
func (a *Annotation) Transcript(o Options) (*Annotation, error) {
	t := a.Crop(o.Start, o.End)
	t.Input, t.TextTiers, t.Warnings = o.Input, nil, nil
	t.Confidence, t.Match, t.LanguageGuessed = 0, 0, false
	take := t.takeLabels
	if a.Turns != nil || a.Tiers == nil {
		take = t.chooseTurns
	}
	if err := take(o); err != nil {
		return nil, err
	} else if strings.TrimSpace(t.WholeText()) == "" {
		return nil, errors.New("its transcript is empty; write down what is said")
	}
	return t, nil
}

// Crop returns what lies between two times, counted from the first.
// An end of 0 is the recording's. Text without times stays whole.
func (a *Annotation) Crop(start, end float64) *Annotation {
	const sliverSeconds = 0.0005 // what rounded segment times cut off a neighbour
	part := new(*a)
	part.Tiers, part.Turns = slices.Clone(a.Tiers), slices.Clone(a.Turns)
	if start == 0 && end == 0 || a.Tiers == nil {
		return part
	}
	end = cmp.Or(end, max(a.Duration, start))
	part.Start, part.Duration, part.TextTiers, part.Warnings = 0, end-start, nil, nil
	cut := func(from, to *float64) (isGone bool) {
		inside := *from >= start && *from < end && *to <= end
		*from, *to = max(*from, start)-start, min(*to, end)-start
		return !inside && *to-*from <= sliverSeconds
	}
	for n, tier := range part.Tiers {
		part.Tiers[n].Intervals, part.Tiers[n].eaf = nil, nil
		for _, i := range tier.Intervals {
			if !cut(&i.Start, &i.End) {
				part.Tiers[n].Intervals = append(part.Tiers[n].Intervals, i)
			}
		}
	}
	part.Turns = nil
	for _, turn := range a.Turns {
		if !cut(&turn.Start, &turn.End) {
			part.Turns = append(part.Turns, turn)
		}
	}
	return part
}

// fromTurns makes the document of timed utterances, with a tier for each speaker.
func fromTurns(turns []Turn) *Annotation {
	turns = slices.DeleteFunc(turns, func(turn Turn) bool { return turn.Text == "" })
	sortTurns(turns)
	var tiers tierSet
	for i, turn := range turns {
		turns[i].Tier = turn.Speaker
		tiers.add(Tier{Name: turn.Speaker}, Interval{Label: turn.Text, Start: turn.Start, End: turn.End})
	}
	a := fromTiers(tiers.list...)
	a.Turns = turns
	return a
}

func sortTurns(turns []Turn) {
	slices.SortStableFunc(turns, func(a, b Turn) int { return cmp.Compare(a.Start, b.Start) })
}

// chooseTurns keeps the speakers that o names.
func (a *Annotation) chooseTurns(o Options) error {
	if o.SpeechTiers == "" {
		return nil
	}
	var speakers tierSet
	for _, turn := range a.Turns {
		if turn.Speaker != "" {
			speakers.add(Tier{Name: turn.Speaker}, Interval{})
		}
	}
	if speakers.list == nil && o.AnySpeechTier {
		return nil
	} else if speakers.list == nil {
		return errors.New("it has no tiers to choose the speech from; name a TextGrid or an ELAN file, or choose no tiers")
	}
	tiers, err := o.speechTiers(speakers.list)
	chosen := map[string]bool{}
	for _, tier := range tiers {
		chosen[tier.Name] = true
	}
	a.Turns = slices.DeleteFunc(a.Turns, func(turn Turn) bool { return !chosen[turn.Speaker] })
	return err
}

// takeLabels sets the text or the turns from the tiers.
func (a *Annotation) takeLabels(o Options) error {
	tiers, err := o.speechTiers(a.Tiers)
	if err != nil || o.Input != Phones && o.SpeechTiers == "" && a.takeCorrected(tiers) {
		return err
	}
	speech := &Annotation{Tiers: tiers}
	phones, words := speech.Phones(), slices.DeleteFunc(speech.Words(), isPause)
	switch {
	case o.Input != Words && len(phones) > 0 && !AreUtterances(phones):
		if i := slices.IndexFunc(phones, hasSpace); i >= 0 {
			return fmt.Errorf("the phone %.40q at %.3f s has a space in it; give each phone an interval of its own", phones[i].Label, phones[i].Start)
		}
		a.Input = Phones
		a.takeUnits(phones, a.phoneText(phones))
		return nil
	case o.Input != Phones && len(words) > 0 && !AreUtterances(words):
		for i := range words {
			words[i].Label = oneField(words[i].Label) // which keeps "New York" one word, and is ignored for look-up
		}
		a.Input = Words
		a.takeUnits(words, strings.Join(labelsOf(words), " "))
		return nil
	}
	a.Turns = utteranceTurns(tiers, o.Input)
	switch {
	case slices.ContainsFunc(a.Turns, isTimed):
		if a.Tiers[0].eaf != nil { // where a tier's type shows that it is ours
			a.dropDerived()
		}
	case len(a.Turns) > 0: // Audacity's labels at points give no ends
		for i := range a.Turns {
			a.Turns[i].Start, a.Turns[i].End = 0, 0
		}
	case o.Input == Words && len(phones) > 0:
		return fault.Remedy(errors.New("it has phones but no tier named words"), "read it as phones", "--input phones")
	case o.Input == Phones && len(words) > 0:
		return fault.Remedy(errors.New("it has words but no tier named phones"), "read it as words", "--input words")
	case len(tiers) < len(a.Tiers):
		return nameSpeechTiers("it has no labels in the tiers that were taken for speech: it has", a.Tiers)
	default:
		return errors.New("it has no labels; write down what is said")
	}
	return nil
}

// takeCorrected goes back to the utterances from which one of our own alignments
// was made, if they now say something else or its words hang under them. That
// alignment is then out of date, and is dropped.
func (a *Annotation) takeCorrected(speech []Tier) bool {
	first := slices.IndexFunc(a.Tiers, func(t Tier) bool { return t.Level == WordTier && t.isDerived() })
	if first < 0 || len(a.Phones()) == 0 {
		return false
	}
	isBefore := map[string]bool{}
	for _, tier := range a.Tiers[:first] {
		isBefore[tier.Name] = true
	}
	var aligned []Turn
	for _, word := range a.Words() {
		aligned = append(aligned, Turn{Speaker: word.Speaker, Text: word.Label})
	}
	for _, level := range []string{"", SentenceTier, LineTier} {
		turns := utteranceTurns(slices.DeleteFunc(slices.Clone(speech), func(t Tier) bool {
			return level == "" && (!isBefore[t.Name] || t.isDerived()) || level != "" && t.Level != level
		}), Auto)
		if level != "" {
			widen(turns)
		}
		if isRevision(turns, aligned) {
			a.Turns = turns
			break
		} else if a.Tiers[first].Parent != "" && a.Turns == nil {
			a.Turns = turns
		}
	}
	if a.Turns != nil {
		a.dropDerived()
	}
	return a.Turns != nil
}

// isRevision reports whether turns differ from the words that were aligned, and
// yet are their text: they are phrases, or have most of their letters.
func isRevision(turns, aligned []Turn) bool {
	letters := func(turns []Turn) (all []rune) {
		for _, turn := range slices.SortedStableFunc(slices.Values(turns), func(a, b Turn) int { return cmp.Compare(a.Speaker, b.Speaker) }) {
			all = append(all, []rune(strings.ToLower(turn.Text))...)
		}
		return slices.DeleteFunc(all, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	}
	now, was := letters(turns), letters(aligned)
	if len(now) == 0 || slices.Equal(now, was) {
		return false
	}
	isPhrase := func(turn Turn) bool { return strings.Count(turn.Text, " ") > 1 }
	isGone := func(partner int) bool { return partner < 0 }
	return slices.ContainsFunc(turns, isPhrase) || 2*len(slices.DeleteFunc(match.Equal(now, was), isGone)) > max(len(now), len(was))
}

// widen gives turns that were timed to their words a share of the pauses around them.
func widen(turns []Turn) {
	reached := -marginSeconds * 2
	for i := range turns {
		after := marginSeconds
		if i+1 < len(turns) {
			after = min(max(turns[i+1].Start-turns[i].End, 0)/2, after)
		}
		turns[i].Start = max(0, turns[i].Start-min(max(turns[i].Start-reached, 0), marginSeconds))
		turns[i].End += after
		reached = turns[i].End
	}
}

// takeUnits takes words or phones: one speaker's as text, and those of several,
// who may talk at once, as turns. An ELAN file gives turns in any case, since it
// often covers only a part of its recording.
func (a *Annotation) takeUnits(units []Interval, text string) {
	if !hasSeveralSpeakers(units) {
		a.Text = text
		if a.Tiers[0].eaf != nil {
			a.Text, a.Turns = "", []Turn{{Text: text, Start: units[0].Start, End: units[len(units)-1].End}}
			widen(a.Turns)
		}
		return
	}
	var labels [][]string
	latest := map[string]int{}
	for _, i := range slices.DeleteFunc(units, isPause) {
		n, ok := latest[i.Speaker]
		if !ok || i.Start-a.Turns[n].End >= turnPauseSeconds {
			n, latest[i.Speaker] = len(a.Turns), len(a.Turns)
			a.Turns, labels = append(a.Turns, Turn{Speaker: i.Speaker, Start: i.Start}), append(labels, nil)
		}
		a.Turns[n].End, labels[n] = max(a.Turns[n].End, i.End), append(labels[n], i.Label)
	}
	for n := range a.Turns {
		a.Turns[n].Text = strings.Join(labels[n], " ")
	}
}

func (a *Annotation) phoneText(phones []Interval) string {
	var symbols []string
	add := func(symbol string) {
		if len(symbols) == 0 || symbol != symbols[len(symbols)-1] || !phone.IsSilence(symbol) {
			symbols = append(symbols, symbol)
		}
	}
	// A gap beside a named silence is part of it.
	reached, inPause := a.Start, false
	for _, p := range phones {
		if p.Start-reached > leastGapSeconds && !inPause && !isPause(p) {
			add("sil")
		}
		add(p.Label)
		reached, inPause = max(reached, p.End), isPause(p)
	}
	if a.Duration-reached > leastGapSeconds && !inPause {
		add("sil")
	}
	return strings.Join(symbols, " ")
}

// utteranceTurns takes each labelled interval for a turn of its tier's speaker.
func utteranceTurns(tiers []Tier, input Input) (turns []Turn) {
	for _, tier := range tiers {
		isUnwanted := input != Auto && tier.Level != input.String() && len(tiers) > 1
		if tier.Points || tier.Kind() != "" && (isUnwanted || !AreUtterances(tier.Intervals)) {
			continue
		}
		for _, i := range tier.Intervals {
			if !isPause(i) {
				turns = append(turns, Turn{Speaker: tier.speakerOf(i), Text: strings.TrimSpace(i.Label), Start: i.Start, End: i.End, Tier: tier.Name})
			}
		}
	}
	sortTurns(turns)
	return turns
}

func isTimed(turn Turn) bool { return turn.End > turn.Start }

func isPause(i Interval) bool { return phone.IsSilence(strings.TrimSpace(i.Label)) }

func hasSpace(i Interval) bool {
	return strings.ContainsFunc(strings.TrimSpace(i.Label), unicode.IsSpace)
}

func hasSeveralSpeakers(intervals []Interval) bool {
	return slices.ContainsFunc(intervals, func(i Interval) bool { return i.Speaker != intervals[0].Speaker })
}

// fromDialogue makes the document of turns whose times are not used. Each is a line.
func fromDialogue(turns []Turn) *Annotation {
	a := &Annotation{Turns: []Turn{}}
	for _, turn := range turns {
		if textfile.IsNumber(turn.Speaker) {
			turn.Speaker = "Speaker " + turn.Speaker
		}
		if text := oneLine(turn.Text); text != "" {
			a.Turns = append(a.Turns, Turn{Speaker: oneLine(turn.Speaker), Text: text})
		}
	}
	return a
}
