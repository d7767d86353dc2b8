package english

// The English readings of what is not written as it is said.

import (
	"cmp"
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

// abbreviations are no English words, so that a full stop after one is its own.
var abbreviations = map[string][]string{
	"mr": {"mister"}, "mrs": {"missus"}, "ms": {"~ms"}, "messrs": {"~messrs"}, "mme": {"madame"},
	"mlle": {"mademoiselle"}, "dr": {"doctor", "drive"}, "drs": {"doctors"}, "st": {"saint", "street"},
	"prof": {"professor"},
	"capt": {"captain"}, "lt": {"lieutenant", "~left tenant"}, "lieut": {"lieutenant", "~left tenant"},
	"sgt": {"sergeant"}, "cpl": {"corporal"}, "pvt": {"private"}, "cmdr": {"commander"}, "cdr": {"commander"},
	"adm": {"admiral"}, "supt": {"superintendent"},
	"msgr": {"monsignor"}, "fr": {"father"}, "jr": {"junior"}, "sr": {"senior", "sister"}, "esq": {"esquire"},
	"mt": {"mount"}, "ft": {"feet", "foot", "fort"}, "ave": {"avenue"}, "blvd": {"boulevard"}, "rd": {"road"},
	"hwy": {"highway"}, "ln": {"lane"}, "sq": {"square"}, "bldg": {"building"},
	"dept": {"department"}, "govt": {"government"}, "univ": {"university"}, "assn": {"association"},
	"asst": {"assistant"}, "bros": {"brothers"}, "co": {"company", "county"}, "corp": {"corporation"},
	"inc": {"incorporated"}, "ltd": {"limited"},
	"etc": {"et cetera"}, "vs": {"versus"}, "viz": {"namely"}, "cf": {"compare", "c. f."}, "approx": {"approximately"},
	"misc": {"miscellaneous"}, "pp": {"pages"}, "vol": {"volume"}, "vols": {"volumes"}, "ch": {"chapter"},
	"feb": {"february"}, "apr": {"april"}, "jul": {"july"}, "aug": {"august"},
	"sep": {"september"}, "sept": {"september"}, "oct": {"october"}, "nov": {"november"}, "dec": {"december"},
	"tue": {"tuesday"}, "tues": {"tuesday"}, "thu": {"thursday"}, "thur": {"thursday"}, "thurs": {"thursday"},
	"fri": {"friday"},
}

// titles are also words, and need their capital and full stop.
var titles = map[string][]string{
	"gen": {"general", "genesis"}, "col": {"colonel"}, "maj": {"major"}, "rev": {"reverend", "revelation"},
	"hon": {"honorable"}, "gov": {"governor"}, "sen": {"senator"}, "rep": {"representative"}, "pres": {"president"},
	"jan": {"january"}, "mar": {"march"}, "jun": {"june"}, "mon": {"monday"}, "wed": {"wednesday"}, "sat": {"saturday"},
}

// numberLabels stand before a number, as in "No. 5".
var numberLabels = map[string][]string{
	"no": {"number"}, "nos": {"numbers"}, "p": {"page"}, "fig": {"figure"}, "figs": {"figures"}, "art": {"article"},
	"chap": {"chapter"}, "sec": {"section"}, "eq": {"equation"}, "op": {"opus"}, "apt": {"apartment"},
	"ext": {"extension"}, "est": {"established"}, "c": {"circa"}, "ca": {"circa"}, "v": {"versus", "verse"},
}

// shortForms have a mark of their own.
var shortForms = map[string][]string{
	"e.g.": {"e. g.", "for example"}, "e.g": {"e. g.", "for example"},
	"i.e.": {"i. e.", "that is"}, "i.e": {"i. e.", "that is"}, "&c": {"et cetera"}, "w/o": {"without"},
	"c/o": {"care of"}, "n/a": {"n. a.", "not applicable"},
	"'twere": {"~twer"}, "'twill": {"~twill"}, "'twould": {"~twould"}, "'ere": {"~ear"}, "'im": {"~im"}, "'n'": {"~an"},
	"an'": {"~an"},
}

// Contractions that a tokeniser has split: he 's, ca n't, gon na.

// clitics have their phones, with "|" between variants.
var clitics = map[string]string{
	"'s": "Z|S|IH0 Z", "'d": "D|AH0 D|T", "'ll": "L|AH0 L", "'ve": "V|AH0 V|AH0", "'re": "ER0|R", "'m": "M|AH0 M",
	"n't": "N T|AH0 N T|N|AH0 N",
}

// splitWords have the phones of each half, where it is not said as it is alone.
var splitWords = map[[2]string][2]string{
	{"ca", "n't"}: {"K AE1"}, {"wo", "n't"}: {"W OW1"}, {"do", "n't"}: {"D OW1"}, {"sha", "n't"}: {"SH AE1"}, {"ai", "n't"}: {"EY1"},
	{"gon", "na"}: {"G AA1 N|G AH1 N", "AH0"}, {"wan", "na"}: {"W AA1 N", "AH0"}, {"got", "ta"}: {"G AA1 T", "AH0"},
}

// cliticPhones returns the variants of a clitic or its host, or "".
func cliticPhones(previous, key, next string) string {
	return cmp.Or(splitWords[[2]string{key, next}][0], splitWords[[2]string{previous, key}][1], clitics[key])
}
