package phone

import (
	"strings"
	"sync"
)

// otherSpellings has the bare letters, besides its own, that dictionaries, espeak and the Montreal Forced Aligner use for a CMU phone.
var otherSpellings = map[string]string{
	"aa": "ɒ", "ah": "ə ɐ ɘ", "er": "ɜɹ ɜr ɜɻ əɹ ər əɻ", "ih": "ɨ ᵻ", "iy": "ij iy ɪj ɪi", "uh": "ᵿ", "uw": "ʉ uw ʊw ʊu ʉw",
	"aw": "aw au ɑʊ æʊ ɑw æw", "ay": "aj ai ay ɑɪ ʌɪ ɑj", "ey": "ej ei ey e ɛɪ ɛj", "ow": "ow ou o əʊ əw əu ɔʊ ɜʊ", "oy": "ɔj ɔi oɪ oj oi oy",
	"d": "ɾ ɖ", "g": "ɟ", "hh": "ɦ", "k": "c", "l": "ɫ ʎ əl əɫ", "m": "ɱ əm", "n": "ɲ ən", "r": "r ɻ", "t": "ʈ", "w": "ʍ hw",
}

// englishNames gives the CMU phone for each of its spellings.
var englishNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for name, own := range cmuPhones {
		for spelling := range strings.FieldsSeq(Letters(own) + " " + otherSpellings[name]) {
			names[spelling] = name
		}
	}
	return names
})

// English returns the one of the CMU dictionary's 39 phones, in lower case and
// without stress, that symbol is a usual spelling or allophone of. It reports
// false for silences, the glottal stop and phones that English lacks; Distance
// finds a stand-in for those.
func English(symbol string, n Notation) (string, bool) {
	spelling, ok := spellInIPA(symbol, n)
	if !ok || isQuiet(symbol) {
		return "", false
	}
	p, _ := parseIPA(spelling)
	letters, _ := splitLetters(spelling)
	bare := Letters(spelling)
	name, ok := englishNames()[bare]
	switch {
	case !ok, p.has(nonPulmonic), p.Class == Vowel && p.has(nasalised):
		return "", false
	case p.Class == Flap && p.has(nasalised):
		return "n", true
	case p.Class == Rhotic && p.has(syllabic), p.Class == Vowel && p.has(rColoured) && (name == "ah" || name == "er"):
		return "er", true
	case p.Class == Vowel && p.has(rColoured), p.Class == Glide && letters[0].Class == Vowel:
		return "", false
	case bare == "ɒ" && p.has(long):
		return "ao", true // the vowel of "law" in the Montreal dictionaries
	}
	return name, true
}
