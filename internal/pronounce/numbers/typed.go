package numbers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// A word that is a number: an amount, with any sign, unit or ending, or a Roman numeral.

const (
	firstYear = 1000
	lastYear  = 2199
	lastDay   = 31
)

var (
	// typedNumber cuts a word into its sign, a symbol, the digits, and an ending.
	typedNumber   = textfile.Pattern(`^([-+]?)(\D{0,3}?)(\.?\d(?:[\d.,']*\d)?)(\D*)$`)
	groupedDigits = textfile.Pattern(`^[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:,\d\d)*(?:,\d{3})+|(?:'\d{3})+)$`)
)

// Read returns the readings of a folded word with ASCII digits, or none if it has no form that is known.
// dotted says that a full stop follows it.
func (r *Reader) Read(word string, dotted bool) []string {
	switch {
	case !strings.ContainsAny(word, spelling.Digits):
		return nil
	case r.page.Readings[word] != nil:
		return r.Alone(word)
	case spelling.IsDigits(word): // the usual case, which need not compile any pattern
		return r.Varied(r.bare(word, dotted))
	case word[0] == '\'': // '80
		return r.Read(word[1:], dotted)
	}
	if readings := union(r.clock(word), r.date(word), r.fraction(word), r.span(word)); readings != nil {
		return r.Varied(readings)
	}
	parts := typedNumber().FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	sign, symbol, digits, ending := parts[1], parts[2], parts[3], parts[4]
	if symbol != "" && digits[0] == '.' && r.page.Readings[symbol+"."] != nil { // S.12
		symbol, digits = symbol+".", digits[1:]
	}
	readings := r.Varied(r.unsigned(symbol, digits, ending, dotted))
	signs := map[string][]string{"-": union(r.sets().minus, r.page.Readings["<minus>"]), "+": r.page.Readings["+"]}
	return union(phrase(signs[sign], readings), readings)
}

func (r *Reader) unsigned(symbol, digits, ending string, dotted bool) []string {
	isMoney := strings.ContainsFunc(symbol, spelling.IsCurrency)
	switch {
	case symbol == "" && (ending == "." || ending == ""):
		asTime := r.clock(strings.Replace(digits, ".", ":", 1)) // 14.30
		return union(r.bare(digits, ending == "." || dotted), first(asTime, 3))
	case symbol == "":
		return r.withEnding(digits, ending)
	case isMoney && ending != "": // $3m
		return phrase(first(r.amount(digits), 3), r.scaled(ending, symbol))
	case ending != "":
		return nil
	case isMoney:
		return r.quantity(digits, symbol)
	}
	asTyped := phrase(r.Alone(symbol), r.amount(digits))
	if strings.ContainsAny(symbol, "§#±") {
		return union(asTyped, r.quantity(digits, symbol))
	}
	return interleave(r.quantity(digits, symbol), asTyped) // Rp5.000
}

// scaled reads a word such as "million", with the money that is said after it.
func (r *Reader) scaled(scale, currency string) []string {
	return phrase(r.page.Readings["*"+scale], optional(r.Alone(currency)))
}

// bare reads a number that nothing but a full stop may follow.
func (r *Reader) bare(digits string, dotted bool) []string {
	if !spelling.IsDigits(digits) {
		return r.amount(digits)
	}
	n, whole := value(digits)
	var ordinals, oneByOne, inTwos []string
	isYear, zero := whole && firstYear <= n && n <= lastYear, r.page.Readings["<zero>"]
	if dotted && r.MarksOrdinals(".") || r.MarksOrdinals("dates") && (isYear || n <= lastDay) {
		ordinals = r.Ordinals(digits)
	}
	if len(digits) > 2 || digits[0] == '0' || zero != nil {
		oneByOne = r.inGroups(digits, 1)
	}
	if len(digits) > 2 && len(digits)%2 == 0 && !isYear {
		inTwos = r.inGroups(digits, 2)
	}
	cardinals := r.Cardinals(digits)
	switch {
	case digits == "0":
		return union(cardinals, ordinals)
	case digits[0] == '0':
		return union(oneByOne, inTwos, cardinals, ordinals, phrase(zero, cardinals))
	case isYear: // a year's other cases are rare, and long
		return union(r.forms(digits, "year"), first(cardinals, 3), first(ordinals, 3), oneByOne)
	}
	return union(first(cardinals, 3), first(ordinals, 3), oneByOne, inTwos, interleave(cardinals, ordinals))
}

// ungrouped drops the separators of thousands, if that is what they can be.
func (r *Reader) ungrouped(digits string) string {
	point := r.page.Settings["decimal-sign"]
	if spelling.IsDigits(digits) || !groupedDigits().MatchString(digits) || point != "" && strings.Count(digits, point) == 1 {
		return digits
	}
	return strings.Join(strings.FieldsFunc(digits, func(c rune) bool { return !unicode.IsDigit(c) }), "")
}

func (r *Reader) cutDecimal(digits string) (whole, fraction string) {
	if at := strings.LastIndexAny(digits, ".,"); at >= 0 {
		return cmp.Or(r.ungrouped(digits[:at]), "0"), digits[at+1:]
	}
	return digits, ""
}

// amount reads digits with separators. Unless the page has a decimal sign, 1.250
// and 1,250 may each be a thousand and more, or one and a quarter.
func (r *Reader) amount(digits string) []string {
	readings, point := r.Cardinals(r.ungrouped(digits)), r.page.Settings["decimal-sign"]
	whole, fraction := r.cutDecimal(digits)
	if readings != nil && (point != "" || !strings.HasPrefix(digits, whole)) || !spelling.IsDigits(whole) || !spelling.IsDigits(fraction) {
		return readings
	}
	decimals := r.inGroups(fraction, 1)
	switch {
	case point != "" && len(fraction) == 2:
		decimals = union(decimals, r.twoDigits(fraction))
	case point == "" && (fraction[0] != '0' || len(fraction) == 2):
		decimals = union(first(r.Cardinals(fraction), 2), decimals)
	}
	points := r.sets().point
	if own := r.page.Settings["decimal"]; own != "" {
		points = strings.Split(own, "|")
	}
	wholes := first(r.Cardinals(whole), 3)
	if digits[0] == '.' {
		wholes = union([]string{""}, wholes)
	}
	if strings.Trim(fraction, "0") == "" {
		readings = union(readings, wholes)
	}
	readings = union(first(readings, 8), phrase(wholes, optional(points), decimals))
	if fraction == "5" && whole != "0" {
		readings = union(readings, r.fraction(whole+"-1/2"))
	}
	return readings
}

// quantity reads a number of some unit or money.
func (r *Reader) quantity(digits, unit string) []string {
	readings := withNumber(r.names(unit, digits), r.amount(digits))
	if !strings.ContainsFunc(unit, spelling.IsCurrency) || readings == nil {
		return readings
	}
	whole, cents := r.cutDecimal(digits)
	change := pronounce.FirstOf(r.names("<cents>"+unit, cents), r.names("<cents>", cents))
	sum, small := withNumber(r.names(unit, whole), first(r.Cardinals(whole), 2)), r.counting(cents)
	switch {
	case len(cents) != 2 && change == nil:
		return readings
	case len(cents) != 2: // a language that names its change may leave the money unsaid
		return union(first(readings, 12), r.amount(digits))
	case cents == "00":
		return union(first(sum, 6), first(readings, 12), first(r.amount(digits), 6))
	case change == nil:
		return union(first(phrase(sum, small), 6), first(readings, 12), first(r.amount(digits), 6))
	case whole == "0":
		return union(phrase(small, change), first(readings, 2))
	}
	named := phrase(sum, optional(r.page.Readings["<and>"]), small, change)
	return interleave(named, phrase(r.Cardinals(whole), r.twoDigits(cents)), phrase(sum, small), readings)
}

// withEnding reads 3rd, 1990s, 5-й, 1990'da, 10km and 50%.
func (r *Reader) withEnding(digits, ending string) []string {
	if ending == ".-" || ending == ",-" { // a round price
		return r.amount(digits)
	}
	letters := strings.Trim(ending, "-.':")
	var ordinals, glued []string
	quantities, plural := r.quantity(digits, letters), r.page.Readings["<plural>"]
	if r.MarksOrdinals(letters) {
		ordinals = r.Ordinals(r.ungrouped(digits))
	}
	inflected := slices.DeleteFunc(slices.Concat(r.Ordinals(digits), r.Cardinals(digits)), func(form string) bool {
		return letters == "" || !strings.HasSuffix(spelling.Lower(form), letters)
	})
	if plural != nil {
		switch stem, isPlural := strings.CutSuffix(letters, strings.TrimPrefix(plural[0], "'")); {
		case isPlural && stem == "":
			inflected = suffixed(first(r.bare(digits, false), max(1, len(digits)-1)), plural[0])
			if len(digits) == len("1990") {
				return inflected
			}
		case isPlural && r.MarksOrdinals(stem):
			inflected = suffixed(r.Ordinals(digits), plural[0])
		}
	}
	if quantities == nil && spelling.Every(letters, spelling.IsWordRune) && r.inflects(letters) {
		stems := first(r.bare(digits, false), 4)
		if r.MarksOrdinals(".") { // the ending takes the place of the full stop, as in Hungarian 3-án
			stems = append(stems, first(r.Ordinals(digits), 1)...)
		}
		glued = suffixed(stems, "\u00ad"+letters)
	}
	return union(inflected, quantities, ordinals, glued)
}

func suffixed(readings []string, suffix string) []string {
	return pronounce.Map(readings, func(reading string) string { return reading + suffix })
}

// fraction reads 3/4, and 1-1/2 as one and a half.
func (r *Reader) fraction(word string) []string {
	above, below, _ := strings.Cut(word, "/")
	if whole, rest, mixed := strings.Cut(above, "-"); mixed && spelling.IsDigits(rest) && spelling.IsDigits(below) {
		return phrase(first(r.Cardinals(whole), 2), r.page.Readings["<and>"], first(r.Read(rest+"/"+below, false), 2))
	}
	top, isTop := value(above)
	bottom, isBottom := value(below)
	if !isTop || !isBottom {
		return nil
	}
	if of := r.page.Readings["<fraction>"]; of != nil { // the denominator comes first
		return union(
			phrase(r.counting(below), of, r.counting(above)),
			phrase(r.counting(above), r.counting(below)))
	}
	inTurn := phrase(first(r.bare(above, false), 1), union([]string{""}, r.page.Readings["/"]), first(r.bare(below, false), 1))
	parts := first(r.Ordinals(below), 4)
	if plural := r.page.Readings["<plural>"]; plural != nil && top >= bottom && top > 10 { // 24/7
		return inTurn
	} else if plural != nil && top > 1 {
		parts = suffixed(parts, plural[0])
	}
	readings := phrase(first(r.Cardinals(above), 3), union(r.names("/"+below, above), parts))
	return union(readings, inTurn, phrase(r.page.Readings["<and>"], first(readings, 1))) // 2 3/4
}

// span reads the two numbers of $5-10, whose money is said last, and of 555-1234. Others are read piece by piece.
func (r *Reader) span(word string) []string {
	from, to, _ := strings.Cut(word, "-")
	currency, size := utf8.DecodeRuneInString(from)
	until := optional(r.page.Readings["-"])
	switch {
	case spelling.IsCurrency(currency) && to != "":
		return phrase(first(r.amount(from[size:]), 2), until, r.Read(from[:size]+strings.TrimPrefix(to, from[:size]), false))
	case len(from) == 3 && len(to) == 4 && spelling.IsDigits(from+to) && r.page.Readings["<zero>"] != nil:
		return union(r.inGroups(from+to, 1), phrase(r.bare(from, false), until, r.bare(to, false)))
	}
	return nil
}

// CutRoman parts a word into the digits of the Roman numeral that it starts with, if any, and the rest.
func CutRoman(word string) (digits, rest string) {
	n := 0
	for _, symbols := range []string{"M??", "CDM", "XLC", "IVX"} {
		one, five, ten := symbols[:1], symbols[1:2], symbols[2:]
		forms := []string{"", one, one + one, one + one + one, one + five, five, five + one, five + one + one, five + one + one + one, one + ten}
		digit := 0
		for d, form := range forms {
			if strings.HasPrefix(word, form) && len(form) > len(forms[digit]) {
				digit = d
			}
		}
		n = 10*n + digit
		word = word[len(forms[digit]):]
	}
	if n == 0 {
		return "", word
	}
	return strconv.Itoa(n), word
}

// Roman reads XIV and XIXe, and of single letters I, V and X.
func (r *Reader) Roman(word string) []string {
	if !strings.ContainsRune("IVXLCDM", spelling.FirstRune(word)) {
		return nil
	}
	digits, rest := CutRoman(word)
	single, ending := len(word)-len(rest) == 1, strings.Trim(rest, ".-")
	switch {
	case single && (!strings.Contains("IVX", word[:1]) || ending != "" && ending != "er"), ending != "" && !r.MarksOrdinals(ending):
		return nil
	case rest != "":
		return union(r.Ordinals(digits), r.counting(digits))
	}
	return union(r.counting(digits), r.Ordinals(digits))
}
