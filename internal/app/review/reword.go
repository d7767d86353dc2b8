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

// farSeconds is how far apart two units of unrelated texts may be, and still count as one.
const farSeconds = 1.0

// pair is a unit's position in each of two lists.
type pair struct{ old, fresh int }

// gap is what lies between two shared units.
type gap struct {
	// removed and added are the units that last, before and after.
	removed, added []interval
	// start and end are the edges of the shared units, and old and fresh its bytes in each text.
	start, end float64
	old, fresh bytesOf
	changed    bool
}

// comparison is of a passage's units with those of a fresh alignment of it.
// The units' places are in the passage's own texts.
type comparison struct {
	passage
	// tokens[first:last] are the passage's, and oldText is what they say.
	tokens      []token
	first, last int
	oldText     string
	// all has the old units, and old those of them that last. A fresh one may have been skipped.
	all, old, fresh        []interval
	oldPhones, freshPhones []interval
	// accepted says that the old boundaries are a person's, pinned or not.
	accepted bool
	// shared begins and ends with a pair that lies outside both lists.
	shared []pair
}

// newComparison fits a passage's edges to the words, which may have moved since it was typed.
func newComparison(v *version, l lane, p passage, accepted bool) *comparison {
	c := &comparison{passage: p, tokens: v.tokens(l), accepted: accepted}
	c.first, c.last = p.within(c.tokens)
	for i, t := range c.tokens {
		if i < c.first {
			c.At = max(c.At, t.End)
		} else if i >= c.last && t.End > t.Start {
			c.To = min(c.To, t.Start)
		} else if i < c.last {
			c.At, c.To = min(c.At, t.Start), max(c.To, t.End)
			for _, unit := range t.units {
				unit.From, unit.To = unit.From-t.from+len(c.oldText), unit.To-t.from+len(c.oldText)
				c.all = append(c.all, unit)
			}
			c.oldText += t.Text
		}
	}
	c.old, c.oldPhones = only(c.all, lasts), cut(v.phonesOf(l), c.At, c.To)
	return c
}

// holds reports whether something of the document's text lies in the passage.
func (c *comparison) holds(p interval) bool {
	return isInText(p) && slices.ContainsFunc(c.tokens[c.first:c.last], func(t token) bool { return t.from <= p.From && p.From < t.to })
}

func labelsOf(intervals []interval, key func(string) string) (labels []string) {
	for _, p := range intervals {
		labels = append(labels, key(p.Label))
	}
	return labels
}

// partners pairs the units that have the same key: as many as can be and, of those, the nearest in time.
func partners(old, fresh []interval, key func(string) string) (pairs []pair) {
	const unpaired, stepsPerSecond = 100, 20
	oldKeys, freshKeys := labelsOf(old, key), labelsOf(fresh, key)
	costs := match.Costs{Gap: unpaired, Near: func(i int) int { return max(0, nearest(fresh, old[i].Start)) }, Pair: func(i, j int) int {
		if oldKeys[i] != freshKeys[j] {
			return 3 * unpaired
		}
		return min(int(stepsPerSecond*math.Abs(old[i].Start-fresh[j].Start)), unpaired/4)
	}}
	for i, j := range match.Partners(len(old), len(fresh), costs) {
		if j >= 0 && oldKeys[i] == freshKeys[j] {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

func (c *comparison) match(areWords bool) {
	key := strings.TrimSpace
	if areWords {
		key = wordKey
	}
	shared := partners(c.old, c.fresh, key)
	if 2*len(shared) < min(len(c.old), len(c.fresh)) {
		// It is another text altogether, and shares words by chance.
		c.accepted = false
		shared = slices.DeleteFunc(shared, func(p pair) bool { return math.Abs(c.old[p.old].Start-c.fresh[p.fresh].Start) > farSeconds })
	}
	c.shared = slices.Concat([]pair{{-1, -1}}, shared, []pair{{len(c.old), len(c.fresh)}})
}

// trimmed returns some bytes of a text without the spaces around them.
func trimmed(text string, b bytesOf) (string, bytesOf) {
	part := strings.TrimLeftFunc(text[b.from:max(b.from, b.to)], unicode.IsSpace)
	from := max(b.from, b.to) - len(part)
	part = strings.TrimSpace(part)
	return part, bytesOf{from, from + len(part)}
}

// gap returns what lies between shared units k and k+1. If that is typed as it was, it has not changed,
// however the aligner would part it; unless words that were skipped there are found now.
func (c *comparison) gap(k int) gap {
	left, right := c.shared[k], c.shared[k+1]
	g := gap{removed: c.old[left.old+1 : right.old], added: only(c.fresh[left.fresh+1:right.fresh], lasts), start: c.At, end: c.To}
	g.old.to, g.fresh.to = len(c.oldText), len(c.Text)
	if left.old >= 0 {
		g.start, g.old.from, g.fresh.from = c.old[left.old].End, c.old[left.old].To, c.fresh[left.fresh].To
	}
	if right.old < len(c.old) {
		g.end, g.old.to, g.fresh.to = c.old[right.old].Start, c.old[right.old].From, c.fresh[right.fresh].From
	}
	var was, now string
	was, g.old = trimmed(c.oldText, g.old)
	now, g.fresh = trimmed(c.Text, g.fresh)
	hadSkipped := slices.ContainsFunc(c.all, func(p interval) bool { return !lasts(p) && g.old.from <= p.From && p.From < g.old.to })
	g.changed = was != now && (len(g.removed) > 0 || wordKey(now) != "") || hadSkipped && len(g.added) > 0
	return g
}

// changes lists the gaps whose units change, each widened by the neighbours that must give way to it.
func (c *comparison) changes() (changes []gap) {
	for k := 0; k+1 < len(c.shared); {
		g := c.gap(k)
		switch {
		case g.changed && k > 0 && c.givesWay(c.shared[k], g, true):
			c.shared = slices.Delete(c.shared, k, k+1)
			k--
		case g.changed && k+2 < len(c.shared) && c.givesWay(c.shared[k+1], g, false):
			c.shared = slices.Delete(c.shared, k+1, k+2)
		default:
			k++
		}
	}
	for k := range len(c.shared) - 1 {
		if g := c.gap(k); g.changed && len(g.removed)+len(g.added) > 0 {
			changes = append(changes, g)
		}
	}
	return changes
}

// givesWay reports whether a shared unit before or after a change is to be placed
// anew: if the wrong text had misled the model about it, or there is no room without it.
func (c *comparison) givesWay(p pair, g gap, isBefore bool) bool {
	was, now := c.old[p.old], c.fresh[p.fresh]
	// Words that are put in before a pin leave it to the word after them.
	if !lasts(now) || c.isTouched(p.old, !isBefore || len(g.removed) > 0) {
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
	before, after := phoneAt(c.oldPhones, edge-leastSeconds/2), phoneAt(c.oldPhones, edge)
	slides := !quiet(before) && !quiet(after) && edge+near > before.Start+pushedSeconds && edge+near < after.End-pushedSeconds
	return math.Abs(far) > agreeSeconds || math.Abs(near) > agreeSeconds && !slides
}

// isTouched reports whether the user has corrected old unit i, the pauses around it, or perhaps the next one's start.
func (c *comparison) isTouched(i int, withNext bool) bool {
	start, end := c.At, c.To
	if i > 0 {
		start = c.old[i-1].End
	}
	if i+1 < len(c.old) {
		end = c.old[i+1].Start
		if withNext && phoneAt(c.oldPhones, end).Pinned {
			return true
		}
	}
	return slices.ContainsFunc(cut(c.oldPhones, start, end), touched)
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

// words returns the passage's words after the changes, in the order of the new text.
func (c *comparison) words() (words []interval) {
	for k, right := range c.shared[1:] {
		g, left := c.gap(k), c.shared[k]
		fresh := c.fresh[left.fresh+1 : right.fresh]
		for i, word := range fresh {
			if g.changed || !lasts(word) && len(g.removed) == 0 {
				words = append(words, c.adopted(word, g, k, i*len(g.removed)/len(fresh)))
			}
		}
		for _, word := range g.removed {
			if !g.changed {
				word.From, word.To = word.From-g.old.from+g.fresh.from, word.To-g.old.from+g.fresh.from
				words = append(words, word)
			}
		}
		if right.old < len(c.old) {
			word, typed := c.old[right.old], c.fresh[right.fresh]
			if c.oldText[word.From:word.To] != c.Text[typed.From:typed.To] {
				word.Label = typed.Label
			}
			word.Text, word.From, word.To = typed.Text, typed.From, typed.To
			words = append(words, word)
		}
	}
	return words
}

// adopted gives a new word in gap k a line and a sentence of the document's: those of the neighbour
// that the new text puts it with, or else of the word that it replaces, or of one beside it.
func (c *comparison) adopted(word interval, g gap, k, replaced int) interval {
	left, right := c.shared[k], c.shared[k+1]
	usual := c.tokens[max(0, c.first-1)].units[0].Place
	if len(g.removed) > 0 {
		usual = g.removed[replaced].Place
	} else if len(c.old) > 0 {
		usual = c.old[max(0, left.old)].Place
	}
	choose := func(level string) annotation.Place {
		own := links[level](word.Place)
		withLeft := left.old >= 0 && own == links[level](c.fresh[left.fresh].Place)
		withRight := right.old < len(c.old) && own == links[level](c.fresh[right.fresh].Place)
		if withLeft && !withRight {
			return c.old[left.old].Place
		} else if withRight && !withLeft {
			return c.old[right.old].Place
		}
		return usual
	}
	line, sentence := choose(annotation.LineTier), choose(annotation.SentenceTier)
	word.Turn, word.Line, word.Sentence = line.Turn, line.Line, sentence.Sentence
	return word
}
