package judge

import (
	"math"
	"strings"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Sound is the evidence on one phone. The zero value is a silence, or a sound that has no phones.
//
// A misfit is what some states lose, in a mean frame, to the best free sequence of states.
type Sound struct {
	seconds float32
	// misfit gives each third of the phone its state, and looseMisfit each frame the one that suits it.
	misfit, looseMisfit float32
	// Over the same frames: the best other phone, the best of its class, a random one, and silence.
	rivalMisfit, kinMisfit, chanceMisfit, silenceMisfit float32
	// nearMisfit is that of the phones around it, which would have its frames if it were not typed.
	nearMisfit float32
	// outranked is the share of speech whose phones fit these frames better.
	outranked float32
	// distance is the articulatory one to the phone that fits best.
	distance float32
	// stretch is how much longer than usual it is, in standard deviations.
	stretch, logPrior float32
	// Before and After are the misfits of silence in the gaps beside it, if there are any.
	Before, After float32
	// rival is the unit that fits best, and englishRival the best of ARPAbet's; -1 if none beats the phone.
	rival, englishRival int16
	class               phone.Class
	foreign             bool
}

func (s Sound) measured() bool { return s.seconds > 0 }

// Meter measures phones. It is for one goroutine.
type Meter struct {
	phones       *inventory.Inventory
	frameSeconds float64
	shares       []float32 // each unit's, of all speech
	sums         []float32 // of the rows of each third
}

// NewMeter returns a meter for scores whose best in each frame is 0.
func NewMeter(phones *inventory.Inventory, frameSeconds float64) *Meter {
	shares := make([]float32, len(phones.Units))
	for unit := inventory.Silence + 1; unit < len(shares); unit++ {
		shares[unit] = float32(math.Exp(phones.Units[unit].LogPrior))
	}
	kernel.Affine(shares, shares, 1/max(kernel.Sum(shares), 1e-30), 0)
	return &Meter{phones: phones, frameSeconds: frameSeconds, shares: shares}
}

// Measure takes a phone from frame start up to end, which must be later, and the
// columns of the phones around it. It costs one vector addition a frame.
func (m *Meter) Measure(scores alignment.Scores, p alignment.Phone, start, end int, near [][3]int) Sound {
	v, width, frames := m.phones, scores.Width, end-start
	m.sums = append(m.sums[:0], make([]float32, 3*width)...)
	outer := alignment.OuterThird(frames)
	edges := [4]int{start, start + outer, end - outer, end}
	var loose float32
	for third := range 3 {
		sum := m.sums[third*width:][:width]
		for t := edges[third]; t < edges[third+1]; t++ {
			row := scores.Rows[t*width:][:width]
			kernel.Add(sum, sum, row)
			loose += max(row[p.Columns[0]], row[p.Columns[1]], row[p.Columns[2]])
		}
	}
	perFrame := -1 / float32(frames)
	misfitOf := func(first, middle, last int) float32 {
		return perFrame * (m.sums[first] + m.sums[width+middle] + m.sums[2*width+last])
	}
	own := p.Columns[2] / v.Column(1, 0) // a stop's release, where its closure is another unit
	s := Sound{
		seconds: float32(float64(frames) * m.frameSeconds), misfit: misfitOf(p.Columns[0], p.Columns[1], p.Columns[2]),
		looseMisfit: perFrame * loose, silenceMisfit: misfitOf(inventory.Silence, inventory.Silence, inventory.Silence),
		rivalMisfit: math.MaxFloat32, stretch: stretch(p.Length, frames), logPrior: float32(p.LogPrior),
		rival: -1, englishRival: -1, class: v.Sounds[own].Class, foreign: v.Units[own].Notation != phone.ARPAbet,
	}
	s.kinMisfit = s.misfit
	englishMisfit := s.misfit
	for unit := range v.Units {
		misfit := misfitOf(v.Column(unit, 0), v.Column(unit, 1), v.Column(unit, 2))
		s.chanceMisfit += m.shares[unit] * misfit
		if unit == own {
			continue
		}
		s.rivalMisfit = min(s.rivalMisfit, misfit)
		if misfit >= s.misfit {
			continue
		}
		s.outranked += m.shares[unit]
		if misfit == s.rivalMisfit {
			s.rival = int16(unit)
		}
		if v.Sounds[unit].Class == s.class {
			s.kinMisfit = min(s.kinMisfit, misfit)
		}
		if misfit < englishMisfit && (v.Units[unit].Notation == phone.ARPAbet || unit == inventory.Silence) {
			englishMisfit, s.englishRival = misfit, int16(unit)
		}
	}
	s.nearMisfit = s.chanceMisfit
	for _, c := range near {
		s.nearMisfit = min(s.nearMisfit, misfitOf(c[0], c[1], c[2]), misfitOf(c[0], c[0], c[0]), misfitOf(c[1], c[1], c[1]), misfitOf(c[2], c[2], c[2]))
	}
	if s.rival >= 0 && s.class != phone.Unknown {
		s.distance = float32(phone.Distance(v.Sounds[own], v.Sounds[s.rival]))
	}
	return s
}

func stretch(l alignment.Length, frames int) float32 {
	if l.Deviation == 0 {
		return 0
	}
	length := float64(frames)
	if l.Log {
		length = math.Log(length)
	}
	const farthest = 6
	return float32(min(max((length-l.Mean)/l.Deviation, -farthest), farthest))
}

// heard returns the phone that fits better than the sound's own, spelled as its label is, or "".
func (s Sound) heard(phones *inventory.Inventory, label string) string {
	// Lower-case ARPAbet of one letter is left to the IPA, which mostly agrees.
	_, isARPAbet := phone.Parse(label, phone.ARPAbet)
	isCapital := label != strings.ToLower(label)
	isARPAbet = isARPAbet && (isCapital || len(label) > 1)
	rival := int(s.rival)
	if isARPAbet {
		rival = int(s.englishRival)
	}
	if rival < 0 || !s.measured() {
		return ""
	}
	switch unit := phones.Units[rival]; {
	case rival == inventory.Silence || unit.Notation != phone.ARPAbet:
		return unit.Symbol
	case !isARPAbet:
		return phone.ToIPA(unit.Symbol)
	case isCapital:
		return strings.ToUpper(unit.Symbol)
	default:
		return unit.Symbol
	}
}
