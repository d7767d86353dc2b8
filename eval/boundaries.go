package eval

// Finding, for each boundary of a reference, its counterpart in a hypothesis.
// Which boundaries exist depends on the reference alone, so that every system
// is scored on the same ones.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

type outcome uint8

const (
	unmatched outcome = iota // the hypothesis has other labels here
	measured
	failed // there is no hypothesis
)

// boundary is one scored boundary of a reference.
type boundary struct {
	errorMs       float64
	confidence    float64
	hasConfidence bool
	outcome       outcome
	class         boundaryClass
}

// slackMs keeps an error of exactly τ within τ, despite floating point.
const slackMs = 1e-6

func (b boundary) within(toleranceMs float64) bool {
	return b.outcome == measured && math.Abs(b.errorMs) <= toleranceMs+slackMs
}

// boundaryClass names what lies on a boundary's two sides. For words, anything
// but Silence stands for a word.
type boundaryClass struct {
	before, after phone.Class
	edge          edge
}

type edge uint8

const (
	phoneStart edge = iota
	recordingStart
	wordStart
	wordEnd
)

func (c boundaryClass) String() string {
	switch {
	case c.edge == phoneStart:
		return c.before.String() + " → " + c.after.String()
	case c.edge == recordingStart:
		return "first boundary"
	case c.edge == wordStart && c.before == phone.Silence:
		return "start, after a pause"
	case c.edge == wordStart:
		return "start, after a word"
	case c.after == phone.Silence:
		return "end, before a pause"
	}
	return "end, before a word"
}

func (p Protocol) errorMs(reference, hypothesis float64) float64 {
	if p == Paper {
		// The slack rounds an exact half up, whichever way its last bit fell.
		frame := func(seconds float64) float64 { return math.Floor(100*seconds + 0.5 + 1e-7) }
		return 10 * (frame(hypothesis) - frame(reference))
	}
	return 1000 * (hypothesis - reference)
}

// side is one speaker's part of a tier, and the span of the recording.
type side struct {
	intervals  []annotation.Interval
	start, end float64
}

func phoneBoundaries(reference, hypothesis side, protocol Protocol) []boundary {
	ref := withGaps(phoneSegments(reference.intervals), reference.start, reference.end)
	named := phoneSegments(hypothesis.intervals)
	hyp := withGaps(named, hypothesis.start, hypothesis.end)
	if protocol == Paper {
		ref, hyp = foldedTo39(ref), foldedTo39(hyp)
	} else if sameLabels(ref, named) {
		hyp = named // pauses that the aligner added do not count
	}
	starts := hyp
	if !sameLabels(ref, hyp) {
		starts = counterparts(ref, hyp)
	}

	var boundaries []boundary
	if protocol == Paper && len(ref) > 0 {
		boundaries = append(boundaries, boundary{outcome: measured, class: boundaryClass{edge: recordingStart}})
	}
	confident := hasConfidences(named)
	for i := 1; i < len(ref); i++ {
		b := boundary{class: boundaryClass{before: ref[i-1].sound.Class, after: ref[i].sound.Class}}
		if found := starts[i]; !math.IsNaN(found.Start) {
			b.outcome, b.errorMs = measured, protocol.errorMs(ref[i].Start, found.Start)
			b.confidence, b.hasConfidence = found.Confidence, confident && !found.gap
		}
		boundaries = append(boundaries, b)
	}
	return boundaries
}

func sameLabels(a, b []segment) bool {
	return slices.EqualFunc(a, b, func(x, y segment) bool { return x.key == y.key })
}

// group is the segments from, to that a dictionary would spell as one phone: a
// closure with its release, or a phone with the glottal stop or epi before it.
type group struct{ from, to int }

// groups leaves pauses out: aligners differ too much in them to match by them.
func groups(segments []segment) (found []group, tokens []token) {
	for i := 0; i < len(segments); i++ {
		if segments[i].pause {
			continue
		}
		from := i
		for i+1 < len(segments) && leadsInto(segments[i], segments[i+1]) {
			i++
		}
		found = append(found, group{from, i + 1})
		tokens = append(tokens, token{segments[i].symbol, segments[from].Start})
	}
	return found, tokens
}

func leadsInto(s, next segment) bool {
	return !next.pause && (s.sound.Class == phone.Silence || s.isGlottalStop() ||
		s.sound.Class == phone.Closure && phone.Releases(s.Label, next.Label))
}

// counterparts returns for each segment of ref a segment whose start is the
// hypothesis's time for the same boundary, or NaN if it has no such boundary.
func counterparts(ref, hyp []segment) []segment {
	starts := slices.Repeat([]segment{{Interval: annotation.Interval{Start: math.NaN()}}}, len(ref))
	// copyPauses pairs off the pauses that begin at ref[i] and hyp[j].
	copyPauses := func(i, j int) {
		for ; i < len(ref) && j < len(hyp) && ref[i].pause && hyp[j].pause; i, j = i+1, j+1 {
			starts[i] = hyp[j]
		}
	}
	copyPauses(0, 0)

	refGroups, refTokens := groups(ref)
	hypGroups, hypTokens := groups(hyp)
	partners := partnersOf(refTokens, hypTokens)
	for g, partner := range partners {
		if partner < 0 {
			continue
		}
		r, h := refGroups[g], hypGroups[partner]
		same := refTokens[g].key == hypTokens[partner].key
		joinedBefore, joinedAfter := neighboursAgree(partners, g, len(hypGroups))
		// A phone added or lost beside a boundary makes it another boundary,
		// unless there is a pause between the two.
		if joinedBefore || same && r.from > 0 && ref[r.from-1].pause && h.from > 0 && hyp[h.from-1].pause {
			starts[r.from] = hyp[h.from]
		}
		if r.to < len(ref) && ref[r.to].pause && (joinedAfter || same && h.to < len(hyp) && hyp[h.to].pause) {
			starts[r.to] = segment{Interval: annotation.Interval{Start: hyp[h.to-1].End}, gap: true}
			copyPauses(r.to, h.to)
		}
		// Boundaries inside a group, such as a burst, count where both sides have them.
		for i, j := r.to-1, h.to-1; i > r.from && j > h.from && ref[i-1].sound.Class == hyp[j-1].sound.Class; i, j = i-1, j-1 {
			starts[i] = hyp[j]
		}
	}
	return starts
}

// neighboursAgree reports whether the labels before and after label i are
// matched with those before and after its partner. The ends match each other.
func neighboursAgree(partners []int, i, hypLabels int) (before, after bool) {
	partner := partners[i]
	before = i == 0 && partner == 0 || i > 0 && partner > 0 && partners[i-1] == partner-1
	if i == len(partners)-1 {
		return before, partner == hypLabels-1
	}
	return before, partners[i+1] == partner+1
}

func wordBoundaries(reference, hypothesis side, protocol Protocol) []boundary {
	ref, hyp := wordSegments(reference.intervals), wordSegments(hypothesis.intervals)
	partners := partnersOf(tokensOf(ref), tokensOf(hyp))
	confident := hasConfidences(hyp)
	boundaries := make([]boundary, 0, 2*len(ref))
	for i, word := range ref {
		start, end := boundary{class: boundaryClass{edge: wordStart}}, boundary{class: boundaryClass{edge: wordEnd}}
		if i == 0 || word.Start-ref[i-1].End > roundingGap {
			start.class.before = phone.Silence
		}
		if i == len(ref)-1 || ref[i+1].Start-word.End > roundingGap {
			end.class.after = phone.Silence
		}
		if partners[i] >= 0 {
			found := hyp[partners[i]]
			measure := func(b *boundary, errorMs float64) {
				b.outcome, b.errorMs, b.confidence, b.hasConfidence = measured, errorMs, found.Confidence, confident
			}
			// A word spelled otherwise may be part of this one: trust only an edge whose neighbour agrees.
			before, after := neighboursAgree(partners, i, len(hyp))
			if before || word.key == found.key {
				measure(&start, protocol.errorMs(word.Start, found.Start))
			}
			if after || word.key == found.key {
				measure(&end, protocol.errorMs(word.End, found.End))
			}
		}
		boundaries = append(boundaries, start, end)
	}
	return boundaries
}

func tokensOf(words []segment) (tokens []token) {
	for _, word := range words {
		tokens = append(tokens, token{word.symbol, word.Start})
	}
	return tokens
}
