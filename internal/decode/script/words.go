package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/transcript"
)

// The entries of a text of words.

// words pronounces a transcript's, in order. Those of one language are each
// other's context, but for the unlikely offers, which are kept apart.
func (c Compiler) words(t *transcript.Transcript) ([]lexicon.Word, error) {
	type group struct {
		language string
		presumed bool
	}
	groups := map[group][]int{}
	for i, token := range t.Tokens {
		if token.Kind == transcript.Word {
			own := group{c.languageOf(t, token), token.Offer.Presumed()}
			groups[own] = append(groups[own], i)
		}
	}
	var all []lexicon.Word
	for own, members := range groups {
		part := &transcript.Transcript{Tokens: make([]transcript.Token, len(members))}
		for i, member := range members {
			part.Tokens[i] = t.Tokens[member]
		}
		words, err := cmp.Or(c.others[own.language].lexicon, c.lexicon).Pronounce(part)
		if err != nil {
			return nil, err
		}
		for i := range words {
			words[i].Token = members[i]
		}
		all = append(words, all...)
	}
	slices.SortFunc(all, func(a, b lexicon.Word) int { return a.Token - b.Token })
	return all, nil
}

// EachAlone pronounces turns that are one word each. A turn that holds several
// has its first, and one that holds none a Word with no syllables.
func (c Compiler) EachAlone(turns []annotation.Turn) ([]lexicon.Word, error) {
	c, err := c.withLanguages(turns)
	if err != nil {
		return nil, err
	}
	t := c.Read(turns)
	words, err := c.words(t)
	each := make([]lexicon.Word, len(turns))
	for _, word := range slices.Backward(words) {
		each[t.TurnOf(t.Tokens[word.Token])] = word
	}
	return each, err
}

func (c Compiler) pronounceWords(t *Text, turns []annotation.Turn, offering bool) error {
	t.Transcript = c.Read(turns)
	if !offering {
		t.Transcript = t.Transcript.Presumed()
	}
	words, err := c.words(t.Transcript)
	if err != nil {
		return err
	}
	var guessed, unsayable []string
	presumed := 0
	t.Entries = make([]Entry, 0, len(words))
	for _, word := range words {
		token := &t.Transcript.Tokens[word.Token]
		if !offering || c.Trust && token.Offer != nil && token.Offer.Odds == transcript.Likely {
			token.Offer = nil
		}
		e := Entry{
			Text: word.Text, Token: word.Token, Offer: token.Offer, Guessed: word.Guessed, Pause: wordPause,
			Labels: word.Pronunciations, Readings: word.Readings, Language: c.languageOf(t.Transcript, *token),
		}
		switch {
		case !e.Offer.Presumed() && (len(e.Labels) == 0 || c.Strict && e.Guessed):
			continue
		case !e.Offer.Presumed():
		case len(e.Labels) == 0:
			if e.Offer == nil || c.Strict {
				unsayable = append(unsayable, word.Text)
			}
			e.Labels, e.Readings, e.Guessed = [][]string{{UnknownSpeech}}, nil, true
		case e.Guessed:
			guessed = append(guessed, word.Text)
		}
		if e.Offer.Presumed() {
			presumed++
		}
		t.Entries = append(t.Entries, e)
	}
	remedy := "give the pronunciations in a dictionary"
	if slices.ContainsFunc(unsayable, hasIPALetter) {
		remedy = "if this is IPA, " + ipaLayout + "; otherwise " + remedy
	}
	switch unknown := slices.Concat(guessed, unsayable); {
	case c.Strict && len(unknown) > 0:
		return fault.Remedy(fmt.Errorf("no dictionary has %s", listWords(unknown)), remedy, "--dict")
	case 2*len(unsayable) > presumed:
		return fault.Remedy(fmt.Errorf("%d of the %d words cannot be pronounced (%s)", len(unsayable), presumed, listWords(unsayable)), remedy, "--dict")
	case len(unsayable) > 0:
		t.warn(annotation.UnknownWords, "no pronunciation could be guessed for %s, so the times are rough; %s (--dict)", listWords(unsayable), remedy)
	}
	return nil
}

// listWords quotes the first few different words.
func listWords(words []string) string {
	const most = 8
	var quoted []string
	for _, word := range words {
		if q := fmt.Sprintf("%.40q", word); !slices.Contains(quoted, q) {
			if len(quoted) == most {
				return strings.Join(quoted, ", ") + " and more"
			}
			quoted = append(quoted, q)
		}
	}
	return strings.Join(quoted, ", ")
}
