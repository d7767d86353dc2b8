package transcript

// Speakers' labels. Whatever could be one is offered: a name before a colon or
// a tab, or beside a time stamp. The more it looks like a name, and the more
// the other lines bear it out, the less likely it is to have been said.

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const maxLabelBytes = 64

// stampMark stands for each byte of a time stamp in the lines that labels are looked for in.
const stampMark = "\x01"

// A form says what sets a name off from the speech.
type form byte

const (
	nameless  form = 'S' // it is all speech
	onlyStamp form = 'T'
	byColon   form = ':' // or a tab
	byStamp   form = '@' // Ann [00:03] yes
	bySign    form = '-' // Ann - yes; HAMLET. Yes; Q. Why
	alone     form = 'N'
	withStamp form = 'H' // Ann  0:03, and nothing else
	byLine    form = '=' // either of those, above what she says
)

// A head is the start of a line, and may be a label.
type head struct {
	start, end int
	name       string
	form       form
	stamped    bool
}

var (
	lineNumber    = textfile.Pattern(`^[\d.→]+[ \t→]+`)
	signAfterName = textfile.Pattern(`^([A-Z][A-Z ]+)\. |^([^,.]+?) [-–—] `)
	// In the forms of a text's lines, a name with a time stamp on its line or the next, and then speech.
	headers = textfile.Pattern(`(H)[NS]|T(N)[NS]|(N)T[NS]`)
)

func (p *parser) offerLabels() {
	heads, uses, forms := p.heads(), map[string]int{}, map[form]int{}
	stamped, spoken := 0, 0
	for _, h := range heads {
		uses[h.name]++
		forms[h.form]++
		stamped += count(h.stamped)
		spoken += count(h.form != onlyStamp && h.form != byLine && strings.TrimFunc(firstLine(p.Text[h.end:]), isLeadIn) != "")
	}
	for i, h := range heads {
		usual := forms[h.form] > 1 && 2*forms[h.form] > spoken
		if h.form == byLine || h.form == byStamp {
			usual = 2*forms[h.form] > stamped && (isCapitalised(h.name) || uses[h.name] > 1)
		} else if h.form == bySign && len(h.name) == 1 {
			usual = uses["Q"] > 0 && uses["A"] > 0
		}
		switch proper := isFullName(h.name); {
		case h.name == "", h.form == bySign && !usual, h.form == alone, h.form == withStamp, p.verbatim && !isCapitalised(h.name):
		case isRole(h.name), uses[h.name] > 1 && (usual || proper):
			p.offerLabel(h.start, h.end, h.name, Rare)
		case len(h.name) > 2 && spelling.IsDigits(h.name): // the number of an utterance
			p.offer(Layout, h.start, h.end, Unlikely)
		case h.form == bySign, usual && (isName(h.name) || isCapitalised(h.name)) && !isHeadingLabel(h.name), h.form == byColon && proper && (h.stamped || isShouted(h.name, p.Text[h.end:])):
			p.offerLabel(h.start, h.end, h.name, Unlikely)
		case proper, usual, i == 0 && isName(h.name):
			p.offerLabel(h.start, h.end, h.name, Even)
		}
	}
	p.offerLabelsInLines()
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), maxLabelBytes)], "\n")
	return line
}

// isShouted reports a name in capitals. Where all is in capitals, HE SAID: is more likely speech.
func isShouted(name, speech string) bool {
	_, others, _ := strings.Cut(name, " ")
	return spelling.IsCapitals(name) && (!strings.ContainsFunc(others, unicode.IsLetter) || !spelling.IsCapitals(firstLine(speech)))
}

// heads returns one for each line that has anything left in it.
func (p *parser) heads() (heads []head) {
	text := slices.Clone(p.rest)
	for _, stamp := range p.stamps {
		copy(text[stamp.Start:], strings.Repeat(stampMark, len(stamp.raw)))
	}
	var forms []byte
	for start, line := range lines(string(text)) {
		said := strings.TrimLeftFunc(line, isLeadIn)
		h := newHead(said)
		if number := lineNumber().FindString(said); number != "" && isName(newHead(said[len(number):]).name) && newHead(said[len(number):]).form != alone {
			said = said[len(number):]
			h = newHead(said)
		}
		if p.inConversation && h.form == byColon && spelling.IsWordRune(spelling.FirstRune(said[h.end:])) {
			h = head{form: nameless} // we:ll
		}
		h.start, h.stamped = start+len(line)-len(said), strings.Contains(line, stampMark)
		h.end += h.start
		switch {
		case said == "" && !h.stamped:
			continue
		case said == "":
			h.form = onlyStamp
		case h.form == alone && isNumberedRole(h.name), h.form == alone && h.stamped && isRole(h.name):
			h.form = byLine
		case h.form == alone && h.stamped:
			h.form = withStamp
		}
		heads, forms = append(heads, h), append(forms, byte(h.form))
	}
	for _, at := range headers().FindAllSubmatchIndex(forms, -1) {
		heads[max(at[2], at[4], at[6])].form = byLine
	}
	return heads
}

// newHead cuts a line at the first sign that could end a name.
func newHead(line string) head {
	opening := firstLine(line)
	at := strings.IndexAny(opening+stampMark, ":：\t"+stampMark)
	name, rest := withoutRemark(trimName(line[:at])), line[at:]
	after := strings.TrimLeftFunc(rest, isLeadIn)
	speech := strings.TrimPrefix(strings.TrimPrefix(after, ":"), "：")
	isClock := unicode.IsDigit(spelling.LastRune(line[:at])) && unicode.IsDigit(spelling.FirstRune(speech)) && after == rest
	isContraction := len(name) == 1 && after == rest && unicode.IsLower(spelling.FirstRune(speech)) && strings.IndexByte(speech, ' ') == 1 // S:t Erik
	isProperName := isFullName(name) && !strings.HasSuffix(name, ".")
	switch {
	case len(line) > 2 && (line[:2] == "Q." || line[:2] == "A.") && spelling.IsBlank(spelling.FirstRune(line[2:])): // as courts write
		return head{name: line[:1], end: len("Q."), form: bySign}
	case !isLooseName(name), isClock, isContraction, strings.HasPrefix(speech, "//"), strings.HasPrefix(speech, ":"):
	case speech != after:
		return head{name: name, end: len(line) - len(speech), form: byColon}
	case after == "" && (isProperName || rest != "" && strings.HasSuffix(line[:at], "  ")):
		return head{name: name, end: at, form: alone}
	case after != "" && rest[0] == '\t':
		return head{name: name, end: at + 1, form: byColon}
	case after != "" && isProperName && strings.HasPrefix(rest, stampMark):
		return head{name: name, end: at, form: byStamp}
	}
	if sign := signAfterName().FindStringSubmatch(opening); sign != nil && isFullName(sign[1]+sign[2]) {
		return head{name: sign[1] + sign[2], end: len(sign[0]) - 1, form: bySign}
	}
	return head{form: nameless}
}

// trimName takes off what parts a name from its time stamp.
func trimName(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool { return isLeadIn(r) || r == ',' || r == '·' || r == '•' })
}

func isLeadIn(r rune) bool {
	return spelling.IsBlank(r) || spelling.IsInvisible(r) || strings.ContainsRune(`-–—>*|"“@`+stampMark, r)
}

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

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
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
			case start > 1 && p.rest[start-1] == ' ' && isTerminal(rune(p.rest[start-2])) && isFullName(name) && strings.HasPrefix(p.Text[i:], ": "):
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

// isBracketedLabel reports [any name]:, [Speaker 1], and [Anna] before a time stamp that ends the line.
func isBracketedLabel(inside, after string) bool {
	if strings.HasPrefix(after, ":") {
		return len(inside) <= maxLabelBytes && strings.ContainsFunc(inside, spelling.IsWordRune) && !strings.Contains(inside, "\n")
	}
	name := withoutRemark(inside)
	return isRole(name) || isLooseName(name) && isStamp(strings.TrimSpace(firstLine(after)))
}
