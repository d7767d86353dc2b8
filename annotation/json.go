package annotation

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

type jsonAnnotation struct {
	Start      float64        `json:"start,omitempty"`
	Duration   float64        `json:"duration"`
	Confidence float64        `json:"confidence"`
	Language   string         `json:"language,omitempty"`
	Guessed    bool           `json:"language_guessed,omitempty"`
	Match      float64        `json:"match,omitempty"`
	Warnings   []Warning      `json:"warnings"`
	Words      []jsonInterval `json:"words"`
	Syllables  []jsonInterval `json:"syllables,omitempty"`
	Phones     []jsonInterval `json:"phones"`
	Bursts     []jsonInterval `json:"bursts,omitempty"`
	Sentences  []jsonInterval `json:"sentences,omitzero"`
	Lines      []jsonInterval `json:"lines,omitzero"`
	Marks      []jsonInterval `json:"marks,omitzero"`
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
	Text       string   `json:"text,omitempty"`
	Fit        *float64 `json:"fit,omitempty"`
	Heard      string   `json:"heard,omitempty"`

	EndConfidence float64 `json:"end_confidence,omitempty"`
	Said          string  `json:"said,omitempty"`
	Language      string  `json:"language,omitempty"`
	Stress        ordinal `json:"stress,omitempty"`
	Tone          any     `json:"tone,omitempty"` // a number, or else letters
	Line          ordinal `json:"line,omitempty"`
	Sentence      ordinal `json:"sentence,omitempty"`
	Word          ordinal `json:"word,omitempty"`
	Syllable      ordinal `json:"syllable,omitempty"`
}

// An ordinal counts from 1, with 0 for none, and is written as an index from 0.
type ordinal int

func (n ordinal) MarshalJSON() ([]byte, error) { return json.Marshal(int(n) - 1) }

func (n *ordinal) UnmarshalJSON(data []byte) error {
	index := -1
	err := json.Unmarshal(data, &index)
	*n = ordinal(max(index+1, 0))
	return err
}

// levels returns the arrays of the levels, by their names.
func (doc *jsonAnnotation) levels() map[string]*[]jsonInterval {
	return map[string]*[]jsonInterval{
		WordTier: &doc.Words, SyllableTier: &doc.Syllables, PhoneTier: &doc.Phones, BurstTier: &doc.Bursts,
		SentenceTier: &doc.Sentences, LineTier: &doc.Lines, MarkTier: &doc.Marks,
	}
}

// MarshalJSON gives an object with "duration", "confidence" and the arrays
// "warnings", "words" and "phones", which are always there. Each other level has
// an array of its name, and the other tiers go in "tiers". A part has the index
// of what it belongs to. Times are rounded to the microsecond.
func (a Annotation) MarshalJSON() ([]byte, error) {
	linked := a.Clone()
	linked.Link()
	return json.Marshal(linked.toJSON())
}

func (a *Annotation) toJSON() jsonAnnotation {
	doc := jsonAnnotation{
		Start: rounded(a.Start, timeDecimals), Duration: rounded(a.Duration, timeDecimals),
		Confidence: rounded(a.Confidence, confidenceDecimals), Match: rounded(a.Match, confidenceDecimals),
		Language: a.Language, Guessed: a.LanguageGuessed, Warnings: []Warning{},
	}
	for _, w := range a.Warnings {
		w.Start, w.End = rounded(w.Start, timeDecimals), rounded(w.End, timeDecimals)
		doc.Warnings = append(doc.Warnings, w)
	}
	written := map[*Tier]bool{}
	for level, list := range doc.levels() {
		if !isTextTier(level) || len(a.TextTiers) > 0 {
			*list = toJSON(a.merged(level), level, level == BurstTier)
		}
		for _, tier := range a.tiersOf(level) {
			written[tier] = !isTextTier(level)
		}
	}
	for i, tier := range a.Tiers {
		if !written[&a.Tiers[i]] {
			doc.Tiers = append(doc.Tiers, jsonTier{tier.Name, tier.Points, toJSON(tier.Intervals, "", tier.Points)})
		}
	}
	return doc
}

func toJSON(intervals []Interval, level string, points bool) []jsonInterval {
	list := make([]jsonInterval, 0, len(intervals))
	fitted := slices.ContainsFunc(intervals, func(i Interval) bool { return i.Fit != 0 })
	for _, i := range intervals {
		if points {
			i.End = i.Start
		} else if !isLabelled(i) {
			continue
		}
		entry := jsonInterval{
			Label: new(i.Label), Start: new(rounded(i.Start, timeDecimals)), End: new(rounded(i.End, timeDecimals)),
			Confidence: rounded(i.Confidence, confidenceDecimals), EndConfidence: rounded(i.EndConfidence, confidenceDecimals),
			Speaker: i.Speaker, Guessed: i.Guessed, Skipped: i.Skipped, Text: i.Text, Heard: i.Heard, Said: i.Said, Language: i.Language, Stress: ordinal(i.Stress),
		}
		if fitted {
			entry.Fit = new(rounded(i.Fit, confidenceDecimals))
		}
		if number, err := strconv.Atoi(i.Tone); err == nil {
			entry.Tone = number
		} else if i.Tone != "" {
			entry.Tone = i.Tone
		}
		switch level {
		case WordTier, MarkTier:
			entry.Line, entry.Sentence = ordinal(i.Line), ordinal(i.Sentence)
		case PhoneTier:
			entry.Word, entry.Syllable = ordinal(i.Word), ordinal(i.Syllable)
		case SyllableTier, BurstTier:
			entry.Word = ordinal(i.Word)
		}
		list = append(list, entry)
	}
	return list
}

func (source jsonTier) tier() (Tier, error) {
	tier := Tier{Name: source.Name, Points: source.Points, Intervals: slices.Grow([]Interval(nil), len(source.Intervals))}
	for n, i := range source.Intervals {
		if i.Label == nil || i.Start == nil || i.End == nil {
			return tier, fmt.Errorf(`entry %d of %.40q lacks "label", "start" or "end"; %s`, n+1, source.Name, foreignJSONAdvice)
		}
		tier.Intervals = append(tier.Intervals, Interval{
			Label: *i.Label, Start: *i.Start, End: *i.End, Confidence: i.Confidence, EndConfidence: i.EndConfidence, Fit: *cmp.Or(i.Fit, new(0.0)),
			Speaker: i.Speaker, Guessed: i.Guessed, Skipped: i.Skipped, Text: i.Text, Heard: i.Heard, Said: i.Said, Language: i.Language,
			Stress: Stress(min(i.Stress, ordinal(SecondaryStress))), Tone: textfile.Scalar(i.Tone),
			Place: Place{Line: int(i.Line), Sentence: int(i.Sentence), Word: int(i.Word), Syllable: int(i.Syllable)},
		})
	}
	return tier, nil
}

const foreignJSONAdvice = "have another program write a TextGrid, CTM or CSV instead"

// UnmarshalJSON reads what [Annotation.MarshalJSON] writes.
func (a *Annotation) UnmarshalJSON(data []byte) error {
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
	var tiers, textTiers []Tier
	for _, source := range doc.Tiers {
		tier, err := source.tier()
		if err != nil {
			return err
		}
		tiers = append(tiers, tier)
	}
	// The user's own tiers come before the alignment, and what rules did to it after.
	at := slices.IndexFunc(append(tiers, Tier{Name: RuleTier}), func(t Tier) bool { return t.Kind() == RuleTier })
	for _, level := range []string{BurstTier, PhoneTier, SyllableTier, WordTier, MarkTier, LineTier, SentenceTier} {
		list := *doc.levels()[level]
		tier, err := jsonTier{level, level == BurstTier, list}.tier()
		for n := 0; n < len(tier.Intervals) && isAmong(level, "lines sentences words syllables"); n++ {
			*tier.Intervals[n].number(level) = n + 1
		}
		switch {
		case err != nil:
			return err
		case isTextTier(level) && list != nil:
			textTiers = slices.Insert(textTiers, 0, tier)
		case len(list) > 0:
			tiers = slices.Insert(tiers, at, tier)
		}
	}
	*a = *fromTiers(tiers...)
	a.Start, a.Confidence, a.Match, a.TextTiers = doc.Start, doc.Confidence, doc.Match, textTiers
	a.Language, a.LanguageGuessed = doc.Language, doc.Guessed
	a.Link()
	if doc.Duration != 0 {
		a.Duration = doc.Duration
	}
	if len(doc.Warnings) > 0 {
		a.Warnings = doc.Warnings
	}
	return a.check()
}

func opensAsJSON(text string) bool {
	return strings.HasPrefix(text, "{") && strings.Contains(text, `"duration":`) && strings.Contains(text, `"warnings":`)
}

func readJSON(text string, _ Options) (recordings, error) {
	a := new(Annotation)
	err := a.UnmarshalJSON([]byte(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, atLine(1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), "it is not valid JSON: %w", err)
	}
	return one(a, err)
}

func writeJSON(out *bytes.Buffer, a *Annotation, _ Options) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(a.toJSON())
}
