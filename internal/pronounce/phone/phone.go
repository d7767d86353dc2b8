// Package phone knows how phones are spelled and how they are articulated.
//
// It reads ARPAbet (with TIMIT's 61 symbols), IPA and X-SAMPA into one
// description, [Phone]. That lets a model align a phone it never saw, by
// [Distance] or through shared [Phone.Traits], and lets a scorer match the
// phones of aligners that spell them differently.
package phone

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Notation is a way of spelling phones.
type Notation uint8

const (
	Other   Notation = iota // a set we do not know
	ARPAbet                 // TIMIT's 61 included; any case; stress digits
	IPA
)

func (n Notation) String() string { return [...]string{"other", "ARPAbet", "IPA"}[n] }

// Class is a broad manner of articulation.
type Class uint8

const (
	Unknown Class = iota
	Silence
	Closure // the silent part of a stop, where it is labelled apart
	Stop
	Affricate
	Fricative
	Aspirate // h
	Nasal
	Flap
	Lateral
	Rhotic
	Glide
	Vowel

	NumClasses = iota
)

var classNames = [NumClasses]string{"unknown", "silence", "closure", "stop", "affricate", "fricative", "aspirate", "nasal", "flap", "lateral", "rhotic", "glide", "vowel"}

func (c Class) String() string { return classNames[c] }

// Vocalic reports whether the class is of vowels, or of sounds that glide into them.
func (c Class) Vocalic() bool { return c == Vowel || c == Glide || c == Rhotic || c == Lateral }

// place is where a consonant is made, from the lips back.
type place uint8

const (
	nowhere place = iota
	bilabial
	labiodental
	dental
	alveolar
	postalveolar
	retroflex
	alveolopalatal
	palatal
	velar
	uvular
	pharyngeal
	glottal
)

// quality is a point of the vowel chart.
type quality struct {
	height  int8 // 0 close to 6 open
	back    int8 // 0 front to 4 back
	rounded bool
}

// mark is a set of secondary properties.
type mark uint16

const (
	sibilant mark = 1 << iota
	lateralAir
	trilled
	nonPulmonic
	aspirated
	palatalised
	labialised
	velarised
	nasalised
	syllabic
	long
	rColoured
	onGlide
)

// Phone describes a speech sound. Two spellings of one sound give equal
// values. The zero value is a phone about which nothing is known.
type Phone struct {
	Class  Class
	Voiced bool

	place      place
	start, end quality // of vowels and glides; they differ in a diphthong
	marks      mark
}

func (p Phone) has(m mark) bool { return p.marks&m != 0 }

// Syllabic reports whether p can be a syllable's nucleus.
func (p Phone) Syllabic() bool { return p.Class == Vowel || p.has(syllabic) }

// Hisses reports a sibilant fricative, such as s or ʒ.
func (p Phone) Hisses() bool { return p.Class == Fricative && p.has(sibilant) }

// IsSilence reports whether label is a usual name for a pause. TIMIT's epi is
// not: it is a short gap inside speech.
func IsSilence(label string) bool {
	label = strings.TrimSpace(label)
	return len(label) <= 3 && slices.Contains([]string{"", "sil", "sp", "pau", "h#"}, strings.ToLower(label))
}

// isQuiet reports whether label has the class Silence, in every notation.
func isQuiet(label string) bool {
	return IsSilence(label) || strings.EqualFold(label, "epi")
}

// Detect names the notation of a whole transcript or phone set. Silences, the
// word mark "|" and spn (unknown speech) do not count. ARPAbet wins when every
// symbol fits both.
func Detect(symbols []string) Notation {
	for _, n := range []Notation{ARPAbet, IPA} {
		if !slices.ContainsFunc(symbols, func(symbol string) bool {
			_, fits := Parse(symbol, n)
			return !fits && symbol != "|" && !strings.EqualFold(symbol, "spn")
		}) {
			return n
		}
	}
	return Other
}

// NotationOfWord is Detect for a few phones, where small letters such as "t y" are more likely IPA.
func NotationOfWord(symbols []string) Notation {
	n := Detect(symbols)
	if n == ARPAbet && !slices.ContainsFunc(symbols, func(symbol string) bool { return len(symbol) > 1 || symbol < "a" }) {
		return IPA
	}
	return n
}

// Parse describes a symbol. With Other it tries ARPAbet, IPA and X-SAMPA in
// that order. Stress and tone are understood and leave no trace, except that
// AH0 and ER0 are the reduced vowels.
func Parse(symbol string, n Notation) (Phone, bool) {
	if isQuiet(symbol) {
		return Phone{Class: Silence}, true
	}
	if n != IPA && (symbol == "cl" || symbol == "vcl") { // Fold48's closures, of any place
		return Phone{Class: Closure, Voiced: symbol == "vcl"}, true
	}
	return parseIPA(spellInIPA(symbol, n))
}

// spellInIPA respells a symbol of a notation. It is empty for one that is not of ARPAbet.
func spellInIPA(symbol string, n Notation) string {
	if n == IPA {
		return symbol
	}
	if spelling := arpabetToIPA(symbol); spelling != "" || n == ARPAbet {
		return spelling
	}
	if _, ok := parseIPA(symbol); ok {
		return symbol
	}
	return xsampaToIPA().Replace(symbol)
}

// Plain returns the symbol as a model's unit: ARPAbet in lower case without
// stress; IPA in NFC without stress marks, tie bars and ligatures, with ɡ for g
// and ː for a colon; any other notation unchanged.
func Plain(symbol string, n Notation) string {
	switch {
	case n == Other:
		return symbol
	case isQuiet(symbol):
		return strings.ToLower(symbol)
	case n == ARPAbet:
		name, _ := splitStress(symbol)
		return name
	}
	return cmp.Or(norm.NFC.String(decomposed(symbol)), symbol)
}

// Releases reports whether next is the burst that ends closure, so that the two
// are one stop or affricate: tcl t, tcl ch, dcl jh, t̚ t.
func Releases(closure, next string) bool {
	held, _ := Parse(closure, Other)
	burst, _ := Parse(next, Other)
	if held.Class != Closure || burst.Voiced != held.Voiced || burst.Class != Stop && burst.Class != Affricate {
		return false
	}
	return held.place == nowhere || burst.place == held.place || burst.Class == Affricate && region(burst.place) == region(held.place)
}

// region groups places by their active articulator, and names the group by
// its most common member.
func region(p place) place {
	switch p {
	case labiodental:
		return bilabial
	case dental, postalveolar, retroflex, alveolopalatal:
		return alveolar
	case palatal, uvular:
		return velar
	case pharyngeal:
		return glottal
	}
	return p
}

// Of is Parse for a symbol that is known to be IPA, or may as well be unknown.
func Of(symbol string) Phone {
	p, _ := Parse(symbol, IPA)
	return p
}
