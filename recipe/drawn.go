package recipe

// Drawn-out sounds, filled pauses and singing, made from read speech. The middle of
// a vowel or a nasal is made longer, and maybe higher, by overlapping its pitch periods.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// In samples: the range of pitch periods, and how much is compared to find one.
const shortestPeriod, longestPeriod, pitchWindow = 32, 240, 320

// splicer builds one sound from overlapping pieces of another.
type splicer struct {
	out, in []float32
	// What precedes sample from of in has been written, and it belongs at sample at of out.
	from, at int
	// fade is how many samples before from are to fade in.
	fade int
}

// drawOut sets out to in, which starts at sample first of a clip, with some of
// its sounds held or most of its vowels sung. It returns the new labels.
func drawOut(out, in []float32, first int, labels []label, phones *inventory.Inventory, rng *rand.Rand) (moved []label) {
	clear(out)
	s := splicer{out: out, in: in}
	sung, register := rng.IntN(2) == 0, uniform(rng, 0, 0.6)
	seconds := func(sample int) float64 { return float64(sample) / features.Rate }
	for _, l := range labels {
		start, end := int(l.Start*features.Rate)-first, int(l.End*features.Rate)-first
		from, to, class := start+(end-start)/3, end-(end-start)/3, phones.Sounds[l.Unit].Class
		inside := from > 2*longestPeriod && to+2*longestPeriod+pitchWindow < len(in) && s.at < len(out)
		switch {
		case !inside || end-start < features.Rate/20:
		case sung && class == phone.Vowel && rng.IntN(8) > 0:
			length := 0.06 * math.Exp(uniform(rng, 0, 2.7))
			s.hold(from, to, length, math.Exp(register+uniform(rng, -0.2, 0.2)), uniform(rng, 0, 0.04))
		case !sung && (class == phone.Vowel && rng.IntN(4) == 0 || class == phone.Nasal && rng.IntN(8) == 0):
			s.hold(from, to, uniform(rng, 0.15, 1.2), uniform(rng, 0.85, 1.05), 0.005)
			for class == phone.Vowel && rng.IntN(5) < 2 { // again after a pause, as a filled pause is
				moved = appendLabel(moved, l.Unit, seconds(first+s.at))
				s.at += int(uniform(rng, 0.08, 0.5) * features.Rate)
				moved = appendLabel(moved, inventory.Silence, seconds(first+s.at))
				s.repeat(from, to, uniform(rng, 0.15, 0.6), uniform(rng, 0.8, 1.05), 0.005)
			}
		}
		moved = appendLabel(moved, l.Unit, l.End+seconds(s.at-s.from))
	}
	s.add(s.from, len(in), s.fade, 0, 1)
	return moved
}

// hold goes on to sample from of the input, and puts some seconds in the place of what lies up to sample to.
func (s *splicer) hold(from, to int, seconds, pitch, vibrato float64) {
	period := s.periodAt(from)
	pulse := max(s.pulseNear(from, period), s.from)
	s.add(s.from, pulse, s.fade, period, 1)
	s.at += pulse - s.from + period
	s.repeat(from, to, seconds, pitch, vibrato)
	s.from, s.fade = s.pulseNear(to, period), period
}

// repeat spreads the pitch periods between two samples over some seconds, with their frequency multiplied by pitch.
func (s *splicer) repeat(from, to int, seconds, pitch, vibrato float64) {
	const vibratoHz = 5.5
	period, length := s.periodAt(from), int(seconds*features.Rate)
	for done := 0; done < length; {
		pulse := s.pulseNear(from+(to-from)*done/length, period)
		s.add(pulse, pulse, period, period, float32(1/math.Sqrt(pitch)))
		step := int(float64(period) / pitch / (1 + vibrato*math.Sin(2*math.Pi*vibratoHz*float64(done)/features.Rate)))
		s.at, done = s.at+step, done+step
	}
}

// add mixes in the input between two samples, with a ramp before and after.
func (s *splicer) add(from, to, rise, fall int, gain float32) {
	shift := s.at - from
	for i := max(from-rise, -shift); i < min(to+fall, len(s.out)-shift); i++ {
		ramp := min(float32(i-from+rise+1)/float32(rise+1), 1, float32(to+fall-i)/float32(fall+1))
		s.out[i+shift] += gain * ramp * s.in[i]
	}
}

func (s *splicer) periodAt(sample int) (period int) {
	least := float32(math.Inf(1))
	for lag := shortestPeriod; lag <= longestPeriod; lag++ {
		// The factor favours a period over its multiples.
		distance := kernel.SquaredDistance(s.in[sample:][:pitchWindow], s.in[sample+lag:][:pitchWindow]) * float32(lag+longestPeriod)
		if distance < least {
			period, least = lag, distance
		}
	}
	return period
}

func (s *splicer) pulseNear(sample, period int) int {
	around := s.in[sample-period/2:][:period]
	return sample - period/2 + slices.Index(around, kernel.Max(around))
}
