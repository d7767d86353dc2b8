package transcript

// Time stamps. One in brackets is plain. A bare 10:30 may be said aloud, so it
// is only offered, unless it has a form that nobody says or a place that only stamps have.

import (
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const maxStampBytes = 48

const (
	clockPattern   = `\d{1,3}(?::\d\d?:\d\d?(?::\d\d)?|:\d\d)(?:[.,]\d+)?`
	framesPattern  = `\d\d;\d\d;\d\d;\d\d|\d\d:\d\d:\d\d;\d\d` // a video's, where it drops some
	secondsPattern = `\d+\.\d+s?`
	rangePattern   = ` *(?:-+>|[-–→]) *`

	barePattern      = `(?:` + framesPattern + `|` + clockPattern + `)`
	bracketedPattern = `(?:` + barePattern + `|\d\d\.\d\d\.\d\d|(?:\d+h ?)?\d+m ?\d+s)`
)

var (
	bareStamp      = textfile.Pattern(`#` + clockPattern + `(?:-\d)?#|` + barePattern + `(?:` + rangePattern + barePattern + `)?|^\d+\.\d+s` + rangePattern + `\d+\.\d+s`)
	bracketedStamp = textfile.Pattern(`^(?:` + bracketedPattern + `(?:` + rangePattern + bracketedPattern + `)?|` + secondsPattern + rangePattern + secondsPattern + `|\|\d+\.\d+\|)$`)
)

// isStamp reports 1:02, 01:02:03,5, 1m2s, 0:01 --> 0:04, 1.0s -> 4.0s and Whisper's |1.00|.
func isStamp(text string) bool {
	return unicode.IsDigit(spelling.FirstRune(strings.TrimPrefix(text, "|"))) && len(text) <= maxStampBytes && bracketedStamp().MatchString(text)
}

// isUnsayable reports a stamp that is no time of day, score or verse.
func isUnsayable(stamp string) bool {
	return strings.ContainsAny(stamp, "#>→;s") || strings.Count(stamp, ":") > 1 && (stamp[0] == '0' || strings.ContainsAny(stamp, ".,"))
}

func (p *parser) takeBareStamps() {
	text := string(p.rest)
	severalLines := strings.ContainsFunc(strings.TrimSpace(text), isLineBreak)
	var doubtful []*Offer
	heads, begun := 0, false // with a stamp that is sure, or in the first minute
	for offset, line := range lines(text) {
		if !hasClock(line) {
			continue
		}
		for _, at := range bareStamp().FindAllStringIndex(line, -1) {
			before, stamp, after := line[:at[0]], line[at[0]:at[1]], line[at[1]:]
			if spelling.IsWordRune(spelling.LastRune(before)) || spelling.IsWordRune(spelling.FirstRune(after)) {
				continue
			}
			atHead, sure := placeOfStamp(before, after)
			start, end := offset+at[0], offset+at[1]
			if before == "" && strings.HasPrefix(after, ": ") {
				end++
			} else if before == "@" {
				start--
			}
			switch {
			case isUnsayable(stamp), severalLines && (sure || before == "" && strings.Count(stamp, ":") > 1):
				p.take(Time, start, end)
				begun = true
			case atHead && len(strings.TrimSpace(text)) > len(stamp), len(stamp) == len("00:03") && stamp[0] == '0':
				begun = begun || len(doubtful) == 0 && strings.HasPrefix(strings.TrimLeft(stamp, "0"), ":")
				heads += count(atHead)
				doubtful = append(doubtful, p.offer(Time, start, end, Even))
			}
		}
	}
	for _, offer := range doubtful {
		if heads > 2 || begun && heads+len(doubtful) > 1 {
			offer.Odds = Rare
		}
	}
}

// hasClock spares most lines the regular expression.
func hasClock(line string) bool {
	for i := 1; i+1 < len(line); i++ {
		if strings.IndexByte(":;.", line[i]) >= 0 && spelling.IsDigits(line[i-1:i]) && spelling.IsDigits(line[i+1:i+2]) {
			return true
		}
	}
	return false
}

// placeOfStamp reports whether a clock opens its line or follows a name there,
// and whether that line leaves no doubt.
func placeOfStamp(before, after string) (atHead, sure bool) {
	if len(before) > maxLabelBytes {
		return false, false
	}
	name := trimName(strings.TrimLeftFunc(before, isLeadIn))
	endsLine := strings.TrimLeft(after, " \t:") == ""
	if name == "" {
		label, speech := cutLabel(strings.TrimLeftFunc(after, isLeadIn))
		return true, endsLine || isRole(label) || isName(label) && isProper(label) && isShouted(label, speech) || isRole(strings.TrimFunc(after, isLeadIn))
	}
	if name, labelled := strings.CutSuffix(name, ":"); labelled {
		return isName(name), false
	}
	name = withoutRemark(name)
	setApart := strings.HasSuffix(before, "  ") || strings.HasSuffix(before, "\t")
	inCell := strings.HasSuffix(before, "\t") && strings.HasPrefix(after, "\t")
	atHead = isRole(name) || (isFullName(name) || setApart && isLooseName(name)) && (endsLine || inCell)
	return atHead, isRole(name) || atHead && setApart
}
