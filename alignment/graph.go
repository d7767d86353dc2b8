package alignment

import "slices"

// Graph is everything that a transcript allows: its words in order, each in
// one of its pronunciations, with pauses between them.
type Graph struct {
	// Phones is the table that pronunciations index.
	Phones []Phone
	Words  []Word
	// Pause indexes the phone of an optional pause, and Noise that of speech
	// which the text lacks.
	Pause, Noise int
	// LastPauseCost is the cost of a pause after the last word.
	LastPauseCost float32
}

// Word is a choice of phone sequences, none of them empty.
type Word struct {
	Pronunciations [][]int
	// PauseCost is the cost of a pause before the word; +Inf forbids one.
	PauseCost float32
	// Costs, if not nil, has the cost of each pronunciation.
	Costs []float32
	// Omissions are the runs of words, from this one on, that a path may leave out.
	Omissions []Omission
}

// Omission lets a path leave out some words, one or more, all together. Runs may nest.
type Omission struct {
	Words int
	Cost  float32
}

// FewestPhones counts the phones that a range of words cannot be said without.
func (g *Graph) FewestPhones(from, to int) int { return int(g.needs(nil, from, to)[0]) }

// needs gives the fewest phones from each word of a range to its end, and a last 0.
func (g *Graph) needs(dst []int32, from, to int) []int32 {
	dst = append(dst[:0], make([]int32, to-from+1)...)
	for i, word := range slices.Backward(g.Words[from:to]) {
		shortest := slices.MinFunc(word.Pronunciations, func(a, b []int) int { return len(a) - len(b) })
		dst[i] = dst[i+1] + int32(len(shortest))
		for _, o := range word.Omissions {
			if i+o.Words < len(dst) {
				dst[i] = min(dst[i], dst[i+o.Words])
			}
		}
	}
	return dst
}

// Segment is one phone of a path through a graph.
type Segment struct {
	// Phone indexes the graph's table.
	Phone int
	// Word, Pronunciation and Position say where in the graph the phone stands.
	// For a pause or noise, Word is the word that would follow, and the other
	// two are -1.
	Word, Pronunciation, Position int
	Start, End                    int
	// Score is what [Search.Score] gives its frames. The graph's costs are no part of it.
	Score float32
}

// InWord reports whether the segment is a phone of the text.
func (s Segment) InWord() bool { return s.Position >= 0 }
