package recipe

// Recordings for the judge to learn from, cut and joined from utterances.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// A scene is some audio and what is said in it. Its source is that of its start.
type scene struct {
	reference
	samples []float32
	hurried bool
}

func (s *scene) seconds() float64 { return float64(len(s.samples)) / features.Rate }

// newScene returns a word, a phrase, an utterance or a run of them, under any condition.
func (r *run) newScene(t *tongue, b backgrounds, rng *rand.Rand) (s scene, err error) {
	first, count, kind := rng.IntN(len(t.references)), 1, rng.Float64()
	if kind > 0.93 {
		count = int(2 * math.Pow(12, math.Pow(rng.Float64(), 2)))
	}
	s.source = t.references[first].source
	for i := range count {
		ref := t.references[(first+i)%len(t.references)]
		own, err := r.store.samples(ref.extent)
		if err != nil {
			return s, err
		}
		s.words = append(s.words, retimed(ref.words, func(time float64) float64 { return s.seconds() + time })...)
		s.samples = append(s.samples, own...)
	}
	if kind < 0.45 {
		s.cut(1, rng)
	} else if kind < 0.63 {
		s.cut(2+rng.IntN(5), rng)
	}
	c := hardConditions
	if rng.Float64() < c.drawnOut/2 {
		s.drawOut(rng)
	} else if rng.IntN(5) == 0 {
		s.hurry(rng)
	}
	if rng.Float64() < c.farVoice {
		if err := s.replay(13000 + 1000*rng.IntN(10)); err != nil {
			return s, err
		}
	}
	if rng.IntN(10) == 0 {
		s.clip(amplitude(-uniform(rng, 6, 30)))
	}
	if b.noise == nil {
		c.background = 0
	}
	if rng.IntN(2) == 0 {
		_, err = c.spoil(s.samples, b, rng)
	}
	return s, err
}

// cut keeps a few words, long ones sooner than short, between some of the quiet that the utterance opens with.
func (s *scene) cut(count int, rng *rand.Rand) {
	at := s.words[len(s.words)-1].end * rng.Float64()
	first := slices.IndexFunc(s.words, func(w said) bool { return w.end >= at })
	words, quiet := s.words[first:min(first+count, len(s.words))], s.samples[:int(s.words[0].start*features.Rate)]
	margin := func() []float32 { return quiet[:min(rng.IntN(features.Rate/3), len(quiet))] }
	before, start, end := margin(), words[0].start, words[len(words)-1].end
	s.words = retimed(words, func(time float64) float64 { return time - start + float64(len(before))/features.Rate })
	s.samples = slices.Concat(before, s.samples[int(start*features.Rate):min(int(end*features.Rate), len(s.samples))], margin())
}

// drawOut holds or sings some sounds.
func (s *scene) drawOut(rng *rand.Rand) {
	// Each phone is a unit of its own, by which it is found again.
	phones, labels := inventory.Inventory{Sounds: make([]phone.Phone, 1)}, []label(nil)
	for _, t := range asPhones(s.words) {
		labels = appendLabel(appendLabel(labels, inventory.Silence, t.truth.start), len(phones.Sounds), t.truth.end)
		phones.Sounds = append(phones.Sounds, phone.Phone{})
		if t.truth.isVowel {
			phones.Sounds[len(phones.Sounds)-1].Class = phone.Vowel
		}
	}
	drawn := make([]float32, 8*len(s.samples)+4*features.Rate)
	moved := drawOut(drawn, s.samples, 0, appendLabel(labels, inventory.Silence, s.seconds()), &phones, rng)
	s.samples = drawn[:min(int(moved[len(moved)-1].End*features.Rate), len(drawn))]
	unit := 0
	for w := range s.words {
		word := &s.words[w]
		for i := range word.phones {
			unit++
			moved = moved[slices.IndexFunc(moved, func(l label) bool { return l.Unit == unit }):]
			word.phones[i].start, word.phones[i].end = moved[0].Start, moved[0].End
		}
		word.start, word.end = word.phones[0].start, moved[0].End
	}
}

// hurry cuts out the middle of each phone, and nearly all of some, as fast talk does.
func (s *scene) hurry(rng *rand.Rand) {
	const fade = features.Rate / 200
	cut, usual := splicer{out: make([]float32, len(s.samples)), in: s.samples}, uniform(rng, 0.2, 0.55)
	gained := func() float64 { return float64(cut.from-cut.at) / features.Rate }
	for w := range s.words {
		word := &s.words[w]
		for i := range word.phones {
			p, share := &word.phones[i], usual*uniform(rng, 0.5, 1.3)
			if rng.IntN(8) == 0 {
				share = 0.85
			}
			kept := (1 - share) * (p.end - p.start) / 2
			from, to := int((p.start+kept)*features.Rate), int((p.end-kept)*features.Rate)+fade
			if p.start -= gained(); cut.from <= from && from+fade < to && to < len(cut.in) {
				cut.add(cut.from, from, cut.fade, fade, 1)
				cut.at, cut.from, cut.fade = cut.at+from-cut.from+fade, to, fade
			}
			p.end -= gained()
		}
		word.start, word.end = word.phones[0].start, word.phones[len(word.phones)-1].end
	}
	cut.add(cut.from, len(cut.in), cut.fade, 0, 1)
	s.samples, s.hurried = cut.out[:cut.at+len(cut.in)-cut.from], true
}

// replay plays the scene at another rate, which makes the voice another's.
func (s *scene) replay(rate int) error {
	recording := audio.Clip{Samples: s.samples, Rate: rate}
	s.samples, s.words = nil, retimed(s.words, func(time float64) float64 { return time * features.Rate / float64(rate) })
	return samples.Fill(&s.samples, audio.Resample(recording.Reader(), features.Rate), 2*len(recording.Samples))
}

// clip limits the samples to a share of their peak, as a recorder that is turned up too far does.
func (s *scene) clip(share float32) {
	limit := share * kernel.Max(s.samples)
	for i, x := range s.samples {
		s.samples[i] = min(max(x, -limit), limit)
	}
}
