package main

// What the features add to the frame scores, and what the learner adds to the features.

import (
	"bytes"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/model"
)

func (b *bench) shares() error {
	t := accuracyTable("The features' share and the learner's", "The model from ARPAbet, with other weights in place of its own.", "Weights")
	learnt := b.model.Info().Weights
	// A frame counts for little, since its neighbours repeat its evidence.
	framesAlone := make([]float64, len(learnt))
	framesAlone[alignment.FrameFeature] = 0.05
	byHand := slices.Repeat([]float64{0.05}, len(learnt))
	byHand[alignment.LengthFeature] = 0.3
	byHand[alignment.RateFeature] = 0
	byHand[alignment.FirstCue] = 1
	for _, row := range []struct {
		name    string
		weights []float64
	}{{"frame scores alone", framesAlone}, {"all features, in round numbers set by hand", byHand}, {"all features, learnt", learnt}} {
		m, err := withWeights(b.model, row.weights)
		if err != nil {
			return err
		}
		b.addAccuracy(&t, b.alignEach(m, b.speech, arpabet), arpabet, row.name)
	}
	return b.print(t)
}

func withWeights(m *model.Model, weights []float64) (*model.Model, error) {
	file, err := m.MarshalBinary()
	if err != nil {
		return nil, err
	}
	contents, err := modelfile.Unmarshal(file)
	if err != nil {
		return nil, err
	}
	contents.Weights = weights
	file, err = contents.Marshal()
	if err != nil {
		return nil, err
	}
	return model.Read(bytes.NewReader(file))
}
