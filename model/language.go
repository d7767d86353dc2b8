package model

// The language of a text. One that was asked for is an order. One that a file
// states, and those that the text looks like, are proposals for the audio to judge.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

const (
	// sureBytes of text tell its language, so that only the likeliest is tried.
	sureBytes = 1000
	// tellingWords are enough for a text to overrule its file where there is no audio to ask.
	tellingWords = 6
	// leastEnglishShare of a text's words are in the dictionary if it is English.
	leastEnglishShare = 0.85
	// outsiderOdds are those of a language that the text speaks against. They are long, since
	// a foreign text may sound several times better in English, which the model knows best.
	outsiderOdds = 1.0 / 8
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

// A request is a transcript and its options, in one language.
type request struct {
	turns.Options
	text       annotation.Annotation
	language   string  // empty if a model's own dictionary reads it
	odds       float64 // by the text, against the likeliest
	translated bool    // half the lines of text are optional, as being the others' translation
	guessed    bool    // nobody named it
	err        error   // why the text cannot be read so
}

func (m *Model) newRequest(t annotation.Annotation, o Options) request {
	r := request{Options: o.forAligning(), text: t, odds: 1}
	r.Script, r.language, r.err = r.Script.InLanguage(&m.engine.Contents, o.Language, t.Language)
	if r.err == nil && r.language == "" && m.engine.Dictionary == nil {
		r.language = languages.English
	}
	if r.err == nil && (o.AsSpoken || o.Rules != nil) && !m.engine.Compiler(r.Script).IsPhones(t.WholeText(), t.Input) {
		r.Script.Rules, r.err = o.rulesFor(r.language)
	}
	return r
}

// proposals returns the ways to read a transcript, the one to prefer first.
func (m *Model) proposals(t annotation.Annotation, o Options) []request {
	given := m.newRequest(t, o)
	own := annotation.Annotation{Text: t.Text, Turns: slices.DeleteFunc(slices.Clone(t.Turns), func(turn annotation.Turn) bool { return turn.Language != "" })}
	text, dictionaries := own.WholeText(), o.forAligning().Script.Dictionaries
	if m.engine.Dictionary != nil || m.engine.Language != "" && t.Language == "" || o.Language != "" && !isBuiltIn(given.language) ||
		given.err == nil && m.engine.Compiler(given.Script).IsPhones(text, t.Input) {
		return []request{given}
	}
	named := o.Language != "" || t.Language != ""
	in := func(code string, t annotation.Annotation) request {
		if sameLanguage(code, given.language) {
			return m.newRequest(t, o)
		}
		asked := o
		if asked.Language = code; !isBuiltIn(code) {
			asked.Language = languages.Undetermined
		}
		r := m.newRequest(t, asked)
		r.guessed = true
		return r
	}
	if sides := translations(t, dictionaries); sides != nil {
		both := []request{in(sides[0].language, sides[1].optionalIn(t)), in(sides[1].language, sides[0].optionalIn(t))}
		both[0].translated, both[1].translated = true, true
		if !both[1].guessed {
			slices.Reverse(both)
		}
		if o.Language != "" && !both[0].guessed {
			return both[:1]
		} else if o.Language == "" {
			return both
		}
	}
	var codes []string
	if !sameLanguage(given.language, languages.English) || languages.Likeliest(text, dictionaries) != nil {
		codes = likeliest(text, dictionaries)
	}
	if slices.ContainsFunc(codes, func(code string) bool { return sameLanguage(code, given.language) }) {
		return []request{given}
	}
	if len(text) >= sureBytes {
		codes = codes[:min(len(codes), 1)]
	}
	var rivals []request
	for i, code := range codes {
		// A stated language that is not built in gives way to English alone, and never to a neighbour.
		if i == 0 && !named || isBuiltIn(code) && (isBuiltIn(given.language) || code == languages.English) {
			rivals = append(rivals, in(code, t))
			if i > 0 {
				rivals[len(rivals)-1].odds = outsiderOdds
			}
		}
	}
	// The languages of other scripts read Latin words as English, so the audio cannot tell them from it.
	script, _ := language.Make(given.language).Script()
	if sameLanguage(given.language, languages.English) || script.String() != "Latn" && len(rivals) > 0 && rivals[0].language == languages.English {
		given.odds = outsiderOdds
	}
	switch {
	case named || len(rivals) == 0:
		return append([]request{given}, rivals...)
	case len(text) < sureBytes:
		return append(rivals, given)
	}
	return rivals
}

// likeliest returns the languages that a text's words look like, or none if they are too few to tell.
func likeliest(text string, dictionaries []*lexicon.Dictionary) []string {
	english := lexicon.New(lexicon.English())
	var words []string
	for _, word := range english.Parse(strings.ToValidUTF8(text[:min(len(text), 4*sureBytes)], "")).Words() {
		if _, _, isFragment := word.Fragment(); !isFragment {
			words = append(words, word.Text())
		}
	}
	if codes := languages.Likeliest(strings.Join(words, " "), dictionaries); codes != nil {
		return codes
	}
	known := 0.0
	for _, word := range words {
		if english.Knows(word) {
			known++
		}
	}
	if known > 0 && known >= leastEnglishShare*float64(len(words)) {
		return []string{languages.English}
	}
	return nil
}

// isBuiltIn is false of the ways to read any language: und, ipa, rules and espeak-ng.
func isBuiltIn(code string) bool {
	_, ok := languages.Match(code)
	return ok && code != languages.Undetermined && code != languages.IPA
}

func sameLanguage(a, b string) bool {
	a, _, _ = strings.Cut(a, "-")
	b, _, _ = strings.Cut(b, "-")
	return a == b
}

// byText chooses a language where there is no audio to ask.
func (m *Model) byText(t annotation.Annotation, o Options) (request, []annotation.Warning) {
	all := m.proposals(t, o)
	chosen := all[0]
	text := t.WholeText()
	if len(all) > 1 && o.Language == "" && t.Language != "" && len(strings.Fields(text[:min(len(text), sureBytes)])) >= tellingWords && !chosen.translated {
		chosen = all[1]
	}
	return chosen, chosen.doubts(t)
}

// doubts says so if a text was not read in the language that its file states, or in its own.
func (r request) doubts(t annotation.Annotation) []annotation.Warning {
	switch {
	case r.guessed && t.Language != "" && !r.translated:
		message := fmt.Sprintf("the file says that it is in %s, but it was read as %s, which fits better; to insist, name the language (--language)", languages.Name(t.Language), languages.Name(r.language))
		return []annotation.Warning{{Kind: annotation.WrongLanguage, Message: message}}
	case r.guessed && r.language == languages.Undetermined:
		const message = "the text is in no built-in language, so its letters were read by their usual sounds; for better times, give --language a file of rules or espeak:CODE"
		return []annotation.Warning{{Kind: annotation.NotEnglish, Message: message}}
	}
	return nil
}

// explain says in an error that the language was a guess.
func (r request) explain(err error) error {
	if !r.guessed || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("read as %s, which the text looks like: %w", languages.Name(r.language), err)
}
