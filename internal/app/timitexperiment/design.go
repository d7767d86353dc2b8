package timitexperiment

import (
	"fmt"
	"slices"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/timit"
)

// Design says who is trained on and who is tested.
type Design struct {
	// Description is a sentence for the tables' notes.
	Description string
	// Tests are the sets that get a table.
	Tests  []*timit.Selection
	Rounds []Round
}

// Round is one network's share of the corpus. No test speaker is in the other two parts.
type Round struct {
	Network, Weights []corpus.Utterance
	// Tests has this round's part of each of the design's tests.
	Tests [][]corpus.Utterance
}

const (
	folds = 3
	// One training speaker in weightsShare teaches the weights, in a cross-validation.
	weightsShare = 4
)

// NewDesign returns the paper's splits if the corpus has all the training and
// test speakers, and otherwise a cross-validation of whoever is there.
func NewDesign(c *timit.Corpus, seed uint64) (*Design, error) {
	train, noTrain := c.Select(timit.Train, false)
	test, noTest := c.Select(timit.Test, false)
	core, noCore := c.Select(timit.Core, false)
	if noTrain != nil || noTest != nil || noCore != nil {
		return crossValidation(c)
	}
	network, weights, validation := timit.PaperSplit(train.Utterances, seed)
	return &Design{
		Description: fmt.Sprintf("Trained on %s: %d utterances for the network and %d for the weights. The %d for validation are not needed, since nothing is tuned.",
			train.Description, len(network), len(weights), len(validation)),
		Tests:  []*timit.Selection{core, test},
		Rounds: []Round{{network, weights, [][]corpus.Utterance{core.Utterances, test.Utterances}}},
	}, nil
}

// crossValidation trains on the SA sentences too, since speech is scarce, but never tests on them.
func crossValidation(c *timit.Corpus) (*Design, error) {
	tested, err := c.Select(timit.All, false)
	if err != nil {
		return nil, err
	}
	all, err := c.Select(timit.All, true)
	if err != nil {
		return nil, err
	}
	parts, err := timit.Folds(tested.Utterances, folds)
	if err != nil {
		return nil, fmt.Errorf("the table needs at least %d speakers: %w", folds, err)
	}
	d := &Design{
		Description: fmt.Sprintf("Cross-validated by speaker in %d folds. In each, one training speaker in %d teaches the weights, and the others the network.", folds, weightsShare),
		Tests:       []*timit.Selection{tested},
	}
	for _, part := range parts {
		isTested := speakersOf(part.Test)
		training := slices.DeleteFunc(slices.Clone(all.Utterances), func(u corpus.Utterance) bool { return isTested[u.Speaker] })
		inner, err := timit.Folds(training, min(weightsShare, len(speakersOf(training))))
		if err != nil {
			return nil, err
		}
		last := inner[len(inner)-1]
		d.Rounds = append(d.Rounds, Round{last.Train, last.Test, [][]corpus.Utterance{part.Test}})
	}
	return d, nil
}

func speakersOf(utterances []corpus.Utterance) map[string]bool {
	speakers := map[string]bool{}
	for _, u := range utterances {
		speakers[u.Speaker] = true
	}
	return speakers
}
