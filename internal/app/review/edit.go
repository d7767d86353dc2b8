package review

// The edits that the page can ask for. A boundary or an interval is named by
// its tier and its start, so one that has moved meanwhile is refused, not mistaken.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
)

type edit struct {
	Action string  `json:"action"`
	Tier   int     `json:"tier"`
	At     float64 `json:"at"`
	To     float64 `json:"to"`
	Text   string  `json:"text"`
	// Base, if given, is the text that Text was made from. Mine lets Text win where both have changed since.
	Base *string `json:"base,omitempty"`
	Mine bool    `json:"mine,omitempty"`
	// Alone keeps an edit from moving any other boundary than it must.
	Alone bool `json:"alone"`
	// Revision, if given, is that of the file as the user saw it.
	Revision string `json:"revision,omitempty"`
}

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
	errMoved       = refusal{http.StatusConflict, "there is no boundary at that time; the file may have been edited in another tab"}
	errStale       = refusal{http.StatusConflict, "the file was changed elsewhere meanwhile, so this was not done; look at it as it is now, and try again"}
	errNotEditable = errors.New("only the tiers of phones and words can be edited here")
)

// apply carries out an edit.
func (f *file) apply(ctx context.Context, e edit) (done effect, err error) {
	r, before := f.record, f.record.current()
	// Text with a base is merged with whatever has changed.
	if e.Revision != "" && e.Base == nil && e.Revision != before.revision() {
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
		if r.Pending != nil {
			done.Note = "Saved, but without the text that you typed, which is kept until you align it."
		}
	case "eaf":
		done.Kept, err = f.saveEAF()
	case "check":
		err = f.check()
	case "uncheck":
		err = f.uncheck()
	case "overwrite":
		done.Kept, err = f.keepMine()
	case "revert":
		done.Kept, err = f.revert()
	case "copy":
		done.Kept, err = f.saveCopy(ctx)
	case "type":
		err = f.keepPending(e)
	case "discard":
		r.Pending = nil
		err = f.store(r)
	case "text":
		done.Note, err = f.alignText(ctx, e)
	case "language":
		done.Note, err = f.chooseLanguage(ctx, e.Text)
	case "reread":
		done.Note, err = f.takeTranscript(ctx)
	case "ignore":
		r.Transcript = f.transcriptDigest
		err = f.store(r)
	case "realign":
		err = f.realignDraft(ctx)
	case "move", "pin", "unpin", "label", "split", "join":
		done.Note, err = f.changeBoundary(ctx, e)
	default:
		err = refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q", e.Action)}
	}
	return done, err
}

func (f *file) changeBoundary(ctx context.Context, e edit) (note string, err error) {
	v := f.record.current()
	l, editable := v.laneOf(e.Tier)
	if !editable {
		return "", errNotEditable
	}
	next := v.copyOf(l)
	note, err = f.editBoundary(ctx, next, l, e)
	if err != nil {
		return "", err
	} else if len(next.lanes()) < len(v.lanes()) {
		return "", errors.New("a tier of phones needs at least one")
	}
	next.follow(l, v)
	return note, f.commit(f.record, next)
}

func (f *file) realignDraft(ctx context.Context) error {
	if !f.record.current().rated() {
		return cmp.Or(f.failure, errors.New("it is still being aligned"))
	}
	next, err := f.realignedWhole(ctx, f.record.current())
	if err != nil {
		return err
	}
	return f.commit(f.record, next)
}

// alignText aligns the pending text, with what an edit has typed since.
func (f *file) alignText(ctx context.Context, e edit) (note string, err error) {
	r, v := f.record, f.record.current()
	p, err := r.pendingAfter(e)
	if err == nil {
		p, err = r.rebased(p, e.Mine)
	}
	if err != nil {
		return "", err
	}
	next, note, err := f.withText(ctx, v, p, e.Alone || v.Foreign || r.Saved.Checked)
	if err != nil {
		return "", err
	}
	r.Pending = nil
	return note, f.commit(r, next)
}
