package engine

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/phone"
)

// script is a compiled transcript.
type script struct {
	model *Model
	graph alignment.Graph
	// entries parallels graph.Words. In a phone transcript each phone is an entry.
	entries []entry
	// roles parallels graph.Phones.
	roles     []role
	byRole    map[roleKey]int
	fromWords bool
	warnings  []annotation.Warning
}

type entry struct {
	text, speaker string
	guessed       bool
	labels        [][]string // each pronunciation's phones, as they are to be returned
	// release, if set, is a second label, which starts at the burst of the entry's one phone.
	release string
	// shortestPause is the least silence before it, in seconds, that counts as a pause.
	shortestPause float64
}

// role is what the second pass needs to know of one of the graph's phones.
type role struct {
	opens, closes acoustic.Side
	// quiet is set for silence and noise, which may be of any length.
	quiet    bool
	hasBurst bool
}

// part says how much of a stop a symbol stands for.
type part uint8

const (
	asTrained   part = iota
	closureOnly      // the model has whole stops
	wholeStop        // the model has closures and releases
)

type roleKey struct {
	unit int
	part part
}

// Costs of optional pauses, in frame scores, and their least lengths in seconds.
const (
	wordPauseCost, shortestWordPause   = 8, 0.05
	plainPauseCost, shortestPlainPause = 40, 0.25
)

var forbidden = float32(math.Inf(1))

func (m *Model) newScript() *script {
	s := &script{model: m, byRole: map[roleKey]int{}}
	s.graph.Pause = s.phoneOf(Silence, asTrained)
	s.graph.Noise = len(s.graph.Phones)
	noise := s.graph.Phones[s.graph.Pause]
	noise.Columns = [3]int{m.noiseColumn(), m.noiseColumn(), m.noiseColumn()}
	s.graph.Phones, s.roles = append(s.graph.Phones, noise), append(s.roles, s.roles[s.graph.Pause])
	return s
}

// phoneOf returns the index in the graph of a unit, adding it if need be.
func (s *script) phoneOf(unit int, p part) int {
	if index, ok := s.byRole[roleKey{unit, p}]; ok {
		return index
	}
	m := s.model
	class := m.inventory().sounds[unit].Class
	added := m.phone(unit)
	r := role{opens: m.Side(unit), closes: m.Side(unit), quiet: unit == Silence, hasBurst: class == phone.Stop || class == phone.Affricate}
	switch p {
	case closureOnly:
		added.Columns, r.hasBurst = [3]int{added.Columns[0], added.Columns[1], added.Columns[1]}, false
	case wholeStop:
		if closure, ok := m.closureOf(unit); ok {
			added.Columns, r.opens = [3]int{m.Column(closure, 1), m.Column(closure, 2), m.Column(unit, 1)}, m.Side(closure)
			added.Length = m.phone(closure).Length
			added.Length.Deviation *= 2 // the sum's own distribution is not known
		}
	}
	s.byRole[roleKey{unit, p}] = len(s.graph.Phones)
	s.graph.Phones, s.roles = append(s.graph.Phones, added), append(s.roles, r)
	return len(s.roles) - 1
}

// stopPart is how to take a stop in a transcript that does not name closures.
func (s *script) stopPart() part {
	if s.model.inventory().closures {
		return wholeStop
	}
	return asTrained
}

func (s *script) add(e entry, w alignment.Word) {
	s.entries, s.graph.Words = append(s.entries, e), append(s.graph.Words, w)
}

// quiet reports whether word w is a silence that the transcript names.
func (s *script) quiet(w int) bool {
	return s.graph.Words[w].Pronunciations[0][0] == s.graph.Pause
}

// spoken counts the entries that are not silences.
func (s *script) spoken() (count int) {
	for w := range s.entries {
		if !s.quiet(w) {
			count++
		}
	}
	return count
}

func (s *script) input() corpus.Input {
	if s.fromWords {
		return corpus.Words
	}
	return corpus.Phones
}

// noun is what the entries are, for messages.
func (s *script) noun() string {
	if s.fromWords {
		return "words"
	}
	return "phones"
}
