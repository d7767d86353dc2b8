package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/judge/logistic"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	usualSeconds = 0.08 // only centres the evidence
	// leastBurst is the probability under which a stop is taken to have no burst.
	// Four labelled stops in five have one, so this is where the sound begins to speak against it.
	leastBurst = 0.8
	// leastOpeningBurst replaces it before a vowel, where a real closure has to
	// open, however faintly, and the burst is wanted for voice onset time.
	leastOpeningBurst = 0.3
	// A shorter stop between vowels may be a flap, which has no real closure.
	longestFlapSeconds = 0.05
	// A shorter t or d there is taken for one: it leaves no time for both a closure and a release.
	plainFlapSeconds = 0.04
)

// Stop is what shows whether a stop is released.
type Stop struct {
	// Scores has the burst detector's score at each of its frames, and at two more on each side.
	Scores []float32
	// Changes parallels Scores with the spectral distance across each frame's start.
	Changes      []float32
	FrameSeconds float64
	// Previous and Next are the classes of the phones beside it.
	Previous, Next phone.Class
}

// StopMargin is the number of frames on each side of a stop that Stop holds.
const StopMargin = 2

// BurstEvidence is the evidence that a stop has a burst.
type BurstEvidence [15]float64

// Evidence uses only differences of scores, since a detector is trained up to a constant.
func (s Stop) Evidence() BurstEvidence {
	inside := s.Scores[StopMargin : len(s.Scores)-StopMargin]
	peak := slices.Max(inside)
	at := slices.Index(inside, peak)
	mass := 0.0 // of the posterior over the release's time, in units of its peak
	for _, score := range inside {
		mass += math.Exp(2 * float64(score-peak))
	}
	logLength := func(frames int) float64 { return math.Log(float64(frames) * s.FrameSeconds / usualSeconds) }
	before := func(classes ...phone.Class) float64 {
		if slices.Contains(classes, s.Next) {
			return 1
		}
		return 0
	}
	return BurstEvidence{
		1,
		float64(peak - kernel.Sum(inside)/float32(len(inside))),
		float64(peak - slices.Min(inside)),
		float64(peak - s.Scores[at]),
		float64(peak - s.Scores[at+2*StopMargin]),
		float64(peak - max(s.Scores[at+StopMargin-1], s.Scores[at+StopMargin+1])),
		math.Log(mass),
		float64(s.Changes[at+StopMargin]),
		logLength(len(inside)),
		logLength(at + 1),
		logLength(len(inside) - at),
		before(phone.Vowel, phone.Glide, phone.Lateral, phone.Rhotic),
		before(phone.Stop, phone.Affricate, phone.Closure, phone.Nasal),
		before(phone.Fricative),
		before(phone.Silence),
	}
}

// Burst says whether a stop has one.
type Burst struct {
	Probability float32 // 0 if it was not judged
	Absent      bool
	flapped     bool // if it is a t or a d
}

// Burst judges a stop, which is nil if the model cannot hear bursts.
func (j *Judge) Burst(s *Stop) Burst {
	if s == nil {
		return Burst{}
	}
	evidence := s.Evidence()
	probability := logistic.Probability(j.bursts[:], evidence[:])
	seconds := float64(len(s.Scores)-2*StopMargin) * s.FrameSeconds
	afterVowel := s.Previous == phone.Vowel || s.Previous == phone.Rhotic
	mayBeFlap := afterVowel && seconds < longestFlapSeconds
	least := leastBurst
	if s.Next == phone.Vowel && !mayBeFlap {
		least = leastOpeningBurst
	}
	flapped := afterVowel && s.Next == phone.Vowel && seconds < plainFlapSeconds
	return Burst{Probability: float32(probability), Absent: probability < least, flapped: flapped}
}

// Marked reports whether to mark the burst in a phone with this label. A flap
// or a glottal stop has none, though a model may score it as a stop.
func (b Burst) Marked(label string) bool {
	sound, _ := phone.Parse(label, phone.Other)
	if b.flapped && (strings.EqualFold(label, "t") || strings.EqualFold(label, "d")) {
		return false
	}
	return !b.Absent && sound.Class != phone.Flap && label != "Q" && label != "ʔ"
}
