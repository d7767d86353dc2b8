package transcript

// The notices that a transcription service puts around the turns.

import (
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
)

// takeNotices takes the lines that services add.
func (p *parser) takeNotices() {
	afterStamp := false
	for start, line := range lines(p.Text) {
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
