package languages

// Numbers as they are typed, to readings: every plausible one, likeliest first.

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	firstYear = 1000
	lastYear  = 2199
	lastDay   = 31
)

// asciiDigits respells the digits and separators of any script.
func asciiDigits(word string) string {
	if spelling.IsASCII(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '٫':
			return '.'
		case r == '٬':
			return ','
		case r == '٪':
			return '%'
		case !unicode.IsDigit(r):
			return r
		}
		zero := r
		for unicode.IsDigit(zero - 1) { // Unicode keeps each set of ten together, from 0
			zero--
		}
		return '0' + (r-zero)%10
	}, word)
}

// typedNumber cuts a word into its sign, a symbol, the digits, and an ending.
var typedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?)(\D{0,3}?)(\d(?:[\d.,']*\d)?)(\D*)$`)
})

// number returns the readings of a word with one number in it.
func (r *reader) number(word string, c context) []string {
	if !strings.ContainsAny(word, spelling.Digits) {
		return nil
	}
	if readings := r.rules.Readings[r.key(word)]; readings != nil {
		return readings
	}
	if spelling.IsDigits(word) { // the usual case, which need not compile any pattern
		return r.bare(word, c.beforeFullStop)
	}
	if year, ok := strings.CutPrefix(word, "'"); ok { // '80
		return r.number(year, c)
	}
	if strings.ContainsAny(strings.TrimFunc(word, func(c rune) bool { return !unicode.IsDigit(c) }), ":hu./-") {
		if readings := pronounce.Union(r.clock(word), r.date(word), r.fraction(word)); readings != nil {
			return readings
		}
	}
	parts := typedNumber().FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	sign, symbol, digits, ending := parts[1], r.key(parts[2]), parts[3], r.key(parts[4])
	var readings []string
	switch {
	case symbol != "" && (ending != "" || r.rules.Readings[symbol] == nil):
		return nil
	case symbol != "":
		readings = r.quantity(digits, symbol)
		asTyped := pronounce.Phrase(withNumber(r.rules.Readings[symbol], []string{""}), r.amount(digits))
		if strings.ContainsAny(symbol, "§#") {
			readings = pronounce.Union(asTyped, readings)
		} else if !strings.ContainsFunc(symbol, spelling.IsCurrency) { // Rp5.000, S.12
			readings = pronounce.Union(pronounce.Interleave(readings, asTyped))
		}
	case ending == "." || ending == "":
		asTime := r.clock(strings.Replace(digits, ".", ":", 1)) // 14.30
		readings = pronounce.Union(r.bare(digits, ending == "." || c.beforeFullStop), first(asTime, 3))
	default:
		readings = r.withEnding(digits, ending)
	}
	switch {
	case sign == "-" && len(r.numbers().Minus()) > 0:
		return pronounce.Union(pronounce.Phrase(r.numbers().Minus(), readings), readings)
	case sign == "+":
		return pronounce.Union(pronounce.Phrase(r.rules.Readings["+"], readings), readings)
	}
	return readings
}

// bare reads a number that nothing but a full stop may follow.
func (l *Language) bare(digits string, dotted bool) []string {
	n, whole := value(digits)
	if !spelling.IsDigits(digits) {
		return l.amount(digits)
	}
	var years, ordinals, oneByOne, inTwos []string
	isYear := whole && firstYear <= n && n <= lastYear
	if isYear {
		years = l.numbers().Years(n)
	}
	if dotted && l.marksOrdinals(".") || l.marksOrdinals("dates") && (isYear || n <= lastDay) {
		ordinals = l.ordinals(digits)
	}
	if len(digits) > 2 || digits[0] == '0' {
		oneByOne = l.inGroups(digits, 1)
	}
	if len(digits) > 2 && len(digits)%2 == 0 && !isYear {
		inTwos = l.inGroups(digits, 2)
	}
	cardinals := l.cardinals(digits)
	if digits[0] == '0' {
		return pronounce.Union(oneByOne, inTwos, cardinals, ordinals)
	}
	if isYear { // a year's other cases are rare, and long
		return pronounce.Union(years, first(cardinals, 3), first(ordinals, 3), oneByOne)
	}
	return pronounce.Union(first(cardinals, 3), first(ordinals, 3), oneByOne, inTwos, pronounce.Interleave(cardinals, ordinals))
}

var groupedDigits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:,\d\d)*(?:,\d{3})+|(?:'\d{3})+)$`)
})

// ungrouped drops the separators of thousands, if that is what they can be.
func ungrouped(digits string) string {
	if !groupedDigits().MatchString(digits) {
		return digits
	}
	return strings.NewReplacer(".", "", ",", "", "'", "").Replace(digits)
}

func cutDecimal(digits string) (whole, fraction string) {
	if at := strings.LastIndexAny(digits, ".,"); at >= 0 {
		return ungrouped(digits[:at]), digits[at+1:]
	}
	return digits, ""
}

// amount reads digits with separators. 1.250 and 1,250 may each be a thousand
// and more, or one and a quarter.
func (l *Language) amount(digits string) []string {
	readings := l.cardinals(ungrouped(digits))
	whole, fraction := cutDecimal(digits)
	if fraction == "" || readings != nil && !strings.HasPrefix(digits, whole) || !spelling.IsDigits(whole) || !spelling.IsDigits(fraction) {
		return readings
	}
	decimals := l.inGroups(fraction, 1)
	if fraction[0] != '0' || len(fraction) == 2 {
		decimals = pronounce.Union(first(l.cardinals(fraction), 2), decimals)
	}
	points := l.numbers().Point()
	if own := l.rules.Settings["decimal"]; own != "" {
		points = strings.Split(own, "|")
	}
	wholes := first(l.cardinals(whole), 3)
	if strings.Trim(fraction, "0") == "" {
		readings = pronounce.Union(readings, wholes)
	}
	return pronounce.Union(first(readings, 8), pronounce.Phrase(wholes, append(slices.Clip(points), ""), decimals))
}

// quantity reads a number of some unit or money.
func (l *Language) quantity(digits, unit string) []string {
	names := l.rules.Readings[unit]
	readings := withNumber(names, l.amount(digits))
	if whole, cents := cutDecimal(digits); len(cents) == 2 && strings.ContainsFunc(unit, spelling.IsCurrency) {
		sum := withNumber(names, first(l.cardinals(whole), 2))
		if cents != "00" {
			sum = pronounce.Phrase(sum, first(l.cardinals(cents), 1))
		}
		readings = pronounce.Union(first(sum, 6), first(readings, 12), first(l.amount(digits), 6))
	}
	return readings
}

// withEnding reads 3rd, 5-й, 1990'da, 10km and 50%.
func (r *reader) withEnding(digits, ending string) []string {
	if ending == ".-" || ending == ",-" { // a round price
		return r.amount(digits)
	}
	letters := strings.Trim(ending, "-.':")
	var ordinals, inflected, glued []string
	if r.marksOrdinals(letters) {
		ordinals = r.ordinals(digits)
	}
	for _, form := range slices.Concat(r.ordinals(digits), r.cardinals(digits)) {
		if letters != "" && strings.HasSuffix(spelling.Lower(form), letters) {
			inflected = append(inflected, form)
		}
	}
	quantities := r.quantity(digits, letters)
	if quantities == nil && spelling.Every(letters, spelling.IsWordRune) && r.knows(spelling.FirstRune(letters)) && r.rules.Settings["unspaced"] == "" {
		stems := first(r.bare(digits, false), 4)
		if r.marksOrdinals(".") { // the ending takes the place of the full stop, as in Hungarian 3-án
			stems = append(stems, first(r.ordinals(digits), 1)...)
		}
		for _, form := range stems {
			glued = append(glued, form+"\u00ad"+letters)
		}
	}
	return pronounce.Union(inflected, quantities, ordinals, glued)
}

// fraction reads 3/4.
func (l *Language) fraction(word string) []string {
	above, below, _ := strings.Cut(word, "/")
	if !spelling.IsDigits(above) || !spelling.IsDigits(below) {
		return nil
	}
	if of := l.rules.Readings["<fraction>"]; of != nil { // the denominator comes first
		return pronounce.Union(
			pronounce.Phrase(first(l.cardinals(below), 1), of, first(l.cardinals(above), 1)),
			pronounce.Phrase(first(l.cardinals(above), 1), first(l.cardinals(below), 1)))
	}
	over := append([]string{""}, l.rules.Readings["/"]...)
	return pronounce.Union(
		pronounce.Phrase(first(l.cardinals(above), 3), first(l.ordinals(below), 4)),
		pronounce.Phrase(first(l.bare(above, false), 1), over, first(l.bare(below, false), 1)))
}
