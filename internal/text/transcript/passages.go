package transcript

// Giving the text back as it was typed: by words, lines and sentences.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
)

// A Passage is Tokens[From:To], and their text with single spaces and no time stamps.
type Passage struct {
	From, To int
	Text     string
	Labelled string // Text after the speaker's label, if it opens with one
}

// Typed returns token i with its punctuation, also where a space parts the two: « Quoi ? »
func (t *Transcript) Typed(i int) Passage { return t.passage(t.withPunctuation(i)) }

// isTag reports an aside that was typed onto the token before it, as in "not#2".
func (t *Transcript) isTag(i int) bool {
	return i > 0 && t.Tokens[i].Kind == Layout && t.Tokens[i-1].End == t.Tokens[i].Start
}

// withPunctuation returns the tokens that go with token i. Punctuation goes
// with what precedes it on its line, up to the first sign that opens something.
func (t *Transcript) withPunctuation(i int) (from, to int) {
	beside := func(j int) bool {
		return 0 <= j && j < len(t.Tokens) && t.Tokens[j].Line == t.Tokens[i].Line && (!t.Tokens[j].Kind.isAside() || t.isTag(j))
	}
	from, to = i, i+1
	for beside(to) && (t.Tokens[to].Kind == Punctuation && !t.opens(to) || t.isTag(to)) {
		to++
	}
	for j := i - 1; ; j-- {
		switch {
		case !beside(j):
			return j + 1, to
		case t.Tokens[j].Kind != Punctuation:
			return from, to
		case t.opens(j):
			from = j
		}
	}
}

// opens reports an opening bracket or quotation mark, and the dash of a reply.
func (t *Transcript) opens(i int) bool {
	first := spelling.FirstRune(t.Tokens[i].raw)
	if i > 0 && t.Tokens[i-1].End == t.Tokens[i].Start && !unicode.Is(unicode.Ps, first) {
		return false
	}
	return unicode.In(first, unicode.Ps, unicode.Pi) || first == '¿' || first == '¡' ||
		unicode.Is(unicode.Pd, first) && i > 0 && strings.ContainsFunc(t.Tokens[i-1].After(), isTerminal)
}

func singleSpaced(text string) string {
	if !strings.ContainsFunc(text, isPlainSpace) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, isPlainSpace), " ")
}

// isPlainSpace leaves out the spaces that must not break, which are typed on purpose.
func isPlainSpace(r rune) bool { return r == ' ' || r == '\t' || isLineBreak(r) }

func (t *Transcript) passage(from, to int) Passage {
	var text []byte
	label := ""
	at := t.Tokens[from].Start
	for _, token := range t.Tokens[from:to] {
		if token.Kind == Label {
			label = token.Text() + ": "
		}
		if token.Kind.isAside() {
			text = append(text, t.Text[at:token.Start]...)
			at = token.End
		}
	}
	p := Passage{From: from, To: to, Text: singleSpaced(string(text) + t.Text[at:t.Tokens[to-1].End])}
	if label != "" {
		p.Labelled = label + p.Text
	}
	return p
}

// Span returns the bytes of the turns' whole text that hold a passage, less the asides at its ends.
func (t *Transcript) Span(p Passage) (from, to int) {
	for p.To-p.From > 1 && t.Tokens[p.From].Kind.isAside() {
		p.From++
	}
	for p.To-p.From > 1 && t.Tokens[p.To-1].Kind.isAside() {
		p.To--
	}
	return t.typedOffset(t.Tokens[p.From].Start), t.typedEnd(t.Tokens[p.To-1].End)
}

// Lines returns the typed lines that have a word or a mark. A label inside one starts another.
func (t *Transcript) Lines() (lines []Passage) {
	from := 0
	for i, token := range t.Tokens {
		if i+1 < len(t.Tokens) && t.Tokens[i+1].Line == token.Line && t.Tokens[i+1].Kind != Label {
			continue
		}
		if slices.ContainsFunc(t.Tokens[from:i+1], func(t Token) bool { return t.Kind == Word || t.Kind.IsMark() }) {
			lines = append(lines, t.passage(from, i+1))
		}
		from = i + 1
	}
	return lines
}

func (t Token) isSpeech() bool { return t.Kind == Word || t.Kind == Placeholder }

// Sentences returns the sentences. One also ends at a blank line, where the speaker
// changes, and with each line of a text that has no full stops. A note between two is in neither.
func (t *Transcript) Sentences() (sentences []Passage) {
	punctuated := slices.ContainsFunc(t.Tokens, func(t Token) bool { return !t.Kind.isAside() && t.stop() != 0 })
	first, last := -1, -1 // of the speech in the sentence so far
	finish := func(next int) {
		from, _ := t.withPunctuation(first)
		if len(sentences) > 0 {
			from = max(from, sentences[len(sentences)-1].To)
		}
		_, to := t.withPunctuation(last)
		if at := slices.IndexFunc(t.Tokens[last:next], func(t Token) bool { return t.stop() != 0 }); at > 0 {
			_, to = t.withPunctuation(last + at) // man [laughs].
		}
		sentences = append(sentences, t.passage(from, to))
	}
	for i, token := range t.Tokens {
		if !token.isSpeech() {
			continue
		}
		if first < 0 {
			first = i
		} else if t.endsSentence(first, last, i) || !punctuated && token.Line != t.Tokens[last].Line {
			finish(i)
			first = i
		}
		last = i
	}
	if first >= 0 {
		finish(len(t.Tokens))
	}
	return sentences
}

func isTerminal(r rune) bool {
	if r < 0x80 {
		return r == '.' || r == '!' || r == '?'
	}
	return unicode.Is(unicode.Sentence_Terminal, r) || strings.ContainsRune("…\u037e།។", r)
}

// stop returns the sign after a token that may end a sentence, or 0.
func (t Token) stop() rune {
	after := t.After()
	at := strings.IndexFunc(after, isTerminal)
	switch {
	case strings.HasPrefix(after, ";") && unicode.Is(unicode.Greek, spelling.LastRune(t.Text())):
		return '?'
	case at < 0 || strings.ContainsAny(after[at:], ",;:，、"):
		return 0
	case strings.HasPrefix(after[at:], ".."):
		return '…'
	}
	return spelling.FirstRune(after[at:])
}

// sentenceOpeners show that the full stop of "U.S." or "etc." also ends an English sentence.
const sentenceOpeners = " A After And But He Her His How However I If In It My Now Our She So That The Their Then There These They This We What When Why You "

// endsSentence reports whether the sentence that opened at token first ends between two tokens of speech.
func (t *Transcript) endsSentence(first, last, next int) bool {
	before, after := t.Tokens[last], t.Tokens[next]
	var stop rune
	for i := last; i < next; i++ {
		if t.Tokens[i+1].Speaker != before.Speaker || t.Tokens[i+1].Line > t.Tokens[i].Line+1+strings.Count(t.Tokens[i].raw, "\n") {
			return true
		}
		if stop == 0 {
			stop = t.Tokens[i].stop()
		}
	}
	startsSmall := func(t Token) bool { return t.Kind == Word && unicode.IsLower(spelling.FirstRune(t.Text())) }
	switch {
	case stop == 0:
		key := before.Key()
		title := len(key) > 2 && unicode.IsUpper(spelling.FirstRune(before.Text())) && !spelling.IsInitialism(key)
		return strings.HasSuffix(key, ".") && before.After() == "" && !title && !among(" e.g. i.e. vs. v. cf. viz. ", key) && among(sentenceOpeners, after.Text())
	case stop == '…':
		return unicode.IsUpper(spelling.FirstRune(after.Text())) && after.Text() != "I"
	case first == last && stop == '.' && spelling.IsDigits(before.Text()) && before.Line == after.Line && (last == 0 || t.Tokens[last-1].Line < before.Line):
		return false // the number of an item in a list
	case startsSmall(after): // “Why?” he said; but some type no capitals at all
		return startsSmall(t.Tokens[first]) && !strings.ContainsAny(before.After(), `"”’»)`)
	}
	return true
}
