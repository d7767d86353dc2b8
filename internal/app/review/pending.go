package review

// Text that is typed and not aligned yet. It is an edit of a known text, its base,
// so it is merged with what Praat, another tab or Undo has made of that since.

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/textfile"
)

// passage is a text for what a tier says between two times. With a Tier of -1, it is for the whole transcript.
type passage struct {
	Tier int     `json:"tier"`
	At   float64 `json:"at"`
	To   float64 `json:"to"`
	Text string  `json:"text"`
	Base string  `json:"base"`
}

var errOtherPending = refusal{http.StatusConflict, "text for another passage is pending, perhaps from another tab; align or discard that first"}

// pendingAfter returns the pending text with an edit's typing in it.
func (r record) pendingAfter(e edit) (passage, error) {
	p := passage{Tier: e.Tier, At: e.At, To: e.To, Text: e.Text}
	switch old := r.Pending; {
	case e.Base == nil && old != nil && same(old.At, p.At) && same(old.To, p.To) && (old.Tier == p.Tier || old.Tier < 0):
		// Without a base, a text for the pending passage is taken to go on from it, as typed or as merged since.
		p.Tier, p.Base = old.Tier, old.Base
		if now, err := r.rebased(*old, false); err == nil && now.Text == p.Text {
			p.Base = now.Base
		}
	case e.Base == nil:
		p.Base = r.current().textOf(p)
	case old == nil:
		p.Base = *e.Base
	case old.Tier >= 0 && p.Tier >= 0 && (old.Tier != p.Tier || old.At >= p.To || old.To <= p.At):
		return p, errOtherPending
	default:
		p, _ = r.rebased(*old, false) // a clash is told when it is aligned
		text, err := merge(*e.Base, e.Text, p.Text, e.Mine)
		p.Text = text
		return p, err
	}
	return p, nil
}

// rebased returns a passage as an edit of the current text, or as it is if the two clash.
func (r record) rebased(p passage, mine bool) (passage, error) {
	now := r.current().textOf(p)
	// What was typed for want of a transcript is no change to one that came later.
	text, err := merge(p.Base, p.Text, now, mine || p.Base == "" && r.followsTranscript())
	if err == nil {
		p.Base, p.Text = now, text
	}
	return p, err
}

func (f *file) keepPending(e edit) error {
	r := f.record
	p, err := r.pendingAfter(e)
	if err != nil {
		return err
	}
	r.Pending = &p
	if now, err := r.rebased(p, false); err == nil && strings.TrimSpace(now.Text) == strings.TrimSpace(now.Base) {
		r.Pending = nil
	}
	return f.store(r)
}

var fieldPattern = textfile.Pattern(`\s+\S+`)

// fieldsOf parts a text into words, each with the space before it.
func fieldsOf(text string) []string {
	return fieldPattern().FindAllString(" "+strings.TrimSpace(text), -1)
}

func keysOf(fields []string) (keys []string) {
	for _, field := range fields {
		keys = append(keys, wordKey(field))
	}
	return keys
}

// merge makes in theirs the changes that lead from base to mine. Where both
// have changed a word, each in their own way, it fails unless mine is to win.
func merge(base, mine, theirs string, mineWins bool) (string, error) {
	old, own, other := fieldsOf(base), fieldsOf(mine), fieldsOf(theirs)
	if slices.Equal(old, other) || slices.Equal(own, other) {
		return mine, nil
	} else if slices.Equal(old, own) {
		return theirs, nil
	}
	// A word that has only lost its punctuation, as in a TextGrid, is still there.
	inOther := match.Equal(keysOf(old), keysOf(other))
	var merged []string
	from, ownFrom, done := 0, 0, 0
	for to, ownTo := range append(match.Equal(old, own), len(own)) {
		if ownTo < 0 {
			continue
		}
		if typed := own[ownFrom:ownTo]; from < to || len(typed) > 0 {
			start, end, isIntact := placeOf(inOther, from, to, len(other))
			start, end = max(start, done), max(end, done)
			if isDone := slices.Equal(keysOf(other[start:end]), keysOf(typed)); !isIntact && !isDone && !mineWins {
				shown := func(fields []string) string { return strings.TrimSpace(strings.Join(fields, "")) }
				return mine, refusal{http.StatusConflict, fmt.Sprintf("where you typed “%.60s”, the text was changed elsewhere to “%.60s”; keep your words, or discard them",
					shown(typed), shown(other[start:end]))}
			}
			merged, done = slices.Concat(merged, other[done:start], typed), end
		}
		from, ownFrom = to+1, ownTo+1
	}
	return strings.TrimSpace(strings.Join(append(merged, other[done:]...), "")), nil
}

// placeOf returns what has become of the words from one position to another, given
// their partners in a text of some length, and whether they are still as they were.
func placeOf(partners []int, from, to, length int) (start, end int, isIntact bool) {
	if from < to && !slices.Contains(partners[from:to], -1) && partners[to-1]-partners[from] == to-1-from {
		return partners[from], partners[to-1] + 1, true
	}
	end = length
	for i, partner := range partners {
		if partner >= 0 && i < from {
			start = partner + 1
		} else if partner >= 0 && i >= to {
			end = min(end, partner)
		}
	}
	// An insertion needs only one of its neighbours.
	hasLeft, hasRight := from == 0 || partners[from-1] >= 0, to == len(partners) || partners[to] >= 0
	if from == to && hasLeft && !hasRight {
		end = start
	} else if from == to && hasRight && !hasLeft {
		start = end
	}
	return start, end, from == to && start == end
}
