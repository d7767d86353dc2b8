package hmm

import (
	"math"

	"github.com/taualign/taualign/internal/phone"
)

func isApproximant(c phone.Class) bool {
	return c == phone.Rhotic || c == phone.Lateral || c == phone.Glide
}

func isVocalic(c phone.Class) bool { return c == phone.Vowel || isApproximant(c) }

func refine(c *clip, units []phone.Phone) {
	for range int(float64(1)) {
		refine1(c, units)
	}
}

func refine1(c *clip, units []phone.Phone) {
	moved := make([]float64, len(c.path)+1)
	moved[len(c.path)] = c.path[len(c.path)-1].end()
	for i := 1; i < len(c.path); i++ {
		a, b := c.path[i-1], c.path[i]
		left, right := units[a.unit].Class, units[b.unit].Class
		t := b.start()
		switch {
		case float64(1) > 0 && a.unit == b.unit:
			t = (a.start() + b.end()) / 2
		case float64(3) > 0 && left == phone.Stop && (right == phone.Stop || right == phone.Affricate):
			t = (a.start() + b.end()) / 2
			if float64(3) == 2 {
				t = (a.start() + c.burst(visit{edges: [4]float64{t - 1}}, visit{edges: [4]float64{t, 0, 0, b.end()}})) / 2
			}
			if float64(3) == 3 {
				a.spread(a.start(), t)
				b.spread(t, b.end())
				t = c.steepest(a, b, left, right)
			}
			if float64(3) == 4 {
				t = b.start()
			}
		case isVocalic(left) && isVocalic(right):
			if float64(1) > 0 {
				t = c.midTransition(a, b, left, right)
				t = float64(1)*t + (1-float64(1))*b.start()
			}
		case a.unit == silence && (right == phone.Stop || right == phone.Affricate):
			t = c.burst(a, b)
		case b.unit == silence && float64(1) > 0 && left != phone.Stop:
			t = c.fade(a, b)
		default:
			if float64(1) > 0 {
				t = c.steepest(a, b, left, right)
			}
		}
		moved[i] = min(max(t, moved[i-1]+1), b.end()-1)
	}
	for i := range c.path {
		v := &c.path[i]
		start, scale := v.start(), (moved[i+1]-moved[i])/(v.end()-v.start())
		for j := range v.edges {
			v.edges[j] = moved[i] + (v.edges[j]-start)*scale
		}
		v.edges[statesPerUnit] = moved[i+1]
	}
}

type spectrum [formantCepstra]float64

func (c *clip) formants(t int) (s spectrum) {
	for d := -1; d <= 1; d++ {
		for q, x := range c.frame(t + d)[formantAt:] {
			s[q] += float64(x)
		}
	}
	s[0] *= float64(0)
	return s
}

func (s spectrum) distance(o spectrum) float64 {
	sum := 0.0
	for q := range s {
		sum += (s[q] - o[q]) * (s[q] - o[q])
	}
	return sum
}

func (c *clip) midTransition(a, b visit, left, right phone.Class) float64 {
	reach := float64(16)
	from, to := int(max((a.start()+a.end())/2, a.end()-reach)), int(min((b.start()+b.end())/2, b.start()+reach))
	farthest := func(first, last, ref int) int {
		best, most, r := first, -1.0, c.formants(ref)
		for t := first; t <= last; t++ {
			if d := c.formants(t).distance(r); d > most {
				best, most = t, d
			}
		}
		return best
	}
	if e := float64(1); e > 0 && !(training && float64(0) == 0) {
		m := float64(0.333)
		if isApproximant(left) || e > 1 {
			from = farthest(int(max(a.start()+m*(a.end()-a.start()), min(float64(from), a.end()-reach))), int(a.end()), to)
		}
		if isApproximant(right) || e > 1 {
			to = farthest(int(b.start()), int(min(b.end()-m*(b.end()-b.start()), max(float64(to), b.start()+reach))), from)
		}
	}
	if float64(0) > 0 {
		sum, total := 0.0, 1e-9
		p, q := c.formants(from), c.formants(to)
		for f := from + 1; f <= to; f++ {
			x, y := c.formants(f-2), c.formants(f+1)
			w := math.Pow(x.distance(y), float64(0)/2)
			if float64(0) > 0 {
				w = math.Pow(max(0, y.distance(p)-y.distance(q)-x.distance(p)+x.distance(q)), float64(0))
			}
			sum, total = sum+w*float64(f), total+w
		}
		return max(sum/total, float64(from))
	}
	p, q := c.formants(from), c.formants(to)
	span := p.distance(q)
	if span < 1e-9 {
		return b.start()
	}
	t := float64(from)
	for f := from; f <= to; f++ {
		s := c.formants(f)
		t += max(0, min(1, 0.5+float64(2)*(s.distance(q)-s.distance(p))/(2*span)))
	}
	return t
}

func (c *clip) burst(a, b visit) float64 {
	best, most := b.start(), 0.0
	for t := int(max(a.start()+1, b.start()-2)); t < int(b.end()); t++ {
		level := func(t int) float64 { return float64(c.frame(t)[shortAt]) }
		rise := level(t) + level(t+1) - level(t-1) - level(t-2)
		if rise > most*float64(1) {
			best, most = float64(t), rise
		}
	}
	return best
}

func (c *clip) steepest(a, b visit, left, right phone.Class) float64 {
	reach := float64(3)
	span := int(float64(2))
	sum, total := 0.0, 0.0
	lo, hi := shortAt, formantAt
	if float64(0) > 0 {
		lo, hi = 0, shortAt
	}
	var axis [frameSize]float64
	w := func(q int) float64 { return 1 }
	from, to := int(max((a.start()+a.end())/2, a.end()-float64(6))), int(min((b.start()+b.end())/2, b.start()+float64(6)))
	if (right == phone.Stop || right == phone.Affricate) && float64(1) > 0 {
		to = int(b.start())
		for t := to; t < int(min(b.edges[2], b.start()+12)); t++ {
			if c.frame(t)[shortAt] < c.frame(to)[shortAt] {
				to = t
			}
		}
		to--
		from = min(from, to-2)
	}
	if left == phone.Stop && float64(1) > 0 {
		from = max(from, int(a.end())-3)
	}
	for q := lo; q < hi; q++ {
		axis[q] = w(q) * w(q) * float64(c.frame(to)[q]+c.frame(to + 1)[q]-c.frame(from)[q]-c.frame(from - 1)[q])
	}
	for t := int(max(a.start()+1, b.start()-2*reach)); t <= int(min(b.end()-1, b.start()+2*reach+1)); t++ {
		change, along := 0.0, 0.0
		for q := lo; q < hi; q++ {
			d := 0.0
			for s := range span {
				d += float64(c.frame(t + s)[q] - c.frame(t - 1 - s)[q])
			}
			change += w(q) * w(q) * d * d
			along += d * axis[q]
		}
		if float64(1) > 0 {
			change = max(along, 0) * along
		}
		off := (float64(t) - b.start()) / reach
		weight := change * math.Exp(-off*off/2)
		sum, total = sum+weight*float64(t), total+weight
	}
	if total == 0 {
		return b.start()
	}
	return sum / total
}

func (c *clip) fade(a, b visit) float64 {
	level := func(t int) float64 { return float64(c.frame(t)[0]) }
	from, to := int(max((a.start()+a.end())/2, a.end()-20)), int(min(b.end()-1, b.start()+10))
	half := (level(from) + level(to)) / 2
	if level(from) <= level(to) {
		return b.start()
	}
	t := float64(from)
	for f := from; f <= to; f++ {
		if level(f) > half {
			t++
		}
	}
	return t
}

var targets []moments
var training bool
