// Package subtitle parses SRT and WebVTT files, keeping each line's place so
// that a file can be written again with other times. Time and memory are
// linear in the size of the file.
package subtitle

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/text/textfile"
)

// maxCueLines is far more than a screen holds.
const maxCueLines = 100

// File is a file of subtitles.
type File struct {
	Lines    []string // all of them, as written
	Cues     []Cue
	Language string // as YouTube's header states it
}

// Cue is what is shown between two times.
type Cue struct {
	Timing     int // the place in [File.Lines] of the line with the times
	Start, End float64
	Lines      []Line // but for blank ones
}

// Line is a line of a cue.
type Line struct {
	At      int    // its place in [File.Lines]
	Text    string // without markup
	Voice   string // the speaker that WebVTT names in it
	Carried bool   // it rolled up from the cue before, and is not said again
}

const clock = `\d+:\d+(?::\d+)?(?:[.,]\d+)?`

var (
	// Timing matches the start of a cue's line of times, and captures the two.
	Timing = lazy(`^\s*(` + clock + `)\s*-->\s*(` + clock + `)`)
	// Stamp matches a time within a cue's text.
	Stamp = lazy(`<` + clock + `>`)

	damagedTiming = lazy(`^\s*-?\d+:\d[\d:.,\s]*[-–—]+\s*>`)
	voice         = lazy(`<v(?:\.[^\s<>]*)?[\s\x{a0}]([^<>]*)>`)
	lineBreak     = lazy(`(?i)<br\s*/?>|\\[Nh]`)
	// Other text in angle brackets, such as <unk>, is a transcriber's mark.
	markup = lazy(`(?i)<rt>[^<]*|</[a-z][^<>]*>|<(?:[bcipsuv]|em|strong|font|span|lang|ruby)(?:[.\s\x{a0}][^<>]*)?>|<` + clock + `>|\{\\[^{}]*\}`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// IsWebVTT tells the one format from the other.
func IsWebVTT(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "WEBVTT") }

// Is reports whether text opens as an SRT or a WebVTT file does.
func Is(text string) bool {
	const longestTitle = 5 // lines
	text = strings.TrimSpace(text)
	if IsWebVTT(text) {
		return true
	}
	for range longestTitle {
		line, rest, _ := strings.Cut(text, "\n")
		if strings.Contains(line, "-->") && Timing().MatchString(line) {
			return true
		}
		text = rest
	}
	return false
}

// Parse reads decoded text. As players do, it takes all that lies between two
// lines of times for the first one's text, but for comments and the second's name.
func Parse(text string) (*File, error) {
	f := &File{Lines: strings.Split(text, "\n")}
	isWebVTT := IsWebVTT(text)
	inComment := false
	for at, line := range f.Lines {
		times := Timing().FindStringSubmatch(line)
		switch {
		case times != nil:
			start, startErr := textfile.Seconds(times[1])
			end, endErr := textfile.Seconds(times[2])
			if startErr != nil || endErr != nil {
				return nil, notTimes(at, line)
			}
			f.Cues = append(f.Cues, Cue{Timing: at, Start: start, End: end})
			inComment = false
		case f.isBlank(at):
			inComment = false
		case inComment || isWebVTT && f.opensComment(at):
			inComment = true
		case damagedTiming().MatchString(line):
			return nil, notTimes(at, line)
		case len(f.Cues) == 0 && isWebVTT && strings.HasPrefix(line, "Language:"):
			f.Language = strings.TrimSpace(strings.TrimPrefix(line, "Language:"))
		case len(f.Cues) > 0 && !f.namesCue(at):
			cue := &f.Cues[len(f.Cues)-1]
			if len(cue.Lines) == maxCueLines {
				return nil, fmt.Errorf("line %d: a cue has at most %d lines; give these times of their own", at+1, maxCueLines)
			}
			if plain := Plain(line); plain != "" {
				cue.Lines = append(cue.Lines, Line{At: at, Text: plain, Voice: voiceOf(line)})
			}
		}
	}
	f.markCarried()
	return f, nil
}

func notTimes(at int, line string) error {
	return fmt.Errorf("line %d: %.60q is not a cue's times, such as 00:00:01,200 --> 00:00:02,900", at+1, line)
}

func (f *File) isBlank(at int) bool { return at < 0 || strings.TrimSpace(f.Lines[at]) == "" }

func (f *File) opensComment(at int) bool {
	first := strings.Fields(f.Lines[at])[0]
	return (first == "NOTE" || first == "STYLE" || first == "REGION") && f.isBlank(at-1)
}

// namesCue reports whether a line is the number or name of the cue below it.
func (f *File) namesCue(at int) bool {
	below := at + 1
	isNumber := strings.Trim(f.Lines[at], "0123456789 \t") == ""
	if isNumber && f.isBlank(at-1) && len(f.Cues[len(f.Cues)-1].Lines) > 0 {
		for below < len(f.Lines) && f.isBlank(below) { // a file may be spaced out, or cut off here
			below++
		}
		if below == len(f.Lines) {
			return true
		}
	}
	return below < len(f.Lines) && (isNumber || f.isBlank(at-1)) && Timing().MatchString(f.Lines[below])
}

// Plain returns a line of a cue without its markup. A tag leaves no space: one
// may stand inside a word.
func Plain(line string) string {
	line = markup().ReplaceAllString(lineBreak().ReplaceAllString(line, " "), "")
	return strings.Join(strings.Fields(html.UnescapeString(line)), " ")
}

func voiceOf(line string) string {
	if tag := voice().FindStringSubmatch(line); tag != nil {
		return Plain(tag[1])
	}
	return ""
}

// SaidLines returns the lines of the cues, each once.
func (f *File) SaidLines() (lines []Line) {
	for _, cue := range f.Cues {
		for _, line := range cue.Lines {
			if !line.Carried {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
