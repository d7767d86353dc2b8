package engine

// The first pass: one graph, with costs for noise, skips and jumps on its arcs. A narrow beam
// holds no path that has paid for a skip, and so follows the text at little cost. Where that
// path fits poorly, the search is run again with a beam that does, and with leads to where
// the block's sounds stand in the text. Neither costs more for a longer text.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
)

// plainSearch has no beam, and no arcs but the graph's own.
func (m *Model) plainSearch() alignment.Search {
	return alignment.Search{Step: m.FrontEnd.WholeFrames(stepSeconds), StateSkipCost: stateSkipCost}
}

// BestPath searches a small graph with no beam. It returns nil if the phones outnumber the steps.
func (m *Model) BestPath(g *alignment.Graph, f Frames) []alignment.Segment {
	return m.plainSearch().Run(g, f.scores)
}

// span is a range of a script's entries.
type span struct{ from, to int }

// Force returns the best path through the whole script, or nil if it outnumbers the frames.
func (s *Aligner) Force(f Frames) []alignment.Segment { return s.force(span{0, len(s.Entries)}, f) }

// force returns the best path through all of some entries, however badly it
// fits, or nil if they outnumber the frames.
func (s *Aligner) force(words span, f Frames) []alignment.Segment {
	search, least := s.Model.plainSearch(), s.Graph.FewestPhones(words.from, words.to)
	if least*search.Step > f.Len() {
		search.Step = 1
	}
	if least*f.Len() > exactWork {
		search.Beam = forcedBeam
	}
	g := s.Graph
	if words.to < len(g.Words) {
		g.LastPauseCost = g.Words[words.to].PauseCost
	}
	g.Words = g.Words[:words.to]
	search.First = words.from
	return search.Run(&g, f.scores)
}

func (s *Aligner) phonesPerEntry() int {
	if s.Input == annotation.Words {
		return phonesPerWord
	}
	return 1
}

// firstPass returns a block's path, and reports whether it took the wide beam.
func (d *decoder) firstPass(f Frames, last bool) (path []alignment.Segment, wide bool) {
	search := d.Model.plainSearch()
	search.First, search.OpenStart, search.OpenEnd = d.next, d.inGap(), !last
	search.NoiseCost, search.SkipCost, search.JumpCost = noiseCost, skipCost, jumpCost
	search.WordSkipCost, search.Reach = phoneSkipCost*float32(d.phonesPerEntry()), reachPhones/d.phonesPerEntry()
	search.Beam = narrowBeam
	path = search.Run(&d.Graph, f.scores)
	holds := d.holds(path, f) && !(last && d.stopsShort(path))
	isMark := func(segment alignment.Segment) bool { return segment.InWord() && segment.Phone == d.Graph.Noise }
	if holds && !slices.ContainsFunc(path, isMark) {
		return path, false
	}
	if search.NoiseRelief = d.relief(path, f); holds {
		return search.Run(&d.Graph, f.scores), false
	}
	search.Beam, search.Leads = wideBeam, d.leads(f, search.Reach, last)
	if search.OpenStart && d.Segments[len(d.Segments)-1].Phone == d.Graph.Noise {
		search.First = d.anchor // what was placed since may be a chance likeness
		search.NoiseRelief = max(search.NoiseRelief, d.lastRelief)
	}
	d.lastRelief = search.NoiseRelief
	path = search.Run(&d.Graph, f.scores)
	if last && d.endsInWord(path) {
		path = d.noiseFrom(path, wordStart(path, len(path)-1), f)
	}
	return path, true
}

// holds reports whether every stretch of a path fits so well that no skip could do better.
func (s *Aligner) holds(path []alignment.Segment, f Frames) bool {
	shortfall := float32(0)
	for _, segment := range path {
		shortfall = max(0, shortfall+sureShare*s.filler(segment, f)-segment.Score)
		if shortfall > retryLoss {
			return false
		}
	}
	return true
}

// relief makes the filler a stronger rival where the best stretch of a path fits closely. The filler must
// yield to right text in an unfamiliar language, and is then so weak that it also yields to any words of a familiar one.
func (s *Aligner) relief(path []alignment.Segment, f Frames) float32 {
	path = slices.DeleteFunc(slices.Clone(path), func(segment alignment.Segment) bool { return s.Roles[segment.Phone].Quiet })
	closest := closeShare
	for stretch := range slices.Chunk(path, closePhones) {
		var score, filler float32
		for _, segment := range stretch {
			score, filler = score+segment.Score, filler+s.filler(segment, f)
		}
		if len(stretch) == closePhones && filler < 0 {
			closest = min(closest, score/filler)
		}
	}
	return min(reliefSlope*(closeShare-closest), mostRelief)
}

// stopsShort reports whether a path ends before the text does.
func (d *decoder) stopsShort(path []alignment.Segment) bool {
	word := d.next - 1
	if at := wordStart(path, len(path)-1); at >= 0 {
		word = path[at].Word
	}
	return d.endsInWord(path) || d.skipped(word, len(d.Entries)) > 0
}

func (s *Aligner) endsInWord(path []alignment.Segment) bool {
	last := path[len(path)-1]
	return last.InWord() && last.Position+1 < len(s.Graph.Words[last.Word].Pronunciations[last.Pronunciation])
}

// leads returns where a skip or a jump may land, besides near the best path.
func (d *decoder) leads(f Frames, reach int, last bool) []alignment.Lead {
	near := func(word int) alignment.Lead {
		return alignment.Lead{End: f.Len(), First: word - reach/4, Last: word + reach/2}
	}
	leads, count := []alignment.Lead{near(d.anchor), near(d.next)}, len(d.Entries)
	if count <= reach {
		return leads
	}
	if d.index == nil {
		d.index = newTextIndex(&d.Aligner)
	}
	if last {
		from := f.Len() - d.Model.FrontEnd.WholeFrames(closingSeconds)
		leads = append(leads, alignment.Lead{Start: from, End: f.Len(), First: count - reach, Last: count})
	}
	return append(leads, d.index.leads(d.Model.recognise(f, d.Units()), d.anchor)...)
}

// noiseFrom replaces a path with noise from segment i on.
func (s *Aligner) noiseFrom(path []alignment.Segment, i int, f Frames) []alignment.Segment {
	return append(path[:i], gap(s.Graph.Noise, path[i].Word, path[i].Start, f.Len()))
}

// gap returns a segment of pause or noise before a word.
func gap(phone, word, start, end int) alignment.Segment {
	return alignment.Segment{Phone: phone, Word: word, Pronunciation: -1, Position: -1, Start: start, End: end}
}

// wordStart returns the index of the last segment, up to i, that opens a word; -1 if none does.
func wordStart(path []alignment.Segment, i int) int {
	for i >= 0 && path[i].Position != 0 {
		i--
	}
	return i
}
