package main

// The boundaries of single utterances.

import (
	"bytes"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/model"
)

func (b *bench) accuracy() error {
	t := accuracyTable("Accuracy", "", "Audio", "Given")
	narrow := slices.Clone(b.speech)
	for i, r := range narrow {
		narrow[i].clip = b.resampled(scene{samples: r.clip.Samples}, 8000).clip()
	}
	for _, s := range []spelling{arpabet, timit61, words} {
		b.addAccuracy(&t, b.alignEach(b.model, b.speech, s), s, "clean", string(s))
		b.addAccuracy(&t, b.alignEach(b.model, narrow, s), s, "sampled at 8 kHz", string(s))
	}
	// A frame counts for little, since its neighbours repeat its evidence.
	framesAlone := make([]float64, len(b.model.Info().Weights))
	framesAlone[alignment.FrameFeature] = 0.05
	byHand := slices.Repeat([]float64{0.05}, len(framesAlone))
	byHand[alignment.LengthFeature], byHand[alignment.RateFeature], byHand[alignment.FirstCue] = 0.3, 0, 1
	shares := accuracyTable("The features' share and the learner's", "From ARPAbet, with other weights in place of the model's.", "Weights")
	for i, weights := range [][]float64{framesAlone, byHand} {
		m, err := withWeights(b.model, weights)
		if err != nil {
			return err
		}
		b.addAccuracy(&shares, b.alignEach(m, b.speech, arpabet), arpabet, [...]string{"frame scores alone", "all features, in round numbers set by hand"}[i])
	}
	return b.print(t, shares)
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
	if file, err = contents.Marshal(); err != nil {
		return nil, err
	}
	return model.Read(bytes.NewReader(file))
}
