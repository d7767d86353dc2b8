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
	"unicode"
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
	wholeLines bool // a typed line that fits is one cue, as in lyrics
}

func newTypesetter(a *Annotation, o Options) (typesetter, error) {
	if o.LineLength < 0 || o.LineLength > MaxLineLength {
		return typesetter{}, fmt.Errorf("a line of subtitles has from 1 to %d characters, not %d", MaxLineLength, o.LineLength)
	}
	_, err := a.firstOf(WordTier)
	language, _, _ := strings.Cut(cmp.Or(a.Language, "en"), "-")
	usual := cueLineLength
	if isAmong(language, "zh yue ja ko") {
		usual = wideLineLength
	}
	return typesetter{lineLength: cmp.Or(o.LineLength, usual), proclitics: proclitics[language]}, err
}

// cues returns the cues in order of start.
func (t typesetter) cues(passages []passage, duration float64) []*cue {
	var all []*cue
	for _, p := range unwrapped(passages) {
		sentences := [][]piece{p.pieces}
		isWhole := t.wholeLines && width(p.pieces) <= 2*t.lineLength
		if !isWhole {
			sentences = cutSentences(p.pieces)
		}
		for _, sentence := range sentences {
			cut := []*cue{newCue(sentence, 0)}
			if !isWhole {
				cut = t.cut(sentence)
			}
			for _, c := range cut {
				c.speaker = p.speaker
			}
			all = append(all, cut...)
		}
	}
	return schedule(all, duration)
}

// unwrapped joins the lines of prose that an editor wrapped at a margin.
func unwrapped(passages []passage) []passage {
	const narrowest, widest, leastLines = 60, 100, 3
	margin := 0
	for _, p := range passages {
		margin = max(margin, width(p.pieces))
	}
	if margin < narrowest || margin > widest {
		return passages
	}
	var joined []passage
	for i, p := range passages {
		if i > 0 && p.label == 0 && p.speaker == passages[i-1].speaker && runsOn(passages[i-1].pieces, p.pieces, margin) {
			last := &joined[len(joined)-1]
			last.pieces = append(last.pieces, p.pieces...)
		} else {
			p.pieces = slices.Clone(p.pieces)
			joined = append(joined, p)
		}
	}
	if wraps := len(passages) - len(joined); wraps < leastLines || 3*wraps < len(passages) {
		return passages
	}
	return joined
}

// runsOn reports whether the next line's first word would not have fitted on this one.
func runsOn(line, next []piece, margin int) bool {
	return len(next) > 0 && width(line)+1+width(next[:1]) > margin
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

// width counts the characters of pieces on one line. An accent is not one.
func width(pieces []piece) (count int) {
	for i, p := range pieces {
		if i > 0 && p.spaced {
			count++
		}
		for _, r := range p.text {
			if !unicode.In(r, unicode.Mn, unicode.Cf) {
				count++
			}
		}
	}
	return count
}

// run is a sentence with what cutting it asks for again and again.
type run struct {
	typesetter
	pieces   []piece
	breaks   []float64 // the cost of a break before each piece
	from, to []int     // where each piece would start and end on one endless line
}

func (t typesetter) cut(pieces []piece) []*cue {
	n := len(pieces)
	r := run{t, pieces, make([]float64, n), make([]int, n), make([]int, n)}
	for i := range pieces {
		if i > 0 {
			r.breaks[i] = t.breakCost(pieces[i-1], pieces[i])
			r.from[i] = r.to[i-1]
			if pieces[i].spaced {
				r.from[i]++
			}
		}
		r.to[i] = r.from[i] + max(1, width(pieces[i:i+1]))
	}
	// best[i] is the cheapest way to set the pieces from i on, by its first cue.
	type choice struct {
		cost        float64
		second, end int
	}
	best := make([]choice, n+1)
	for i := n - 1; i >= 0; i-- {
		best[i].cost = math.Inf(1)
		for end := i + 1; end <= n && (end == i+1 || r.width(i, end) <= 2*t.lineLength+1); end++ {
			second, cost := r.wrap(i, end)
			unused := max(0, 1-float64(r.width(i, end))/float64(2*t.lineLength))
			cost += r.breaks[i] + costOfCue + costOfEmptiness*unused*unused + timeCost(pieces[i:end]) + best[end].cost
			if cost < best[i].cost {
				best[i] = choice{cost, second, end}
			}
		}
	}
	var cues []*cue
	for i := 0; i < n; i = best[i].end {
		cues = append(cues, newCue(pieces[i:best[i].end], best[i].second))
	}
	return cues
}

func (r run) width(from, to int) int { return r.to[to-1] - r.from[from] }

// wrap sets some pieces on one line or, if that is too long, on two of like length.
func (r run) wrap(from, to int) (second int, cost float64) {
	if r.width(from, to) <= r.lineLength {
		return 0, 0
	} else if to == from+1 {
		return 0, costOfOverflow
	}
	cost = math.Inf(1)
	for i := from + 1; i < to; i++ {
		upper, lower := r.width(from, i), r.width(i, to)
		unevenness := math.Abs(float64(upper-lower)) / float64(r.lineLength)
		// A line's end is noticed less than a cue's.
		if c := r.breaks[i]/3 + costOfUnevenness*unevenness; max(upper, lower) <= r.lineLength && c < cost {
			second, cost = i-from, c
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
