package script

// The first step: text to entries.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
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

// The kinds of warning about a transcript.
const (
	UnknownWords = "unknown-words"
	GuessedInput = "guessed-input"
)

// ErrNothingSaid is the error for a transcript of notes and silences alone.
var ErrNothingSaid = errors.New("the transcript has no words or phones; write what was said in it, outside any [], <> or {}")

// Options are those of model.Options that bear on the text.
type Options struct {
	Input        corpus.Input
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
}

// Compiler compiles transcripts for one phone set. It is safe for concurrent use.
type Compiler struct {
	Options
	phones  *inventory.Inventory
	lexicon *lexicon.Lexicon
}

// NewCompiler puts a model's own dictionary, or if that is nil the English one, behind those of the options.
func NewCompiler(phones *inventory.Inventory, own *lexicon.Dictionary, o Options) Compiler {
	if o.Language != nil {
		return Compiler{o, phones, lexicon.For(o.Language, o.Dictionaries...)}
	}
	if own == nil {
		own = lexicon.English()
	}
	o.Dictionaries = append(slices.Clone(o.Dictionaries), own)
	return Compiler{o, phones, lexicon.New(o.Dictionaries...)}
}

// Pronounce reads a text, and passes over its marks. Its own kind of input, if it has one, comes before that of the options.
func (c Compiler) Pronounce(text string, input corpus.Input) (Text, error) {
	t := Text{Input: cmp.Or(input, c.Input), ShortestPause: c.ShortestPause}
	if len(text) > transcript.MaxBytes {
		return t, transcript.ErrTooLong
	}
	sure := true
	if t.Input == corpus.Auto {
		t.Input, sure = c.guessInput(text)
	}
	if t.Input == corpus.Phones {
		t.Entries = phoneEntries(strings.Fields(text))
	} else if err := c.pronounceWords(&t, text); err != nil {
		return t, err
	}
	if len(t.Entries) == 0 {
		return t, ErrNothingSaid
	}
	if !sure {
		t.warn(GuessedInput, "the transcript could be words or phones, and was read as %s; say whether it holds phones or words (--input)", t.Input)
	}
	return t, nil
}

// BySpeaker parts a text of words by its speakers' labels. For phones it returns nothing.
func (c Compiler) BySpeaker(text string, input corpus.Input) (speakers, texts []string) {
	if c.IsPhones(text, input) {
		return nil, nil
	}
	return c.lexicon.Parse(text).BySpeaker()
}

// IsPhones reports whether a text would be read as phones.
func (c Compiler) IsPhones(text string, input corpus.Input) bool {
	input = cmp.Or(input, c.Input)
	if input == corpus.Auto {
		input, _ = c.guessInput(text)
	}
	return input == corpus.Phones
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

func (c Compiler) pronounceWords(t *Text, text string) error {
	t.Transcript = c.lexicon.Parse(text)
	words, err := c.lexicon.Pronounce(t.Transcript)
	if err != nil {
		return err
	}
	var guessed, unsayable []string
	t.Entries = make([]Entry, 0, len(words))
	for _, word := range words {
		e := Entry{Text: word.Text, Token: word.Token, Speaker: word.Speaker, Guessed: word.Guessed, Labels: word.Pronunciations, Pause: wordPause}
		if word.Guessed {
			guessed = append(guessed, word.Text)
		}
		if len(e.Labels) == 0 {
			unsayable = append(unsayable, word.Text)
			e.Labels = [][]string{{UnknownSpeech}}
			e.Guessed = true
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
	case 2*len(unsayable) > len(t.Entries):
		return fault.Remedy(fmt.Errorf("%d of the %d words cannot be pronounced (%s)", len(unsayable), len(t.Entries), listWords(unsayable)), remedy, DictionaryFlag)
	case len(unsayable) > 0:
		t.warn(UnknownWords, "no pronunciation could be guessed for %s, so the times are rough; %s (--dict)", listWords(unsayable), remedy)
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
