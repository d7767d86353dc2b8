package tokens

// A TextGrid of words and phones has lost its sentences, and the speakers that
// the text labelled. They are found again by matching its words with the text's.

import (
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Restore gives an alignment the sentences and speakers of its transcript, where
// it has none. It does nothing unless most of the words match, in order.
func Restore(a *annotation.Annotation, text string) {
	tier := a.Tier(annotation.WordTier)
	if tier == nil || len(text) > transcript.MaxBytes {
		return
	}
	var words []*annotation.Interval
	for i, w := range tier.Intervals {
		if w.Label != "" {
			words = append(words, &tier.Intervals[i])
		}
	}
	typed := lexicon.New(lexicon.English()).Parse(text)
	places := matchWords(words, typed)
	if places == nil {
		return
	}
	if !slices.ContainsFunc(words, func(w *annotation.Interval) bool { return w.Speaker != "" }) {
		for i, w := range words {
			w.Speaker = typed.Tokens[places[i]].Speaker
		}
	}
	if len(a.Sentences()) > 0 {
		return
	}
	sentences := annotation.Tier{Name: annotation.SentenceTier}
	for _, s := range typed.Sentences() {
		from, _ := slices.BinarySearch(places, s.From)
		to, _ := slices.BinarySearch(places, s.To)
		if from < to {
			sentence := annotation.Interval{Label: s.Text, Start: words[from].Start, End: words[to-1].End, Speaker: words[from].Speaker}
			sentences.Intervals = append(sentences.Intervals, sentence)
		}
	}
	a.TextTiers = append(a.TextTiers, sentences)
}

// matchWords returns each word's token, or nil if too few match. After a word
// that was corrected or skipped, it finds its place again by a run of three,
// or nearby by a run of two.
func matchWords(words []*annotation.Interval, typed *transcript.Transcript) []int {
	const run, reach, leastShare = 3, 20, 0.75
	var tokens []int
	var texts, labels []string
	for i, t := range typed.Tokens {
		if t.Kind == transcript.Word {
			tokens = append(tokens, i)
			texts = append(texts, t.Text())
		}
	}
	for _, w := range words {
		labels = append(labels, w.Label)
	}
	runAt := func(all []string, i int) (key [run]string) {
		copy(key[:], all[i:])
		return key
	}
	starts := map[[run]string][]int{}
	for i := range texts {
		starts[runAt(texts, i)] = append(starts[runAt(texts, i)], i)
	}
	var places []int
	next, matched := 0, 0
	for i := 0; i < len(labels) && len(tokens) > 0; i++ {
		if next < len(texts) && texts[next] != labels[i] {
			candidates := starts[runAt(labels, i)]
			later, _ := slices.BinarySearch(candidates, next)
			if later < len(candidates) {
				next = candidates[later]
			} else if near := indexOfPair(texts[next:min(next+reach, len(texts))], labels[i:]); near >= 0 {
				next += near
			}
		}
		places = append(places, tokens[min(next, len(tokens)-1)])
		if next < len(texts) && texts[next] == labels[i] {
			next++
			matched++
		}
	}
	if float64(matched) < leastShare*float64(len(labels)) {
		return nil
	}
	return places
}

// indexOfPair finds the first two labels in texts, or returns -1.
func indexOfPair(texts, labels []string) int {
	for i := 0; i+1 < len(texts) && len(labels) > 1; i++ {
		if texts[i] == labels[0] && texts[i+1] == labels[1] {
			return i
		}
	}
	return -1
}
