package transcript

// Speakers' labels. Whatever could be one is offered: a name before a colon or
// a tab, or beside a time stamp. The more it looks like a name, and the more
// the other lines bear it out, the less likely it is to have been said.

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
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
	bySign                  // Ann - yes; HAMLET. Yes
	looselyByColon          // Lee, Ann: yes; or any name before a tab
)

// A head is the start of a line that says something, and may be a label.
type head struct {
	start, end int
	name       string // empty if it can be none
	form       headForm
	alone      bool // the name is all that the line says
	stamped    bool // a time stamp goes with the line
}

func (h head) isHeader() bool { return h.alone && h.stamped && h.form == byLine }

func (h head) isNamed() bool { return h.form == byColon || h.form == byFullStop }

func (p *parser) offerLabels() {
	heads := p.heads()
	uses, forms, stamped, spoken := map[string]int{}, map[headForm]int{}, 0, 0
	for i, h := range heads {
		headsNothing := i+1 == len(heads) || heads[i+1].stamped
		if h.form == byLine && !isNumberedRole(h.name) && !(h.stamped && (!headsNothing || isRole(h.name))) {
			heads[i].form = nameless
		}
		uses[h.name]++
		forms[heads[i].form]++
		stamped += count(h.stamped)
		spoken += count(!h.alone || heads[i].form == nameless)
	}
	colons := forms[byColon] + forms[looselyByColon]
	for i, h := range heads {
		proper := isProper(h.name) && (isName(h.name) || isCapitalised(h.name))
		usual := colons > 1 && 2*colons > spoken
		if h.form != byColon && h.form != looselyByColon {
			usual = 2*forms[h.form] > stamped && (isCapitalised(h.name) || uses[h.name] > 1)
		}
		odds := Even
		switch {
		case h.form == bySign && (forms[bySign] < 2 || 2*forms[bySign] <= spoken):
			continue
		case h.form == bySign:
			odds = Unlikely
		case h.form == looselyByColon && uses[h.name] == 1 && len(h.name) > 2 && spelling.IsDigits(h.name): // the number of an utterance
			p.offer(Layout, h.start, h.end, Unlikely)
			continue
		case h.form == nameless, p.verbatim && !isCapitalised(h.name), h.form == byFullStop && (uses["Q"] == 0 || uses["A"] == 0):
			continue
		case isRole(h.name), h.form == byFullStop, uses[h.name] > 1 && (usual || proper):
			odds = Rare
		case usual && (isName(h.name) || isCapitalised(h.name)) && !isHeadingLabel(h.name), h.form == byColon && proper && (h.stamped || isShouted(h.name, p.Text[h.end:])):
			odds = Unlikely
		case !proper && !usual && (i > 0 || !isName(h.name)):
			continue
		}
		p.offerLabel(h.start, h.end, h.name, odds)
	}
	p.offerLabelsInLines()
}

// isShouted reports a name in capitals. Where all is in capitals, HE SAID: is more likely speech.
func isShouted(name, speech string) bool {
	_, others, _ := strings.Cut(name, " ")
	return spelling.IsCapitals(name) && (!strings.ContainsFunc(others, unicode.IsLetter) || !spelling.IsCapitals(speech[:min(len(speech), maxLabelBytes)]))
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
	stamps := slices.DeleteFunc(slices.Clone(p.Tokens), func(t Token) bool { return t.Kind != Time })
	for _, offer := range p.offers {
		if offer.Otherwise() == Time {
			stamps = append(stamps, offer.aside)
		}
	}
	slices.SortFunc(stamps, byStart)
	for start, content := range lines(string(p.rest)) {
		said := strings.TrimLeftFunc(content, isLeadIn)
		if numbered := strings.TrimLeft(said, spelling.Digits+".→"); numbered != said && spelling.IsBlank(spelling.FirstRune(numbered)) {
			if numbered = strings.TrimLeft(numbered, " \t→"); newHead(numbered, len(numbered)).isNamed() {
				said = numbered // after the number of a line
			}
		}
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
	case isExamination(line):
		h.name, h.end = line[:1], len("Q.")
		h.form = byFullStop
	case isFullName(whole) && !strings.HasSuffix(whole, "."), h.stamped && before == whole && isLooseName(whole) && strings.HasSuffix(line[:stamp], "  "):
		h.name, h.end = whole, len(trimName(line))
		if stamp > h.end {
			h.end = stamp
		}
		h.form, h.alone = byLine, true
	case h.stamped && isName(before) && (isRole(before) || isProper(before) && !strings.HasSuffix(before, ".")):
		h.name, h.end = before, stamp
		h.form = byStamp
	default:
		opening := line[:min(len(line), maxLabelBytes)]
		if at := signAfterName().FindStringSubmatchIndex(opening); at != nil && isFullName(opening[:max(at[3], at[5])]) {
			h.name, h.end, h.form = opening[:max(at[3], at[5])], at[1]-1, bySign
		}
	}
	return h
}

var signAfterName = textfile.Pattern(`^(?:([A-Z][A-Z ]+)\.|([^,.]+?) [-–—]) `)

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

// offerLabelsInLines offers each "Speaker 2:" that does not open its line, and each name that opens a sentence there.
func (p *parser) offerLabelsInLines() {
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
			switch {
			case unicode.IsLower(spelling.FirstRune(name)) || strings.Contains(name, "\n"):
			case len(name) > len("S1") && isNumberedRole(name):
				p.offerLabel(start, i+1, name, Rare)
			case start > 1 && p.rest[start-1] == ' ' && isTerminal(rune(p.rest[start-2])) && isName(name) && isProper(name) && strings.HasPrefix(p.Text[i:], ": "):
				p.offerLabel(start, i+1, name, Even)
			}
		}
	}
}

func (p *parser) offerLabel(start, end int, name string, odds Odds) {
	t := &p.offer(Label, start, end, odds).aside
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

// isBracketedLabel reports [any name]:, [Speaker 1], and [Anna] before a time stamp that ends the line.
func isBracketedLabel(inside, after string) bool {
	rest, _, _ := strings.Cut(after[:min(len(after), maxStampBytes)], "\n")
	if strings.HasPrefix(after, ":") {
		return len(inside) <= maxLabelBytes && strings.ContainsFunc(inside, spelling.IsWordRune) && !strings.Contains(inside, "\n")
	}
	name := withoutRemark(inside)
	return isRole(name) || (isName(name) || isFullName(name)) && isStamp(strings.TrimSpace(rest))
}
