package engine

// Lessons from labels as they were written, which go through the same compiling
// as a transcript does. So they may be words, or phones of another set than the model's.

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/phone"
)

// Timed is phones or words with their true times.
type Timed struct {
	Intervals []annotation.Interval
	Words     bool
}

// Within returns those whose middle lies in a span of seconds, timed from its start.
func (t Timed) Within(from, to float64) Timed {
	part := Timed{Words: t.Words}
	for _, i := range t.Intervals {
		if middle := (i.Start + i.End) / 2; from <= middle && middle < to {
			i.Start, i.End = max(i.Start, from)-from, min(i.End, to)-from
			part.Intervals = append(part.Intervals, i)
		}
	}
	return part
}

// extent is an entry's true start and end in frames, or NaN.
type extent struct{ start, end float64 }

// TimedLesson is Lesson for labels as they were written.
func (m *Model) TimedLesson(samples []float32, labels, wrong Timed) (lesson *Lesson, wrongFit float64, err error) {
	seconds := float64(len(samples)) / features.Rate
	s, extents, err := m.timedScript(labels, seconds)
	if err != nil {
		return nil, 0, err
	}
	f := m.scoreAll(samples)
	path := s.force(span{0, len(s.entries)}, f)
	switch {
	case path == nil:
		return nil, 0, alignment.ErrNoRoom
	case labels.Words:
		lesson, err = s.hiddenLesson(path, extents, f)
	default:
		truth := make([]float64, len(path)+1)
		for i, e := range extents {
			truth[i] = e.start
		}
		lesson, err = s.lesson(path, truth, f)
	}
	wrongFit = math.NaN()
	if other, _, failure := m.timedScript(wrong, seconds); failure == nil {
		wrongFit = other.meanFit(other.force(span{0, len(other.entries)}, f))
	}
	return lesson, wrongFit, err
}

func (m *Model) timedScript(t Timed, seconds float64) (*script, []extent, error) {
	spoken := slices.DeleteFunc(slices.Clone(t.Intervals), func(i annotation.Interval) bool {
		return phone.IsSilence(strings.TrimSpace(i.Label)) || i.Label == wordMark
	})
	switch {
	case len(spoken) == 0:
		return nil, nil, errors.New("the labels are all silence")
	case t.Words:
		return m.timedWords(spoken)
	}
	return m.timedPhones(spoken, seconds)
}

func (m *Model) timedPhones(phones []annotation.Interval, seconds float64) (*script, []extent, error) {
	written := []string{Silence: SilenceSymbol}
	labels := Tile(phones, seconds, func(symbol string) int {
		written = append(written, symbol)
		return len(written) - 1
	})
	symbols := make([]string, len(labels))
	for i, label := range labels {
		symbols[i] = written[label.Unit]
	}
	s, err := m.compilePhones(symbols)
	if err != nil {
		return nil, nil, err
	}
	extents := make([]extent, len(s.entries))
	for w, e := range s.entries {
		s.graph.Words[w].PauseCost, extents[w].start = forbidden, m.FrontEnd.Frames(labels[0].Start)
		if labels = labels[1:]; e.release != "" {
			labels = labels[1:]
		}
	}
	s.graph.LastPauseCost = forbidden
	return s, extents, nil
}

func (m *Model) timedWords(words []annotation.Interval) (*script, []extent, error) {
	var (
		extents []extent
		texts   []string
	)
	lexicon := m.Lexicon()
	for _, word := range words {
		// A label may hold several words, or none.
		count := len(lexicon.Words(word.Label))
		if count == 0 {
			continue
		}
		own := slices.Repeat([]extent{{math.NaN(), math.NaN()}}, count)
		if word.End > word.Start {
			own[0].start, own[count-1].end = m.FrontEnd.Frames(word.Start), m.FrontEnd.Frames(word.End)
		}
		extents, texts = append(extents, own...), append(texts, word.Label)
	}
	s, err := m.compileWords(strings.Join(texts, " "), Options{})
	if err == nil && (len(extents) == 0 || len(extents) != len(s.entries)) {
		err = errors.New("the labels cannot be matched with words one by one")
	}
	return s, extents, err
}
