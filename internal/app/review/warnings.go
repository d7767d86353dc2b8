package review

// Warnings after a correction of the text. They name no speaker, so each is
// taken to be of whoever speaks around its time.

import (
	"slices"

	"github.com/taualign/taualign/annotation"
)

// speechIn returns for how many seconds of a stretch a lane speaks.
func (s *sheet) speechIn(l lane, stretch span) (seconds float64) {
	for _, p := range spokenOnly(cut(s.phonesOf(l), stretch.Start, stretch.End)) {
		seconds += p.End - p.Start
	}
	return seconds
}

// othersSpeechIn adds up the speech of all lanes but one.
func (s *sheet) othersSpeechIn(l lane, stretch span) (seconds float64) {
	for _, other := range s.lanes() {
		if other != l {
			seconds += s.speechIn(other, stretch)
		}
	}
	return seconds
}

// takeWarnings replaces a lane's warnings in a passage by those of a fresh alignment of it.
func (s *sheet) takeWarnings(l lane, fresh *sheet) {
	phones, opinion := s.phonesOf(l), fresh.sortedBoundaries()
	for i := range s.mismatches(l) {
		// What the wrong text made doubtful may be sure now.
		if p := phones[i]; hasBoundary(opinion, p.Start, agreeSeconds) && !p.Pinned {
			phones[i].Confidence = opinion[nearest(opinion, p.Start)].Confidence
		}
	}
	isOthers := func(w annotation.Warning) bool {
		stretch := span{Start: w.Start - marginSeconds, End: w.End + marginSeconds}
		return s.othersSpeechIn(l, stretch) > s.speechIn(l, stretch)
	}
	s.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w annotation.Warning) bool {
		isInside := w.Start >= fresh.Start-sameSeconds && w.End <= fresh.Duration+sameSeconds
		return isInside && w.Kind != annotation.AudioFault && w.Kind != annotation.Overlap && !isOthers(w)
	})
	for _, w := range fresh.Warnings {
		if w.Kind != annotation.Untranscribed || !isOthers(w) {
			s.Warnings = append(s.Warnings, w)
		}
	}
}
