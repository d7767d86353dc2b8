package english

// Reading numbers in English, the American and the British way.

import (
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
)

const maxNumberDigits = 15 // longer ones are read digit by digit

var (
	belowTwenty = [...]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"}
	tens      = [...]string{2: "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	thousands = [...]string{"", "thousand", "million", "billion", "trillion"}
)

// whole parses digits, with or without commas between groups of them.
func whole(text string) (n int64, ok bool) {
	groups := strings.Split(text, ",")
	for i, group := range groups[1:] {
		indian := len(group) == 2 && i < len(groups)-2 // 1,00,000
		if len(group) != 3 && !indian || groups[0] == "" || len(groups[0]) > 3 {
			return 0, false
		}
	}
	text = strings.Join(groups, "")
	if !spelling.IsDigits(text) || len(text) > maxNumberDigits {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// inWords writes n out, with and ("" or "and") before each group's tens and units.
func inWords(n int64, and string) string {
	if n == 0 {
		return belowTwenty[0]
	}
	var words []string
	for power, size := len(thousands)-1, int64(1e12); power >= 0; power, size = power-1, size/1000 {
		group := n / size % 1000
		if group == 0 {
			continue
		}
		if group >= 100 {
			words = append(words, belowTwenty[group/100], "hundred")
		}
		rest := group % 100
		if rest > 0 && (group >= 100 || power == 0 && n >= 1000) {
			words = append(words, and)
		}
		if rest >= 20 {
			words = append(words, tens[rest/10])
			rest %= 10
		}
		if rest > 0 {
			words = append(words, belowTwenty[rest])
		}
		words = append(words, thousands[power])
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// cardinal reads n as a quantity.
func cardinal(n int64) []string {
	readings := union(either(inWords(n, ""), inWords(n, "and")))
	if n >= 100 {
		for _, reading := range readings {
			if rest, ok := strings.CutPrefix(reading, "one "); ok {
				readings = append(readings, "a "+rest)
			}
		}
	}
	if n > 1000 && n < 10000 && n/100%10 != 0 {
		hundreds := either(inWords(n/100, "") + " hundred")
		if n%100 != 0 {
			hundreds = phrase(hundreds, either("and", ""), cardinal(n%100))
		}
		readings = union(readings, hundreds)
	}
	return readings
}

// inPairs reads three or four digits as years and house numbers are read.
func inPairs(n int64) []string {
	switch {
	case n < 100 || n > 9999 || n%1000 == 0:
		return nil
	case n%100 == 0:
		return either(inWords(n/100, "") + " hundred")
	}
	return phrase(cardinal(n/100), twoDigits(n%100))
}

// twoDigits reads the minutes of a time or the end of a year.
func twoDigits(n int64) []string {
	if n < 10 {
		return either("oh " + belowTwenty[n])
	}
	return cardinal(n)
}

func digitByDigit(text string) []string {
	var words []string
	for _, digit := range text {
		words = append(words, belowTwenty[digit-'0'])
	}
	reading := strings.Join(words, " ")
	withOh := strings.ReplaceAll(reading, "zero", "oh")
	return union(either(reading, withOh, strings.ReplaceAll(withOh, "oh oh", "double oh")))
}

// integer reads digits that may be a quantity, a year, a label or a code.
func integer(text string) []string {
	n, ok := whole(text)
	switch {
	case !ok && spelling.IsDigits(text):
		return digitByDigit(text)
	case !ok:
		return nil
	case text == "0":
		return either("zero", "oh", "naught", "nil")
	case strings.Contains(text, ","):
		return cardinal(n)
	case text[0] == '0':
		return union(digitByDigit(text), cardinal(n), phrase(either("oh", "zero"), inPairs(n)))
	case n >= 1010 && n < 2000 || n >= 2010 && n < 2100:
		return union(inPairs(n), cardinal(n), digitByDigit(text))
	case len(text) == 5:
		return union(cardinal(n), digitByDigit(text), phrase(cardinal(n/1000), inPairs(n%1000)))
	}
	return union(cardinal(n), inPairs(n), digitByDigit(text))
}

func ordinal(n int64) []string {
	var readings []string
	for _, reading := range cardinal(n) {
		at := strings.LastIndexByte(reading, ' ') + 1
		readings = append(readings, reading[:at]+ordinalWord(reading[at:]))
		if rest, ok := strings.CutPrefix(readings[len(readings)-1], "a "); ok {
			readings[len(readings)-1] = rest // the hundredth
		}
	}
	return readings
}

func ordinalWord(word string) string {
	switch word {
	case "one":
		return "first"
	case "two":
		return "second"
	case "three":
		return "third"
	case "five":
		return "fifth"
	case "eight":
		return "eighth"
	case "nine":
		return "ninth"
	case "twelve":
		return "twelfth"
	}
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		return stem + "ieth"
	}
	return word + "th"
}

// decimal reads 3.14 and .5.
func decimal(text string) []string {
	units, places, _ := strings.Cut(text, ".")
	n, ok := whole(units)
	if !ok && units != "" || !spelling.IsDigits(places) {
		return nil
	}
	before := cardinal(n)
	if units == "" {
		before = either("", "zero", "oh", "naught")
	} else if n == 0 {
		before = either("zero", "", "oh", "naught")
	}
	readings := phrase(before, either("point"), digitByDigit(places))
	switch part, _ := whole(places); {
	case strings.Trim(places, "0") == "":
		return union(readings, cardinal(n))
	case places == "5" && n > 0:
		return union(readings, phrase(before, either("and a half")))
	case len(places) == 2 && n > 0:
		return union(readings, phrase(before, either("point", ""), twoDigits(part)))
	case len(places) == 2:
		return union(readings, phrase(before, either("point"), twoDigits(part)))
	}
	return readings
}

// fraction reads 3/4, and 1-1/2 as one and a half.
func fraction(text string) []string {
	if units, rest, mixed := strings.Cut(text, "-"); mixed {
		n, ok := whole(units)
		if !ok || strings.Contains(rest, "-") {
			return nil
		}
		return phrase(cardinal(n), either("and"), fraction(rest))
	}
	above, below, _ := strings.Cut(text, "/")
	top, topOK := whole(above)
	bottom, bottomOK := whole(below)
	if !topOK || !bottomOK || bottom < 2 || top >= bottom && top > 10 {
		return nil
	}
	parts := ordinal(bottom)
	switch {
	case bottom == 2 && top == 1:
		return either("a half", "one half", "half", "and a half")
	case bottom == 2:
		return phrase(cardinal(top), either("halves"))
	case bottom == 4:
		parts = either("quarter", "fourth")
	}
	if top == 1 {
		return phrase(either("one", choose(bottom == 8, "an", "a"), choose(bottom == 8, "and an", "and a")), parts)
	}
	return phrase(either("", "and"), cardinal(top), plural(parts))
}

// plural adds the sound of a plural, which is that of a possessive.
func plural(readings []string) []string {
	plurals := make([]string, len(readings))
	for i, reading := range readings {
		plurals[i] = reading + "'s"
	}
	return plurals
}

// quantity reads a number that counts or measures something.
func quantity(text string) []string {
	if n, ok := whole(text); ok {
		return union(cardinal(n), inPairs(n))
	}
	if strings.Contains(text, "/") {
		return fraction(text)
	}
	return decimal(text)
}
