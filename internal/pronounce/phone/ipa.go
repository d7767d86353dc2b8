package phone

// Reading an IPA symbol: it is cut into letters, each with its diacritics
// applied, and the letters are then joined into one phone (an affricate, a
// diphthong, a geminate). The cost is linear in the symbol's length.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	maxLetters     = 3 // a triphthong
	maxSymbolBytes = 64
)

// respelling removes what never changes the phone, and settles variant spellings.
func respelling(r rune) (plain string, changed bool) {
	const variants, usual = "g:ʧʤʦʣʨʥꭧꭦɩɷǝεαꭓꞵ", "ɡ ː tʃ dʒ ts dz tɕ dʑ ʈʂ ɖʐ ɪ ʊ ə ɛ ɑ χ β"
	if at := strings.IndexRune(variants, r); at >= 0 {
		return strings.Fields(usual)[utf8.RuneCountInString(variants[:at])], true
	}
	return "", strings.ContainsRune("ˈˌ\u0361\u035c‿\u200d", r)
}

// expansion splits the letters that stand for a letter and a diacritic.
func expansion(r rune) (expanded string, changed bool) {
	switch r {
	case 'ɚ':
		return "ə˞", true
	case 'ɝ':
		return "ɜ˞", true
	case 'ᶦ':
		return "ɪ", true
	case 'ᶷ':
		return "ʊ", true
	}
	return "", false
}

// replaceRunes does the work of a strings.Replacer, whose tables would take
// longer to build than a short run takes to read all its phones.
func replaceRunes(symbol string, replacement func(rune) (string, bool)) string {
	for _, r := range symbol {
		if text, changed := replacement(r); changed {
			symbol = strings.Replace(symbol, string(r), text, 1)
		}
	}
	return symbol
}

// isUnaccented reports a symbol that is the same in NFC and NFD, as most are,
// without the cost of touching Unicode's tables.
func isUnaccented(symbol string) bool {
	return spelling.Every(symbol, func(r rune) bool {
		return r < 0x80 || 0x250 <= r && r < 0x300 || strings.ContainsRune("æðøħŋœβθχ", r)
	})
}

func normalise(form norm.Form, symbol string) string {
	if isUnaccented(symbol) {
		return symbol
	}
	return form.String(symbol)
}

// decomposed is plainIPA in NFD.
func decomposed(symbol string) string {
	// A leading apostrophe is a typed stress mark.
	return replaceRunes(normalise(norm.NFD, strings.TrimPrefix(symbol, "'")), respelling)
}

func plainIPA(symbol string) string { return cmp.Or(normalise(norm.NFC, decomposed(symbol)), symbol) }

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
	// Unicode splits one letter of the IPA.
	for _, r := range strings.ReplaceAll(replaceRunes(normalise(norm.NFD, decomposed(symbol)), expansion), "c\u0327", "ç") {
		if p, ok := chart()[r]; ok {
			p.marks |= before
			letters = append(letters, letter{Phone: p, base: r})
			before = 0
			continue
		}
		if len(letters) > 0 {
			if !letters[len(letters)-1].apply(r) {
				return nil, false
			}
			continue
		}
		switch r {
		case 'ⁿ', 'ᵐ', 'ᵑ', 'ᶮ', 'ᶯ', 'ᶬ':
			before |= nasalised
		case 'ʰ', 'ʱ':
			before |= aspirated
		case 'ᵊ':
			before |= syllabic
		case 'ˀ', 'ꜛ', 'ꜜ', '.':
		default:
			return nil, false
		}
	}
	return letters, len(letters) > 0 && len(letters) <= maxLetters
}

// apply changes l by a diacritic, and reports whether r is one.
func (l *letter) apply(r rune) bool {
	switch r {
	case 'ː':
		l.marks |= long
	case 'ʰ', 'ʱ', '\u0324':
		l.marks |= aspirated
	case 'ʲ', 'ᶣ':
		l.marks |= palatalised
	case 'ʷ', 'ᵝ':
		l.marks |= labialised
	case 'ˠ', 'ˤ', 'ˁ', '\u0334':
		l.marks |= velarised
	case '\u0303', '\u0328':
		l.marks |= nasalised
	case '˞', 'ʳ', 'ʴ':
		l.marks |= rColoured
	case 'ʼ', '’', '\'':
		l.marks |= nonPulmonic
	case '\u0329', '\u030d':
		if l.Class != Vowel {
			l.marks |= syllabic
		}
	case '\u032f', '\u0311':
		l.nonSyllabic = true
	case '\u0325', '\u030a':
		l.Voiced = false
	case '\u032c':
		l.Voiced = true
	case '\u032a':
		if l.place == alveolar {
			l.place = dental
		}
	case '\u031a':
		if l.Class == Stop {
			l.Class = Closure
		}
	case '.':
	default:
		// Tone, and shades too fine to move a boundary: raised, creaky, apical...
		return r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Lm, unicode.Sk, unicode.No) ||
			'0' <= r && r <= '9'
	}
	return true
}

func parseIPA(symbol string) (Phone, bool) {
	letters, ok := splitLetters(symbol)
	if !ok {
		return parseLoneDiacritic(symbol)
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

// parseLoneDiacritic reads a mark that a dictionary has written apart from its
// letter, as the sound that it adds.
func parseLoneDiacritic(symbol string) (Phone, bool) {
	const marks, sounds = "ˤʰʱʲʷˠˀⁿ\u0303‿", "ʕhɦjwɣʔnŋɦ"
	mark := []rune(strings.TrimSuffix(symbol, "ː"))
	if len(mark) != 1 || !strings.ContainsRune(marks, mark[0]) {
		return Phone{}, false
	}
	return chart()[[]rune(sounds)[slices.Index([]rune(marks), mark[0])]], true
}

func joinLetters(symbol string, letters []letter) (Phone, bool) {
	if len(letters) == 0 {
		return Phone{}, false
	}
	first, last := letters[0], letters[len(letters)-1]
	switch {
	case len(letters) == 1:
		if first.Class == Vowel && first.nonSyllabic {
			return asGlide(first.Phone), true
		}
		return first.Phone, true
	case len(letters) == 2 && first.base == last.base:
		last.marks |= first.marks | long
		return last.Phone, true
	case spelling.IsASCII(symbol) && (len(letters) == 3 || last.base == 'r'):
		return Phone{}, false // "you" and "or" are words
	case first.Class == Vowel:
		return joinVowels(letters)
	case first.Class == Glide && last.Class == Vowel:
		if symbol == "we" || symbol == "ja" || symbol == "je" {
			return Phone{}, false // as are these
		}
		return joinVowels(letters)
	}
	joined := first.Phone
	for _, next := range letters[1:] {
		longer, ok := joinConsonants(joined, next.Phone)
		if !ok {
			return Phone{}, false
		}
		joined = longer
	}
	return joined, true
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
	var marks mark
	if letters[0].Class == Glide || letters[0].nonSyllabic {
		letters, marks = letters[1:], onGlide
	}
	p := letters[0].Phone
	if p.Class != Vowel {
		return Phone{}, false
	}
	p.marks |= marks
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
	return p, true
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
