package numbers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// Clock times and dates.

var (
	typedClock = textfile.Pattern(`^([012]?\d)[:hu]([0-5]\d)(?:h|:([0-5]\d))?$`)
	typedDate  = textfile.Pattern(`^(?:([0-3]?\d)[-./]([0-3]?\d)[-./](\d\d|\d{4})|(\d{4})[-./]([01]?\d)[-./]([0-3]?\d))\.?$`)
)

// clock reads 14:30, 14h30 and 1:02:03.
func (r *Reader) clock(word string) []string {
	parts := typedClock().FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	hour, minute, second := parts[1], parts[2], parts[3]
	hours := first(r.Cardinals(hour), 3)
	if second != "" {
		units := r.page.Readings["<duration>"]
		if len(units) != 3 {
			return nil
		}
		return union(phrase(first(hours, 1), r.twoDigits(minute), r.twoDigits(second)), phrase(first(hours, 1), units[:1],
			r.counting(minute), units[1:2], optional(r.page.Readings["<and>"]), r.counting(second), units[2:]))
	}
	if r.page.Readings[":00"] != nil {
		return r.onDial(hour, minute)
	}
	if r.MarksOrdinals("hours") {
		hours = interleave(first(r.Ordinals(hour), 6), hours)
	}
	hours = interleave(withNumber(r.page.Readings[":"], hours), hours)
	minutes := union(r.twoDigits(minute), first(r.bare(minute, false), 2))
	if minute == "00" {
		minutes = append([]string{""}, first(r.bare(minute, false), 2)...)
	} else {
		minutes = interleave(withNumber(r.page.Readings["<minutes>"], minutes), minutes)
	}
	return phrase(hours, minutes)
}

// onDial reads a time by the page's phrases for its minutes, in which _ is the hour and ^ the next, of twelve.
func (r *Reader) onDial(hour, minute string) []string {
	n, _ := value(hour)
	dial := func(hour int64) []string { return r.counting(fmt.Sprint((hour+11)%12 + 1)) }
	hours := union(r.counting(hour), dial(n))
	var readings []string
	if minute != "00" {
		readings = phrase(hours, r.twoDigits(minute))
		hours = dial(n)
	}
	for _, reading := range r.page.Readings[":"+minute] {
		if strings.Contains(reading, "^") {
			readings = union(readings, withNumber([]string{strings.Replace(reading, "^", "_", 1)}, dial(n+1)))
		} else {
			readings = union(readings, withNumber([]string{reading}, hours))
		}
	}
	return readings
}

// date reads 3.5.2024 and 2024-05-03.
func (r *Reader) date(word string) []string {
	parts := typedDate().FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	day, month, year := parts[1]+parts[6], parts[2]+parts[5], parts[3]+parts[4]
	either := func(digits string) []string {
		return interleave(r.counting(digits), first(r.Ordinals(digits), 3))
	}
	years := first(r.bare(year, false), 2)
	if n, _ := value(month); n > 12 && r.page.Readings["<days>"] == nil {
		return nil
	}
	if units := r.page.Readings["<date>"]; len(units) == 3 {
		return phrase(years, units[:1], r.counting(month), units[1:2], r.counting(day), units[2:])
	}
	if days := r.dayOfMonth(day, month); r.page.Readings["<days>"] != nil {
		if parts[4] != "" {
			return union(phrase(days, years), phrase(years[:1], r.twoDigits(month), r.twoDigits(day)))
		}
		days = union(r.dayOfMonth(month, day), days) // a language that says the month first may write it first
		return union(phrase(days, years), phrase(r.twoDigits(day), r.twoDigits(month), years[:1]))
	}
	months := union(r.monthName(month), either(month))
	dayFirst := phrase(either(day), months, years)
	if parts[4] == "" {
		return dayFirst
	}
	return interleave(dayFirst, phrase(years, months, either(day)))
}

func (r *Reader) monthName(month string) []string {
	number, _ := value(month)
	if names := r.page.Readings["<months>"]; len(names) == 12 && 1 <= number && number <= 12 {
		return names[number-1 : number]
	}
	return nil
}

// dayOfMonth fills in the page's phrases, in which _ is the day's ordinal and ^ the month.
func (r *Reader) dayOfMonth(day, month string) (readings []string) {
	for _, name := range r.monthName(month) {
		for _, reading := range r.page.Readings["<days>"] {
			readings = append(readings, strings.Replace(reading, "^", name, 1))
		}
	}
	return withNumber(readings, first(r.Ordinals(day), 1))
}

// IsMonth reports a month's name, or its first three letters or more.
func (r *Reader) IsMonth(key string) bool {
	return len(key) >= 3 && slices.ContainsFunc(r.page.Readings["<months>"], func(name string) bool { return strings.HasPrefix(spelling.Lower(name), key) })
}
