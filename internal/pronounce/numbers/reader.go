// Package numbers reads what is typed with digits, in any language: amounts, money, units,
// times, dates and Roman numerals. It gives readings, which are the language's words.
//
// It knows the forms, and a language's page of rules gives the words: whole numbers under
// [numbers], over Unicode's rules, and all else under [readings]. A form for which the page
// has no words is not offered. Every plausible reading is, the likeliest first.
package numbers

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
)

const maxDigits = 15 // longer numbers are read digit by digit

//go:embed data/*.txt
var unicodeRules embed.FS

// A Reader reads one language's numbers. It is safe for concurrent use.
type Reader struct {
	page *rules.Page
	sets func() *ruleSets
	// inflects reports letters that may be an ending of any number, as in Turkish 1990'da.
	inflects func(ending string) bool
}

// NewReader joins Unicode's rules for a language to those of its page, when first they are needed.
func NewReader(page *rules.Page, inflects func(ending string) bool) *Reader {
	return &Reader{page: page, inflects: inflects, sets: sync.OnceValue(func() *ruleSets {
		sets, _ := readSets(page) // a user's page has been through Check
		return sets
	})}
}

func readSets(page *rules.Page) (r *ruleSets, mistake error) {
	r = &ruleSets{code: page.Settings["numbers"], sets: map[string][]rule{}}
	text, err := unicodeRules.ReadFile("data/" + r.code + ".txt")
	if r.code != "" && err != nil {
		mistake = fmt.Errorf("there are no built-in numbers for %.40q; describe them under [numbers]", r.code)
	}
	for line := range strings.Lines(string(text)) {
		mistake = cmp.Or(mistake, r.read(line))
	}
	r.current, r.fresh = "%spellout-numbering", true // for rules before the page's first name
	for _, line := range page.Numbers {
		if err := r.read(line.Text); err != nil {
			mistake = cmp.Or(mistake, fmt.Errorf("line %d: %w", line.Number, err))
		}
	}
	return r, mistake
}

// Check returns the first mistake in what the page says of whole numbers.
func (r *Reader) Check() error {
	_, err := readSets(r.page)
	return err
}

// Readings are combined on nearly every line of this package.
var phrase, union = pronounce.Phrase, pronounce.Union

func interleave(lists ...[]string) []string { return union(pronounce.Interleave(lists...)) }

func first(readings []string, n int) []string { return pronounce.First(readings, n) }

// optional puts silence after readings.
func optional(readings []string) []string { return append(slices.Clip(readings), "") }

func value(digits string) (int64, bool) {
	n, err := strconv.ParseInt(digits, 10, 64)
	return n, err == nil && len(digits) <= maxDigits && spelling.IsDigits(digits)
}

// Cardinals returns the counting form of a whole number, and then its other forms.
func (r *Reader) Cardinals(digits string) []string { return r.forms(digits, "") }

// counting returns the first of those alone.
func (r *Reader) counting(digits string) []string { return first(r.Cardinals(digits), 1) }

// Ordinals returns every form of a whole number's ordinal.
func (r *Reader) Ordinals(digits string) []string { return r.forms(digits, "ordinal") }

// inGroups reads digits one at a time, or in twos.
func (r *Reader) inGroups(digits string, size int) []string {
	return phrase(pronounce.Map(slices.Collect(slices.Chunk([]byte(digits), size)), func(group []byte) []string {
		if len(group) > 1 && group[0] == '0' {
			return r.inGroups(string(group), 1)
		}
		return r.counting(string(group))
	})...)
}

// twoDigits reads minutes and cents, where a language may have a word for the 0 of 05.
func (r *Reader) twoDigits(digits string) []string {
	if zero := r.page.Readings["<zero>"]; zero != nil && digits[0] == '0' {
		return phrase(zero, r.counting(digits))
	}
	return r.counting(digits)
}

// MarksOrdinals reports an ending or a sign that makes a number an ordinal.
func (r *Reader) MarksOrdinals(mark string) bool {
	return slices.Contains(strings.Fields(r.page.Settings["ordinal"]), mark)
}

// names returns the words for a sign or a unit after some number. Of "foot/feet", 1 takes the first, and others either.
func (r *Reader) names(key, digits string) []string {
	inForm := func(choose func(word string) string) []string {
		return pronounce.Map(r.page.Readings[key], func(reading string) string { return strings.Join(pronounce.Map(strings.Fields(reading), choose), " ") })
	}
	singular := inForm(func(word string) string { return strings.Split(word, "/")[0] })
	if strings.TrimLeft(digits, "0") == "1" {
		return union(singular)
	}
	return union(inForm(func(word string) string { return word[strings.LastIndex(word, "/")+1:] }), singular)
}

// Alone returns the words for a sign, a unit or an abbreviation that has no number with it.
func (r *Reader) Alone(key string) []string { return withNumber(r.names(key, ""), []string{""}) }

// withNumber puts numbers in the place, _, that readings keep for them, or else first.
func withNumber(readings, numbers []string) []string {
	return interleave(pronounce.Map(readings, func(reading string) []string {
		if before, after, placed := strings.Cut(reading, "_"); placed {
			return phrase([]string{before}, numbers, []string{after})
		}
		return phrase(numbers, []string{reading})
	})...)
}

// Varied adds what the page's replacements make of readings, as "#one hundred: #a hundred" does at the start of one.
func (r *Reader) Varied(readings []string) []string {
	for _, entry := range r.page.Readings["<also>"] {
		old, replacement, _ := strings.Cut(entry, ": ")
		var varied []string
		for _, reading := range readings {
			varied = append(varied, reading, strings.TrimPrefix(strings.ReplaceAll("#"+reading, old, replacement), "#"))
		}
		readings = union(varied)
	}
	return readings
}

// ASCIIDigits respells the digits, separators and per cent sign of any script.
func ASCIIDigits(word string) string {
	return strings.Map(func(r rune) rune {
		if at := slices.Index([]rune("٫٬٪؉"), r); at >= 0 {
			return []rune(".,%‰")[at]
		}
		if r < utf8.RuneSelf || !unicode.IsDigit(r) {
			return r
		}
		zero := r
		for unicode.IsDigit(zero - 1) { // Unicode keeps each set of ten together, from 0
			zero--
		}
		return '0' + (r-zero)%10
	}, word)
}
