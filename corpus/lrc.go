// LRC lyrics. A line opens with a time for each time that it is sung, so the
// times give the order of the lines; they are not used otherwise.

package corpus

import (
	"slices"

	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/internal/text/transcript"
)

// maxLRCRepeats is the most times that one line may have.
const maxLRCRepeats = 100

const lrcClock = `(\d+:\d\d?)(?:[.:,](\d+))?`

var (
	isLRC = opens(`^\[(?i:ar|ti|al|by|au|lr|re|ve|id|la|tool|offset|length):[^\n]*\]\s*\n\[|(?m:^\[` + lrcClock + `\] ?\[` + lrcClock + `\])`)

	lrcTime     = pattern(`^\[` + lrcClock + `\]\s*`)
	lrcWordTime = pattern(`[<\[]` + lrcClock + `[>\]]`)
	lrcTag      = pattern(`^\[[\w#]+:.*\]$`)
	lrcVoice    = pattern(`^[MFD]: `) // male, female and duet
)

func readLRC(d document) (Transcript, error) {
	var lines []Turn
	latest := 0.0
	for number, line := range textfile.Lines(d.text) {
		var starts []float64
		for time := lrcTime().FindStringSubmatch(line); time != nil; time = lrcTime().FindStringSubmatch(line) {
			start, err := textfile.Seconds(time[1] + "." + time[2])
			if err != nil {
				return Transcript{}, atLine(number, "%w", err)
			} else if len(starts) == maxLRCRepeats {
				return Transcript{}, atLine(number, "a line has at most %d times; write it out again", maxLRCRepeats)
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
		for _, start := range starts {
			lines = append(lines, Turn{Text: line, Start: start})
		}
	}
	size := 0
	for _, line := range lines {
		size += len(line.Text)
	}
	if size > transcript.MaxBytes {
		return Transcript{}, transcript.ErrTooLong
	}
	slices.SortStableFunc(lines, byStart)
	return d.prose(dialogueText(lines))
}
