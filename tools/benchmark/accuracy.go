package main

// The boundaries of single utterances.

import (
	"slices"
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
	return b.print(t)
}
