package hmm

import (
	"math"
	"math/rand/v2"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// sound is a synthetic phone: a buzz or a hiss through two resonances.
type sound struct {
	class       phone.Class
	hz          [2]float64
	buzz, noise float64
}

var sounds = []sound{
	{class: phone.Silence, hz: [2]float64{500, 1500}},
	{class: phone.Vowel, hz: [2]float64{750, 1200}, buzz: 1},
	{class: phone.Vowel, hz: [2]float64{300, 2300}, buzz: 1},
	{class: phone.Vowel, hz: [2]float64{500, 1750}, buzz: 1},
	{class: phone.Fricative, hz: [2]float64{5000, 6500}, noise: 0.1},
	{class: phone.Fricative, hz: [2]float64{2500, 3500}, noise: 0.1},
	{class: phone.Nasal, hz: [2]float64{250, 900}, buzz: 0.2},
}

func soundUnits() []phone.Phone {
	units := make([]phone.Phone, len(sounds))
	for i, s := range sounds {
		units[i].Class = s.class
	}
	return units
}

// voice accumulates synthetic speech.
type voice struct {
	random  *rand.Rand
	samples []float32
	memory  [2][2]float64
}

func newVoice(seed uint64) *voice { return &voice{random: rand.New(rand.NewPCG(seed, 1))} }

func (v *voice) now() float64 { return float64(len(v.samples)) / features.Rate }

// glide moves the resonances evenly from one sound's to another's.
func (v *voice) glide(from, to sound, seconds float64) {
	const radius, pitchSamples = 0.95, 110
	n := int(seconds * features.Rate)
	for i := range n {
		source, out := from.noise*v.random.NormFloat64(), 0.0
		if len(v.samples)%pitchSamples == 0 {
			source += from.buzz
		}
		for f := range v.memory {
			angle := 2 * math.Pi * (from.hz[f] + (to.hz[f]-from.hz[f])*float64(i)/float64(n)) / features.Rate
			y := source*math.Sin(angle) + 2*radius*math.Cos(angle)*v.memory[f][0] - radius*radius*v.memory[f][1]
			v.memory[f] = [2]float64{y, v.memory[f][0]}
			out += y
		}
		v.samples = append(v.samples, float32(0.2*out+3e-4*v.random.NormFloat64()))
	}
}

func (v *voice) hold(s sound, seconds float64) { v.glide(s, s, seconds) }

// speak makes an utterance of consonant-vowel words and its true segments.
// Some words are followed by a pause, and some have a decoy pronunciation.
func speak(seed uint64, words int) (Utterance, []Segment) {
	v := newVoice(seed)
	var u Utterance
	var truth []Segment
	say := func(unit, word int, seconds float64) {
		start := v.now()
		v.hold(sounds[unit], seconds)
		truth = append(truth, Segment{unit, word, start, v.now()})
	}
	say(silence, -1, 0.3)
	for w := range words {
		consonant, vowel := 4+v.random.IntN(3), 1+v.random.IntN(3)
		say(consonant, w, 0.06+0.08*v.random.Float64())
		say(vowel, w, 0.06+0.12*v.random.Float64())
		word := [][]int{{consonant, vowel}}
		if v.random.IntN(6) == 0 {
			word = [][]int{{consonant, vowel%3 + 1}, word[0]}
		}
		u.Words = append(u.Words, word)
		if w == words-1 || v.random.IntN(6) == 0 {
			say(silence, -1, 0.3)
		}
	}
	u.Samples = func() ([]float32, error) { return v.samples, nil }
	return u, truth
}

func speakMany(count int) (utterances []Utterance, truths [][]Segment) {
	for i := range count {
		u, truth := speak(uint64(i), 4+i%5)
		u.Speaker = string(rune('a' + i%2))
		utterances, truths = append(utterances, u), append(truths, truth)
	}
	return utterances, truths
}
