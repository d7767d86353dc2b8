package script

// Marks and offers among the words. A mark that may be heard is an entry that
// stands for any sound, and the engine gives it up again if it takes none. An
// offer is a run of entries that the search may leave out.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/transcript"
)

// soundCost keeps a note such as [laughs] from taking the slurred edge of a word.
const soundCost = 20

// offerCosts are in frame scores, by the odds that the run was said. Even odds
// need a cost for saying it, since a few more phones nearly always fit a little better. Several
// words do not, so each further one that is left out costs, or the filler would take a line that is hard to hear.
var offerCosts = [...]struct{ said, unsaid, longer float32 }{
	transcript.Rare:     {50, 1, 0},
	transcript.Unlikely: {30, 1, 0},
	transcript.Even:     {20, 1, 40},
	transcript.Likely:   {8, 1, 40},
}

// mostCharged further words keep an omission within the narrow beam.
const mostCharged = 2

// typedPause is free, since the transcriber heard it.
var typedPause = Pause{Shortest: wordPause.Shortest}

// withMarks returns the entries of a text of words, with those for its marks among them.
func (c Compiler) withMarks(t Text) []Entry {
	tokens := t.Transcript.Tokens
	entries := make([]Entry, 0, len(tokens))
	words, pause := t.Entries, wordPause
	add := func(e Entry, token int) {
		if e.Kind == transcript.Pause {
			pause = typedPause
		} else if e.Labels != nil {
			e.Token, e.Pause, pause = token, pause, wordPause
			entries = append(entries, e)
		}
	}
	for i, token := range tokens {
		offer := token.Offer
		if len(words) > 0 && words[0].Token == i {
			add(words[0], i)
			words = words[1:]
		} else if token.Kind.IsMark() && offer.Presumed() {
			add(c.markEntry(token), i)
		}
		if !offer.Presumed() && offer.Otherwise() == transcript.Sound && (i+1 == len(tokens) || tokens[i+1].Offer != offer) {
			add(Entry{Kind: transcript.Sound, Labels: [][]string{{UnknownSpeech}}}, i) // for the note that it more likely is
		}
	}
	return entries
}

// allowOmissions lets the search leave out each offer, and each note, which may have been heard under the words.
func (s *Script) allowOmissions() {
	for w, e := range s.Entries {
		word := &s.Graph.Words[w]
		if e.Kind == transcript.Sound {
			word.Omissions, word.Costs = []alignment.Omission{{Words: 1}}, []float32{soundCost}
		}
		if e.Offer == nil || w > 0 && s.Entries[w-1].Offer == e.Offer {
			continue
		}
		run, costs := 1, offerCosts[e.Offer.Odds]
		for w+run < len(s.Entries) && s.Entries[w+run].Offer == e.Offer {
			run++
		}
		word.Omissions = append(word.Omissions, alignment.Omission{Words: run, Cost: costs.unsaid + costs.longer*float32(min(run-1, mostCharged))})
		word.Costs = slices.Repeat([]float32{costs.said}, len(word.Pronunciations))
	}
}

// markEntry has no labels if the mark is not heard.
func (c Compiler) markEntry(token transcript.Token) Entry {
	e := Entry{Text: token.Text(), Kind: token.Kind, Offer: token.Offer}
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

// OnlyMarks reports whether the entries in a range, if any, are all marks or offers.
func (s *Script) OnlyMarks(from, to int) bool {
	return from >= to || !slices.ContainsFunc(s.Entries[from:to], func(e Entry) bool { return !e.isOptional() })
}
