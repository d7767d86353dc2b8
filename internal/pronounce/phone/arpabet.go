package phone

import (
	"cmp"
	"strings"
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

func arpabetToIPA(symbol string) (string, bool) {
	name, stress := splitStress(symbol)
	spelling := cmp.Or(cmuPhones[name], timitPhones[name])
	switch {
	case spelling == "", stress != 0 && !strings.Contains("aeiou", name[:1]):
		return "", false
	case stress == '0' && name == "ah":
		return "ə", true
	case stress == '0' && name == "er":
		return "ɚ", true
	}
	return spelling, true
}

// ToIPA respells an ARPAbet or TIMIT symbol, without stress marks. Silences and
// other symbols come back unchanged.
func ToIPA(arpabet string) string {
	spelling, _ := arpabetToIPA(arpabet)
	return cmp.Or(spelling, arpabet)
}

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
	if _, ok := arpabetToIPA(timit); ok {
		timit = name
	}
	return cmp.Or(to48[name], timit)
}

// Fold39 goes on from Fold48 to Lee and Hon's 39, in which closures and epi are
// silence. These are not the CMU dictionary's 39: see English.
func Fold39(timit string) string { return cmp.Or(to39[Fold48(timit)], Fold48(timit)) }
