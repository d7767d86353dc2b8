package english

// Words that hold digits: sums of money, measures, times, dates and ranges.
// Each reader returns nothing unless the whole word has its form.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
)

var months = [...]string{"january", "february", "march", "april", "may", "june", "july", "august", "september",
	"october", "november", "december"}

// numeric returns the readings of a folded word that has a digit.
func numeric(key string, c context) []string {
	sign, size := utf8.DecodeRuneInString(key)
	switch rest := key[size:]; sign {
	case '-':
		return phrase(either("minus", "negative", ""), numeric(rest, c))
	case '+', '±', '§':
		return phrase(symbol(string(sign)), numeric(rest, c))
	case '#':
		return phrase(either("number", "", "hash"), numeric(rest, c))
	case '\'':
		return numeric(rest, c)
	}
	key = strings.ReplaceAll(key, "--", "-")
	readings := union(integer(key), decimal(key), suffixed(key), money(key, c), clock(key), date(key), fraction(key), measure(key), pair(key, c))
	if day, ok := whole(strings.TrimRight(key, "stndrh")); ok && c.nearMonth && day >= 1 && day <= 31 {
		readings = union(ordinal(day), readings, phrase(either("", "the"), ordinal(day), either("", "of")))
	}
	return readings
}

// cutNumber splits a word after its leading number.
func cutNumber(key string) (number, rest string) {
	rest = strings.TrimLeft(key, spelling.Digits+",./")
	return key[:len(key)-len(rest)], rest
}

// suffixed reads 21st, 1990s and 5k.
func suffixed(key string) []string {
	number, suffix := cutNumber(key)
	n, ok := whole(number)
	switch {
	case ok && (suffix == "st" || suffix == "nd" || suffix == "rd" || suffix == "th"):
		return ordinal(n)
	case ok && suffix == "ths":
		return plural(ordinal(n))
	case ok && (suffix == "s" || suffix == "'s"):
		readings := integer(number)
		if n%10 == 0 && n > 0 { // a decade is not read in every way that its year is
			readings = union(inPairs(n), cardinal(n)[:1])
		} else if number == "00" {
			readings = either("two thousand", "aught")
		}
		return plural(readings)
	case suffix == "'s":
		return plural(quantity(number))
	case scale(suffix) != "":
		readings := phrase(quantity(number), union(either(scale(suffix)), spelled(suffix[:1])))
		return union(measure(key), readings)
	}
	return nil
}

// measure reads 5km, 50% and 5'11.
func measure(key string) []string {
	number, name := cutNumber(key)
	if inches, ok := strings.CutPrefix(name, "'"); ok {
		return phrase(quantity(number), either("foot", "feet", ""), quantity(inches), either("", "inches"))
	}
	units := unit(strings.TrimSuffix(name, "."))
	if units == nil || name == "s" && len(number) == len("1990") {
		return nil
	}
	if number == "1" {
		units = union(unitNames[name].singular(), units)
	}
	if len(name) <= 3 {
		units = union(units, spelled(name))
	}
	return phrase(quantity(number), units)
}

// money reads $5, 5€, $5.99, US$5 and £3m.
func money(key string, c context) []string {
	at := strings.IndexFunc(key, spelling.IsCurrency)
	if at < 0 {
		return nil
	}
	sign, size := utf8.DecodeRuneInString(key[at:])
	amount := key[at+size:]
	country := either("")
	if amount == "" {
		amount = key[:at]
	} else if at > 0 {
		country = union(spelled(key[:at]), either(""))
		if at > 2 || !spelling.Every(key[:at], unicode.IsLetter) {
			return nil
		}
	}
	names := currencies[sign]
	number, suffix := cutNumber(amount)
	main := phrase(country, union(names.plural(), names.singular()))
	if number == "1" || strings.HasPrefix(number, "1.") && len(number) == len("1.00") {
		main = phrase(country, names.singular())
	}
	switch {
	case suffix != "" && scale(suffix) == "":
		return nil
	case suffix != "":
		return phrase(quantity(number), union(either(scale(suffix)), spelled(suffix[:1])), union(names.plural(), either(""), names.singular()))
	case c.beforeScale:
		return union(quantity(number), phrase(quantity(number), main))
	}
	units, cents, _ := strings.Cut(number, ".")
	n, unitsOK := whole(units)
	part, centsOK := whole(cents)
	if len(cents) != 2 || !centsOK || !unitsOK && units != "" {
		units, n, part = number, -1, 0
	}
	large, small := quantity(units), phrase(cardinal(part), smallChange(sign, part))
	if units == "1" {
		large = either("one", "a")
	}
	switch {
	case part == 0:
		return union(phrase(large, main), quantity(units))
	case n == 0:
		return union(small, phrase(decimal(number), main))
	}
	return union(pronounce.Interleave(
		phrase(large, main, either("and", ""), small),
		phrase(quantity(units), twoDigits(part)),
		phrase(large, main, cardinal(part))),
		phrase(decimal(number)[:1], names.plural()))
}

// clock reads 3:30, 15:00, 1:02:03 and 5pm.
func clock(key string) []string {
	time := strings.TrimRight(key, "apm.")
	var half []string
	switch suffix := strings.ReplaceAll(key[len(time):], ".", ""); suffix {
	case "":
		half = either("")
	case "am", "pm":
		half = spelled(suffix)
		time = strings.ReplaceAll(time, ".", ":")
		if !strings.Contains(time, ":") {
			time += ":00"
		}
	default:
		return nil
	}
	var parts []int64
	for i, field := range strings.Split(time, ":") {
		n, ok := whole(field)
		if !ok || len(field) > 2 || i > 0 && (len(field) != 2 || n > 59) {
			return nil
		}
		parts = append(parts, n)
	}
	switch {
	case len(parts) == 3:
		return phrase(union(
			phrase(cardinal(parts[0]), twoDigits(parts[1]), twoDigits(parts[2])),
			phrase(cardinal(parts[0]), either("hours", "hour"), cardinal(parts[1]), either("minutes", "minutes and"), cardinal(parts[2]), either("seconds")),
		), half)
	case len(parts) == 2 && parts[0] <= 24:
		return phrase(timeOfDay(parts[0], parts[1], half[0] == ""), half)
	}
	return nil
}

func timeOfDay(hour, minute int64, maybe24Hour bool) []string {
	onDial := func(hour int64) []string { return cardinal((hour+11)%12 + 1) }
	hours := union(cardinal(hour), onDial(hour))
	if minute == 0 {
		readings := phrase(hours, either("", "o'clock"))
		if maybe24Hour {
			readings = union(readings, phrase(union(cardinal(hour), twoDigits(hour)), either("hundred")))
		}
		if hour%12 == 0 {
			readings = append(readings, choose(hour == 12, "noon", "midnight"))
		}
		return readings
	}
	readings := phrase(hours, twoDigits(minute))
	distance := cardinal(min(minute, 60-minute))
	if minute == 15 || minute == 45 {
		distance = either("quarter", "a quarter")
	}
	switch {
	case minute == 30:
		return union(readings, phrase(either("half past"), onDial(hour)))
	case minute%5 != 0:
		return readings
	case minute < 30:
		return union(readings, phrase(distance, either("past", "after"), onDial(hour)))
	}
	return union(readings, phrase(distance, either("to"), onDial(hour+1)))
}

// date reads 2024-03-05, 3/5/2024 and 5.3.24, day first and month first.
func date(key string) []string {
	fields := strings.FieldsFunc(key, func(r rune) bool { return r == '-' || r == '/' || r == '.' })
	if len(fields) != 3 || slices.ContainsFunc(fields, func(f string) bool { return !spelling.IsDigits(f) || len(f) > 4 }) {
		return nil
	}
	orders := [][3]int{{0, 1, 2}, {1, 0, 2}} // where the month, the day and the year stand
	if len(fields[0]) == 4 {
		orders = [][3]int{{1, 2, 0}}
	}
	var readings []string
	for _, at := range orders {
		month, _ := whole(fields[at[0]])
		day, _ := whole(fields[at[1]])
		if year := fields[at[2]]; month >= 1 && month <= 12 && day >= 1 && day <= 31 && len(year)%2 == 0 {
			name, nth := months[month-1], ordinal(day)[0]
			days := either(name+" "+nth, "the "+nth+" of "+name, name+" the "+nth, nth+" of "+name)
			years := integer(year)
			readings = union(readings, phrase(days, years[:min(2, len(years))]))
		}
	}
	if readings == nil {
		return nil
	}
	return union(readings, phrase(integer(fields[0])[:1], integer(fields[1])[:1], integer(fields[2])[:1]))
}

// pair reads two numbers with a sign between them: 5-10, $5-10, 2:1, 24/7, 3x4, 3,5.
func pair(key string, c context) []string {
	for _, joint := range []struct{ sign, words string }{
		{"-", "to||through|and"}, {"/", "|over|out of|slash"}, {":", "|to|verse"}, {"x", "by|times"}, {"×", "by|times"}, {",", "|point|comma"},
	} {
		left, right, found := strings.Cut(key, joint.sign)
		if !found {
			continue
		}
		_, grouped := whole(key)
		hasDigit := func(s string) bool { return strings.ContainsAny(s, spelling.Digits) }
		if grouped || !hasDigit(left) || !hasDigit(right) || strings.Contains(right, joint.sign) || joint.sign == "," && !spelling.IsDigits(left+right) {
			return nil
		}
		if sign, size := utf8.DecodeRuneInString(left); spelling.IsCurrency(sign) { // five to ten dollars
			left, right = left[size:], string(sign)+strings.TrimPrefix(right, string(sign))
		}
		readings := phrase(side(left, context{nearMonth: c.nearMonth}), strings.Split(joint.words, "|"), side(right, c))
		if joint.sign == "-" && len(left) == 3 && len(right) == 4 && spelling.IsDigits(left+right) { // a telephone number
			return union(digitByDigit(left+right), readings)
		}
		return readings
	}
	return nil
}

// side reads one number of a pair, where 15 is not "one five".
func side(key string, c context) []string {
	if n, ok := whole(key); ok && len(key) == 2 && !c.nearMonth {
		return union(twoDigits(n), cardinal(n))
	}
	return numeric(key, c)
}
