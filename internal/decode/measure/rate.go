// Package measure judges an alignment whose times are given, as by a corrected TextGrid. The
// audio goes by once, and only the frames of the passages at hand are held.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
)

// overrunSeconds is how far labels may run past the audio's end, as rounding or a codec's padding makes them.
const overrunSeconds = 0.25

// Rate returns a copy of a in which every confidence, fit and warning about the match
// is measured afresh. If it has no tier of bursts, it gets one.
func Rate(ctx context.Context, m *engine.Model, r audio.Reader, a *annotation.Annotation, jobs int) (*annotation.Annotation, error) {
	if err := samples.CheckRate(r); err != nil {
		return nil, err
	}
	a = a.Clone()
	a.Link()
	phones := slices.DeleteFunc(a.Level(annotation.PhoneTier), func(p *annotation.Interval) bool { return p.End <= p.Start })
	if len(phones) == 0 {
		return nil, fault.Remedy(errors.New("the alignment has no phones"), `it needs a tier named "phones"`, "")
	}
	slices.SortStableFunc(phones, func(a, b *annotation.Interval) int { return cmp.Compare(a.Speaker, b.Speaker) })
	measures, seconds, err := listen(ctx, m, r, phones, jobs)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(phones, func(p *annotation.Interval) bool { return p.End > seconds+overrunSeconds && !phone.IsSilence(p.Label) }); i >= 0 {
		return nil, fault.Remedy(fmt.Errorf("the phone %.40q ends at %.2f s, and the audio at %.2f s", phones[i].Label, phones[i].End, seconds), "check that the two belong together", "")
	}
	evidence := make([]judge.Phone, len(phones))
	for i, p := range phones {
		evidence[i] = measures[i].Evidence()
		evidence[i].Start, evidence[i].End, evidence[i].Speaker, evidence[i].Word = p.Start, p.End, p.Speaker, cmp.Or(p.Word, -1-i)
	}
	verdicts, words := m.Judge.Rate(evidence), a.Level(annotation.WordTier)
	var placed []judge.Word
	for from, to := 0, 0; from < len(phones); from = to {
		for ; to < len(phones) && evidence[to].Word == evidence[from].Word; to++ {
			verdicts[to].RatePhone(phones[to], evidence[to].Sound, m.Phones)
		}
		w := judge.Word{Label: phones[from].Label, Start: phones[from].Start, End: phones[to-1].End, Verdicts: verdicts[from:to], IsPhone: phones[from].Word == 0}
		if number := phones[from].Word; number > 0 {
			w.Label = words[number-1].Label
			w.Rate(words[number-1])
		}
		if !phone.IsSilence(w.Label) {
			placed = append(placed, w)
		}
	}
	slices.SortStableFunc(placed, func(a, b judge.Word) int { return cmp.Compare(a.Start, b.Start) })
	judge.SetMatch(a, placed, len(placed))
	a.Warnings = append(slices.DeleteFunc(a.Warnings, judge.Gives), judge.Warnings(placed, seconds, m.Better)...)
	a.Confidence = judge.Confidence(a)
	if !slices.ContainsFunc(a.Tiers, func(t annotation.Tier) bool { return t.Kind() == annotation.BurstTier }) {
		a.Tiers = append(a.Tiers, burstsOf(m, phones, measures))
	}
	rateBursts(m, a.Level(annotation.BurstTier), phones, measures)
	return a, nil
}

// rateBursts gives each burst that has no confidence that of its stop. The phones are grouped by speaker.
func rateBursts(m *engine.Model, bursts, phones []*annotation.Interval, measures []engine.Placed) {
	for _, b := range bursts {
		stop := sort.Search(len(phones), func(p int) bool {
			return phones[p].Speaker > b.Speaker || phones[p].Speaker == b.Speaker && phones[p].End > b.Start
		})
		if b.Confidence == 0 && stop < len(phones) && phones[stop].Speaker == b.Speaker && phones[stop].Start <= b.Start {
			b.Confidence = float64(m.Judge.Burst(measures[stop].Stop).Probability)
		}
	}
}

func burstsOf(m *engine.Model, phones []*annotation.Interval, measures []engine.Placed) annotation.Tier {
	tier := annotation.NewTier(annotation.BurstTier, "")
	for i, p := range phones {
		burst := annotation.Interval{Label: p.Label, Speaker: p.Speaker, Place: p.Place}
		if i > 0 && phone.Releases(phones[i-1].Label, p.Label) { // the labels say where it is
			burst.Start, burst.Confidence = p.Start, 1
		} else if measures[i].Burst > 0 && m.Judge.Burst(measures[i].Stop).Marked(p.Label) {
			margin := min(m.FrontEnd.Seconds(0.5), (p.End-p.Start)/2)
			burst.Start = min(max(m.FrontEnd.Seconds(measures[i].Burst), p.Start+margin), p.End-margin)
		} else {
			continue
		}
		burst.End = burst.Start
		tier.Intervals = append(tier.Intervals, burst)
	}
	slices.SortStableFunc(tier.Intervals, func(a, b annotation.Interval) int { return cmp.Compare(a.Start, b.Start) })
	return tier
}
