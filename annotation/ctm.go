// NIST's CTM: a line of "recording channel start length label [confidence [type speaker]]".

package annotation

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// opensAsCTM asks for two lines, lest a sentence with numbers pass.
var opensAsCTM = opens(`^((;;[^\n]*\s*)*(\S+[ \t]+){2}(\d*\.\d+[ \t]+[\d.]+|\d+[ \t]+\d*\.\d+|\*[ \t]+\*)[ \t]+\S+([ \t]+(NA|[-\d.e]+)([ \t]+\S+){0,2})?[ \t]*(\n\s*|$)){2}`)

// readCTM takes the first of alternatives, in which @ is no word.
func readCTM(text string, o Options) (recordings, error) {
	byName := map[string][]Interval{}
	depth, passedOver := 0, 0 // of the open alternatives, and of the outermost that is past its first
	for number, line := range textfile.Lines(text) {
		fields := append(strings.Fields(line), "", "", "", "", "", "", "")
		switch label := strings.ToUpper(fields[4]); {
		case strings.HasPrefix(line, ";;"):
		case label == "<ALT_BEGIN>":
			depth++
		case label == "<ALT>":
			passedOver = cmp.Or(passedOver, depth)
		case label == "<ALT_END>" && depth > 0:
			depth--
			if passedOver > depth {
				passedOver = 0
			}
		case passedOver == 0 && (depth == 0 || label != "@"):
			interval, err := ctmInterval(fields)
			if err != nil {
				return nil, atLine(number, "%.60q %w", line, err)
			}
			byName[fields[0]] = append(byName[fields[0]], interval)
		}
	}
	if depth > 0 {
		return nil, errors.New("an <ALT_BEGIN> is not closed by <ALT_END>; the file may be cut off")
	}
	all := recordings{}
	for name, intervals := range byName {
		if !hasSeveralSpeakers(intervals) { // a lone channel stands for nobody
			for i := range intervals {
				intervals[i].Speaker = ""
			}
		}
		all[name] = fromTiers(Tier{Intervals: intervals})
	}
	nameTiers(all, o, WordTier)
	return all, nil
}

func ctmInterval(fields []string) (Interval, error) {
	start, startOK := textfile.Number(fields[2])
	length, lengthOK := textfile.Number(fields[3])
	confidence, confidenceOK := textfile.Number(fields[5])
	if !startOK || !lengthOK || checkTimes(start, start+length) != nil || fields[4] == "" || !confidenceOK && fields[5] != "" && fields[5] != "NA" {
		return Interval{}, errors.New("is not a recording, a channel, a start, a length, a label without spaces and perhaps a confidence")
	}
	const sumDecimals = 9 // so that an end equals the next start, despite the addition
	interval := Interval{Label: fields[4], Start: rounded(start, sumDecimals), End: rounded(start+length, sumDecimals), Speaker: fields[1]}
	if fields[7] != "" && !isAmong(fields[7], "unknown null NA <NA>") {
		interval.Speaker = fields[7]
	}
	if confidence >= 0 && confidence <= 1 { // some programs put a log score here
		interval.Confidence = confidence
	}
	return interval, nil
}

// writeCTM gives each of several speakers a channel, and names them in the eighth field.
func writeCTM(out *bytes.Buffer, a *Annotation, o Options) error {
	intervals, err := o.chosen(a, WordTier, PhoneTier)
	scored, channels := hasConfidence(intervals), map[string]string{}
	for _, i := range intervals {
		channels[i.Speaker] = cmp.Or(channels[i.Speaker], strconv.Itoa(len(channels)+1))
	}
	// NIST's tools want a recording's lines by channel, as text, and then by time.
	slices.SortStableFunc(intervals, func(a, b Interval) int { return strings.Compare(channels[a.Speaker], channels[b.Speaker]) })
	for _, i := range intervals {
		length := rounded(i.End, timeDecimals) - rounded(i.Start, timeDecimals)
		fmt.Fprintf(out, "%s %s %s %s %s", oneField(o.Name), channels[i.Speaker], decimal(i.Start, timeDecimals), decimal(length, timeDecimals), oneField(i.Label))
		if scored {
			out.WriteString(" " + decimal(i.Confidence, confidenceDecimals))
		} else if len(channels) > 1 {
			out.WriteString(" NA")
		}
		if len(channels) > 1 {
			out.WriteString(" lex " + cmp.Or(oneField(i.Speaker), "unknown"))
		}
		out.WriteByte('\n')
	}
	return err
}
