package eval

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// roundingGap is the longest gap, in seconds, that is put down to a file's
// rounding of times and not taken for a pause.
const roundingGap = 0.0015

// symbol is a label in the form in which it is compared.
type symbol struct {
	key   string      // the same for all spellings of one phone or word
	sound phone.Phone // of class Unknown for words
	pause bool
}

// segment is an interval with its symbol.
type segment struct {
	annotation.Interval
	symbol
	gap bool // a pause that no label names
}

var pauseSymbol = symbol{key: "sil", sound: phone.Phone{Class: phone.Silence}, pause: true}

// isPause knows the names that other aligners give to silence too.
func isPause(label string) bool {
	switch strings.ToLower(label) {
	case "<sil>", "[sil]", "!sil", "<eps>", "<s>", "</s>", "<p:>", "<p>", "<sp>", "<silence>", "[silence]", "_", "#", "|":
		return true
	}
	return phone.IsSilence(label)
}

// phoneSegments reads the labels of a phone tier, in whatever notation.
func phoneSegments(intervals []annotation.Interval) []segment {
	symbols := map[string]symbol{}
	var spoken []string
	for _, interval := range intervals {
		if _, seen := symbols[interval.Label]; !seen {
			symbols[interval.Label] = pauseSymbol
			if !isPause(interval.Label) {
				spoken = append(spoken, interval.Label)
			}
		}
	}
	notation := phone.Detect(spoken)
	for _, label := range spoken {
		key, english := phone.English(label, notation)
		if !english {
			key = strings.ToLower(phone.Plain(label, notation))
		}
		sound, _ := phone.Parse(label, notation)
		symbols[label] = symbol{key: key, sound: sound}
	}
	segments := make([]segment, len(intervals))
	for i, interval := range intervals {
		segments[i] = segment{Interval: interval, symbol: symbols[interval.Label]}
	}
	return segments
}

// withGaps adds a pause wherever nothing is labelled between start and end,
// unless a named pause adjoins it.
func withGaps(segments []segment, start, end float64) []segment {
	filled := make([]segment, 0, len(segments)+2)
	covered, afterPause := start, false
	fillTo := func(time float64) {
		if !afterPause && time-covered > roundingGap {
			filled = append(filled, segment{annotation.Interval{Start: covered, End: time}, pauseSymbol, true})
		}
	}
	for _, s := range segments {
		if !s.pause {
			fillTo(s.Start)
		}
		filled = append(filled, s)
		covered, afterPause = max(covered, s.End), s.pause
	}
	fillTo(end)
	return filled
}

// foldedTo39 applies the paper's folding to any notation. Closures become
// silence, and equal neighbours merge.
func foldedTo39(segments []segment) []segment {
	var folded []segment
	for _, s := range segments {
		switch {
		case s.sound.Class == phone.Silence || s.sound.Class == phone.Closure:
			s.symbol = pauseSymbol
		case s.isGlottalStop():
			s.symbol = englishSymbol("t")
		case s.sound.Class == phone.Flap && s.key == "d":
			s.symbol = englishSymbol("dx")
		default:
			if key := phone.Fold39(s.key); key != s.key {
				s.symbol = englishSymbol(key)
			}
		}
		if last := len(folded) - 1; last >= 0 && folded[last].key == s.key {
			folded[last].End = s.End
		} else {
			folded = append(folded, s)
		}
	}
	return folded
}

func englishSymbol(arpabet string) symbol {
	sound, _ := phone.Parse(arpabet, phone.ARPAbet)
	return symbol{key: arpabet, sound: sound}
}

func (s symbol) isGlottalStop() bool {
	return s.sound.Class == phone.Stop && phone.ToIPA(s.key) == "ʔ"
}

// wordSegments reads the labels of a word tier, and leaves out its pauses.
func wordSegments(intervals []annotation.Interval) []segment {
	var segments []segment
	for _, interval := range intervals {
		if !isPause(interval.Label) {
			segments = append(segments, segment{Interval: interval, symbol: symbol{key: wordKey(interval.Label)}})
		}
	}
	return segments
}

// wordKey drops case, punctuation and a pronunciation's number, as in "the(2)".
func wordKey(label string) string {
	if at := strings.IndexByte(label, '('); at > 0 {
		label = label[:at]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(label))
}

func hasConfidences(segments []segment) bool {
	return slices.ContainsFunc(segments, func(s segment) bool { return s.Confidence > 0 })
}
