package annotation

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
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
}

func findCSVColumns(h textfile.Header) csvColumns {
	c := csvColumns{
		file:       h.Column("file", "filename", "recording", "audio", "path"),
		tier:       h.Column("tier", "tiername", "type"),
		label:      h.Column("label", "text", "phone", "phoneme", "word", "transcript", "transcription", "utterance", "content"),
		start:      h.Column("start", "begin", "tmin", "xmin", "onset", "starttime", "begintime", "starts", "starttimes", "sttime"),
		end:        h.Column("end", "stop", "tmax", "xmax", "offset", "endtime", "ends", "endtimes", "entime"),
		length:     h.Column("duration", "dur"),
		confidence: h.Column("confidence"),
		speaker:    h.Column("speaker", "spkr", "speakername", "participant", "speakerid"),
		guessed:    h.Column("guessed"),
		skipped:    h.Column("skipped"),
		isPraat:    h.Column("tmin") >= 0,
	}
	if c.label >= 0 {
		c.kind = Tier{Name: h[c.label]}.Kind()
	}
	return c
}

func isCSVHeader(h textfile.Header) bool {
	c := findCSVColumns(h)
	return c.label >= 0 && c.start >= 0 && max(c.end, c.length) >= 0
}

// opensAsCSV asks for a time below the header, lest a list of words pass.
func opensAsCSV(text string) bool {
	header, rows := textfile.Table(text, isCSVHeader)
	if header == nil {
		return false
	}
	for row := range rows {
		if _, err := textfile.Seconds(row.Cell(findCSVColumns(header).start)); err == nil {
			return true
		}
	}
	return false
}

func readCSV(text string, o Options) (recordings, error) {
	header, rows := textfile.Table(text, isCSVHeader)
	if header == nil {
		return nil, errors.New(`it has no header row with the columns "label", "start" and "end" (in seconds); add one`)
	}
	c := findCSVColumns(header)
	byName := map[string]*tierSet{}
	var sum Interval
	for row := range rows {
		interval, isPoint, err := c.interval(row)
		err = cmp.Or(header.Check(row), err)
		if err != nil {
			return nil, atLine(row.Line, err)
		}
		// Praat's table gives a point the same start and end.
		isPoint = isPoint || c.isPraat && interval.Start == interval.End && Tier{Name: row.Cell(c.tier)}.Kind() == "" && c.tier >= 0
		if isTotal(row, interval, sum) {
			continue
		}
		sum.Start, sum.End = sum.Start+interval.Start, sum.End+interval.End
		name := strings.ReplaceAll(row.Cell(c.file), `\`, "/")
		if extension := path.Ext(name); len(extension) > 1 && (extension[1] < '0' || extension[1] > '9') {
			name = strings.TrimSuffix(name, extension)
		}
		tier := cmp.Or(textfile.Unescape(row.Cell(c.tier)), c.kind)
		if isPoint && (tier == "" || Tier{Name: tier}.Kind() != "") {
			return nil, atLine(row.Line, fmt.Errorf("%.40q has no end time; give it one", interval.Label))
		}
		if byName[name] == nil {
			byName[name] = &tierSet{}
		}
		byName[name].add(tier, isPoint, interval)
	}
	if len(byName) == 0 {
		return one(&Annotation{}, nil)
	}
	all := recordings{}
	for name, tiers := range byName {
		all[name] = fromTiers(tiers.list...)
	}
	nameTiers(all, o, PhoneTier)
	return all, nil
}

// isTotal recognises the row of sums that a spreadsheet adds below a table.
func isTotal(row textfile.Row, interval, sum Interval) bool {
	isNamed := slices.ContainsFunc(row.Cells, func(cell string) bool { return cell == "Total" || cell == "Sum" })
	return isNamed && sum.Start > 0 && math.Abs(interval.Start-sum.Start)+math.Abs(interval.End-sum.End) < 0.01
}

func (c csvColumns) interval(row textfile.Row) (interval Interval, isPoint bool, err error) {
	isSet := func(column int) bool {
		cell := strings.ToLower(row.Cell(column))
		return cell == "true" || cell == "1" || cell == "yes"
	}
	interval = Interval{
		Label:   textfile.Unescape(row.Cell(c.label)),
		Speaker: textfile.Unescape(row.Cell(c.speaker)),
		Guessed: isSet(c.guessed),
		Skipped: isSet(c.skipped),
	}
	if c.isPraat && interval.Label == "?" {
		interval.Label = ""
	}
	interval.Confidence, _ = textfile.Number(row.Cell(c.confidence))
	interval.Start, err = textfile.Seconds(row.Cell(c.start))
	if err != nil {
		return interval, false, err
	}
	switch {
	case row.Cell(c.end) != "":
		interval.End, err = textfile.Seconds(row.Cell(c.end))
	case row.Cell(c.length) != "":
		interval.End, err = textfile.Seconds(row.Cell(c.length))
		interval.End += interval.Start
	default:
		interval.End, isPoint = interval.Start, true
	}
	return interval, isPoint, cmp.Or(err, checkTimes(interval.Start, interval.End))
}

// separatedBy is what stands between cells.
type separatedBy rune

func (separator separatedBy) write(out *bytes.Buffer, a *Annotation, o Options) error {
	flag := func(set bool) string {
		if set {
			return "true"
		}
		return ""
	}
	records := [][]string{{"tier", "label", "start", "end", "confidence", "speaker", "guessed", "skipped"}}
	for _, tier := range o.shown(a) {
		scored := hasConfidence(tier.Intervals)
		_, speaker := tier.role()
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
				confidence, textfile.Escape(cmp.Or(i.Speaker, speaker)), flag(i.Guessed), flag(i.Skipped),
			})
		}
	}
	w := csv.NewWriter(out)
	w.Comma = rune(separator)
	return w.WriteAll(records)
}
