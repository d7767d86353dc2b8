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
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/judge"
)

const (
	passagePhones          = 100 // are measured at a time
	longestMeasuredSeconds = 5   // a longer interval is no phone
	shortestGapSeconds     = 0.01
	gapContextSeconds      = 0.2 // of a gap take part in rating the boundary beside it
)

// measure is what the audio shows of a phone. It is the zero value for a
// silence, a label that is no phone, and an interval outside the audio.
type measure struct {
	judge.Phone
	// release is the likeliest time of a stop's burst, in seconds, and 0 for other phones.
	release float64
	burst   judge.Burst
}

// passage is a path of one speaker's adjoining phones, with a phone or a gap on each side.
type passage struct {
	path  []alignment.Segment // whose Word indexes the given phones
	first int                 // the first of the given phones that it is to measure,
	count int                 // and how many
}

func (r passage) start() int { return r.path[0].Start }
func (r passage) end() int   { return r.path[len(r.path)-1].End }

// listen returns a measure of each phone. They must be grouped by speaker, and
// within that in order of time. It also returns the audio's length in seconds.
func listen(ctx context.Context, m *engine.Model, r audio.Reader, phones []*annotation.Interval, jobs int) ([]measure, float64, error) {
	if err := samples.CheckRate(r); err != nil {
		return nil, 0, err
	}
	labels := make([]string, len(phones))
	for i, p := range phones {
		labels[i] = p.Label
	}
	compiled, indices := m.Compiler(script.Options{}).LinkLabels(labels)
	s := &engine.Aligner{Script: compiled, Model: m}
	passages := passagesOf(s, phones, indices)
	slices.SortStableFunc(passages, func(a, b passage) int { return cmp.Compare(a.start(), b.start()) })

	measures := make([]measure, len(phones))
	var held engine.Frames
	origin := 0
	measureUpTo := func(frame int) {
		for len(passages) > 0 && passages[0].end() <= frame {
			measurePassage(s, measures, phones, passages[0], held, origin)
			passages = passages[1:]
		}
	}
	counted := &samples.Counter{Reader: r}
	_, err := m.Stream(ctx, counted, jobs, func(f *engine.Frames) error {
		held.Append(*f)
		measureUpTo(origin + held.Len())
		unused := held.Len()
		if len(passages) > 0 {
			unused = min(unused, passages[0].start()-origin)
		}
		held.Remove(0, unused)
		origin += unused
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	measureUpTo(math.MaxInt)
	return measures, counted.Seconds(), nil
}

// passagesOf cuts the phones into passages. indices has each one's phone in the graph.
func passagesOf(s *engine.Aligner, phones []*annotation.Interval, indices []int) (passages []passage) {
	front := s.Model.FrontEnd
	usable := func(i int) bool {
		p := phones[i]
		return !s.Roles[indices[i]].Quiet && p.Start >= 0 && p.Start < p.End && p.End-p.Start <= longestMeasuredSeconds
	}
	joined := func(i int) bool {
		return i > 0 && i < len(phones) && usable(i-1) && usable(i) && phones[i-1].Speaker == phones[i].Speaker &&
			math.Abs(phones[i].Start-phones[i-1].End) < shortestGapSeconds
	}
	for first := 0; first < len(phones); first++ {
		if !usable(first) {
			continue
		}
		end := first + 1
		for end-first < passagePhones && joined(end) {
			end++
		}
		r := passage{first: first, count: end - first}
		add := func(word, phone int, start, end float64) {
			from := front.WholeFrames(start)
			if len(r.path) > 0 {
				from = r.end()
			}
			r.path = append(r.path, alignment.Segment{Phone: phone, Word: word, Start: from, End: max(front.WholeFrames(end), from+1)})
		}
		addPhone := func(i int) { add(i, indices[i], phones[i].Start, phones[i].End) }
		if start := phones[first].Start; joined(first) {
			addPhone(first - 1)
		} else if start >= shortestGapSeconds {
			add(-1, s.Graph.Pause, max(start-gapContextSeconds, 0), start)
		}
		for i := first; i < end; i++ {
			addPhone(i)
		}
		if joined(end) {
			addPhone(end)
		} else {
			add(-1, s.Graph.Pause, phones[end-1].End, phones[end-1].End+gapContextSeconds)
		}
		passages = append(passages, r)
		first = end - 1
	}
	return passages
}

// measurePassage measures as much of a passage as lies in the frames, which start at origin.
func measurePassage(s *engine.Aligner, measures []measure, phones []*annotation.Interval, r passage, f engine.Frames, origin int) {
	m := s.Model
	path := slices.DeleteFunc(engine.Shifted(r.path, -origin), func(segment alignment.Segment) bool { return segment.Start >= f.Len() })
	if len(path) == 0 {
		return
	}
	for _, p := range s.Rate(path, f) {
		if p.Word < r.first || p.Word >= r.first+r.count {
			continue
		}
		own, label := &measures[p.Word], phones[p.Word]
		own.Phone, own.burst = p.Evidence(), m.Judge.Burst(p.Stop)
		if !math.IsNaN(p.Burst) {
			margin := min(m.FrontEnd.Seconds(0.5), (label.End-label.Start)/2)
			own.release = min(max(m.FrontEnd.Seconds(float64(origin)+p.Burst), label.Start+margin), label.End-margin)
		}
	}
}
