package script

// The language that a model reads a text in.

import (
	"fmt"
	"slices"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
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
	o.Language = choice.Language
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
