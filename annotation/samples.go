// TIMIT's .phn and .wrd: a line of "start end label", with times in samples.

package annotation

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// timedLine is a line of two times, in any unit, and what follows them.
type timedLine struct {
	number     int
	start, end float64
	rest       string
	inSeconds  bool // it is laid out as Audacity does, though its times may be whole
}

func parseTimedLine(number int, line string) (timedLine, bool) {
	first, rest := textfile.CutField(line)
	second, rest := textfile.CutField(rest)
	start, startOK := textfile.Number(first)
	end, endOK := textfile.Number(second)
	inSeconds := strings.HasPrefix(line, first+"\t") && strings.ContainsAny(second, ".,")
	return timedLine{number, start, end, rest, inSeconds}, startOK && endOK
}

func (l timedLine) isWhole() bool {
	return l.start == math.Trunc(l.start) && l.end == math.Trunc(l.end)
}

func (l timedLine) interval(label string, unitsPerSecond float64) (Interval, error) {
	interval := Interval{Label: label, Start: l.start / unitsPerSecond, End: l.end / unitsPerSecond}
	if err := checkTimes(interval.Start, interval.End); err != nil {
		return Interval{}, atLine(l.number, "%w", err)
	}
	return interval, nil
}

func notTimed(number int, line string) error {
	return atLine(number, "%.40q is not a start, an end and a label", line)
}

// sampleTier is the one tier that a file holds.
type sampleTier string

func (kind sampleTier) read(text string, o Options) (recordings, error) {
	tier := Tier{Name: string(kind)}
	_, timed := countTimed(text)
	for number, line := range textfile.Lines(text) {
		if timed == 0 {
			return nil, errNotItsFormat
		}
		l, ok := parseTimedLine(number, line)
		if !ok {
			return nil, notTimed(number, line)
		}
		if !l.isWhole() {
			return nil, atLine(number, "times here are whole numbers of samples; if these are seconds, name the file .lab")
		}
		interval, err := l.interval(l.rest, o.rate())
		if err != nil {
			return nil, err
		}
		tier.Intervals = append(tier.Intervals, interval)
	}
	return one(fromTiers(tier), nil)
}

// countTimed counts the lines, and those that open with two numbers.
func countTimed(text string) (all, timed int) {
	for number, line := range textfile.Lines(text) {
		all++
		if _, ok := parseTimedLine(number, line); ok {
			timed++
		}
	}
	return all, timed
}

func (kind sampleTier) write(out *bytes.Buffer, a *Annotation, o Options) error {
	intervals, err := a.firstOf(string(kind))
	for _, i := range intervals {
		fmt.Fprintf(out, "%d %d %s\n", units(i.Start, o.rate()), units(i.End, o.rate()), oneLine(i.Label))
	}
	return err
}

func units(seconds, perSecond float64) int64 { return int64(math.Round(seconds * perSecond)) }
