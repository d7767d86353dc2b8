package engine

// Decoding block by block. Each block is searched with an open end, and only
// its start is kept, so a recording of any length needs a minute of frames.

import (
	"errors"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
)

const (
	wholeSeconds = 60 // a recording up to this long is one block
	blockSeconds = 40
	keptSeconds  = 34 // of a block; the rest is look-ahead
)

type decoder struct {
	model  *Model
	script *script
	bursts bool

	pending frames // from frame origin on
	origin  int
	next    int // the entry that pending opens with
	// lostBlocks counts the blocks since text and audio last agreed.
	lostBlocks   int
	speechFrames int
	placed       []placed
	// mismatch says that the text was forced on audio that it does not fit.
	mismatch bool
}

func (d *decoder) inPause() bool { return len(d.placed) > 0 && !d.placed[len(d.placed)-1].InWord() }

func (d *decoder) push(f frames) error {
	for t := range f.len() {
		if f.speaking(t) {
			d.speechFrames++
		}
	}
	d.pending.append(f)
	front := d.model.FrontEnd
	for d.pending.len() > front.wholeFrames(wholeSeconds) {
		block := d.pending.slice(0, front.wholeFrames(blockSeconds))
		path, trust := d.firstPass(block, false)
		if err := d.keep(path, block, min(trust, front.wholeFrames(keptSeconds))); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) finish() error {
	s, f := d.script, d.pending
	path, _ := d.firstPass(f, true)
	if d.origin == 0 && 2*s.countPlaced(path) < s.spoken() && (path == nil || d.mostlyNoise(path, f)) {
		// Neither explains the other: most likely the transcript is another file's.
		if forced := s.force(span{0, len(s.entries)}, f); forced != nil {
			path, d.mismatch = forced, true
		}
	}
	if path == nil {
		return nil
	}
	return d.keep(path, f, f.len())
}

// countPlaced counts the entries of a path that are not silences.
func (s *script) countPlaced(path []alignment.Segment) (count int) {
	for _, segment := range path {
		if segment.Position == 0 && !s.quiet(segment.Word) {
			count++
		}
	}
	return count
}

// keep places a path, and commits it up to frame limit or a little before.
func (d *decoder) keep(path []alignment.Segment, f frames, limit int) error {
	if path == nil {
		return errors.New("the search lost every path; the model may be damaged")
	}
	s := d.script
	path = s.dropShortPauses(path)
	all, err := s.place(path, d.model.band(path), f, d.bursts)
	if err != nil {
		return err
	}
	if limit == f.len() {
		d.commit(all, f, limit)
		return nil
	}
	at := slices.IndexFunc(all, func(p placed) bool { return p.end > float64(limit) })
	if last := &all[at]; s.roles[last.Phone].quiet && last.Position <= 0 && float64(limit)-last.start >= 1 {
		last.end, d.next = float64(limit), last.Word
		d.commit(all[:at+1], f, limit)
		return nil
	}
	if at -= max(all[at].Position, 0); at == 0 {
		// One word fills the block: finish it here, so as to move on.
		word := all[0].Word
		d.next = word + 1
		f = f.slice(0, limit)
		return d.keep(s.force(span{word, word + 1}, f), f, limit)
	}
	d.next = all[at-1].Word
	if all[at-1].InWord() {
		d.next++
	}
	if all[at].InWord() {
		d.next = all[at].Word
	}
	d.commit(all[:at], f, int(math.Ceil(all[at].start)))
	return nil
}

// commit appends segments, joining the first to the last if a cut parted them,
// and drops the first count pending frames.
func (d *decoder) commit(segments []placed, f frames, count int) {
	for i, p := range segments {
		if p.Phone == d.script.graph.Noise && !p.InWord() {
			p.speechFrom, p.speechTo = speechWithin(f, int(p.start), int(p.end))
			p.speechFrom, p.speechTo = p.speechFrom+d.origin, p.speechTo+d.origin
		}
		offset := float64(d.origin)
		p.start, p.end, p.burst = p.start+offset, p.end+offset, p.burst+offset
		if i == 0 && len(d.placed) > 0 {
			last := &d.placed[len(d.placed)-1]
			if p.InWord() && last.InWord() && p.Word == last.Word {
				last.end, last.endConfidence = p.end, p.endConfidence
				continue
			}
			p.start, p.startConfidence = last.end, last.endConfidence
		}
		d.placed = append(d.placed, p)
	}
	d.pending.drop(count)
	d.origin += count
}

// speechWithin trims the silence from both ends of a range of frames.
func speechWithin(f frames, from, to int) (int, int) {
	for from < to && !f.speaking(from) {
		from++
	}
	for from < to && !f.speaking(to-1) {
		to--
	}
	return from, to
}
