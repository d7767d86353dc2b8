package model

import (
	"cmp"
	"context"
	"errors"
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

// Realign returns a copy of an alignment of r, of at most five minutes, in
// which the phone boundaries at the pinned times stay where they are and the
// others move to suit them. It keeps the same phones and the same gaps. Words
// follow their phones, and other tiers are left alone.
func (m *Model) Realign(ctx context.Context, r audio.Reader, a *annotation.Annotation, pins []float64) (*annotation.Annotation, error) {
	realigned := *a
	realigned.Tiers = slices.Clone(a.Tiers)
	phones, words := realigned.Tier(annotation.PhoneTier), realigned.Tier(annotation.WordTier)
	if phones == nil {
		return nil, fmt.Errorf("there is no tier named %q to realign", annotation.PhoneTier)
	}
	moved, err := realignPhones(ctx, m.engine, r, phones.Intervals, pins)
	if err != nil {
		return nil, err
	}
	if words != nil {
		words.Intervals = follow(words.Intervals, phones.Intervals, moved)
	}
	phones.Intervals = moved
	return &realigned, nil
}

// follow moves each word's edges as the nearest phone edges moved.
func follow(words, before, after []annotation.Interval) []annotation.Interval {
	nearest := func(time float64, edge func(annotation.Interval) float64) int {
		i, _ := slices.BinarySearchFunc(before, time, func(p annotation.Interval, t float64) int { return cmp.Compare(edge(p), t) })
		if i == len(before) || i > 0 && math.Abs(edge(before[i-1])-time) < math.Abs(edge(before[i])-time) {
			return i - 1
		}
		return i
	}
	words, now := slices.Clone(words), 0.0
	for i := range words {
		w := &words[i]
		if w.End <= w.Start {
			w.Start, w.End = now, now
			continue
		}
		first := nearest(w.Start, func(p annotation.Interval) float64 { return p.Start })
		last := max(first, nearest(w.End, func(p annotation.Interval) float64 { return p.End }))
		w.Start, w.End, now = after[first].Start, after[last].End, after[last].End
		w.Confidence = after[first].Confidence * after[min(last+1, len(after)-1)].Confidence
	}
	return words
}

// realignPhones moves the boundaries of phones, all but those at the pinned times.
// The phones and the gaps between them stay as they are.
func realignPhones(ctx context.Context, m *engine.Model, r audio.Reader, phones []annotation.Interval, pins []float64) ([]annotation.Interval, error) {
	var sound []float32
	counted := &samples.Counter{Reader: r}
	if err := cmp.Or(ctx.Err(), samples.Fill(&sound, audio.Resample(counted, features.Rate), maxRealignSeconds*features.Rate+1)); err != nil {
		return nil, err
	}
	if len(sound) > maxRealignSeconds*features.Rate {
		return nil, fmt.Errorf("realigning takes at most %d s of audio at a time; pass an excerpt", maxRealignSeconds)
	}
	tiling, sources, err := tileExactly(phones, counted.Seconds())
	if err != nil {
		return nil, err
	}
	symbols := make([]string, len(tiling))
	for i, interval := range tiling {
		symbols[i] = strings.TrimSpace(interval.Label)
		if symbols[i] == "" || symbols[i] == inventory.WordMark {
			symbols[i] = inventory.SilenceSymbol
		}
	}
	compiled, err := m.Compiler(script.Options{}).CompileExactly(symbols)
	if err != nil {
		return nil, err
	}
	s := &engine.Aligner{Script: compiled, Model: m}
	var f engine.Frames
	clip := audio.Clip{Samples: sound, Rate: features.Rate}
	if _, err := m.Stream(ctx, clip.Reader(), 0, func(more *engine.Frames) error { f.Append(*more); return nil }); err != nil {
		return nil, err
	}
	isPinned := func(time float64) bool {
		return slices.ContainsFunc(pins, func(pin float64) bool { return math.Abs(pin-time) < sameTime })
	}
	// An entry may hold two labels, a closure and its release.
	pinned := map[int]float64{}
	for w, label := 0, 0; w < len(s.Entries); w, label = w+1, label+1 {
		if w > 0 && isPinned(tiling[label].Start) {
			pinned[w] = m.FrontEnd.Frames(tiling[label].Start)
		}
		if s.Entries[w].Release != "" {
			label++
		}
	}
	segments, err := s.PlacePinned(f.Slice(0, len(sound)/m.FrontEnd.Hop()), pinned)
	if err != nil {
		return nil, err
	}

	moved := result.Bare(&engine.Decoding{Aligner: *s, Segments: segments, Duration: counted.Seconds()}).Tier(annotation.PhoneTier).Intervals
	starts := make([]float64, len(tiling)+1)
	starts[len(tiling)] = counted.Seconds()
	fixed := make([]bool, len(starts))
	fixed[0], fixed[len(tiling)] = true, true
	for i := 1; i < len(tiling); i++ {
		starts[i] = moved[i].Start
		fixed[i] = isPinned(tiling[i].Start)
		if fixed[i] {
			starts[i], moved[i].Confidence = tiling[i].Start, 1
		}
	}
	untangle(starts, fixed)
	realigned := slices.Clone(phones)
	for i, source := range sources {
		if source >= 0 {
			p := &realigned[source]
			p.Start, p.End, p.Confidence = starts[i], starts[i+1], moved[i].Confidence
		}
	}
	now := 0.0
	for i := range realigned {
		if p := &realigned[i]; phones[i].End <= phones[i].Start {
			p.Start, p.End = now, now
		}
		now = realigned[i].End
	}
	return realigned, nil
}

// tileExactly fills the gaps between phones with silences. sources gives each
// interval's index among the phones, or -1.
func tileExactly(phones []annotation.Interval, duration float64) (tiling []annotation.Interval, sources []int, err error) {
	now := 0.0
	for i, p := range phones {
		if p.End <= p.Start {
			continue
		}
		if !(p.Start > now-sameTime && p.Start < duration) {
			return nil, nil, fmt.Errorf("phone %d, %q, overlaps the one before or lies outside the audio", i+1, p.Label)
		}
		if p.Start > now+sameTime {
			tiling, sources = append(tiling, annotation.Interval{Start: now, End: p.Start}), append(sources, -1)
		}
		tiling, sources, now = append(tiling, p), append(sources, i), p.End
	}
	if len(tiling) == 0 {
		return nil, nil, errors.New("there are no phones to realign")
	}
	if duration > now+sameTime {
		tiling, sources = append(tiling, annotation.Interval{Start: now, End: duration}), append(sources, -1)
	}
	return tiling, sources, nil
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
