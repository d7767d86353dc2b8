package measure

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
)

const (
	passagePhones          = 100 // are measured at a time
	longestMeasuredSeconds = 5   // a longer interval is no phone
	shortestGapSeconds     = 0.01
	gapContextSeconds      = 0.2 // of a gap take part in rating the boundary beside it
)

// A passage is a path of one speaker's adjoining phones, with a phone or a gap on each side.
// A segment's Word indexes the given phones, and is -1 in those sides.
type passage []alignment.Segment

// listen measures each phone, and returns the audio's length in seconds. The phones must be grouped by speaker, and within
// that in order of time. It gives the zero value for a silence, a label that is no phone, and an interval outside the audio.
func listen(ctx context.Context, m *engine.Model, r audio.Reader, phones []*annotation.Interval, jobs int) ([]engine.Placed, float64, error) {
	labels := make([]string, len(phones))
	for i, p := range phones {
		labels[i] = p.Label
	}
	compiled, indices := m.Compiler(script.Options{}).LinkLabels(labels)
	s := &engine.Aligner{Script: compiled, Model: m}
	passages := passagesOf(s, phones, indices)
	slices.SortStableFunc(passages, func(a, b passage) int { return cmp.Compare(a[0].Start, b[0].Start) })

	measures := make([]engine.Placed, len(phones))
	var held engine.Frames
	origin := 0
	measureUpTo := func(frame int) {
		for ; len(passages) > 0 && passages[0][len(passages[0])-1].End <= frame; passages = passages[1:] {
			for _, p := range s.Rate(engine.Shifted(passages[0], -origin), held) {
				if p.Burst += float64(origin); p.Word >= 0 {
					measures[p.Word] = p
				}
			}
		}
	}
	seconds, err := m.Stream(ctx, r, jobs, func(f *engine.Frames) error {
		held.Append(*f)
		measureUpTo(origin + held.Len())
		unused := held.Len()
		if len(passages) > 0 {
			unused = min(unused, passages[0][0].Start-origin)
		}
		held.Remove(0, unused)
		origin += unused
		return nil
	})
	measureUpTo(math.MaxInt)
	return measures, seconds, err
}

// passagesOf cuts the phones into passages. indices has each one's phone in the graph.
func passagesOf(s *engine.Aligner, phones []*annotation.Interval, indices []int) (passages []passage) {
	usable := func(i int) bool {
		p := phones[i]
		return !s.Roles[indices[i]].Quiet && p.Start >= 0 && p.End-p.Start <= longestMeasuredSeconds
	}
	joined := func(i int) bool {
		return i > 0 && i < len(phones) && usable(i-1) && usable(i) && phones[i-1].Speaker == phones[i].Speaker &&
			math.Abs(phones[i].Start-phones[i-1].End) < shortestGapSeconds
	}
	var path passage
	add := func(word, phone int, start, end float64) {
		from := s.Model.FrontEnd.WholeFrames(start)
		if len(path) > 0 {
			from = path[len(path)-1].End
		}
		path = append(path, alignment.Segment{Phone: phone, Word: word, Position: -1, Start: from, End: max(s.Model.FrontEnd.WholeFrames(end), from+1)})
	}
	for i, p := range phones {
		if !usable(i) {
			continue
		}
		if joined(i) && path == nil {
			add(-1, indices[i-1], phones[i-1].Start, p.Start)
		} else if !joined(i) && p.Start >= shortestGapSeconds {
			add(-1, s.Graph.Pause, max(p.Start-gapContextSeconds, 0), p.Start)
		}
		add(i, indices[i], p.Start, p.End)
		switch {
		case !joined(i + 1):
			add(-1, s.Graph.Pause, p.End, p.End+gapContextSeconds)
		case len(path) > passagePhones:
			add(-1, indices[i+1], p.End, phones[i+1].End)
		default:
			continue
		}
		passages, path = append(passages, path), nil
	}
	return passages
}
