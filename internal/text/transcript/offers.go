package transcript

// What may not have been said. The text only proposes, and the audio decides,
// so these rules may be generous: a wrong offer costs a little time, and no word.

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// An Offer is a run of tokens that are either said, or together one aside or mark.
type Offer struct {
	Odds  Odds
	aside Token
}

// Odds say how likely the text makes it that an offer was said.
type Odds uint8

const (
	Rare Odds = iota
	Unlikely
	Even
	// Likely words stay words even if they were not said, and are then reported as skipped.
	Likely
)

// Presumed reports whether tokens with this offer, which may be nil, count as said where there is no audio to ask.
func (o *Offer) Presumed() bool { return o == nil || o.Odds >= Even }

// Otherwise returns what the run is if it was not said.
func (o *Offer) Otherwise() Kind { return o.aside.Kind }

// Name returns the speaker's, if the run may be a label.
func (o *Offer) Name() string {
	if o == nil || o.aside.Kind != Label {
		return ""
	}
	return o.aside.Text()
}

// Settle returns the transcript in which each offer that was not said is its
// aside, and where in it each of t's tokens went.
func (t *Transcript) Settle(unsaid func(*Offer) bool) (settled *Transcript, places []int) {
	settled = &Transcript{t.Text, make([]Token, 0, len(t.Tokens)), t.source}
	places = make([]int, len(t.Tokens))
	for i, token := range t.Tokens {
		switch offer := token.Offer; {
		case offer == nil || !unsaid(offer):
			settled.Tokens = append(settled.Tokens, token)
		case i == 0 || t.Tokens[i-1].Offer != offer:
			aside := offer.aside
			aside.Line = token.Line
			settled.Tokens = append(settled.Tokens, aside)
		}
		places[i] = len(settled.Tokens) - 1
	}
	settled.nameSpeakers()
	return settled, places
}

// Presumed is Settle by the odds alone.
func (t *Transcript) Presumed() *Transcript {
	settled, _ := t.Settle(func(o *Offer) bool { return !o.Presumed() })
	return settled
}

// offer takes text[start:end] out, as words that are otherwise one token of a kind.
func (p *parser) offer(otherwise Kind, start, end int, odds Odds) *Offer {
	p.split(start, end)
	p.offers = append(p.offers, &Offer{odds, p.blank(otherwise, start, end)})
	return p.offers[len(p.offers)-1]
}

// offerTokens is offer for tokens that have none yet.
func (t *Transcript) offerTokens(tokens []Token, odds Odds) {
	offer := &Offer{odds, t.token(Layout, tokens[0].Start, tokens[len(tokens)-1].End)}
	for i := range tokens {
		tokens[i].Offer = offer
	}
}

// offerFields offers all but the longest of a line's fields between bars: "LJ001-0001|Printing, in the…".
func (p *parser) offerFields() {
	if !slices.Contains(p.rest, '|') {
		return
	}
	for start, line := range lines(string(p.rest)) {
		if strings.Contains(newHead(line).name, " | ") {
			continue
		}
		fields := strings.SplitAfter(line, "|")
		longest := slices.Index(fields, slices.MaxFunc(fields, func(a, b string) int { return weight(a) - weight(b) }))
		for i, field := range fields {
			said := strings.Trim(field, " \t|")
			from, to := start+strings.Index(field, said), start+len(field)
			switch {
			case i == longest || said == "":
			case isCode(said):
				p.offer(Layout, from, to, Rare)
			default:
				p.offer(Layout, from, to, Even)
			}
			start += len(field)
		}
	}
}

var prompt = textfile.Pattern(`(?m)^[ \t]*(\(\s*([^\s"]+)[ \t]+").*("[ \t]*\))[ \t]*$`)

// offerPromptIDs offers the id of each of Festival's prompts: ( arctic_a0001 "Author of the danger trail" ).
func (p *parser) offerPromptIDs() {
	if !strings.Contains(p.Text, `"`) || !strings.Contains(p.Text, "(") {
		return
	}
	for _, at := range prompt().FindAllSubmatchIndex(p.rest, -1) {
		odds := Even
		if isCode(p.Text[at[4]:at[5]]) {
			odds = Rare
		}
		p.offer(Layout, at[2], at[3], odds)
		p.take(Layout, at[6], at[7])
	}
}

// isCode reports an id or a path.
func isCode(field string) bool {
	return spelling.IsASCII(field) && !strings.Contains(field, " ") && strings.ContainsAny(field, spelling.Digits+"/_")
}

func weight(field string) int {
	field = strings.Trim(field, " \t|")
	return len(field) * count(!isCode(field))
}

var brackets = textfile.Pattern(`\([^()\n]+\)|（[^（）\n]+）|《[^《》\n]+》|［[^［］\n]+］|〔[^〔〕\n]+〕|[﴾﴿][^﴾﴿\n]{1,8}[﴾﴿]`)

// offerBrackets offers what stands in brackets and is no known note: an aside, a caption, a reading.
func (p *parser) offerBrackets() {
	text := string(p.rest)
	if !strings.Contains(text, "(") && spelling.IsASCII(text) {
		return
	}
	hasSmall := strings.ContainsFunc(text, unicode.IsLower)
	for _, at := range brackets().FindAllStringIndex(text, -1) {
		inside, before := withoutBrackets(text[at[0]:at[1]]), spelling.LastRune(text[:at[0]])
		first, words := spelling.FirstRune(inside), len(strings.Fields(inside))
		isWide, opensLine := text[at[0]] != '(', at[0] == 0 || isLineBreak(before)
		switch {
		case len(inside) > maxNoteBytes, !strings.ContainsFunc(inside, spelling.IsWordRune):
		case unicode.IsLetter(before) && unicode.IsLetter(first) && scriptOf(before) != scriptOf(first):
			p.offer(Comment, at[0], at[1], Unlikely) // 電柱《でんちゅう》
		case isNumber(inside):
			p.offer(Layout, at[0], at[1], Even)
		case !isWide && (spelling.IsWordRune(before) || spelling.IsWordRune(spelling.FirstRune(text[at[1]:]))) && scriptOf(before) < 0: // friend(s)
		case opensLine && words <= 2 && (isWide || words == 2 || at[1] < len(text)) && unicode.IsLetter(first) && !strings.HasPrefix(text[at[0]:], "《"), hasSmall && words > 1 && spelling.IsCapitals(inside):
			p.offer(Sound, at[0], at[1], Unlikely) // (woman), (DOOR SLAMS)
		default:
			p.offer(Sound, at[0], at[1], Even)
		}
	}
}

// scriptOf tells the scripts that give readings of each other, and is -1 for the rest.
func scriptOf(letter rune) int {
	scripts := []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul}
	return slices.IndexFunc(scripts, func(script *unicode.RangeTable) bool { return unicode.Is(script, letter) })
}

// Each group is typed onto a word: a prosodic break, the number of a verse, and that of a footnote.
var tags = textfile.Pattern(`[^\s#]((?:#\d)+)|(?:^|[.!?;:,”"] )(\d{1,3})\p{Lu}\p{Ll}|\pL{3}[.,;!?”"]+(\d{1,3})(?:\s|$)`)

func (p *parser) offerTags() {
	for start, line := range lines(string(p.rest)) {
		if !strings.ContainsAny(line, spelling.Digits) {
			continue
		}
		for _, at := range tags().FindAllStringSubmatchIndex(line, -1) {
			odds := Even
			if at[2] >= 0 {
				odds = Rare
			}
			p.offer(Layout, start+max(at[2], at[4], at[6]), start+max(at[3], at[5], at[7]), odds)
		}
	}
}

// isNumber reports 12, ٣, #2 and 3:16.
func isNumber(text string) bool {
	return unicode.IsNumber(spelling.LastRune(text)) && utf8.RuneCountInString(text) <= len("119:176") &&
		spelling.Every(text, func(r rune) bool { return unicode.IsNumber(r) || strings.ContainsRune("#:.", r) })
}

// An item's number, an utterance's id, or the sign before the number of a page.
var opener = textfile.Pattern(`^(?:\(?(?:\pL|[ivxlc]+|[IVXLC]+)[.)]|[\w/.-]*\d[\w/.-]*|§|№)$`)

// offerNumbers offers each number that stands by itself, as those of verses, lines
// and pages do; what else counts lines; and the names that corpora give to pauses and breaths.
func (t *Transcript) offerNumbers() {
	namesPauses := slices.ContainsFunc(t.Tokens, func(t Token) bool { return t.raw == "SP" })
	for i, token := range t.Tokens {
		if token.Kind != Word || token.Offer != nil {
			continue
		}
		neighbour := func(j int) (other Token) { // which is empty at the edge of a line
			if 0 <= j && j < len(t.Tokens) && t.Tokens[j].Line == token.Line && !t.Tokens[j].Kind.isAside() {
				other = t.Tokens[j]
			}
			return other
		}
		before, after := neighbour(i-1), neighbour(i+1)
		isTag, isFigure := len(token.raw) <= 3 && among(" SP AP sp sil SIL pau br ", token.raw), isNumber(token.Text())
		switch {
		case isTag && namesPauses, isFigure && before.raw == "" && (isLabel(after) && !after.Offer.Presumed() || len(token.raw) == 2 && token.raw[0] == '0'):
			t.offerTokens(t.Tokens[i:i+1], Unlikely)
		case !isFigure:
			opens := before.raw == "" || before.stop() != 0 && isNumber(after.Text())
			if isTag || opens && !spelling.Every(token.raw, unicode.IsLetter) && opener().MatchString(token.raw) || before.raw == "" && after.raw == "" && strings.Trim(token.raw, "ivxlc") == "" {
				t.offerTokens(t.Tokens[i:i+1], Even)
			}
		case isNumber(before.Text()) && before.After() == "" || isNumber(after.Text()) && token.After() == "": // a string of digits
		case before.After() != "", before.raw == "", before.Offer != nil && before.Offer.Otherwise() == Layout, token.Before() != "", token.raw[0] == '#', after.raw == "" && token.stop() == 0:
			t.offerTokens(t.Tokens[i:i+1], Even)
		default:
			t.offerTokens(t.Tokens[i:i+1], Likely)
		}
	}
}

// may reports whether a token is of a kind, or would be if it was not said.
func (t Token) may(be Kind) bool { return t.Kind == be || t.Offer != nil && t.Offer.Otherwise() == be }

func isLabel(t Token) bool { return t.may(Label) }

// offerGlosses offers each line in Latin letters below one in another script: its reading, or its translation.
func (t *Transcript) offerGlosses() {
	isForeign := func(r rune) bool {
		return unicode.IsLetter(r) && r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Lm)
	}
	above := false
	for start, line := range lines(t.Text) {
		foreign := strings.ContainsFunc(line, isForeign)
		if above && !foreign {
			t.offerLine(t.between(start, start+len(line)), Even)
		}
		above = foreign && isForeign(spelling.LastRune(strings.TrimRightFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })))
	}
}

// between returns the tokens that start within some bytes of the text.
func (t *Transcript) between(start, end int) []Token {
	at := func(offset int) int {
		return sort.Search(len(t.Tokens), func(i int) bool { return t.Tokens[i].Start >= offset })
	}
	return t.Tokens[at(start):at(end)]
}

const mostTitleWords, mostTitleLines = 12, 12

// offerTitles offers the lines that look like titles or running heads, unless
// most do, and those above a dialogue that are no sentences.
func (t *Transcript) offerTitles() {
	dialogue := slices.IndexFunc(t.Tokens, func(t Token) bool { return isLabel(t) && !t.Offer.Presumed() })
	isShouted := spelling.IsCapitals(t.Text)
	var titles [][]Token
	lines, inTitles, inHeader := 0, 0, true
	for from, to := 0, 1; to <= len(t.Tokens); to++ {
		if to < len(t.Tokens) && t.Tokens[to].Line == t.Tokens[from].Line {
			continue
		}
		line := t.Tokens[from:to]
		lines++
		inHeader = inHeader && line[len(line)-1].After() == "" && to < len(t.Tokens) && lines <= mostTitleLines
		isField := inHeader && len(line) <= 5 && isLabel(line[0]) && line[0].Offer.Odds != Rare // Date: 4 May
		opens := from == 0 && inHeader && (t.Tokens[to].Line > line[0].Line+1 || t.Tokens[len(t.Tokens)-1].stop() != 0 && unicode.IsUpper(spelling.FirstRune(t.Tokens[to].raw)))
		switch {
		case !isField && (len(line) > mostTitleWords || slices.ContainsFunc(line, isLabel)):
		case !isField && to <= dialogue && lines <= mostTitleLines && line[len(line)-1].stop() == 0 && !slices.ContainsFunc(line, func(t Token) bool { return t.may(Time) }):
			odds := Unlikely
			if unicode.IsLower(spelling.FirstRune(line[0].raw)) && !strings.Contains(line[0].Text(), ".") { // but talk.mp3
				odds = Even
			}
			t.offerLine(line, odds)
		case isField, opens, isTitle(line, isShouted):
			titles, inTitles = append(titles, line), inTitles+len(line)
		}
		from = to
	}
	for _, line := range titles {
		isNumbered := len(line) <= 3 && lines > 1 && slices.ContainsFunc(line, func(t Token) bool { return isNumber(t.Text()) })
		if 2*inTitles <= len(t.Tokens) || isNumbered {
			t.offerLine(line, Even)
		}
	}
}

// isTitle reports a line that does not end as a clause does, and in which half
// the words have capitals or are numbers. In a script with no capitals it is short.
func isTitle(line []Token, isShouted bool) bool {
	words, raised, capitals, numbers := 0, 0, 0, 0
	for _, t := range line {
		if t.Kind == Word {
			words++
			first := spelling.FirstRune(t.Text())
			raised += count(unicode.IsUpper(first) || unicode.IsNumber(first) || len(line) <= 4 && !unicode.IsLower(first))
			capitals += count(spelling.IsCapitals(t.Text()))
			numbers += count(isNumber(t.Text()))
		}
	}
	end := line[len(line)-1].After()
	if end == "." && (capitals+numbers == words || words == 2 && numbers == 1 || IsHeading(line[0].Key())) {
		end = ""
	}
	return 2*raised >= words && !(isShouted && numbers == 0) && !strings.ContainsFunc(end, func(r rune) bool { return unicode.Is(unicode.Terminal_Punctuation, r) })
}

// offerLine offers each run of a line's words between what is not a word, or is offered already.
func (t *Transcript) offerLine(line []Token, odds Odds) {
	for from, to := 0, 0; to <= len(line); to++ {
		if to < len(line) && line[to].Offer == nil && line[to].Kind <= Punctuation {
			continue
		}
		if from < to {
			t.offerTokens(line[from:to], odds)
		}
		if to < len(line) && line[to].Offer != nil {
			line[to].Offer.Odds = min(line[to].Offer.Odds, odds)
		}
		from = to + 1
	}
}

// requireSomething withdraws the offers that are presumed said, if there is no other word.
func (t *Transcript) requireSomething() {
	if slices.ContainsFunc(t.Tokens, func(t Token) bool { return t.Kind == Word && t.Offer == nil }) {
		return
	}
	for i := range t.Tokens {
		if t.Tokens[i].Offer.Presumed() {
			t.Tokens[i].Offer = nil
		}
	}
}
