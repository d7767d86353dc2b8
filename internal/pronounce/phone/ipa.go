package phone

// Reading an IPA symbol: it is cut into letters, each with its diacritics
// applied, and the letters are then joined into one phone (an affricate, a
// diphthong, a geminate). The cost is linear in the symbol's length.

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	maxLetters     = 3 // a triphthong
	maxSymbolBytes = 64
)

// respelling removes what never changes the phone, and settles variant spellings.
var respelling = strings.NewReplacer(
	"g", "ɡ", ":", "ː", "ɩ", "ɪ", "ɷ", "ʊ", "ǝ", "ə", "ε", "ɛ", "α", "ɑ", "ꭓ", "χ", "ꞵ", "β",
	"ʧ", "tʃ", "ʤ", "dʒ", "ʦ", "ts", "ʣ", "dz", "ʨ", "tɕ", "ʥ", "dʑ", "ꭧ", "ʈʂ", "ꭦ", "ɖʐ",
	"ˈ", "", "ˌ", "", "\u0361", "", "\u035c", "", "‿", "", "\u200d", "")

// expansion splits the letters that stand for a letter and a diacritic, mends the one that
// Unicode splits, and reads the vowels that Sinologists add.
var expansion = strings.NewReplacer("ɚ", "ə˞", "ɝ", "ɜ˞", "ᶦ", "ɪ", "ᶷ", "ʊ", "c\u0327", "ç", "ɿ", "ɨ", "ʅ", "ɨ", "ʮ", "ʉ", "ʯ", "ʉ", "ᴀ", "a", "ᴇ", "ɛ")

// decomposed respells a symbol, in NFD. A leading apostrophe is a typed stress mark.
func decomposed(symbol string) string {
	return respelling.Replace(norm.NFD.String(strings.TrimPrefix(symbol, "'")))
}

// leadingMarks may stand before a letter, and trailingMarks after it.
var (
	leadingMarks  = map[mark]string{nasalised: "ⁿᵐᵑᶮᶯᶬ", aspirated: "ʰʱ", syllabic: "ᵊ", 0: "ˀꜛꜜ."}
	trailingMarks = map[mark]string{
		long: "ː", aspirated: "ʰʱ\u0324", palatalised: "ʲᶣ", labialised: "ʷᵝ", velarised: "ˠˤˁ\u0334",
		nasalised: "\u0303\u0328", rColoured: "˞ʳʴ", nonPulmonic: "ʼ’'", 0: ".0123456789",
	}
)

func markOf(marks map[mark]string, r rune) (mark, bool) {
	for m, signs := range marks {
		if strings.ContainsRune(signs, r) {
			return m, true
		}
	}
	return 0, false
}

// letter is one letter of a symbol with its diacritics applied.
type letter struct {
	Phone
	base        rune
	nonSyllabic bool
}

func splitLetters(symbol string) ([]letter, bool) {
	if len(symbol) > maxSymbolBytes {
		return nil, false
	}
	var letters []letter
	var before mark
	for _, r := range expansion.Replace(decomposed(symbol)) {
		if p, ok := chart()[r]; ok {
			p.marks |= before
			letters = append(letters, letter{Phone: p, base: r})
			before = 0
		} else if m, ok := markOf(leadingMarks, r); ok && letters == nil {
			before |= m
		} else if letters == nil || !letters[len(letters)-1].apply(r) {
			return nil, false
		}
	}
	return letters, len(letters) > 0 && len(letters) <= maxLetters
}

// apply changes l by a diacritic, and reports whether r is one.
func (l *letter) apply(r rune) bool {
	m, marked := markOf(trailingMarks, r)
	l.marks |= m
	switch {
	case (r == '\u0329' || r == '\u030d') && l.Class != Vowel:
		l.marks |= syllabic
	case r == '\u032f', r == '\u0311':
		l.nonSyllabic = true
	case r == '\u0325', r == '\u030a', r == '\u032c':
		l.Voiced = r == '\u032c'
	case r == '\u032a' && l.place == alveolar:
		l.place = dental
	case r == '\u031a' && l.Class == Stop:
		l.Class = Closure
	}
	// The rest are tones, and shades too fine to move a boundary: raised, creaky, apical...
	return marked || r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Lm, unicode.Sk, unicode.No)
}

// phonesMet holds the Phone of each IPA symbol so far, since reading one is slow.
var phonesMet sync.Map

func parseIPA(symbol string) (Phone, bool) {
	if p, met := phonesMet.Load(symbol); met {
		return p.(Phone), true
	}
	p, ok := readIPA(symbol)
	if ok {
		phonesMet.Store(symbol, p)
	}
	return p, ok
}

func readIPA(symbol string) (Phone, bool) {
	letters, ok := splitLetters(symbol)
	if !ok {
		p, ok := chart()[loneDiacritics[strings.TrimSuffix(symbol, "ː")]]
		return p, ok
	}
	if p, ok := joinLetters(symbol, letters); ok {
		return p, true
	}
	// Letters that make no usual phone are one all the same if they are tied, or
	// if they are not what a typist's word could be. The most open is heard best.
	if spelling.IsASCII(symbol) || !strings.ContainsAny(symbol, "\u0361\u035c") && !isCluster(letters) {
		return Phone{}, false
	}
	return slices.MaxFunc(letters, func(a, b letter) int { return cmp.Compare(a.Class, b.Class) }).Phone, true
}

// isCluster reports a consonant after another, or after a long vowel.
func isCluster(letters []letter) bool {
	return len(letters) == 2 && (letters[0].Class != Vowel || letters[0].has(long)) && letters[1].Class != Vowel
}

// loneDiacritics has the sound that a mark adds, where a dictionary has written it apart from its letter.
var loneDiacritics = map[string]rune{"ˤ": 'ʕ', "ʰ": 'h', "ʱ": 'ɦ', "ʲ": 'j', "ʷ": 'w', "ˠ": 'ɣ', "ˀ": 'ʔ', "ⁿ": 'n', "\u0303": 'ŋ', "‿": 'ɦ'}

func joinLetters(symbol string, letters []letter) (Phone, bool) {
	first, last := letters[0], letters[len(letters)-1]
	switch {
	case len(letters) == 1 && first.Class == Vowel && first.nonSyllabic:
		return asGlide(first.Phone), true
	case len(letters) == 1:
		return first.Phone, true
	case len(letters) == 2 && first.base == last.base:
		last.marks |= first.marks | long
		return last.Phone, true
	case spelling.IsASCII(symbol) && (len(letters) == 3 || last.base == 'r'), symbol == "we", symbol == "ja", symbol == "je":
		return Phone{}, false // "you", "or" and these are words
	case first.Class == Vowel, first.Class == Glide && last.Class == Vowel:
		return joinVowels(letters)
	}
	joined, ok := joinConsonants(first.Phone, letters[1].Phone)
	if ok && len(letters) == maxLetters {
		return joinConsonants(joined, last.Phone)
	}
	return joined, ok
}

// asGlide returns the consonant that a non-syllabic vowel amounts to.
func asGlide(p Phone) Phone {
	p.Class, p.place = Glide, velar
	if p.start.back < 2 {
		p.place = palatal
	}
	if p.start.rounded {
		p.marks |= labialised
	}
	return p
}

// joinVowels reads diphthongs and triphthongs, a vowel with r, and əl.
func joinVowels(letters []letter) (Phone, bool) {
	p := letters[0].Phone
	if p.Class == Glide || letters[0].nonSyllabic {
		letters, p = letters[1:], letters[1].Phone
		p.marks |= onGlide
	}
	for i, next := range letters[1:] {
		switch {
		case next.Class == Vowel || next.Class == Glide:
			if i == 0 {
				p.end = next.end
			}
			p.marks |= next.marks & (long | nasalised | rColoured)
		case next.Class == Rhotic:
			p.marks |= rColoured
		case len(letters) == 2 && letters[0].base == 'ə' && (next.Class == Lateral || next.Class == Nasal):
			next.marks |= syllabic
			return next.Phone, true
		default:
			return Phone{}, false
		}
	}
	return p, p.Class == Vowel
}

// joinConsonants reads affricates, geminates, and prenasalised and doubly
// articulated consonants.
func joinConsonants(a, b Phone) (Phone, bool) {
	homorganic := region(a.place) == region(b.place)
	switch {
	case a.Class == Stop && b.Class == Stop && a.place == b.place:
		b.marks |= long
	case a.Class == Stop && b.Class == Fricative && homorganic && a.Voiced == b.Voiced:
		b.Class = Affricate
	case a.Class == Nasal && b.Class == Stop && homorganic:
		b.marks |= nasalised
	case a.Class == b.Class && a.Class != Glide && a.place == velar && b.place == bilabial:
		b.marks |= velarised
	case a.Class == Aspirate && b == chart()['w']:
		b.Voiced = false
	case a.place == velar && b.Class == Stop && b.has(nonPulmonic): // a click's accompaniment
		b.Voiced = a.Voiced
	default:
		return Phone{}, false
	}
	b.marks |= a.marks
	return b, true
}
