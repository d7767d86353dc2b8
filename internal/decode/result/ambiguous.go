package result

// Words that have nothing to hold them. They may fit well, and yet be a chance
// likeness of some other sound, so their confidences are put under even odds.

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/judge/goodness"
)

const (
	strandedWords  = 2   // may match some other sound by chance
	weakConfidence = 0.1 // is too little to hold a neighbour
	firmConfidence = 0.7 // is enough to hold a piece of a line
	apartSeconds   = 1.0 // between two words of a line leave neither holding the other
)

// A tie is what lies between two placed words.
type tie int

const (
	adjoining tie = iota
	lineEnd
	apart
	weakWord
)

// discountAmbiguous discounts words that are stranded from the rest of their line,
// if they are few or none is firm, and one that its neighbour repeats in a doubted block.
func (r *result) discountAmbiguous(segments []segment) {
	words := slices.DeleteFunc(wordsOf(segments), func(word []segment) bool { return !word[0].InWord() })
	repeats := func(i int) bool {
		return 0 < i && i < len(words) && strings.EqualFold(r.Entries[words[i-1][0].Word].Text, r.Entries[words[i][0].Word].Text)
	}
	first, opening := 0, lineEnd // of the piece at hand
	for i, word := range words {
		if word[0].Doubted && (repeats(i) || repeats(i+1)) {
			discount(word)
		}
		closing := lineEnd
		if i+1 < len(words) {
			closing = r.tieBetween(word, words[i+1])
		}
		if closing == adjoining {
			continue
		}
		piece := words[first : i+1]
		wholeLine := opening == lineEnd && closing == lineEnd
		stranded := opening == apart || closing == apart || opening == weakWord && closing == weakWord
		if stranded && len(piece) <= strandedWords || !wholeLine && !slices.ContainsFunc(piece, isFirm) {
			discount(slices.Concat(piece...))
		}
		first, opening = i+1, closing
	}
}

func (r *result) tieBetween(before, after []segment) tie {
	lineOf := func(word []segment) int { return r.Transcript.Tokens[r.Entries[word[0].Word].Token].Line }
	switch {
	case lineOf(before) != lineOf(after):
		return lineEnd
	case after[0].Onset-before[len(before)-1].Offset >= r.Model.FrontEnd.Frames(apartSeconds):
		return apart
	case isWeak(before) || isWeak(after):
		return weakWord
	}
	return adjoining
}

// isWeak reports a word that is probably another, or elsewhere.
func isWeak(word []segment) bool {
	return word[0].wordFit < goodness.Poor || confidenceOf(word) < weakConfidence
}

func isFirm(word []segment) bool { return confidenceOf(word) >= firmConfidence }

func confidenceOf(word []segment) float64 {
	return word[0].OnsetConfidence * word[len(word)-1].OffsetConfidence
}

func discount(segments []segment) {
	for _, p := range segments {
		p.OnsetConfidence *= engine.AmbiguousConfidence
		p.OffsetConfidence *= engine.AmbiguousConfidence
	}
}
