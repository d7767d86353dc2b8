package hmm

// Labellers' conventions. Likelihood alone lets a boundary settle wherever the
// models happen to meet, and Viterbi training then entrenches that. These rules
// look at the recording itself, and have nothing to learn. Each costs a few
// dozen frames a boundary.

import (
	"math"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

func isApproximant(c phone.Class) bool {
	return c == phone.Rhotic || c == phone.Lateral || c == phone.Glide
}

func hasClosure(c phone.Class) bool { return c == phone.Stop || c == phone.Affricate }

// junction is a boundary with the phones before and after it.
type junction struct {
	*clip
	a, b        visit
	left, right phone.Class
}

// refine moves each boundary of c.path a share of the way to its landmark.
// Those beside a pause go all the way, since the pause's model blurs them.
func refine(c *clip, units []phone.Phone, share float64) {
	starts := make([]float64, len(c.path))
	for i := 1; i < len(c.path); i++ {
		a, b := c.path[i-1], c.path[i]
		frame := junction{c, a, b, units[a.unit].Class, units[b.unit].Class}.landmark()
		if a.unit != silence && b.unit != silence {
			frame = share*frame + (1-share)*b.start()
		}
		starts[i] = min(max(frame, starts[i-1]+1), b.end()-1)
	}
	c.moveStarts(starts)
}

// shareClosures gives the first of two stops their whole closure if it is not
// released, so that the second starts at its burst, as it does after a pause.
func shareClosures(c *clip, units []phone.Phone) {
	const clearFrames = 4 // of the closure's two ends
	starts := make([]float64, len(c.path))
	for i := 1; i < len(c.path); i++ {
		a, b := c.path[i-1], c.path[i]
		starts[i] = b.start()
		if units[a.unit].Class != phone.Stop || !hasClosure(units[b.unit].Class) {
			continue
		}
		burst, rise := c.sharpestRise(int(b.start())-2, int(b.end()))
		if _, earlier := c.sharpestRise(int(a.start())+clearFrames, burst-clearFrames); rise > 0 && earlier < leastBurst {
			starts[i] = min(max(float64(burst), starts[i-1]+1), b.end()-1)
		}
	}
	c.moveStarts(starts)
}

// leastBurst is the rise in level that shows a release.
const leastBurst = 0.7

func (j junction) landmark() float64 {
	middle := (j.a.start() + j.b.end()) / 2
	switch {
	case j.a.unit == j.b.unit:
		return middle
	case j.left.Vocalic() && j.right.Vocalic():
		return j.midTransition()
	case j.a.unit == silence && hasClosure(j.right):
		// The closure cannot be told from the pause, so the stop starts at its burst.
		if burst, rise := j.sharpestRise(int(j.b.start())-2, int(j.b.end())); rise > 0 {
			return float64(burst)
		}
		return j.b.start()
	case j.b.unit == silence && j.left == phone.Stop:
		return j.releaseEnd()
	case j.b.unit == silence:
		return j.fade()
	case j.left == phone.Stop && hasClosure(j.right):
		// Two stops often share one closure, and the models split it anywhere.
		j.a.spread(j.a.start(), middle)
		j.b.spread(middle, j.b.end())
	}
	return j.steepest()
}

// inside returns a frame in each phone: its middle, but at most reach frames
// from the boundary.
func (j junction) inside(reach float64) (from, to int) {
	return int(max(j.a.at(0.5), j.a.end()-reach)), int(min(j.b.at(0.5), j.b.start()+reach))
}

// level is the short window's log energy over frames t and t+1, in standard
// deviations of the speaker's speech.
func (c *clip) level(t int) float64 {
	return float64(c.frame(t)[shortAt]+c.frame(t + 1)[shortAt]) / 2
}

// sharpestRise finds the boundary in from..to-1 across which the level rises most.
func (c *clip) sharpestRise(from, to int) (frame int, rise float64) {
	for t := from; t < to; t++ {
		if r := c.level(t) - c.level(t-2); r > rise {
			frame, rise = t, r
		}
	}
	return frame, rise
}

// releaseEnd gives a stop its release, which the following pause tends to take.
func (j junction) releaseEnd() float64 {
	const closureFrames, releaseFrames = 20, 30
	burst, rise := j.sharpestRise(int(j.a.edges[1]), int(min(j.b.end()-1, j.b.start()+closureFrames)))
	if rise < leastBurst {
		return j.b.start()
	}
	last := min(int(j.b.end())-1, burst+releaseFrames)
	quiet := j.level(burst)
	for t := burst; t < last; t++ {
		quiet = min(quiet, j.level(t))
	}
	t := burst + 1
	for t < last && j.level(t) > quiet+(j.level(burst)-quiet)/3 {
		t++
	}
	return float64(t + 1)
}

// fade is where the log energy has fallen half-way from the phone's to the pause's.
func (j junction) fade() float64 {
	const phoneFrames, pauseFrames = 20, 10
	from, _ := j.inside(phoneFrames)
	to := int(min(j.b.end()-1, j.b.start()+pauseFrames))
	sounding, quiet := j.frame(from)[0], j.frame(to)[0]
	if sounding <= quiet {
		return j.b.start()
	}
	end := from
	for t := from; t <= to; t++ {
		if j.frame(t)[0] > (sounding+quiet)/2 {
			end++
		}
	}
	return float64(end)
}

// ends returns the earlier of two frames that stand for each side of an abrupt
// boundary. A stop is its closure on one side and its release on the other.
func (j junction) ends() (from, to int) {
	const reachFrames, releaseFrames, closureFrames = 6, 3, 12
	from, to = j.inside(reachFrames)
	if hasClosure(j.right) {
		quietest := int(j.b.start())
		for t := quietest; t < int(min(j.b.edges[2], j.b.start()+closureFrames)); t++ {
			if j.frame(t)[shortAt] < j.frame(quietest)[shortAt] {
				quietest = t
			}
		}
		to = quietest - 1
		from = min(from, to-2)
	}
	if j.left == phone.Stop {
		from = max(from, int(j.a.end())-releaseFrames)
	}
	return from - 1, to
}

// steepest is the centre of the nearby change in the short window's spectrum,
// counting only change that leads from the one phone to the other.
func (j junction) steepest() float64 {
	const spreadFrames = 3
	direction := j.difference(j.ends())
	sum, total := 0.0, 0.0
	first := int(max(j.a.start()+1, j.b.start()-2*spreadFrames))
	last := int(min(j.b.end()-1, j.b.start()+2*spreadFrames+1))
	for t := first; t <= last; t++ {
		along := 0.0
		for q, change := range j.difference(t-2, t) {
			along += change * direction[q]
		}
		if along > 0 {
			z := (float64(t) - j.b.start()) / spreadFrames
			weight := along * along * math.Exp(-z*z/2)
			sum, total = sum+weight*float64(t), total+weight
		}
	}
	if total == 0 {
		return j.b.start()
	}
	return sum / total
}

// difference is the short cepstra of frames to and to+1, less those of from and from+1.
func (c *clip) difference(from, to int) (d [shortCepstra]float64) {
	for pair := range 2 {
		before, after := c.frame(from + pair)[shortAt:], c.frame(to + pair)[shortAt:]
		for q := range d {
			d[q] += float64(after[q] - before[q])
		}
	}
	return d
}
