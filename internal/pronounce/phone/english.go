package phone

import (
	"strings"
	"sync"
)

// englishSpellings maps the bare letters of an IPA symbol to the CMU phone that
// dictionaries, espeak and the Montreal Forced Aligner use them for.
var englishSpellings = sync.OnceValue(func() map[string]string {
	const table = `
		aa ɑ ɒ
		ae æ
		ah ʌ ə ɐ ɘ
		ao ɔ
		aw aʊ aw au ɑʊ æʊ ɑw æw
		ay aɪ aj ai ay ɑɪ ʌɪ ɑj
		eh ɛ
		er ɜ ɜɹ ɜr ɜɻ əɹ ər əɻ
		ey eɪ ej ei ey e ɛɪ ɛj
		ih ɪ ɨ ᵻ
		iy i ij iy ɪj ɪi
		ow oʊ ow ou o əʊ əw əu ɔʊ ɜʊ
		oy ɔɪ ɔj ɔi oɪ oj oi oy
		uh ʊ ᵿ
		uw u ʉ uw ʊw ʊu ʉw
		b b
		ch tʃ
		d d ɾ ɖ
		dh ð
		f f
		g ɡ ɟ
		hh h ɦ
		jh dʒ
		k k c
		l l ɫ ʎ əl əɫ
		m m ɱ əm
		n n ɲ ən
		ng ŋ
		p p
		r ɹ r ɻ
		s s
		sh ʃ
		t t ʈ
		th θ
		v v
		w w ʍ hw
		y j
		z z
		zh ʒ`
	spellings := make(map[string]string)
	for row := range strings.Lines(table) {
		fields := strings.Fields(row)
		for i := 1; i < len(fields); i++ {
			spellings[fields[i]] = fields[0]
		}
	}
	return spellings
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
	name, ok := englishSpellings()[bare]
	switch {
	case !ok, p.has(nonPulmonic), p.Class == Vowel && p.has(nasalised):
		return "", false
	case p.Class == Flap && p.has(nasalised):
		return "n", true
	case p.Class == Rhotic && p.has(syllabic):
		return "er", true
	case p.Class == Vowel && p.has(rColoured):
		if name == "ah" || name == "er" {
			return "er", true
		}
		return "", false
	case p.Class == Glide && letters[0].Class == Vowel:
		return "", false
	case bare == "ɒ" && p.has(long):
		return "ao", true // the vowel of "law" in the Montreal dictionaries
	}
	return name, true
}
