package recipe

// The languages of the transcripts, and the one that the model is to keep.

import (
	"slices"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/pronounce/languages"
)

// keepLanguage has the model state the language of the settings, or else that
// of the model it starts from, or else the one that every utterance is in.
func (r *run) keepLanguage(utterances []corpus.Utterance) error {
	name := r.Language
	if name == "" && r.base != nil && r.base.Language != "" {
		if rules := r.base.Sections[modelfile.RulesSection]; rules != nil {
			r.model.SetSection(modelfile.RulesSection, rules)
		}
		return nil
	}
	if name == "" && len(utterances) > 0 {
		first := utterances[0].Language
		_, builtIn := languages.Match(first)
		if (builtIn || languages.ForRow(first, "") != "") && r.Dictionary == nil &&
			!slices.ContainsFunc(utterances, func(u corpus.Utterance) bool { return u.Language != first }) {
			name = first
		}
	}
	if name == "" {
		return nil
	}
	choice, err := languages.OpenEncoded(name, r.Encoding)
	if err != nil {
		return err
	}
	if r.base != nil && r.base.Language != "" && r.base.Language != choice.Code && r.Dictionary == nil {
		r.model.Dictionary = nil // it is of another language
	}
	r.model.Language = choice.Code
	if choice.Rules != "" {
		r.model.SetSection(modelfile.RulesSection, []byte(choice.Rules))
	}
	return nil
}

// settleLanguage sets the options that a source's text is read with, and
// reports whether anything names its language.
func (r *run) settleLanguage(s *source, stated string) (named bool, err error) {
	var code string
	s.options, code, err = script.Options{Encoding: r.Encoding}.InLanguage(&r.model.Contents, languages.ForRow(s.Language, r.Language), stated)
	return code != "", err
}
