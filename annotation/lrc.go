// LRC lyrics. A line opens with a time for each time that it is sung, so the
// times give the order of the lines; they are not used otherwise.

package annotation

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// maxLRCRepeats is the most times that one line may have.
const maxLRCRepeats = 100

const lrcClock = `(\d+:\d\d?)(?:[.:,](\d+))?`

var (
	opensAsLRC = opens(`^\[(?i:ar|ti|al|by|au|lr|re|ve|id|la|tool|offset|length):[^\n]*\]\s*\n\[|(?m:^\[` + lrcClock + `\] ?\[` + lrcClock + `\])`)

	lrcTime     = textfile.Pattern(`^\[` + lrcClock + `\]\s*`)
	lrcWordTime = textfile.Pattern(`[<\[]` + lrcClock + `[>\]]`)
	lrcTag      = textfile.Pattern(`^\[[\w#]+:.*\]$`)
	lrcVoice    = textfile.Pattern(`^[MFD]: `) // male, female and duet
)

func readLRC(text string, _ Options) (recordings, error) {
	var lines []Turn
	latest, size := 0.0, 0
	for number, line := range textfile.Lines(text) {
		var starts []float64
		for time := lrcTime().FindStringSubmatch(line); time != nil; time = lrcTime().FindStringSubmatch(line) {
			start, err := textfile.Seconds(time[1] + "." + time[2])
			if err != nil {
				return nil, atLine(number, "%w", err)
			} else if len(starts) == maxLRCRepeats {
				return nil, atLine(number, "a line has at most %d times; write it out again", maxLRCRepeats)
			}
			starts = append(starts, start)
			line = line[len(time[0]):]
		}
		if starts == nil && lrcTag().MatchString(line) {
			continue
		} else if starts == nil {
			starts = []float64{latest}
		}
		latest = starts[0]
		line = oneLine(lrcWordTime().ReplaceAllString(lrcVoice().ReplaceAllString(line, ""), ""))
		if size += len(starts) * (len(line) + 1); size > maxTextBytes {
			return nil, textfile.TooLarge(maxTextBytes)
		}
		for _, start := range starts {
			lines = append(lines, Turn{Text: line, Start: start})
		}
	}
	lines = slices.DeleteFunc(lines, func(line Turn) bool { return line.Text == "" })
	sortTurns(lines)
	// Lines at one time, such as one and its translation, are one turn.
	a := &Annotation{Turns: []Turn{}}
	for len(lines) > 0 {
		var texts []string
		for start := lines[0].Start; len(lines) > 0 && lines[0].Start == start; lines = lines[1:] {
			texts = append(texts, lines[0].Text)
		}
		a.Turns = append(a.Turns, Turn{Text: strings.Join(texts, "\n")})
	}
	return one(a, nil)
}
