package annotation

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

// SubtitleFormat returns SRT or WebVTT for the content of a file that [Retime] takes.
func SubtitleFormat(subtitles []byte, o Options) (Format, error) {
	switch text, err := textfile.Encoding(o.Encoding).Decode(subtitles); {
	case err != nil:
		return "", err
	case opensAsWebVTT(text):
		return WebVTT, nil
	case opensAsSRT(strings.TrimSpace(text)):
		return SRT, nil
	}
	return "", fault.Remedy(errors.New("only SRT and WebVTT subtitles can be given new times"), "make new ones from this text", "leave out --retime")
}

// Retime writes subtitles, the content of an SRT or WebVTT file, with the times
// of a, which is the result of aligning their text. All else stays as it is, but
// that the encoding becomes UTF-8. Cues in which nothing was heard share the
// pause between their neighbours. A text that does not match the audio is refused.
func Retime(w io.Writer, subtitles []byte, a *Annotation, o Options) error {
	format, err := SubtitleFormat(subtitles, o)
	if err != nil {
		return err
	}
	text, _ := textfile.Encoding(o.Encoding).Decode(subtitles) // as just now
	f, err := parseCaptions(text)
	switch {
	case err != nil:
		return err
	case f.document().WholeText() != a.Text:
		return errors.New("the alignment is not one of these subtitles' words")
	case a.Match < 0.5 && slices.ContainsFunc(a.Warnings, func(w Warning) bool { return w.Kind == Mismatch }):
		return fault.Remedy(errors.New("the subtitles are not the words that are spoken, as translated ones are not, so new times would be wrong"),
			"retime subtitles in the language of the speech, or shift these in a subtitle editor", "")
	}
	r := retimer{a.Text, spoken(slices.Concat(a.Words(), a.Marks()))}
	slices.SortStableFunc(r.said, func(a, b Interval) int { return a.From - b.From })
	cues := r.cues(f.cues)
	schedule(cues, a.Duration)
	point, at := map[Format]string{SRT: ",", WebVTT: "."}[format], 0
	for i, old := range f.cues {
		start, end := cues[i].milliseconds()
		timing := f.lines[old.timing]
		times := cueTiming().FindStringSubmatchIndex(timing)
		f.lines[old.timing] = timing[:times[2]] + clock(start, point) + timing[times[3]:times[4]] + clock(end, point) + timing[times[5]:]
		for _, line := range old.lines {
			f.lines[line.at] = r.restamp(line.raw, at, start, end)
			if !line.carried {
				at += len(line.text) + 1
			}
		}
	}
	_, err = io.WriteString(w, likeOriginal(f.lines, subtitles))
	return err
}

// A retimer has the text of all captions, and its words and marks in order.
type retimer struct {
	text string
	said []Interval
}

// from returns the words and marks that end after a byte of the text.
func (r retimer) from(at int) []Interval {
	return r.said[sort.Search(len(r.said), func(i int) bool { return r.said[i].To > at }):]
}

// past returns where the text of some markup ends, if it begins at a byte.
func (r retimer) past(at int, raw string) int {
	for left := len(strings.ReplaceAll(withoutMarkup(raw), " ", "")); left > 0 && at < len(r.text); at++ {
		if r.text[at] != ' ' && r.text[at] != '\n' {
			left--
		}
	}
	return at
}

// cues gives each caption the times of its words. Those that repeat a line have the words that they pick out.
func (r retimer) cues(captions []caption) (cues []*cue) {
	shownFrom, shownTo, from := 0, 0, 0
	for i, c := range captions {
		if !c.repeats {
			shownFrom = shownTo
		}
		for _, line := range c.lines {
			if !line.carried {
				shownTo += len(line.text) + 1
			}
		}
		to := shownTo
		if raw := c.raw(); i+1 < len(captions) && captions[i+1].repeats {
			to = min(max(from, r.past(shownFrom, raw[:max(0, strings.LastIndexAny(raw, "<{"))])), to)
		}
		var pieces []piece
		for own := r.from(from); len(own) > 0 && own[0].From < to; own = own[1:] {
			pieces = append(pieces, piece{start: own[0].Start, end: own[0].End})
		}
		cues, from = append(cues, newCue(pieces, 0)), to
	}
	return cues
}

// restamp gives each time within a line, which begins at a byte of the text, that of the word after it.
func (r retimer) restamp(line string, at int, start, end int64) string {
	var out strings.Builder
	copied := 0
	for _, stamp := range cueStamp().FindAllStringIndex(line, -1) {
		at = r.past(at, line[copied:stamp[0]])
		next := end
		if after := r.from(at); len(after) > 0 {
			next = units(after[0].Start, 1000)
		}
		start = min(max(next, start+1), end-1)
		out.WriteString(line[copied:stamp[0]] + "<" + clock(start, ".") + ">")
		copied = stamp[1]
	}
	return out.String() + line[copied:]
}

// likeOriginal restores the line ends and the byte-order mark that decoding took away.
func likeOriginal(lines []string, original []byte) string {
	if old := bytes.Split(original, []byte("\n")); len(old) == len(lines) {
		for i := range lines { // ffmpeg mixes the two kinds
			if bytes.HasSuffix(bytes.Trim(old[i], "\x00"), []byte("\r")) {
				lines[i] += "\r"
			}
		}
	}
	text := strings.Join(lines, "\n")
	if bytes.HasPrefix(original, []byte("\uFEFF")) {
		text = "\uFEFF" + text
	}
	return text
}
