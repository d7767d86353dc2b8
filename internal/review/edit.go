package review

// The edits that the page can ask for. A boundary or an interval is named by
// its tier and its start, so one that has moved meanwhile is refused, not mistaken.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/corpus"
)

type edit struct {
	Action string  `json:"action"`
	Tier   int     `json:"tier"`
	At     float64 `json:"at"`
	To     float64 `json:"to"`
	Text   string  `json:"text"`
	// Alone keeps a move or an unpinning from realigning anything.
	Alone bool `json:"alone"`
}

var errMoved = refusal{http.StatusConflict, "there is no phone boundary at that time; the file may have been edited in another tab"}

// apply carries out an edit, and returns a note if it went less far than was asked.
func (f *file) apply(ctx context.Context, e edit) (note string, err error) {
	switch e.Action {
	case "undo":
		f.travel(&f.undo, &f.redo)
	case "redo":
		f.travel(&f.redo, &f.undo)
	case "revert":
		err = f.load()
	case "save":
		err = f.save(f.draft, f.record.Checked)
	case "check":
		err = f.save(f.draft, true)
	case "uncheck":
		if r := f.record; r.Checked {
			r.Checked = false
			err = f.writeRecord(r)
		}
	case "move", "pin", "unpin", "label", "split", "join", "text":
		var next *sheet
		if next, note, err = f.edited(ctx, e); err == nil {
			f.commit(next)
		}
	default:
		err = refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q", e.Action)}
	}
	return note, err
}

func (f *file) travel(from, to *[]*sheet) {
	if last := len(*from) - 1; last >= 0 {
		*to, f.draft, *from = append(*to, f.draft), (*from)[last], (*from)[:last]
	}
}

func (f *file) edited(ctx context.Context, e edit) (next *sheet, note string, err error) {
	if e.Action == "text" && !f.aligned() {
		next, err = f.alignedAfresh(ctx, f.server.aligner.Load(), f.draft, corpus.Transcript{Text: e.Text})
		return next, "", err
	}
	l, ok := f.draft.laneOf(e.Tier)
	if !ok {
		return nil, "", errors.New("only the tiers of phones and words can be edited here")
	}
	if e.Action == "text" {
		next, err = f.retranscribed(ctx, f.draft, l, e.At, e.To, e.Text)
		return next, "", err
	}
	next = f.draft.copyOf(l)
	phones, label := next.Tiers[l.phones].Spans, strings.TrimSpace(e.Text)
	i := boundaryAt(phones, e.At)
	switch {
	case e.Tier == l.words && slices.Contains([]string{"label", "split", "join"}, e.Action):
		err = errors.New("to change the words, correct the transcript")
	case strings.ContainsFunc(label, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		err = errors.New("a phone's label has no spaces; give each phone an interval of its own")
	case e.Action == "split":
		err = next.split(l, e.At, label)
	case i < 0:
		err = errMoved
	case e.Action == "label":
		phones[i].Label, phones[i].Typed = label, true
		next.tidyWords(l, i)
	case i == 0:
		err = errors.New("the start of the recording is not a boundary")
	case e.Action == "join":
		err = next.join(l, i)
	case e.Action == "pin":
		phones[i].Pinned = true
	default:
		note, err = f.move(ctx, next, l, i, e)
	}
	if err == nil && len(next.lanes()) < len(f.draft.lanes()) {
		err = errors.New("a tier of phones needs at least one")
	}
	if l.words < 0 && slices.Contains([]string{"label", "split", "join"}, e.Action) {
		next.Text = ""
	}
	return next, note, err
}

// move pins boundary i at a new time, or unpins it and so gives it back to the model.
func (f *file) move(ctx context.Context, s *sheet, l lane, i int, e edit) (note string, err error) {
	before := s.Tiers[l.phones].Spans
	phones := slices.Clone(before)
	if e.Action == "unpin" {
		phones[i].Pinned, phones[i].Confidence = false, 0
	} else if err := push(phones, i, roundTime(e.To), !e.Alone); err != nil {
		return "", err
	}
	if !e.Alone {
		// The user's move stands even if the model cannot follow it.
		settled := slices.Clone(phones)
		if err := f.settle(ctx, before, settled, i); err != nil {
			note = "Done, but not realigned: " + f.server.explain(err)
		} else if !isBroken(tier{Kind: s.Tiers[l.phones].Kind, Spans: settled}) {
			phones = settled
		}
	}
	s.place(l, phones)
	return note, nil
}

// split adds a pinned boundary, with a label for the part after it.
func (s *sheet) split(l lane, time float64, label string) error {
	phones := s.Tiers[l.phones].Spans
	time = roundTime(time)
	i := spanAt(phones, time)
	if i == len(phones) || min(time-phones[i].Start, phones[i].End-time) < leastSeconds {
		return errors.New("a new boundary must lie at least 1 ms inside an interval")
	}
	added := span{Label: label, Start: time, End: phones[i].End, Pinned: true, Typed: true}
	phones[i].End = time
	s.Tiers[l.phones].Spans = slices.Insert(phones, i+1, added)
	s.tidyWords(l, i+1)
	return nil
}

// tidyWords takes phone i out of its word, if it has become a pause at the word's edge.
func (s *sheet) tidyWords(l lane, i int) {
	p := s.Tiers[l.phones].Spans[i]
	if l.words < 0 || !p.quiet() {
		return
	}
	words := s.Tiers[l.words].Spans
	if atStart, atEnd := boundaryAt(words, p.Start) >= 0, !splitsLabel(words, p.End); atStart != atEnd {
		s.Tiers[l.words].Spans = splice(words, []span{{Start: p.Start, End: p.End}})
	}
}

// join removes the boundary before phone i. The earlier label stays, unless it is a pause.
func (s *sheet) join(l lane, i int) error {
	merge := func(spans []span, i int) []span {
		if spans[i-1].quiet() {
			spans[i-1].Label = cmp.Or(spans[i].Label, spans[i-1].Label)
		}
		spans[i-1].End = spans[i].End
		return slices.Delete(spans, i, i+1)
	}
	phones := s.Tiers[l.phones].Spans
	if l.words >= 0 {
		words := s.Tiers[l.words].Spans
		if w := boundaryAt(words, phones[i].Start); w > 0 {
			if !words[w-1].quiet() && !words[w].quiet() {
				return errors.New("this boundary parts two words; to join them, correct the transcript")
			}
			s.Tiers[l.words].Spans = merge(words, w)
		}
	}
	phones[i-1].Typed = true
	s.Tiers[l.phones].Spans = merge(phones, i)
	return nil
}
