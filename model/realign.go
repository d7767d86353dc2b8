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
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/result"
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
	var f engine.Frames
	seconds, err := m.Stream(ctx, r, 0, func(more *engine.Frames) error {
		if f.Append(*more); f.Len() > m.FrontEnd.WholeFrames(maxRealignSeconds) {
			return fmt.Errorf("realigning takes at most %d s of audio at a time; pass an excerpt", maxRealignSeconds)
		}
		return nil
	})
	if err != nil {
		return err
	}
	tiling, err := tileExactly(phones, seconds)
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
	segments, err := s.PlacePinned(f, pinned)
	if err != nil {
		return err
	}
	moved := result.Bare(&engine.Decoding{Aligner: *s, Segments: segments, Duration: seconds}).Tier(annotation.PhoneTier).Intervals
	for from, to := 0, 1; to <= len(tiling); to++ {
		if to == len(tiling) || isPinned(tiling[to]) {
			if from > 0 {
				moved[from].Confidence, tiling[from-1].EndConfidence = 1, 1
			}
			adopt(tiling[from:to], moved[from:to])
			from = to
		}
	}
	return nil
}

// adopt gives a run of phones the inner boundaries of another. If those do not lie between its ends, it spreads them evenly.
func adopt(run []*annotation.Interval, moved []annotation.Interval) {
	start, end := run[0].Start, run[len(run)-1].End
	fits := start < moved[0].End && moved[len(run)-1].Start < end
	for i, p := range run {
		if p.Confidence, p.EndConfidence = moved[i].Confidence, moved[i].EndConfidence; i == 0 {
			continue
		}
		if p.Start = moved[i].Start; !fits {
			p.Start = start + (end-start)*float64(i)/float64(len(run))
		}
		run[i-1].End = p.Start
	}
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
	tiling[len(tiling)-1].End = duration
	return tiling, nil
}
