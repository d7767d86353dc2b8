package review

// Warnings after a correction of the text. They name no speaker, so each is
// taken to be of whoever speaks around its time.

import (
	"slices"

	"github.com/taualign/taualign/annotation"
)

// speechIn returns for how many seconds of a stretch a lane speaks.
func (v *version) speechIn(l lane, stretch interval) (seconds float64) {
	for _, p := range only(cut(v.phonesOf(l), stretch.Start, stretch.End), spoken) {
		seconds += p.End - p.Start
	}
	return seconds
}

// othersSpeechIn adds up the speech of all lanes but one.
func (v *version) othersSpeechIn(l lane, stretch interval) (seconds float64) {
	for _, other := range v.lanes() {
		if other != l {
			seconds += v.speechIn(other, stretch)
		}
	}
	return seconds
}

// takeWarnings replaces a lane's warnings in a passage by those of a fresh alignment of it.
func (v *version) takeWarnings(l lane, fresh *version) {
	isOthers := func(w annotation.Warning) bool {
		stretch := interval{Start: w.Start - marginSeconds, End: w.End + marginSeconds}
		return v.othersSpeechIn(l, stretch) > v.speechIn(l, stretch)
	}
	v.Warnings = slices.DeleteFunc(slices.Clone(v.Warnings), func(w annotation.Warning) bool {
		isInside := w.Start >= fresh.Start-sameSeconds && w.End <= fresh.Duration+sameSeconds
		return isInside && w.Kind != annotation.AudioFault && w.Kind != annotation.Overlap && !isOthers(w)
	})
	for _, w := range fresh.Warnings {
		if w.Kind != annotation.Untranscribed || !isOthers(w) {
			v.Warnings = append(v.Warnings, w)
		}
	}
}
