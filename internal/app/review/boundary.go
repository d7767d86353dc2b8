package review

// The edits to one boundary or label.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// editBoundary changes a lane that is the caller's own.
func (f *file) editBoundary(ctx context.Context, v *version, l lane, e edit) (note string, err error) {
	phones, label := v.phonesOf(l), strings.TrimSpace(e.Text)
	i := boundaryAt(phones, e.At)
	switch {
	case e.Tier == l.words && slices.Contains([]string{"label", "split", "join"}, e.Action):
		err = errors.New("to change the words, correct the transcript")
	case e.Tier == l.words && i < 0:
		err = v.editLooseEdge(l, e)
	case strings.ContainsFunc(label, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		err = errors.New("a phone's label has no spaces; give each phone an interval of its own")
	case e.Action == "split":
		err = v.split(l, roundTime(e.At), func(p interval) interval { return f.server.relabelled(p, label) })
	case i < 0:
		err = errMoved
	case e.Action == "label":
		phones[i] = f.server.relabelled(phones[i], label)
	case i == 0:
		err = errors.New("the start of the recording is not a boundary")
	case e.Action == "join":
		err = v.join(l, i)
	case e.Action == "pin":
		phones[i].Pinned = true
	default:
		note, err = f.move(ctx, v, l, i, e)
	}
	return note, err
}

// move pins boundary i at a new time, or unpins it and so gives it back to the model.
func (f *file) move(ctx context.Context, v *version, l lane, i int, e edit) (note string, err error) {
	before, release := v.heldPhones(l)
	before[i] = v.phonesOf(l)[i]
	phones := slices.Clone(before)
	if e.Action == "unpin" {
		phones[i].Pinned, phones[i].Confidence = false, 0
	} else if err := push(phones, i, roundTime(e.To), !e.Alone); err != nil {
		return "", err
	}
	if !e.Alone {
		// The user's move stands even if the model cannot follow it.
		if err := f.settle(ctx, before, phones, i); err != nil {
			note = "Done, but not realigned: " + f.server.explain(err)
		}
	}
	release(phones)
	phones[i].Pinned = e.Action == "move"
	v.Tiers[l.phones].Intervals = phones
	return note, nil
}

// split adds a pinned boundary, and labels the part after it.
func (v *version) split(l lane, time float64, label func(interval) interval) error {
	phones := v.phonesOf(l)
	i := indexAt(phones, time)
	if i == len(phones) || min(time-phones[i].Start, phones[i].End-time) < leastSeconds {
		return errors.New("a new boundary must lie at least 1 ms inside an interval")
	}
	added := label(interval{Said: soundOf(phones[i]), Start: time, End: phones[i].End, Speaker: phones[i].Speaker, Place: phones[i].Place, Pinned: true})
	phones[i].End = time
	v.Tiers[l.phones].Intervals = slices.Insert(phones, i+1, added)
	return nil
}

// join removes the boundary before phone i. The earlier label stays, unless it is a pause
// that the later was not split from. The phone is part of whichever word either was in.
func (v *version) join(l lane, i int) error {
	phones := v.phonesOf(l)
	kept, lost, beyond := phones[i-1], phones[i], phones[min(i+1, len(phones)-1)]
	wasSplit := lost.Typed && lost.Pinned && lost.Word == kept.Word
	if quiet(kept) && labelled(lost) && !wasSplit {
		kept, lost, beyond = lost, kept, phones[max(0, i-2)]
	}
	isWord := func(w interval) bool { return w.Word == lost.Word && spoken(w) }
	if kept.Word != 0 && kept.Word != lost.Word && (spoken(lost) || beyond.Word != lost.Word) && slices.ContainsFunc(v.wordsOf(l), isWord) {
		return errors.New("this boundary parts two words; to join them, correct the transcript")
	}
	joined := &phones[i-1]
	joined.Label, joined.Said, joined.Place = kept.Label, kept.Said, cmp.Or(kept.Place, lost.Place)
	joined.End, joined.Typed = phones[i].End, true
	v.Tiers[l.phones].Intervals = slices.Delete(phones, i, i+1)
	return nil
}

// editLooseEdge moves a word's edge that lies inside a phone. Moved onto a
// phone's boundary, it is that boundary again; unpinned, it goes to the nearest.
func (v *version) editLooseEdge(l lane, e edit) error {
	phones, to := v.phonesOf(l), e.At
	if e.Action == "move" {
		to = roundTime(e.To)
	} else if e.Action == "unpin" {
		to = edgeTime(phones, nearestEdge(phones, e.At))
	}
	edges := slices.DeleteFunc(v.looseEdges(l), func(edge *float64) bool { return !same(*edge, e.At) })
	if len(edges) == 0 {
		return errMoved
	}
	passed := interval{Start: min(e.At, to) - leastSeconds/2, End: max(e.At, to) + leastSeconds/2}
	for _, word := range only(v.wordsOf(l), lasts) {
		for _, edge := range []float64{word.Start, word.End, v.Start, v.Duration} {
			if !same(edge, e.At) && passed.Start < edge && edge < passed.End {
				return errors.New("a word's boundary cannot pass the next one")
			}
		}
	}
	for _, edge := range edges {
		*edge = to
	}
	if i := boundaryAt(phones, to); i >= 0 && e.Action == "move" {
		phones[i].Pinned = true
	}
	return nil
}

// heldPhones returns a copy of a lane's phones in which those with a loose edge are pinned
// at both ends, so that realigning leaves it in its phone. release takes those pins off again.
func (v *version) heldPhones(l lane) (phones []interval, release func([]interval)) {
	phones = slices.Clone(v.phonesOf(l))
	var held []int
	for _, edge := range v.looseEdges(l) {
		inside := indexAt(phones, *edge)
		for i := inside; i < min(inside+2, len(phones)); i++ {
			if !phones[i].Pinned {
				phones[i].Pinned = true
				held = append(held, i)
			}
		}
	}
	return phones, func(phones []interval) {
		for _, i := range held {
			phones[i].Pinned = false
		}
	}
}
