package recipe

// Other rooms, noises and channels, simulated on the samples.

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

// conditions gives the share of examples that get each change.
type conditions struct {
	reverb, noise, narrowBand float64
	// noSpeech is the share that is background alone.
	noSpeech float64
	// The rest are only for a corpus that comes with noise.
	background, babble, quietTurn, farVoice, drawnOut float64
	// severe allows larger rooms and narrower bands.
	severe bool
}

// hardConditions are those of the wider world. They fall together on some of the
// examples, so that the others stay clean enough to teach exact boundaries.
var hardConditions = conditions{
	reverb: 0.36, noise: 0.25, narrowBand: 0.25, noSpeech: 0.07,
	background: 0.42, babble: 0.3, quietTurn: 0.27, farVoice: 0.27, drawnOut: 0.25, severe: true,
}

func uniform(rng *rand.Rand, from, to float64) float64 { return from + (to-from)*rng.Float64() }

// amplitude converts from decibels.
func amplitude(dB float64) float32 { return float32(math.Pow(10, dB/20)) }

func size(samples []float32) float32 {
	return float32(math.Sqrt(float64(kernel.Dot(samples, samples)))) + 1e-9
}

// mixer is the scratch for spoiling one sound.
type mixer struct {
	*rand.Rand
	// other and spare are as long as the sound.
	other, spare     []float32
	padded, filtered []float32
}

var mixerPool = sync.Pool{New: func() any { return new(mixer) }}

func resized(buffer []float32, length int) []float32 { return slices.Grow(buffer[:0], length)[:length] }

// spoil changes samples in place, and reports whether other voices now fill their pauses.
func (c conditions) spoil(samples []float32, b backgrounds, rng *rand.Rand) (babble bool, err error) {
	m := mixerPool.Get().(*mixer)
	defer mixerPool.Put(m)
	m.Rand, m.other, m.spare = rng, resized(m.other, len(samples)), resized(m.spare, len(samples))
	if rng.Float64() < c.reverb {
		m.reverberate(samples, c.severe)
	}
	switch chance := rng.Float64(); {
	case chance < c.background:
		m.loop(b.noise)
		m.addOther(samples, uniform(rng, -6, 16))
	case chance < c.background+c.babble:
		if err := m.babble(b); err != nil {
			return false, err
		}
		m.addOther(samples, uniform(rng, 1, 16))
		babble = true
	}
	if rng.Float64() < c.noise {
		m.addSteadyNoise(samples, uniform(rng, 0, 35))
	}
	if rng.Float64() < c.narrowBand {
		m.narrow(samples, c.severe)
	}
	if rng.Float64() < c.quietTurn {
		m.quieten(samples)
	}
	return babble, nil
}

// quieten turns the start or the end down, as when one speaker is far from the microphone.
func (m *mixer) quieten(samples []float32) {
	cut := int(uniform(m.Rand, 0.15, 0.5) * float64(len(samples)))
	quiet := samples[cut:]
	if m.IntN(2) == 0 {
		quiet = samples[:len(samples)-cut]
	}
	kernel.Affine(quiet, quiet, amplitude(-uniform(m.Rand, 15, 42)), 0)
}

// reverberate adds a diffuse tail that decays exponentially: a few random echoes,
// repeated by each of two feedback delays.
func (m *mixer) reverberate(samples []float32, severe bool) {
	const delays, echoes = 2, 14
	seconds, level := uniform(m.Rand, 0.15, 0.7), uniform(m.Rand, -20, -2)
	if severe {
		seconds, level = uniform(m.Rand, 0.25, 1.1), uniform(m.Rand, -10, 5)
	}
	left := func(delay int) float32 { return amplitude(-60 * float64(delay) / (seconds * features.Rate)) }
	tail, first := m.other, 48+m.IntN(160)
	clear(tail)
	for range delays {
		part, period := m.spare, 400+m.IntN(300)
		clear(part)
		for range echoes {
			delay := min(first+m.IntN(period), len(part))
			kernel.Axpy(part[delay:], float32(2*m.IntN(2)-1)*left(delay), samples[:len(part)-delay])
		}
		for at := period; at < len(part); at += period {
			block := part[at:min(at+period, len(part))]
			kernel.Axpy(block, -left(period), part[at-period:][:len(block)])
			kernel.Affine(block, block, 1, 1e-12) // the trace keeps it clear of denormals
		}
		kernel.Add(tail, tail, part)
	}
	kernel.Axpy(samples, amplitude(level)*size(samples)/size(tail), tail)
}

var whiteNoise = sync.OnceValue(func() []float32 {
	rng, samples := rand.New(rand.NewPCG(1, 2)), make([]float32, 20*features.Rate)
	for i := range samples {
		samples[i] = float32(rng.NormFloat64())
	}
	return samples
})

// steadyNoise sets m.other to noise between white and brown, with a resonance.
func (m *mixer) steadyNoise() {
	slope, peakAt, peak := uniform(m.Rand, -2, 0.2), uniform(m.Rand, 5, 9), uniform(m.Rand, -2, 2)
	m.loop(whiteNoise())
	m.filter(m.other, func(hz float64) float64 {
		logHz := math.Log(hz)
		return math.Exp(slope*logHz + peak*math.Exp(-4*(logHz-peakAt)*(logHz-peakAt)))
	})
}

// addSteadyNoise adds it, sometimes swelling, at a level that is set after the front end's first difference.
func (m *mixer) addSteadyNoise(samples []float32, underDB float64) {
	m.steadyNoise()
	change := func(x []float32) float64 { return float64(kernel.SquaredDistance(x[1:], x[:len(x)-1])) + 1e-12 }
	power := change(samples) / change(m.other) * math.Pow(10, -underDB/10)
	swell, speed, phase := max(0, uniform(m.Rand, -0.9, 0.9)), uniform(m.Rand, 0.005, 0.1), uniform(m.Rand, 0, 2*math.Pi)
	for at := 0; at < len(samples); at += features.Hop {
		end := min(at+features.Hop, len(samples))
		kernel.Axpy(samples[at:end], float32(math.Sqrt(power*(1+swell*math.Sin(phase)))), m.other[at:end])
		phase += speed
	}
}

// narrow filters as a telephone line, a low sample rate or a lossy codec does.
func (m *mixer) narrow(samples []float32, severe bool) {
	low, high := uniform(m.Rand, 100, 400), uniform(m.Rand, 3200, 4000)
	switch m.IntN(4) {
	case 0:
		low, high = 1, uniform(m.Rand, 4000, 7500)
	case 1:
		low = 1
	}
	if severe && m.IntN(3) > 0 {
		high = uniform(m.Rand, 1900, 3200)
	}
	leak, lowOrder, highOrder := math.Pow(10, uniform(m.Rand, -9, -4)), uniform(m.Rand, 4, 12), uniform(m.Rand, 20, 80)
	m.filter(samples, func(hz float64) float64 {
		return leak + 1/(1+math.Pow(low/hz, lowOrder))/(1+math.Pow(hz/high, highOrder))
	})
}

// A filter has filterReach taps to each side, and its gain is set at as many frequencies.
const filterReach = 64

// cosines holds, for each of those frequencies, the windowed taps that pass it.
var cosines = sync.OnceValue(func() (table [filterReach][2*filterReach + 1]float32) {
	for k := range table {
		for i := range table[k] {
			turn := math.Pi * float64(i-filterReach) / filterReach
			table[k][i] = float32(math.Cos(turn*(float64(k)+0.5)) * (1 + math.Cos(turn)) / (2 * filterReach))
		}
	}
	return table
})

// filter gives samples a gain in power at each frequency, without delaying them.
func (m *mixer) filter(samples []float32, gain func(hz float64) float64) {
	var taps [2*filterReach + 1]float32
	for k, cosine := range cosines() {
		kernel.Axpy(taps[:], float32(math.Sqrt(gain((float64(k)+0.5)*features.Rate/(2*filterReach)))), cosine[:])
	}
	length := (len(samples)/kernel.Lanes + 1) * kernel.Lanes
	m.padded, m.filtered = resized(m.padded, length+len(taps)), resized(m.filtered, length)
	clear(m.padded)
	copy(m.padded[filterReach:], samples)
	kernel.Gemm(&kernel.Product{M: 1, N: length, K: len(taps), A: taps[:], ACol: 1, B: m.padded, BRow: 1, C: m.filtered, CRow: length})
	copy(samples, m.filtered)
}
