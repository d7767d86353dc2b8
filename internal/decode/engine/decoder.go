package engine

// Decoding block by block. Each block is searched with an open end, and only
// its start is kept, so a recording of any length needs a minute of frames.
// Every block moves on by a fifth of its length or more. The middles of long
// silences are left out, so that blocks and their look-ahead hold speech.

import (
	"errors"
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
)

// Stretch is a range of frames.
type Stretch struct{ Start, End int }

// decoder is a Decoding under way.
type decoder struct {
	*Decoding
	placings
	index *textIndex // made for the first wide search

	pending      *Frames // from frame origin on
	origin       int
	omitted      int
	speechFrames int
	trebleFrames int
	lastRelief   float32
	leapt        bool // some block was searched with the wide beam
}

// inGap reports whether what is placed so far ends in silence or noise.
func (d *decoder) inGap() bool {
	if len(d.Segments) == 0 {
		return false
	}
	last := d.Segments[len(d.Segments)-1]
	return !last.InWord() || d.namedSilence(last.Segment)
}

// push takes the next frames, whose storage it may exchange for other.
func (d *decoder) push(f *Frames) error {
	front, held := d.Model.FrontEnd, d.pending.Len()
	if d.MarkedTo > 0 {
		d.excuseSpeech(*f)
	}
	d.trebleFrames, d.speechFrames = d.trebleFrames+f.treble, d.speechFrames+f.countSpeech(0, f.Len())
	if held == 0 {
		*d.pending, *f = *f, *d.pending
	} else {
		d.pending.Append(*f)
	}
	d.omitSilences(max(held-2*front.WholeFrames(edgeSeconds), 0))
	for d.pending.Len() > front.WholeFrames(wholeSeconds) {
		if err := d.decodeBlock(d.pending.Slice(0, front.WholeFrames(blockSeconds))); err != nil {
			return err
		}
	}
	return nil
}

// omitSilences leaves out all but the edges of each long silence, from a pending frame on.
func (d *decoder) omitSilences(start int) {
	edge := d.Model.FrontEnd.WholeFrames(edgeSeconds)
	for t := start; t <= d.pending.Len(); t++ {
		if t < d.pending.Len() && d.pending.silent(t) {
			continue
		}
		if count := t - start - 2*edge; count > 0 {
			d.pending.Remove(start+edge, t-edge)
			t -= count
			d.omissions = append(d.omissions, omission{d.origin + start + edge, d.omitted + count})
			d.omitted += count
		}
		start = t + 1
	}
}

// finish decodes what is pending as the last block.
func (d *decoder) finish() error {
	f := *d.pending
	d.Frames, d.Narrow = d.origin+f.Len(), d.isNarrow()
	if d.Frames < d.Model.FrontEnd.WholeFrames(leastAudioSeconds) {
		return errors.New("the audio is empty, or shorter than 20 ms; check the recording")
	}
	if d.speechFrames == 0 && !d.Trust {
		return nil
	}
	path, wide := d.firstPass(f, true)
	if wide && d.origin == 0 && d.isUnfound(path, f) {
		if forced := d.Force(f); forced != nil {
			path, wide = forced, false
		}
	}
	path, covered := d.tidy(path, f, d.origin == 0 || d.inGap())
	if err := d.commit(path, len(path), covered, f); err != nil {
		return err
	}
	if wide || d.leapt {
		d.keepBestChain()
	}
	if d.Trust {
		if all, guessed := d.placeMissing(d.Segments); all != nil {
			d.Segments, d.Guessed = all, guessed
		}
	}
	return nil
}

// isUnfound reports whether the path of a whole recording leaves out text that may yet
// be there: it is trusted, or no part of it fits so well as to show that the rest does not.
func (d *decoder) isUnfound(path []alignment.Segment, f Frames) bool {
	trial, skips := decoder{Decoding: d.Decoding}, false
	for _, segment := range path {
		skips = skips || segment.Position == 0 && d.skipped(trial.next-1, segment.Word) != 0
		trial.note(segment, f)
	}
	skips = skips || d.skipped(trial.next-1, len(d.Entries)) != 0
	return skips && (d.Trust || trial.anchor == 0 && d.Graph.FewestPhones(0, len(d.Entries)) <= d.speechFrames)
}

// decodeBlock commits the start of a block that more audio follows. It cuts
// inside a gap or a named silence, or else at the start of a word.
func (d *decoder) decodeBlock(f Frames) error {
	s, margin := &d.Aligner, d.Model.FrontEnd.WholeFrames(cutMarginSeconds)
	path, wide := d.firstPass(f, false)
	limit := f.Len() - d.Model.FrontEnd.WholeFrames(lookAheadSeconds)
	if wide {
		limit, d.leapt = f.Len()-d.Model.FrontEnd.WholeFrames(wideLookAheadSeconds), true
	}
	path, covered := s.tidy(path, f, d.origin == 0 || d.inGap())
	at := slices.IndexFunc(path, func(segment alignment.Segment) bool { return segment.End > limit })
	if last, end := &path[at], min(limit, path[at].End-margin); (!last.InWord() || s.namedSilence(*last)) && end > last.Start+margin {
		last.End, last.Score = end, f.Sum(s.Graph.Phones[last.Phone].Columns[0], last.Start, end)
		return d.commit(path[:at+1], at+1, covered, f)
	}
	at = wordStart(path, at)
	if path[at].Start >= limit/2 {
		return d.commit(path[:min(at+contextPhones, len(path))], at, covered, f)
	}
	// One word takes much of the block: end it here, so as to move on.
	word, start := path[at].Word, path[at].Start
	rest := s.force(span{word, word + 1}, f.Slice(start, limit))
	if rest == nil {
		path = s.noiseFrom(path, at, f.Slice(0, limit))
	} else {
		path = append(path[:at], Shifted(rest, start)...)
	}
	return d.commit(path, len(path), covered, f)
}

// Shifted moves a path later, in place.
func Shifted(path []alignment.Segment, frames int) []alignment.Segment {
	for i := range path {
		path[i].Start, path[i].End = path[i].Start+frames, path[i].End+frames
	}
	return path
}

// commit places a path, keeps its first count segments, and drops their frames.
func (d *decoder) commit(path []alignment.Segment, count int, covered []Stretch, f Frames) error {
	s := &d.Aligner
	segments, err := s.place(path, d.Model.Band(path), f, d.Bursts)
	if err != nil {
		return err
	}
	if d.Segments == nil { // there is about a segment for each phone, and a pause to every few words
		d.Segments = make([]Placed, 0, max(count, s.FewestPhones(0, len(s.Entries))*9/8))
	}
	used, offset := int(math.Ceil(segments[count-1].Offset)), float64(d.origin)
	for i, p := range segments[:count] {
		d.note(p.Segment, f)
		if !p.InWord() && p.Phone == s.Graph.Noise {
			p.SpeechFrom, p.SpeechTo = speechWithin(f, p.Start, p.End)
			p.SpeechFrom, p.SpeechTo = p.SpeechFrom+d.origin, p.SpeechTo+d.origin
		}
		p.Onset, p.Offset, p.Burst = p.Onset+offset, p.Offset+offset, p.Burst+offset
		if i == 0 && len(d.Segments) > 0 {
			last := &d.Segments[len(d.Segments)-1]
			if !p.InWord() && p.Phone == s.Graph.Pause && s.namedSilence(last.Segment) {
				last.Offset, last.OffsetConfidence = p.Offset, p.OffsetConfidence
				continue
			}
			p.Onset, p.OnsetConfidence = last.Offset, last.OffsetConfidence
		}
		d.Segments = append(d.Segments, p)
	}
	for _, pause := range covered {
		if pause.Start < used {
			d.Covered = append(d.Covered, Stretch{pause.Start + d.origin, min(pause.End, used) + d.origin})
		}
	}
	d.pending.Remove(0, used)
	d.origin += used
	return nil
}
