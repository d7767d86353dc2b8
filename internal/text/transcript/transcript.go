// Package transcript holds what was typed, whole: the words, and the
// punctuation, marks, times and speakers' labels around them, each in its place.
//
// Parsing blanks out, in turn, the notices, the marks, the time stamps and the
// labels, and cuts what is left into words. It is linear in the text. Where the
// text cannot tell whether something was said, it makes an [Offer].
package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/spelling"
)

// A Transcript is a text and its tokens, in order.
type Transcript struct {
	Text   string // as typed, less markup such as <i>
	Tokens []Token

	source
}

// Kind says what a token is.
type Kind uint8

const (
	Word        Kind = iota
	Punctuation      // with no word in it
	Time             // [00:12]
	Label            // ANNA:
	Layout           // a title, a notice, a tag, or the number of a line

	// The rest are marks.

	Placeholder // for speech: [inaudible], xxx
	Sound       // [laughs], and any other note that may be heard
	Pause       // (0.5)
	Comment     // [sic]
)

// IsMark reports the kinds that a transcriber writes in the flow of words, and that are none.
func (k Kind) IsMark() bool { return k >= Placeholder }

// isAside reports the kinds that are no part of a line or a sentence.
func (k Kind) isAside() bool { return k == Time || k == Label || k == Layout }

// A Token is a stretch of the text.
type Token struct {
	Kind       Kind
	cutOff     bool   // see Fragment
	Start, End int    // in bytes of the text, punctuation included
	Line       int    // counted from 0
	Speaker    string // its turn's, or else from the last label
	Offer      *Offer // if it may not have been said

	raw      string // from Start to End
	from, to int    // of the word in raw
	meant    string // of a fragment, if the next token gives it
	plain    string // the word, if signs of its delivery were typed into it
}

// Text is the word or mark as typed, but "no" for "no::", or a label's name.
// Before and After are the punctuation around it.
func (t Token) Text() string   { return cmp.Or(t.plain, t.raw[t.from:t.to]) }
func (t Token) Before() string { return t.raw[:t.from] }
func (t Token) After() string  { return t.raw[t.to:] }

// Key is the word as dictionaries spell it.
func (t Token) Key() string { return spelling.Fold(t.Text()) }

// An Orthography is what parting words needs to know of a language.
type Orthography interface {
	// Part cuts a run of text that has no spaces, but may have punctuation,
	// into pieces that add up to it. Nil leaves it whole.
	Part(run string) []string
	// OwnsApostrophe tells 'tis from a quotation that opens with "tis".
	OwnsApostrophe(key string) bool
	// OwnsFullStop tells "Mr." from the end of a sentence.
	OwnsFullStop(word, next Token) bool
}

// isVerbatim reports an orthography such as the IPA, whose signs are all part of its words.
func isVerbatim(o Orthography) bool {
	v, ok := o.(interface{ Verbatim() bool })
	return ok && v.Verbatim()
}

// A parser takes tokens out of a text.
type parser struct {
	*Transcript
	rest        []byte // the text, with spaces where tokens were taken
	offers      []*Offer
	stamps      []Token // those that were taken or offered
	orthography func(language string) Orthography

	verbatim       bool
	inConversation bool // the text is in the notation of conversation analysis
}

// blank takes text[start:end] out of the rest, and returns it as a token.
func (p *parser) blank(kind Kind, start, end int) Token {
	for i := start; i < end; i++ {
		if p.rest[i] != '\n' {
			p.rest[i] = ' '
		}
	}
	if kind == Time {
		p.stamps = append(p.stamps, p.token(kind, start, end))
	}
	return p.token(kind, start, end)
}

func (t *Transcript) token(kind Kind, start, end int) Token {
	return Token{Kind: kind, Start: start, End: end, raw: t.Text[start:end], to: end - start}
}

// take makes a token of text[start:end].
func (p *parser) take(kind Kind, start, end int) *Token {
	p.Tokens = append(p.Tokens, p.blank(kind, start, end))
	return &p.Tokens[len(p.Tokens)-1]
}

// split cuts what is left of text[start:end] into words, each stretch as its language does.
func (p *parser) split(start, end int) {
	for i := p.stretchAt(start); start < end; i++ {
		language, to := p.stretches[i].language, end
		for i+1 < len(p.stretches) && p.stretches[i+1].start < end && p.stretches[i+1].language == language {
			i++
		}
		if i+1 < len(p.stretches) {
			to = min(end, p.stretches[i+1].start)
		}
		p.Tokens = appendTokens(p.Tokens, string(p.rest[start:to]), start, p.orthography(language))
		start = to
	}
}

// Read reads turns as one text, in which the language "" is the document's.
// What is offered is read as words. Callers refuse more than textfile.MaxTranscriptBytes first.
func Read(turns []annotation.Turn, orthography func(language string) Orthography) *Transcript {
	t := join(turns)
	p := &parser{Transcript: t, rest: []byte(t.Text), orthography: orthography, verbatim: isVerbatim(orthography(""))}
	p.inConversation = !p.verbatim && isConversation(t.Text)
	t.Tokens = make([]Token, 0, len(t.Text)/5)
	p.takeNotices()
	p.takeNotes()
	p.takeBareStamps()
	if !p.verbatim {
		p.offerFields()
		p.offerPromptIDs()
	}
	p.offerLabels()
	if !p.verbatim {
		p.offerBrackets()
		p.offerTags()
	}
	p.split(0, len(t.Text))
	p.order()
	markPlaceholders(t.Tokens)
	if !p.verbatim {
		markDelivery(t.Tokens, p.inConversation)
		markFragments(t.Tokens)
	}
	t.offerNumbers()
	t.offerTitles()
	for _, optional := range t.optional {
		t.offerLine(t.between(optional[0], optional[1]), Unlikely)
	}
	if t.optional == nil && !p.verbatim {
		t.offerGlosses()
	}
	t.requireSomething()
	return t
}

// order sorts the tokens, and gives each its line and the outermost offer that it lies in.
func (p *parser) order() {
	slices.SortStableFunc(p.Tokens, byStart)
	slices.SortFunc(p.offers, func(a, b *Offer) int { return cmp.Or(byStart(a.aside, b.aside), b.aside.End-a.aside.End) })
	var previous Token
	kept, offers := p.Tokens[:0], p.offers
	for _, t := range p.Tokens {
		if t.Start < previous.End { // it lies inside a label
			continue
		}
		for len(offers) > 0 && offers[0].aside.End <= t.Start {
			offers = offers[1:]
		}
		if len(offers) > 0 && offers[0].aside.Start <= t.Start {
			t.Offer = offers[0]
		}
		t.Line = previous.Line + strings.Count(p.Text[previous.Start:t.Start], "\n")
		kept, previous = append(kept, t), t
	}
	p.Tokens = kept
}

func byStart(a, b Token) int { return a.Start - b.Start }

// Words returns the tokens that are words.
func (t *Transcript) Words() []Token { return wordsOf(slices.Clone(t.Tokens)) }

// SplitWords returns the words of a text that is taken to have no marks or labels.
func SplitWords(text string, o Orthography) []Token { return wordsOf(appendTokens(nil, text, 0, o)) }

func wordsOf(tokens []Token) []Token {
	return slices.DeleteFunc(tokens, func(t Token) bool { return t.Kind != Word })
}
