package script

// Marks among the words. One that may be heard is an entry that stands for any
// sound, and the engine gives it up again if it takes none.

import (
	"slices"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/transcript"
)

// soundCost keeps a note such as [laughs] from taking the slurred edge of a word.
const soundCost = 20

// typedPause is free, since the transcriber heard it.
var typedPause = Pause{Shortest: wordPause.Shortest}

// withMarks returns the entries of a text of words, with those for its marks among them.
func (c Compiler) withMarks(t Text) []Entry {
	tokens := t.Transcript.Tokens
	if !slices.ContainsFunc(tokens, func(token transcript.Token) bool { return token.Kind.IsMark() }) {
		return t.Entries
	}
	entries := make([]Entry, 0, len(tokens))
	words, pause := t.Entries, wordPause
	for i, token := range tokens {
		var e Entry
		if token.Kind == transcript.Word {
			e, words = words[0], words[1:]
		} else if token.Kind.IsMark() {
			e = c.markEntry(token)
		}
		if e.Kind == transcript.Pause {
			pause = typedPause
		} else if e.Labels != nil {
			e.Token = i
			e.Pause = pause
			entries = append(entries, e)
			pause = wordPause
		}
	}
	return entries
}

// markEntry has no labels if the mark is not heard.
func (c Compiler) markEntry(token transcript.Token) Entry {
	e := Entry{Text: token.Text(), Speaker: token.Speaker, Kind: token.Kind}
	defined := c.lexicon.Mark(token)
	heard := slices.DeleteFunc(slices.Clone(defined), func(phones []string) bool { return phone.IsSilence(phones[0]) })
	switch {
	case len(heard) > 0:
		e.Kind = transcript.Placeholder
		e.Labels = heard
	case len(defined) > 0:
		e.Kind = transcript.Pause
	case token.Kind == transcript.Placeholder, token.Kind == transcript.Sound:
		e.Labels = [][]string{{UnknownSpeech}}
	}
	return e
}

// OnlyMarks reports whether the entries in a range, if any, are all marks.
func (s *Script) OnlyMarks(from, to int) bool {
	return from >= to || !slices.ContainsFunc(s.Entries[from:to], func(e Entry) bool { return !e.Kind.IsMark() })
}
