package transcript

// Time stamps, and the notices of the services that write them. One in brackets is plain. A bare 10:30 may be said aloud, so it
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
		if !strings.ContainsAny(line, ":;>→-–") || !strings.ContainsAny(line, spelling.Digits) {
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

// placeOfStamp reports whether a clock opens its line or follows a name there,
// and whether that line leaves no doubt.
func placeOfStamp(before, after string) (atHead, sure bool) {
	if len(before) > maxLabelBytes {
		return false, false
	}
	name, labelled := strings.CutSuffix(trimName(strings.TrimLeftFunc(before, isLeadIn)), ":")
	name, endsLine := withoutRemark(name), strings.TrimLeft(after, " \t:") == ""
	if name == "" {
		next := newHead(strings.TrimLeftFunc(after, isLeadIn))
		return true, endsLine || isRole(next.name) || next.form == byColon && isFullName(next.name) && spelling.IsCapitals(next.name)
	} else if labelled {
		return isName(name), false
	}
	setApart := isLooseName(name) && (strings.HasSuffix(before, "  ") || strings.HasSuffix(before, "\t")) && (endsLine || after[0] == '\t')
	return isRole(name) || setApart || isFullName(name) && endsLine, isRole(name) || setApart
}

var (
	notice = textfile.Pattern(`^(?:Transcribed by (?:https://otter\.ai|TurboScribe)|This editable transcript was computer generated|(?:Meeting|Transcription) ended after 0|` +
		`\**\p{Lu}.{0,64} (?:started|stopped) transcription$|\**\p{Lu}\S*(?: \P{Ll}\S*){1,5} (?:joined|left) the meeting$)`)
	// A copy of YouTube's panel has "1 minute, 3 seconds" below 1:03.
	speltStamp = textfile.Pattern(`^(?:\d+ (?:hour|minute|second)s?(?:, |$))+$`)
)

func (p *parser) takeNotices() {
	afterStamp := false
	for start, line := range lines(p.Text) {
		said := strings.TrimSpace(line)
		if (strings.Contains(said, "ranscri") || strings.Contains(said, "eeting")) && notice().MatchString(said) || afterStamp && speltStamp().MatchString(said) {
			start += strings.Index(line, said)
			p.take(Layout, start, start+len(said))
		}
		afterStamp = isStamp(said)
	}
}
