package review

// Finding what a corrected transcript changes. A unit is a word, or a phone in a
// lane without words. The units that the two texts share stay where they are.

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/match"
)

// pair is a unit's position in each of two lists.
type pair struct{ old, fresh int }

// comparison is of a passage's units with those of a fresh alignment of it. Each
// list begins and ends with a unit that has no text, and stands for an edge of the passage.
type comparison struct {
	passage
	old, fresh             []piece
	oldPhones, freshPhones []interval
	// before and after are the rest of the lane.
	before, after []piece
	// accepted says that the old boundaries are a person's, pinned or not.
	accepted bool
	shared   []pair
}

// newComparison fits a passage's edges to the words, which may have moved since it was typed.
func newComparison(v *version, l lane, p passage, accepted bool) *comparison {
	pieces := v.piecesOf(l)
	from, to := p.within(pieces)
	c := &comparison{passage: p, before: pieces[:from], after: pieces[to:], accepted: accepted}
	for i, unit := range pieces {
		if i < from {
			c.At = max(c.At, unit.End)
		} else if i < to {
			c.At, c.To = min(c.At, unit.Start), max(c.To, unit.End)
		} else if lasts(unit.interval) {
			c.To = min(c.To, unit.Start)
		}
	}
	c.old, c.oldPhones = c.edged(pieces[from:to]), cut(v.phonesOf(l), c.At, c.To)
	return c
}

func (c *comparison) edged(units []piece) []piece {
	return slices.Concat([]piece{{interval: interval{Start: c.At, End: c.At}}}, units, []piece{{interval: interval{Start: c.To, End: c.To}}})
}

// partners pairs the units that have the same key: as many as can be and, of those, the nearest in time.
func partners(old, fresh []interval, key func(string) string) (pairs []pair) {
	const unpaired, stepsPerSecond = 100, 20
	keyOf := func(p interval) string { return key(p.Label) }
	oldKeys, freshKeys := mapped(old, keyOf), mapped(fresh, keyOf)
	costs := match.Costs{Gap: unpaired, Near: func(i int) int { return max(0, nearest(fresh, old[i].Start)) }, Pair: func(i, j int) int {
		if oldKeys[i] != freshKeys[j] {
			return 3 * unpaired
		}
		return min(int(stepsPerSecond*math.Abs(old[i].Start-fresh[j].Start)), unpaired/4)
	}}
	for i, j := range match.Partners(len(old), len(fresh), costs) {
		if j >= 0 && oldKeys[i] == freshKeys[j] && lasts(old[i]) {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

// match takes a fresh alignment, finds the shared units, and leaves out those that must give way to a change.
func (c *comparison) match(units []piece, phones []interval, key func(string) string) {
	c.fresh, c.freshPhones = c.edged(units), phones
	shared := partners(unitsOf(c.old), unitsOf(c.fresh), key)
	if 2*len(shared) < min(len(c.old)-2, len(units)) {
		// It is another text altogether, and shares the words that are far apart by chance.
		const farSeconds = 1
		c.accepted = false
		shared = only(shared, func(p pair) bool { return math.Abs(c.old[p.old].Start-c.fresh[p.fresh].Start) <= farSeconds })
	}
	c.shared = slices.Concat([]pair{{0, 0}}, shared, []pair{{len(c.old) - 1, len(c.fresh) - 1}})
	for k := 0; k+1 < len(c.shared); {
		switch g := c.gap(k); {
		case g.changed && c.givesWay(c.shared[k], g, true):
			c.shared = slices.Delete(c.shared, k, k+1)
			k--
		case g.changed && c.givesWay(c.shared[k+1], g, false):
			c.shared = slices.Delete(c.shared, k+1, k+2)
		default:
			k++
		}
	}
}

// gap is what lies between two shared units.
type gap struct {
	// old and fresh include those two.
	old, fresh []piece
	// removed and added are the units between them that last, and start and end their edges.
	removed, added []interval
	start, end     float64
	changed        bool
}

func inner(pieces []piece) []piece { return pieces[1 : len(pieces)-1] }

// gap returns what lies between shared units k and k+1. If that is typed as it was, it has not changed,
// however the aligner would part it; unless words that were skipped there are found now.
func (c *comparison) gap(k int) gap {
	left, right := c.shared[k], c.shared[k+1]
	g := gap{old: c.old[left.old : right.old+1], fresh: c.fresh[left.fresh : right.fresh+1], start: c.old[left.old].End, end: c.old[right.old].Start}
	g.removed, g.added = only(unitsOf(inner(g.old)), lasts), only(unitsOf(inner(g.fresh)), lasts)
	between := func(pieces []piece) string {
		return oneLine(pieces[0].trail + joined(inner(pieces)) + pieces[len(pieces)-1].lead)
	}
	isOther := len(inner(g.old))+len(inner(g.fresh)) > 0 && between(g.old) != between(g.fresh)
	g.changed = isOther || len(g.removed) < len(inner(g.old)) && len(g.added) > 0
	return g
}

// givesWay reports whether a shared unit before or after a change is to be placed
// anew: if the wrong text had misled the model about it, or there is no room without it.
func (c *comparison) givesWay(p pair, g gap, isBefore bool) bool {
	was, now := c.old[p.old], c.fresh[p.fresh]
	if !lasts(now.interval) {
		return false
	}
	// A correction to the unit or the pauses around it holds it. Words that are put in before a pin leave that to the word after them.
	next := c.old[p.old+1].Start
	isPinned := (!isBefore || len(g.removed) > 0) && lasts(c.old[p.old+1].interval) && phoneAt(c.oldPhones, next).Pinned
	if isPinned || slices.ContainsFunc(cut(c.oldPhones, c.old[p.old-1].End, next), touched) {
		return false
	} else if cramped := c.isCramped(g); cramped || c.accepted {
		return cramped
	}
	far, near, edge := now.Start-was.Start, now.End-was.End, was.End
	if !isBefore {
		far, near, edge = near, far, was.Start
	}
	// The near edge may move alone, between the two phones that meet at it.
	before, after := phoneAt(c.oldPhones, edge-leastSeconds/2), phoneAt(c.oldPhones, edge)
	slides := !quiet(before) && !quiet(after) && edge+near > before.Start+pushedSeconds && edge+near < after.End-pushedSeconds
	return math.Abs(far) > agreeSeconds || math.Abs(near) > agreeSeconds && !slides
}

// isCramped reports whether the new phones do not fit between the far ends of the phones beside them.
func (c *comparison) isCramped(g gap) bool {
	if len(g.added) == 0 {
		return false
	}
	count, after := len(cut(c.freshPhones, g.added[0].Start, g.added[len(g.added)-1].End)), phoneAt(c.oldPhones, g.end)
	if after.Pinned {
		after.End = after.Start
	}
	return after.End-phoneAt(c.oldPhones, g.start-2*sameSeconds).Start < pushedSeconds*float64(count+2)
}

// words returns the lane's words after the changes, with the new text.
func (c *comparison) words() []piece {
	words := []piece{c.old[0]}
	for k := range len(c.shared) - 1 {
		g := c.gap(k)
		text := g.fresh
		if !g.changed && len(inner(g.old))+len(inner(g.fresh)) > 0 {
			text = g.old
			words = append(words, inner(g.old)...)
		} else {
			for i := range inner(g.fresh) {
				words = append(words, c.adopted(g, i+1))
			}
		}
		words[len(words)-len(text)+1].trail = text[0].trail
		word, typed := g.old[len(g.old)-1], g.fresh[len(g.fresh)-1]
		if word.core != typed.core {
			word.Label, word.Text, word.core = typed.Label, typed.Text, typed.core
		}
		word.lead = text[len(text)-1].lead
		words = append(words, word)
	}
	// The passage is parted from the rest as it was.
	words = inner(words)
	last, was := &words[len(words)-1], " "
	if len(inner(c.old)) > 0 {
		was = c.old[len(c.old)-2].trail
	}
	last.trail = strings.TrimRightFunc(last.trail, unicode.IsSpace) + was[len(strings.TrimRightFunc(was, unicode.IsSpace)):]
	return slices.Concat(c.before, words, c.after)
}

// adopted gives fresh word i of a gap a place in the document's text, with a line and a sentence: those of the
// neighbour that the new text puts it with, or else of the word that it replaces, or of one beside it.
func (c *comparison) adopted(g gap, i int) piece {
	word := g.fresh[i]
	nearby := slices.Concat(g.old[1+(i-1)*len(inner(g.old))/len(inner(g.fresh)):len(g.old)-1], g.old, c.before[max(0, len(c.before)-1):], c.after[:min(1, len(c.after))])
	usual := nearby[max(0, slices.IndexFunc(nearby, func(p piece) bool { return isInText(p.interval) }))]
	choose := func(level string) piece {
		own := links[level](word.Place)
		withLeft, withRight := own == links[level](g.fresh[0].Place), own == links[level](g.fresh[len(g.fresh)-1].Place)
		if withLeft && !withRight {
			return g.old[0]
		} else if withRight && !withLeft {
			return g.old[len(g.old)-1]
		}
		return usual
	}
	line, sentence := choose(annotation.LineTier), choose(annotation.SentenceTier)
	word.From, word.turn, word.Turn, word.Line, word.Sentence = line.From, line.turn, line.Turn, line.Line, sentence.Sentence
	return word
}
