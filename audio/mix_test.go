package audio

import (
	"slices"
	"testing"
)

func TestOneSidedAndOppositeStereoEqualMono(t *testing.T) {
	mono := append(make([]float32, 80123), speech()...) // opens with digital silence
	silent, opposite := make([]float32, len(mono)), scaled(mono, -1, 0)
	for name, channels := range map[string][][]float32{
		"both":           {mono, mono},
		"left only":      {mono, silent},
		"right only":     {silent, mono},
		"opposite phase": {mono, opposite},
		"six channels":   {silent, mono, opposite, silent, opposite, mono},
	} {
		t.Run(name, func(t *testing.T) {
			wantClose(t, decode(t, floatWAV(16000, channels...), Options{}).Samples, mono, 0)
		})
	}
}

func TestOppositePhaseAfterSharedNoiseAndOffset(t *testing.T) {
	const lead = 160123
	mono := append(make([]float32, lead), speech()...)
	shared := scaled(noise(1, len(mono), 0.0002), 1, 0.1)
	left, right := added(mono, shared), added(scaled(mono, -0.8, 0), shared)
	got := decode(t, floatWAV(16000, left, right), Options{}).Samples
	wantClose(t, got[lead+3200:], scaled(mono[lead+3200:], 0.9, 0), 1e-6)
}

func TestSpeakersOnTheirOwnChannelsAreBothKept(t *testing.T) {
	words := speech()
	pause := make([]float32, len(words))
	left := added(slices.Concat(words, pause, words), noise(1, 3*len(words), 0.001))
	right := added(slices.Concat(pause, words, pause), noise(2, 3*len(words), 0.001))
	file := floatWAV(16000, left, right)
	wantClose(t, decode(t, file, Options{}).Samples, scaled(added(left, right), 0.5, 0), 1e-6)
	wantClose(t, decode(t, file, Options{Channel: 1}).Samples, left, 0)
	wantClose(t, decode(t, file, Options{Channel: 2}).Samples, right, 0)
}

func TestLevelAndOffsetAreLeftAlone(t *testing.T) {
	for _, want := range [][]float32{scaled(speech(), 1e-5, 0), scaled(speech(), 1, 0.4)} {
		wantClose(t, decode(t, floatWAV(16000, want, want), Options{}).Samples, want, 0)
	}
}
