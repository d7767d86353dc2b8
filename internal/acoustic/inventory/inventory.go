// Package inventory is a model's phone set, and finds the place in it of any
// spelling of a phone.
package inventory

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	// Silence is the index of the unit for pauses, and SilenceSymbol its name.
	Silence       = 0
	SilenceSymbol = "sil"
	// WordMark parts words in a phone transcript.
	WordMark = "|"
)

// Spelling is a symbol, as phone.Plain gives it, and the notation it is in.
type Spelling struct {
	Symbol   string
	Notation phone.Notation
}

// Spell returns the spelling of a symbol.
func Spell(symbol string, n phone.Notation) Spelling {
	if phone.IsSilence(symbol) {
		return Spelling{Symbol: SilenceSymbol}
	}
	n = notationOf(symbol, n)
	return Spelling{phone.Plain(symbol, n), n}
}

// Sound says how the phone is made; it is the zero value if that is unknown.
func (s Spelling) Sound() phone.Phone {
	sound, _ := phone.Parse(s.Symbol, s.Notation)
	return sound
}

// Unit is a phone that the network scores.
type Unit struct {
	Spelling
	// Mean and Deviation describe its length in frames. Both are 0 for silence.
	Mean, Deviation float64
	LogPrior        float64
}

// Inventory indexes a phone set.
type Inventory struct {
	Units []Unit
	// Sounds and Symbols parallel Units.
	Sounds  []phone.Phone
	Symbols []string
	// Closures says that a stop's closure is a unit of its own, as in TIMIT.
	Closures bool

	states     int
	logLengths bool
	bySpelling map[Spelling]int
}

// New indexes units, of which the network scores so many states each.
// logLengths says that their length models are of the logarithm.
func New(units []Unit, states int, logLengths bool) *Inventory {
	v := &Inventory{Units: units, states: states, logLengths: logLengths, bySpelling: make(map[Spelling]int, len(units))}
	for i, u := range units {
		sound := u.Sound()
		v.bySpelling[u.Spelling] = i
		v.Sounds = append(v.Sounds, sound)
		v.Symbols = append(v.Symbols, u.Symbol)
		v.Closures = v.Closures || sound.Class == phone.Closure && u.Notation == phone.ARPAbet
	}
	return v
}

// Has reports whether a symbol is one of the set's own.
func (v *Inventory) Has(symbol string, n phone.Notation) bool {
	_, own := v.bySpelling[Spell(symbol, n)]
	return own
}

// Notation says how to read symbols: in the set's own notation if it has them
// all, since it may overlap another, and otherwise as they look.
func (v *Inventory) Notation(symbols []string) phone.Notation {
	for _, n := range []phone.Notation{phone.Other, phone.ARPAbet, phone.IPA} {
		isForeign := func(symbol string) bool {
			return symbol != WordMark && (!v.Has(symbol, n) || notationOf(symbol, n) != n)
		}
		if !slices.ContainsFunc(symbols, isForeign) {
			return n
		}
	}
	if v.Units[len(v.Units)-1].Notation == phone.Other && slices.ContainsFunc(symbols, func(symbol string) bool {
		return v.bySpelling[Spell(symbol, phone.Other)] != Silence && phone.Detect([]string{symbol}) != phone.ARPAbet
	}) {
		return phone.Other // the model's own set, with a phone that it never saw
	}
	if n := Detect(symbols); n != phone.Other {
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
// if the set has that class.
func (v *Inventory) Unit(symbol string, n phone.Notation) (int, bool) {
	if unit, own := v.bySpelling[Spell(symbol, n)]; own {
		return unit, true
	}
	n = notationOf(symbol, n)
	sound, known := phone.Parse(symbol, n)
	if !known {
		return 0, false
	}
	if english, ok := phone.English(symbol, n); ok {
		if exact := slices.Index(v.Sounds, sound); exact >= 0 && v.Closures {
			return exact, true // TIMIT's set is finer than the dictionary's
		}
		unit, has := v.bySpelling[Spelling{english, phone.ARPAbet}]
		if has && n == phone.IPA {
			unit = v.nearerWithSameLetters(unit, symbol, sound)
		}
		if has {
			return unit, true
		}
	}
	nearest, least := 0, math.Inf(1)
	for unit, other := range v.Sounds {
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

// nearerWithSameLetters keeps a tone or a length from making a phone English:
// e˥ and rː belong with a set's own e and r, if it has them.
func (v *Inventory) nearerWithSameLetters(english int, symbol string, sound phone.Phone) int {
	nearest, letters := english, phone.Letters(symbol)
	for unit, u := range v.Units {
		if u.Notation == phone.IPA && phone.Distance(sound, v.Sounds[unit]) < phone.Distance(sound, v.Sounds[nearest]) &&
			phone.Letters(u.Symbol) == letters {
			nearest = unit
		}
	}
	return nearest
}

// Side describes a unit to the network's boundary detectors.
func (v *Inventory) Side(unit int) acoustic.Side {
	return acoustic.Side{Unit: unit, Class: int(v.Sounds[unit].Class)}
}

// Column is where the network scores one state of a unit. Silence has a single
// state, since it has no typical length.
func (v *Inventory) Column(unit, state int) int {
	if unit == Silence || v.states < 3 {
		return unit * v.states
	}
	return unit*v.states + state
}

// FillerColumn scores speech that the text lacks. It follows the network's columns.
func (v *Inventory) FillerColumn() int { return len(v.Units) * v.states }

// Phone describes a unit to the search.
func (v *Inventory) Phone(unit int) alignment.Phone {
	u := v.Units[unit]
	return alignment.Phone{
		Columns:  [3]int{v.Column(unit, 0), v.Column(unit, 1), v.Column(unit, 2)},
		Length:   alignment.Length{Mean: u.Mean, Deviation: u.Deviation, Log: v.logLengths},
		LogPrior: u.LogPrior,
	}
}

// ClosureOf returns the unit that a release follows, if the set keeps them apart.
func (v *Inventory) ClosureOf(release int) (int, bool) {
	closure := slices.IndexFunc(v.Symbols, func(symbol string) bool { return phone.Releases(symbol, v.Symbols[release]) })
	return closure, closure >= 0
}
