package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/system/fault"
)

// Languages lists the built-in languages, by code.
func Languages() []languages.Description { return languages.Describe() }

// For returns the options for one utterance, to which a manifest may have given
// a language. That holds, unless o.Language says how to read it: as a variety
// of the same language, as "und", by a file of rules or by espeak-ng.
func (o Options) For(u corpus.Utterance) Options {
	o.Language = languages.ForRow(u.Language, o.Language)
	return o
}

// A request is a transcript and its options, with the language settled.
type request struct {
	turns.Options
	language string // empty if a model's own dictionary reads it
	doubt    string // a warning that it is not English, or empty
}

func (m *Model) newRequest(t annotation.Annotation, o Options) (request, error) {
	r := request{Options: o.forAligning()}
	var err error
	r.Script, r.language, err = r.Script.InLanguage(&m.engine.Contents, o.Language, t.Language)
	if err == nil && r.language == "" && m.engine.Dictionary == nil {
		r.language = languages.English
		if t.Input != annotation.Phones && o.Input != annotation.Phones {
			r.doubt = languages.Doubt(t.WholeText(), r.Script.Dictionaries)
		}
	}
	if err == nil && (o.AsSpoken || o.Rules != nil) && !m.engine.Compiler(r.Script).IsPhones(t.WholeText(), t.Input) {
		r.Script.Rules, err = o.rulesFor(r.language)
	}
	return r, err
}

// explain adds the doubt to an error about words that English cannot read.
func (r request) explain(err error) error {
	if e, ok := errors.AsType[*fault.Remedied](err); r.doubt == "" || !ok || e.Flag != script.DictionaryFlag {
		return err
	}
	return fmt.Errorf("%s. As English, %w", r.doubt, err)
}

// label states an alignment's language. A doubt of it is the likeliest cause of
// a mismatch, and so replaces the advice to check the pairing.
func (r request) label(a *annotation.Annotation) {
	if !slices.ContainsFunc(a.Tiers, func(t annotation.Tier) bool { return strings.HasSuffix(t.Name, annotation.WordTier) }) {
		return
	}
	a.Language = r.language
	if r.doubt == "" {
		return
	}
	for i, w := range a.Warnings {
		if w.Kind == annotation.Mismatch {
			a.Warnings[i].Message = "read as English, the transcript does not match the audio, so these times are unreliable"
		}
	}
	a.Warnings = slices.Insert(a.Warnings, 0, annotation.Warning{Kind: annotation.NotEnglish, Message: r.doubt, End: a.Duration})
}

// A Pronunciation is a word as typed, and the ways to say it.
type Pronunciation struct {
	Word string `json:"word"`
	// Variants are its phones, the likeliest first. There are none if it cannot be read.
	Variants [][]string `json:"variants"`
	// Guessed says that no dictionary or rule covers it.
	Guessed bool `json:"guessed"`
}

// Pronounce returns what aligning would try for each word of a text.
func (m *Model) Pronounce(text string, o Options) ([]Pronunciation, []annotation.Warning, error) {
	o.Input = annotation.Words
	r, err := m.newRequest(annotation.Annotation{Text: text}, o)
	if err != nil {
		return nil, nil, err
	}
	s, err := m.engine.Compiler(r.Script).Compile(text, annotation.Words)
	if err != nil {
		return nil, nil, r.explain(err)
	}
	var words []Pronunciation
	for _, e := range s.Entries {
		word := Pronunciation{Word: e.Text, Variants: e.Labels, Guessed: e.Guessed}
		if e.Labels[0][0] == script.UnknownSpeech {
			word.Variants = [][]string{}
		}
		words = append(words, word)
	}
	return words, append(r.warnings(), s.Warnings...), nil
}

func (r request) warnings() []annotation.Warning {
	if r.doubt == "" {
		return nil
	}
	return []annotation.Warning{{Kind: annotation.NotEnglish, Message: r.doubt}}
}
