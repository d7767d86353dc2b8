package lexicon

// Dictionaries as text: a word and its phones on each line, in CMU's form or
// the Montreal Forced Aligner's, which may put probabilities between the two.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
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
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

// DecodeDictionary is [ReadDictionary] for a reader.
func DecodeDictionary(r io.Reader) (*Dictionary, error) {
	raw, err := textfile.ReadAll(r)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	return ParseDictionary(text)
}

const lineAdvice = `write a word, then a tab, then its phones with spaces between them`

// line is one entry of a dictionary file.
type line struct {
	number int
	word   string
	fields []string // probabilities, then phones
	cells  []string // the same, as tabs part them; nil if the line has none
}

// ParseDictionary is [ReadDictionary] for text that is already decoded.
func ParseDictionary(text string) (*Dictionary, error) {
	lines := splitLines(text)
	if err := checkLayout(lines); err != nil {
		return nil, err
	}
	type variant struct {
		key         string
		phones      []string
		probability float64
	}
	var variants []variant
	weighted := hasProbabilities(lines)
	for _, l := range lines {
		probability, phones, err := l.pronunciation(weighted)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", l.number, err)
		}
		if key := spelling.Fold(withoutVariantNumber(l.word)); key != "" {
			if len(key) > maxKeyBytes {
				return nil, fmt.Errorf("line %d: the word is over %d bytes long; %s", l.number, maxKeyBytes, lineAdvice)
			}
			variants = append(variants, variant{key, phones, probability})
		}
	}
	if len(variants) == 0 {
		return nil, errors.New("it has no words; on each line, " + lineAdvice)
	}
	slices.SortStableFunc(variants, func(a, b variant) int { return cmp.Compare(b.probability, a.probability) })
	words := map[string][][]string{}
	for _, v := range variants {
		if isBracketed(v.key) {
			v.phones = markPhones(v.phones)
		}
		words[v.key] = pronounce.Merge(words[v.key], [][]string{v.phones})
	}
	d := &Dictionary{table: newTable(words)}
	if n := len(d.table.phones); n > maxPhoneSymbols {
		return nil, fmt.Errorf("it has %d different phones, and the limit is %d; %s", n, maxPhoneSymbols, lineAdvice)
	}
	return d, nil
}

func splitLines(text string) []line {
	var lines []line
	for number, content := range textfile.Lines(text) {
		content = strings.TrimFunc(withoutComment(content), spelling.IsBlank)
		if content == "" {
			continue
		}
		l := line{number: number}
		if word, rest, tabbed := strings.Cut(content, "\t"); tabbed {
			// A spreadsheet may have quoted the cells. "New York" serves New-York.
			l.word = strings.Join(strings.FieldsFunc(unquote(word), spelling.IsBlank), "-")
			for cell := range strings.SplitSeq(rest, "\t") {
				if fields := strings.FieldsFunc(unquote(cell), spelling.IsBlank); len(fields) > 0 {
					l.fields = append(l.fields, fields...)
					l.cells = append(l.cells, strings.Join(fields, " "))
				}
			}
		} else {
			fields := strings.FieldsFunc(content, spelling.IsBlank)
			l.word, l.fields = fields[0], fields[1:]
		}
		for i, field := range l.fields {
			l.fields[i] = norm.NFC.String(field) // or one phone could count as two
		}
		if len(lines) > 0 || !l.isHeading() {
			lines = append(lines, l)
		}
	}
	return lines
}

func withoutComment(content string) string {
	if strings.HasPrefix(strings.TrimLeftFunc(content, spelling.IsBlank), ";;;") {
		return ""
	}
	afterBlank := true
	for i, r := range content {
		if r == '#' && afterBlank {
			return content[:i]
		}
		afterBlank = spelling.IsBlank(r)
	}
	return content
}

func unquote(cell string) string {
	cell = strings.TrimSpace(cell)
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	return strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
}

func (l line) isHeading() bool {
	return slices.ContainsFunc(l.fields, func(field string) bool {
		return slices.Contains([]string{"pronunciation", "pronunciations", "pron", "phones", "phonemes", "transcription", "arpabet", "ipa"}, spelling.Lower(field))
	})
}

// hasProbabilities tells a column of probabilities from phones that are digits,
// as some are in SAMPA.
func hasProbabilities(lines []line) bool {
	allOnes := true
	for _, l := range lines {
		if slices.ContainsFunc(l.fields[:countNumbers(l.fields)], isFractional) || l.probabilityFields() > 0 {
			return true
		}
		allOnes = allOnes && len(l.fields) > 1 && l.fields[0] == "1"
	}
	return allOnes
}

func parseNumber(field string) (float64, bool) {
	if !strings.ContainsAny(field[:1], "0123456789.-") {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	return value, err == nil
}

// countNumbers counts the numbers that fields open with.
func countNumbers(fields []string) int {
	for i, field := range fields {
		if _, ok := parseNumber(field); !ok {
			return i
		}
	}
	return len(fields)
}

// probabilityFields counts the numbers that tabs set apart from a last cell of several phones.
func (l line) probabilityFields() int {
	last := len(l.cells) - 1
	if l.numberCells() != last || !strings.Contains(l.cells[last], " ") {
		return 0
	}
	return len(l.fields) - len(strings.Fields(l.cells[last]))
}

func isFractional(field string) bool {
	_, ok := parseNumber(field)
	return ok && strings.ContainsAny(field, ".,eE")
}

func (l line) pronunciation(weighted bool) (probability float64, phones []string, err error) {
	probability, phones = 1, l.fields
	const mostNumbers = 4 // the word's probability, and three about silence before and after
	numbers := min(countNumbers(phones), mostNumbers)
	if weighted && numbers > 0 && (isFractional(phones[0]) || phones[0] == "0" || phones[0] == "1") {
		probability, _ = parseNumber(phones[0])
		// Short of four, a whole number may be a phone, as in SAMPA.
		for numbers < mostNumbers && numbers > max(1, l.probabilityFields()) && !isFractional(phones[numbers-1]) {
			numbers--
		}
		phones = phones[numbers:]
	}
	switch {
	case len(phones) == 0:
		return 0, nil, fmt.Errorf("%.40q has no phones; %s", l.word, lineAdvice)
	case len(phones) > maxWordPhones:
		return 0, nil, fmt.Errorf("%.40q has %d phones, and the limit is %d; put each word on its own line", l.word, len(phones), maxWordPhones)
	case len(phones[0]) > 1 && phones[0][0] == '/' && strings.Contains(strings.Join(phones, "")[1:], "/"):
		return 0, nil, fmt.Errorf("the phones of %.40q are between slashes; %s", l.word, lineAdvice)
	}
	for _, phone := range phones {
		if isFractional(phone) {
			return 0, nil, fmt.Errorf("%.40q is a number, not a phone; a word may be followed by up to four probabilities", phone)
		}
		if len(phone) > maxPhoneBytes {
			return 0, nil, fmt.Errorf("%.40q is too long for a phone; %s", phone, lineAdvice)
		}
	}
	return probability, phones, nil
}

// withoutVariantNumber turns WORD(2) into WORD.
func withoutVariantNumber(word string) string {
	if rest, ok := strings.CutSuffix(word, ")"); ok {
		if stem, ok := strings.CutSuffix(strings.TrimRight(rest, "0123456789"), "("); ok && stem != "" {
			return stem
		}
	}
	return word
}

// markPhones gives one name to the many that dictionaries have for a mark's noise, such as NSN, and for its silence.
func markPhones(phones []string) []string {
	_, arpabet := phone.Parse(phones[0], phone.ARPAbet)
	switch {
	case len(phones) > 1:
		return phones
	case phone.IsSilence(phones[0]):
		return []string{"sil"}
	case len(phones[0]) > 1 && spelling.IsASCII(phones[0]) && !arpabet:
		return []string{"spn"}
	}
	return phones
}

func isBracketed(word string) bool {
	i := strings.IndexByte("[<{", word[0])
	return i >= 0 && word[len(word)-1] == "]>}"[i]
}
