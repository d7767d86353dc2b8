package hmm

// The boundary between two vowel-like sounds. People put it at the middle of
// the formant movement, whereas an HMM gives r, l and w the whole movement.
// The cost is a few dozen frames a boundary.

// shape is the spectral envelope of the formant region, whatever its level.
type shape [formantCepstra - 1]float64

// shape sums three frames, which evens out the pitch pulses.
func (c *clip) shape(t int) (s shape) {
	for near := t - 1; near <= t+1; near++ {
		for q, x := range c.frame(near)[formantAt+1:] {
			s[q] += float64(x)
		}
	}
	return s
}

func (s shape) squaredDistance(o shape) float64 {
	sum := 0.0
	for q := range s {
		sum += (s[q] - o[q]) * (s[q] - o[q])
	}
	return sum
}

// farthest returns the frame in first..last whose shape is least like s.
func (c *clip) farthest(first, last int, s shape) int {
	frame, most := first, 0.0
	for t := first; t <= last; t++ {
		if d := c.shape(t).squaredDistance(s); d > most {
			frame, most = t, d
		}
	}
	return frame
}

// midTransition is where the shape has come half-way between the two phones'
// targets: a vowel's middle, or an approximant's extreme.
func (j junction) midTransition() float64 {
	const reachFrames = 16 // short of a diphthong's other half
	from, to := j.inside(reachFrames)
	// An approximant's far third is already moving towards its other neighbour.
	if isApproximant(j.left) {
		from = j.farthest(int(max(j.a.at(1.0/3), j.a.end()-reachFrames)), int(j.a.end()), j.shape(to))
	}
	if isApproximant(j.right) {
		to = j.farthest(int(j.b.start()), int(min(j.b.at(2.0/3), j.b.start()+reachFrames)), j.shape(from))
	}
	before, after := j.shape(from), j.shape(to)
	span := before.squaredDistance(after)
	if span < 1e-9 {
		return j.b.start()
	}
	// Counting the frames short of half-way is steadier than finding a crossing.
	// Those in the middle half of the movement count in part.
	middle := float64(from)
	for t := from; t <= to; t++ {
		s := j.shape(t)
		middle += max(0, min(1, 0.5+(s.squaredDistance(after)-s.squaredDistance(before))/span))
	}
	return middle
}
