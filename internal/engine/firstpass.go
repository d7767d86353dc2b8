package engine

// The first pass over one block. It holds to the text while that fits. Where
// it does not, it searches again with noise and skips allowed, and looks
// further and further ahead in the text if it has lost its place.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
)

// Costs of disagreement, in seconds of noise: a stretch must fit worse than
// noise by this much before the text is doubted.
const (
	noiseEntrySeconds = 0.15
	skipSeconds       = 0.15
	phoneSkipSeconds  = 0.0005
	beamSeconds       = 0.6
)

const (
	stepSeconds   = 0.01
	stateSkipCost = 3
	// phonesPerSecond bounds the rate of speech, and so the text that a block can need.
	phonesPerSecond = 30
	// anchorSeconds of speech that follow the text show that the place is right.
	anchorSeconds = 2.0
	// mostWindows bounds the look ahead, to about two hours of text.
	mostWindows = 128
)

// costOf is the score that some seconds of noise lose.
func (m *Model) costOf(seconds float64) float32 {
	return float32(-m.Calibration.NoiseScore * m.FrontEnd.Frames(seconds))
}

func (m *Model) strictSearch(openEnd bool) alignment.Search {
	return alignment.Search{
		Step: m.FrontEnd.wholeFrames(stepSeconds), Beam: m.costOf(beamSeconds), StateSkipCost: stateSkipCost, OpenEnd: openEnd,
	}
}

func (s *script) lenientSearch(openEnd bool) alignment.Search {
	m := s.model
	search := m.strictSearch(openEnd)
	search.NoiseCost, search.SkipCost, search.WordSkipCost = m.costOf(noiseEntrySeconds), m.costOf(skipSeconds), m.costOf(phoneSkipSeconds)
	if s.fromWords {
		search.WordSkipCost *= 4
	}
	return search
}

// span is a range of a script's entries.
type span struct{ from, to int }

// window returns the entries from one on that some seconds of speech could hold.
func (s *script) window(from int, seconds float64) span {
	to := from
	for phones := 0; to < len(s.entries) && float64(phones) < max(seconds, 10)*phonesPerSecond; to++ {
		phones += len(s.graph.Words[to].Pronunciations[0])
	}
	return span{from, to}
}

// search runs over some of the entries. inPause says that the frames open in a
// pause that has been paid for.
func (s *script) search(search alignment.Search, words span, inPause bool, f frames) []alignment.Segment {
	g := s.graph
	g.Words = g.Words[words.from:words.to]
	if words.to < len(s.entries) {
		g.LastPauseCost = s.graph.Words[words.to].PauseCost
	}
	if inPause && len(g.Words) > 0 {
		g.Words = slices.Clone(g.Words)
		g.Words[0].PauseCost = 0
	}
	path := search.Run(&g, f.scores)
	for i := range path {
		path[i].Word += words.from
	}
	return path
}

// force returns the best path through all of some entries, however badly it
// fits, or nil if they outnumber the frames.
func (s *script) force(words span, f frames) []alignment.Segment {
	search := s.model.strictSearch(false)
	if path := s.search(search, words, false, f); path != nil {
		return path
	}
	least := s.fewestPhones(words)
	if least > f.len() {
		return nil
	}
	if search.Beam = 0; least*search.Step > f.len() {
		search.Step = 1
	}
	return s.search(search, words, false, f)
}

func (s *script) fewestPhones(words span) (count int) {
	for _, word := range s.graph.Words[words.from:words.to] {
		count += len(slices.MinFunc(word.Pronunciations, func(a, b []int) int { return len(a) - len(b) }))
	}
	return count
}

// doubtful reports whether noise might explain some stretch of a path better.
func (s *script) doubtful(path []alignment.Segment) bool {
	shortfall, noise := float32(0), float32(s.model.Calibration.NoiseScore)
	for _, segment := range path {
		allowed := noise * float32(segment.End-segment.Start)
		if s.roles[segment.Phone].quiet {
			allowed = 0 // noise includes silence at no cost, so a long pause must not hide speech
		}
		if shortfall = max(0, shortfall+allowed-segment.Score); shortfall > s.model.costOf(noiseEntrySeconds) {
			return true
		}
	}
	return path == nil
}

// trusted returns the frame up to which a lenient path can be kept, if it
// started at entry next: its last anchor's end, or else its first skip. A skip
// with no anchor after it may be a chance likeness.
func (s *script) trusted(path []alignment.Segment, next int) (frame int, anchored bool) {
	run, sure := 0, true
	for _, segment := range path {
		if segment.Word > next {
			run, sure = 0, false
		}
		next = segment.Word
		switch {
		case segment.InWord():
			if next++; !s.roles[segment.Phone].quiet {
				run += segment.End - segment.Start
			}
		case segment.Phone == s.graph.Noise:
			run = 0
		}
		if run >= s.model.FrontEnd.wholeFrames(anchorSeconds) {
			sure, anchored = true, true
		}
		if sure {
			frame = segment.End
		}
	}
	return frame, anchored
}

// firstPass returns a block's path, and the frame up to which it can be kept.
func (d *decoder) firstPass(f frames, last bool) ([]alignment.Segment, int) {
	s, seconds := d.script, d.model.FrontEnd.Seconds(float64(f.len()))
	words := s.window(d.next, seconds)
	if !last || words.to == len(s.entries) {
		if path := s.search(d.model.strictSearch(!last), words, d.inPause(), f); !s.doubtful(path) {
			d.lostBlocks = 0
			return path, f.len()
		}
	}
	lenient := s.lenientSearch(!last)
	near := s.search(lenient, words, d.inPause(), f)
	nearTrust, anchored := s.trusted(near, d.next)
	path, trust := near, nearTrust
	// Each window overlaps the one before by half, so that none cuts the match short.
	for tries := min(8<<min(d.lostBlocks, 8), mostWindows); !anchored && d.mostlyNoise(near, f) && words.to < len(s.entries) && tries > 0; tries-- {
		words = s.window((words.from+words.to+1)/2, seconds)
		path = s.search(lenient, words, true, f)
		trust, anchored = s.trusted(path, d.next)
	}
	switch {
	case anchored:
		d.lostBlocks = 0
		if last || trust >= f.len()/16 {
			return path, trust
		}
	case last:
		return near, f.len()
	default:
		if d.lostBlocks++; nearTrust >= f.len()/2 {
			return near, nearTrust
		}
	}
	lenient.SkipCost = 0
	return s.search(lenient, s.window(d.next, seconds), d.inPause(), f), f.len() / 2
}

// mostlyNoise reports whether a path leaves most of the speech unexplained.
func (d *decoder) mostlyNoise(path []alignment.Segment, f frames) bool {
	balance := 0
	for _, segment := range path {
		for t := segment.Start; t < segment.End; t++ {
			if !f.speaking(t) {
				continue
			}
			if segment.InWord() {
				balance--
			} else {
				balance++
			}
		}
	}
	return balance > 0
}

// dropShortPauses gives to its neighbours a pause that is too short to be one,
// such as a stop's closure.
func (s *script) dropShortPauses(path []alignment.Segment) []alignment.Segment {
	kept := path[:0]
	for i, segment := range path {
		if segment.InWord() || segment.Phone != s.graph.Pause || i == 0 || i == len(path)-1 || !path[i+1].InWord() ||
			segment.End-segment.Start >= s.model.FrontEnd.wholeFrames(s.entries[path[i+1].Word].shortestPause) {
			kept = append(kept, segment)
			continue
		}
		middle := (segment.Start + segment.End) / 2
		kept[len(kept)-1].End, path[i+1].Start = middle, middle
	}
	return kept
}
