// NIST's CTM: a line of "recording channel start length label [confidence]".

package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// opensAsCTM asks for two lines, lest a sentence with numbers pass.
func opensAsCTM(text string) bool {
	count := 0
	for _, line := range textfile.Lines(text) {
		if strings.HasPrefix(line, ";;") {
			continue
		}
		fields := strings.Fields(line)
		if _, _, err := parseCTMLine(line); err != nil || !strings.Contains(fields[2]+fields[3], ".") {
			return false
		} else if strings.Contains(line, "\t") && len(fields[1]) > 1 { // FAVE's columns, with a name for the channel
			return false
		}
		count++
		if count == 2 {
			return true
		}
	}
	return false
}

func readCTM(text string, o Options) (recordings, error) {
	byName := map[string][]Interval{}
	for number, line := range textfile.Lines(text) {
		if strings.HasPrefix(line, ";;") {
			continue
		}
		name, interval, err := parseCTMLine(line)
		if err != nil {
			return nil, atLine(number, err)
		}
		byName[name] = append(byName[name], interval)
	}
	all := recordings{}
	for name, intervals := range byName {
		// Channels stand for speakers only where there are several.
		if channel := intervals[0].Speaker; !slices.ContainsFunc(intervals, func(i Interval) bool { return i.Speaker != channel }) {
			for i := range intervals {
				intervals[i].Speaker = ""
			}
		}
		all[name] = fromTiers(Tier{Intervals: intervals})
	}
	nameTiers(all, o, WordTier)
	return all, nil
}

func parseCTMLine(line string) (name string, interval Interval, err error) {
	fields := strings.Fields(line)
	if len(fields) >= 5 {
		start, startOK := textfile.Number(fields[2])
		length, lengthOK := textfile.Number(fields[3])
		confidence, confidenceOK := 0.0, true
		if len(fields) > 5 && fields[5] != "NA" {
			confidence, confidenceOK = textfile.Number(fields[5])
		}
		if startOK && lengthOK && confidenceOK {
			const sumDecimals = 9 // so that an end equals the next start, despite the addition
			interval = Interval{Label: fields[4], Start: rounded(start, sumDecimals), End: rounded(start+length, sumDecimals), Speaker: fields[1]}
			if confidence >= 0 && confidence <= 1 { // some programs put a log score here
				interval.Confidence = confidence
			}
			return fields[0], interval, checkTimes(interval.Start, interval.End)
		}
	}
	return "", Interval{}, fmt.Errorf("%.60q is not a recording, a channel, a start, a length, a label without spaces and perhaps a confidence", line)
}

func writeCTM(out *bytes.Buffer, a *Annotation, o Options) error {
	intervals, err := o.chosen(a, WordTier, PhoneTier)
	scored := hasConfidence(intervals)
	// A channel is all that CTM has to tell speakers by.
	several := slices.ContainsFunc(intervals, func(i Interval) bool { return i.Speaker != intervals[0].Speaker })
	if several {
		// NIST's tools want a recording's lines by channel, and then by time.
		slices.SortStableFunc(intervals, func(a, b Interval) int { return strings.Compare(oneField(a.Speaker), oneField(b.Speaker)) })
	}
	for _, i := range intervals {
		channel := "1"
		if several {
			channel = cmp.Or(oneField(i.Speaker), "_")
		}
		length := rounded(i.End, timeDecimals) - rounded(i.Start, timeDecimals)
		fmt.Fprintf(out, "%s %s %s %s %s", oneField(o.Name), channel, decimal(i.Start, timeDecimals), decimal(length, timeDecimals), oneField(i.Label))
		if scored {
			out.WriteString(" " + decimal(i.Confidence, confidenceDecimals))
		}
		out.WriteByte('\n')
	}
	return err
}
