// A TextGrid is the same sequence of numbers and strings in Praat's long, short
// and binary forms, so one grammar reads all three from a source of values. The
// chronological form has the same values in another order. Counts in the file
// are checked against its content and never used to allocate.

package annotation

import (
	"errors"
	"fmt"
	"strings"
)

// values hands out a file's values in order. After the first failure it gives
// zeros, and err tells what went wrong.
type values interface {
	number(what string) float64
	count(what string) int
	text(what string) string
	class() string
	exists() bool
	atEnd() bool
	fail(cause error)
	err() error
}

const (
	intervalClass = "IntervalTier"
	pointClass    = "TextTier"
)

var errSurplus = errors.New("there is more here than the file's counts announce; correct the number of intervals or tiers")

func opensAsTextGrid(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.Contains(first, `"ooTextFile`) || strings.HasPrefix(text, `"Praat chronological`) || strings.HasPrefix(text, binaryMagic)
}

func readTextGrid(text string, _ Options) (recordings, error) {
	if strings.HasPrefix(text, binaryMagic) {
		return one(readTierByTier(&binaryValues{raw: text, offset: len(binaryMagic)}))
	}
	v := &textValues{all: text, rest: text}
	switch fileType := v.text("the file type"); {
	case strings.HasPrefix(fileType, "Praat chronological TextGrid"):
		return one(readChronological(v))
	case strings.HasPrefix(fileType, "ooTextFile"):
		return one(readTierByTier(v))
	}
	return nil, errors.New(`it is not a TextGrid, which begins with File type = "ooTextFile"; save it from Praat as a text file`)
}

func readTierByTier(v values) (*Annotation, error) {
	if class, _, _ := strings.Cut(v.class(), " "); class != "TextGrid" && v.err() == nil {
		return nil, fmt.Errorf("it is a Praat %.40q; select just the TextGrid in Praat and save that", class)
	}
	a := &Annotation{}
	a.Start, a.Duration = readSpan(v)
	if v.exists() {
		for tiers := v.count("the number of tiers"); tiers > 0 && v.err() == nil; tiers-- {
			tier, whole := readTierHead(v)
			for left := v.count("the number of intervals"); left > 0 && v.err() == nil; left-- {
				readInterval(v, &tier)
			}
			if len(tier.Intervals) == 0 && !tier.Points { // as Praat does
				tier.Intervals = []Interval{whole}
			}
			a.Tiers = append(a.Tiers, tier)
		}
	}
	if !v.atEnd() {
		v.fail(errSurplus)
	}
	return finishTextGrid(v, a)
}

func readChronological(v values) (*Annotation, error) {
	a := &Annotation{}
	a.Start, a.Duration = readSpan(v)
	for tiers := v.count("the number of tiers"); tiers > 0 && v.err() == nil; tiers-- {
		tier, _ := readTierHead(v)
		a.Tiers = append(a.Tiers, tier)
	}
	for v.err() == nil && !v.atEnd() {
		if number := v.count("a tier's number"); number >= 1 && number <= len(a.Tiers) {
			readInterval(v, &a.Tiers[number-1])
		} else {
			v.fail(fmt.Errorf("there is no tier %d", number))
		}
	}
	return finishTextGrid(v, a)
}

func finishTextGrid(v values, a *Annotation) (*Annotation, error) {
	if err := v.err(); err != nil {
		return nil, err
	}
	for _, tier := range a.Tiers {
		sortByStart(tier.Intervals)
	}
	return a, a.check()
}

func readTierHead(v values) (tier Tier, whole Interval) {
	class := v.class()
	if class != intervalClass && class != pointClass {
		v.fail(fmt.Errorf("%.40q is not a kind of tier; a TextGrid has %s and %s", class, intervalClass, pointClass))
	}
	tier = Tier{Name: v.text("the tier's name"), Points: class == pointClass}
	whole.Start, whole.End = readSpan(v)
	return tier, whole
}

func readSpan(v values) (start, end float64) {
	start, end = v.number("a start time"), v.number("an end time")
	if err := checkTimes(start, end); err != nil {
		v.fail(err)
	}
	return start, end
}

func readInterval(v values, tier *Tier) {
	var interval Interval
	if tier.Points {
		interval.Start = v.number("a point's time")
		interval.End = interval.Start
	} else {
		interval.Start, interval.End = readSpan(v)
	}
	interval.Label = v.text("a label")
	tier.Intervals = append(tier.Intervals, interval)
}
