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
	"maps"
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
	// leastSamples is the least that two whole numbers differ by if they are times.
	leastSamples = 80
)

var (
	opensAsXlabel = opens(`^([^\n]*\n){0,20}?#\s*\n\s*[\d.,]+\s+\d+\s`)

	octalEscape  = textfile.Pattern(`\\\\|\\[23][0-7][0-7]`)
	quotedEscape = textfile.Pattern(`\\(.)`)
	bareEscape   = strings.NewReplacer(`\'`, `'`, `\"`, `"`)
	// Buckeye marks its pauses and a transcription's edges, and wraps words that are laughed or drawn out.
	buckeyeMark  = textfile.Pattern(`^(?:<SIL>|\{[BE]_TRANS\}|<(?:LAUGH|NOISE|VOCNOISE|EXT|HES)[-_](.+)>)$`)
	buckeyeNoise = textfile.Pattern(`^(IVER|VOCNOISE|NOISE|LAUGH|UNKNOWN)\b.*`) // among its phones
)

func opensAsMLF(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), mlfMagic) }

// opensAsLab recognises Audacity's export by one line, and other times by three
// lines that follow one another, since prose may open with numbers.
func opensAsLab(text string) bool {
	const enough = 3
	if opensAsXlabel(text) {
		return true
	}
	count, reached := 0, 0.0
	for number, line := range textfile.Lines(text) {
		l, ok := parseTimedLine(number, line)
		if count == 0 && isComment(line) {
			continue
		} else if ok && l.inSeconds {
			return true
		}
		isBrief := l.isWhole() && l.end-l.start < leastSamples
		if _, isNumber := textfile.Number(l.rest); !ok || isNumber || isBrief || l.start < reached || l.end <= l.start {
			return false
		}
		reached = l.end
		count++
		if count == enough {
			return true
		}
	}
	return false
}

func readMLF(text string, o Options) (recordings, error) {
	if !opensAsMLF(text) {
		return nil, fmt.Errorf("it is not a master label file, which begins with %s", mlfMagic)
	}
	return readHTK(text, o)
}

func readHTK(text string, o Options) (recordings, error) {
	// HTK writes the bytes outside ASCII as octal escapes.
	text, err := textfile.Encoding(o.Encoding).Decode(octalEscape().ReplaceAllFunc([]byte(text), func(escape []byte) []byte {
		if value, err := strconv.ParseUint(string(escape[1:]), 8, 8); err == nil {
			return []byte{byte(value)}
		}
		return escape
	}))
	if err != nil {
		return nil, err
	}
	var blocks map[string][]timedLine
	if opensAsMLF(text) {
		blocks, err = mlfBlocks(text)
	} else {
		var block []timedLine
		block, err = labLines(text)
		blocks = map[string][]timedLine{"": block}
	}
	if err != nil {
		return nil, err
	}
	all := recordings{}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		all[name], err = readBlock(blocks[name])
		if err != nil {
			return nil, err
		}
	}
	nameTiers(all, o, PhoneTier)
	return all, nil
}

func labLines(text string) ([]timedLine, error) {
	if opensAsXlabel(strings.TrimSpace(text[:min(len(text), headBytes)])) {
		return xlabelLines(text)
	}
	if all, timed := countTimed(text); 2*timed < all || all == 0 {
		return nil, errNotItsFormat
	}
	var block []timedLine
	var failure error
	for number, line := range textfile.Lines(text) {
		if l, ok := parseTimedLine(number, line); ok {
			block = append(block, l)
		} else if line != "." && line[0] != '\\' && !isComment(line) { // HTK's end mark, Audacity's frequencies, a comment
			failure = cmp.Or(failure, notTimed(number, line))
		}
	}
	if isProse(block) {
		return nil, errNotItsFormat
	}
	return block, failure
}

// isComment does not take a spreadsheet's #VALUE! in place of a time for one.
func isComment(line string) bool {
	_, rest, _ := strings.Cut(line, "\t")
	end, _ := textfile.CutField(rest)
	_, isTime := textfile.Number(end)
	return line[0] == '#' && !isTime
}

// isProse reports whether lines only happen to open with two numbers, as
// "1984 2001 were good years" does, or a string of digits.
func isProse(block []timedLine) bool {
	wordy := true
	for _, l := range block {
		if l.inSeconds || !l.isWhole() {
			return false
		}
		_, isNumber := textfile.Number(l.rest)
		wordy = wordy && (isNumber || strings.Contains(l.rest, " "))
	}
	if len(block) == 1 {
		return block[0].end-block[0].start < htkUnitsPerSecond/10
	}
	return wordy && isTooBrief(block)
}

func xlabelLines(text string) (block []timedLine, err error) {
	inHeader, start := true, 0.0
	for number, line := range textfile.Lines(text) {
		if inHeader {
			inHeader = line != "#"
			continue
		}
		l, ok := parseTimedLine(number, line)
		if !ok {
			return nil, atLine(number, "%.40q is not an end, a colour and a label", line)
		}
		label, _, _ := strings.Cut(l.rest, ";")
		label = buckeyeNoise().ReplaceAllString(buckeyeMark().ReplaceAllString(strings.TrimSpace(label), "$1"), "spn")
		block = append(block, timedLine{number: number, start: min(start, l.start), end: l.start, rest: label, inSeconds: true})
		start = l.start
	}
	return block, nil
}

func mlfBlocks(text string) (map[string][]timedLine, error) {
	blocks := map[string][]timedLine{}
	name, open := "", false
	for number, line := range textfile.Lines(text) {
		switch {
		case !open && line == mlfMagic: // joined files repeat it
		case !open:
			pattern, rest := cutHTKString(line)
			if rest != "" {
				return nil, atLine(number, `%.40q is not a recording's name, such as "*/a.lab"`, line)
			}
			if !strings.Contains(pattern, "/") { // a Windows path, whose backslashes are no escapes
				pattern = strings.ReplaceAll(strings.Trim(line, `"`), `\`, "/")
			}
			name, open = strings.TrimLeft(path.Clean(strings.TrimSuffix(pattern, path.Ext(pattern))), "*/"), true
			if _, seen := blocks[name]; seen {
				return nil, atLine(number, "the recording %.40q comes a second time; keep one", name)
			}
			blocks[name] = nil
		case line == ".":
			open = false
		default:
			l, ok := parseTimedLine(number, line)
			if !ok && len(blocks) == 1 && blocks[name] == nil {
				return nil, ErrUntimed
			} else if !ok {
				return nil, notTimed(number, line)
			}
			blocks[name] = append(blocks[name], l)
		}
	}
	if open {
		return nil, fmt.Errorf("the recording %.40q is not closed by a line with a full stop; the file may be cut off", name)
	}
	return blocks, nil
}

// inHTKUnits tells HTK's times from seconds, which have fractions or are small.
func inHTKUnits(block []timedLine) bool {
	const longestWholeSeconds = 1000
	return !slices.ContainsFunc(block, func(l timedLine) bool { return l.inSeconds || !l.isWhole() }) &&
		slices.ContainsFunc(block, func(l timedLine) bool { return l.end > longestWholeSeconds })
}

// isTooBrief reports whether no label would last 10 ms in HTK's units.
func isTooBrief(block []timedLine) bool {
	return !slices.ContainsFunc(block, func(l timedLine) bool { return l.end-l.start >= htkUnitsPerSecond/100 })
}

// readBlock returns a tier without a name, or words and phones.
func readBlock(block []timedLine) (*Annotation, error) {
	isHTK, unitsPerSecond := inHTKUnits(block), 1.0
	if isHTK {
		unitsPerSecond = htkUnitsPerSecond
		if isTooBrief(block) {
			return nil, atLine(block[0].number, "the times are too small for HTK's units of 100 ns; if they count samples, name the file .phn")
		}
	}
	var labels, words []Interval
	inWord := false
	for _, l := range block {
		label, word := l.rest, ""
		if isHTK {
			label, word = splitLevels(l.rest)
		}
		interval, err := l.interval(label, unitsPerSecond)
		if err != nil {
			return nil, err
		}
		labels = append(labels, interval)
		if word != "" {
			interval.Label, inWord = word, true
			words = append(words, interval)
		} else if inWord && !phone.IsSilence(label) {
			last := &words[len(words)-1]
			last.End = max(last.End, interval.End)
		}
	}
	if words == nil {
		return fromTiers(Tier{Intervals: labels}), nil
	}
	return fromTiers(Tier{Name: WordTier, Intervals: words}, Tier{Name: PhoneTier, Intervals: labels}), nil
}

// splitLevels reads "label [score] [word [score]]". What does not fit that,
// or starts with a word where a phone should be, is one label with spaces.
func splitLevels(text string) (label, word string) {
	skipScore := func(text string) string {
		field, rest := textfile.CutField(text)
		if _, ok := textfile.Number(field); ok {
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
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		for end := 1; end < len(text); end++ {
			if text[end] == '\\' {
				end++
			} else if text[end] == text[0] {
				if touching, rest := textfile.CutField(text[end+1:]); touching == "" {
					return quotedEscape().ReplaceAllString(text[1:end], "$1"), rest
				}
				break
			}
		}
	}
	field, rest = textfile.CutField(text)
	return bareEscape.Replace(field), rest
}

func quoteHTK(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(oneLine(text), `\`, `\\`), `"`, `\"`) + `"`
}

func htkField(label string) string {
	_, isNumber := textfile.Number(label)
	if isNumber || label != oneField(label) || strings.Contains(label, `\`) || label[0] == '"' || label[0] == '\'' {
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
