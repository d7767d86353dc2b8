package transcript

// Time stamps. One in brackets is plain. A bare 10:30 may be said aloud, so it
// needs a form that nobody says, or a place that only stamps have.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
)

const maxStampBytes = 48

const (
	clockPattern   = `\d{1,3}(?::\d\d?:\d\d?(?::\d\d)?|:\d\d)(?:[.,]\d+)?`
	framesPattern  = `\d\d;\d\d;\d\d;\d\d|\d\d:\d\d:\d\d;\d\d` // a video's, where it drops some
	secondsPattern = `\d+\.\d+s?`
	rangePattern   = ` *(?:-+>|[-–→]) *`
)

var (
	bareStamp = sync.OnceValue(func() *regexp.Regexp {
		const time = `(?:` + framesPattern + `|` + clockPattern + `)`
		return regexp.MustCompile(`#` + clockPattern + `(?:-\d)?#|` + time + `(?:` + rangePattern + time + `)?|^\d+\.\d+s` + rangePattern + `\d+\.\d+s`)
	})
	bracketedStamp = sync.OnceValue(func() *regexp.Regexp {
		const time = `(?:` + framesPattern + `|` + clockPattern + `|\d\d\.\d\d\.\d\d|(?:\d+h ?)?\d+m ?\d+s)`
		return regexp.MustCompile(`^(?:` + time + `(?:` + rangePattern + time + `)?|` + secondsPattern + rangePattern + secondsPattern + `|\|\d+\.\d+\|)$`)
	})
)

// isStamp reports 1:02, 01:02:03,5, 1m2s, 0:01 --> 0:04, 1.0s -> 4.0s and Whisper's |1.00|.
func isStamp(text string) bool {
	return unicode.IsDigit(spelling.FirstRune(strings.TrimPrefix(text, "|"))) && len(text) <= maxStampBytes && bracketedStamp().MatchString(text)
}

// stampSeconds returns the time at which a stamp starts.
func stampSeconds(stamp string) (seconds float64) {
	stamp = strings.NewReplacer(";", ":", "h ", ":", "h", ":", "m ", ":", "m", ":").Replace(strings.TrimLeft(stamp, "#| "))
	clock := strings.TrimSuffix(stamp, strings.TrimLeft(stamp, spelling.Digits+":.,"))
	fields := strings.Split(strings.Replace(clock, ",", ".", 1), ":")
	for _, field := range fields[:min(len(fields), 3)] { // a fourth counts a video's frames
		value, _ := strconv.ParseFloat(field, 64)
		seconds = 60*seconds + value
	}
	return seconds
}

// isUnsayable reports a stamp that is no time of day, score or verse.
func isUnsayable(stamp string) bool {
	return strings.ContainsAny(stamp, "#>→;s") || strings.Count(stamp, ":") > 1 && (stamp[0] == '0' || strings.ContainsAny(stamp, ".,"))
}

func (p *parser) takeBareStamps() {
	text := string(p.rest)
	severalLines := strings.ContainsFunc(strings.TrimSpace(text), isLineBreak)
	var doubtful, padded [][2]int // at the heads of their lines; and elsewhere, such as 00:03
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
			sure = sure || before == "" && strings.Count(stamp, ":") > 1
			switch {
			case isUnsayable(stamp), sure && severalLines, atHead && stampSeconds(stamp) < 60 && len(strings.TrimSpace(text)) > len(stamp):
				p.takeStamp(offset+at[0], offset+at[1])
			case atHead:
				doubtful = append(doubtful, [2]int{offset + at[0], offset + at[1]})
			case len(stamp) == len("00:03") && stamp[2] == ':':
				padded = append(padded, [2]int{offset + at[0], offset + at[1]})
			}
		}
	}
	seconds := make([]float64, len(doubtful))
	for i, at := range doubtful {
		seconds[i] = stampSeconds(text[at[0]:at[1]])
	}
	if slices.IsSorted(seconds) && (len(doubtful) > 2 || slices.ContainsFunc(p.Tokens, isBareStamp)) {
		for _, at := range doubtful {
			p.takeStamp(at[0], at[1])
		}
	}
	p.takeRunningStamps(padded)
}

// takeRunningStamps takes the mm:ss that a player's key drops into the text:
// two or more that rise from the first minute. One out of step is read aloud.
func (p *parser) takeRunningStamps(clocks [][2]int) {
	seconds := func(i int) float64 { return stampSeconds(p.Text[clocks[i][0]:clocks[i][1]]) }
	begun := slices.ContainsFunc(p.Tokens, func(t Token) bool {
		return isBareStamp(t) && strings.HasPrefix(t.raw, "00:") && len(t.raw) == len("00:03")
	})
	var rising [][2]int
	reached := 0.0
	for i, at := range clocks {
		isAhead := i+1 < len(clocks) && reached <= seconds(i+1) && seconds(i+1) < seconds(i)
		if seconds(i) >= reached && !isAhead && (seconds(i) < 60 || len(rising) > 0) {
			rising = append(rising, at)
			reached = seconds(i)
		}
	}
	if len(rising)+count(begun) > 1 {
		for _, at := range rising {
			p.takeStamp(at[0], at[1])
		}
	}
}

func isBareStamp(t Token) bool { return t.Kind == Time && unicode.IsDigit(spelling.FirstRune(t.raw)) }

func (p *parser) takeStamp(start, end int) {
	if strings.HasPrefix(p.Text[end:], ": ") && (start == 0 || p.Text[start-1] == '\n') {
		end++
	}
	if strings.HasSuffix(p.Text[:start], "\n@") || p.Text[:start] == "@" {
		start--
	}
	p.take(Time, start, end)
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
