package script

// The first step: text to entries.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/variation"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/transcript"
)

// UnknownSpeech is the phone of a word that has no pronunciation.
const UnknownSpeech = "spn"

// ErrNothingSaid is the error for a transcript of notes and silences alone.
var ErrNothingSaid = errors.New("the transcript has no words or phones; write what was said in it, outside any [], <> or {}")

// Options are those of model.Options that bear on the text.
type Options struct {
	Input        annotation.Input
	Dictionaries []*lexicon.Dictionary
	Strict, IPA  bool
	Encoding     string // of a file of rules
	// Language, if set, takes the place of the model's own and its dictionary.
	// Those of its phones that no dictionary has are IPA.
	Language pronounce.Language
	// ShortestPause, if not 0, is the least silence in seconds that is returned as a pause.
	ShortestPause float64
	// Rules, if set, add the pronunciations of running speech.
	Rules *variation.Rules
	// Trust keeps the search from leaving out what was likely said.
	Trust bool
	// Speaker, if set, is the one whose words are wanted.
	Speaker *string

	code string // of the language
	// stated gives the options for a part of a text that states its own language.
	stated func(code string) (Options, string, error)
}

// Compiler compiles transcripts for one phone set. It is safe for concurrent use.
type Compiler struct {
	Options
	phones  *inventory.Inventory
	lexicon *lexicon.Lexicon
	own     *lexicon.Dictionary
	others  map[string]Compiler // for the other languages of the text at hand
}

// NewCompiler puts a model's own dictionary, or if that is nil the English one, behind those of the options.
func NewCompiler(phones *inventory.Inventory, own *lexicon.Dictionary, o Options) Compiler {
	c := Compiler{Options: o, phones: phones, own: own}
	// One tier has one notation.
	c.IPA = c.IPA || slices.ContainsFunc(o.Dictionaries, func(d *lexicon.Dictionary) bool { return d != nil && phones.Notation(d.Phones()) == phone.IPA })
	if o.Language != nil {
		c.lexicon = lexicon.For(o.Language, o.Dictionaries...)
		return c
	}
	c.Dictionaries = append(slices.Clone(o.Dictionaries), cmp.Or(own, lexicon.English()))
	c.lexicon = lexicon.New(c.Dictionaries...)
	return c
}

// Pronounce reads a text as it was most likely said, and passes over its marks.
// Its own kind of input, if it has one, comes before that of the options.
func (c Compiler) Pronounce(text string, input annotation.Input) (Text, error) {
	return c.pronounce([]annotation.Turn{{Text: text}}, input, false)
}

func (c Compiler) pronounce(turns []annotation.Turn, input annotation.Input, offering bool) (Text, error) {
	t := Text{Input: cmp.Or(input, c.Input), ShortestPause: c.ShortestPause}
	text := (&annotation.Annotation{Turns: turns}).WholeText()
	if len(text) > transcript.MaxBytes {
		return t, transcript.ErrTooLong
	}
	sure := true
	if t.Input == annotation.Auto {
		t.Input, sure = c.guessInput(text)
	}
	if t.Input == annotation.Phones {
		t.Entries = phoneEntries(strings.Fields(text))
	} else if err := c.pronounceWords(&t, turns, offering); err != nil {
		return t, err
	}
	if len(t.Entries) == 0 {
		return t, ErrNothingSaid
	}
	if !sure {
		t.warn(annotation.GuessedInput, "the transcript could be words or phones, and was read as %s; say whether it holds phones or words (--input)", t.Input)
	}
	return t, nil
}

// Read parts turns of words into their tokens.
func (c Compiler) Read(turns []annotation.Turn) *transcript.Transcript {
	others := map[string]*lexicon.Lexicon{}
	for code, other := range c.others {
		others[code] = other.lexicon
	}
	t := c.lexicon.Read(turns, others)
	if c.Speaker != nil {
		return t.Only(*c.Speaker)
	}
	return t
}

// IsPhones reports whether a text would be read as phones.
func (c Compiler) IsPhones(text string, input annotation.Input) bool {
	input = cmp.Or(input, c.Input)
	if input == annotation.Auto {
		input, _ = c.guessInput(text)
	}
	return input == annotation.Phones
}

func (t *Text) warn(kind, format string, values ...any) {
	t.Warnings = append(t.Warnings, annotation.Warning{Kind: kind, Message: fmt.Sprintf(format, values...)})
}

// phoneEntries allows no pause if silences are named, and otherwise one between
// words if they are marked, or else anywhere.
func phoneEntries(symbols []string) []Entry {
	namesSilence, marksWords := slices.ContainsFunc(symbols, phone.IsSilence), slices.Contains(symbols, inventory.WordMark)
	entries, labels := make([]Entry, 0, len(symbols)), make([][]string, len(symbols))
	for i, symbol := range symbols {
		if symbol == inventory.WordMark {
			continue
		}
		labels[i] = symbols[i : i+1]
		e := Entry{Text: symbol, Labels: labels[i : i+1], Pause: NoPause}
		switch {
		case namesSilence:
		case !marksWords:
			e.Pause = PlainPause
		case i > 0 && symbols[i-1] == inventory.WordMark:
			e.Pause = wordPause
		}
		entries = append(entries, e)
	}
	return entries
}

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

// EachAlone pronounces turns that are one word each. A turn that holds several has its first, and one that holds none a Word with no syllables.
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
		return fault.Remedy(fmt.Errorf("no dictionary has %s", listWords(unknown)), remedy, DictionaryFlag)
	case 2*len(unsayable) > presumed:
		return fault.Remedy(fmt.Errorf("%d of the %d words cannot be pronounced (%s)", len(unsayable), presumed, listWords(unsayable)), remedy, DictionaryFlag)
	case len(unsayable) > 0:
		t.warn(annotation.UnknownWords, "no pronunciation could be guessed for %s, so the times are rough; %s (--dict)", listWords(unsayable), remedy)
	}
	return nil
}

// DictionaryFlag marks the errors about words that have no pronunciation.
const DictionaryFlag = "--dict"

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
