package review

// Loose edges: boundaries of words that lie inside a phone, as when one tier
// alone was edited in Praat. They carry their own pins.

import (
	"errors"
	"slices"
)

// looseEdge returns the position of the word that starts at a time when no phone does, or -1.
func (s *sheet) looseEdge(l lane, time float64) int {
	if boundaryAt(s.phonesOf(l), time) >= 0 {
		return -1
	}
	return boundaryAt(s.wordsOf(l), time)
}

// editLooseEdge moves, pins or unpins the start of word w. Moved onto a phone's
// boundary, it is that boundary again; unpinned, it goes to the nearest.
func (s *sheet) editLooseEdge(l lane, w int, e edit) error {
	words, phones := s.wordsOf(l), s.phonesOf(l)
	to := words[w].Start
	if e.Action == "move" {
		to = roundTime(e.To)
	} else if e.Action == "unpin" && !e.Alone {
		to = phones[nearest(phones, to)].Start
	}
	if min(to-words[w-1].Start, words[w].End-to) > leastSeconds-sameSeconds {
		setStart(words, w, to)
	} else if e.Action == "move" {
		return errors.New("a word's boundary cannot pass the next one")
	}
	words[w].Pinned = e.Action != "unpin"
	if i := boundaryAt(phones, words[w].Start); i >= 0 {
		phones[i].Pinned = phones[i].Pinned || words[w].Pinned
		words[w].Pinned = false
	}
	return nil
}

// heldPhones returns a copy of a lane's phones in which those with a pinned
// loose edge are pinned at both ends, so that realigning leaves it in its phone.
// release takes those pins off again.
func (s *sheet) heldPhones(l lane) (phones []span, release func([]span)) {
	phones = slices.Clone(s.phonesOf(l))
	var held []int
	for _, word := range s.wordsOf(l) {
		if !word.Pinned || boundaryAt(phones, word.Start) >= 0 {
			continue
		}
		inside := spanAt(phones, word.Start)
		for i := inside; i < min(inside+2, len(phones)); i++ {
			if !phones[i].Pinned {
				phones[i].Pinned = true
				held = append(held, i)
			}
		}
	}
	return phones, func(phones []span) {
		for _, i := range held {
			phones[i].Pinned = false
		}
	}
}
