package phone

// The notations in Latin letters, ARPAbet and Pinyin, and their IPA.

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/text/spelling"
)

// cmuPhones gives the IPA for the CMU dictionary's 39 phones, and timitPhones for those that TIMIT adds.
var (
	cmuPhones = pairs(`
		aa ɑ   ae æ   ah ʌ   ao ɔ   aw aʊ  ay aɪ  eh ɛ   er ɝ   ey eɪ  ih ɪ
		iy i   ow oʊ  oy ɔɪ  uh ʊ   uw u   b b    ch tʃ  d d    dh ð   f f
		g ɡ    hh h   jh dʒ  k k    l l    m m    n n    ng ŋ   p p    r ɹ
		s s    sh ʃ   t t    th θ   v v    w w    y j    z z    zh ʒ`)
	timitPhones = pairs(`
		ax ə   ax-h ə̥  axr ɚ  ix ɨ   ux ʉ   el l̩   em m̩   en n̩   eng ŋ̍
		dx ɾ   nx ɾ̃   hv ɦ   q ʔ    bcl b̚  dcl d̚  gcl ɡ̚  pcl p̚  tcl t̚  kcl k̚`)
)

// pairs reads a table of keys and values separated by white space.
func pairs(table string) map[string]string {
	fields := strings.Fields(table)
	m := make(map[string]string, len(fields)/2)
	for i := 0; i < len(fields); i += 2 {
		m[fields[i]] = fields[i+1]
	}
	return m
}

// splitStress returns the symbol in lower case, and the stress digit that
// ended it, or 0.
func splitStress(symbol string) (name string, stress byte) {
	name = strings.ToLower(symbol)
	if last := len(name) - 1; last > 0 && '0' <= name[last] && name[last] <= '2' {
		return name[:last], name[last]
	}
	return name, 0
}

// arpabetToIPA is empty for any other symbol.
func arpabetToIPA(symbol string) string {
	switch name, stress := splitStress(symbol); {
	case stress != 0 && !strings.Contains("aeiou", name[:1]):
		return ""
	case stress == '0' && name == "ah":
		return "ə"
	case stress == '0' && name == "er":
		return "ɚ"
	default:
		return cmp.Or(cmuPhones[name], timitPhones[name])
	}
}

// ToIPA respells an ARPAbet or TIMIT symbol, without stress marks. Silences and
// other symbols come back unchanged.
func ToIPA(arpabet string) string { return cmp.Or(arpabetToIPA(arpabet), arpabet) }

// AllToIPA is ToIPA for a word, which is left as it is unless it is in ARPAbet.
func AllToIPA(phones []string) []string {
	if NotationOfWord(phones) != ARPAbet {
		return phones
	}
	respelled := make([]string, len(phones))
	for i, symbol := range phones {
		respelled[i] = ToIPA(symbol)
	}
	return respelled
}

// to48 and to39 are the foldings of Lee and Hon (1989).
var (
	to48 = pairs("ux uw  axr er  ax-h ax  em m  nx n  eng ng  hv hh  q t  epi epi  pcl cl  tcl cl  kcl cl  cl cl  bcl vcl  dcl vcl  gcl vcl  vcl vcl")
	to39 = pairs("ao aa  ax ah  ix ih  el l  en n  zh sh  cl sil  vcl sil  epi sil")
)

// Fold48 maps a TIMIT or ARPAbet symbol to Lee and Hon's 48 phones, in lower case. They drop q; here
// it becomes t, so that no time goes unlabelled. A symbol of another set comes back unchanged.
func Fold48(timit string) string {
	if IsSilence(timit) {
		return "sil"
	}
	name, _ := splitStress(timit)
	if arpabetToIPA(timit) != "" {
		timit = name
	}
	return cmp.Or(to48[name], timit)
}

// Fold39 goes on from Fold48 to Lee and Hon's 39, in which closures and epi are
// silence. These are not the CMU dictionary's 39: see English.
func Fold39(timit string) string { return cmp.Or(to39[Fold48(timit)], Fold48(timit)) }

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
		for letters := range strings.FieldsSeq(Letters(own) + " " + otherSpellings[name]) {
			names[letters] = name
		}
	}
	return names
})

// English returns the one of the CMU dictionary's 39 phones, in lower case and
// without stress, that symbol is a usual spelling or allophone of. It reports
// false for silences, the glottal stop and phones that English lacks; Distance
// finds a stand-in for those.
func English(symbol string, n Notation) (string, bool) {
	p, _ := Parse(symbol, n)
	bare := Letters(spellInIPA(symbol, n))
	name, ok := englishNames()[bare]
	switch {
	case !ok, p.Class <= Silence, p.has(nonPulmonic), p.Class == Vowel && p.has(nasalised):
		return "", false
	case p.Class == Flap && p.has(nasalised):
		return "n", true
	case p.Class == Rhotic && p.has(syllabic), p.Class == Vowel && p.has(rColoured) && (name == "ah" || name == "er"):
		return "er", true
	case p.Class == Vowel && p.has(rColoured), p.Class == Glide && chart()[spelling.FirstRune(bare)].Class == Vowel:
		return "", false
	case bare == "ɒ" && p.has(long):
		return "ao", true // the vowel of "law" in the Montreal dictionaries
	}
	return name, true
}

// pinyinSpellings has the initials and finals of Pinyin, as the Montreal Forced
// Aligner's dictionary parts them, whose letters the IPA would read otherwise.
var pinyinSpellings = pairs(`
	b p   p pʰ  d t   t tʰ   g k    k kʰ   z ts   c tsʰ  zh ʈʂ  ch ʈʂʰ   sh ʂ     r ɻ    j tɕ     q tɕʰ    x ɕ    h x  ng ŋ
	e ə   ii ɨ  v y   ai aɪ  ao aʊ  ei eɪ  ou oʊ  ie iɛ  io iʊ  iao iaʊ  iou ioʊ  ue uə  uai uaɪ  uei ueɪ  va yɛ  ve yɛ`)

// IsPinyin reports whether a set of symbols has a final with a tone that only Pinyin has.
func IsPinyin(symbols []string) bool {
	return slices.ContainsFunc(symbols, func(symbol string) bool {
		final := strings.TrimRight(symbol, "12345")
		return final != symbol && slices.Contains([]string{"ii", "iao", "iou", "uai", "uei", "va", "ve"}, final)
	})
}

// FromPinyin respells an initial or a final in IPA, without its tone.
func FromPinyin(symbol string) string {
	symbol = strings.TrimRight(symbol, "12345")
	return cmp.Or(pinyinSpellings[symbol], symbol)
}
