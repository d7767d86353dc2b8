package g2p

import (
	"slices"

	"github.com/taualign/taualign/internal/text/match"
)

// A Score tallies guesses against a dictionary's pronunciations, stress aside.
type Score struct {
	Words       int
	WrongWords  int // the first guess is none of the word's pronunciations
	MissedWords int // no guess is
	Phones      int // in the pronunciation nearest to each first guess
	PhoneErrors int // insertions, deletions and substitutions against it
}

// Add counts one word, which has at least one true pronunciation.
func (s *Score) Add(guesses, truths [][]string) {
	var first []string
	if len(guesses) > 0 {
		first = guesses[0]
	}
	nearest := slices.MinFunc(truths, func(a, b []string) int { return editDistance(first, a) - editDistance(first, b) })
	errors := editDistance(first, nearest)
	s.Words++
	s.Phones += len(nearest)
	s.PhoneErrors += errors
	s.WrongWords += min(errors, 1)
	for _, guess := range guesses {
		if slices.ContainsFunc(truths, func(truth []string) bool { return editDistance(guess, truth) == 0 }) {
			return
		}
	}
	s.MissedWords++
}

func editDistance(a, b []string) int { return match.Distance(withoutStress(a), withoutStress(b)) }

func withoutStress(phones []string) (plain []string) {
	for _, p := range phones {
		plain = append(plain, unstressed(p))
	}
	return plain
}
