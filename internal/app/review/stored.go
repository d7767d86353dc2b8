package review

// A version as JSON. Records of formats 1 and 2 have the same form, without the links.

import (
	"encoding/json"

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
	Name      string         `json:"name"`
	Kind      string         `json:"kind,omitempty"` // only pointKind matters
	Level     string         `json:"level,omitempty"`
	Speaker   string         `json:"speaker,omitempty"`
	Intervals []jsonInterval `json:"intervals"`
}

// fields are the document's, without its form as a result.
type fields annotation.Annotation

type storedVersion struct {
	fields
	Tiers, TextTiers []storedTier
	standing
}

func (v *version) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedVersion{fields(v.Annotation), storedTiers(v.Tiers), storedTiers(v.TextTiers), v.standing})
}

func (v *version) UnmarshalJSON(content []byte) error {
	var s storedVersion
	err := json.Unmarshal(content, &s)
	v.Annotation, v.standing = annotation.Annotation(s.fields), s.standing
	v.Tiers, v.TextTiers = tiersFrom(s.Tiers), tiersFrom(s.TextTiers)
	return err
}

func storedTiers(tiers []annotation.Tier) (stored []storedTier) {
	for _, t := range tiers {
		s := storedTier{Name: t.Name, Level: t.Level, Speaker: t.Speaker, Intervals: make([]jsonInterval, len(t.Intervals))}
		if t.Points {
			s.Kind = pointKind
		}
		for i, p := range t.Intervals {
			s.Intervals[i] = jsonInterval(p)
		}
		stored = append(stored, s)
	}
	return stored
}

func tiersFrom(stored []storedTier) (tiers []annotation.Tier) {
	for _, s := range stored {
		t := annotation.Tier{Name: s.Name, Points: s.Kind == pointKind, Level: s.Level, Speaker: s.Speaker, Intervals: make([]interval, len(s.Intervals))}
		for i, p := range s.Intervals {
			t.Intervals[i] = interval(p)
		}
		tiers = append(tiers, t)
	}
	return tiers
}
