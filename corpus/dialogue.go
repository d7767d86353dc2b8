// Tables of what is said whose times are not used: Whisper's, in milliseconds,
// and those with a speaker or a start but no end, as services and typists make them.

package corpus

import (
	"iter"
	"math"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

const digits = "0123456789"

// dialogueColumns holds the position of each column, or -1.
type dialogueColumns struct{ text, speaker, start, end int }

func findDialogueColumns(h textfile.Header) dialogueColumns {
	return dialogueColumns{
		text:    h.Column("text", "transcript", "transcription", "utterance", "content", "dialogue", "dialog"),
		speaker: h.Column("speaker", "spkr", "speakername", "participant", "speakerid", "character"),
		start:   h.Column("start", "starttime", "startms", "begin", "begintime", "timestamp", "timecode", "timespan", "time", "in"),
		end:     h.Column("end", "endtime", "endms", "stop", "out", "duration"),
	}
}

// dialogueTable returns nil and nil for any other text, such as a manifest.
func dialogueTable(text string) (textfile.Header, iter.Seq[textfile.Row]) {
	return textfile.Table(text, func(h textfile.Header) bool {
		c := findDialogueColumns(h)
		return c.text >= 0 && max(c.speaker, c.start) >= 0 && h.Column("tier", "audio", "path", "file", "filename") < 0
	})
}

func isDialogueTable(text string) bool {
	header, rows := dialogueTable(text)
	if header == nil {
		return false
	}
	c := findDialogueColumns(header)
	var times [][2]string
	var hasText, hasFrames bool
	for row := range rows {
		hasText = hasText || row.Cell(c.text) != ""
		hasFrames = hasFrames || strings.Count(strings.ReplaceAll(row.Cell(c.start), ";", ":"), ":") == 3
		if strings.ContainsAny(row.Cell(c.start), digits) && strings.ContainsAny(row.Cell(c.end), digits) {
			times = append(times, [2]string{row.Cell(c.start), row.Cell(c.end)})
		}
	}
	if !hasText {
		return false
	}
	return hasFrames || areMilliseconds(times) || len(times) == 0 && !isLabelTable(text)
}

// A spreadsheet may put a sign between the thousands.
var thousands = pattern(`^[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+$`)

// wholeNumber reads one that may have such signs.
func wholeNumber(cell string) (value float64, ok bool) {
	if thousands().MatchString(cell) {
		cell = strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	value, ok = textfile.Number(cell)
	return value, ok && value >= 0 && value == math.Trunc(value)
}

// areMilliseconds reports starts and ends that are whole numbers, and too far
// apart for seconds. If all have three decimals, seconds come to the same.
func areMilliseconds(times [][2]string) bool {
	const mostSeconds = 100 // that an utterance usually lasts
	long, hasBare := 0, false
	for _, pair := range times {
		start, startIsWhole := wholeNumber(pair[0])
		end, endIsWhole := wholeNumber(pair[1])
		if !startIsWhole || !endIsWhole || end < start {
			return false
		} else if end-start > mostSeconds {
			long++
		}
		hasBare = hasBare || !thousands().MatchString(pair[0]) && len(pair[0]) != len("0.000") || !strings.ContainsAny(pair[0], ".,")
	}
	return hasBare && 2*long > len(times)
}

func readDialogueTable(d document) (Transcript, error) {
	header, rows := dialogueTable(d.text)
	if header == nil {
		return Transcript{}, errNotItsFormat
	}
	c := findDialogueColumns(header)
	var turns []Turn
	for row := range rows {
		if err := header.Check(row); err != nil {
			return Transcript{}, atLine(row.Line, "%w", err)
		}
		if start := row.Cell(c.start); start != "" && !strings.ContainsAny(start, digits) {
			return Transcript{}, atLine(row.Line, "%.40q is not a time; correct it, or remove the row", start)
		}
		turns = append(turns, Turn{Speaker: strings.TrimSuffix(row.Cell(c.speaker), ":"), Text: row.Cell(c.text)})
	}
	if c.speaker >= 0 && d.SpeechTiers != "" {
		return d.fromUntimedTurns(turns)
	}
	return d.prose(dialogueText(turns))
}
