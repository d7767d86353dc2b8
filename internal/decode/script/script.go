// Package script is the one compiler from a transcript to a graph of phones,
// for aligning and for training alike.
//
// It works in two steps. [Compiler.Pronounce] gives each word its symbols, and
// says where a pause may fall; training stops there until it knows its phone
// set. [Compiler.Compile] goes on to find each symbol's unit in a model.
package script

import (
	"math"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Text is a transcript as symbols.
type Text struct {
	// Input is Phones or Words.
	Input annotation.Input
	// Entries are its words. In a phone transcript each phone is an entry.
	Entries  []Entry
	Warnings []annotation.Warning
	// Transcript is nil for phones. If it has offers, so have the entries.
	Transcript *transcript.Transcript
	// ShortestPause is that of the options.
	ShortestPause float64
}

// Entry is a word or a mark, and the ways it may be said.
type Entry struct {
	Text    string
	Guessed bool
	Kind    transcript.Kind
	Token   int               // in the Transcript
	Offer   *transcript.Offer // if the search may leave it out, with the rest of its run
	Labels  [][]string        // each pronunciation's phones, as they are to be returned
	// Readings, unless nil, has the words that each pronunciation says.
	Readings []string
	// Language is empty for the text's own.
	Language string
	// Release, if set, is a second label, which starts at the burst of the entry's one phone.
	Release string
	// Pause is what may come before it.
	Pause Pause
}

// Pause is an optional silence.
type Pause struct {
	Cost     float32 // in frame scores
	Shortest float64 // seconds
}

var (
	// NoPause forbids one.
	NoPause = Pause{Cost: float32(math.Inf(1))}
	// wordPause is cheap, since people pause between any two words.
	wordPause = Pause{Cost: 8, Shortest: 0.05}
	// PlainPause stands between phones whose words are not marked, and must outlast any closure.
	PlainPause = Pause{Cost: 40, Shortest: 0.25}
)

// Script is a compiled transcript. Its Entries parallel its graph's Words.
type Script struct {
	Text
	Graph alignment.Graph
	// Roles parallels Graph.Phones.
	Roles []Role
	// Foreign says that it is in IPA, and needs more than the model's English phones.
	Foreign bool
	// Variation is set if it has the pronunciations of running speech.
	Variation *Variation

	phones *inventory.Inventory
	byRole map[roleKey]int
}

// Role is what the second pass needs to know of one of the graph's phones.
type Role struct {
	Opens, Closes acoustic.Side
	// Quiet is set for silence and noise, which may be of any length.
	Quiet    bool
	HasBurst bool
}

// stopPart says how much of a stop a symbol stands for.
type stopPart uint8

const (
	asTrained   stopPart = iota
	closureOnly          // the model has whole stops
	wholeStop            // the model has closures and releases
)

type roleKey struct {
	unit int
	part stopPart
}

func newScript(phones *inventory.Inventory, t Text) *Script {
	s := &Script{Text: t, phones: phones, byRole: map[roleKey]int{}}
	s.Graph.Words = make([]alignment.Word, 0, len(t.Entries))
	s.Graph.Pause = s.phoneOf(inventory.Silence, asTrained)
	s.Graph.Noise = len(s.Graph.Phones)
	noise, filler := s.Graph.Phones[s.Graph.Pause], phones.FillerColumn()
	noise.Columns = [3]int{filler, filler, filler}
	s.Graph.Phones = append(s.Graph.Phones, noise)
	s.Roles = append(s.Roles, s.Roles[s.Graph.Pause])
	return s
}

// OfUnits returns the script of exactly these units.
func OfUnits(phones *inventory.Inventory, units []int) *Script {
	s := newScript(phones, Text{Input: annotation.Phones, Entries: make([]Entry, len(units))})
	for _, unit := range units {
		s.Graph.Words = append(s.Graph.Words, alignment.Word{Pronunciations: [][]int{{s.phoneOf(unit, asTrained)}}})
	}
	s.forbidPauses()
	return s
}

// forbidPauses leaves only the silences that the transcript names.
func (s *Script) forbidPauses() {
	for w := range s.Graph.Words {
		s.Graph.Words[w].PauseCost = NoPause.Cost
	}
	s.Graph.LastPauseCost = NoPause.Cost
}

// phoneOf returns the index in the graph of a unit, adding it if need be.
func (s *Script) phoneOf(unit int, part stopPart) int {
	if index, ok := s.byRole[roleKey{unit, part}]; ok {
		return index
	}
	v := s.phones
	added, class := v.Phone(unit), v.Sounds[unit].Class
	role := Role{Opens: v.Side(unit), Closes: v.Side(unit), Quiet: unit == inventory.Silence, HasBurst: class == phone.Stop || class == phone.Affricate}
	switch part {
	case closureOnly:
		added.Columns[2] = added.Columns[1]
		role.HasBurst = false
	case wholeStop:
		if closure, ok := v.ClosureOf(unit); ok {
			role.Opens = v.Side(closure)
			added.Columns = [3]int{v.Column(closure, 1), v.Column(closure, 2), v.Column(unit, 1)}
			added.Length = v.Phone(closure).Length
			added.Length.Deviation *= 2 // the sum's own distribution is not known
		}
	}
	s.byRole[roleKey{unit, part}] = len(s.Roles)
	s.Graph.Phones = append(s.Graph.Phones, added)
	s.Roles = append(s.Roles, role)
	return len(s.Roles) - 1
}

// Quiet reports whether word w is a silence that the transcript names.
func (s *Script) Quiet(w int) bool {
	return s.Graph.Words[w].Pronunciations[0][0] == s.Graph.Pause
}

// IsSpoken reports whether entry w must be said: it is no silence, mark or offer.
func (s *Script) IsSpoken(w int) bool { return !s.Quiet(w) && !s.Entries[w].isOptional() }

func (e Entry) isOptional() bool { return e.Kind.IsMark() || e.Offer != nil }

// Spoken counts the entries for which IsSpoken holds.
func (s *Script) Spoken() (count int) {
	for w := range s.Entries {
		if s.IsSpoken(w) {
			count++
		}
	}
	return count
}

// FewestPhones counts the phones that the entries in a range cannot be said without.
func (s *Script) FewestPhones(from, to int) int { return s.Graph.FewestPhones(from, to) }
