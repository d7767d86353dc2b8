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
	"github.com/taualign/taualign/internal/text/textfile"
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
	if len(text) > textfile.MaxTranscriptBytes {
		return t, textfile.ErrTooLong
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
	t := c.lexicon.Read(turns, func(code string) *lexicon.Lexicon { return c.others[code].lexicon })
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
