package recipe

// Words said alone, made from running speech. The front end takes each band relative to the
// speech around it, so a word with none around looks unlike the same word in a sentence.

import (
	"math/rand/v2"

	"github.com/taualign/taualign/internal/acoustic/inventory"
)

// loneWord returns a few phones beside one of a clip's pauses, with a little of that pause.
func (c *clip) loneWord(rng *rand.Rand) *clip {
	const mostPhones = 6
	var pauses []int
	labels := c.targets()
	for i, l := range labels {
		if l.Unit == inventory.Silence {
			pauses = append(pauses, i)
		}
	}
	if len(pauses) == 0 {
		return c
	}
	pause, count := pauses[rng.IntN(len(pauses))], 1+rng.IntN(mostPhones)
	if pause == len(labels)-1 || pause > 0 && rng.IntN(3) > 0 {
		labels = labels[max(pause-count, 0) : pause+1]
	} else {
		labels = labels[pause:min(pause+count+1, len(labels))]
	}
	first, last := labels[0], labels[len(labels)-1]
	start, end := first.Start, last.End
	if first.Unit == inventory.Silence {
		start = max(start, first.End-uniform(rng, 0.05, 0.4))
	}
	if last.Unit == inventory.Silence {
		end = min(end, last.Start+uniform(rng, 0.1, 0.4))
	}
	word := &clip{extent: c.extent.between(start, end), given: c.given, minor: c.minor, lone: true}
	for _, l := range labels {
		word.labels = append(word.labels, label{l.Unit, l.Start - start, l.End - start})
	}
	return word
}
