package judge

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/judge/logistic"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Phone is one phone of an alignment.
type Phone struct {
	Start, End float64 // seconds
	// Word is the same for the phones of one word, and differs from that of their neighbours.
	Word    int
	Speaker string
	Sound   Sound
	// The sharpness of a boundary is its chance of being right, by its posterior, if the text is.
	StartSharpness, EndSharpness float64
}

// A Verdict holds the probability of each claim about a phone.
type Verdict [numClaims]float64

// The claims. The network gives those before TextRight on the condition that it is true.
const (
	StartRight    = iota // its start is within 20 ms
	EndRight             // and so is its end
	PhoneSaid            // it was said here
	WordSaid             // and so was its word
	TextRight            // the stretch around it is the text's, whatever its single words are
	LanguageRight        // that text is read in its own language
	Unspoilt             // its start is within 20 ms of where clean audio would have put it
	numClaims
)

// RatePhone writes the verdict into a phone's interval.
func (v Verdict) RatePhone(p *annotation.Interval, sound Sound, phones *inventory.Inventory) {
	p.Confidence, p.EndConfidence, p.Fit, p.Heard = v[StartRight], v[EndRight], v[PhoneSaid], ""
	if p.Fit < Even {
		p.Heard = sound.heard(phones, p.Label)
	}
}

// Judge turns evidence into verdicts. It is safe for concurrent use.
type Judge struct {
	network network
	bursts  BurstEvidence // the coefficients of that
}

// Rate returns the verdicts on some phones. Each speaker's are in order of time, and are judged apart.
func (j *Judge) Rate(phones []Phone) []Verdict {
	if !slices.ContainsFunc(phones, func(p Phone) bool { return p.Speaker != phones[0].Speaker }) {
		return j.rateSpeaker(phones)
	}
	bySpeaker, rated := map[string][]Phone{}, map[string][]Verdict{}
	for _, p := range phones {
		bySpeaker[p.Speaker] = append(bySpeaker[p.Speaker], p)
	}
	for speaker, own := range bySpeaker {
		rated[speaker] = j.rateSpeaker(own)
	}
	verdicts := make([]Verdict, len(phones))
	for i, p := range phones {
		verdicts[i], rated[p.Speaker] = rated[p.Speaker][0], rated[p.Speaker][1:]
	}
	return verdicts
}

var activationsPool = sync.Pool{New: func() any { return new(activations) }}

func (j *Judge) rateSpeaker(phones []Phone) []Verdict {
	s := newSpeech(phones)
	odds := make([][numClaims]float32, 0, len(s.phones))
	a := activationsPool.Get().(*activations)
	defer activationsPool.Put(a)
	for from := 0; from < len(s.phones); from += 4 * batchRows {
		to := min(from+4*batchRows, len(s.phones))
		a[0] = s.appendInputs(slices.Grow(a[0][:0], (to-from)*numInputs), from, to)
		j.network.forward(a)
		for row := range slices.Chunk(a[numLayers], kernel.Lanes) {
			odds = append(odds, [numClaims]float32(row))
		}
	}
	ofWords := make([]float32, len(s.words))
	for i, w := range s.wordOf {
		ofWords[w] += odds[i][WordSaid] / s.words[w].weight
	}
	verdicts, next := make([]Verdict, len(phones)), 0
	for i, p := range phones {
		if !p.Sound.measured() {
			verdicts[i] = s.unmeasured(p, odds, next)
			continue
		}
		v := &verdicts[i]
		odds[next][WordSaid] = ofWords[s.wordOf[next]]
		for claim := range v {
			v[claim] = probability(odds[next][claim])
		}
		for claim := range TextRight {
			v[claim] *= min(v[TextRight]/believed, 1)
		}
		// The network has met only boundaries that were found, and one that was given may lie anywhere.
		v[StartRight], v[EndRight] = min(v[StartRight], 2*p.StartSharpness), min(v[EndRight], 2*p.EndSharpness)
		next++
	}
	return verdicts
}

// unmeasured is the verdict on a silence, or a sound with no phones, before measured phone next.
// It is as likely as the text beside it, and shares the boundaries of the phones that it touches.
func (s *speech) unmeasured(p Phone, odds [][numClaims]float32, next int) Verdict {
	if len(odds) == 0 {
		return Verdict{p.StartSharpness, p.EndSharpness, Even, Even, Even, Even, 1}
	}
	before, after := max(next-1, 0), min(next, len(odds)-1)
	text := probability(min(odds[before][TextRight], odds[after][TextRight]))
	v := Verdict{text * p.StartSharpness, text * p.EndSharpness, text, text, text, probability(odds[after][LanguageRight]), 1}
	if s.phones[before].End == p.Start {
		v[StartRight] = probability(odds[before][EndRight])
	}
	if s.phones[after].Start == p.End {
		v[EndRight] = probability(odds[after][StartRight])
	}
	return v
}

// Example is the evidence on a phone, and how true each claim is: NaN where that is not known.
type Example struct {
	inputs [numInputs]float32
	truth  Verdict
	weight float64
}

// AppendExamples pairs one speaker's phones with the truth about them. Under a weight of 1, it takes only that share.
func AppendExamples(examples []Example, phones []Phone, truths []Verdict, weight float64, rng *rand.Rand) []Example {
	if rng.IntN(20) == 0 { // as under a model of a phone set of its own, whose sounds are unknown
		phones = slices.Clone(phones)
		for i := range phones {
			sound := &phones[i].Sound
			sound.class, sound.foreign, sound.distance, sound.kinMisfit = phone.Unknown, true, 0, min(sound.misfit, sound.rivalMisfit)
		}
	}
	s := newSpeech(phones)
	rows := s.appendInputs(nil, 0, len(s.phones))
	for i, p := range phones {
		if p.Sound.measured() {
			if rng.Float64() < weight {
				examples = append(examples, Example{[numInputs]float32(rows), truths[i], max(weight, 1)})
			}
			rows = rows[numInputs:]
		}
	}
	return examples
}

// Fit returns a judge fitted to groups of examples, and to some stops. The parent is
// the starting point if the examples are few, and judges bursts if there are no stops.
func Fit(parent *Judge, groups [][]Example, stops []logistic.Example, rng *rand.Rand) *Judge {
	const enoughExamples, rate, gentleRate = 150_000, 3e-3, 3e-4
	var examples []*Example
	for _, group := range groups {
		for i := range group {
			examples = append(examples, &group[i])
		}
	}
	j := Judge{slices.Clone(parent.network), parent.bursts}
	if len(examples) < enoughExamples {
		j.network.train(examples, gentleRate, rng)
	} else {
		j.network = newNetwork(examples, rng)
		j.network.train(examples, rate, rng)
	}
	if len(stops) > 0 {
		j.bursts = BurstEvidence(logistic.Fit(stops, make([]float64, len(j.bursts)), logistic.Settings{Steps: 60, Pull: 1, LeastCurvature: 0.01}))
	}
	return &j
}

// Marshal returns the judge as it is stored: the bursts' coefficients, and the network.
func (j *Judge) Marshal() []byte {
	stored, _ := binary.Append(nil, binary.LittleEndian, j.bursts) // numbers cannot fail
	stored, _ = binary.Append(stored, binary.LittleEndian, []float32(j.network))
	return stored
}

// Unmarshal reads what Marshal returned.
func Unmarshal(stored []byte) (*Judge, error) {
	j := &Judge{network: make(network, networkSize())}
	used, err := binary.Decode(stored, binary.LittleEndian, j.bursts[:])
	if err != nil || len(stored) != used+4*len(j.network) {
		return nil, errors.New("its judge has the wrong size")
	}
	binary.Decode(stored[used:], binary.LittleEndian, []float32(j.network))
	const huge = 1e4
	if !(kernel.Dot(j.network, j.network) < huge*huge) || slices.ContainsFunc(j.bursts[:], func(c float64) bool { return !(math.Abs(c) < huge) }) {
		return nil, errors.New("its judge has a parameter out of range")
	}
	return j, nil
}
