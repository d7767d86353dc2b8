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
	if err := o.checkNISTLength(text, 4, 4); err != nil {
		return nil, err
	}
	labels := labelSet{}
	depth, passedOver := 0, 0 // of the open alternatives, and of the outermost that is past its first
	for number, line := range textfile.Lines(text) {
		fields := textfile.Row{Line: number, Cells: strings.Fields(line)}
		switch label := strings.ToUpper(fields.Cell(4)); {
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
			if err := labels.addCTM(fields); err != nil {
				return nil, err
			}
		}
	}
	if depth > 0 {
		return nil, errors.New("an <ALT_BEGIN> is not closed by <ALT_END>; the file may be cut off")
	}
	for _, tiers := range labels {
		if intervals := tiers.list[0].Intervals; !hasSeveralSpeakers(intervals) { // a lone channel stands for nobody
			for i := range intervals {
				intervals[i].Speaker = ""
			}
		}
	}
	return labels.recordings(o, WordTier), nil
}

func (s labelSet) addCTM(fields textfile.Row) error {
	start, startOK := textfile.Number(fields.Cell(2))
	length, lengthOK := textfile.Number(fields.Cell(3))
	confidence, confidenceOK := textfile.Number(cmp.Or(strings.TrimPrefix(fields.Cell(5), "NA"), "0"))
	if !startOK || !lengthOK || !confidenceOK || fields.Cell(4) == "" {
		return atLine(fields.Line, "it is not a recording, a channel, a start, a length, a label without spaces and perhaps a confidence")
	}
	const sumDecimals = 9 // so that an end equals the next start, despite the addition
	i := Interval{Label: fields.Cell(4), Start: rounded(start, sumDecimals), End: rounded(start+length, sumDecimals), Speaker: fields.Cell(1)}
	if name := fields.Cell(7); name != "" && !isAmong(name, "unknown null NA <NA>") {
		i.Speaker = name
	}
	if confidence >= 0 && confidence <= 1 { // some programs put a log score here
		i.Confidence = confidence
	}
	return s.add(fields.Cell(0), Tier{}, i, fields.Line)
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
