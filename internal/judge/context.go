package judge

// The network's input: a phone's evidence beside that of its neighbours. An unfamiliar
// voice or a noisy room fits poorly throughout, so what counts is often what stands out.

import (
	"math"

	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// traits is a phone's evidence on scales that can be averaged.
type traits [16]float32

const (
	numInputs = 16 * len(traits{})
	// phonesPerSecond turns a gap into a distance between the phones on its two sides.
	phonesPerSecond = 4
)

// reaches are the distances, in phones, at which a neighbour counts for 1/e.
var reaches = [...]float32{5, 20, 80}

// root tames the long tail of a misfit.
func root(x float32) float32 { return float32(math.Sqrt(float64(max(x, 0)))) }

func log(x float32) float32 { return float32(math.Log(float64(x))) }

// logOdds has the range that the sharpness of a found boundary has.
func logOdds(p float64) float32 { return log(float32(max(p, 0.1) / (1 - p + 1e-3))) }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func (s *Sound) overChance(misfit float32) float32 { return min(misfit/(s.chanceMisfit+0.1), 3) }

// need is what the phone gains in all over leaving its frames to its neighbours, with both tails tamed.
func (s *Sound) need() float32 {
	const scale = 20 // frames a second, over the gain at which the tail begins
	return float32(math.Asinh(float64(scale * s.seconds * (s.nearMisfit - s.misfit))))
}

func (p *Phone) traits(opensWord bool) traits {
	s := &p.Sound
	return traits{
		root(s.misfit), s.need(), root(s.chanceMisfit), root(min(s.misfit*s.seconds, 10)),
		s.overChance(s.misfit), s.overChance(s.looseMisfit), s.overChance(s.rivalMisfit), s.overChance(s.kinMisfit),
		root(s.outranked), s.distance, min(s.stretch, 0), max(s.stretch, 0),
		logOdds(p.StartSharpness) + logOdds(p.EndSharpness), root(s.Before + s.After), flag(s.foreign), flag(opensWord),
	}
}

// A pool is a weighted sum of phones' traits.
type pool struct {
	sum    traits
	weight float32
}

func (p *pool) add(t *traits, weight float32) {
	kernel.Add(p.sum[:], p.sum[:], t[:])
	p.weight += weight
}

func (p *pool) scale(factor float32) {
	kernel.Affine(p.sum[:], p.sum[:], factor, 0)
	p.weight *= factor
}

// word pools a word's phones, and has the most of each trait.
type word struct {
	pool
	most traits
}

// speech is one speaker's measured phones.
type speech struct {
	phones []*Phone
	own    []traits // with an empty one at each end, as words has
	words  []word
	wordOf []int
}

func newSpeech(phones []Phone) *speech {
	s := &speech{own: make([]traits, 1, len(phones)+2), words: make([]word, 1)}
	for i := range phones {
		p := &phones[i]
		if !p.Sound.measured() {
			continue
		}
		opensWord := len(s.phones) == 0 || s.phones[len(s.phones)-1].Word != p.Word
		own := p.traits(opensWord)
		if opensWord {
			s.words = append(s.words, word{most: own})
		}
		w := &s.words[len(s.words)-1]
		w.add(&own, 1)
		for k := range own {
			w.most[k] = max(w.most[k], own[k])
		}
		s.phones, s.own, s.wordOf = append(s.phones, p), append(s.own, own), append(s.wordOf, len(s.words)-1)
	}
	s.own, s.words = append(s.own, traits{}), append(s.words, word{})
	return s
}

// gap is the seconds before phone i; 0 at either end.
func (s *speech) gap(i int) float32 {
	if i == 0 || i == len(s.phones) {
		return 0
	}
	return float32(max(s.phones[i].Start-s.phones[i-1].End, 0))
}

// sweep pools, for each phone of a range, the phones before it (step 1) or after it (step -1).
func (s *speech) sweep(from, to, step int) [][len(reaches)]pool {
	margin := 4 * int(reaches[len(reaches)-1])
	pools, i := make([][len(reaches)]pool, to-from), max(from-margin, 0)
	if step < 0 {
		i = min(to+margin, len(s.phones)) - 1
	}
	var running [len(reaches)]pool
	for ; step > 0 && i < to || step < 0 && i >= from; i += step {
		if from <= i && i < to {
			pools[i-from] = running
		}
		distance := 1 + phonesPerSecond*s.gap(i+max(step, 0))
		for r, reach := range reaches {
			running[r].add(&s.own[i+1], 1)
			running[r].scale(reach / (reach + distance))
		}
	}
	return pools
}

// appendInputs adds a row for each phone of a range.
func (s *speech) appendInputs(rows []float32, from, to int) []float32 {
	before, after := s.sweep(from, to, 1), s.sweep(from, to, -1)
	for i := from; i < to; i++ {
		p, sound, w := s.phones[i], &s.phones[i].Sound, s.wordOf[i]
		var weights traits
		pooled := 0
		mean := func(p pool) {
			weights[pooled] = root(p.weight)
			pooled++
			p.scale(1 / max(p.weight, 0.1))
			rows = append(rows, p.sum[:]...)
		}
		for _, block := range [...]*traits{&s.own[i], &s.own[i+1], &s.own[i+2], &s.words[w].most} {
			rows = append(rows, block[:]...)
		}
		for _, near := range s.words[w-1 : w+2] {
			mean(near.pool)
		}
		for r := range reaches {
			left, right := before[i-from][r], after[i-from][r]
			if r < 2 { // the sides apart show where a wrong passage starts and ends
				mean(left)
				mean(right)
			}
			left.add(&right.sum, right.weight)
			left.add(&s.own[i+1], 1)
			mean(left)
		}
		rows = append(rows, weights[:]...)
		rows = append(rows,
			logOdds(p.StartSharpness), logOdds(p.EndSharpness), log(sound.seconds), sound.logPrior,
			sound.overChance(sound.silenceMisfit), root(sound.rivalMisfit), root(sound.Before), root(sound.After),
			root(min(s.gap(i), 2)), root(min(s.gap(i+1), 2)), flag(sound.class == phone.Vowel), flag(sound.class.Vocalic()),
			flag(sound.class == phone.Stop), flag(sound.class == phone.Fricative), flag(sound.class == phone.Nasal), flag(i == 0))
	}
	return rows
}
