package review

// Finding what a corrected transcript changes. A unit is a word, or a phone in a
// lane without words. The units that the two texts share stay where they are.

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
)

// farSeconds is how far apart two units of unrelated texts may be, and still count as one.
const farSeconds = 1.0

// pair is a unit's position in each of two lists.
type pair struct{ old, fresh int }

// change is a run of old units that gives way to fresh ones. Either may be empty.
type change struct {
	removed, added []span
	// start and end are those of the gap between the units that stay.
	start, end float64
}

func (g change) hasUnits() bool { return len(g.removed)+len(g.added) > 0 }

// comparison is of a passage's units with those of a fresh alignment of it.
type comparison struct {
	passage
	// oldText is what the transcript box showed.
	oldText string
	// newMarks are those of freshMarks that it did not have.
	freshMarks, newMarks   []span
	old, fresh             []span // a fresh unit that was skipped has no length
	oldPhones, freshPhones []span
	// typedMarks are all the marks of the text, also those that got no time.
	typedMarks []annotation.Interval
	// accepted says that the old boundaries are a person's, pinned or not.
	accepted bool
	// tokenOf gives the place in the typed text of each old unit that is still there.
	tokenOf map[int]int
	tokens  []span
	// shared begins and ends with a pair that lies outside both lists.
	shared []pair
}

func wordKey(label string) string {
	return strings.ToLower(strings.TrimFunc(asToken(label), unicode.IsPunct))
}

// asToken spells a label as the transcript box does.
func asToken(label string) string { return strings.Join(strings.Fields(label), "_") }

// match pairs the units whose labels have the same key.
func (c *comparison) match(key func(string) string) {
	shared := commonSubsequence(c.old, c.fresh, key)
	if 2*len(shared) < min(len(c.old), len(c.fresh)) {
		// It is another text altogether, and shares words by chance.
		c.accepted = false
		shared = slices.DeleteFunc(shared, func(p pair) bool { return math.Abs(c.old[p.old].Start-c.fresh[p.fresh].Start) > farSeconds })
	}
	c.shared = slices.Concat([]pair{{-1, -1}}, shared, []pair{{len(c.old), len(c.fresh)}})
	for token := range strings.FieldsSeq(c.Text) {
		c.tokens = append(c.tokens, span{Label: token})
	}
	c.tokenOf = map[int]int{-1: -1, len(c.old): len(c.tokens)}
	for _, p := range commonSubsequence(c.old, c.tokens, key) {
		c.tokenOf[p.old] = p.fresh
	}
}

// commonSubsequence returns a longest one and, of those, the nearest in time.
// It costs the product of the lengths.
func commonSubsequence(old, fresh []span, key func(string) string) (pairs []pair) {
	keys := make([]string, len(fresh))
	for j, p := range fresh {
		keys[j] = key(p.Label)
	}
	width := len(fresh) + 1
	worth := make([]float64, (len(old)+1)*width)
	for i := len(old) - 1; i >= 0; i-- {
		oldKey := key(old[i].Label)
		for j := len(fresh) - 1; j >= 0; j-- {
			at := i*width + j
			worth[at] = max(worth[at+width], worth[at+1])
			if oldKey == keys[j] {
				nearness := 1 / (1 + math.Abs(old[i].Start-fresh[j].Start))
				worth[at] = max(worth[at], worth[at+width+1]+float64(len(old))+nearness)
			}
		}
	}
	for i, j := 0, 0; i < len(old) && j < len(fresh); {
		switch at := i*width + j; worth[at] {
		case worth[at+width]:
			i++
		case worth[at+1]:
			j++
		default:
			pairs = append(pairs, pair{i, j})
			i++
			j++
		}
	}
	return pairs
}

// gap returns what lies between shared units k and k+1, and whether the user changed it.
func (c *comparison) gap(k int) (change, bool) {
	left, right := c.shared[k], c.shared[k+1]
	g := change{removed: c.old[left.old+1 : right.old], start: c.At, end: c.To}
	g.added = slices.DeleteFunc(slices.Clone(c.fresh[left.fresh+1:right.fresh]), func(p span) bool { return p.End <= p.Start })
	if left.old >= 0 {
		g.start = c.old[left.old].End
	}
	if right.old < len(c.old) {
		g.end = c.old[right.old].Start
	}
	hasNewMark := slices.ContainsFunc(c.newMarks, func(mark span) bool {
		return (left.fresh < 0 || c.fresh[left.fresh].Start < mark.Start) && (right.fresh == len(c.fresh) || mark.End < c.fresh[right.fresh].End)
	})
	return g, (g.hasUnits() || hasNewMark) && !c.isTypedAsItWas(left.old, right.old)
}

// isTypedAsItWas reports whether old units are still in the text, side by side.
// The aligner may part them otherwise, as it does "1990" or "<unk>".
func (c *comparison) isTypedAsItWas(first, last int) bool {
	for i := first; i <= last; i++ {
		if token, ok := c.tokenOf[i]; !ok || token != c.tokenOf[first]+i-first {
			return false
		}
	}
	return true
}

// changes lists the changes, each widened by the neighbours that must give way to it.
func (c *comparison) changes() (changes []change) {
	for k := 0; k+1 < len(c.shared); {
		g, changed := c.gap(k)
		switch {
		case changed && k > 0 && c.givesWay(c.shared[k], g, true):
			c.shared = slices.Delete(c.shared, k, k+1)
			k--
		case changed && k+2 < len(c.shared) && c.givesWay(c.shared[k+1], g, false):
			c.shared = slices.Delete(c.shared, k+1, k+2)
		default:
			k++
		}
	}
	for k := range len(c.shared) - 1 {
		if g, changed := c.gap(k); changed && g.hasUnits() {
			changes = append(changes, g)
		}
	}
	return changes
}

// givesWay reports whether a shared unit before or after a change is to be placed
// anew: if the wrong text had misled the model about it, or there is no room without it.
func (c *comparison) givesWay(p pair, g change, isBefore bool) bool {
	was, now := c.old[p.old], c.fresh[p.fresh]
	if now.End <= now.Start || c.isTouched(p.old) {
		return false
	}
	if cramped := c.isCramped(g); cramped || c.accepted {
		return cramped
	}
	far, near, edge := now.Start-was.Start, now.End-was.End, was.End
	if !isBefore {
		far, near, edge = near, far, was.Start
	}
	// The near edge may move alone, between the two phones that meet at it.
	before, after := phoneAt(c.oldPhones, edge-leastSeconds/2), phoneAt(c.oldPhones, edge+leastSeconds/2)
	slides := !before.quiet() && !after.quiet() && edge+near > before.Start+pushedSeconds && edge+near < after.End-pushedSeconds
	return math.Abs(far) > agreeSeconds || math.Abs(near) > agreeSeconds && !slides
}

func phoneAt(phones []span, time float64) span {
	return phones[min(spanAt(phones, time), len(phones)-1)]
}

// isTouched reports whether the user has corrected old unit i, or the pauses around it.
func (c *comparison) isTouched(i int) bool {
	start, end := c.At, c.To
	if i > 0 {
		start = c.old[i-1].End
	}
	if i+1 < len(c.old) {
		end = c.old[i+1].Start
		if c.old[i+1].Pinned || phoneAt(c.oldPhones, end+sameSeconds).Pinned {
			return true
		}
	}
	return c.old[i].Pinned || slices.ContainsFunc(cut(c.oldPhones, start, end), span.touched)
}

// isCramped reports whether the new phones do not fit between the far ends of the phones beside them.
func (c *comparison) isCramped(g change) bool {
	if len(g.added) == 0 {
		return false
	}
	count := len(cut(c.freshPhones, g.added[0].Start, g.added[len(g.added)-1].End))
	room := phoneAt(c.oldPhones, g.end+sameSeconds).End - phoneAt(c.oldPhones, g.start-sameSeconds).Start
	return room < pushedSeconds*float64(count+2)
}

// respell gives the shared words the spelling that the user has typed, where that is new.
func (c *comparison) respell(words []span) {
	for _, p := range c.shared[1 : len(c.shared)-1] {
		was := c.old[p.old]
		if token, ok := c.tokenOf[p.old]; !ok || c.tokens[token].Label != asToken(was.Label) {
			words[nearest(words, was.Start)].Label = c.fresh[p.fresh].Label
		}
	}
}
