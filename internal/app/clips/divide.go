package clips

// Dividing a reading into clips of a chosen length: the division that keeps the
// most sound speech, less a cost for each cut.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
)

// What each end of a clip costs, in the seconds of speech that it must save.
const (
	passageCut = -0.05 // so that sentences stay apart where their lengths allow
	clauseCut  = 0.15
	bareCut    = 0.5
	// joinedCut is added where no pause parts the words, and falls to nothing at clearPauseSeconds.
	joinedCut, clearPauseSeconds = 0.75, 0.25
	// warnedShare of its speech is what a clip with a warning is worth: somebody has to correct it.
	warnedShare = 0.3
)

// Length is the least and the most seconds of a clip.
type Length struct{ Min, Max float64 }

// ParseLength reads "2-15".
func ParseLength(text string) (l Length, err error) {
	const mostSeconds = 600
	least, most, _ := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	if l.Min, err = strconv.ParseFloat(strings.TrimSpace(least), 64); err == nil {
		l.Max, err = strconv.ParseFloat(strings.TrimSpace(most), 64)
	}
	if err != nil || !(l.Min >= 0 && l.Min < l.Max && l.Max <= mostSeconds) {
		return Length{}, fmt.Errorf("%q is not a range of seconds up to %d; write it as 2-15", text, mostSeconds)
	}
	return l, nil
}

func (r *reading) divide(l Length) (clips []clip) {
	const slack = 0.001 // for rounding to samples
	type division struct {
		worth float64
		from  int // where its last clip starts; -1 if its last word is left out
	}
	n := len(r.words)
	parted, costs := make([]bool, n), make([]float64, n+1)
	for i := 1; i < n; i++ {
		parted[i], costs[i] = r.mustPart(r.words[i-1], r.words[i]), r.cutCost(r.words[i-1], r.words[i])
	}
	best := make([]division, n+1)
	for to := 1; to <= n; to++ {
		best[to] = division{best[to-1].worth, -1}
		seconds, share, last := 0.0, 1.0, r.words[to-1]
		for from := to - 1; from >= 0 && !last.Skipped; from-- {
			w := r.words[from]
			if seconds += w.End - w.Start; w.Skipped || len(w.warnings) > 0 {
				share = warnedShare
			}
			if !w.Skipped {
				start, end := r.widen(w.Start, last.End)
				if end-start > l.Max-slack {
					break
				}
				if worth := best[from].worth + share*seconds - costs[from] - costs[to]; end-start >= l.Min+slack && worth > best[to].worth {
					best[to] = division{worth, from}
				}
			}
			if parted[from] {
				break
			}
		}
	}
	for to := n; to > 0; to-- {
		if from := best[to].from; from >= 0 {
			clips = append(clips, r.clipOf(r.words[from:to], r.words[from].Start, r.words[to-1].End))
			to = from + 1
		}
	}
	slices.Reverse(clips)
	return clips
}

// mustPart reports whether a clip of two neighbours would hold another voice, or a sound that is no word.
func (r *reading) mustPart(a, b word) bool {
	if a.Speaker != b.Speaker || b.End < a.Start && !a.Skipped && !b.Skipped {
		return true
	}
	return slices.ContainsFunc(r.strays, func(i annotation.Interval) bool { return i.Start < b.End && i.End > a.Start })
}

func (r *reading) cutCost(a, b word) float64 {
	cost := bareCut
	if a.passage != b.passage {
		cost = passageCut
	} else if _, after, _ := strings.Cut(a.Text, a.Label); strings.ContainsFunc(after+r.between(a, b), isClauseMark) {
		cost = clauseCut
	}
	if a.Skipped || b.Skipped { // its own times say nothing of a pause
		return cost + joinedCut/2
	}
	return cost + joinedCut*min(max(1-(b.Start-a.End)/clearPauseSeconds, 0), 1)
}

// isClauseMark leaves out the hyphen and the full stop, which inside a sentence belong to a word.
func isClauseMark(c rune) bool { return unicode.IsPunct(c) && c != '-' && c != '.' }
