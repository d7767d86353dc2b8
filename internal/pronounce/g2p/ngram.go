package g2p

// An n-gram model with interpolated, modified Kneser-Ney smoothing, pruned to a
// fixed size. Counting sorts the text once for each order, which also leaves
// the n-grams in the order of the stored trie.

import (
	"cmp"
	"math"
	"slices"
)

const discountScale = 1.1 // new words gain from a little more smoothing than the counts suggest

// gram is a node of the trie in training; index 0 is the root.
type gram struct {
	parent, suffix int32 // without its last token, and without its first
	token          int32
	count          int32
	contexts       int32   // different tokens seen before it
	own            float64 // its discounted share of its parent's probability
	backoff        float64 // the share that its children leave to shorter contexts
	chance         float64
	pruned         bool
}

// smoothingCount is the count that Kneser-Ney discounts.
func (g *gram) smoothingCount() int32 { return cmp.Or(g.contexts, g.count) }

// fitTrie models a text of tokens in which startToken and endToken enclose each word.
func fitTrie(text []uint16, tokens, maxNgrams int, nodes layout) string {
	grams, levels := countGrams(text)
	for n := 1; n < len(levels); n++ {
		discount(grams[levels[n-1]:levels[n]])
	}
	interpolate(grams, tokens)
	prune(grams, maxNgrams)
	interpolate(grams, tokens)
	return encodeTrie(grams, nodes)
}

// countGrams returns the n-grams, and where those of each length end.
func countGrams(text []uint16) (grams []gram, levels []int) {
	const positionBits, tokenBits = 24, uint(wide)
	grams, levels = []gram{{}}, []int{1}
	endingAt := make([]int32, len(text)) // the longest n-gram so far; -1 if the word is too short
	keys := make([]uint64, 0, len(text))
	for n := 1; n <= maxOrder; n++ {
		keys = keys[:0]
		for i := len(text) - 1; i >= 0; i-- {
			parent := int32(0)
			if n > 1 {
				if text[i] == startToken || endingAt[i-1] < 0 {
					endingAt[i] = -1
					continue
				}
				parent = endingAt[i-1]
			}
			keys = append(keys, (uint64(parent)<<tokenBits|uint64(text[i]))<<positionBits|uint64(i))
		}
		slices.Sort(keys)
		for k, key := range keys {
			i := key & (1<<positionBits - 1)
			if k == 0 || key>>positionBits != keys[k-1]>>positionBits {
				grams = append(grams, gram{parent: int32(key >> (positionBits + tokenBits)), suffix: endingAt[i], token: int32(text[i])})
				grams[endingAt[i]].contexts++
			}
			grams[len(grams)-1].count++
			endingAt[i] = int32(len(grams) - 1)
		}
		levels = append(levels, len(grams))
	}
	return grams, levels
}

// discount sets the own share of each n-gram of one length.
func discount(level []gram) {
	seen := [5]float64{1, 1, 1, 1, 1} // n-grams with each count; never zero
	for i := range level {
		if count := level[i].smoothingCount(); count < 5 {
			seen[count]++
		}
	}
	var discounts [4]float64
	for k := 1; k <= 3; k++ {
		estimate := float64(k) - float64(k+1)*seen[1]/(seen[1]+2*seen[2])*seen[k+1]/seen[k]
		discounts[k] = min(max(estimate*discountScale, 0.3), 0.95*float64(k))
	}
	for len(level) > 0 {
		siblings, total := 0, 0.0
		for ; siblings < len(level) && level[siblings].parent == level[0].parent; siblings++ {
			total += float64(level[siblings].smoothingCount())
		}
		for i := range siblings {
			count := level[i].smoothingCount()
			level[i].own = (float64(count) - discounts[min(count, 3)]) / total
		}
		level = level[siblings:]
	}
}

// interpolate sets chances and back-off weights from the n-grams that are kept.
func interpolate(grams []gram, tokens int) {
	for i := range grams {
		grams[i].backoff = 1
	}
	for i := 1; i < len(grams); i++ {
		if g := &grams[i]; !g.pruned {
			grams[g.parent].backoff -= g.own
		}
	}
	grams[0].chance = 1 / float64(tokens)
	for i := 1; i < len(grams); i++ {
		g := &grams[i]
		g.chance = g.own + grams[g.parent].backoff*grams[g.suffix].chance
	}
}

// prune keeps the n-grams that add most to the likelihood of the training
// text, with their prefixes and suffixes.
func prune(grams []gram, maxNgrams int) {
	if len(grams) <= maxNgrams {
		return
	}
	gains := make([]float64, len(grams))
	for i := len(grams) - 1; i > 0; i-- {
		g := &grams[i]
		gains[i] = max(gains[i], float64(g.count)*math.Log(g.chance/grams[g.suffix].chance))
		if g.parent == 0 {
			gains[i] = math.Inf(1)
		}
		gains[g.parent] = max(gains[g.parent], gains[i])
		gains[g.suffix] = max(gains[g.suffix], gains[i])
	}
	threshold := slices.Sorted(slices.Values(gains))[len(gains)-maxNgrams-1]
	for i := range grams {
		grams[i].pruned = gains[i] <= threshold
	}
}

func encodeTrie(grams []gram, nodes layout) string {
	children := make([]int32, len(grams))
	for _, g := range grams[1:] {
		if !g.pruned {
			children[g.parent]++
		}
	}
	var trie []byte
	firstChild := 1
	for i, g := range grams {
		if !g.pruned {
			trie = nodes.appendNode(trie, node{int(g.token), costOf(g.chance), costOf(g.backoff), firstChild})
			firstChild += int(children[i])
		}
	}
	return string(trie)
}

func costOf(chance float64) int { return int(math.Round(-math.Log(chance) * costsPerNat)) }
