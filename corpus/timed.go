// From a file of timed labels to the transcript that it implies.

package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
)

const (
	silence = "sil"
	// leastGapSeconds tells a pause from the rounding of times.
	leastGapSeconds = 0.002
	// turnPauseSeconds is the pause that ends a turn made of words or phones.
	turnPauseSeconds = 0.5
)

// isLabels recognises timed labels under the name of plain text, whose times
// would otherwise be read out as numbers.
func isLabels(text string) bool {
	_, found := annotation.Detect(text)
	return found
}

func isLabelTable(text string) bool {
	format, _ := annotation.Detect(text)
	return format == annotation.CSV
}

func readLabels(d document) (Transcript, error) {
	format, _ := annotation.Detect(d.text)
	return d.readAs(cmp.Or(format, annotation.CSV))
}

func (d document) readAs(format annotation.Format) (Transcript, error) {
	source, err := annotation.Read(strings.NewReader(d.text), format, annotation.Options{Name: d.recordingName(), Tier: tierOf(d.input)})
	if err != nil {
		return Transcript{}, err
	}
	return d.fromTimed(source, d.input)
}

// fromTimed takes the labels of u's whole recording.
func (u Utterance) fromTimed(whole *annotation.Annotation, input Input) (Transcript, error) {
	source := u.crop(whole)
	tiers, err := u.speechTiers(source.Tiers)
	if err != nil {
		return Transcript{}, err
	}
	speech := &annotation.Annotation{Tiers: tiers}
	phones, words := speech.Phones(), slices.DeleteFunc(speech.Words(), isPause)
	t := Transcript{Tiers: source.Tiers, Start: source.Start, Duration: source.Duration, Language: whole.Language}
	switch {
	case input != Words && len(phones) > 0 && !areUtterances(phones):
		t.Input = Phones
		if i := slices.IndexFunc(phones, hasSpace); i >= 0 {
			err = fmt.Errorf("the phone %.40q at %.3f s has a space in it; give each phone an interval of its own", phones[i].Label, phones[i].Start)
		} else if t.Turns = speakerTurns(phones); t.Turns == nil {
			t.Text = phoneText(phones, source)
		}
	case input != Phones && len(words) > 0 && !areUtterances(words):
		t.Input = Words
		labels := make([]string, len(words))
		for i := range words {
			// An underscore keeps "New York" one word, and is ignored for look-up.
			words[i].Label = strings.Join(strings.Fields(words[i].Label), "_")
			labels[i] = words[i].Label
		}
		t.Turns = speakerTurns(words)
		if t.Turns == nil {
			t.Text = strings.Join(labels, " ")
		}
	default:
		t.Input, t.Turns = input, utteranceTurns(speech, input)
		switch {
		case len(t.Turns) > 0 && !slices.ContainsFunc(t.Turns, func(turn Turn) bool { return turn.End > turn.Start }):
			t.Text, t.Turns = dialogueText(t.Turns), nil // Audacity's labels at points give no ends
		case len(t.Turns) > 0:
		case input == Words && len(phones) > 0:
			err = readAs(Phones, errors.New("it has phones but no tier named words"))
		case input == Phones && len(words) > 0:
			err = readAs(Words, errors.New("it has words but no tier named phones"))
		case len(tiers) < len(source.Tiers):
			err = fault.Remedy(fmt.Errorf("it has no labels in the tiers that were taken for speech: it has %s", tierNames(source.Tiers)), "name the tiers that hold speech", "--speech-tiers")
		default:
			err = errNoLabels
		}
	}
	for i := 0; u.listed != nil && i < len(t.Turns); i++ {
		t.Turns[i].Channel = u.listed.channels[t.Turns[i].Speaker]
	}
	return t, err
}

func hasSpace(i annotation.Interval) bool {
	return strings.ContainsFunc(strings.TrimSpace(i.Label), unicode.IsSpace)
}

func isPause(i annotation.Interval) bool { return phone.IsSilence(strings.TrimSpace(i.Label)) }

// areUtterances reports whether a tier, whatever its name, holds utterances
// and not single words or phones.
func areUtterances(intervals []annotation.Interval) bool {
	labelled, spaced := 0, 0
	for _, interval := range intervals {
		if !isPause(interval) {
			labelled++
		}
		if hasSpace(interval) {
			spaced++
		}
	}
	return spaced > 0 && 2*spaced >= labelled
}

func phoneText(phones []annotation.Interval, source *annotation.Annotation) string {
	var symbols []string
	add := func(symbol string) {
		if len(symbols) == 0 || symbol != symbols[len(symbols)-1] || !phone.IsSilence(symbol) {
			symbols = append(symbols, symbol)
		}
	}
	// A gap beside a named silence is part of it.
	reached, inPause := source.Start, false
	for _, p := range phones {
		if p.Start-reached > leastGapSeconds && !inPause && !isPause(p) {
			add(silence)
		}
		add(p.Label)
		reached, inPause = max(reached, p.End), isPause(p)
	}
	if source.Duration-reached > leastGapSeconds && !inPause {
		add(silence)
	}
	return strings.Join(symbols, " ")
}

// speakerTurns groups the words or phones of several speakers, who may talk at
// once, into turns. It returns nil for one speaker.
func speakerTurns(intervals []annotation.Interval) []Turn {
	if !slices.ContainsFunc(intervals, func(i annotation.Interval) bool { return i.Speaker != intervals[0].Speaker }) {
		return nil
	}
	var turns []Turn
	var labels [][]string
	latest := map[string]int{}
	for _, i := range intervals {
		if isPause(i) {
			continue
		}
		n, ok := latest[i.Speaker]
		if !ok || i.Start-turns[n].End >= turnPauseSeconds {
			n, latest[i.Speaker] = len(turns), len(turns)
			turns, labels = append(turns, Turn{Speaker: i.Speaker, Start: i.Start}), append(labels, nil)
		}
		turns[n].End, labels[n] = max(turns[n].End, i.End), append(labels[n], i.Label)
	}
	for n := range turns {
		turns[n].Text = strings.Join(labels[n], " ")
	}
	return turns
}

// utteranceTurns takes each labelled interval for a turn of the speaker that
// its tier is named after.
func utteranceTurns(source *annotation.Annotation, input Input) []Turn {
	var turns []Turn
	for _, tier := range source.Tiers {
		kind, speaker := tier.Kind(), strings.TrimSpace(tier.Name)
		if tier.Points || kind != "" && !areUtterances(tier.Intervals) {
			continue
		}
		if kind != "" {
			if input != Auto && kind != tierOf(input) && len(source.Tiers) > 1 {
				continue
			}
			speaker, _, _ = strings.Cut(speaker, " - ")
			if speaker == strings.TrimSpace(tier.Name) {
				speaker = ""
			}
		}
		for _, i := range tier.Intervals {
			if !isPause(i) {
				turns = append(turns, Turn{Speaker: cmp.Or(i.Speaker, speaker), Text: strings.TrimSpace(i.Label), Start: i.Start, End: i.End})
			}
		}
	}
	slices.SortStableFunc(turns, byStart)
	return turns
}
