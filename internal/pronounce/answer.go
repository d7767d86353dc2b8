package pronounce

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/transcript"
)

// An Answer is the ways to say one word.
type Answer struct {
	Pronunciations [][]string // likeliest first; none if unknown and unguessable
	Guessed        bool       // from the spelling, since no dictionary or rule covers it
	// Readings says which words the pronunciations are of. It is nil if all are of the word as typed.
	Readings []Reading
}

// A Reading is phones and their words, which are "" for the word as typed.
type Reading struct {
	Words  string
	Phones []string
}

// Unsaid is the words of a token whose meaning its neighbour says, as the 000 of "10 000".
const Unsaid = " "

// Known is the answer for a word that is said as it is typed.
func Known(pronunciations [][]string) Answer { return Answer{Pronunciations: pronunciations} }

// Guessed is the answer that a G2P's pronunciations make.
func Guessed(guesses [][]string) Answer { return Answer{guesses, guesses != nil, nil} }

// Say answers for a word that stands for others. say pronounces one reading, and spells it for people.
func Say(readings []string, say func(reading string) (words string, pronunciations [][]string)) Answer {
	var a Answer
	lists := make([][][]string, len(readings))
	for i, reading := range readings {
		reading, lists[i] = say(reading)
		for _, phones := range lists[i] {
			a.Readings = append(a.Readings, Reading{reading, phones})
		}
	}
	a.Pronunciations = Merge(nil, Interleave(lists...))
	return a
}

// Either offers the pronunciations of each answer in turn.
func Either(answers ...Answer) (either Answer) {
	for _, a := range answers {
		if either.Pronunciations == nil {
			either.Guessed = a.Guessed
		}
		either.Pronunciations = Merge(either.Pronunciations, a.Pronunciations)
		if slices.ContainsFunc(answers, Answer.standsForOthers) {
			either.Readings = append(either.Readings, a.readings("")...)
		}
	}
	return either
}

// readings has one for each pronunciation, with typed for the words of those that are said as typed.
func (a Answer) readings(typed string) []Reading {
	return Map(a.Pronunciations, func(phones []string) Reading { return Reading{cmp.Or(a.WordsOf(phones), typed), phones} })
}

// WordsOf returns the words of the reading nearest to some phones, which a liaison may have changed since.
func (a Answer) WordsOf(phones []string) string {
	// A dictionary may have "Mr" as it is typed, and it is "mister" all the same.
	if at := slices.IndexFunc(a.Readings, func(r Reading) bool { return r.Words != "" && slices.Equal(r.Phones, phones) }); at >= 0 {
		return a.Readings[at].Words
	}
	return Least(a.Readings, func(r Reading) int { return match.Distance(r.Phones, phones) }).Words
}

// inTurn answers for pieces that are said one after another, of which the signs may be silent.
func inTurn(pieces []string, answers []Answer) (whole Answer) {
	slots := make([][]Reading, len(pieces))
	for i, a := range answers {
		if slots[i] = a.readings(pieces[i]); IsSign(pieces[i]) {
			slots[i] = a.readings("")
		}
		whole.Guessed = whole.Guessed || a.Guessed
	}
	readings := product(slots, func(a, b Reading) Reading {
		return Reading{strings.TrimSpace(a.Words + " " + b.Words), slices.Concat(a.Phones, b.Phones)}
	})
	readings = slices.DeleteFunc(readings, func(r Reading) bool { return len(r.Phones) == 0 })
	whole.Pronunciations = Merge(nil, Map(readings, func(r Reading) []string { return r.Phones }))
	if slices.ContainsFunc(answers, Answer.standsForOthers) {
		whole.Readings = readings
	}
	return whole
}

func (a Answer) standsForOthers() bool { return a.Readings != nil }

// Each answers for the words of a text. Those that pose the same question share the first one's answer.
func Each[Q comparable](words []transcript.Token, question func(i int) Q, answer func(transcript.Token, Q) Answer) []Answer {
	known, answers := map[Q]Answer{}, make([]Answer, len(words))
	for i, word := range words {
		q := question(i)
		if _, asked := known[q]; !asked {
			known[q] = answer(word, q)
		}
		answers[i] = known[q]
	}
	return answers
}
