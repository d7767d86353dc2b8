// What the files of one label to a line share, and the simplest of them: TIMIT's
// .phn and .wrd, with lines of "start end label" in samples.

package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/textfile"
)

// timedLine is a line of two times, in any unit, and what follows them.
type timedLine struct {
	number     int
	start, end float64
	rest       string
	audacity   bool // it is laid out as Audacity does, in seconds that may be whole
}

func parseTimedLine(number int, line string) (timedLine, bool) {
	if strings.Contains(line, "\t\"") && strings.Count(line, "\t") == 2 { // as a spreadsheet saves Audacity's
		cells := strings.Split(line, "\t")
		for i, cell := range cells {
			cells[i] = textfile.Unquote(cell)
		}
		line = strings.Join(cells, "\t")
	}
	first, rest := textfile.CutField(line)
	second, rest := textfile.CutField(rest)
	start, startOK := textfile.Number(first)
	end, endOK := textfile.Number(second)
	return timedLine{number, start, end, rest, strings.HasPrefix(line, first+"\t") && strings.ContainsAny(second, ".,")}, startOK && endOK
}

func (l timedLine) inSeconds() bool {
	return l.audacity || l.start != math.Trunc(l.start) || l.end != math.Trunc(l.end)
}

func notTimed(number int, line string) error {
	return atLine(number, "%.40q is not a start, an end and a label", line)
}

// timedLines reads a file of them. One in which most lines are something else is not in the format.
func timedLines(text string) (lines []timedLine, err error) {
	others := 0
	for number, line := range textfile.Lines(text) {
		if l, ok := parseTimedLine(number, line); ok {
			lines = append(lines, l)
		} else if line != "." && line[0] != '\\' && !isComment(line) { // HTK's end mark, and Audacity's frequencies
			others, err = others+1, cmp.Or(err, notTimed(number, line))
		}
	}
	if len(lines) < max(1, others) {
		return nil, errNotItsFormat
	}
	return lines, err
}

// isComment does not take a spreadsheet's #VALUE! in place of a time for one.
func isComment(line string) bool {
	return line[0] == '#' && !isTime(textfile.Row{Cells: strings.Split(line, "\t")}.Cell(1))
}

// A labelSet gathers a file's intervals by recording.
type labelSet map[string]*tierSet

func (s labelSet) add(recording string, tier Tier, i Interval, line int) error {
	if err := checkTimes(i.Start, i.End); err != nil {
		return atLine(line, "%w", err)
	}
	s[recording] = cmp.Or(s[recording], &tierSet{})
	s[recording].add(tier, i)
	return nil
}

// recordings names the tiers that the file left nameless, judging by the labels of all together.
func (s labelSet) recordings(o Options, usual string) recordings {
	all, counts := recordings{}, map[string]int{}
	var nameless []*Tier
	for name, tiers := range s {
		all[name] = fromTiers(tiers.list...)
		if tier := all[name].Tier(""); tier != nil {
			nameless = append(nameless, tier)
			for _, i := range tier.Intervals {
				counts[i.Label]++
			}
		}
	}
	maps.DeleteFunc(counts, func(label string, _ int) bool { return phone.IsSilence(label) || label == "spn" })
	positioned, total, wordLike := o.Input != Words && len(counts) > 0, 0, 0
	for label, count := range counts {
		positioned, total = positioned && kaldiPosition().MatchString(label), total+count
		if slices.ContainsFunc(strings.Fields(label), isWordLike) {
			wordLike += count
		}
	}
	switch {
	case o.Input != Auto:
		usual = o.Input.String()
	case 5*wordLike > total:
		usual = WordTier
	case positioned, total > 1 && phone.Detect(slices.Sorted(maps.Keys(counts))) != phone.Other:
		usual = PhoneTier
	}
	for _, tier := range nameless {
		tier.Name = usual
		for i := 0; positioned && i < len(tier.Intervals); i++ {
			tier.Intervals[i].Label = kaldiPosition().ReplaceAllString(tier.Intervals[i].Label, "$1")
		}
	}
	return all
}

// kaldiPosition is the mark that Kaldi gives a phone for its place in the word.
var kaldiPosition = textfile.Pattern(`(.)_[BIES]$`)

// isWordLike reports whether a label is just letters, and more than a phone has.
func isWordLike(label string) bool {
	const longestPhone = 3
	letters := 0
	for _, r := range label {
		if unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo) {
			letters++
		} else if !unicode.IsMark(r) && !strings.ContainsRune("'’.,?!", r) {
			return false
		}
	}
	return letters > longestPhone
}

// sampleTier is the one tier that a .phn or a .wrd holds.
type sampleTier string

func (level sampleTier) read(text string, o Options) (recordings, error) {
	lines, err := timedLines(text)
	labels := labelSet{}
	for _, l := range lines {
		if l.inSeconds() {
			return nil, atLine(l.number, "times here are whole numbers of samples; if these are seconds, name the file .lab")
		}
		err = cmp.Or(err, labels.add("", Tier{Name: string(level)}, Interval{Label: l.rest, Start: l.start / o.rate(), End: l.end / o.rate()}, l.number))
	}
	return labels.recordings(o, ""), err
}

func (level sampleTier) write(out *bytes.Buffer, a *Annotation, o Options) error {
	intervals, err := a.firstOf(string(level))
	for _, i := range intervals {
		fmt.Fprintf(out, "%d %d %s\n", units(i.Start, o.rate()), units(i.End, o.rate()), oneLine(i.Label))
	}
	return err
}

func units(seconds, perSecond float64) int64 { return int64(math.Round(seconds * perSecond)) }
