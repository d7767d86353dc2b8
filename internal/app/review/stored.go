package review

// Versions as JSON. Records of formats 1 and 2 have the same form, without the links.
//
// The record of an hour's recording is megabytes long, which is too much to write
// at every key. So its latest edits go into a small file that amends it. Writing
// the record anew takes them in, and gives it an edition that the file lacks.

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/taualign/taualign/annotation"
)

// jsonInterval is an interval as the API and the records have it.
type jsonInterval struct {
	Label            string  `json:"label"`
	Start            float64 `json:"start"`
	End              float64 `json:"end"`
	Speaker          string  `json:"speaker,omitempty"`
	annotation.Place `json:"place,omitzero"`
	Text             string            `json:"text,omitempty"`
	From             int               `json:"from,omitempty"`
	To               int               `json:"to,omitempty"`
	Said             string            `json:"sound,omitempty"`
	Language         string            `json:"language,omitempty"`
	Tone             string            `json:"tone,omitempty"`
	Stress           annotation.Stress `json:"stress,omitempty"`
	Guessed          bool              `json:"guessed,omitempty"`
	Skipped          bool              `json:"skipped,omitempty"`
	Pinned           bool              `json:"pinned,omitempty"`
	Typed            bool              `json:"typed,omitempty"`
	Confidence       float64           `json:"confidence,omitempty"`
	EndConfidence    float64           `json:"-"`
	Fit              float64           `json:"fit,omitempty"`
	Heard            string            `json:"heard,omitempty"`
}

const pointKind = "points"

type storedTier struct {
	annotation.Tier
	Intervals []jsonInterval
	Kind      string `json:",omitempty"` // older records have pointKind for Points
}

func stored(t annotation.Tier) storedTier {
	return storedTier{Tier: t, Intervals: mapped(t.Intervals, func(p interval) jsonInterval { return jsonInterval(p) })}
}

func (t storedTier) tier() annotation.Tier {
	t.Tier.Intervals = mapped(t.Intervals, func(p jsonInterval) interval { return interval(p) })
	t.Points = t.Points || t.Kind == pointKind
	return t.Tier
}

// fields are the document's, without its form as a result.
type fields annotation.Annotation

type storedVersion struct {
	fields
	Tiers, TextTiers []storedTier
	standing
}

func (v *version) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedVersion{fields(v.Annotation), mapped(v.Tiers, stored), mapped(v.TextTiers, stored), v.standing})
}

func (v *version) UnmarshalJSON(content []byte) error {
	var s storedVersion
	err := json.Unmarshal(content, &s)
	v.Annotation, v.standing = annotation.Annotation(s.fields), s.standing
	v.Tiers, v.TextTiers = mapped(s.Tiers, storedTier.tier), mapped(s.TextTiers, storedTier.tier)
	return err
}

// mostAmended is the most intervals in an amendment. A record of no more is always written whole.
const mostAmended = 500

// amendment replaces the draft and the pending text of one edition of a record.
type amendment struct {
	Edition string   `json:"edition"`
	Pending *passage `json:"pending,omitempty"`
	// Draft has only the intervals that differ from those of the record's current version.
	Draft *version `json:"draft,omitempty"`
	// Shared counts, for each tier, the intervals before and after them. Those after keep their distance from the end of the text.
	Shared [][2]int `json:"shared,omitempty"`
}

func (f *file) amendmentName() string { return f.stateName("edits", ".json") }

// amendmentTo returns what makes one record of another, if that is little.
func (r record) amendmentTo(next record) (a amendment, isSmall bool) {
	a, rest := amendment{Edition: r.Edition, Pending: next.Pending}, next
	rest.Draft, rest.Pending, rest.Version, rest.Edition = r.Draft, r.Pending, r.Version, r.Edition
	if isSmall = rest == r && r.Saved.size() > mostAmended; !isSmall || next.Draft == nil {
		return a, isSmall
	}
	a.Draft = next.Draft.copyOf()
	base, growth := r.current().allTiers(), len(a.Draft.Text)-len(r.current().Text)
	if len(base) != len(a.Draft.allTiers()) {
		return a, false
	}
	for i, t := range a.Draft.allTiers() {
		was, now := base[i].Intervals, t.Intervals
		before, after, most := 0, 0, min(len(was), len(now))
		for before < most && was[before] == now[before] {
			before++
		}
		for before+after < most && movedInText(was[len(was)-1-after], growth) == now[len(now)-1-after] {
			after++
		}
		t.Intervals, a.Shared = now[before:len(now)-after], append(a.Shared, [2]int{before, after})
	}
	return a, a.Draft.size() <= mostAmended
}

func movedInText(p interval, bytes int) interval {
	if isInText(p) {
		p.From, p.To = p.From+bytes, p.To+bytes
	}
	return p
}

// amendedBy reports false if the amendment does not fit the record.
func (r record) amendedBy(a amendment) (record, bool) {
	base, oldText := r.current().allTiers(), r.current().Text
	r.Draft, r.Pending = a.Draft, a.Pending
	if a.Draft == nil || len(a.Draft.allTiers()) != len(base) || len(a.Shared) != len(base) {
		return r, a.Draft == nil
	}
	for i, t := range r.Draft.allTiers() {
		was, before, after := base[i].Intervals, a.Shared[i][0], a.Shared[i][1]
		if min(before, after) < 0 || before > len(was)-after {
			return r, false
		}
		rest := mapped(was[len(was)-after:], func(p interval) interval { return movedInText(p, len(r.Draft.Text)-len(oldText)) })
		t.Intervals = slices.Concat(was[:before], t.Intervals, rest)
	}
	return r, !r.Draft.isBroken()
}

// amended returns a record with its latest edits.
func (f *file) amended(r record) (record, error) {
	var a amendment
	content, err := f.server.home.read(f.amendmentName())
	isRead := json.Unmarshal(content, &a) == nil
	if content == nil || r.Edition == "" || isRead && a.Edition != r.Edition {
		return r, err
	} else if amended, fits := r.amendedBy(a); isRead && fits {
		return amended, nil
	}
	return r, fmt.Errorf("%s: it is damaged; delete it, which loses this file's latest unsaved edits", f.amendmentName())
}
