package engine

// A model's phone set, and how any spelling of a phone finds its place in it.

import (
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/phone"
)

// Silence is the index of the unit for pauses, and SilenceSymbol its name.
const (
	Silence       = 0
	SilenceSymbol = "sil"
)

// Spelling is a symbol, as phone.Plain gives it, and the notation it is in.
type Spelling struct {
	Symbol   string   `json:"symbol"`
	Notation Notation `json:"notation"`
}

// Spell returns the spelling of a symbol.
func Spell(symbol string, n phone.Notation) Spelling {
	if phone.IsSilence(symbol) {
		return Spelling{Symbol: SilenceSymbol}
	}
	return Spelling{phone.Plain(symbol, n), Notation(n)}
}

// Sound says how the phone is made; it is the zero value if that is unknown.
func (s Spelling) Sound() phone.Phone {
	sound, _ := phone.Parse(s.Symbol, phone.Notation(s.Notation))
	return sound
}

// Notation is a phone.Notation that a model file stores by name.
type Notation phone.Notation

var notationNames = [...]string{phone.Other: "other", phone.ARPAbet: "arpabet", phone.IPA: "ipa"}

// MarshalText returns the notation's name.
func (n Notation) MarshalText() ([]byte, error) { return []byte(notationNames[n]), nil }

// UnmarshalText reads a notation's name.
func (n *Notation) UnmarshalText(text []byte) error {
	i := slices.Index(notationNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("there is no notation named %q", text)
	}
	*n = Notation(i)
	return nil
}

// Unit is a phone that the network scores.
type Unit struct {
	Spelling
	// Mean and Deviation describe its length in frames: the logarithm of it
	// with the Mel front end. Both are 0 for silence.
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	LogPrior  float64 `json:"log_prior"`
}

func (u Unit) sane() bool {
	flat := u.Deviation == 0
	return (flat || u.Deviation > 1e-3 && u.Deviation < 1e4 && math.Abs(u.Mean) < 1e4) && math.Abs(u.LogPrior) < 1e3
}

// inventory indexes a phone set.
type inventory struct {
	bySpelling map[Spelling]int
	sounds     []phone.Phone
	symbols    []string
	// closures says that a stop's closure is a unit of its own, as in TIMIT.
	closures bool
}

func (m *Model) inventory() *inventory {
	m.indexOnce.Do(func() {
		m.index = &inventory{bySpelling: make(map[Spelling]int, len(m.Units))}
		for i, u := range m.Units {
			sound := u.Sound()
			m.index.bySpelling[u.Spelling] = i
			m.index.sounds = append(m.index.sounds, sound)
			m.index.symbols = append(m.index.symbols, u.Symbol)
			m.index.closures = m.index.closures || sound.Class == phone.Closure && u.Notation == Notation(phone.ARPAbet)
		}
	})
	return m.index
}

// Notation says how to read symbols: in the model's own notation if it has them
// all, since its set may overlap another, and otherwise as they look.
func (m *Model) Notation(symbols []string) phone.Notation {
	index := m.inventory()
	for _, n := range []phone.Notation{phone.Other, phone.ARPAbet, phone.IPA} {
		if !slices.ContainsFunc(symbols, func(symbol string) bool {
			_, own := index.bySpelling[Spell(symbol, n)]
			return !own && symbol != wordMark
		}) {
			return n
		}
	}
	if m.Units[len(m.Units)-1].Notation == Notation(phone.Other) && slices.ContainsFunc(symbols, func(symbol string) bool {
		unit, own := index.bySpelling[Spell(symbol, phone.Other)]
		return own && unit != Silence && phone.Detect([]string{symbol}) != phone.ARPAbet
	}) {
		return phone.Other // the model's own set, with a phone that it never saw
	}
	if n := phone.Detect(symbols); n != phone.Other {
		return n
	}
	// The notation that most of them fit, so that a slip is refused and not misread.
	balance := 0
	for _, symbol := range symbols {
		if _, ok := phone.Parse(symbol, phone.ARPAbet); ok {
			balance++
		}
		if _, ok := phone.Parse(symbol, phone.IPA); ok {
			balance--
		}
	}
	if balance < 0 {
		return phone.IPA
	}
	return phone.ARPAbet
}

// Unit returns the unit that stands for a symbol: its own, the English phone
// that it spells, or the nearest in articulation, which is of its broad class
// if the model has that class.
func (m *Model) Unit(symbol string, n phone.Notation) (int, bool) {
	index := m.inventory()
	if unit, own := index.bySpelling[Spell(symbol, n)]; own {
		return unit, true
	}
	sound, known := phone.Parse(symbol, n)
	if !known {
		return 0, false
	}
	if english, ok := phone.English(symbol, n); ok {
		unit, has := index.bySpelling[Spelling{english, Notation(phone.ARPAbet)}]
		if exact := slices.Index(index.sounds, sound); exact >= 0 && index.closures {
			return exact, true // TIMIT's set is finer than the dictionary's
		} else if has {
			return unit, true
		}
	}
	nearest, least := 0, math.Inf(1)
	for unit, other := range index.sounds {
		distance := phone.Distance(sound, other)
		if other.Class != sound.Class {
			distance += 1
		}
		if distance < least && (unit != Silence || sound.Class == phone.Silence) {
			nearest, least = unit, distance
		}
	}
	return nearest, true
}

// Side describes a unit to the network's boundary detectors.
func (m *Model) Side(unit int) acoustic.Side {
	return acoustic.Side{Unit: unit, Class: int(m.inventory().sounds[unit].Class)}
}

// Column is where the network scores one third of a unit. Silence has no
// thirds, since it has no typical length.
func (m *Model) Column(unit, third int) int {
	if unit == Silence || m.Shape.States < 3 {
		return unit * m.Shape.States
	}
	return unit*m.Shape.States + third
}

// noiseColumn scores speech that the text lacks. It follows the network's columns.
func (m *Model) noiseColumn() int { return len(m.Units) * m.Shape.States }

func (m *Model) phone(unit int) alignment.Phone {
	u := m.Units[unit]
	return alignment.Phone{
		Columns:  [3]int{m.Column(unit, 0), m.Column(unit, 1), m.Column(unit, 2)},
		Length:   alignment.Length{Mean: u.Mean, Deviation: u.Deviation, Log: m.FrontEnd == Mel},
		LogPrior: u.LogPrior,
	}
}

// closureOf returns the unit that a release follows, if the model keeps them apart.
func (m *Model) closureOf(release int) (int, bool) {
	index := m.inventory()
	closure := slices.IndexFunc(index.symbols, func(symbol string) bool { return phone.Releases(symbol, index.symbols[release]) })
	return closure, closure >= 0
}
