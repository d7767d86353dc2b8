package g2p

// Cutting entries into graphones, by expectation-maximisation over all the ways
// to share a word's phones among its letters. A pass costs letters × phones ×
// span for each entry, and only a sample of a large dictionary is used to learn.

import (
	"math"
	"strings"
)

const (
	maxSpan       = 4 // phones to a letter
	cutPasses     = 12
	cutSampleSize = 20000
	unseenChance  = 1e-12
)

// spelling is an entry ready for training.
type spelling struct {
	letters []rune
	phones  []string
}

// spanFor returns how many phones a letter must be able to take: two in most
// alphabets, more in syllabic scripts.
func spanFor(spellings []spelling) int {
	span := 2
	for ; span < maxSpan; span++ {
		tooLong := 0
		for _, s := range spellings {
			if len(s.phones) > span*len(s.letters) {
				tooLong++
			}
		}
		if tooLong*100 <= len(spellings) {
			break
		}
	}
	return span
}

// An arc joins two points of a grid of letters by phones with one pairing.
type arc struct{ from, to, pairing int32 }

type cutter struct {
	span     int
	chunks   map[string]uint32 // runs of phones, stress aside
	pairings map[uint64]int32  // a letter and a chunk
	chance   []float64         // of each pairing
}

func newCutter(spellings []spelling) *cutter {
	c := &cutter{span: spanFor(spellings), chunks: map[string]uint32{}, pairings: map[uint64]int32{}}
	var lattices [][]arc
	for i := 0; i < len(spellings); i += 1 + len(spellings)/cutSampleSize {
		if arcs := c.lattice(nil, spellings[i], true); len(arcs) > 0 {
			lattices = append(lattices, arcs)
		}
	}
	for range cutPasses {
		c.reestimate(lattices)
	}
	return c
}

// lattice appends the arcs that lie on some complete path, in letter order.
func (c *cutter) lattice(arcs []arc, s spelling, learning bool) []arc {
	width := len(s.phones) + 1
	chunks := make([]uint32, width*(c.span+1))
	for j := range width {
		name := ""
		for k := 1; k <= c.span && j+k < width; k++ {
			name += unstressed(s.phones[j+k-1]) + " "
			if c.chunks[name] == 0 {
				c.chunks[name] = uint32(len(c.chunks) + 1)
			}
			chunks[j*(c.span+1)+k] = c.chunks[name]
		}
	}
	for i, letter := range s.letters {
		least := len(s.phones) - (len(s.letters)-i-1)*c.span
		for j := max(0, least-c.span); j < width && j <= i*c.span; j++ {
			for k := max(0, least-j); k <= c.span && j+k < width; k++ {
				pairing := c.pairing(uint64(letter)<<32|uint64(chunks[j*(c.span+1)+k]), k, learning)
				arcs = append(arcs, arc{int32(i*width + j), int32((i+1)*width + j + k), pairing})
			}
		}
	}
	return arcs
}

func (c *cutter) pairing(key uint64, phones int, learning bool) int32 {
	id, known := c.pairings[key]
	if !known {
		id = int32(len(c.chance))
		c.pairings[key] = id
		chance := math.Pow(0.2, math.Abs(float64(phones-1))) // start from one phone a letter
		if !learning {
			chance *= unseenChance
		}
		c.chance = append(c.chance, chance)
	}
	return id
}

func (c *cutter) reestimate(lattices [][]arc) {
	counts := make([]float64, len(c.chance))
	var forward, backward []float64
	total := 0.0
	for _, arcs := range lattices {
		end := arcs[len(arcs)-1].to
		forward = append(forward[:0], make([]float64, end+1)...)
		backward = append(backward[:0], make([]float64, end+1)...)
		forward[0] = 1
		for _, a := range arcs {
			forward[a.to] += forward[a.from] * c.chance[a.pairing]
		}
		if forward[end] < 1e-300 {
			continue
		}
		backward[end] = 1 / forward[end]
		for i := len(arcs) - 1; i >= 0; i-- {
			a := arcs[i]
			rest := c.chance[a.pairing] * backward[a.to]
			backward[a.from] += rest
			counts[a.pairing] += forward[a.from] * rest
			total += forward[a.from] * rest
		}
	}
	for i, count := range counts {
		c.chance[i] = count/max(total, 1) + unseenChance
	}
}

// cut returns the likeliest graphones of an entry, last letter first, or nil if
// it has too many phones for its letters.
func (c *cutter) cut(s spelling) []graphone {
	arcs := c.lattice(make([]arc, 0, 256), s, false)
	if len(arcs) == 0 {
		return nil
	}
	end := arcs[len(arcs)-1].to
	best, previous := make([]float64, end+1), make([]int32, end+1)
	best[0] = 1
	for _, a := range arcs {
		// The margin keeps rounding from deciding which of a doubled letter is silent.
		if chance := best[a.from] * c.chance[a.pairing]; chance > best[a.to]*(1+1e-9) {
			best[a.to], previous[a.to] = chance, a.from
		}
	}
	if best[end] == 0 {
		return nil
	}
	width := int32(len(s.phones) + 1)
	graphones := make([]graphone, 0, len(s.letters))
	for at := end; at > 0; at = previous[at] {
		graphones = append(graphones, graphone{s.letters[at/width-1], s.phones[previous[at]%width : at%width]})
	}
	return graphones
}

// unstressed drops an ARPAbet stress digit.
func unstressed(phone string) string {
	if len(phone) == 3 && strings.Contains("012", phone[2:]) {
		return phone[:2]
	}
	return phone
}

func isPrimary(phone string) bool { return len(phone) == 3 && phone[2] == '1' }

func primaries(phones []string) int {
	count := 0
	for _, phone := range phones {
		if isPrimary(phone) {
			count++
		}
	}
	return count
}
