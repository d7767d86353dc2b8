package english

// English words built from known ones. Endings are added in CMU's ARPAbet.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
)

// inflected returns the pronunciations of a plural, a possessive or a
// contraction whose stem needs no guessing.
func (r reader) inflected(word string, c context) [][]string {
	word = strings.TrimSuffix(word, "'")
	if at := strings.LastIndexByte(word, '\''); at > 0 {
		ending := spelling.Lower(word[at+1:])
		if slices.Contains([]string{"s", "d", "ll", "ve", "re", "st"}, ending) {
			c.inCompound = false
			if stem := r.pronounce(word[:at], c); !stem.Guessed {
				return withEnding(stem.Pronunciations, ending)
			}
		}
		return nil
	}
	key := spelling.Lower(word)
	stem, ok := strings.CutSuffix(key, "s")
	if !ok || strings.HasSuffix(stem, "s") || !spelling.Every(stem, unicode.IsLetter) {
		return nil
	}
	if strings.HasSuffix(word, "s") && spelling.IsCapitals(word[:len(word)-1]) && len(stem) > 1 && r.Has(stem) { // DVDs
		return withEnding(r.pronounce(word[:len(word)-1], c).Pronunciations, "s")
	}
	stems := []string{stem}
	if root, ok := strings.CutSuffix(stem, "ie"); ok {
		stems = []string{root + "y", stem}
	} else if root, ok := strings.CutSuffix(stem, "e"); ok && strings.ContainsRune("sxzho", spelling.LastRune(root)) {
		stems = append(stems, root)
	}
	return withEnding(r.firstKnown(stems...), "s")
}

// minStemBytes keeps short entries, many of them names and acronyms, from
// explaining words that have nothing to do with them.
const minStemBytes = 4

func (r reader) firstKnown(stems ...string) [][]string {
	for _, stem := range stems {
		if found := r.LookUp(stem); found != nil && len(stem) >= minStemBytes {
			return found
		}
	}
	return nil
}

// regularEnding returns a known stem's usual pronunciation with the word's suffix.
func (r reader) regularEnding(key string) [][]string {
	for _, suffix := range []string{"ed", "ing", "er", "est", "eth", "ly", "ness", "less"} {
		stem, ok := strings.CutSuffix(key, suffix)
		if !ok || len(stem) < 2 {
			continue
		}
		stems := []string{stem}
		if suffix[0] == 'e' || suffix[0] == 'i' {
			stems = []string{stem + "e", stem}
		}
		if last := len(stem) - 1; stem[last] == 'i' {
			stems = append(stems, stem[:last]+"y")
		} else if stem[last] == stem[last-1] {
			stems = []string{stem, stem[:last]}
		}
		if found := r.firstKnown(stems...); found != nil {
			return withEnding(found[:1], suffix)
		}
	}
	return nil
}

// closedCompound returns the most even split into two known words, stressed on the first.
func (r reader) closedCompound(key string) [][]string {
	for step := 0; step < len(key) && spelling.IsASCII(key); step++ {
		at := len(key)/2 + (step+1)/2*(2*(step%2)-1)
		if head, tail := r.firstKnown(key[:at]), r.firstKnown(key[at:]); head != nil && tail != nil {
			return [][]string{append(head[0], strings.Fields(strings.ReplaceAll(strings.Join(tail[0], " "), "1", "2"))...)}
		}
	}
	return nil
}

// droppedG returns the pronunciations of words like "goin'".
func (r reader) droppedG(key string) (said [][]string) {
	if !strings.HasSuffix(key, "in'") || len(key) < len("doin'") {
		return nil
	}
	for _, phones := range r.LookUp(strings.TrimSuffix(key, "'") + "g") {
		if last := len(phones) - 1; phones[last] == "NG" {
			said = append(said, append(phones[:last], "N"))
		}
	}
	return said
}

// An ending has a usual form, and may have others after certain phones.
type ending struct {
	usual string
	after map[string]string // by a list of phones
}

const vowels = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"

var pastTense = ending{"D", map[string]string{"T D": "IH0 D", "P K F TH S SH CH": "T"}}

var endings = map[string]ending{
	"s": {"Z", map[string]string{"S Z SH ZH CH JH": "IH0 Z", "P T K F TH": "S"}}, "d": pastTense, "ed": pastTense,
	"ll": {"AH0 L", map[string]string{vowels: "L"}}, "ve": {"AH0 V", map[string]string{vowels: "V"}}, "ly": {"L IY0", map[string]string{"L": "IY0"}},
	"re": {usual: "ER0"}, "er": {usual: "ER0"}, "st": {usual: "S T"}, "ing": {usual: "IH0 NG"},
	"est": {usual: "AH0 S T"}, "eth": {usual: "AH0 TH"}, "ness": {usual: "N AH0 S"}, "less": {usual: "L AH0 S"},
}

func withEnding(stems [][]string, name string) [][]string {
	return pronounce.Map(stems, func(stem []string) []string {
		form, last := endings[name].usual, strings.ToUpper(strings.TrimRight(stem[len(stem)-1], "012"))
		for phones, other := range endings[name].after {
			if slices.Contains(strings.Fields(phones), last) {
				form = other
			}
		}
		return slices.Concat(stem, strings.Fields(form))
	})
}
