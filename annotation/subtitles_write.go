// SRT, WebVTT, and the LRC of lyrics.

package annotation

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// milliseconds returns a cue's times, of which the second is the later.
func (c *cue) milliseconds() (start, end int64) {
	start = max(0, units(c.start, 1000))
	return start, max(start+1, units(c.end, 1000))
}

func clock(ms int64, point string) string {
	return fmt.Sprintf("%02d:%02d:%02d%s%03d", ms/3600000, ms/60000%60, ms/1000%60, point, ms%1000)
}

// text sets a cue, with what show makes of each piece.
func (c *cue) text(show func(piece) string) string {
	var text strings.Builder
	for i, p := range c.pieces {
		if i > 0 && i == c.second {
			text.WriteByte('\n')
		} else if i > 0 && p.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(show(p))
	}
	return text.String()
}

func asTyped(p piece) string { return printable(p.text) }

func writeSRT(out *bytes.Buffer, a *Annotation, o Options) error {
	t, err := newTypesetter(a, o)
	if err != nil {
		return err
	}
	// SRT has no escapes, so what a player would take for markup becomes a look-alike.
	markup := regexp.MustCompile(`</?[A-Za-z][^>]*>?|<\s+/?(?i:[bisu]|font)\b[^>]*>|-->|\{(?:\\|[A-Za-z]:)[^}]*\}?|\\[Nnh]`)
	lookAlike := strings.NewReplacer("<", "‹", ">", "›", "{", "(", "}", ")", `\`, "⧵")
	for i, c := range t.cues(a.passages(), a.Duration) {
		start, end := c.milliseconds()
		text := markup.ReplaceAllStringFunc(c.text(asTyped), lookAlike.Replace)
		fmt.Fprintf(out, "%d\n%s --> %s\n%s\n\n", i+1, clock(start, ","), clock(end, ","), text)
	}
	return nil
}

func writeWebVTT(out *bytes.Buffer, a *Annotation, o Options) error {
	t, err := newTypesetter(a, o)
	if err != nil {
		return err
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	out.WriteString("WEBVTT\n\n")
	for i, c := range t.cues(a.passages(), a.Duration) {
		start, end := c.milliseconds()
		fmt.Fprintf(out, "%d\n%s --> %s\n", i+1, clock(start, "."), clock(end, "."))
		if c.speaker != "" {
			fmt.Fprintf(out, "<v %s>", escape.Replace(printable(c.speaker)))
		}
		latest := start
		out.WriteString(c.text(func(p piece) string {
			text := escape.Replace(asTyped(p))
			// The times within a cue must rise, and lie strictly between its own.
			if at := units(p.start, 1000); o.WordTimes && p.isTimed() && at > latest && at < end {
				latest = at
				return "<" + clock(at, ".") + ">" + text
			}
			return text
		}) + "\n\n")
	}
	return nil
}

// writeLRC writes a line for each cue, and an empty one where a long pause begins.
func writeLRC(out *bytes.Buffer, a *Annotation, o Options) error {
	t, err := newTypesetter(a, o)
	if err != nil {
		return err
	}
	t.wholeLines = true
	stamp := func(seconds float64) string {
		hundredths := max(0, units(seconds, 100))
		return fmt.Sprintf("%02d:%02d.%02d", hundredths/6000, hundredths/100%60, hundredths%100)
	}
	// Nor has LRC escapes.
	tag := regexp.MustCompile(`\[\w*:[^\]]*\]?|<\d+:[^>]*>?`)
	lookAlike := strings.NewReplacer("<", "‹", ">", "›", "[", "(", "]", ")")
	cues := t.cues(a.passages(), a.Duration)
	for i, c := range cues {
		c.second = 0
		var latest piece
		text := c.text(func(p piece) string {
			text := tag.ReplaceAllStringFunc(asTyped(p), lookAlike.Replace)
			if o.WordTimes && p.isTimed() && p.end > latest.end {
				latest = p
				return "<" + stamp(p.start) + ">" + text
			}
			return text
		})
		if latest.isTimed() {
			text += " <" + stamp(latest.end) + ">"
		}
		fmt.Fprintf(out, "[%s]%s\n", stamp(c.start), text)
		if i+1 == len(cues) || cues[i+1].start-c.end >= cueLeastSeconds {
			fmt.Fprintf(out, "[%s]\n", stamp(c.end))
		}
	}
	return nil
}
