package review

// The record of an hour's recording is megabytes long, which is too much to write
// at every key. So its latest edits go into a small file that amends it. Writing
// the record anew takes them in, and gives it an edition that the file lacks.

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

// mostAmended is the most intervals in an amendment. A record of no more is always written whole.
const mostAmended = 500

// amendment replaces the draft and the pending text of one edition of a record.
type amendment struct {
	Edition string   `json:"edition"`
	Pending *passage `json:"pending,omitempty"`
	// Draft has only the intervals that differ from those of the record's current version.
	Draft *version `json:"draft,omitempty"`
	// Shared counts, for each tier, the intervals before and after them.
	Shared [][2]int `json:"shared,omitempty"`
}

func (f *file) amendmentName() string { return f.stateName("edits", ".json") }

// amendmentTo returns what makes one record of another, if that is little.
func (r record) amendmentTo(next record) (amendment, bool) {
	a, rest := amendment{Edition: r.Edition, Pending: next.Pending}, next
	rest.Draft, rest.Pending, rest.Version, rest.Edition = r.Draft, r.Pending, r.Version, r.Edition
	if rest != r || r.Saved.size() <= mostAmended {
		return a, false
	} else if next.Draft == nil {
		return a, true
	}
	base := r.current()
	if len(base.Tiers) != len(next.Draft.Tiers) || len(base.TextTiers) != len(next.Draft.TextTiers) {
		return a, false
	}
	a.Draft = next.Draft.copyOf()
	for i, t := range a.Draft.allTiers() {
		was, now := base.allTiers()[i].Intervals, t.Intervals
		before, after, most := 0, 0, min(len(was), len(now))
		for before < most && was[before] == now[before] {
			before++
		}
		for before+after < most && was[len(was)-1-after] == now[len(now)-1-after] {
			after++
		}
		t.Intervals = now[before : len(now)-after]
		a.Shared = append(a.Shared, [2]int{before, after})
	}
	return a, a.Draft.size() <= mostAmended
}

// amendedBy reports false if the amendment does not fit the record.
func (r record) amendedBy(a amendment) (record, bool) {
	base := r.current()
	r.Draft, r.Pending = a.Draft, a.Pending
	if a.Draft == nil {
		return r, true
	} else if len(a.Draft.Tiers) != len(base.Tiers) || len(a.Draft.TextTiers) != len(base.TextTiers) || len(a.Shared) != len(base.allTiers()) {
		return r, false
	}
	for i, shared := range a.Shared {
		was, before, after := base.allTiers()[i].Intervals, shared[0], shared[1]
		if min(before, after) < 0 || before > len(was)-after {
			return r, false
		}
		t := r.Draft.allTiers()[i]
		t.Intervals = slices.Concat(was[:before], t.Intervals, was[len(was)-after:])
	}
	return r, !r.Draft.isBroken()
}

// amended returns a record with its latest edits.
func (f *file) amended(r record) (record, error) {
	if r.Edition == "" {
		return r, nil
	}
	content, err := f.server.home.read(f.amendmentName())
	if content == nil || err != nil {
		return r, err
	}
	var a amendment
	if json.Unmarshal(content, &a) == nil {
		if a.Edition != r.Edition {
			return r, nil
		} else if amended, ok := r.amendedBy(a); ok {
			return amended, nil
		}
	}
	return r, fmt.Errorf("%s: it is damaged; delete it, which loses this file's latest unsaved edits", filepath.ToSlash(f.amendmentName()))
}
