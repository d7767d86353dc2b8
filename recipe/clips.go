package recipe

// Labelled audio, in pieces of bounded length, and the split that holds some out.

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// clip is a piece of an utterance. Its times count from its own start.
type clip struct {
	origin  origin
	speaker string
	extent  extent
	labels  []label
	// softened, if not nil, is what the network learns in place of labels.
	softened []label
	bursts   []float64
	// given says that the boundaries came with the corpus, and were not made here.
	given bool
	inIPA bool
	// minor says that they were made here, and not for the corpus's main language, which has the best labeller.
	minor    bool
	reserved bool
	// lone says that it stands for a word said alone.
	lone bool
	// timed, if it has intervals, is what the weights learn from in place of labels.
	timed timed
}

// origin names the utterance that a clip comes from.
type origin struct{ id, audio string }

// A clip ends at the first pause after shortClip seconds, or any boundary after longClip.
const shortClip, longClip = 8, 16

// cut keeps the source's timed words in each clip, and with asWritten its timed phones.
func cut(s *source, labels []label, asWritten bool) (clips []*clip) {
	from, start := 0, 0.0
	for i, l := range labels {
		last, length := i == len(labels)-1, l.End-start
		if !last && (s.extent.seconds()-l.End < 3 || length < longClip && (length < shortClip || l.Unit != inventory.Silence)) {
			continue
		}
		c := &clip{origin: origin{s.ID, s.Audio}, speaker: s.Speaker, reserved: s.reserved, extent: s.extent.between(start, l.End), given: s.labelled(), inIPA: s.notation == phone.IPA}
		for _, own := range labels[from : i+1] {
			c.labels = append(c.labels, label{Unit: own.Unit, Start: own.Start - start, End: own.End - start})
		}
		if !s.labelled() || asWritten {
			c.timed = s.timed().within(start, l.End)
		}
		for _, burst := range s.bursts {
			if start <= burst && burst < l.End {
				c.bursts = append(c.bursts, burst-start)
			}
		}
		if slices.ContainsFunc(c.labels, func(l label) bool { return l.Unit != inventory.Silence }) {
			clips = append(clips, c)
		}
		from, start = i+1, l.End
	}
	return clips
}

func totalSeconds(clips []*clip) (total float64) {
	for _, c := range clips {
		total += c.extent.seconds()
	}
	return total
}

func speakersOf(clips []*clip) []string {
	set := map[string]bool{}
	for _, c := range clips {
		set[c.speaker] = true
	}
	return slices.Sorted(maps.Keys(set))
}

func givenOnly(clips []*clip) []*clip {
	return only(clips, func(c *clip) bool { return c.given })
}

// targets returns the labels that the network learns.
func (c *clip) targets() []label {
	if len(c.softened) > 0 {
		return c.softened
	}
	return c.labels
}

func (c *clip) hasWordTimes() bool { return c.timed.Words && len(c.timed.Intervals) > 0 }

// bestLabelled returns the clips that the weights should come from: those with
// given phones, joined by those with timed words if they are few, or else all.
func bestLabelled(clips []*clip) []*clip {
	const enoughSeconds = 60
	pool := givenOnly(clips)
	if totalSeconds(pool) < enoughSeconds {
		pool = only(clips, func(c *clip) bool { return c.given || c.hasWordTimes() })
	}
	if len(pool) == 0 {
		return slices.Clone(clips)
	}
	return pool
}

// holdOut parts the clips into those for the network and those for the weights:
// the reserved ones, or a quarter of the speakers with given boundaries, or of their clips where
// speakers are few, and at most heldOutSeconds.
func holdOut(clips []*clip, rng *rand.Rand) (rest, held []*clip) {
	const heldOutSeconds = 900
	pool := bestLabelled(clips)
	rng.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	speakers := speakersOf(pool)
	rng.Shuffle(len(speakers), func(i, j int) { speakers[i], speakers[j] = speakers[j], speakers[i] })
	byName := map[string][]*clip{}
	for _, c := range pool {
		byName[c.speaker] = append(byName[c.speaker], c)
	}
	if len(speakers) >= 3 {
		most := totalSeconds(pool) * 0.4
		for _, speaker := range speakers[:(len(speakers)+2)/4] {
			if have := totalSeconds(held); have < heldOutSeconds && have+totalSeconds(byName[speaker]) <= most {
				held = append(held, byName[speaker]...)
			}
		}
	}
	if reserved := only(clips, func(c *clip) bool { return c.reserved }); len(reserved) > 0 {
		held = bestLabelled(reserved)
	} else if len(held) == 0 {
		held = pool[:(len(pool)+2)/4]
	}
	isHeld := map[*clip]bool{}
	for _, c := range held {
		isHeld[c] = true
	}
	rest = only(clips, func(c *clip) bool { return !isHeld[c] && !c.reserved })
	rng.Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
	for seconds := totalSeconds(held); seconds > heldOutSeconds && len(held) > 1; held = held[1:] {
		seconds -= held[0].extent.seconds()
	}
	return rest, held
}

// only returns the clips of which keep is true.
func only(clips []*clip, keep func(*clip) bool) []*clip {
	return slices.DeleteFunc(slices.Clone(clips), func(c *clip) bool { return !keep(c) })
}
