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
	// Alone keeps an edit from moving any other boundary than it must.
	Alone bool `json:"alone"`
	// Revision, if given, is that of the file as the user saw it.
	Revision string `json:"revision,omitempty"`
}

func (e edit) passage() passage { return passage{e.Tier, e.At, e.To, e.Text} }

// effect is what an edit tells of itself.
type effect struct {
	// Note says how it went less far than was asked.
	Note string `json:"note,omitempty"`
	// Kept names the backup or the copy that it wrote.
	Kept string `json:"kept,omitempty"`
	// Changed is where undoing or redoing took effect.
	Changed *place `json:"changed,omitempty"`
}

var (
	errMoved = refusal{http.StatusConflict, "there is no boundary at that time; the file may have been edited in another tab"}
	errStale = refusal{http.StatusConflict, "the file was changed elsewhere meanwhile, so this was not done; look at it as it is now, and try again"}
)

// apply carries out an edit.
func (f *file) apply(ctx context.Context, e edit) (done effect, err error) {
	before := f.record.current()
	if e.Revision != "" && e.Revision != before.revision() {
		return done, errStale
	}
	switch e.Action {
	case "undo":
		err = f.travel(&f.undo, &f.redo)
		done.Changed = f.record.current().firstDifference(before)
	case "redo":
		err = f.travel(&f.redo, &f.undo)
		done.Changed = f.record.current().firstDifference(before)
	case "save":
		err = f.save(before)
		if f.record.Pending != nil {
			done.Note = "Saved, but without the text that you typed, which is kept until you align it."
		}
	case "check":
		err = f.check()
	case "uncheck":
		err = f.uncheck()
	case "overwrite":
		done.Kept, err = f.keepMine()
	case "revert":
		done.Kept, err = f.revert()
	case "copy":
		done.Kept, err = f.saveCopy()
	case "type", "discard":
		r := f.record
		r.Pending = nil
		if e.Action == "type" {
			r.Pending = new(e.passage())
		}
		err = f.store(r)
	case "move", "pin", "unpin", "label", "split", "join", "text", "realign":
		done.Note, err = f.change(ctx, e)
	default:
		err = refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q", e.Action)}
	}
	return done, err
}

// change makes a new draft.
func (f *file) change(ctx context.Context, e edit) (note string, err error) {
	r, s := f.record, f.record.current()
	var next *sheet
	if lanes := s.lanes(); e.Action == "text" && len(lanes) == 1 && r.Pending != nil && r.Pending.Tier == e.Tier {
		// It may have been typed before there were tiers, or while they lay otherwise.
		e.Tier = lanes[0].phones
	}
	switch l, editable := s.laneOf(e.Tier); {
	case e.Action == "text" && !s.aligned():
		next, err = f.alignedAfresh(ctx, f.server.aligner.Load().Model, s, f.typedTranscript(s, e.Text, corpus.Auto), f.server.settings.Options)
	case e.Action == "realign" && s.rated():
		next, err = f.realignedWhole(ctx, s)
	case e.Action == "realign":
		err = cmp.Or(f.failure, errors.New("it is still being aligned"))
	case !editable:
		err = errors.New("only the tiers of phones and words can be edited here")
	case e.Action == "text":
		next, note, err = f.retranscribed(ctx, s, l, r.passageOf(e, l), e.Alone || s.Foreign || r.Saved.Checked)
	default:
		next = s.copyOf(l)
		note, err = f.editBoundary(ctx, next, l, e)
		next.followWords(l, s)
	}
	switch {
	case err != nil:
		return "", err
	case len(next.lanes()) < len(s.lanes()):
		return "", errors.New("a tier of phones needs at least one")
	case next.isBroken():
		return "", errNoRoom
	}
	if l, ok := s.laneOf(e.Tier); ok {
		next.distrust(l)
	}
	if e.Action == "text" {
		r.Pending = nil
	}
	next.Edited = true
	return note, f.commit(r, next)
}

// passageOf returns an edit's passage. The edges of one that was pending follow
// the words, which may have moved since it was typed.
func (r record) passageOf(e edit, l lane) passage {
	p, units := e.passage(), r.current().unitsOf(l)
	if r.Pending != nil && r.Pending.At == p.At && r.Pending.To == p.To {
		for _, edge := range []*float64{&p.At, &p.To} {
			if splitsLabel(units, *edge) {
				*edge = edgeTime(units, nearestEdge(units, *edge))
			}
		}
	}
	return p
}

// editBoundary changes one boundary or label, in a lane that is the caller's own.
func (f *file) editBoundary(ctx context.Context, s *sheet, l lane, e edit) (note string, err error) {
	phones, label := s.phonesOf(l), strings.TrimSpace(e.Text)
	i, loose := boundaryAt(phones, e.At), s.looseEdge(l, e.At)
	changesLabels := slices.Contains([]string{"label", "split", "join"}, e.Action)
	switch {
	case e.Tier == l.words && changesLabels:
		err = errors.New("to change the words, correct the transcript")
	case e.Tier == l.words && loose > 0:
		err = s.editLooseEdge(l, loose, e)
	case strings.ContainsFunc(label, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		err = errors.New("a phone's label has no spaces; give each phone an interval of its own")
	case e.Action == "split":
		err = s.split(l, e.At, func(p span) span { return f.server.relabelled(p, label) })
	case i < 0:
		err = errMoved
	case e.Action == "label":
		phones[i] = f.server.relabelled(phones[i], label)
		s.tidyWords(l, i)
	case i == 0:
		err = errors.New("the start of the recording is not a boundary")
	case e.Action == "join":
		err = s.join(l, i)
	case e.Action == "pin":
		phones[i].Pinned = true
	default:
		note, err = f.move(ctx, s, l, i, e)
	}
	if l.words < 0 && changesLabels {
		s.Text = ""
	}
	return note, err
}

// move pins boundary i at a new time, or unpins it and so gives it back to the model.
func (f *file) move(ctx context.Context, s *sheet, l lane, i int, e edit) (note string, err error) {
	before, release := s.heldPhones(l)
	before[i] = s.phonesOf(l)[i]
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
		} else if tiles(settled) {
			phones = settled
		}
	}
	release(phones)
	phones[i].Pinned = e.Action == "move"
	s.place(l, phones)
	return note, nil
}

// split adds a pinned boundary, and labels the part after it.
func (s *sheet) split(l lane, time float64, label func(span) span) error {
	phones := s.Tiers[l.phones].Spans
	time = roundTime(time)
	i := spanAt(phones, time)
	if i == len(phones) || min(time-phones[i].Start, phones[i].End-time) < leastSeconds {
		return errors.New("a new boundary must lie at least 1 ms inside an interval")
	}
	added := label(span{Sound: phones[i].sound(), Start: time, End: phones[i].End, Pinned: true})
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
			spans[i-1].Label, spans[i-1].Sound = cmp.Or(spans[i].Label, spans[i-1].Label), spans[i].Sound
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
