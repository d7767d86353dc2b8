package review

// Carrying a correction of the text into sentences or lines, which have the text
// as it was first typed. It is a three-way merge of their tokens, those that the
// transcript box showed, and those that it has now.

import (
	"slices"
	"strings"
	"unicode"
)

// token is a word of a sentence, as typed.
type token struct {
	span
	sentence int
}

// tokensOf parts a text at its spaces, and spreads the parts evenly over a stretch.
func tokensOf(text string, start, end float64) []span {
	fields := strings.Fields(text)
	tokens, step := make([]span, len(fields)), (end-start)/float64(len(fields))
	for i, field := range fields {
		tokens[i] = span{Label: field, Start: start + step*float64(i), End: start + step*float64(i+1)}
	}
	return tokens
}

// timedTokens gives each token of a passage's text the time of its word, or else of the token before.
func (c *comparison) timedTokens(text string, words []span) []span {
	tokens := tokensOf(text, c.At, c.To)
	pairs := commonSubsequence(words, tokens, wordKey)
	for i := range tokens {
		if len(pairs) > 0 && pairs[0].fresh == i {
			tokens[i].Start, tokens[i].End = words[pairs[0].old].Start, words[pairs[0].old].End
			pairs = pairs[1:]
		} else if i > 0 {
			tokens[i].Start, tokens[i].End = tokens[i-1].Start, tokens[i-1].End
		}
	}
	return tokens
}

// sentencesAfter returns sentences with the corrected text, from their first word
// to their last. A tier that does not say the words, such as a translation, keeps its labels.
func (c *comparison) sentencesAfter(sentences, oldWords, words []span) []span {
	from := spanAt(sentences, c.At+sameSeconds)
	to := from
	for to < len(sentences) && sentences[to].Start < c.To-sameSeconds {
		to++
	}
	part := slices.Clone(sentences[from:to])
	if len(part) == 0 {
		return sentences
	}
	labels := c.mergedLabels(part, words)
	extents := make([]span, len(part))
	for _, word := range words {
		if !c.holds(word) && overlap(part[closest(part, word)], word) <= 0 {
			continue
		}
		extent := &extents[closest(part, word)]
		if extent.End == 0 {
			extent.Start = word.Start
		}
		extent.End = word.End
	}
	for i, extent := range extents {
		p := &part[i]
		p.Label = labels[i]
		// An edge that someone put in a pause stays, while it is outside the words.
		if extent.End > 0 && (boundaryAt(oldWords, p.Start) >= 0 || extent.Start < p.Start) {
			p.Start = extent.Start
		}
		if extent.End > 0 && (endingAt(oldWords, p.End) >= 0 || extent.End > p.End) {
			p.End = extent.End
		}
	}
	return slices.Concat(sentences[:from], labelledOnly(part), sentences[to:])
}

// closest returns the position of the span that shares most time with another, or is nearest to it.
func closest(spans []span, p span) (best int) {
	for i := range spans {
		if overlap(spans[i], p) > overlap(spans[best], p) {
			best = i
		}
	}
	return best
}

// mergedLabels returns the label of each sentence after the correction.
func (c *comparison) mergedLabels(sentences, words []span) []string {
	var own []token
	var plain []span
	labels := make([]string, len(sentences))
	for i, sentence := range sentences {
		labels[i] = sentence.Label
		for _, p := range tokensOf(sentence.Label, sentence.Start, sentence.End) {
			own = append(own, token{p, i})
			plain = append(plain, p)
		}
	}
	shown := c.timedTokens(c.oldText, c.old)
	if len(shown)*len(own) > maxComparisons {
		return labels
	}
	inSentences := commonSubsequence(shown, plain, wordKey)
	if 2*len(inSentences) <= min(len(shown), len(own)) {
		return labels
	}
	typed := c.timedTokens(c.Text, slices.DeleteFunc(slices.Clone(words), func(p span) bool { return !c.holds(p) }))
	merged := mergeTokens(own, shown, typed, inSentences, sentences)
	for i, sentence := range sentences {
		var fields []string
		for _, t := range merged {
			if t.sentence == i {
				fields = append(fields, t.Label)
			}
		}
		if !slices.Equal(fields, strings.Fields(sentence.Label)) {
			labels[i] = strings.Join(fields, " ")
		}
	}
	return labels
}

// mergeTokens makes in the sentences' own tokens the changes that lead from shown to typed.
func mergeTokens(own []token, shown, typed []span, inSentences []pair, sentences []span) (merged []token) {
	placeOf := map[int]int{len(shown): inSentences[len(inSentences)-1].fresh + 1}
	for _, p := range inSentences {
		placeOf[p.old] = p.fresh
	}
	done := inSentences[0].fresh
	merged = slices.Clone(own[:done])
	last := pair{-1, -1}
	for _, p := range append(commonSubsequence(shown, typed, strings.TrimSpace), pair{len(shown), len(typed)}) {
		place, ok := placeOf[p.old]
		if !ok {
			continue
		}
		was, now := shown[last.old+1:p.old], typed[last.fresh+1:p.fresh]
		if slices.EqualFunc(was, now, func(a, b span) bool { return a.Label == b.Label }) {
			merged = append(merged, own[done:place]...)
		} else {
			for _, word := range now {
				merged = append(merged, token{word, closest(sentences, word)})
			}
			// Punctuation that the box did not show was not deleted.
			if end := len(merged) - 1; end >= 0 && place > done && len(was) > 0 && closing(was[len(was)-1].Label)+closing(merged[end].Label) == "" {
				merged[end].Label += closing(own[place-1].Label)
			}
		}
		last, done = p, place
		if p.old < len(shown) {
			merged = append(merged, own[place])
			done++
		}
	}
	return append(merged, own[done:]...)
}

// closing returns the punctuation at the end of a token.
func closing(token string) string { return token[len(strings.TrimRightFunc(token, unicode.IsPunct)):] }
