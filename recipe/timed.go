package recipe

// Examples from labels as they were written, which go through the same compiling
// as a transcript does. So they may be words, or phones of another set than the model's.

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// timed is phones or words with their true times.
type timed struct {
	Intervals []annotation.Interval
	Words     bool
}

// within returns those whose middle lies in a span of seconds, timed from its start.
func (t timed) within(from, to float64) timed {
	part := timed{Words: t.Words}
	for _, i := range t.Intervals {
		if middle := (i.Start + i.End) / 2; from <= middle && middle < to {
			i.Start, i.End = max(i.Start, from)-from, min(i.End, to)-from
			part.Intervals = append(part.Intervals, i)
		}
	}
	return part
}

// wordTimes is a word's true start and end in frames, or NaN.
type wordTimes struct{ start, end float64 }

// timedExample is labelledExample for labels as they were written.
func timedExample(m *engine.Model, samples []float32, labels timed) (*example, error) {
	seconds := float64(len(samples)) / features.Rate
	a, starts, extents, err := labels.compile(m, seconds)
	if err != nil {
		return nil, err
	}
	if labels.Words {
		return wordExample(a, extents, m.ScoreAll(samples))
	}
	return phoneExample(a, starts, m.ScoreAll(samples))
}

// compile returns the labels' aligner, and the true starts of its phones or the extents of its words.
func (t timed) compile(m *engine.Model, seconds float64) (a *engine.Aligner, starts []float64, extents []wordTimes, err error) {
	spoken := slices.DeleteFunc(slices.Clone(t.Intervals), func(i annotation.Interval) bool {
		return phone.IsSilence(strings.TrimSpace(i.Label)) || i.Label == inventory.WordMark
	})
	a = &engine.Aligner{Model: m}
	switch {
	case len(spoken) == 0:
		err = errors.New("the labels are all silence")
	case t.Words:
		a.Script, extents, err = compileWords(m, spoken)
	default:
		a.Script, starts, err = compilePhones(m, spoken, seconds)
	}
	return a, starts, extents, err
}

func compilePhones(m *engine.Model, phones []annotation.Interval, seconds float64) (*script.Script, []float64, error) {
	written := []string{inventory.Silence: inventory.SilenceSymbol}
	labels := tile(phones, seconds, func(symbol string) int {
		written = append(written, symbol)
		return len(written) - 1
	})
	symbols := make([]string, len(labels))
	for i, l := range labels {
		symbols[i] = written[l.Unit]
	}
	s, err := m.Compiler(script.Options{}).CompileExactly(symbols)
	if err != nil {
		return nil, nil, err
	}
	starts := make([]float64, len(s.Entries))
	for w, e := range s.Entries {
		starts[w] = m.FrontEnd.Frames(labels[0].Start)
		labels = labels[1:]
		if e.Release != "" {
			labels = labels[1:]
		}
	}
	return s, starts, nil
}

func compileWords(m *engine.Model, words []annotation.Interval) (*script.Script, []wordTimes, error) {
	var (
		extents []wordTimes
		texts   []string
	)
	compiler := m.Compiler(script.Options{})
	for _, word := range words {
		// A label may hold several words, or none. One that cannot be pronounced still counts.
		text, _ := compiler.Pronounce(word.Label, annotation.Words)
		if len(text.Entries) == 0 {
			continue
		}
		own := slices.Repeat([]wordTimes{{math.NaN(), math.NaN()}}, len(text.Entries))
		if word.End > word.Start {
			own[0].start = m.FrontEnd.Frames(word.Start)
			own[len(own)-1].end = m.FrontEnd.Frames(word.End)
		}
		extents = append(extents, own...)
		texts = append(texts, word.Label)
	}
	s, err := compiler.Compile(strings.Join(texts, " "), annotation.Words)
	if err == nil && len(extents) != len(s.Entries) {
		err = errors.New("the labels cannot be matched with words one by one")
	}
	return s, extents, err
}
