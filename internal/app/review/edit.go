package review

// The edits that the page can ask for. A boundary or an interval is named by
// its tier and its start, so one that has moved meanwhile is refused, not mistaken.

import (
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
	Note    string `json:"note,omitempty"`    // how it went less far than was asked
	Kept    string `json:"kept,omitempty"`    // the backup or the copy that it wrote
	Changed *place `json:"changed,omitempty"` // where undoing or redoing took effect
}

var (
	errStale       = refusal{http.StatusConflict, "the file was changed elsewhere meanwhile, so this was not done; look at it as it is now, and try again"}
	errPending     = refusal{http.StatusConflict, "the text that you typed is not aligned yet; align it or discard it before you mark the file as checked"}
	errNotEditable = errors.New("only the tiers of phones and words can be edited here")
)

// apply carries out an edit.
func (f *file) apply(ctx context.Context, e edit) (done effect, err error) {
	r, v := f.record, f.record.current()
	// Text with a base is merged with whatever has changed.
	if e.Revision != "" && e.Base == nil && e.Revision != v.revision() {
		return done, errStale
	}
	// next is set by the edits that make a new draft.
	var next *version
	switch e.Action {
	case "undo":
		done.Changed, err = f.travel(&f.undo, &f.redo)
	case "redo":
		done.Changed, err = f.travel(&f.redo, &f.undo)
	case "save", "overwrite":
		done.Kept, err = f.save(v, e.Action == "overwrite")
		if r.Pending != nil {
			done.Note = "Saved, but without the text that you typed, which is kept until you align it."
		}
	case "check":
		if r.Pending != nil {
			return done, errPending
		}
		done.Kept, err = f.save(v.withChecked(true), false)
	case "uncheck":
		err = f.store(f.rewritten(func(v *version) *version { return v.withChecked(false) }))
	case "eaf":
		done.Kept, err = f.saveEAF()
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
		t, readErr := f.transcript()
		if readErr != nil {
			return done, readErr
		}
		r.Transcript = f.transcriptDigest
		next, done.Note, err = f.reread(ctx, v, t, f.optionsFor(v, r))
	case "ignore":
		r.Transcript = f.transcriptDigest
		err = f.store(r)
	case "realign":
		next, err = f.realignedWhole(ctx, v)
	case "move", "pin", "unpin", "label", "split", "join":
		next, done.Note, err = f.withBoundaryEdit(ctx, v, e)
	default:
		err = refusal{http.StatusBadRequest, fmt.Sprintf("there is no action %.40q", e.Action)}
	}
	if next != nil && err == nil {
		err = f.commit(r, next)
	}
	return done, err
}
