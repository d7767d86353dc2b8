package judge

// The warnings about the match, each a threshold on the verdicts.

import (
	"fmt"
	"strings"

	"github.com/taualign/taualign/annotation"
)

const (
	// Even is the probability under which a claim is more likely false than true.
	Even = 0.5
	// believed is that over which a text is taken for right. The judge is taught to expect far more wrong ones than users have.
	believed = 0.9
	// unlikely is that under which a word, or a passage, is worth a warning.
	unlikely = 0.25
	// lost is the confidence of a word that may be anywhere.
	lost = 0.01
	// leastUnspoilt is the share of boundaries under which the audio is hard.
	leastUnspoilt = 0.8
	// Fewer phones than leastPassage are no passage, and say little of the audio.
	leastPassage = 12
	// A language must match so many times as well as the one preferred to
	// take its place, and as one that was asked for to raise a doubt of it.
	Overruling, Doubting = 1.2, 1.5
)

// Word is a word that was placed, or a phone where there are no words.
type Word struct {
	Label      string
	Start, End float64
	// Verdicts are those on its phones.
	Verdicts []Verdict
	// IsPhone spares it a warning of its own, which most sentences would get.
	IsPhone bool
}

// Rate writes the verdicts into the word's interval.
func (w Word) Rate(word *annotation.Interval) {
	word.Confidence, word.Fit = w.Verdicts[0][StartRight]*w.Verdicts[len(w.Verdicts)-1][EndRight], w.Verdicts[0][WordSaid]
}

// Gives reports whether a warning is of a kind that [Warnings] gives.
func Gives(w annotation.Warning) bool {
	return w.Kind == annotation.Mismatch || w.Kind == annotation.WrongWord || w.Kind == annotation.HardAudio
}

func phonesIn(words []Word) (count int) {
	for _, w := range words {
		count += len(w.Verdicts)
	}
	return count
}

// mean is that of a claim's probability over the phones of some words.
func mean(claim int, words ...Word) (total float64) {
	for _, w := range words {
		for _, v := range w.Verdicts {
			total += v[claim]
		}
	}
	return total / float64(max(phonesIn(words), 1))
}

// SetMatch rates a whole text of some length, of which these words were placed.
func SetMatch(a *annotation.Annotation, words []Word, length int) {
	a.Match = mean(TextRight, words...) * float64(len(words)) / float64(max(length, 1))
	a.LanguageMatch = a.Match * mean(LanguageRight, words...)
}

// Confidence is that of a whole document: the mean of its phones', less the shares of its text and speech that have no partner.
func Confidence(a *annotation.Annotation) float64 {
	var total, phones, explained, unexplained, labels, found float64
	for _, tier := range a.Tiers {
		for _, i := range tier.Intervals {
			if tier.Level == annotation.PhoneTier && !i.Skipped && i.Label != "" {
				total, phones, explained = total+i.Confidence, phones+1, explained+i.End-i.Start
			}
			if tier.Level == annotation.WordTier || tier.Level == annotation.PhoneTier && a.Input == annotation.Phones {
				labels, found = labels+1, found+float64(flag(!i.Skipped))
			}
		}
	}
	for _, w := range a.Warnings {
		if w.Kind == annotation.Untranscribed {
			unexplained += w.End - w.Start
		}
	}
	if explained == 0 {
		return 0
	}
	return total / phones * max(found, 1) / max(labels, 1) * explained / (explained + unexplained)
}

// Warnings takes the words of a recording of some seconds, in order. It may
// recommend a model that hears better, unless that is "".
func Warnings(words []Word, seconds float64, betterModel string) (warnings []annotation.Warning) {
	if len(words) == 0 {
		return nil
	}
	warn := func(kind string, start, end float64, format string, values ...any) {
		warnings = append(warnings, annotation.Warning{Kind: kind, Start: start, End: end, Message: fmt.Sprintf(format, values...)})
	}
	remedy := ""
	if betterModel != "" {
		remedy = "; --model " + betterModel + " hears better in noise, music and echo"
	}
	switch {
	case mean(TextRight, words...) < Even:
		warn(annotation.Mismatch, 0, seconds, "the transcript does not match the audio, so these times are unreliable; check that the two belong together, and the language%s", remedy)
		return warnings
	case mean(Unspoilt, words...) < leastUnspoilt && phonesIn(words) >= leastPassage:
		warn(annotation.HardAudio, 0, seconds, "the speech is hard to hear, so many times are inexact; go by the confidences%s", remedy)
	}
	isWrong := func(w Word) bool {
		first, last := w.Verdicts[0], w.Verdicts[len(w.Verdicts)-1]
		return !w.IsPhone && (first[WordSaid] < unlikely || first[StartRight]*last[EndRight] < lost)
	}
	for len(words) > 0 {
		run := leading(words, func(w Word) bool { return mean(TextRight, w) < Even })
		if phonesIn(run) >= leastPassage && mean(TextRight, run...) < unlikely {
			warn(annotation.Mismatch, run[0].Start, run[len(run)-1].End, "%s does not match the audio here, so its times are unreliable; check this passage of the transcript", quote(run))
		} else if run = leading(words, isWrong); len(run) > 0 {
			warn(annotation.WrongWord, run[0].Start, run[len(run)-1].End, "%s does not sound like what was said; listen, and correct the transcript or the pronunciation", quote(run))
		}
		words = words[max(len(run), 1):]
	}
	return warnings
}

func leading(words []Word, belongs func(Word) bool) []Word {
	count := 0
	for count < len(words) && belongs(words[count]) {
		count++
	}
	return words[:count]
}

func quote(words []Word) string {
	labels := make([]string, len(words))
	for i, w := range words {
		labels[i] = w.Label
	}
	return fmt.Sprintf("%.80q", strings.Join(labels, " "))
}
