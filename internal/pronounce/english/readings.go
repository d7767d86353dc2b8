package english

// The English readings of what is not written as it is said.

import (
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
)

// maxSpelled is the longest word that may be said letter by letter.
const maxSpelled = 8

// wordReadings returns the readings of a word that are likelier than its
// dictionary entry, and those that are less likely.
func wordReadings(word string, known bool, c context) (first, last []string) {
	key := spelling.Lower(word)
	bare := strings.TrimSuffix(key, ".")
	dotted := bare != key
	if strings.ContainsAny(key, spelling.Digits) {
		return union(numeric(key, c), unit(bare)), nil
	}
	if c.currency != 0 {
		names := currencies[c.currency]
		return phrase(either(scale(key)), union(names.plural(), names.singular(), either(""))), nil
	}
	first = union(symbol(key), shortForms[key])
	if dotted || !known {
		first = union(first, abbreviations[bare], titles[bare])
	} else {
		last = abbreviations[bare]
	}
	if dotted && (len(bare) > 1 || !spelling.IsCapitals(word)) {
		first = union(first, numberLabels[bare])
	}
	if c.afterNumber && known && bare == "in" {
		last = union(last, unit(bare))
	} else if c.afterNumber || !known && (len(bare) > 1 && !strings.ContainsAny(bare, "aeiouy") || strings.ContainsAny(bare, "/°μ")) {
		first = union(first, unit(bare))
	}
	if numeral := roman(strings.TrimSuffix(word, "."), known, c); known && (!c.afterCue || bare == "i") {
		last = union(last, numeral)
	} else {
		first = union(first, numeral)
	}
	switch letters := strings.ReplaceAll(bare, ".", ""); {
	case spelling.IsInitialism(key):
		last = union(last, spelled(letters))
	case c.inCompound && spelling.IsCapitals(word) && (len(key) == 1 || len(key) == 2 && !c.amongCapitals):
		first = union(spelled(key), first)
	case known && len(key) > 2 && len(key) <= 6 && strings.HasSuffix(word, "s") && spelling.IsCapitals(word[:len(word)-1]): // NGOs
		last = union(last, plural(spelled(key[:len(key)-1])))
	case !known && first == nil, len(bare) < 2, len(bare) > 5:
	case spelling.IsCapitals(word) && !c.amongCapitals, !known && !strings.ContainsAny(bare, "aeiou"), c.afterNumber && (bare == "ad" || bare == "bc"):
		last = union(last, spelled(bare))
	}
	return first, last
}

// spelled reads a word letter by letter; the dictionary names the letters "a.", "b."...
func spelled(key string) []string {
	if !spelling.IsASCII(key) || !spelling.Every(key, unicode.IsLetter) {
		return nil
	}
	names := strings.Join(strings.Split(key, ""), ". ") + "."
	if strings.Contains(key, "z") {
		return either(names, strings.ReplaceAll(names, "z.", "zed"))
	}
	return either(names)
}

// roman reads a Roman numeral. One that is also a letter or a word, such as I
// or MIX, needs a cue before it or capitals that stand out.
func roman(word string, known bool, c context) []string {
	small := strings.Trim(word, "ivx") == ""
	if !small && strings.Trim(word, "IVXLCDM") != "" {
		return nil
	}
	if !c.afterCue && (len(word) < 2 || known && (small || c.amongCapitals)) {
		return nil
	}
	n := romanValue(strings.ToUpper(word))
	if n == 0 {
		return nil
	}
	if n >= 100 {
		return union(cardinal(n), inPairs(n))
	}
	return union(cardinal(n), phrase(either("the", ""), ordinal(n)))
}

// romanValue returns 0 unless the numeral is well formed.
func romanValue(numeral string) int64 {
	var n int64
	for _, symbols := range []string{"M??", "CDM", "XLC", "IVX"} {
		one, five, ten := symbols[:1], symbols[1:2], symbols[2:]
		forms := []string{"", one, one + one, one + one + one, one + five, five, five + one, five + one + one, five + one + one + one, one + ten}
		digit := 0
		for d, form := range forms {
			if strings.HasPrefix(numeral, form) && len(form) > len(forms[digit]) {
				digit = d
			}
		}
		n = 10*n + int64(digit)
		numeral = numeral[len(forms[digit]):]
	}
	if numeral != "" {
		return 0
	}
	return n
}
