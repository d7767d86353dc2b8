package alignment

import "math"

// Scores holds a row of Width scores for each frame.
type Scores struct {
	Width int
	Rows  []float32
}

// Len is the number of frames.
func (s Scores) Len() int {
	if s.Width <= 0 {
		return 0
	}
	return len(s.Rows) / s.Width
}

// Phone is what both passes know of a phone.
type Phone struct {
	// Columns are where the scores of its first, middle and last third stand.
	Columns [3]int
	// Length is its duration model. A pause has none, and any length is as good.
	Length Length
	// LogPrior is the log of its share of all frames, which the scores favour.
	LogPrior float64
	// Offsets are added by a [Chain] to each frame's score, third by third.
	Offsets [3]float32
}

// Length is a distribution of lengths in frames. The zero value is flat.
type Length struct {
	// Mean and Deviation are those of the length, or of its logarithm if Log.
	Mean, Deviation float64
	Log             bool
	// Shortest and Longest, where not zero, are limits.
	Shortest, Longest int
}

func (l Length) flat() bool { return l.Deviation == 0 }

// tail is the number of deviations past which a log-normal length falls off slowly, since a sound may be held.
const tail = 3

// logDensity leaves out the terms that do not depend on frames.
func (l Length) logDensity(frames int) float64 {
	if l.flat() {
		return 0
	}
	x, jacobian := float64(frames), 0.0
	if l.Log {
		x = logOf(frames)
		jacobian = x
	}
	z := (x - l.Mean) / l.Deviation
	if l.Log && z > tail { // it joins the parabola with the same slope
		return -tail*tail*(0.5+math.Log(z/tail)) - jacobian
	}
	return -z*z/2 - jacobian
}

var logs = func() (table [128]float64) {
	for i := range table {
		table[i] = math.Log(float64(i))
	}
	return table
}()

func logOf(frames int) float64 {
	if uint(frames) < uint(len(logs)) {
		return logs[frames]
	}
	return math.Log(float64(frames))
}

// typical is the mean length.
func (l Length) typical() float64 {
	if l.Log {
		return math.Exp(l.Mean + l.Deviation*l.Deviation/2)
	}
	return l.Mean
}

// OuterThird is how many of a phone's frames belong to its first third, and to
// its last.
func OuterThird(frames int) int { return (frames + 1) / 3 }
