package engine

// The rules on silence, applied to a first-pass path. Whatever the search put
// between two words becomes one gap: noise if it holds speech, a pause if the
// transcript allows one there, and otherwise a part of its neighbours.

import (
	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/text/transcript"
)

// namedSilence reports whether a segment is a silence that the transcript names.
func (s *Aligner) namedSilence(segment alignment.Segment) bool {
	return segment.InWord() && s.Quiet(segment.Word)
}

// Tidy returns the path of a whole recording with its gaps settled.
func (s *Aligner) Tidy(path []alignment.Segment, f Frames) []alignment.Segment {
	kept, _ := s.tidy(path, f, true)
	return kept
}

// tidy returns the path with its gaps settled, and the long pauses that had to
// be given to phones. open says that a pause at the very start is always allowed.
func (s *Aligner) tidy(path []alignment.Segment, f Frames, open bool) (kept []alignment.Segment, covered []Stretch) {
	path = s.trimUnknownSpeech(path, f)
	kept = make([]alignment.Segment, 0, len(path))
	for i := 0; i < len(path); {
		if path[i].InWord() {
			kept, i = append(kept, path[i]), i+1
			continue
		}
		word, start, speech := path[i].Word, path[i].Start, 0
		for ; i < len(path) && !path[i].InWord(); i++ {
			if path[i].Phone == s.Graph.Noise {
				speech += f.countSpeech(path[i].Start, path[i].End)
			}
		}
		var before, after *alignment.Segment
		if len(kept) > 0 {
			before = &kept[len(kept)-1]
		}
		if i < len(path) {
			after = &path[i]
		}
		phone, end := s.Graph.Pause, path[i-1].End
		from, to := end, start // what is left once named silences have had their share
		if speech >= s.Model.FrontEnd.WholeFrames(LeastNoiseSeconds) {
			phone = s.Graph.Noise
			from, to = speechWithin(f, start, end)
		}
		if before != nil && s.namedSilence(*before) {
			before.End, start = from, from
		}
		if after != nil && s.namedSilence(*after) {
			end = max(to, start)
			after.Start = end
		}
		silence := end - start
		if word < len(s.Entries) && s.Entries[word].Kind.IsMark() {
			silence -= speech // what the mark gave up is its neighbours'
		}
		switch {
		case start == end:
		case phone == s.Graph.Noise, after == nil, before == nil && open, s.allowsPause(before, after.Word, silence):
			kept = append(kept, gap(phone, word, start, end))
		default:
			if end-start >= s.Model.FrontEnd.WholeFrames(longPauseSeconds) {
				covered = append(covered, Stretch{start, end})
			}
			s.closeGap(before, after, start, f)
		}
	}
	for i, segment := range kept {
		kept[i].Score = s.Score(segment, f)
	}
	return kept, covered
}

// allowsPause reports whether a pause of some frames may stand before a word.
func (s *Aligner) allowsPause(before *alignment.Segment, word, frames int) bool {
	if before != nil && !s.OnlyMarks(before.Word+1, word) {
		return true // what was skipped may have had one
	}
	return s.Graph.Words[word].PauseCost != script.NoPause.Cost && frames >= s.Model.FrontEnd.WholeFrames(s.Entries[word].Pause.Shortest)
}

// closeGap shares the frames from start up to after between the two phones, as they fit best.
func (s *Aligner) closeGap(before, after *alignment.Segment, start int, f Frames) {
	split := start
	if before != nil && after.Start-start >= s.Model.FrontEnd.WholeFrames(script.PlainPause.Shortest) {
		split = after.Start // too long for a closure, and this way every start is right
	} else if before != nil {
		closing, opening := s.Graph.Phones[before.Phone].Columns[2], s.Graph.Phones[after.Phone].Columns[0]
		var gain, most float32
		for t := start; t < after.Start; t++ {
			gain += f.Sum(closing, t, t+1) - f.Sum(opening, t, t+1)
			if gain > most {
				most, split = gain, t+1
			}
		}
	}
	if before != nil {
		before.End = split
	}
	after.Start = split
}

// trimUnknownSpeech takes the silence from around each mark, and each word that has
// no pronunciation, which the search scores as noise and so lets swallow it.
func (s *Aligner) trimUnknownSpeech(path []alignment.Segment, f Frames) []alignment.Segment {
	trimmed := make([]alignment.Segment, 0, len(path))
	for _, segment := range path {
		start, end := segment.Start, segment.End
		if segment.InWord() && segment.Phone == s.Graph.Noise && len(s.Graph.Words[segment.Word].Pronunciations[segment.Pronunciation]) == 1 {
			if s.isSilentMark(segment, f) {
				trimmed = append(trimmed, gap(s.Graph.Noise, segment.Word, start, end))
				continue
			}
			if from, to := speechWithin(f, start, end); from < to {
				segment.Start, segment.End = from, to
			}
		}
		if start < segment.Start {
			trimmed = append(trimmed, gap(s.Graph.Pause, segment.Word, start, segment.Start))
		}
		trimmed = append(trimmed, segment)
		if segment.End < end {
			trimmed = append(trimmed, gap(s.Graph.Pause, segment.Word+1, segment.End, end))
		}
	}
	return trimmed
}

// isSilentMark reports a segment of any sound, for a mark, that holds too little. A note
// must hold more than the slurred edge of a word; a placeholder says that there is speech.
func (s *Aligner) isSilentMark(segment alignment.Segment, f Frames) bool {
	kind, least := s.Entries[segment.Word].Kind, leastMarkSeconds
	if kind == transcript.Placeholder {
		least = leastSpeechSeconds
	}
	return kind.IsMark() && f.countSpeech(segment.Start, segment.End) < s.Model.FrontEnd.WholeFrames(least)
}
