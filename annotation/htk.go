// HTK's label files: a line of "start end label [score] [word [score]]", with
// times in units of 100 ns. A master label file (MLF) holds many, each under a
// quoted name and closed by a full stop. Two other kinds of file are also
// named .lab: lines of "start end label" in seconds, and xlabel's, which
// Festival and the Buckeye corpus use, with a header and then lines of "end colour label".

package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	htkUnitsPerSecond = 1e7
	mlfMagic          = "#!MLF!#"
)

var (
	opensAsXlabel = opens(`^\s*([^\n]*\n){0,20}?#\s*\n\s*[\d.,]+\s+\d+\s`)

	htkQuoted    = textfile.Pattern(`^("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')(?:\s+|$)`)
	quotedEscape = textfile.Pattern(`\\(.)`)
	bareEscape   = strings.NewReplacer(`\'`, `'`, `\"`, `"`)
	octalEscape  = textfile.Pattern(`\\\\|\\[23][0-7][0-7]`)
	// Buckeye marks its pauses and a transcription's edges, and wraps words that are laughed or drawn out.
	buckeyeMark  = textfile.Pattern(`^(?:<SIL>|\{[BE]_TRANS\}|<(?:LAUGH|NOISE|VOCNOISE|EXT|HES)[-_](.+)>)$`)
	buckeyeNoise = textfile.Pattern(`^(IVER|VOCNOISE|NOISE|LAUGH|UNKNOWN)\b.*`) // among its phones
)

func opensAsMLF(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), mlfMagic) }

// opensAsLab recognises Audacity's export by one line, and other times by three
// lines that follow one another, since prose may open with numbers.
func opensAsLab(head string) bool {
	const enough, leastSamples = 3, 80
	lines, _ := timedLines(head)
	count, reached := 0, 0.0
	for _, l := range lines {
		if l.audacity {
			return true
		} else if textfile.IsNumber(l.rest) || !l.inSeconds() && l.end-l.start < leastSamples || l.start < reached || l.end <= l.start {
			break
		}
		count, reached = count+1, l.end
	}
	return count >= enough || opensAsXlabel(head)
}

func readLab(text string, o Options) (recordings, error) {
	// HTK writes the bytes outside ASCII as octal escapes.
	text, err := textfile.Encoding(o.Encoding).Decode(octalEscape().ReplaceAllFunc([]byte(text), func(escape []byte) []byte {
		if value, err := strconv.ParseUint(string(escape[1:]), 8, 8); err == nil {
			return []byte{byte(value)}
		}
		return escape
	}))
	labels := labelSet{}
	switch {
	case err != nil:
	case opensAsMLF(text):
		err = labels.addMLF(text)
	case opensAsXlabel(text[:min(len(text), headBytes)]):
		err = labels.addXlabel(text)
	default:
		lines, damage := timedLines(text)
		if isProse(lines) {
			return nil, errNotItsFormat
		}
		err = cmp.Or(damage, labels.addHTK("", lines))
	}
	return labels.recordings(o, PhoneTier), err
}

func readMLF(text string, o Options) (recordings, error) {
	if !opensAsMLF(text) {
		return nil, fmt.Errorf("it is not a master label file, which begins with %s", mlfMagic)
	}
	return readLab(text, o)
}

// isProse reports whether lines only happen to open with two numbers, as
// "1984 2001 were good years" does, or a string of digits.
func isProse(lines []timedLine) bool {
	if len(lines) == 1 && !lines[0].inSeconds() {
		return lines[0].end-lines[0].start < htkUnitsPerSecond/10
	}
	isLabel := func(l timedLine) bool {
		return l.inSeconds() || !textfile.IsNumber(l.rest) && !strings.Contains(l.rest, " ")
	}
	return !slices.ContainsFunc(lines, isLabel) && isTooBrief(lines)
}

// isTooBrief reports whether no label would last 10 ms in HTK's units.
func isTooBrief(lines []timedLine) bool {
	return !slices.ContainsFunc(lines, func(l timedLine) bool { return l.end-l.start >= htkUnitsPerSecond/100 })
}

func (s labelSet) addXlabel(text string) (err error) {
	inHeader, start := true, 0.0
	for number, line := range textfile.Lines(text) {
		l, ok := parseTimedLine(number, line)
		if inHeader {
			inHeader = line != "#"
			continue
		} else if !ok {
			return atLine(number, "%.40q is not an end, a colour and a label", line)
		}
		label, _, _ := strings.Cut(l.rest, ";")
		label = buckeyeNoise().ReplaceAllString(buckeyeMark().ReplaceAllString(strings.TrimSpace(label), "$1"), "spn")
		err = cmp.Or(err, s.add("", Tier{}, Interval{Label: label, Start: min(start, l.start), End: l.start}, number))
		start = l.start
	}
	return err
}

func (s labelSet) addMLF(text string) (err error) {
	var lines []timedLine
	name, open := "", false
	for number, line := range textfile.Lines(text) {
		switch l, isTimed := parseTimedLine(number, line); {
		case !open && line == mlfMagic: // joined files repeat it
		case !open:
			pattern, rest := cutHTKString(line)
			if !strings.Contains(pattern, "/") { // a Windows path, whose backslashes are no escapes
				pattern = strings.ReplaceAll(strings.Trim(line, `"`), `\`, "/")
			}
			name, open, lines = strings.TrimLeft(path.Clean(strings.TrimSuffix(pattern, path.Ext(pattern))), "*/"), true, nil
			if rest != "" {
				return atLine(number, `%.40q is not a recording's name, such as "*/a.lab"`, line)
			} else if s[name] != nil {
				return atLine(number, "the recording %.40q comes a second time; keep one", name)
			}
			s[name] = &tierSet{}
		case line == ".":
			open, err = false, cmp.Or(err, s.addHTK(name, lines))
		case isTimed:
			lines = append(lines, l)
		case len(s) == 1 && lines == nil:
			return ErrUntimed
		default:
			return notTimed(number, line)
		}
	}
	if open {
		return fmt.Errorf("the recording %.40q is not closed by a line with a full stop; the file may be cut off", name)
	}
	return err
}

// addHTK adds a tier without a name, or words and phones. Seconds have fractions, or are small.
func (s labelSet) addHTK(recording string, lines []timedLine) (err error) {
	const longestWholeSeconds = 1000
	isHTK := !slices.ContainsFunc(lines, timedLine.inSeconds) && slices.ContainsFunc(lines, func(l timedLine) bool { return l.end > longestWholeSeconds })
	if isHTK && isTooBrief(lines) {
		return atLine(lines[0].number, "the times are too small for HTK's units of 100 ns; if they count samples, name the file .phn")
	}
	var words []Interval
	for _, l := range lines {
		i, word := Interval{Label: l.rest, Start: l.start, End: l.end}, ""
		if isHTK {
			i.Start, i.End = l.start/htkUnitsPerSecond, l.end/htkUnitsPerSecond
			i.Label, word = splitLevels(l.rest)
		}
		if word != "" {
			words = append(words, Interval{Label: word, Start: i.Start, End: i.End})
		} else if last := len(words) - 1; last >= 0 && !phone.IsSilence(i.Label) {
			words[last].End = max(words[last].End, i.End)
		}
		err = cmp.Or(err, s.add(recording, Tier{}, i, l.number))
	}
	if words != nil && err == nil {
		s[recording].list = []Tier{{Name: WordTier, Intervals: words}, {Name: PhoneTier, Intervals: s[recording].list[0].Intervals}}
	}
	return err
}

// splitLevels reads "label [score] [word [score]]". What does not fit that,
// or starts with a word where a phone should be, is one label with spaces.
func splitLevels(text string) (label, word string) {
	skipScore := func(text string) string {
		if field, rest := textfile.CutField(text); textfile.IsNumber(field) {
			return rest
		}
		return text
	}
	label, rest := cutHTKString(text)
	word, rest = cutHTKString(skipScore(rest))
	if skipScore(rest) != "" || word != "" && isWordLike(label) {
		return text, ""
	}
	return label, word
}

// cutHTKString takes one field off text. It may be quoted. Outside quotes most
// backslashes are kept, because X-SAMPA has them.
func cutHTKString(text string) (field, rest string) {
	if match := htkQuoted().FindStringSubmatch(text); match != nil {
		return quotedEscape().ReplaceAllString(match[1][1:len(match[1])-1], "$1"), text[len(match[0]):]
	}
	field, rest = textfile.CutField(text)
	return bareEscape.Replace(field), rest
}

func quoteHTK(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(oneLine(text), `\`, `\\`), `"`, `\"`) + `"`
}

func htkField(label string) string {
	if textfile.IsNumber(label) || label != oneField(label) || strings.Contains(label, `\`) || label[0] == '"' || label[0] == '\'' {
		return quoteHTK(label)
	}
	return label
}

// writeLab writes phones, with each word beside its first phone as HVite does.
func writeLab(out *bytes.Buffer, a *Annotation, o Options) error {
	intervals, err := o.chosen(a, PhoneTier, WordTier)
	words := map[string][]Interval{}
	if o.Tier == "" && len(spoken(a.Phones())) > 0 {
		for _, word := range spoken(a.Words()) {
			words[word.Speaker] = append(words[word.Speaker], word)
		}
	}
	for _, i := range intervals {
		fmt.Fprintf(out, "%d %d %s", units(i.Start, htkUnitsPerSecond), units(i.End, htkUnitsPerSecond), htkField(i.Label))
		if left := words[i.Speaker]; len(left) > 0 && left[0].Start < (i.Start+i.End)/2 {
			out.WriteString(" " + htkField(left[0].Label))
			words[i.Speaker] = left[1:]
		}
		out.WriteByte('\n')
	}
	return err
}

func writeMLF(out *bytes.Buffer, a *Annotation, o Options) error {
	fmt.Fprintf(out, "%s\n%s\n", mlfMagic, quoteHTK("*/"+o.Name+".lab"))
	err := writeLab(out, a, o)
	out.WriteString(".\n")
	return err
}
