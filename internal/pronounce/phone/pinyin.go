package phone

import (
	"cmp"
	"slices"
	"strings"
)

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
