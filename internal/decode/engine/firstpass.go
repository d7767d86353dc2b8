package engine

// The first pass over one block. It holds to the text while that fits as speech
// like the model's own does. Where it does not, it measures chance in the block, and
// searches again with noise, skips and jumps allowed: of about a sentence anywhere,
// and longer ones to where the block's sounds are found in the text. Each search
// costs the same however long the text is.

import (
	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/decode/script"
)

// CostOf is the score that some seconds of noise lose.
func (m *Model) CostOf(seconds float64) float32 {
	return float32(-m.Calibration.NoiseScore * m.FrontEnd.Frames(seconds))
}

// beam is wide enough, however small the noise score, for a path to take a pause.
func (m *Model) beam(seconds float64) float32 {
	return max(m.CostOf(seconds), 2*script.PlainPause.Cost)
}

func (m *Model) strictSearch() alignment.Search {
	return alignment.Search{Step: m.FrontEnd.WholeFrames(stepSeconds), Beam: m.beam(strictBeamSeconds), StateSkipCost: stateSkipCost}
}

func (s *Aligner) phonesPerEntry() int {
	if s.Input == corpus.Words {
		return phonesPerWord
	}
	return 1
}

// lenient adds noise and skips to a search, at some times their usual costs.
func (s *Aligner) lenient(search alignment.Search, scale float64) alignment.Search {
	m := s.Model
	search.Beam = m.beam(scale * lenientBeamSeconds)
	search.NoiseCost = m.CostOf(scale * noiseEntrySeconds)
	search.SkipCost = m.CostOf(scale * skipSeconds)
	search.WordSkipCost = m.CostOf(scale * phoneSkipSeconds * float64(s.phonesPerEntry()))
	search.Reach = reachPhones / s.phonesPerEntry()
	return search
}

// span is a range of a script's entries.
type span struct{ from, to int }

// Force returns the best path through the whole script, or nil if it outnumbers the frames.
func (s *Aligner) Force(f Frames) []alignment.Segment { return s.force(span{0, len(s.Entries)}, f) }

// force returns the best path through all of some entries, however badly it
// fits, or nil if they outnumber the frames.
func (s *Aligner) force(words span, f Frames) []alignment.Segment {
	search, least := s.Model.strictSearch(), s.FewestPhones(words.from, words.to)
	if least*search.Step > f.Len() {
		search.Step = 1
	}
	search.Beam = s.Model.beam(forcedBeamSeconds)
	if least*f.Len() <= exactWork {
		search.Beam = 0
	}
	g := s.Graph
	if words.to < len(g.Words) {
		g.LastPauseCost = g.Words[words.to].PauseCost
	}
	g.Words = g.Words[:words.to]
	search.First = words.from
	return search.Run(&g, f.scores)
}

// BestPath searches a small graph with no beam. It returns nil if the phones outnumber the steps.
func (m *Model) BestPath(g *alignment.Graph, f Frames) []alignment.Segment {
	search := m.strictSearch()
	search.Beam = 0
	return search.Run(g, f.scores)
}

// doubtful reports whether noise or a skip might explain some stretch of a path better.
func (s *Aligner) doubtful(path []alignment.Segment, f Frames) bool {
	shortfall := float32(0)
	for _, segment := range path {
		allowed := f.Sum(s.Model.Phones.FillerColumn(), segment.Start, segment.End)
		shortfall = max(0, shortfall+allowed-segment.Score)
		if shortfall > s.Model.CostOf(doubtSeconds) {
			return true
		}
	}
	return path == nil
}

// firstPass returns a block's path.
func (d *decoder) firstPass(f Frames, last bool) (path []alignment.Segment) {
	search := d.Model.strictSearch()
	search.First, search.OpenStart, search.OpenEnd = d.next, d.inGap(), !last
	if d.doubted {
		f.setFiller(d.Model.usualFiller())
	}
	strict := search.Run(&d.Graph, f.scores)
	plainMisfit := plainShare * d.Model.usualFiller()
	d.plain = !d.doubtful(strict, f) && d.misfit(strict, f) < plainMisfit
	if d.plain {
		d.doubted = false
		return strict
	}
	// Most doubts are over a cough or a slurred word. If even a short skip does
	// not help, the long ones need not be tried, and they cost most of the time.
	if !d.doubted && d.bestMisfit(strict, f) < plainMisfit {
		near := d.lenient(search, 1)
		near.Beam = d.Model.beam(nearBeamSeconds)
		near.NoiseCost = d.Model.CostOf(nearNoiseSeconds)
		near.SkipCost = d.Model.CostOf(doubtSeconds)
		near.Reach /= 8
		path = near.Run(&d.Graph, f.scores)
		if skips, stray := d.departures(path, f, last); !skips && stray <= d.Model.FrontEnd.WholeFrames(breakSeconds) {
			return path
		}
	}
	path = d.searchLeniently(search, d.adaptFiller(strict, f), f)
	d.doubted, d.Lenient = true, true
	return path
}

// departures reports whether a path skips any text, and counts the frames of speech that it takes for noise.
func (d *decoder) departures(path []alignment.Segment, f Frames, last bool) (skips bool, stray int) {
	word := d.next - 1
	for _, segment := range path {
		if segment.Position == 0 {
			skips = skips || d.skipped(word, segment.Word) != 0
			word = segment.Word
		} else if !segment.InWord() && segment.Phone == d.Graph.Noise {
			stray += f.countSpeech(segment.Start, segment.End)
		}
	}
	return skips || path == nil || last && d.skipped(word, len(d.Entries)) != 0, stray
}

// adaptFiller puts the filler's score between that of chance and that of the text
// where it fits best, so that a stretch is doubted only against its neighbours.
// It returns how many times harsher than usual the filler then is.
func (d *decoder) adaptFiller(strict []alignment.Segment, f Frames) (scale float64) {
	d.chanceLevel = d.chanceMisfit(d.next, f)
	own := d.bestMisfit(strict, f) / d.chanceLevel
	share := min(max(own+fillerStep*(1-own), leastFillerShare), mostFillerShare)
	f.setFiller(share * d.chanceLevel)
	perFrame := share * d.chanceLevel * f.chance(0, f.Len()) / float32(1+f.Len()-f.countSilence())
	return max(float64(perFrame)/d.Model.Calibration.NoiseScore, 1)
}

// searchLeniently adds noise, skips, jumps and leads to a search.
func (d *decoder) searchLeniently(search alignment.Search, scale float64, f Frames) []alignment.Segment {
	search = d.lenient(search, scale)
	search.JumpCost = d.Model.CostOf(scale * jumpSeconds)
	near := func(word int) alignment.Lead {
		return alignment.Lead{End: f.Len(), First: word - search.Reach/4, Last: word + search.Reach/2}
	}
	search.Leads = []alignment.Lead{near(d.anchor), near(d.next)}
	if search.OpenStart && d.Segments[len(d.Segments)-1].Phone == d.Graph.Noise {
		search.First = d.anchor // what was placed since may be a chance likeness
	}
	if count := len(d.Entries); count > search.Reach {
		if d.index == nil {
			d.index = newTextIndex(&d.Aligner)
		}
		search.Leads = append(search.Leads, d.index.leads(d.Model.recognise(f, d.Units()), d.anchor)...)
		if !search.OpenEnd { // where too little audio may be left to find its place by
			search.Leads = append(search.Leads, alignment.Lead{
				Start: f.Len() - d.Model.FrontEnd.WholeFrames(closingSeconds), End: f.Len(), First: count - search.Reach, Last: count,
			})
		}
	}
	path := search.Run(&d.Graph, f.scores)
	if path == nil && !search.OpenEnd { // every path within the beam ends inside a word
		search.OpenEnd = true
		path = search.Run(&d.Graph, f.scores)
		path = d.noiseFrom(path, wordStart(path, len(path)-1), f)
	}
	// A skip's cost is in the score of the segment before it, and says nothing of that one's fit.
	for i := range path {
		if own := &path[i]; i == len(path)-1 || path[i+1].Position == 0 && own.InWord() && path[i+1].Word != own.Word+1 {
			own.Score = f.loosely(d.Graph.Phones[own.Phone], own.Start, own.End)
		}
	}
	return path
}

// noiseFrom replaces a path with noise from segment i on.
func (s *Aligner) noiseFrom(path []alignment.Segment, i int, f Frames) []alignment.Segment {
	if i < 0 {
		return path
	}
	return append(path[:i], s.gap(s.Graph.Noise, path[i].Word, path[i].Start, f.Len(), f))
}

// gap returns a segment of pause or noise before a word.
func (s *Aligner) gap(phone, word, start, end int, f Frames) alignment.Segment {
	return alignment.Segment{
		Phone: phone, Word: word, Pronunciation: -1, Position: -1, Start: start, End: end,
		Score: f.Sum(s.Graph.Phones[phone].Columns[0], start, end),
	}
}

// wordStart returns the index of the last segment, up to i, that opens a word; -1 if none does.
func wordStart(path []alignment.Segment, i int) int {
	for i >= 0 && path[i].Position != 0 {
		i--
	}
	return i
}
