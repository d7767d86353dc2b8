// Package transcript holds what was typed, whole: the words, and the
// punctuation, marks, times and speakers' labels around them, each in its place.
//
// Parsing blanks out, in turn, the markup, the layout, the marks, the time stamps
// and the labels, and cuts what is left into words. It is linear in the text.
package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
)

// MaxBytes is the longest transcript: twice what a day of speech takes in any script.
const MaxBytes = 8 << 20

// ErrTooLong is for a text of more than MaxBytes.
var ErrTooLong = fmt.Errorf("the transcript is longer than the limit of %d MiB, which is more than a day of speech; check that it is the right file", MaxBytes>>20)

// A Transcript is a text and its tokens, in order.
type Transcript struct {
	Text   string // as typed, less markup such as <i>
	Tokens []Token
}

// Kind says what a token is.
type Kind uint8

const (
	Word        Kind = iota
	Punctuation      // with no word in it
	Time             // [00:12]
	Label            // ANNA:
	Layout           // a title, a notice, or the number of a line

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
	cutOff     bool    // see Fragment
	Start, End int     // in bytes of the text, punctuation included
	Line       int     // counted from 0
	Speaker    string  // from the last label
	Seconds    float64 // of a Time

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

// A parser takes tokens out of a text.
type parser struct {
	text   string
	rest   []byte // the text, with spaces where tokens were taken
	tokens []Token

	inConversation bool // the text is in the notation of conversation analysis
}

// take makes a token of text[start:end].
func (p *parser) take(kind Kind, start, end int) *Token {
	for i := start; i < end; i++ {
		if p.rest[i] != '\n' {
			p.rest[i] = ' '
		}
	}
	p.tokens = append(p.tokens, Token{Kind: kind, Start: start, End: end, raw: p.text[start:end], to: end - start})
	return &p.tokens[len(p.tokens)-1]
}

// Parse reads any text. Callers refuse one of more than MaxBytes first.
func Parse(text string, o Orthography) *Transcript {
	text = withoutMarkup(text)
	p := &parser{text: text, rest: []byte(text), inConversation: isConversation(text)}
	p.takeLineNumbers()
	p.takeNotices()
	p.takeNotes()
	p.takeBareStamps()
	p.takeLabels()
	tokens := merged(splitTokens(string(p.rest), o), p.tokens)
	var previous Token
	for i := range tokens {
		t := &tokens[i]
		t.Line = previous.Line + strings.Count(text[previous.Start:t.Start], "\n")
		t.Speaker = previous.Speaker
		if t.Kind == Label {
			t.Speaker = t.Text()
		}
		previous = *t
	}
	markPlaceholders(tokens)
	markDelivery(tokens, p.inConversation)
	markFragments(tokens)
	return &Transcript{text, tokens}
}

// merged puts other tokens among the words, but for those inside a label or a title.
func merged(words, others []Token) []Token {
	if len(others) == 0 {
		return words
	}
	all := append(words, others...)
	slices.SortStableFunc(all, byStart)
	kept := all[:0]
	for _, t := range all {
		if len(kept) == 0 || t.Start >= kept[len(kept)-1].End {
			kept = append(kept, t)
		}
	}
	return kept
}

func byStart(a, b Token) int { return a.Start - b.Start }

// Words returns the tokens that are words.
func (t *Transcript) Words() []Token { return wordsOf(slices.Clone(t.Tokens)) }

// SplitWords returns the words of a text that is taken to have no marks or labels.
func SplitWords(text string, o Orthography) []Token { return wordsOf(splitTokens(text, o)) }

func wordsOf(tokens []Token) []Token {
	return slices.DeleteFunc(tokens, func(t Token) bool { return t.Kind != Word })
}
