package transcript

// What a transcript says about itself: the numbers of its lines, and the title
// and the notices that a transcription service puts around the turns.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
)

const maxTitleLines = 12

// takeLineNumbers takes numbers that count most lines of a dialogue.
func (p *parser) takeLineNumbers() {
	var numbers [][2]int
	all, previous, hasLabel := 0, 0, false
	for start, line := range lines(p.text) {
		all++
		if all > maxTitleLines && len(numbers) == 0 {
			return
		}
		numbered := strings.TrimLeft(line, " \t→")
		rest := strings.TrimLeft(numbered, spelling.Digits)
		number, err := strconv.Atoi(numbered[:len(numbered)-len(rest)])
		rest = strings.TrimPrefix(rest, ".")
		if err != nil || rest != "" && !spelling.IsBlank(spelling.FirstRune(rest)) {
			continue
		}
		if len(numbers) > 0 && number != previous+1 && number != 1 { // each page may count anew
			continue
		}
		previous = number
		rest = strings.TrimLeft(rest, " \t→")
		numbers = append(numbers, [2]int{start + len(line) - len(numbered), start + len(strings.TrimRight(line[:len(line)-len(rest)], " \t"))})
		name, _ := cutLabel(rest)
		hasLabel = hasLabel || isName(name) || isExamination(rest)
	}
	if hasLabel && len(numbers) > 1 && 3*len(numbers) >= 2*all {
		for _, at := range numbers {
			p.take(Layout, at[0], at[1])
		}
	}
}

// takeNotices takes the lines that services add.
func (p *parser) takeNotices() {
	afterStamp := false
	for start, line := range lines(p.text) {
		said := strings.TrimSpace(line)
		if isNotice(said) || afterStamp && isSpeltStamp(said) {
			start += strings.Index(line, said)
			p.take(Layout, start, start+len(said))
		}
		afterStamp = isStamp(said)
	}
}

func isNotice(line string) bool {
	for _, opening := range [...]string{
		"Transcribed by https://otter.ai", "Transcribed by TurboScribe", "This editable transcript was computer generated",
		"Meeting ended after 0", "Transcription ended after 0",
	} {
		if strings.HasPrefix(line, opening) {
			return true
		}
	}
	for _, ending := range [...]string{" started transcription", " stopped transcription", " joined the meeting", " left the meeting"} {
		name, found := strings.CutSuffix(line, ending)
		name = withoutRemark(strings.Trim(name, "*"))
		if found && isLooseName(name) && isCapitalised(name) && (strings.HasSuffix(ending, "transcription") || strings.Contains(name, " ")) {
			return true
		}
	}
	return false
}

// isSpeltStamp reports "1 minute, 3 seconds", which a copy of YouTube's panel has below 1:03.
func isSpeltStamp(line string) bool {
	for part := range strings.SplitSeq(line, ", ") {
		number, unit, _ := strings.Cut(part, " ")
		if !spelling.IsDigits(number) || !among(" hour minute second ", strings.TrimSuffix(unit, "s")) {
			return false
		}
	}
	return line != ""
}

// takeTitle takes the lines above the first label, if none of them is a
// sentence or has a time, and the last is the word "Transcript" or the turns are timed.
func (p *parser) takeTitle(heads []head) {
	first := slices.IndexFunc(heads, func(h head) bool { return h.taken })
	if first < 1 || first > maxTitleLines {
		return
	}
	timed := 0
	for _, h := range heads {
		timed += count(h.taken && h.stamped)
	}
	title := heads[:first]
	isTimed := heads[first].stamped && (timed > 1 || slices.ContainsFunc(p.tokens, func(t Token) bool { return t.Kind == Time && t.Seconds < 1 }))
	if !isTimed && !title[first-1].endsTitle() {
		return
	}
	if slices.ContainsFunc(title, func(h head) bool {
		return h.stamped || isTerminal(spelling.LastRune(strings.TrimRight(h.line, ` "”`)))
	}) {
		return
	}
	for _, h := range title {
		p.take(Layout, h.start, h.start+len(strings.TrimRight(h.line, " \t")))
	}
}
