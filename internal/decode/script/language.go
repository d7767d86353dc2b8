package script

// The language that a model reads a text in.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/transcript"
)

// InLanguage returns the options for reading a text, and the code of its
// language. That is the first there is of: the one asked for; the one that the
// text states, unless the model has its own way to read it; the model's. The
// code is empty if there is none, and then the model's dictionary or English is used.
func (o Options) InLanguage(m *modelfile.Contents, asked, stated string) (Options, string, error) {
	choice, err := o.chooseLanguage(m, asked, stated)
	if err != nil {
		return o, "", err
	}
	plain := o
	o.stated = func(code string) (Options, string, error) { return plain.InLanguage(m, "", code) }
	o.code, o.Language = choice.Code, choice.Language
	o.Dictionaries = slices.Clip(o.Dictionaries)
	switch {
	case m.Dictionary == nil || choice.Code == "":
	case choice.Code == m.Language && choice.Language != nil:
		o.Dictionaries = append(o.Dictionaries, m.Dictionary)
	case choice.Code == m.Language:
		o.Dictionaries = append(o.Dictionaries, m.Dictionary, lexicon.English())
	case choice.Language == nil:
		o.Dictionaries = append(o.Dictionaries, lexicon.English())
	}
	return o, choice.Code, nil
}

// withLanguages adds a compiler for each other language that a turn or a token
// states. One that is not built in is read as any script is.
func (c Compiler) withLanguages(turns []annotation.Turn) (Compiler, error) {
	var codes []string
	for _, turn := range turns {
		codes = append(codes, turn.Language)
		for _, token := range turn.Tokens {
			codes = append(codes, token.Language)
		}
	}
	c.others = map[string]Compiler{}
	for _, stated := range slices.Compact(slices.Sorted(slices.Values(codes))) {
		if stated == "" || c.stated == nil {
			continue
		}
		o, code, err := c.stated(stated)
		if _, unknown := errors.AsType[*languages.UnknownError](err); unknown {
			o, code, err = c.stated(languages.Undetermined)
		}
		if err != nil {
			return c, err
		}
		if code != "" && languages.ForRow(code, cmp.Or(c.code, languages.English)) != cmp.Or(c.code, languages.English) {
			c.others[code] = NewCompiler(c.phones, c.own, o)
			c.others[stated] = c.others[code]
		}
	}
	return c, nil
}

// languageOf returns the language that a token states, if that is another.
func (c Compiler) languageOf(t *transcript.Transcript, token transcript.Token) string {
	if len(c.others) == 0 {
		return ""
	}
	return c.others[t.LanguageOf(token)].code
}

func (o Options) chooseLanguage(m *modelfile.Contents, asked, stated string) (languages.Choice, error) {
	rules, hasRules := m.Sections[modelfile.RulesSection]
	if asked != "" {
		return languages.OpenEncoded(asked, o.Encoding)
	}
	if stated != "" && !hasRules && m.Dictionary == nil {
		code, builtIn := languages.Match(stated)
		switch {
		case builtIn && m.Language != "":
			return languages.Open(languages.ForRow(code, m.Language))
		case builtIn:
			return languages.Open(code)
		case m.Language == "" && len(o.Dictionaries) == 0:
			return languages.Choice{}, &languages.UnknownError{Code: stated}
		case m.Language == "" && languages.NamesOne(stated): // English must not read what the dictionaries lack
			return languages.Open(languages.Undetermined)
		}
	}
	switch {
	case hasRules:
		choice, err := languages.FromRules(m.Language, string(rules))
		if err != nil {
			return choice, fmt.Errorf("the model's rules cannot be read: %w; train it again", err)
		}
		return choice, nil
	case m.Language != "":
		return languages.Open(m.Language)
	}
	return languages.Choice{}, nil
}
