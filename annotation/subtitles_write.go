// When cues are shown, and how SRT, WebVTT and the LRC of lyrics say so.

package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// schedule gives times to the cues in which nothing was heard, lets short ones
// stay up, and returns all in order of start.
func schedule(cues []*cue, duration float64) []*cue {
	for from := 0; from < len(cues); from++ {
		to := from
		for to < len(cues) && !cues[to].isTimed() {
			to++
		}
		if to > from {
			fitBetween(cues, from, to, duration)
		}
		from = to
	}
	sorted := slices.SortedStableFunc(slices.Values(cues), func(a, b *cue) int { return cmp.Compare(a.start, b.start) })
	for i, c := range sorted {
		limit := duration
		if i+1 < len(sorted) {
			limit = sorted[i+1].start
		}
		c.end = max(c.end, min(c.start+cueLeastSeconds, limit))
	}
	return sorted
}

// fitBetween shares the pause among the cues from from to to. If there is next
// to none, a neighbour gives up a little of its time, so that no text is lost.
func fitBetween(cues []*cue, from, to int, duration float64) {
	const leastSeconds, mostSeconds = 0.01, 3.0
	count := float64(to - from)
	start, end := 0.0, duration
	if from > 0 {
		start = cues[from-1].end
	}
	if to < len(cues) {
		end = cues[to].start
	}
	end = max(start, end)
	if lack := count*leastSeconds - (end - start); lack > 0 && from > 0 {
		start -= min(lack, (start-cues[from-1].start)/2)
		cues[from-1].end = start
	} else if lack > 0 && to < len(cues) {
		end += min(lack, (cues[to].end-end)/2)
		cues[to].start = end
	}
	share := (end - start) / count
	for i, c := range cues[from:to] {
		c.start = start + share*float64(i)
		c.end = c.start + min(share, mostSeconds)
	}
}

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
	cues, err := typeset(a, o, false)
	// SRT has no escapes, so what a player would take for markup becomes a look-alike.
	markup := regexp.MustCompile(`</?[A-Za-z][^>]*>?|<\s+/?(?i:[bisu]|font)\b[^>]*>|-->|\{(?:\\|[A-Za-z]:)[^}]*\}?|\\[Nnh]`)
	lookAlike := strings.NewReplacer("<", "‹", ">", "›", "{", "(", "}", ")", `\`, "⧵")
	for i, c := range cues {
		start, end := c.milliseconds()
		text := markup.ReplaceAllStringFunc(c.text(asTyped), lookAlike.Replace)
		fmt.Fprintf(out, "%d\n%s --> %s\n%s\n\n", i+1, clock(start, ","), clock(end, ","), text)
	}
	return err
}

func writeWebVTT(out *bytes.Buffer, a *Annotation, o Options) error {
	cues, err := typeset(a, o, false)
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	out.WriteString("WEBVTT\n\n")
	for i, c := range cues {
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
	return err
}

// writeLRC writes a line for each cue, and an empty one where a long pause begins.
func writeLRC(out *bytes.Buffer, a *Annotation, o Options) error {
	cues, err := typeset(a, o, true)
	stamp := func(seconds float64) string {
		hundredths := max(0, units(seconds, 100))
		return fmt.Sprintf("%02d:%02d.%02d", hundredths/6000, hundredths/100%60, hundredths%100)
	}
	// Nor has LRC escapes.
	tag := regexp.MustCompile(`\[\w*:[^\]]*\]?|<\d+:[^>]*>?`)
	lookAlike := strings.NewReplacer("<", "‹", ">", "›", "[", "(", "]", ")")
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
	return err
}
