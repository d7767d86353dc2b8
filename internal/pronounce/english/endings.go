package english

// English words built from known ones. Endings are added in CMU's ARPAbet.

import (
	"slices"
	"strings"
	"unicode"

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
		if len(stem) >= minStemBytes {
			if found := r.LookUp(stem); found != nil {
				return found
			}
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
	if !spelling.IsASCII(key) {
		return nil
	}
	for step := range len(key) {
		at := len(key)/2 + (step+1)/2*(2*(step%2)-1)
		if at < minStemBytes || len(key)-at < minStemBytes {
			continue
		}
		if head := r.LookUp(key[:at]); head != nil {
			if tail := r.LookUp(key[at:]); tail != nil {
				phones := head[0]
				for _, phone := range tail[0] {
					phones = append(phones, strings.Replace(phone, "1", "2", 1))
				}
				return [][]string{phones}
			}
		}
	}
	return nil
}

// droppedG returns the pronunciations of words like "goin'".
func (r reader) droppedG(key string) [][]string {
	if !strings.HasSuffix(key, "in'") || len(key) < len("doin'") {
		return nil
	}
	var said [][]string
	for _, phones := range r.LookUp(strings.TrimSuffix(key, "'") + "g") {
		if last := len(phones) - 1; phones[last] == "NG" {
			said = append(said, append(phones[:last], "N"))
		}
	}
	return said
}

func withEnding(stems [][]string, ending string) [][]string {
	var words [][]string
	for _, stem := range stems {
		words = append(words, slices.Concat(stem, strings.Fields(endingPhones(ending, strings.ToUpper(stem[len(stem)-1])))))
	}
	return words
}

func endingPhones(ending, after string) string {
	among := func(phones string) bool { return strings.Contains(phones, " "+after+" ") }
	afterVowel := strings.ContainsRune("AEIOU", spelling.FirstRune(after))
	switch ending {
	case "s":
		return choose(among(" S Z SH ZH CH JH "), "IH0 Z", choose(among(" P T K F TH "), "S", "Z"))
	case "d", "ed":
		return choose(among(" T D "), "IH0 D", choose(among(" P K F TH S SH CH "), "T", "D"))
	case "ll":
		return choose(afterVowel, "L", "AH0 L")
	case "ve":
		return choose(afterVowel, "V", "AH0 V")
	case "ly":
		return choose(after == "L", "IY0", "L IY0")
	case "re", "er":
		return "ER0"
	case "st":
		return "S T"
	case "ing":
		return "IH0 NG"
	case "est":
		return "AH0 S T"
	case "eth":
		return "AH0 TH"
	case "ness":
		return "N AH0 S"
	case "less":
		return "L AH0 S"
	}
	return ""
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
