package review

// The edits to one boundary or label.

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

var errMoved = refusal{http.StatusConflict, "there is no boundary at that time; the file may have been edited in another tab"}

func (f *file) withBoundaryEdit(ctx context.Context, before *version, e edit) (v *version, note string, err error) {
	l, editable := before.laneOf(e.Tier)
	if !editable {
		return nil, "", errNotEditable
	}
	v = before.copyOf(l)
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
	case e.Action == "move":
		err = push(phones, i, roundTime(e.To), !e.Alone)
	case e.Action == "pin":
		phones[i].Pinned = true
	default:
		phones[i].Pinned, phones[i].Confidence = false, 0
	}
	if err == nil && i > 0 && !e.Alone && (e.Action == "move" || e.Action == "unpin") {
		// The user's move stands even if the model cannot follow it.
		if err := f.settle(ctx, before.phonesOf(l), phones, i); err != nil {
			note = "Done, but not realigned: " + f.server.explain(err)
		}
	}
	if !slices.ContainsFunc(v.phonesOf(l), spoken) {
		err = errors.New("a tier of phones needs at least one")
	}
	v.follow(l, before)
	if e.Action == "join" && err == nil && boundaryAt(tiled(only(v.wordsOf(l), spoken), v.Start, v.Duration), e.At) >= 0 {
		err = errors.New("a word would be left without a phone at this edge; to remove the word, correct the transcript")
	}
	return v, note, err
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
	phones, words := v.phonesOf(l), tiled(v.wordsOf(l), v.Start, v.Duration)
	to := map[string]float64{"move": roundTime(e.To), "pin": e.At, "unpin": edgeTime(phones, nearestEdge(phones, e.At))}[e.Action]
	if i := boundaryAt(words, e.At); i < 1 {
		return errMoved
	} else if min(to-words[i-1].Start, words[i].End-to) < leastSeconds {
		return errors.New("a word's boundary cannot pass the next one")
	}
	for i := range v.wordsOf(l) {
		word := &v.wordsOf(l)[i]
		for _, edge := range []*float64{&word.Start, &word.End} {
			if same(*edge, e.At) {
				*edge = to
			}
		}
	}
	if i := boundaryAt(phones, to); i >= 0 && e.Action == "move" {
		phones[i].Pinned = true
	}
	return nil
}
