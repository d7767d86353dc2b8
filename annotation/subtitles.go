package annotation

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The usual limits for subtitles that can be read in passing.
const (
	cueLineLength   = 42 // characters, on each of two lines
	cueSeconds      = 6.0
	cuePauseSeconds = 0.5 // a pause that ends a cue
	cueLeastSeconds = 1.0 // a shorter cue stays up into the pause after it
)

type cue struct {
	start, end float64
	speaker    string
	words      []string
}

// cues groups each speaker's words, and returns the groups in order of start.
func cues(words []Interval, duration float64) []*cue {
	var all []*cue
	open := map[string]*cue{}
	for _, word := range words {
		label := oneLine(word.Label)
		c := open[word.Speaker]
		if c == nil || !c.takes(word, label) || c != all[len(all)-1] && all[len(all)-1].start >= c.end {
			c = &cue{start: word.Start, speaker: word.Speaker}
			all, open[word.Speaker] = append(all, c), c
		}
		c.words, c.end = append(c.words, label), max(c.end, word.End)
	}
	for i, c := range all {
		limit := duration
		if i+1 < len(all) {
			limit = all[i+1].start
		}
		c.end = max(c.end, min(c.start+cueLeastSeconds, limit))
	}
	return all
}

func (c *cue) takes(word Interval, label string) bool {
	last, _ := utf8.DecodeLastRuneInString(c.words[len(c.words)-1])
	if word.Start-c.end >= cuePauseSeconds || word.End-c.start > cueSeconds || strings.ContainsRune(".?!。？！", last) {
		return false
	}
	_, longest := wrap(append(c.words, label))
	return longest <= cueLineLength
}

// wrap sets words on one line or, if that is too long, on two of like length.
func wrap(words []string) (text string, longest int) {
	text = strings.Join(words, " ")
	total := utf8.RuneCountInString(text)
	if total <= cueLineLength {
		return text, total
	}
	longest, first, best := total, -1, 0
	for i, word := range words[:len(words)-1] {
		first += 1 + utf8.RuneCountInString(word)
		if length := max(first, total-first-1); length < longest {
			longest, best = length, i+1
		}
	}
	if best > 0 {
		text = strings.Join(words[:best], " ") + "\n" + strings.Join(words[best:], " ")
	}
	return text, longest
}

func writeSubtitles(out *bytes.Buffer, a *Annotation, f Format) error {
	words, err := a.firstOf(WordTier)
	// SRT has no escapes, so what a player would take for markup becomes a look-alike.
	escape, point := strings.NewReplacer("<", "‹", ">", "›", "{", "(", "}", ")"), ","
	if f == WebVTT {
		escape, point = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;"), "."
		out.WriteString("WEBVTT\n\n")
	}
	clock := func(ms int64) string {
		return fmt.Sprintf("%02d:%02d:%02d%s%03d", ms/3600000, ms/60000%60, ms/1000%60, point, ms%1000)
	}
	for i, c := range cues(words, a.Duration) {
		start := max(0, units(c.start, 1000))
		fmt.Fprintf(out, "%d\n%s --> %s\n", i+1, clock(start), clock(max(start+1, units(c.end, 1000))))
		if f == WebVTT && c.speaker != "" {
			fmt.Fprintf(out, "<v %s>", escape.Replace(oneLine(c.speaker)))
		}
		text, _ := wrap(c.words)
		out.WriteString(escape.Replace(text) + "\n\n")
	}
	return err
}
