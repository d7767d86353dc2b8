// What a frame says before its shapes: its flags, its post-filter and its bands' energies.

package celt

const (
	maxBands = 21
	scales   = 4
	// silentEnergy stands for no sound at all.
	silentEnergy = -28
	maxFineBits  = 8

	noSpread, normalSpread, fullSpread = 0, 2, 3
)

// energies are log₂ of the norm of each channel's bands, less meanEnergies.
type energies [2][maxBands]float32

// A frame holds the state of reading one.
type frame struct {
	rangeDecoder
	scale    int // log₂ of its length in shortest frames (LM)
	channels int
	bands    int

	silent     bool
	transient  bool // it has short blocks
	comb       combFilter
	resolution [maxBands]int
	spread     int
	allocation
}

func bandWidth(band int) int { return bandEdges[band+1] - bandEdges[band] }

// bins is where a band starts and ends in the frame's spectrum.
func (f *frame) bins(band int) (start, end int) {
	return bandEdges[band] << f.scale, bandEdges[band+1] << f.scale
}

func (f *frame) blocks() int {
	if f.transient {
		return 1 << f.scale
	}
	return 1
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// readEnvelope reads all that comes before the shapes, and turns the last frame's energies into this one's.
func (f *frame) readEnvelope(e *energies) {
	f.silent = f.flag(15)
	if f.silent {
		f.taken += f.bitsLeft()
	}
	f.comb = combFilter{}
	if f.bitsLeft() >= 16 && f.flag(1) {
		f.readCombFilter()
	}
	f.transient = f.scale > 0 && f.bitsLeft() >= 3 && f.flag(3)
	f.readCoarseEnergies(e)
	f.readResolutions()
	f.spread = normalSpread
	if f.bitsLeft() >= 4 {
		f.spread = f.symbol(spreadFrequencies)
	}
	f.allocate()
	for band, count := range f.fineBits[:f.bands] {
		for c := range f.channels {
			e[c][band] += (float32(f.rawBits(count))+0.5)/float32(int(1)<<count) - 0.5
		}
	}
}

func (f *frame) readCombFilter() {
	octave := int(f.uniform(6))
	f.comb.period = 16<<octave + f.rawBits(4+octave) - 1
	gain := 3.0 / 32 * float32(f.rawBits(3)+1)
	shape := 0
	if f.bitsLeft() >= 2 {
		shape = f.symbol(halvingFrequencies)
	}
	for i, tap := range combTaps[shape] {
		f.comb.taps[i] = gain * tap
	}
}

func (f *frame) readCoarseEnergies(e *energies) {
	intra := f.bitsLeft() >= 3 && f.flag(3)
	predictor := interPredictors[f.scale]
	if intra {
		predictor = intraPredictor
	}
	zeros, decays := &energyZeros[f.scale][oneIf(intra)], &energyDecays[f.scale][oneIf(intra)]
	var below [2]float32
	for band := range f.bands {
		for c := range f.channels {
			residual := float32(f.readResidual(zeros[band], decays[band]))
			e[c][band] = predictor.time*max(e[c][band], -9) + below[c] + residual
			below[c] += residual - predictor.leak*residual
		}
	}
}

// readResidual uses simpler codes as the bits run out.
func (f *frame) readResidual(zero, decay uint8) int {
	switch left := f.bitsLeft(); {
	case left >= 15:
		return f.laplace(int(zero)<<7, int(decay)<<6)
	case left >= 2:
		return [...]int{0, -1, 1}[f.symbol(halvingFrequencies)]
	case left == 1:
		return -oneIf(f.flag(1))
	}
	return -1
}

func (f *frame) readResolutions() {
	rarity, laterRarity := 4, 5
	if f.transient {
		rarity, laterRarity = 2, 4
	}
	reserved := oneIf(f.scale > 0 && f.bitsLeft() > rarity)
	choice, anyChoice := 0, 0
	for band := range f.bands {
		if f.bitsLeft()-reserved >= rarity && f.flag(rarity) {
			choice = 1 - choice
			anyChoice = 1
		}
		f.resolution[band] = choice
		rarity = laterRarity
	}
	changes := &resolutionChanges[f.scale][oneIf(f.transient)]
	chosen := changes[oneIf(reserved > 0 && changes[0][anyChoice] != changes[1][anyChoice] && f.flag(1))]
	for band := range f.bands {
		f.resolution[band] = chosen[f.resolution[band]]
	}
}

// readLastBits spends what the shapes left over on one more bit of some bands' energies.
func (f *frame) readLastBits(e *energies) {
	for _, roundedUp := range [...]bool{false, true} {
		for band, count := range f.fineBits[:f.bands] {
			if f.bitsLeft() < f.channels || count >= maxFineBits || f.roundedUp[band] != roundedUp {
				continue
			}
			for c := range f.channels {
				e[c][band] += (float32(f.rawBits(1)) - 0.5) / float32(int(2)<<count)
			}
		}
	}
}
