package annotation

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// csvColumns holds the position of each column, or -1. The names cover our own
// files, the Montreal Forced Aligner's and Praat's "Down to Table".
type csvColumns struct {
	file, tier, label, start, end, length, confidence, speaker, guessed, skipped int

	kind    string // what the label column's name says it holds
	isPraat bool   // Praat writes ? in an empty cell

	hasSpans, mayBeDialogue bool
}

func findCSVColumns(h textfile.Header) csvColumns {
	c := csvColumns{
		file:  h.Column("file", "filename", "recording", "audio", "path"),
		tier:  h.Column("tier", "tiername", "type"),
		label: h.Column("label", "text", "phone", "phoneme", "word", "transcript", "transcription", "utterance", "content", "dialogue", "dialog"),
		start: h.Column("start", "begin", "tmin", "xmin", "onset", "starttime", "begintime", "starts", "starttimes", "sttime",
			"startms", "timestamp", "timecode", "timespan", "time", "in"),
		end:        h.Column("end", "stop", "tmax", "xmax", "offset", "endtime", "ends", "endtimes", "entime", "endms", "out"),
		length:     h.Column("duration", "dur"),
		confidence: h.Column("confidence"),
		speaker:    h.Column("speaker", "spkr", "speakername", "participant", "speakerid", "character"),
		guessed:    h.Column("guessed"),
		skipped:    h.Column("skipped"),
		isPraat:    h.Column("tmin") >= 0,
	}
	if c.label >= 0 {
		c.kind = Tier{Name: h[c.label]}.Kind()
	}
	c.hasSpans = c.start >= 0 && max(c.end, c.length) >= 0
	c.mayBeDialogue = max(c.speaker, c.start) >= 0 && c.file < 0 && c.kind == "" && h.Column("tier", "label") < 0
	return c
}

func isCSVHeader(h textfile.Header) bool {
	c := findCSVColumns(h)
	return c.label >= 0 && (c.hasSpans || c.mayBeDialogue)
}

// opensAsCSV asks for a label below the header, lest a list of words pass.
func opensAsCSV(head string) bool {
	header, rows := textfile.Table(head, isCSVHeader)
	if header == nil {
		return false
	}
	c := findCSVColumns(header)
	for row := range rows {
		if isTime(row.Cell(c.start)) || c.mayBeDialogue && row.Cell(c.label) != "" {
			return true
		}
	}
	return false
}

// lacksSeconds reports a table whose times are not used: Whisper's, in
// milliseconds, and those with frames or without ends, as services and typists make them.
func (c csvColumns) lacksSeconds(rows iter.Seq[textfile.Row]) bool {
	var times [][2]string
	for row := range rows {
		start, end := row.Cell(c.start), cmp.Or(row.Cell(c.end), row.Cell(c.length))
		if strings.Count(start, ":")+strings.Count(start, ";") == 3 {
			return true
		} else if strings.ContainsAny(start, digits) && strings.ContainsAny(end, digits) {
			times = append(times, [2]string{start, end})
		}
	}
	return len(times) == 0 || areMilliseconds(times)
}

func readCSV(text string, o Options) (recordings, error) {
	header, rows := textfile.Table(text, isCSVHeader)
	if header == nil {
		return nil, errors.New(`it has no header row with the columns "label", "start" and "end" (in seconds); add one`)
	}
	c, labels := findCSVColumns(header), labelSet{}
	if err := o.checkLength(rows, c.label); err != nil && c.file < 0 {
		return nil, err
	}
	isDialogue := c.mayBeDialogue && c.lacksSeconds(rows)
	var turns []Turn
	var sum Interval
	for row := range rows {
		i, isPoint, err := c.interval(row)
		if start := row.Cell(c.start); isDialogue && (start == "" || strings.ContainsAny(start, digits)) {
			err = nil
		}
		tier := Tier{Name: cmp.Or(textfile.Unescape(row.Cell(c.tier)), c.kind)}
		isLevel := tier.Name == "" || tier.Kind() != ""
		tier.Points = isPoint || c.isPraat && i.Start == i.End && !isLevel // Praat's table gives a point the same start and end
		switch err = cmp.Or(header.Check(row), err); {
		case err != nil:
			return nil, atLine(row.Line, "%w", err)
		case isDialogue:
			turns = append(turns, Turn{Speaker: strings.TrimSuffix(i.Speaker, ":"), Text: i.Label})
		case isPoint && isLevel:
			return nil, atLine(row.Line, "%.40q has no end time; give it one", i.Label)
		case !isTotal(row, i, sum):
			sum.Start, sum.End = sum.Start+i.Start, sum.End+i.End
			if err := labels.add(recordingName(row.Cell(c.file)), tier, i, row.Line); err != nil {
				return nil, err
			}
		}
	}
	if len(labels) == 0 {
		return one(fromDialogue(turns), nil)
	}
	return labels.recordings(o, PhoneTier), nil
}

// recordingName drops a file's extension, but not the end of "take 1.2".
func recordingName(file string) string {
	if extension := path.Ext(file); len(extension) > 1 && !textfile.IsNumber(extension[1:2]) {
		file = strings.TrimSuffix(file, extension)
	}
	return strings.ReplaceAll(file, `\`, "/")
}

// isTotal recognises the row of sums that a spreadsheet adds below a table.
func isTotal(row textfile.Row, interval, sum Interval) bool {
	isNamed := slices.ContainsFunc(row.Cells, func(cell string) bool { return cell == "Total" || cell == "Sum" })
	return isNamed && sum.Start > 0 && math.Abs(interval.Start-sum.Start)+math.Abs(interval.End-sum.End) < 0.01
}

func (c csvColumns) interval(row textfile.Row) (i Interval, isPoint bool, err error) {
	isSet := func(column int) bool { return isAmong(strings.ToLower(row.Cell(column)), "true 1 yes") }
	i = Interval{Label: textfile.Unescape(row.Cell(c.label)), Speaker: textfile.Unescape(row.Cell(c.speaker)), Guessed: isSet(c.guessed), Skipped: isSet(c.skipped)}
	if c.isPraat && i.Label == "?" {
		i.Label = ""
	}
	i.Confidence, _ = textfile.Number(row.Cell(c.confidence))
	start, startErr := textfile.Seconds(row.Cell(c.start))
	i.End, err = textfile.Seconds(cmp.Or(row.Cell(c.end), row.Cell(c.length), "0"))
	if i.Start = start; row.Cell(c.end) == "" {
		i.End += start
	}
	return i, row.Cell(c.end)+row.Cell(c.length) == "", cmp.Or(startErr, err)
}

// A spreadsheet may put a sign between the thousands.
var thousands = textfile.Pattern(`^[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+$`)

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

// separatedBy is what stands between cells.
type separatedBy rune

func (separator separatedBy) write(out *bytes.Buffer, a *Annotation, o Options) error {
	flag := map[bool]string{true: "true"}
	records := [][]string{{"tier", "label", "start", "end", "confidence", "speaker", "guessed", "skipped"}}
	for _, tier := range o.shown(a) {
		scored := hasConfidence(tier.Intervals)
		for _, i := range tier.Intervals {
			if !tier.Points && !isLabelled(i) {
				continue
			}
			var end, confidence string
			if !tier.Points {
				end = decimal(i.End, timeDecimals)
			}
			if scored {
				confidence = decimal(i.Confidence, confidenceDecimals)
			}
			records = append(records, []string{
				textfile.Escape(tier.Name), textfile.Escape(i.Label), decimal(i.Start, timeDecimals), end,
				confidence, textfile.Escape(cmp.Or(i.Speaker, tier.Speaker)), flag[i.Guessed], flag[i.Skipped],
			})
		}
	}
	w := csv.NewWriter(out)
	w.Comma = rune(separator)
	return w.WriteAll(records)
}
