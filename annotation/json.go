package annotation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type jsonAnnotation struct {
	Start      float64        `json:"start,omitempty"`
	Duration   float64        `json:"duration"`
	Confidence float64        `json:"confidence"`
	Warnings   []Warning      `json:"warnings"`
	Words      []jsonInterval `json:"words"`
	Phones     []jsonInterval `json:"phones"`
	Bursts     []jsonInterval `json:"bursts,omitempty"`
	Tiers      []jsonTier     `json:"tiers,omitempty"`
}

type jsonTier struct {
	Name      string         `json:"name"`
	Points    bool           `json:"points,omitempty"`
	Intervals []jsonInterval `json:"intervals"`
}

// jsonInterval has pointers where another program's JSON must not pass for zeros.
type jsonInterval struct {
	Label      *string  `json:"label"`
	Start      *float64 `json:"start"`
	End        *float64 `json:"end"`
	Confidence float64  `json:"confidence"`
	Speaker    string   `json:"speaker,omitempty"`
	Guessed    bool     `json:"guessed,omitempty"`
	Skipped    bool     `json:"skipped,omitempty"`
}

// MarshalJSON gives an object with "duration", "confidence" and the arrays
// "warnings", "words" and "phones", which are always there. Stop bursts go in
// "bursts" and any other tiers in "tiers". Times are rounded to the microsecond.
func (a Annotation) MarshalJSON() ([]byte, error) {
	doc := jsonAnnotation{
		Start:      rounded(a.Start, timeDecimals),
		Duration:   rounded(a.Duration, timeDecimals),
		Confidence: rounded(a.Confidence, confidenceDecimals),
		Warnings:   []Warning{},
		Words:      toJSON(a.Words(), false),
		Phones:     toJSON(a.Phones(), false),
		Bursts:     toJSON(a.Bursts(), true),
	}
	for _, w := range a.Warnings {
		w.Start, w.End = rounded(w.Start, timeDecimals), rounded(w.End, timeDecimals)
		doc.Warnings = append(doc.Warnings, w)
	}
	written := slices.Concat(a.tiersOf(WordTier), a.tiersOf(PhoneTier), a.tiersOf(BurstTier))
	for i, tier := range a.Tiers {
		if !slices.Contains(written, i) {
			doc.Tiers = append(doc.Tiers, jsonTier{tier.Name, tier.Points, toJSON(tier.Intervals, tier.Points)})
		}
	}
	return json.Marshal(doc)
}

func toJSON(intervals []Interval, points bool) []jsonInterval {
	list := make([]jsonInterval, 0, len(intervals))
	for _, i := range intervals {
		if points {
			i.End = i.Start
		} else if !isLabelled(i) {
			continue
		}
		list = append(list, jsonInterval{
			new(i.Label), new(rounded(i.Start, timeDecimals)), new(rounded(i.End, timeDecimals)),
			rounded(i.Confidence, confidenceDecimals), i.Speaker, i.Guessed, i.Skipped,
		})
	}
	return list
}

const foreignJSONAdvice = "have another program write a TextGrid, CTM or CSV instead"

// UnmarshalJSON reads what [Annotation.MarshalJSON] writes.
func (a *Annotation) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var doc jsonAnnotation
	if err := json.Unmarshal(data, &doc); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("it is not taualign's JSON, which has no %s at %q; %s", wrong.Value, "."+wrong.Field, foreignJSONAdvice)
		}
		return err
	}
	if doc.Words == nil && doc.Phones == nil {
		return errors.New(`it is not taualign's JSON, which has "words" and "phones"; ` + foreignJSONAdvice)
	}
	standard := slices.DeleteFunc(
		[]jsonTier{{WordTier, false, doc.Words}, {PhoneTier, false, doc.Phones}, {BurstTier, true, doc.Bursts}},
		func(t jsonTier) bool { return len(t.Intervals) == 0 })
	var tiers []Tier
	for _, source := range append(standard, doc.Tiers...) {
		tier := Tier{Name: source.Name, Points: source.Points}
		for n, i := range source.Intervals {
			if i.Label == nil || i.Start == nil || i.End == nil {
				return fmt.Errorf(`entry %d of %.40q lacks "label", "start" or "end"; %s`, n+1, source.Name, foreignJSONAdvice)
			}
			tier.Intervals = append(tier.Intervals, Interval{*i.Label, *i.Start, *i.End, i.Confidence, i.Speaker, i.Guessed, i.Skipped})
		}
		tiers = append(tiers, tier)
	}
	*a = *fromTiers(tiers...)
	a.Start, a.Confidence = doc.Start, doc.Confidence
	if doc.Duration != 0 {
		a.Duration = doc.Duration
	}
	if len(doc.Warnings) > 0 {
		a.Warnings = doc.Warnings
	}
	return a.check()
}

func readJSON(text string) (*Annotation, error) {
	var a *Annotation
	err := json.Unmarshal([]byte(text), &a)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, atLine(1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), fmt.Errorf("it is not valid JSON: %w", err))
	}
	if err == nil && a == nil {
		err = errors.New("it holds only null")
	}
	return a, err
}

func writeJSON(out *bytes.Buffer, a *Annotation) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(a)
}
