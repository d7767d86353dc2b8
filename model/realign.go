package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/decode/script"
)

const (
	// maxRealignSeconds is the longest audio that Realign takes.
	maxRealignSeconds = 300
	// sameTime is the distance in seconds under which two times are one boundary.
	sameTime = 1e-5
)

// Realign returns a copy of an alignment of r, of at most five minutes, in which
// the phone boundaries that are Pinned or at the pinned times stay where they are
// and the others move to suit them. It keeps the same phones and the same gaps.
// Syllables, words, sentences and lines follow their phones.
func (m *Model) Realign(ctx context.Context, r audio.Reader, a *annotation.Annotation, pins []float64) (*annotation.Annotation, error) {
	a = a.Clone()
	a.Link()
	var phones []*annotation.Interval
	for _, tier := range a.Tiers {
		for i := 0; tier.Level == annotation.PhoneTier && i < len(tier.Intervals); i++ {
			if p := &tier.Intervals[i]; p.End > p.Start && (tier.Speaker == "" || p.Label != "") { // a speaker's pause may be another's turn
				phones = append(phones, p)
			}
		}
	}
	if len(phones) == 0 {
		return nil, fmt.Errorf("there is no tier named %q with phones to realign", annotation.PhoneTier)
	}
	slices.SortStableFunc(phones, func(a, b *annotation.Interval) int { return cmp.Compare(a.Start, b.Start) })
	if err := realignPhones(ctx, m.engine, r, phones, pins); err != nil {
		return nil, err
	}
	a.FollowPhones()
	return a, nil
}

// realignPhones moves the boundaries of phones, all but those that are pinned.
func realignPhones(ctx context.Context, m *engine.Model, r audio.Reader, phones []*annotation.Interval, pins []float64) error {
	var sound []float32
	counted := &samples.Counter{Reader: r}
	if err := cmp.Or(ctx.Err(), samples.Fill(&sound, audio.Resample(counted, features.Rate), maxRealignSeconds*features.Rate+1)); err != nil {
		return err
	}
	if len(sound) > maxRealignSeconds*features.Rate {
		return fmt.Errorf("realigning takes at most %d s of audio at a time; pass an excerpt", maxRealignSeconds)
	}
	tiling, err := tileExactly(phones, counted.Seconds())
	if err != nil {
		return err
	}
	symbols := make([]string, len(tiling))
	for i, interval := range tiling {
		symbols[i] = strings.TrimSpace(cmp.Or(interval.Said, interval.Label))
		if symbols[i] == "" || symbols[i] == inventory.WordMark {
			symbols[i] = inventory.SilenceSymbol
		}
	}
	compiled, err := m.Compiler(script.Options{}).CompileExactly(symbols)
	if err != nil {
		return err
	}
	s := &engine.Aligner{Script: compiled, Model: m}
	var f engine.Frames
	clip := audio.Clip{Samples: sound, Rate: features.Rate}
	if _, err := m.Stream(ctx, clip.Reader(), 0, func(more *engine.Frames) error { f.Append(*more); return nil }); err != nil {
		return err
	}
	isPinned := func(p *annotation.Interval) bool {
		return p.Pinned || slices.ContainsFunc(pins, func(pin float64) bool { return math.Abs(pin-p.Start) < sameTime })
	}
	// An entry may hold two labels, a closure and its release.
	pinned := map[int]float64{}
	for w, label := 0, 0; w < len(s.Entries); w, label = w+1, label+1 {
		if w > 0 && isPinned(tiling[label]) {
			pinned[w] = m.FrontEnd.Frames(tiling[label].Start)
		}
		if s.Entries[w].Release != "" {
			label++
		}
	}
	segments, err := s.PlacePinned(f.Slice(0, len(sound)/m.FrontEnd.Hop()), pinned)
	if err != nil {
		return err
	}

	moved := result.Bare(&engine.Decoding{Aligner: *s, Segments: segments, Duration: counted.Seconds()}).Tier(annotation.PhoneTier).Intervals
	starts := make([]float64, len(tiling)+1)
	starts[len(tiling)] = counted.Seconds()
	fixed := make([]bool, len(starts))
	fixed[0], fixed[len(tiling)] = true, true
	for i := 1; i < len(tiling); i++ {
		starts[i] = moved[i].Start
		fixed[i] = isPinned(tiling[i])
		if fixed[i] {
			starts[i], moved[i].Confidence = tiling[i].Start, 1
		}
	}
	untangle(starts, fixed)
	for i, p := range tiling {
		p.Start, p.End = starts[i], starts[i+1]
		p.Confidence, p.EndConfidence = moved[i].Confidence, moved[min(i+1, len(moved)-1)].Confidence
	}
	return nil
}

// tileExactly fills the gaps between phones with silences.
func tileExactly(phones []*annotation.Interval, duration float64) (tiling []*annotation.Interval, err error) {
	now := 0.0
	for i, p := range phones {
		if !(p.Start > now-sameTime && p.Start < duration) {
			return nil, fmt.Errorf("phone %d, %q, overlaps the one before or lies outside the audio", i+1, p.Label)
		}
		if p.Start > now+sameTime {
			tiling = append(tiling, &annotation.Interval{Start: now, End: p.Start})
		}
		tiling, now = append(tiling, p), p.End
	}
	if duration > now+sameTime {
		tiling = append(tiling, &annotation.Interval{Start: now, End: duration})
	}
	return tiling, nil
}

// untangle spreads the free times evenly wherever, between two fixed ones, they are out of order.
func untangle(times []float64, fixed []bool) {
	for from, to := 0, 1; to < len(times); to++ {
		if !fixed[to] {
			continue
		}
		ordered := true
		for i := from; i < to; i++ {
			ordered = ordered && times[i] < times[i+1]
		}
		for i := from + 1; i < to && !ordered; i++ {
			times[i] = times[from] + (times[to]-times[from])*float64(i-from)/float64(to-from)
		}
		from = to
	}
}
