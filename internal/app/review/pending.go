package review

// Text that is typed and not aligned yet. It is an edit of a known text, its base,
// so it is merged with what Praat, another tab or Undo has made of that since.

import (
	"context"
	"fmt"
	"net/http"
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
	// Clash tells the page why it cannot be merged with what was changed since.
	Clash string `json:"clash,omitempty"`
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

// alignText aligns the pending text, with what an edit has typed since.
func (f *file) alignText(ctx context.Context, e edit) (note string, err error) {
	r, v := f.record, f.record.current()
	p, err := r.pendingAfter(e)
	if err == nil {
		p, err = r.rebased(p, e.Mine)
	}
	if err == nil {
		v, note, err = f.withText(ctx, v, p, e.Alone || v.Foreign || r.Saved.Checked)
	}
	if err != nil {
		return "", err
	}
	r.Pending = nil
	return note, f.commit(r, v)
}

var fieldPattern = textfile.Pattern(`\s+\S+`)

// slotsOf tells what a text has made of a base: slot 2i+1 has what stands for
// word i, and slot 2i what was put in before it. Each word has the space before it.
func slotsOf(base, text string) []string {
	old, own := mapped(strings.Fields(base), wordKey), fieldPattern().FindAllString(" "+text, -1)
	keys, slots, at := mapped(own, wordKey), make([]string, 2*len(old)+1), 0
	costs := match.Costs{Gap: 2, Near: func(i int) int { return i * len(old) / len(own) }, Pair: func(i, j int) int {
		if keys[i] == old[j] {
			return 0
		}
		return 3
	}}
	for i, partner := range match.Partners(len(own), len(old), costs) {
		if partner >= 0 {
			slots[2*partner+1], at = own[i], 2*partner+2
		} else {
			slots[at] += own[i]
		}
	}
	return slots
}

// merge makes in theirs the changes that lead from base to mine. Where both
// have changed a word, each in their own way, it fails unless mine is to win.
func merge(base, mine, theirs string, mineWins bool) (string, error) {
	if strings.TrimSpace(base) == strings.TrimSpace(theirs) {
		return mine, nil
	} else if mine == base {
		return theirs, nil
	}
	old, own, merged := slotsOf(base, base), slotsOf(base, mine), slotsOf(base, theirs)
	for i, other := range merged {
		if own[i] == old[i] {
			continue
		}
		// A word that has only lost its punctuation, as in a TextGrid, is still there.
		if key := wordKey(other); key != wordKey(old[i]) && key != wordKey(own[i]) && !mineWins {
			return mine, refusal{http.StatusConflict, fmt.Sprintf("where you typed “%.60s”, the text was changed elsewhere to “%.60s”; keep your words, or discard them", oneLine(own[i]), oneLine(other))}
		}
		merged[i] = own[i]
	}
	return strings.TrimSpace(strings.Join(merged, "")), nil
}
