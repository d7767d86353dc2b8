package engine

// The first pass over one block. It holds to the text while that fits. Where
// it does not, it searches again with noise and skips allowed: skips of about
// a sentence anywhere, and longer ones to where the block's sounds are found in
// the text. Each search costs the same however long the text is.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
)

// Costs of disagreement, in seconds of noise: a stretch must fit worse than
// noise by this much before the text is doubted.
const (
	noiseEntrySeconds = 0.5
	skipSeconds       = 0.35
	phoneSkipSeconds  = 0.003
	// A strict path that falls far behind is doubted anyway, so its beam is the narrowest.
	strictBeamSeconds, nearBeamSeconds    = 0.45, 0.75
	lenientBeamSeconds, forcedBeamSeconds = 1.1, 5
)

const (
	stepSeconds   = 0.01
	stateSkipCost = 3
	// reachPhones is the longest skip that needs no lead.
	reachPhones   = 100
	phonesPerWord = 4
	// exactWork is the most phones × frames for which a forced path is found without a beam.
	exactWork = 1 << 20
)

// costOf is the score that some seconds of noise lose.
func (m *Model) costOf(seconds float64) float32 {
	return -m.noiseScore() * float32(m.FrontEnd.Frames(seconds))
}

// beam is wide enough, however small the noise score, for a path to take a pause.
func (m *Model) beam(seconds float64) float32 { return max(m.costOf(seconds), 2*plainPauseCost) }

func (m *Model) strictSearch() alignment.Search {
	return alignment.Search{Step: m.FrontEnd.wholeFrames(stepSeconds), Beam: m.beam(strictBeamSeconds), StateSkipCost: stateSkipCost}
}

// lenient adds noise and skips to a search.
func (s *script) lenient(search alignment.Search) alignment.Search {
	m, phones := s.model, 1
	if s.fromWords {
		phones = phonesPerWord
	}
	search.Beam, search.NoiseCost, search.SkipCost = m.beam(lenientBeamSeconds), m.costOf(noiseEntrySeconds), m.costOf(skipSeconds)
	search.WordSkipCost, search.Reach = m.costOf(phoneSkipSeconds*float64(phones)), reachPhones/phones
	return search
}

// span is a range of a script's entries.
type span struct{ from, to int }

// search runs over some of the entries.
func (s *script) search(search alignment.Search, words span, f frames) []alignment.Segment {
	g := s.graph
	g.Words = g.Words[words.from:words.to]
	if words.to < len(s.entries) {
		g.LastPauseCost = s.graph.Words[words.to].PauseCost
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
	search, least := s.model.strictSearch(), s.fewestPhones(words)
	if least*search.Step > f.len() {
		search.Step = 1
	}
	if search.Beam = s.model.beam(forcedBeamSeconds); least*f.len() <= exactWork {
		search.Beam = 0
	}
	return s.search(search, words, f)
}

func (s *script) fewestPhones(words span) (count int) {
	for _, word := range s.graph.Words[words.from:words.to] {
		count += len(slices.MinFunc(word.Pronunciations, func(a, b []int) int { return len(a) - len(b) }))
	}
	return count
}

// doubtful reports whether noise or a skip might explain some stretch of a path better.
func (s *script) doubtful(path []alignment.Segment, f frames) bool {
	shortfall := float32(0)
	for _, segment := range path {
		allowed := f.sum(s.model.noiseColumn(), segment.Start, segment.End)
		if shortfall = max(0, shortfall+allowed-segment.Score); shortfall > s.model.costOf(min(noiseEntrySeconds, skipSeconds)) {
			return true
		}
	}
	return path == nil
}

// firstPass returns a block's path, and the frame up to which it can be kept.
func (d *decoder) firstPass(f frames, last bool) ([]alignment.Segment, int) {
	s, search := d.script, d.model.strictSearch()
	search.OpenStart, search.OpenEnd = d.inGap(), !last
	rest, kept := span{d.next, len(s.entries)}, f.len()*keptSeconds/blockSeconds
	if path := s.search(search, rest, f); !s.doubtful(path, f) {
		return path, kept
	}
	// Most doubts are over a cough or a slurred word. If even a short skip does
	// not help, the long ones need not be tried, and they cost most of the time.
	near := s.lenient(search)
	near.Beam, near.Reach = d.model.beam(nearBeamSeconds), near.Reach/8
	if path := s.search(near, rest, f); path != nil && !s.lost(path, f) && !slices.ContainsFunc(s.runs(path, d.next), isAfterSkip) {
		if end := path[len(path)-1]; !last || end.Word >= rest.to-1 {
			return path, kept
		}
	}
	path := d.searchLeniently(search, d.next, f)
	if d.goBack(search, path, f) {
		search.OpenStart = true
		path = d.searchLeniently(search, d.next, f)
	}
	if last {
		return path, f.len()
	}
	return d.trusted(path, f)
}

// searchLeniently adds noise, skips and leads to a search from entry next on.
func (d *decoder) searchLeniently(search alignment.Search, next int, f frames) []alignment.Segment {
	s, rest := d.script, span{next, len(d.script.entries)}
	search = s.lenient(search)
	if count := rest.to - rest.from; count > search.Reach {
		if d.index == nil {
			d.index = newTextIndex(s)
		}
		search.Leads = d.index.leads(s.recognise(f), next)
		if !search.OpenEnd { // where too little audio may be left to find its place by
			search.Leads = append(search.Leads, alignment.Lead{
				Start: f.len() - d.model.FrontEnd.wholeFrames(blockSeconds/4), End: f.len(), First: count - search.Reach, Last: count,
			})
		}
	}
	path := s.search(search, rest, f)
	runs := s.runs(path, next)
	if skip := slices.IndexFunc(runs, isAfterSkip); skip >= 0 && s.lost(path[runs[skip].first:], f) {
		// Untranscribed speech that is like some later text can leave the right path,
		// which waits in noise, outside the beam: by as much as the likeness gains.
		for _, r := range runs[skip:] {
			search.Beam += max(r.gain, 0)
		}
		path = s.search(search, rest, f)
	}
	if path == nil && !search.OpenEnd { // every path within the beam ends inside a word
		search.OpenEnd = true
		path = s.search(search, rest, f)
		path = s.noiseFrom(path, wordStart(path, len(path)-1), f)
	}
	return path
}

// noiseFrom replaces a path with noise from segment i on.
func (s *script) noiseFrom(path []alignment.Segment, i int, f frames) []alignment.Segment {
	if i < 0 {
		return path
	}
	return append(path[:i], s.gap(s.graph.Noise, path[i].Word, path[i].Start, f.len(), f))
}

// gap returns a segment of pause or noise before a word.
func (s *script) gap(phone, word, start, end int, f frames) alignment.Segment {
	return alignment.Segment{
		Phone: phone, Word: word, Pronunciation: -1, Position: -1, Start: start, End: end,
		Score: f.sum(s.graph.Phones[phone].Columns[0], start, end),
	}
}

// wordStart returns the index of the last segment, up to i, that opens a word; -1 if none does.
func wordStart(path []alignment.Segment, i int) int {
	for i >= 0 && path[i].Position != 0 {
		i--
	}
	return i
}
