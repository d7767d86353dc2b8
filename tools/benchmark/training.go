package main

// The sections that train. No speaker is both trained and tested on.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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

func (b *bench) train(recordings []recording, from *model.Model) (*model.Model, error) {
	var utterances []corpus.Utterance
	for _, r := range recordings {
		utterances = append(utterances, r.Utterance)
	}
	slices.SortFunc(utterances, func(a, b corpus.Utterance) int { return cmp.Compare(a.ID, b.ID) })
	m, _, err := recipe.Train(b.ctx, utterances, recipe.Settings{From: from, Effort: b.effort, Seed: b.seed})
	return m, err
}

func (b *bench) trained() error { return b.learn("Trained on TIMIT", folds, math.Inf(1)) }

func (b *bench) curve() error { return b.learn("Minutes of labels", 1, 0.5, 1, 2, 4) }

// learn pools some of the folds, for each amount of labels.
func (b *bench) learn(title string, pooled int, minutes ...float64) error {
	caption := fmt.Sprintf("TIMIT's 61 phones, in %d of %d folds that each test on every third speaker. Effort %g.", pooled, folds, b.effort)
	t := accuracyTable(title, caption, "Minutes of labels", "Start")
	for _, most := range minutes {
		for i, from := range []*model.Model{b.model, nil} {
			var cases []eval.Case
			total := 0.0
			for number := range pooled {
				train, test := b.fold(number)
				for seconds(train[:len(train)-1]) >= 60*most {
					train = train[:len(train)-1]
				}
				m, err := b.train(train, from)
				if err != nil {
					return err
				}
				cases = append(cases, b.alignEach(m, test, timit61)...)
				total += seconds(train) / 60
			}
			b.addAccuracy(&t, cases, timit61, decimals(total / float64(pooled))[0], [...]string{b.modelName, "scratch"}[i])
		}
	}
	return b.print(t)
}
