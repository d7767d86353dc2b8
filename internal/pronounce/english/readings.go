package english

// The English readings of what is not written as it is said.

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/numbers"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// maxSpelled is the longest word that may be said letter by letter.
const maxSpelled = 8

// wordReadings returns the readings of a word that are likelier than its
// dictionary entry, and those that are less likely.
func wordReadings(word string, known bool, c context) (first, last []string) {
	key := spelling.Lower(word)
	bare := strings.TrimSuffix(key, ".")
	dotted := bare != key
	if strings.ContainsFunc(key, unicode.IsDigit) {
		return numeric(numbers.ASCIIDigits(key), c), nil
	}
	if first = shortForms[key]; pronounce.IsSign(key) {
		first = numerals().Alone(key)
	}
	if dotted || !known {
		first = pronounce.Union(first, abbreviations[bare], titles[bare])
	} else {
		last = abbreviations[bare]
	}
	if dotted && (len(bare) > 1 || !spelling.IsCapitals(word)) {
		first = pronounce.Union(first, numberLabels[bare])
	}
	if c.afterNumber && known && bare == "in" {
		last = pronounce.Union(last, numerals().Alone(bare))
	} else if c.afterNumber || !known && (len(bare) > 1 && !strings.ContainsAny(bare, "aeiouy") || strings.ContainsAny(bare, "/°μ")) {
		first = pronounce.Union(first, numerals().Alone(bare))
	}
	if numeral := roman(strings.TrimSuffix(word, "."), known, c); known && (!c.afterCue || bare == "i") {
		last = pronounce.Union(last, numeral)
	} else {
		first = pronounce.Union(first, numeral)
	}
	switch letters := strings.ReplaceAll(bare, ".", ""); {
	case spelling.IsInitialism(key):
		last = pronounce.Union(last, spelled(letters, ""))
	case c.inCompound && spelling.IsCapitals(word) && (len(key) == 1 || len(key) == 2 && !c.amongCapitals):
		first = pronounce.Union(spelled(key, ""), first)
	case known && len(key) > 2 && len(key) <= 6 && strings.HasSuffix(word, "s") && spelling.IsCapitals(word[:len(word)-1]): // NGOs
		last = pronounce.Union(last, spelled(key[:len(key)-1], "'s"))
	case !known && first == nil, len(bare) < 2, len(bare) > 5:
	case spelling.IsCapitals(word) && !c.amongCapitals, !known && !strings.ContainsAny(bare, "aeiou"), c.afterNumber && (bare == "ad" || bare == "bc"):
		last = pronounce.Union(last, spelled(bare, ""))
	}
	return first, last
}

// spelled reads a word letter by letter; the dictionary names the letters "a.", "b."...
func spelled(key, ending string) []string {
	if !spelling.IsASCII(key) || !spelling.Every(key, unicode.IsLetter) {
		return nil
	}
	names := strings.Join(strings.Split(key, ""), ". ") + "." + ending
	return slices.Compact(either(names, strings.ReplaceAll(names, "z.", "zed")))
}

// roman reads a Roman numeral. One that is also a letter or a word, such as I
// or MIX, needs a cue before it or capitals that stand out.
func roman(word string, known bool, c context) []string {
	small := strings.Trim(word, "ivx") == ""
	if !small && strings.Trim(word, "IVXLCDM") != "" || !c.afterCue && (len(word) < 2 || known && (small || c.amongCapitals)) {
		return nil
	}
	switch digits, rest := numbers.CutRoman(strings.ToUpper(word)); {
	case rest != "":
		return nil
	case len(digits) > 2:
		return numerals().Varied(numerals().Cardinals(digits))
	default:
		return pronounce.Union(numerals().Cardinals(digits), pronounce.Phrase(either("the", ""), numerals().Ordinals(digits)))
	}
}

// numeric reads a word with digits. Beside a month it may be a day, and 5'11 may be a height.
func numeric(key string, c context) []string {
	readings := numerals().Read(key, false)
	if c.inCompound && len(key) == 2 && key[0] != '0' { // the 15 of 10-15 is not "one five"
		return pronounce.First(readings, 1)
	}
	day := strings.TrimRight(key, "stndrh")
	if n, err := strconv.Atoi(day); err == nil && c.nearMonth && 1 <= n && n <= 31 {
		nth := numerals().Ordinals(day)
		return pronounce.Union(nth, readings, pronounce.Phrase(either("", "the"), nth, either("", "of")))
	}
	if feet, inches, _ := strings.Cut(key, "'"); readings == nil {
		return pronounce.Phrase(numerals().Cardinals(feet), either("foot", "feet", ""), numerals().Cardinals(inches), either("", "inches"))
	}
	return readings
}

// context is what a word's neighbours say about how to read it in English. It
// is kept coarse, so that most uses of a word share one answer.
type context struct {
	amongCapitals bool // the text has no small letters, so capitals do not suggest an acronym
	afterNumber   bool // 5 km
	afterCue      bool // Chapter IV, Henry V, or a heading V
	nearMonth     bool // May 5
	inCompound    bool
}

func contextOf(tokens []transcript.Token, i int, amongCapitals bool) context {
	var previous, next transcript.Token
	if i > 0 {
		previous = tokens[i-1]
	}
	if i+1 < len(tokens) {
		next = tokens[i+1]
	}
	word, text := tokens[i], tokens[i].Text()
	bare := func(t transcript.Token) string { return strings.TrimSuffix(spelling.Lower(t.Text()), ".") }
	c := context{amongCapitals: amongCapitals}
	if strings.Trim(text, "IVXLivx.") == "" && text != "L." {
		opensLine, endsLine := i == 0 || previous.Line < word.Line, next.Text() == "" || next.Line > word.Line
		c.afterCue = opensLine && (endsLine || strings.ContainsAny(text+word.After(), ".:)")) ||
			i > 0 && previous.After() == "" && (transcript.IsHeading(bare(previous)) || slices.Contains(regnalNames, bare(previous)))
	}
	c.afterNumber = unicode.IsNumber(spelling.LastRune(previous.Text())) && previous.After() == ""
	c.nearMonth = unicode.IsDigit(spelling.FirstRune(text)) && (numerals().IsMonth(bare(previous)) || numerals().IsMonth(bare(next)))
	return c
}

var regnalNames = strings.Fields(`alexander catherine charles edward elizabeth ferdinand francis frederick george
	henry james john leo louis mary napoleon nicholas paul peter philip pius richard william`)
