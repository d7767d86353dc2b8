// Package passage finds the part of a long text that a recording reads.
//
// Half a minute at each end of the recording is recognised without the text. Its
// runs of three phones vote for places in the text, and the best of those are
// matched phone by phone. So the cost hardly depends on the recording's length,
// and each different word of the book is pronounced once.
package passage

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/internal/text/transcript"
)

// A Book is a text with an index of its sounds. It is safe for concurrent use.
type Book struct {
	model *engine.Model
	turns []annotation.Turn
	text  string

	typed     *transcript.Transcript
	sentences []transcript.Passage
	phones    []int32 // the model's units, by each word's likeliest pronunciation
	starts    []int32 // in phones, of each token and of the end
	units     []int   // all that occur
	scores    [][]int // of each unit for each other
	places    map[[3]int32][]int32
}

// NewBook indexes turns that are read one after another.
func NewBook(m *engine.Model, o script.Options, turns []annotation.Turn) (*Book, error) {
	b := &Book{model: m, turns: turns, text: (&annotation.Annotation{Turns: turns}).WholeText(), places: map[[3]int32][]int32{}}
	if len(b.text) > textfile.MaxTranscriptBytes {
		return nil, textfile.ErrTooLong
	}
	o.Strict, o.Rules = false, nil
	compiler := m.Compiler(o)
	b.typed = compiler.Read(turns)
	b.sentences = b.typed.Sentences()
	sounds, err := b.pronounce(compiler)
	if err != nil {
		return nil, err
	}
	for _, token := range b.typed.Tokens {
		b.starts = append(b.starts, int32(len(b.phones)))
		if token.Kind == transcript.Word {
			b.phones = append(b.phones, sounds[token.Text()]...)
		}
	}
	b.starts = append(b.starts, int32(len(b.phones)))
	for i := range len(b.phones) - 2 {
		run := [3]int32(b.phones[i:])
		b.places[run] = append(b.places[run], int32(i))
	}
	b.scores = pairScores(m.Phones.Sounds)
	return b, nil
}

func (b *Book) pronounce(compiler script.Compiler) (map[string][]int32, error) {
	sounds := map[string][]int32{}
	var list strings.Builder
	for _, token := range b.typed.Tokens {
		if _, seen := sounds[token.Text()]; !seen && token.Kind == transcript.Word {
			sounds[token.Text()] = nil
			list.WriteString(token.Text() + ", ")
		}
	}
	s, err := compiler.Compile(list.String(), annotation.Words)
	if err != nil {
		return nil, err
	}
	for w, word := range s.Graph.Words {
		var units []int32
		for _, p := range word.Pronunciations[0] {
			if role := s.Roles[p]; !role.Quiet {
				units = append(units, int32(role.Closes.Unit))
			}
		}
		sounds[s.Entries[w].Text] = units
	}
	b.units = (&engine.Aligner{Script: s}).Units()
	return sounds, nil
}

// Text is the whole that a [Span] counts in.
func (b *Book) Text() string { return b.text }

// Phones is the book's length.
func (b *Book) Phones() int { return len(b.phones) }

// A Span is the bytes of a book's whole text that hold a passage.
type Span struct{ From, To int }

// tokenAt returns the word that a phone belongs to, and its sentence.
func (b *Book) tokenAt(phone int) (int, transcript.Passage) {
	token := sort.Search(len(b.starts), func(i int) bool { return int(b.starts[i]) > phone }) - 1
	n := sort.Search(len(b.sentences), func(i int) bool { return b.sentences[i].To > token })
	if n == len(b.sentences) || b.sentences[n].From > token {
		return token, b.typed.Typed(token)
	}
	return token, b.sentences[n]
}

// spanOf takes what was matched to the edges of sentences, where it lies near one.
func (b *Book) spanOf(head, tail likeness) Span {
	const slack = 7 // phones that recognition may miss at an edge, or match by chance past it
	edge := func(phone, unmatched, outwards int) (from, to int) {
		token, sentence := b.tokenAt(phone)
		outside, inside := phone-int(b.starts[sentence.From]), int(b.starts[sentence.To])-phone
		if outwards > 0 {
			outside, inside = inside-1, outside+1
		}
		switch {
		case outside <= inside && outside <= unmatched+slack:
			return b.typed.Span(sentence)
		case inside <= slack && tail.last-head.first > 2*slack:
			_, sentence = b.tokenAt(phone - outwards*inside)
			return b.typed.Span(sentence)
		}
		return b.typed.Span(b.typed.Typed(token))
	}
	from, _ := edge(head.first, head.before, -1)
	_, to := edge(tail.last, tail.after, 1)
	return Span{from, to}
}

// Turns returns those of a passage.
func (b *Book) Turns(s Span) (turns []annotation.Turn) {
	at := 0
	for _, turn := range b.turns {
		from, to := max(s.From-at, 0), min(s.To-at, len(turn.Text))
		if at += len(turn.Text) + 1; from >= to {
			continue
		}
		turn.Text, turn.Start, turn.End = turn.Text[from:to], 0, 0
		turn.Tokens = slices.DeleteFunc(slices.Clone(turn.Tokens), func(t annotation.Token) bool { return t.From < from || t.To > to })
		for i := range turn.Tokens {
			turn.Tokens[i].From -= from
			turn.Tokens[i].To -= from
		}
		turns = append(turns, turn)
	}
	first := sort.Search(len(b.typed.Tokens), func(i int) bool {
		_, to := b.typed.Span(transcript.Passage{From: i, To: i + 1})
		return to > s.From
	})
	if len(turns) > 0 && first < len(b.typed.Tokens) { // its label may stand before the passage
		turns[0].Speaker = b.typed.Tokens[first].Speaker
	}
	return turns
}

// Describe says where in the text a span lies, and how it starts and ends.
func Describe(text string, s Span) string {
	const quoted = 40
	words := []rune(strings.Join(strings.Fields(text[s.From:s.To]), " "))
	first := 1 + strings.Count(text[:s.From], "\n")
	place := fmt.Sprint("line ", first)
	if more := strings.Count(strings.TrimSpace(text[s.From:s.To]), "\n"); more > 0 {
		place = fmt.Sprintf("lines %d to %d", first, first+more)
	}
	if len(words) <= 2*quoted {
		return fmt.Sprintf("%s, “%s”", place, string(words))
	}
	return fmt.Sprintf("%s, “%s … %s”", place, string(words[:quoted]), string(words[len(words)-quoted:]))
}
