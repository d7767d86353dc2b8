package model

// The evidence from which rules' costs are learnt.

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/variation"
	"github.com/taualign/taualign/internal/text/match"
)

// wordChoices aligns a short recording with a script that was compiled with rules,
// and scores each variant of each word between its neighbours. There need be no labelled phones.
func wordChoices(m *engine.Model, s *script.Script, samples []float32, labelled []annotation.Interval) (choices []variation.Choice) {
	f := m.ScoreAll(samples)
	path := (&engine.Aligner{Script: s, Model: m}).Force(f)
	var words [][]alignment.Segment
	for i, segment := range path {
		if segment.Position == 0 {
			words = append(words, path[i:i+len(s.Graph.Words[segment.Word].Pronunciations[segment.Pronunciation])])
		}
	}
	end := func(word []alignment.Segment) int { return word[len(word)-1].End }
	for i, word := range words {
		variants := s.Variation.Variants[word[0].Word]
		if len(variants) < 2 {
			continue
		}
		first := max(i-1, 0)
		around := words[first:min(i+2, len(words))]
		g := s.Graph
		g.Words = nil
		for _, other := range around {
			offered := s.Graph.Words[other[0].Word]
			g.Words = append(g.Words, alignment.Word{Pronunciations: [][]int{offered.Pronunciations[other[0].Pronunciation]}, PauseCost: offered.PauseCost})
		}
		from, to := around[0][0].Start, end(around[len(around)-1])
		frames := f.Slice(from, to)
		// The neighbours count too, since a labelled phone at a word's edge may be either word's.
		said := labelledUnits(m, labelled, m.FrontEnd.Seconds(float64(from)), m.FrontEnd.Seconds(float64(to)))
		var c variation.Choice
		for v, phones := range s.Graph.Words[word[0].Word].Pronunciations {
			g.Words[i-first].Pronunciations = [][]int{phones}
			trial := m.BestPath(&g, frames)
			if trial == nil {
				continue
			}
			total := 0.0
			for _, segment := range trial {
				total += float64(segment.Score)
			}
			c.Variants = append(c.Variants, variants[v])
			c.Scores = append(c.Scores, total/script.ScoresPerNat)
			if len(labelled) > 0 {
				c.Losses = append(c.Losses, float64(match.Distance(unitsOf(s, g.Words), said)))
			}
		}
		if c.Losses != nil {
			floats.AddConst(-slices.Min(c.Losses), c.Losses)
		}
		choices = append(choices, c)
	}
	return slices.DeleteFunc(choices, func(c variation.Choice) bool { return len(c.Variants) < 2 })
}

// unitsOf takes words with one pronunciation each, and leaves out marks.
func unitsOf(s *script.Script, words []alignment.Word) (units []int) {
	for _, word := range words {
		for _, p := range word.Pronunciations[0] {
			if role := s.Roles[p]; !role.Quiet {
				units = append(units, role.Closes.Unit)
			}
		}
	}
	return units
}

// labelledUnits returns the units of the phones whose middles lie between two
// times. It leaves out pauses, and closures whose release follows.
func labelledUnits(m *engine.Model, phones []annotation.Interval, start, end float64) (units []int) {
	symbols := make([]string, len(phones))
	for i, p := range phones {
		symbols[i] = p.Label
	}
	s, indices := m.Compiler(script.Options{}).LinkLabels(symbols)
	for i, p := range phones {
		role, middle := s.Roles[indices[i]], (p.Start+p.End)/2
		if start <= middle && middle < end && !role.Quiet && !(i+1 < len(phones) && phone.Releases(p.Label, symbols[i+1])) {
			units = append(units, role.Closes.Unit)
		}
	}
	return units
}
