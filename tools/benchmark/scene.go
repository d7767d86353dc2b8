package main

// A long recording and its words' true starts, and counting those that are found.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/model"
)

// scene is audio at 16 kHz, and its text line by line. A skipped word has no true start, and is not scored.
type scene struct {
	samples []float32
	lines   [][]annotation.Interval
}

func (s scene) clip() *audio.Clip { return &audio.Clip{Samples: s.samples, Rate: features.Rate} }

func joinScenes(parts ...scene) (whole scene) {
	for _, part := range parts {
		offset := whole.clip().Duration()
		whole.lines = append(whole.lines, eachWord(part.lines, func(w *annotation.Interval) {
			w.Start += offset
			w.End += offset
		})...)
		whole.samples = append(whole.samples, part.samples...)
	}
	return whole
}

// eachWord returns a copy of some lines, with each word changed.
func eachWord(lines [][]annotation.Interval, change func(*annotation.Interval)) (changed [][]annotation.Interval) {
	for _, line := range lines {
		line = slices.Clone(line)
		for i := range line {
			change(&line[i])
		}
		changed = append(changed, line)
	}
	return changed
}

func countLetters(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// alignScene calls score with each scored word and those that hold its letters, so that
// no way of parting words is assumed. If the text is refused, they are all skipped.
func (b *bench) alignScene(s scene, language string, score func(truth annotation.Interval, byLetter []annotation.Interval, warnings []annotation.Warning)) {
	var text strings.Builder
	for _, line := range s.lines {
		for _, w := range line {
			text.WriteString(w.Label + " ")
		}
		text.WriteString("\n")
	}
	a, err := b.model.Align(b.ctx, s.clip().Reader(), annotation.Annotation{Text: text.String(), Input: annotation.Words}, model.Options{Language: language})
	if err != nil {
		b.note("One text was refused: %v", err)
		a = words.annotation([]annotation.Interval{{Label: text.String(), Skipped: true}}, 0)
	}
	var byLetter []annotation.Interval
	for _, w := range a.Words() {
		byLetter = append(byLetter, slices.Repeat([]annotation.Interval{w}, countLetters(w.Label))...)
	}
	if len(byLetter) != countLetters(text.String()) {
		b.fail(fmt.Errorf("%d letters went in, and %d came back", countLetters(text.String()), len(byLetter)))
		return
	}
	for _, truth := range slices.Concat(s.lines...) {
		count := countLetters(truth.Label)
		if count > 0 && !truth.Skipped {
			score(truth, byLetter[:count], a.Warnings)
		}
		byLetter = byLetter[count:]
	}
}

// starts counts words. The sure have a confidence of 0.9 or more. The hidden
// are over a second off, with a confidence of 0.5 or more and no warning.
type starts struct{ all, right, sure, sureAndRight, hidden int }

func (b *bench) countStarts(s scene, language string, toleranceMs float64) (n starts) {
	tolerance := toleranceMs / 1000
	b.alignScene(s, language, func(truth annotation.Interval, byLetter []annotation.Interval, warnings []annotation.Warning) {
		n.all++
		w := byLetter[0]
		if w.Skipped {
			return
		}
		off := math.Abs(w.Start - truth.Start)
		if off <= tolerance {
			n.right++
		}
		if w.Confidence >= 0.9 {
			n.sure++
		}
		if w.Confidence >= 0.9 && off <= tolerance {
			n.sureAndRight++
		}
		if off > 1 && w.Confidence >= 0.5 && !slices.ContainsFunc(warnings, func(x annotation.Warning) bool { return x.Start <= w.Start && w.Start <= x.End }) {
			n.hidden++
		}
	})
	return n
}

func startsTable(title string, toleranceMs int) eval.Table {
	return eval.Table{
		Title: title,
		Caption: fmt.Sprintf("Per cent of the right words that start within %d ms; a skipped word is a miss. Sure: a confidence of 0.9 or more. "+
			"Hidden: over a second off, with a confidence of 0.5 or more and no warning.", toleranceMs),
		Header: []string{"Audio and text", "Per cent", "Words", "Sure and right", "Hidden"},
	}
}

func (n starts) share() float64 { return 100 * float64(n.right) / float64(n.all) }

func (n starts) row(name string) []string {
	return []string{name, decimals(n.share())[0], fmt.Sprint(n.all), fmt.Sprintf("%d of %d", n.sureAndRight, n.sure), fmt.Sprint(n.hidden)}
}
