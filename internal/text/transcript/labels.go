package transcript

// Speakers' labels. A name in capitals before a colon is always one. "Anna:"
// could be "Note:", so it needs a time stamp on its line, or a dialogue: a text
// that opens with a label, and either repeats this one or has labels on most
// lines. A name with a time stamp and no colon may head a paragraph. The less
// a name looks like one, the more the other lines must bear it out.

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
)

const maxLabelBytes = 64

// lines yields the lines that are not empty, each with its offset.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for content := range strings.FieldsFuncSeq(text, isLineBreak) {
			start += strings.Index(text[start:], content)
			if !yield(start, content) {
				return
			}
			start += len(content)
		}
	}
}

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// A headForm is what sets a name off from the speech.
type headForm uint8

const (
	nameless       headForm = iota
	byColon                 // Ann: yes
	byStamp                 // Ann [00:03] yes
	byLine                  // Ann, with a line to herself
	byFullStop              // Q. and A.
	looselyByColon          // Lee, Ann: yes; or any name before a tab
)

// A head is the start of a line that says something, and may be a label.
type head struct {
	start, end int
	line       string // from start on, without the tokens taken so far
	name       string // empty if it can be none
	form       headForm
	alone      bool // the name is all that the line says
	plain      bool // it is a label, whatever the other lines are
	stamped    bool // a time stamp goes with the line
	taken      bool
}

func (h head) isHeader() bool { return h.alone && h.stamped && h.form == byLine }

func (h head) endsTitle() bool { return strings.Trim(h.line, " #*:") == "Transcript" }

// A census counts what the heads of a text have in common.
type census struct {
	uses                     map[string]int // of each name
	forms                    [looselyByColon + 1]int
	stamped, headers, spoken int
	recurring                int // the heads with a colon whose name was used before
}

func takeCensus(heads []head) census {
	c := census{uses: map[string]int{}}
	for i := range heads {
		h := &heads[i]
		if h.isHeader() && (i+1 == len(heads) || heads[i+1].stamped) {
			h.alone = false // it heads nothing
		}
		hasColon := h.form == byColon || h.form == looselyByColon
		c.recurring += count(hasColon && c.uses[h.name] > 0)
		c.uses[h.name]++
		c.forms[h.form]++
		c.stamped += count(h.stamped)
		c.headers += count(h.isHeader())
		c.spoken += count(!hasColon || !h.alone)
	}
	return c
}

func (p *parser) takeLabels() {
	heads := p.heads()
	c := takeCensus(heads)
	named, colons := c.forms[byColon], c.forms[byColon]+c.forms[looselyByColon]
	opening := slices.IndexFunc(heads, func(h head) bool { return h.form == byColon })
	takesTurns := c.recurring > 1 && 2*c.recurring >= colons && 4*colons > c.spoken
	dialogue := named > 1 && (opening == 0 || heads[opening-1].endsTitle() || heads[opening].plain && heads[opening].stamped || takesTurns && opening <= maxTitleLines)
	throughout := colons > 1 && 10*colons >= 9*c.spoken
	headed := 2*c.headers > c.stamped && (c.headers > 1 || heads[0].isHeader())
	for i, h := range heads {
		recurs := c.uses[h.name] > 1
		isLabel := h.plain
		switch h.form {
		case byColon:
			isLabel = isLabel || dialogue && (recurs || 2*named > c.spoken) || throughout && named < colons
		case looselyByColon:
			isLabel = isLabel || throughout && (takesTurns || isCapitalised(h.name) && !isHeadingLabel(h.name))
		case byLine:
			isLabel = isLabel || h.isHeader() && headed && (recurs || unicode.IsUpper(spelling.FirstRune(h.name)))
		case byStamp:
			isLabel = isLabel || c.forms[byStamp] > 1 && 2*c.forms[byStamp] > c.stamped
		case byFullStop:
			isLabel = c.uses["Q"] > 0 && c.uses["A"] > 0
		}
		if isLabel {
			p.takeLabel(h.start, h.end, h.name)
			heads[i].taken = true
		}
	}
	p.takeTitle(heads)
	p.takeLabelsInLines()
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// heads gives a time stamp that has a line to itself to the name above it, if
// there is one, and otherwise to the line below.
func (p *parser) heads() (heads []head) {
	stamps := slices.DeleteFunc(slices.Clone(p.tokens), func(t Token) bool { return t.Kind != Time })
	slices.SortFunc(stamps, byStart)
	for start, content := range lines(string(p.rest)) {
		said := strings.TrimLeftFunc(content, isLeadIn)
		if said == "" {
			continue
		}
		end := start + len(content)
		last := len(heads) - 1
		above := len(stamps) > 0 && stamps[0].Start < start
		if above && last >= 0 && heads[last].alone && !heads[last].stamped && (last == 0 || !heads[last-1].isHeader()) {
			heads[last].stamped = true
			above = false
		}
		for len(stamps) > 0 && stamps[0].Start < start {
			stamps = stamps[1:]
		}
		start = end - len(said)
		stamp := len(said) // where the line's first one stood
		if len(stamps) > 0 && stamps[0].Start < end {
			stamp = max(stamps[0].Start-start, 0)
		}
		h := newHead(said, stamp)
		if p.inConversation && h.form != byLine && h.end > 0 && spelling.IsWordRune(spelling.FirstRune(said[h.end:])) {
			h = head{stamped: h.stamped} // we:ll
		}
		h.line = said
		h.start += start
		h.end += start
		h.stamped = h.stamped || above
		heads = append(heads, h)
		for len(stamps) > 0 && stamps[0].Start < end {
			stamps = stamps[1:]
		}
	}
	return heads
}

// newHead reads a line whose time stamp stood at an offset, which is its length if it had none.
func newHead(line string, stamp int) head {
	h := head{stamped: stamp < len(line)}
	name, speech := cutLabel(line)
	before := withoutRemark(trimName(line[:stamp]))
	whole := withoutRemark(trimName(line))
	switch {
	case name != "":
		h.name, h.end = name, len(line)-len(speech)
		h.form = looselyByColon
		if isName(name) && line[h.end-1] != '\t' {
			h.form = byColon
		}
		h.alone = strings.TrimFunc(speech, isLeadIn) == ""
		besideStamp := h.stamped && stamp <= len(line)-len(strings.TrimLeftFunc(speech, isLeadIn))
		h.plain = isRole(name) || h.form == byColon && isPlainLabel(name, speech) || besideStamp && isFullName(name)
	case isExamination(line):
		h.name, h.end = line[:1], len("Q.")
		h.form = byFullStop
	case isFullName(whole) && !strings.HasSuffix(whole, "."), h.stamped && before == whole && isLooseName(whole) && strings.HasSuffix(line[:stamp], "  "):
		h.name, h.end = whole, len(trimName(line))
		if stamp > h.end {
			h.end = stamp
		}
		h.form, h.alone = byLine, true
		h.plain = isRole(whole) && (h.stamped || isNumberedRole(whole))
	case h.stamped && isName(before) && (isRole(before) || isProper(before) && !strings.HasSuffix(before, ".")):
		h.name, h.end = before, stamp
		h.form = byStamp
		h.plain = isRole(before)
	}
	return h
}

// isFullName reports one that a time stamp is enough to make a label of.
func isFullName(name string) bool {
	return (isName(name) || isLooseName(name) && isCapitalised(name)) && isProper(name)
}

// isExamination reports a question or an answer, as courts write them.
func isExamination(line string) bool {
	rest, isQuestion := strings.CutPrefix(line, "Q.")
	if !isQuestion {
		rest = strings.TrimPrefix(line, "A.")
	}
	return rest != line && spelling.IsBlank(spelling.FirstRune(rest))
}

// trimName takes off what parts a name from its time stamp.
func trimName(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool { return isLeadIn(r) || r == ',' || r == '·' || r == '•' })
}

// takeLabelsInLines takes each "Speaker 2:" that does not open its line.
func (p *parser) takeLabelsInLines() {
	var starts [2]int // of the last two words
	for i, c := range p.rest {
		if i > 0 && c > ' ' && p.rest[i-1] <= ' ' {
			starts = [2]int{starts[1], i}
		}
		if c != ':' || i-starts[0] > maxLabelBytes {
			continue
		}
		for _, start := range starts {
			name := string(p.rest[start:i])
			if len(name) > len("S1") && isNumberedRole(name) && !unicode.IsLower(spelling.FirstRune(name)) && !strings.Contains(name, "\n") {
				p.takeLabel(start, i+1, name)
			}
		}
	}
}

func (p *parser) takeLabel(start, end int, name string) {
	t := p.take(Label, start, end)
	t.from = strings.Index(t.raw, name)
	t.to = t.from + len(name)
	if t.from < 0 { // a note stood inside the name
		t.from, t.to = 0, len(strings.TrimSuffix(t.raw, ":"))
	}
}

func isLeadIn(r rune) bool {
	return spelling.IsBlank(r) || spelling.IsInvisible(r) || strings.ContainsRune(`-–—>*|"“@`, r)
}

// cutLabel splits a line after what could be a speaker's name, and its colon or a tab.
func cutLabel(line string) (name, speech string) {
	opening := line[:min(len(line), maxLabelBytes)]
	for _, signs := range [...]string{":：", "\t"} {
		at := strings.IndexAny(opening, signs)
		if at < 0 {
			continue
		}
		_, size := utf8.DecodeRuneInString(line[at:])
		name, speech = line[:at], line[at+size:]
		isClock := line[at] != '\t' && unicode.IsDigit(spelling.LastRune(name)) && unicode.IsDigit(spelling.FirstRune(speech))
		name = withoutRemark(strings.TrimRightFunc(name, isLeadIn))
		isBare := line[at] == '\t' && strings.TrimSpace(speech) == ""
		isContraction := len(name) == 1 && line[at] == ':' && unicode.IsLower(spelling.FirstRune(speech)) && strings.IndexByte(speech, ' ') == 1 // S:t Erik
		if isLooseName(name) && !strings.Contains(name, "\t") && !isClock && !isBare && !isContraction && !isExamination(line) &&
			!strings.HasPrefix(speech, "//") && !strings.HasPrefix(speech, ":") {
			return name, speech
		}
	}
	return "", line
}

func isPlainLabel(name, speech string) bool {
	if isRole(name) {
		return true
	}
	if !isName(name) || !spelling.IsCapitals(name) || isHeadingLabel(name) {
		return false
	}
	// Where all is in capitals, HE SAID: is more likely speech than a name.
	_, others, _ := strings.Cut(name, " ")
	return !strings.ContainsFunc(others, unicode.IsLetter) || !spelling.IsCapitals(speech)
}

// Labelled puts a label before a line, in a form that any name may have. One without a letter or digit gives none.
func Labelled(speaker, line string) string {
	name := strings.Join(strings.FieldsFunc(speaker, func(r rune) bool { return r == '[' || r == ']' || unicode.IsSpace(r) }), " ")
	name = strings.ToValidUTF8(name[:min(len(name), maxLabelBytes)], "")
	if !strings.ContainsFunc(name, spelling.IsWordRune) {
		return line
	}
	return "[" + name + "]: " + line
}

// isBracketedLabel reports [any name]:, [Speaker 1], and [Anna] before a time stamp that ends the line.
func isBracketedLabel(inside, after string) bool {
	rest, _, _ := strings.Cut(after[:min(len(after), maxStampBytes)], "\n")
	if strings.HasPrefix(after, ":") {
		return len(inside) <= maxLabelBytes && strings.ContainsFunc(inside, spelling.IsWordRune) && !strings.Contains(inside, "\n")
	}
	name := withoutRemark(inside)
	return isRole(name) || (isName(name) || isFullName(name)) && isStamp(strings.TrimSpace(rest))
}
