package languages

// Clock times and dates.

import (
	"regexp"
	"sync"

	"github.com/taualign/taualign/internal/pronounce"
)

var typedClock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([012]?\d)[:hu]([0-5]\d)h?$`) })

// clock reads 14:30 and 14h30. The reading of ":" is the word for
// hours, and that of "<minutes>" for minutes.
func (l *Language) clock(word string) []string {
	parts := typedClock().FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	hours := first(l.cardinals(parts[1]), 3)
	if l.marksOrdinals("hours") {
		hours = pronounce.Union(pronounce.Interleave(first(l.ordinals(parts[1]), 6), hours))
	}
	hours = pronounce.Union(pronounce.Interleave(withNumber(l.rules.Readings[":"], hours), hours))
	minutes := first(l.bare(parts[2], false), 2)
	if parts[2] == "00" {
		minutes = append([]string{""}, minutes...)
	} else if parts[2][0] == '0' {
		minutes = pronounce.Union(first(l.cardinals(parts[2]), 1), minutes)
	}
	if unit := l.rules.Readings["<minutes>"]; parts[2] != "00" && unit != nil {
		minutes = pronounce.Union(pronounce.Interleave(withNumber(unit, minutes), minutes))
	}
	return pronounce.Phrase(hours, minutes)
}

var typedDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([0-3]?\d)[-./]([01]?\d)[-./](\d\d|\d{4})|(\d{4})[-./]([01]?\d)[-./]([0-3]?\d))\.?$`)
})

// date reads 3.5.2024 and 2024-05-03. The reading of "<months>" lists their
// names, or that of "<date>" the words that follow the year, month and day.
func (l *Language) date(word string) []string {
	parts := typedDate().FindStringSubmatch(word)
	if parts == nil {
		return nil
	}
	day, month, year := parts[1]+parts[6], parts[2]+parts[5], parts[3]+parts[4]
	either := func(digits string) []string {
		return pronounce.Union(pronounce.Interleave(first(l.cardinals(digits), 1), first(l.ordinals(digits), 3)))
	}
	years := first(l.bare(year, false), 2)
	if units := l.rules.Readings["<date>"]; len(units) == 3 {
		return pronounce.Phrase(years, units[:1], first(l.cardinals(month), 1), units[1:2], first(l.cardinals(day), 1), units[2:])
	}
	months := either(month)
	number, _ := value(month)
	if names := l.rules.Readings["<months>"]; len(names) == 12 && 1 <= number && number <= 12 {
		months = pronounce.Union(names[number-1:number], months)
	}
	dayFirst := pronounce.Phrase(either(day), months, years)
	if parts[4] == "" {
		return dayFirst
	}
	return pronounce.Union(pronounce.Interleave(dayFirst, pronounce.Phrase(years, months, either(day))))
}
