// Subtitles as transcripts: SRT, WebVTT and SubStation. Their times are made
// for reading and are often a second off the speech, so only their text is used.

package annotation

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	// maxCaptionLines is far more than a screen holds.
	maxCaptionLines = 100
	// flashSeconds is too short to say anything in: such a cue only scrolls.
	flashSeconds = 0.05
	// rollGapSeconds is the longest that the screen is empty while lines roll.
	rollGapSeconds = 0.25
)

// captions is a file of subtitles. It keeps each line's place, so that it can be written again with other times.
type captions struct {
	lines    []string // all of them, as written
	cues     []caption
	language string // as YouTube's header states it
}

// caption is what is shown between two times.
type caption struct {
	timing     int // the place of the line with the times
	start, end float64
	lines      []captionLine // but for blank ones
	repeats    bool          // it shows the text of the one before, with another word picked out
}

type captionLine struct {
	at               int
	raw, text, voice string
	carried          bool // it comes from the caption before, and is not said again
}

const clockPattern = `\d+:\d+(?::\d+)?(?:[.,]\d+)?`

var (
	cueTiming     = textfile.Pattern(`^\s*(` + clockPattern + `)\s*-->\s*(` + clockPattern + `)`)
	cueStamp      = textfile.Pattern(`<` + clockPattern + `>`)
	damagedTiming = opens(`^\s*-?\d+:\d[\d:.,\s]*[-–—]+\s*>`)
	cueVoice      = textfile.Pattern(`<v(?:\.[^\s<>]*)?[\s\x{a0}]([^<>]*)>`)
	cueLineBreak  = textfile.Pattern(`(?i)<br\s*/?>|\\[Nh]`)
	// Other text in angle brackets, such as <unk>, is a transcriber's mark.
	cueMarkup = textfile.Pattern(`(?i)<rt>[^<]*|</[a-z][^<>]*>|<(?:[bcipsuv]|em|strong|font|span|lang|ruby)(?:[.\s\x{a0}][^<>]*)?>|<` + clockPattern + `>|\{\\[^{}]*\}`)
	// In SubStation all braces are markup, and \p1 opens a drawing.
	subStationMarkup = textfile.Pattern(`\{[^{}]*\\p[1-9][^{}]*\}[^{]*|\{[^{}]*\}`)

	opensAsSRT        = opens(`^([^\n]*\n){0,4}[ \t]*` + clockPattern + `\s*-->\s*` + clockPattern)
	opensAsSubStation = opens(`(?im)\A(;.*\s*)*\[(Script Info|Events|V4\+? Styles)\]|^Dialogue:[^,]*,\d+:\d\d:`)
)

func opensAsWebVTT(head string) bool { return strings.HasPrefix(strings.TrimSpace(head), "WEBVTT") }

func readCaptions(text string, _ Options) (recordings, error) {
	f, err := parseCaptions(text)
	if err != nil {
		return nil, err
	}
	// Teams exports the times of a cue, with neither WebVTT's header nor SRT's commas, and then a line for the speaker.
	if !opensAsWebVTT(text) && !slices.ContainsFunc(f.cues, func(c caption) bool {
		return len(c.lines) < 2 || !strings.Contains(f.lines[c.timing], ".") || c.timing > 0 && isTime(f.lines[c.timing-1])
	}) {
		return nil, errNotItsFormat
	}
	return one(f.document(), nil)
}

// document has a turn for each voice of each caption.
func (f *captions) document() *Annotation {
	a := &Annotation{Turns: []Turn{}, Language: languageCode(f.language)}
	voice := ""
	for _, c := range f.cues {
		isOpen := false
		for _, line := range c.lines {
			voice = cmp.Or(line.voice, voice)
			if last := len(a.Turns) - 1; !line.carried && isOpen && a.Turns[last].Speaker == voice {
				a.Turns[last].Text += "\n" + line.text
			} else if !line.carried {
				a.Turns, isOpen = append(a.Turns, Turn{Speaker: voice, Text: line.text}), true
			}
		}
	}
	return a
}

// readSubStation takes the events in order of time. Those with the same times,
// such as a line and its translation, are one caption, and a line on two layers counts once.
func readSubStation(text string, _ Options) (recordings, error) {
	if !opensAsSubStation(strings.TrimSpace(text)) {
		return nil, errNotItsFormat
	}
	columns := textfile.Header(strings.Fields("layer start end style name marginl marginr marginv effect text"))
	f, byTimes := &captions{}, map[[2]float64]int{}
	for number, line := range textfile.Lines(text) {
		kind, fields, _ := strings.Cut(line, ":")
		if names := textfile.HeaderOf(textfile.Row{Cells: strings.SplitN(fields, ",", 32)}); strings.EqualFold(kind, "Format") && names.Column("text") >= 0 {
			columns = names
		} else if !strings.EqualFold(kind, "Dialogue") {
			continue
		} else if err := f.addEvent(columns, textfile.Row{Cells: strings.SplitN(fields, ",", len(columns))}, byTimes); err != nil {
			return nil, atLine(number, "%w", err)
		}
	}
	slices.SortStableFunc(f.cues, func(a, b caption) int { return cmp.Compare(a.start, b.start) })
	f.markCarried()
	return one(f.document(), nil)
}

func (f *captions) addEvent(columns textfile.Header, event textfile.Row, byTimes map[[2]float64]int) error {
	start, startErr := textfile.Seconds(event.Cell(columns.Column("start")))
	end, endErr := textfile.Seconds(event.Cell(columns.Column("end")))
	if len(event.Cells) < len(columns) || cmp.Or(startErr, endErr) != nil {
		return errors.New("it lacks the times or other fields that the line \"Format:\" lists; save the subtitles again")
	}
	if _, seen := byTimes[[2]float64{start, end}]; !seen {
		byTimes[[2]float64{start, end}] = len(f.cues)
		f.cues = append(f.cues, caption{start: start, end: end})
	}
	c, raw := &f.cues[byTimes[[2]float64{start, end}]], event.Cell(columns.Column("text"))
	earlier := c.lines
	for text := range strings.SplitSeq(strings.NewReplacer(`\n`, " ", `\h`, " ").Replace(subStationMarkup().ReplaceAllString(raw, "")), `\N`) {
		line := captionLine{raw: raw, text: oneLine(text), voice: event.Cell(columns.Column("name", "actor"))}
		if line.text != "" && !slices.ContainsFunc(earlier, line.hasSameText) {
			c.lines = append(c.lines, line)
		}
	}
	return c.checkLength()
}

func (c caption) checkLength() error {
	if len(c.lines) > maxCaptionLines {
		return fmt.Errorf("a cue has at most %d lines; give these times of their own", maxCaptionLines)
	}
	return nil
}

// parseCaptions reads SRT or WebVTT. As players do, it takes all that lies between
// two lines of times for the first one's text, but for comments and the second's name.
func parseCaptions(text string) (*captions, error) {
	f := &captions{lines: strings.Split(text, "\n")}
	isWebVTT, inComment := opensAsWebVTT(text), false
	for at, line := range f.lines {
		switch times := f.times(at); {
		case times != nil && isTime(times[1]) && isTime(times[2]):
			start, _ := textfile.Seconds(times[1])
			end, _ := textfile.Seconds(times[2])
			f.cues, inComment = append(f.cues, caption{timing: at, start: start, end: end}), false
		case f.isBlank(at):
			inComment = false
		case inComment || isWebVTT && f.isBlank(at-1) && isAmong(strings.Fields(line)[0], "NOTE STYLE REGION"):
			inComment = true
		case strings.Contains(line, ">") && damagedTiming(line):
			return nil, atLine(at+1, "%.60q is not a cue's times, such as 00:00:01,200 --> 00:00:02,900", line)
		case len(f.cues) == 0 && isWebVTT && strings.HasPrefix(line, "Language:"):
			f.language = strings.TrimPrefix(line, "Language:")
		case len(f.cues) > 0 && !f.namesCue(at):
			c, said := &f.cues[len(f.cues)-1], captionLine{at: at, raw: line, text: withoutMarkup(line)}
			if tag := cueVoice().FindStringSubmatch(line); tag != nil {
				said.voice = withoutMarkup(tag[1])
			}
			if said.text != "" {
				c.lines = append(c.lines, said)
			}
			if err := c.checkLength(); err != nil {
				return nil, atLine(at+1, "%w", err)
			}
		}
	}
	f.markCarried()
	return f, nil
}

func (f *captions) times(at int) []string {
	if at == len(f.lines) || !strings.Contains(f.lines[at], "-->") {
		return nil
	}
	return cueTiming().FindStringSubmatch(f.lines[at])
}

func (f *captions) isBlank(at int) bool { return at < 0 || strings.TrimSpace(f.lines[at]) == "" }

// namesCue reports whether a line is the number or name of the cue below it.
func (f *captions) namesCue(at int) bool {
	below := at + 1
	isNumber := strings.Trim(f.lines[at], "0123456789 \t") == ""
	if isNumber && f.isBlank(at-1) && len(f.cues[len(f.cues)-1].lines) > 0 {
		for below < len(f.lines) && f.isBlank(below) { // a file may be spaced out, or cut off here
			below++
		}
		if below == len(f.lines) {
			return true
		}
	}
	return (isNumber || f.isBlank(at-1)) && f.times(below) != nil
}

// withoutMarkup leaves no space for a tag: one may stand inside a word.
func withoutMarkup(line string) string {
	if strings.ContainsAny(line, `<\`) {
		line = cueMarkup().ReplaceAllString(cueLineBreak().ReplaceAllString(line, " "), "")
	}
	return oneLine(html.UnescapeString(line))
}

// markCarried finds the lines that are only shown again: to roll them up, to add words
// to them, or to pick out each word in turn. The same happens by chance when
// a line is said twice, so it counts only if a third of the captions do it.
func (f *captions) markCarried() {
	carried := map[int]int{} // lines, by caption
	first := ""              // a line's markup when it came up; if that returns, it is said again
	for i, c := range f.cues {
		if i > 0 && c.raw() != f.cues[i-1].raw() && c.raw() != first && slices.EqualFunc(f.cues[i-1].lines, c.lines, captionLine.hasSameText) && !c.isFlash() {
			carried[i] = -1
		} else if first = ""; i > 0 && c.overlap(f.cues[i-1]) > 0 {
			carried[i] = c.overlap(f.cues[i-1])
		}
		if first == "" && strings.ContainsAny(c.raw(), "<{") {
			first = c.raw()
		}
	}
	if 3*len(carried) < max(1, len(f.cues)) || len(carried) == 1 && len(f.cues[len(f.cues)-1].lines) == 1 {
		return
	}
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(carried))) {
		c, before, count := &f.cues[i], f.cues[i-1].lines, carried[i]
		if count < 0 {
			c.repeats, count = true, len(c.lines)
		}
		for n, old := range before[len(before)-count:] {
			added, grew := strings.CutPrefix(c.lines[n].text, old.text+" ")
			c.lines[n].text, c.lines[n].carried = added, !grew
		}
	}
}

// overlap counts the lines with which c opens and before ends. The last may have
// grown. One that brings nothing new is said again, unless it scrolls lines away.
func (c caption) overlap(before caption) int {
	follows := c.start-before.end <= rollGapSeconds
	scrolls := c.isFlash() || follows && len(c.lines) < len(before.lines)
	for count := min(len(before.lines), len(c.lines)); count > 0; count-- {
		kept := before.lines[len(before.lines)-count:]
		old, last := kept[count-1], c.lines[count-1]
		isSaid := old.raw != last.raw && cueStamp().MatchString(last.raw) // its words have times of their own
		isShown := old.hasSameText(last) && (scrolls || count < len(c.lines)) || follows && strings.HasPrefix(last.text, old.text+" ")
		if isShown && !isSaid && slices.EqualFunc(kept[:count-1], c.lines[:count-1], captionLine.hasSameText) {
			return count
		}
	}
	return 0
}

func (l captionLine) hasSameText(other captionLine) bool {
	return strings.EqualFold(norm.NFC.String(l.text), norm.NFC.String(other.text)) // capitals may pick a word out
}

func (c caption) isFlash() bool { return c.end-c.start <= flashSeconds }

func (c caption) raw() (all string) {
	for _, line := range c.lines {
		all += line.raw + " "
	}
	return all
}
