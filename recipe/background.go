package recipe

// What is heard behind speech, and in its place: the user's recordings of noise
// and music, and babble mixed from the corpus's own voices.

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

const (
	// mostNoiseSeconds bounds the memory, at 64 kB a second.
	mostNoiseSeconds = 3600
	// Fewer voices than leastVoices can be followed, so none of them is a background.
	leastVoices, mostVoices = 3, 8
)

type backgrounds struct {
	// noise joins the recordings, each at a mean square of 1.
	noise  []float32
	voices []*clip
	store  store
}

func (r *run) loadNoise() error {
	for _, path := range r.Noise {
		left := mostNoiseSeconds - float64(len(r.noise))/features.Rate
		recording, err := audio.ReadFile(path, audio.Options{Rate: features.Rate, End: max(left, 0) + 1})
		if err != nil {
			return err
		}
		samples := recording.Samples
		if float64(len(samples)) > left*features.Rate {
			return fmt.Errorf("%s: training takes at most %d minutes of noise in all; give less", path, mostNoiseSeconds/60)
		}
		if len(samples) < features.Rate/2 || kernel.Dot(samples, samples) == 0 {
			return fmt.Errorf("%s: it is silent, or shorter than half a second, and can teach nothing of noise; leave it out", path)
		}
		kernel.Affine(samples, samples, float32(math.Sqrt(float64(len(samples))))/size(samples), 0)
		r.noise = append(r.noise, samples...)
	}
	return nil
}

// backgroundsOf returns the noise, and the clips as voices for babble.
func (r *run) backgroundsOf(clips []*clip) backgrounds { return backgrounds{r.noise, clips, r.store} }

// loop sets m.other to a sound from a random place on, starting it again if need be.
func (m *mixer) loop(sound []float32) {
	for done := copy(m.other, sound[m.IntN(len(sound)):]); done < len(m.other); {
		done += copy(m.other[done:], sound)
	}
}

// babble sets m.other to some voices at one level.
func (m *mixer) babble(b backgrounds) error {
	clear(m.other)
	for range leastVoices + m.IntN(mostVoices-leastVoices+1) {
		for left := m.spare; len(left) > 0; {
			e := b.voices[m.IntN(len(b.voices))].extent
			part := left[:min(e.Length, len(left))]
			if err := b.store.read(part, e, m.IntN(e.Length-len(part)+1)); err != nil {
				return err
			}
			left = left[len(part):]
		}
		kernel.Axpy(m.other, 1/size(m.spare), m.spare)
	}
	return nil
}

// addOther adds m.other with a random tilt, so many decibels under the samples.
// Its bass is cut, which would count for more than it masks.
func (m *mixer) addOther(samples []float32, underDB float64) {
	tilt := uniform(m.Rand, -0.6, 0.6)
	m.filter(m.other, func(hz float64) float64 { return math.Pow(hz/700, tilt) / (1 + math.Pow(120/hz, 4)) })
	if own := size(m.other); own > 0.1 { // or else it is digital silence, which no gain should raise
		kernel.Axpy(samples, amplitude(-underDB)*size(samples)/own, m.other)
	}
}

// withoutSpeech sets samples to a background, steady noise or digital silence.
func withoutSpeech(samples []float32, b backgrounds, rng *rand.Rand) {
	m := mixer{Rand: rng, other: samples}
	switch {
	case b.noise != nil && rng.IntN(6) > 0:
		m.loop(b.noise)
	case rng.IntN(4) > 0:
		m.steadyNoise()
	default:
		clear(samples)
	}
}
