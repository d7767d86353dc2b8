package main

// The sections that train. No speaker is both trained and tested on.

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/model"
	"github.com/taualign/taualign/recipe"
)

const folds = 3

// fold tests on every third speaker, and trains on the others, SA sentences last.
func (b *bench) fold(number int) (train, test []recording) {
	var tested []string
	for i, speaker := range speakersOf(b.speech) {
		if i%folds == number {
			tested = append(tested, speaker)
		}
	}
	test, train = divide(b.speech, tested)
	_, shared := divide(b.shared, tested)
	return append(inTurn(train), inTurn(shared)...), test
}

// inTurn orders recordings so that any first few are spread over the speakers.
func inTurn(recordings []recording) []recording {
	taken, turn := map[string]int{}, map[string]int{}
	for _, r := range recordings {
		turn[r.ID] = taken[r.Speaker]
		taken[r.Speaker]++
	}
	return slices.SortedStableFunc(slices.Values(recordings), func(a, b recording) int { return cmp.Compare(turn[a.ID], turn[b.ID]) })
}

// train learns from the recordings' own labels or, for ARPAbet, from TextGrids of them.
func (b *bench) train(recordings []recording, s spelling, from *model.Model) (*model.Model, error) {
	var utterances []corpus.Utterance
	for _, r := range recordings {
		utterances = append(utterances, r.Utterance)
	}
	slices.SortFunc(utterances, func(a, b corpus.Utterance) int { return cmp.Compare(a.ID, b.ID) })
	if s == arpabet {
		var err error
		if utterances, err = b.respell(recordings, s); err != nil {
			return nil, err
		}
	}
	m, _, err := recipe.Train(b.ctx, utterances, recipe.Settings{From: from, Effort: b.effort, Seed: b.seed})
	return m, err
}

func (b *bench) respell(recordings []recording, s spelling) ([]corpus.Utterance, error) {
	root, err := os.MkdirTemp(b.dir, "labelled")
	if err != nil {
		return nil, err
	}
	for _, r := range recordings {
		base := filepath.Join(root, filepath.Base(r.Speaker), r.name())
		err := cmp.Or(
			os.MkdirAll(filepath.Dir(base), 0o755),
			audio.WriteWAV(base+".wav", r.clip),
			annotation.WriteFile(base+".TextGrid", r.reference(s).Reference, annotation.TextGrid, annotation.Options{}),
		)
		if err != nil {
			return nil, err
		}
	}
	found, err := corpus.Scan(root, corpus.Options{})
	if err != nil {
		return nil, err
	}
	return found.Utterances, nil
}

func (b *bench) trainingCaption(what string) string {
	return fmt.Sprintf("%s Effort %g.", what, b.effort)
}

func (b *bench) trained() error {
	t := accuracyTable("Trained on TIMIT", b.trainingCaption("From scratch, in three folds that each test on every third speaker, pooled."), "Given")
	var cases []eval.Case
	var took time.Duration
	for number := range folds {
		train, test := b.fold(number)
		began := time.Now()
		m, err := b.train(train, timit61, nil)
		if err != nil {
			return err
		}
		took += time.Since(began)
		cases = append(cases, b.alignEach(m, test, timit61)...)
	}
	t.Notes = []string{fmt.Sprintf("A fold trained in %.0f s.", took.Seconds()/folds)}
	b.addAccuracy(&t, cases, timit61, string(timit61))
	return b.print(t)
}

func (b *bench) german() error {
	all, err := b.loadGerman()
	if all == nil {
		return err
	}
	speakers := speakersOf(all)
	test, train := divide(all, speakers[len(speakers)-2:])
	m, err := b.train(train, ipa, nil)
	if err != nil {
		return err
	}
	what := fmt.Sprintf("EmoDB, from scratch on %d speakers (%.1f minutes), tested on the last two, who read the same sentences.", len(speakers)-2, seconds(train)/60)
	t := accuracyTable("Trained on German", b.trainingCaption(what), "Given")
	b.addAccuracy(&t, b.alignEach(m, test, ipa), ipa, string(ipa))
	return b.print(t)
}

func (b *bench) curve() error {
	train, test := b.fold(0)
	what := fmt.Sprintf("TIMIT's 61 phones; labels from %d speakers in turn, tested on %d others.", len(speakersOf(train)), len(speakersOf(test)))
	t := accuracyTable("Learning curve", b.trainingCaption(what), "Minutes of labels", "Start")
	b.addAccuracy(&t, b.alignEach(b.model, test, timit61), timit61, "0", b.modelName)
	for _, minutes := range []float64{0.5, 1, 2, 4} {
		count := 0
		for count < len(train) && seconds(train[:count]) < 60*minutes {
			count++
		}
		for i, from := range []*model.Model{b.model, nil} {
			m, err := b.train(train[:count], timit61, from)
			if err != nil {
				return err
			}
			start := [...]string{b.modelName, "scratch"}[i]
			b.addAccuracy(&t, b.alignEach(m, test, timit61), timit61, decimals(seconds(train[:count]) / 60)[0], start)
		}
	}
	return b.print(t)
}

func (b *bench) corrected() error {
	const utterances = 20
	t := eval.Table{
		Title: "Twenty corrected utterances",
		Caption: b.trainingCaption("Per cent of interior phone boundaries more than 20 ms off, before and after adapting " +
			"the model to 20 utterances of other speakers, in three folds, pooled."),
		Header: []string{"Labels", "Before", "After", "Boundaries"},
	}
	for _, s := range []spelling{timit61, arpabet} {
		var cases []eval.Case
		for number := range folds {
			train, test := b.fold(number)
			m, err := b.train(train[:min(utterances, len(train))], s, b.model)
			if err != nil {
				return err
			}
			cases = append(cases, b.alignEach(m, test, s)...)
		}
		before, err := b.score(b.alignEach(b.model, b.speech, s), s)
		if err != nil {
			return err
		}
		after, err := b.score(cases, s)
		if err != nil {
			return err
		}
		off := decimals(100-before.Within[1], 100-after.Within[1])
		t.Rows = append(t.Rows, []string{string(s), off[0], off[1], fmt.Sprint(after.Boundaries)})
	}
	return b.print(t)
}
