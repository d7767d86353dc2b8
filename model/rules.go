package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/pronounce/variation"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/internal/text/textfile"
)

// Rules say how running speech departs from the dictionary; docs/reference/rules.md gives
// their form. They are safe for concurrent use.
type Rules variation.Rules

// ReadRules reads a file of rules. The encoding is as [Options.Encoding].
func ReadRules(path, encoding string) (*Rules, error) {
	text, err := textfile.Encoding(encoding).Read(path)
	if err != nil {
		return nil, err
	}
	rules, err := variation.Parse(text)
	if err != nil {
		return nil, fault.In(path, err)
	}
	return (*Rules)(rules), nil
}

// String returns the text of the rules' file.
func (r *Rules) String() string { return (*variation.Rules)(r).String() }

// rulesFor returns the rules of running speech for the words of a language.
func (o Options) rulesFor(language string) (*variation.Rules, error) {
	rules := variation.Of(language).With((*variation.Rules)(o.Rules))
	if rules == nil {
		return nil, fault.Remedy(fmt.Errorf("only American English has built-in rules of running speech, and this is read as %s", cmp.Or(language, "the model's own dictionary says")),
			"give a file of your own rules", "--rules")
	}
	return rules, nil
}

// longestLearnedSeconds bounds the memory: each recording is held whole.
const longestLearnedSeconds = 60

// LearnRules returns the rules that o gives, with costs learnt from utterances of
// words. Where these also have timed phones, the costs are learnt by direct loss.
// It passes over an utterance that it cannot use, and gives the reason among the problems.
func (m *Model) LearnRules(ctx context.Context, utterances []corpus.Utterance, o Options) (*Rules, []corpus.Problem, error) {
	o.AsSpoken = true
	choices, failures := make([][]variation.Choice, len(utterances)), make([]error, len(utterances))
	used := make([]*variation.Rules, len(utterances))
	err := parallel.Try(len(utterances), o.Jobs, func(i int) error {
		used[i], choices[i], failures[i] = m.choices(utterances[i], o)
		return ctx.Err()
	})
	if err != nil {
		return nil, nil, err
	}
	var problems []corpus.Problem
	for i, failure := range failures {
		if failure != nil {
			problems = append(problems, corpus.Problem{Path: utterances[i].Audio, Err: failure})
		}
	}
	rules, all := cmp.Or(used...), slices.Concat(choices...)
	if slices.ContainsFunc(used, func(other *variation.Rules) bool { return other != nil && len(other.Rules) != len(rules.Rules) }) {
		return nil, problems, errors.New("the utterances are in languages with different rules; learn from one language at a time")
	}
	if len(all) == 0 {
		return nil, problems, errors.New("no rule could apply anywhere; give recordings with their words, and rules in the dictionary's phones")
	}
	learnt, err := rules.Learn(ctx, all)
	return (*Rules)(learnt), problems, err
}

func (m *Model) choices(u corpus.Utterance, o Options) (*variation.Rules, []variation.Choice, error) {
	t, err := u.Transcript(annotation.Words)
	if err != nil {
		return nil, nil, err
	}
	labels, err := u.Labels()
	if err != nil {
		return nil, nil, err
	}
	t.Input = annotation.Words
	request, _ := m.byText(t, o.For(u))
	if request.err != nil {
		return nil, nil, request.err
	}
	s, err := m.engine.Compiler(request.Script).Compile(t.WholeText(), annotation.Words)
	if err != nil {
		return nil, nil, err
	}
	end := u.Start + longestLearnedSeconds + 1
	if u.End > 0 {
		end = min(end, u.End)
	}
	clip, err := audio.ReadFile(u.Audio, audio.Options{Rate: features.Rate, Channel: cmp.Or(u.Channel, o.Channel), Start: u.Start, End: end})
	if err != nil {
		return nil, nil, err
	}
	if clip.Duration() > longestLearnedSeconds {
		return nil, nil, fmt.Errorf("costs are learnt from utterances of at most %d s; cut it up, or list its parts in a manifest", longestLearnedSeconds)
	}
	return s.Variation.Rules, wordChoices(m.engine, s, clip.Samples, cmp.Or(labels, new(annotation.Annotation)).Phones()), nil
}
