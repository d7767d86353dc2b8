package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/measure"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// overrunSeconds is how far labels may run past the audio's end, as rounding or a codec's padding makes them.
const overrunSeconds = 0.25

// Measure rates an alignment of r whose times are given, such as a corrected
// TextGrid, and moves none of them. The result's tiers of words, phones and
// bursts hold all speakers; the other tiers follow. Where a has no confidences,
// no fits or no tier of bursts, they are measured. One that plainly is not
// of this audio gets a [Mismatch] warning. Of o it reads only Jobs.
func (m *Model) Measure(ctx context.Context, r audio.Reader, a *annotation.Annotation, o Options) (*annotation.Annotation, error) {
	words, phones := a.Words(), a.Phones()
	if len(phones) == 0 {
		return nil, errors.New(`the alignment has no phones; it needs a tier named "phones"`)
	}
	bursts := a.Bursts()
	nameSpeakers(words, phones, bursts)
	bySpeaker := func(a, b annotation.Interval) int { return cmp.Compare(a.Speaker, b.Speaker) }
	slices.SortStableFunc(phones, bySpeaker)
	measures, seconds, err := measure.Phones(ctx, m.engine, r, phones, o.Jobs)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(phones, func(p annotation.Interval) bool { return p.End > seconds+overrunSeconds && !phone.IsSilence(p.Label) }); i >= 0 {
		return nil, fmt.Errorf("the phone %.40q ends at %.2f s, and the audio at %.2f s; check that the two belong together", phones[i].Label, phones[i].End, seconds)
	}
	hasFit := slices.ContainsFunc(phones, func(p annotation.Interval) bool { return p.Fit > 0 })
	hasConfidence := slices.ContainsFunc(phones, func(p annotation.Interval) bool { return p.Confidence > 0 })
	for from, to := 0, 1; !hasFit && to <= len(phones); to++ {
		if to == len(phones) || phones[to].Speaker != phones[from].Speaker {
			m.setFits(words, phones[from:to], measures[from:to])
			from = to
		}
	}
	for i := 0; !hasConfidence && i < len(phones); i++ {
		phones[i].Confidence = measures[i].StartConfidence
	}
	if !slices.ContainsFunc(a.Tiers, func(t annotation.Tier) bool { return t.Kind() == annotation.BurstTier }) {
		bursts = burstsOf(phones, measures)
	}
	rateBursts(bursts, phones, measures)
	result := *a
	if !hasFit && measure.Mismatched(m.engine, measures) {
		doubt(words, phones)
		const message = "the alignment does not match the audio; check that the two belong together"
		result.Warnings = append(slices.Clip(a.Warnings), annotation.Warning{Kind: Mismatch, Message: message, End: seconds})
	}
	result.Tiers = []annotation.Tier{
		{Name: annotation.WordTier, Intervals: words},
		{Name: annotation.PhoneTier, Intervals: phones},
		{Name: annotation.BurstTier, Points: true, Intervals: bursts},
	}
	for _, tier := range result.Tiers {
		slices.SortStableFunc(tier.Intervals, func(a, b annotation.Interval) int { return cmp.Compare(a.Start, b.Start) })
	}
	for _, tier := range a.Tiers {
		if tier.Kind() == "" {
			result.Tiers = append(result.Tiers, tier)
		}
	}
	return &result, nil
}

// nameSpeakers gives intervals their words' speakers, since a text's labels name those of words alone.
func nameSpeakers(words []annotation.Interval, tiers ...[]annotation.Interval) {
	for _, tier := range tiers {
		for i, interval := range tier {
			middle := (interval.Start + interval.End) / 2
			w := sort.Search(len(words), func(w int) bool { return words[w].Start > middle }) - 1
			if w >= 0 && interval.Speaker == "" {
				tier[i].Speaker = words[w].Speaker
			}
		}
	}
}

// setFits takes one speaker's phones, and all speakers' words.
func (m *Model) setFits(words, phones []annotation.Interval, measures []measure.Measure) {
	speech := measure.SpeechOf(measures)
	for i := range phones {
		if p := &phones[i]; measures[i].Judged() {
			p.Fit = speech.Phone(i)
			p.Heard = result.Heard(m.engine, p.Label, measures[i].Phone, p.Fit)
		}
	}
	firstFrom := func(time float64) int {
		return sort.Search(len(phones), func(i int) bool { return (phones[i].Start+phones[i].End)/2 >= time })
	}
	for i := range words {
		if w := &words[i]; w.Speaker == phones[0].Speaker && w.Start < w.End {
			w.Fit = speech.Word(firstFrom(w.Start), max(firstFrom(w.Start), firstFrom(w.End)))
		}
	}
}

// doubt cuts fits as aligning does those of a text that does not match.
func doubt(tiers ...[]annotation.Interval) {
	for _, tier := range tiers {
		for i := range tier {
			tier[i].Fit *= result.MismatchConfidence
		}
	}
}

// rateBursts gives each burst that has no confidence that of its stop. The phones are grouped by speaker.
func rateBursts(bursts, phones []annotation.Interval, measures []measure.Measure) {
	for i, b := range bursts {
		stop := sort.Search(len(phones), func(p int) bool {
			return phones[p].Speaker > b.Speaker || phones[p].Speaker == b.Speaker && phones[p].End > b.Start
		})
		if b.Confidence == 0 && stop < len(phones) && phones[stop].Speaker == b.Speaker && phones[stop].Start <= b.Start {
			bursts[i].Confidence = float64(measures[stop].Burst.Probability)
		}
	}
}

func burstsOf(phones []annotation.Interval, measures []measure.Measure) (bursts []annotation.Interval) {
	for i, p := range phones {
		measure := measures[i]
		burst := annotation.Interval{Label: p.Label, Speaker: p.Speaker, Start: measure.Release, Confidence: float64(measure.Burst.Probability)}
		if i > 0 && phone.Releases(phones[i-1].Label, p.Label) { // the labels say where it is
			burst.Start, burst.Confidence = p.Start, 1
		} else if measure.Release == 0 || !measure.Burst.Marked(p.Label) {
			continue
		}
		burst.End = burst.Start
		bursts = append(bursts, burst)
	}
	return bursts
}
