// Cutting the text into cues. Sentences, lines and speakers always end one.
// Between those, the breaks are the cheapest by dynamic programming, in time
// linear in the text and quadratic in the words that a cue can hold.

package annotation

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxLineLength is the most that [Options.LineLength] may be.
const MaxLineLength = 200

// The usual limits for subtitles that can be read in passing.
const (
	cueLineLength   = 42 // characters, on each of two lines
	wideLineLength  = 16 // where each is twice as wide
	cueSeconds      = 6.0
	cuePauseSeconds = 0.5 // a pause that ends a cue
	cueLeastSeconds = 1.0 // a shorter cue stays up into the pause after it
)

// What a cue and a break cost. A break after a clause is free.
const (
	costOfCue          = 5    // so that two cues are not made where one will do
	costOfEmptiness    = 8    // times the square of the share of a cue that is unused
	costOfUnevenness   = 5    // times the difference between two lines, as a share of one
	costBeforeLink     = 7    // "and", "which": a clause without its comma
	costBetweenWords   = 16   // less where there is a pause
	costInCompound     = 40   // "ill-" and "disposed", or "John" and "Dashwood"
	costOfPause        = 25   // and as much again for each second: more than any plain break
	costOfSlowness     = 100  // for a cue of more than cueSeconds, and for each second more
	costAfterProclitic = 1000 // "the", "Mr.": only where nothing else fits
	costOfOverflow     = 5000 // a piece longer than a line
)

// cue is what is shown at one time.
type cue struct {
	start, end float64 // equal until it is known when
	speaker    string
	pieces     []piece
	second     int // the piece that opens the second line, or 0
}

// typesetter cuts passages into cues.
type typesetter struct {
	lineLength int
	proclitics string
}

// typeset returns a linked document's cues in order of start.
func typeset(a *Annotation, o Options, wholeLines bool) ([]*cue, error) {
	if o.LineLength < 0 || o.LineLength > MaxLineLength {
		return nil, fmt.Errorf("a line of subtitles has from 1 to %d characters, not %d", MaxLineLength, o.LineLength)
	}
	language, _, _ := strings.Cut(cmp.Or(a.Language, "en"), "-")
	t := typesetter{cmp.Or(o.LineLength, cueLineLength), proclitics[language]}
	if isAmong(language, "zh yue ja ko") {
		t.lineLength = cmp.Or(o.LineLength, wideLineLength)
	}
	var all []*cue
	for _, p := range unwrapped(a.passages()) {
		from := len(all)
		if wholeLines && width(p.pieces) <= 2*t.lineLength { // as in lyrics
			all = append(all, newCue(p.pieces, 0))
		} else {
			for _, sentence := range cutSentences(p.pieces) {
				all = append(all, t.cut(sentence)...)
			}
		}
		for _, c := range all[from:] {
			c.speaker = p.speaker
		}
	}
	_, err := a.firstOf(WordTier)
	return schedule(all, a.Duration), err
}

// unwrapped joins the lines of prose that an editor wrapped at a margin: the
// first word of each would not have fitted on the one before.
func unwrapped(passages []passage) []passage {
	const narrowest, widest, leastLines = 60, 100, 3
	margin := 0
	for _, p := range passages {
		margin = max(margin, width(p.pieces))
	}
	var joined []passage
	for i, p := range passages {
		if i > 0 && !p.labelled && p.speaker == passages[i-1].speaker && width(passages[i-1].pieces)+1+width(p.pieces[:1]) > margin {
			last := &joined[len(joined)-1]
			last.pieces = appendPieces(last.pieces, p.pieces...)
		} else {
			p.pieces = slices.Clip(p.pieces)
			joined = append(joined, p)
		}
	}
	if wraps := len(passages) - len(joined); margin < narrowest || margin > widest || wraps < leastLines || 3*wraps < len(passages) {
		return passages
	}
	return joined
}

// cutSentences goes by the sentences of the alignment, and by punctuation where it has none.
func cutSentences(pieces []piece) (sentences [][]piece) {
	from, current := 0, 0
	for i, p := range pieces {
		ends := p.sentence != 0 && current != 0 && p.sentence != current
		if i > 0 && current == 0 && pieces[i-1].isTimed() {
			ends = endsWith(pieces[i-1].text, ".?!。？！") && !isTitle(pieces[i-1].text)
		}
		if ends {
			to := i
			for to > from+1 && pieces[to-1].sentence == 0 && current != 0 && !endsWith(pieces[to-1].text, ".?!…") && pieces[to-1].spaced {
				to-- // a dash or a note opens the next sentence
			}
			sentences = append(sentences, pieces[from:to])
			from = to
		}
		current = cmp.Or(p.sentence, current)
	}
	return append(sentences, pieces[from:])
}

// width counts the characters of some pieces of one passage.
func width(pieces []piece) int { return pieces[len(pieces)-1].to - pieces[0].from }

// cut finds the cheapest cues for a sentence.
func (t typesetter) cut(pieces []piece) (cues []*cue) {
	n := len(pieces)
	for i := 1; i < n; i++ {
		pieces[i].breakCost = t.breakCost(pieces[i-1], pieces[i])
	}
	// best[i] is the cheapest way to set the pieces from i on, by its first cue.
	type choice struct {
		cost        float64
		second, end int
	}
	best := make([]choice, n+1)
	for i := n - 1; i >= 0; i-- {
		best[i].cost = math.Inf(1)
		for end := i + 1; end <= n && (end == i+1 || width(pieces[i:end]) <= 2*t.lineLength+1); end++ {
			second, cost := t.wrap(pieces[i:end])
			unused := max(0, 1-float64(width(pieces[i:end]))/float64(2*t.lineLength))
			cost += pieces[i].breakCost + costOfCue + costOfEmptiness*unused*unused + timeCost(pieces[i:end]) + best[end].cost
			if cost < best[i].cost {
				best[i] = choice{cost, second, end}
			}
		}
	}
	for i := 0; i < n; i = best[i].end {
		cues = append(cues, newCue(pieces[i:best[i].end], best[i].second))
	}
	return cues
}

// wrap sets some pieces on one line or, if that is too long, on two of like length.
func (t typesetter) wrap(pieces []piece) (second int, cost float64) {
	if width(pieces) <= t.lineLength {
		return 0, 0
	} else if len(pieces) == 1 {
		return 0, costOfOverflow
	}
	cost = math.Inf(1)
	for i := 1; i < len(pieces); i++ {
		upper, lower := width(pieces[:i]), width(pieces[i:])
		unevenness := math.Abs(float64(upper-lower)) / float64(t.lineLength)
		// A line's end is noticed less than a cue's.
		if c := pieces[i].breakCost/3 + costOfUnevenness*unevenness; max(upper, lower) <= t.lineLength && c < cost {
			second, cost = i, c
		}
	}
	return second, cost
}

// timeCost is what a cue costs for the pauses in it, and for staying too long.
func timeCost(pieces []piece) (cost float64) {
	start, end := math.NaN(), math.NaN()
	for _, p := range pieces {
		if !p.isTimed() {
			continue
		} else if math.IsNaN(start) {
			start = p.start
		} else if pause := p.start - end; pause >= cuePauseSeconds {
			cost += costOfPause * (1 + pause)
		}
		end = p.end
	}
	if over := end - start - cueSeconds; over > 0 {
		cost += costOfSlowness * (1 + over)
	}
	// However slow the speaker, "the" stays with its noun.
	return min(cost, costAfterProclitic/2+cost/100)
}

func newCue(pieces []piece, second int) *cue {
	c := &cue{pieces: pieces, second: second}
	for _, p := range pieces {
		if p.isTimed() && !c.isTimed() {
			c.start, c.end = p.start, p.end
		} else if p.isTimed() {
			c.end = max(c.end, p.end)
		}
	}
	return c
}

func (c *cue) isTimed() bool { return c.end > c.start }
