package corpus

// Subtitles as transcripts. Their times are made for reading and are often a
// second off the speech, so only their text is used.

import (
	"html"
	"strings"
)

// isSubtitles reports whether text opens as an SRT or a WebVTT file does.
func isSubtitles(text string) bool {
	first, rest, _ := strings.Cut(text, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	return strings.HasPrefix(first, "WEBVTT") || isCueTiming(first) || isCueTiming(second)
}

// isCueTiming recognises a line such as "00:00:01,200 --> 00:00:02,900".
func isCueTiming(line string) bool {
	start, _, found := strings.Cut(line, "-->")
	return found && strings.Contains(start, ":") && strings.Trim(start, "0123456789:,. \t") == ""
}

// cueText returns the lines of the cues, without their markup.
func cueText(subtitles string) string {
	var lines []string
	inCue := false
	for line := range strings.Lines(subtitles) {
		switch line = strings.TrimSpace(line); {
		case line == "":
			inCue = false
		case isCueTiming(line):
			inCue = true
		case inCue:
			lines = append(lines, html.UnescapeString(withoutTags(line)))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// withoutTags drops each <tag>, leaving no space: one may stand inside a word.
func withoutTags(line string) string {
	var kept strings.Builder
	for {
		before, tag, _ := strings.Cut(line, "<")
		_, after, closed := strings.Cut(tag, ">")
		if !closed {
			return kept.String() + line
		}
		kept.WriteString(before)
		line = after
	}
}
