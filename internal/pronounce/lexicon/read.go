package lexicon

// Dictionaries as text: a word and its phones on each line, in CMU's form or
// the Montreal Forced Aligner's, which may put probabilities between the two.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// ReadDictionary reads a dictionary in CMU or Montreal Forced Aligner form.
// It has no G2P until one is trained.
func ReadDictionary(path, encoding string) (*Dictionary, error) {
	text, err := textfile.Encoding(encoding).Read(path)
	if err != nil {
		return nil, err
	}
	d, err := ParseDictionary(text)
	return d, fault.In(path, err)
}

const lineAdvice = `write a word, then a tab, then its phones with spaces between them`

// line is one entry of a dictionary file.
type line struct {
	number      int
	word        string
	probability float64
	fields      []string   // probabilities, then phones
	cells       [][]string // the same, as tabs part them; nil if the line has none
}

// ParseDictionary is [ReadDictionary] for text that is already decoded.
func ParseDictionary(text string) (*Dictionary, error) {
	lines := splitLines(text)
	if err := checkLayout(lines); err != nil {
		return nil, err
	}
	weighted := hasProbabilities(lines)
	for i := range lines {
		if err := lines[i].takeProbabilities(weighted); err != nil {
			return nil, fmt.Errorf("line %d: %w", lines[i].number, err)
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.probability, a.probability) })
	words := map[string][][]string{}
	for _, l := range lines {
		if key := spelling.Fold(withoutVariantNumber(l.word)); key != "" {
			words[key] = pronounce.Merge(words[key], [][]string{markPhones(key, l.fields)})
		}
	}
	switch d := (&Dictionary{table: newTable(words)}); {
	case len(words) == 0:
		return nil, errors.New("it has no words; on each line, " + lineAdvice)
	case len(d.table.phones) > maxPhoneSymbols:
		return nil, fmt.Errorf("it has %d different phones, and the limit is %d; %s", len(d.table.phones), maxPhoneSymbols, lineAdvice)
	default:
		return d, nil
	}
}

func splitLines(text string) (lines []line) {
	headings := []string{"pronunciation", "pronunciations", "pron", "phones", "phonemes", "transcription", "arpabet", "ipa"}
	for number, content := range textfile.Lines(norm.NFC.String(text)) { // composed, or one phone could count as two
		content = strings.TrimFunc(withoutComment(content), spelling.IsBlank)
		if content == "" || strings.HasPrefix(content, ";;;") {
			continue
		}
		fields := strings.FieldsFunc(content, spelling.IsBlank)
		l := line{number: number, word: fields[0], fields: fields[1:], probability: 1}
		if cells := pronounce.Map(strings.Split(content, "\t"), fieldsOfCell); len(cells) > 1 {
			l.word = strings.Join(cells[0], "-") // "New York" serves New-York
			l.cells = slices.DeleteFunc(cells[1:], func(cell []string) bool { return len(cell) == 0 })
			l.fields = slices.Concat(l.cells...)
		}
		if lines != nil || !slices.ContainsFunc(l.fields, func(field string) bool { return slices.Contains(headings, spelling.Lower(field)) }) {
			lines = append(lines, l)
		}
	}
	return lines
}

func withoutComment(content string) string {
	for i, r := range content {
		if r == '#' && (i == 0 || spelling.IsBlank(spelling.LastRune(content[:i]))) {
			return content[:i]
		}
	}
	return content
}

func fieldsOfCell(cell string) []string {
	return strings.FieldsFunc(textfile.Unquote(strings.TrimSpace(cell)), spelling.IsBlank)
}

// hasProbabilities tells a column of probabilities from phones that are digits,
// as some are in SAMPA.
func hasProbabilities(lines []line) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return l.probabilityFields() > 0 || slices.ContainsFunc(l.fields, isFractional) }) ||
		!slices.ContainsFunc(lines, func(l line) bool { return len(l.fields) < 2 || l.fields[0] != "1" })
}

func isPhone(field string) bool {
	return !strings.ContainsAny(field[:1], "0123456789.-") || !textfile.IsNumber(field)
}

// phoneCells returns those from the first that holds anything but numbers.
func (l line) phoneCells() [][]string {
	if at := slices.IndexFunc(l.cells, func(cell []string) bool { return slices.ContainsFunc(cell, isPhone) }); at >= 0 {
		return l.cells[at:]
	}
	return nil
}

// probabilityFields counts the numbers that tabs set apart from a last cell of several phones.
func (l line) probabilityFields() int {
	if cells := l.phoneCells(); len(cells) == 1 && len(cells[0]) > 1 {
		return len(l.fields) - len(cells[0])
	}
	return 0
}

func isFractional(field string) bool { return !isPhone(field) && strings.ContainsAny(field, ".,eE") }

// takeProbabilities leaves the phones alone in the fields, and checks them.
func (l *line) takeProbabilities(weighted bool) (err error) {
	const mostNumbers = 4 // the word's probability, and three about silence before and after
	phones := l.fields
	numbers := min(slices.IndexFunc(append(slices.Clip(phones), "end"), isPhone), mostNumbers)
	if weighted && numbers > 0 && (isFractional(phones[0]) || phones[0] == "0" || phones[0] == "1") {
		l.probability, _ = textfile.Number(phones[0])
		// Short of four, a whole number may be a phone, as in SAMPA.
		for numbers < mostNumbers && numbers > max(1, l.probabilityFields()) && !isFractional(phones[numbers-1]) {
			numbers--
		}
		phones = phones[numbers:]
	}
	switch number := slices.IndexFunc(phones, isFractional); {
	case len(l.word) > maxKeyBytes:
		err = fmt.Errorf("the word is over %d bytes long; %s", maxKeyBytes, lineAdvice)
	case len(phones) == 0:
		err = fmt.Errorf("%.40q has no phones; %s", l.word, lineAdvice)
	case len(phones) > maxWordPhones:
		err = fmt.Errorf("%.40q has %d phones, and the limit is %d; put each word on its own line", l.word, len(phones), maxWordPhones)
	case len(phones[0]) > 1 && phones[0][0] == '/' && strings.Contains(strings.Join(phones, "")[1:], "/"):
		err = fmt.Errorf("the phones of %.40q are between slashes; %s", l.word, lineAdvice)
	case number >= 0:
		err = fmt.Errorf("%.40q is a number, not a phone; a word may be followed by up to four probabilities", phones[number])
	case slices.ContainsFunc(phones, func(phone string) bool { return len(phone) > maxPhoneBytes }):
		err = fmt.Errorf("%.40q has a phone of over %d bytes; %s", l.word, maxPhoneBytes, lineAdvice)
	}
	l.fields = phones
	return err
}

// withoutVariantNumber turns WORD(2) into WORD.
func withoutVariantNumber(word string) string {
	if at := strings.LastIndexByte(word, '('); at > 0 && strings.TrimLeft(word[at+1:], spelling.Digits) == ")" {
		return word[:at]
	}
	return word
}

// markPhones gives one name to the many that dictionaries have for a mark's noise, such as NSN, and for its silence.
func markPhones(key string, phones []string) []string {
	switch {
	case len(phones) > 1 || !isBracketed(key):
		return phones
	case phone.IsSilence(phones[0]):
		return []string{"sil"}
	case len(phones[0]) > 1 && spelling.IsASCII(phones[0]) && phone.ToIPA(phones[0]) == phones[0]:
		return []string{"spn"}
	}
	return phones
}

func isBracketed(word string) bool {
	i := strings.IndexByte("[<{", word[0])
	return i >= 0 && word[len(word)-1] == "]>}"[i]
}

// checkLayout refuses a table that would pass for a dictionary, and be read as nonsense.
func checkLayout(lines []line) error {
	separated, reversed := 0, 0
	inColumns := len(lines) > 2 && !slices.ContainsFunc(lines, func(l line) bool { return len(l.cells) != len(lines[0].cells) }) &&
		phone.Detect(slices.Concat(pronounce.Map(lines, func(l line) []string { return slices.Concat(l.phoneCells()...) })...)) == phone.Other
	for _, l := range lines {
		if l.hasExtraColumn(inColumns) {
			return fmt.Errorf("line %d: it has a column besides the word, its probabilities and its phones; remove that column, or start it with #", l.number)
		}
		if l.word != "" && strings.ContainsAny(l.word[1:], ",;|=") || len(l.fields) > 0 && slices.Contains([]string{",", ";", "|", "=", ":"}, l.fields[0]) {
			separated++
		}
		if len(l.fields) == 1 && strings.Contains(l.word, "-") {
			reversed++
		}
	}
	switch {
	case separated*2 > len(lines):
		return fmt.Errorf("line %d: its columns are separated by punctuation; %s", lines[0].number, lineAdvice)
	case reversed*2 > len(lines):
		return fmt.Errorf("line %d: the phones seem to come before the words; %s", lines[0].number, lineAdvice)
	case len(lines) > 2 && lines[0].hasWord() && !slices.ContainsFunc(lines[1:], line.hasWord):
		return fmt.Errorf("line %d: it looks like a title; remove it, or start it with #", lines[0].number)
	}
	return nil
}

// hasExtraColumn reports a cell of several phones beside another that is no number. Some dictionaries
// have tabs between phones, so one of them must hold a word, unless every line has as many cells and not all hold phones.
func (l line) hasExtraColumn(inColumns bool) bool {
	cells := l.phoneCells()
	return len(cells) > 1 && slices.ContainsFunc(cells, func(cell []string) bool { return len(cell) > 1 }) && (inColumns || l.hasWord())
}

func (l line) hasWord() bool {
	return slices.ContainsFunc(l.fields, func(field string) bool {
		return len(field) > 4 && spelling.IsASCII(field) && spelling.Every(field, unicode.IsLetter)
	})
}
