package engine

// Deciding how much of a lenient path to believe. Chance gives short likenesses
// between any text and any speech, so only a long run that follows the text, an
// anchor, is evidence of the place. All of it is linear in the path.

import (
	"slices"

	"github.com/taualign/taualign/alignment"
)

const anchorSeconds = 2.0

// run is a part of a path that follows the text without a skip.
type run struct {
	first     int // its first segment
	frames    int // of its phones, silences aside
	afterSkip bool
	// anchor says that it is too long to be a chance likeness.
	anchor bool
}

// runs divides a path that opened at entry next.
func (s *script) runs(path []alignment.Segment, next int) (runs []run) {
	for i, segment := range path {
		if !segment.InWord() {
			continue
		}
		if segment.Word > next || len(runs) == 0 {
			runs = append(runs, run{first: i, afterSkip: segment.Word > next})
		}
		r := &runs[len(runs)-1]
		if next = segment.Word + 1; !s.roles[segment.Phone].quiet {
			r.frames += segment.End - segment.Start
		}
		r.anchor = r.frames >= s.model.FrontEnd.wholeFrames(anchorSeconds)
	}
	return runs
}

// anchored returns the frames in a path's anchors, and the entry that the first opens with.
func (s *script) anchored(path []alignment.Segment, next int) (frames, word int) {
	for _, r := range slices.Backward(s.runs(path, next)) {
		if r.anchor {
			frames, word = frames+r.frames, path[r.first].Word
		}
	}
	return frames, word
}

// goBack undoes a recent skip, if the block is mostly lost after it and follows
// the skipped text for longer than the audio followed the skip. That happens
// when untranscribed speech repeats a later sentence. The words that were placed
// too early become noise.
func (d *decoder) goBack(search alignment.Search, path []alignment.Segment, f frames) bool {
	s := d.script
	ahead, _ := s.anchored(path, d.next)
	if 2*ahead > f.countSpeech(0, f.len()) {
		return false
	}
	// from is where the earliest skip began that less than a block has followed.
	from, later, since := d.next, d.next, 0
	for i := len(d.placed) - 1; i >= -1 && since < f.len(); i-- {
		next := 0
		if i >= 0 {
			if !d.placed[i].InWord() {
				continue
			}
			next, since = d.placed[i].Word+1, since+d.placed[i].End-d.placed[i].Start
		}
		if later > next {
			from = next
		}
		later = next - 1
	}
	if from == d.next {
		return false
	}
	search.OpenStart = true
	behind, word := s.anchored(d.searchLeniently(search, from, f), from)
	first, undone := len(d.placed), 0
	for i := first - 1; behind > 0 && i >= 0 && (!d.placed[i].InWord() || d.placed[i].Word >= word); i-- {
		if p := d.placed[i]; p.InWord() {
			first, undone = i, undone+p.End-p.Start
		}
	}
	if undone == 0 || behind <= undone+ahead {
		return false
	}
	for i := first; i < len(d.placed); i++ {
		if p := &d.placed[i]; p.InWord() {
			p.Phone, p.Pronunciation, p.Position = s.graph.Noise, -1, -1
			p.speechFrom, p.speechTo = int(p.start), int(p.end)
		}
	}
	d.next = 0
	for _, p := range slices.Backward(d.placed[:first]) {
		if p.InWord() {
			d.next = p.Word + 1
			break
		}
	}
	return true
}

// trusted returns a lenient path that opened at entry next, and the frame up to
// which it can be kept. A skip is kept only with half a block of look-ahead, and
// only if an anchor follows; else the audio after it counts as noise.
func (s *script) trusted(path []alignment.Segment, next int, f frames) ([]alignment.Segment, int) {
	runs, limit := s.runs(path, next), f.len()*3/4
	for i, r := range runs {
		switch start := path[r.first].Start; {
		case !r.afterSkip:
		case start > f.len()/2:
			return path, min(limit, start-s.model.FrontEnd.wholeFrames(1))
		case !slices.ContainsFunc(runs[i:], func(r run) bool { return r.anchor }):
			return s.noiseFrom(path, r.first, f), limit
		}
	}
	return path, limit
}

// explains reports whether one run of a path covers nearly all the speech, and
// the path fits it plainly better than noise would.
func (s *script) explains(path []alignment.Segment, f frames) bool {
	const margin = 0.8
	var score float32
	covered := 0
	for _, segment := range path {
		if !s.roles[segment.Phone].quiet {
			score, covered = score+segment.Score, covered+segment.End-segment.Start
		}
	}
	least := margin * float64(f.countSpeech(0, f.len()))
	return slices.ContainsFunc(s.runs(path, 0), func(r run) bool { return float64(r.frames) > least }) &&
		float64(score) > margin*s.model.Calibration.NoiseScore*float64(covered)
}
