package review

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	// sameSeconds is the distance under which two times are one boundary.
	sameSeconds = 1e-5
	// leastSeconds is the shortest interval that an edit may leave.
	leastSeconds = 0.001
	// doubt is the confidence under which a boundary is doubtful.
	doubt = 0.5
)

// span is an interval or a point. Confidence and Pinned are those of its start.
type span struct {
	Label string  `json:"label"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	// Confidence is 0 where it is not known.
	Confidence float64 `json:"confidence,omitempty"`
	Pinned     bool    `json:"pinned,omitempty"`
	// Typed marks a phone whose label is the user's.
	Typed bool `json:"typed,omitempty"`
	// Sound is the phone that the label stands for, if it is none itself.
	Sound string `json:"sound,omitempty"`
	// Fit and Heard are those of an annotation.Interval.
	Fit   float64 `json:"fit,omitempty"`
	Heard string  `json:"heard,omitempty"`
}

// touched reports whether the user has corrected the span's start or its label.
func (s span) touched() bool { return s.Pinned || s.Typed }

func (s span) quiet() bool { return phone.IsSilence(strings.TrimSpace(s.Label)) }

// certainty is the confidence of the span's start, with the user's word taken for it.
func (s span) certainty() float64 {
	if s.Pinned {
		return 1
	}
	return s.Confidence
}

func (s span) doubtful() bool { return s.certainty() > 0 && s.certainty() < doubt }

// tier is a row of spans. Those of words and phones have no gaps.
type tier struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"` // annotation.PhoneTier, annotation.WordTier, pointKind or otherKind
	Spans []span `json:"intervals"`
}

const (
	pointKind = "points"
	otherKind = "other"
)

// sheet is one state of a file's alignment. It is never changed once shared:
// an edit makes a new one, and the undo history keeps the old.
type sheet struct {
	Start    float64              `json:"start"`
	Duration float64              `json:"duration"`
	Tiers    []tier               `json:"tiers"`
	Warnings []annotation.Warning `json:"warnings"`
	// Text is the transcript as typed, for as long as the labels come from it.
	Text string `json:"text"`
	// Shortfall is the share of confidence lost to text and speech that have no partner.
	Shortfall float64 `json:"shortfall"`
	// Language is the one that the words were read in, if that is known.
	Language string `json:"language,omitempty"`

	// Unrated marks a TextGrid that has not been given confidences yet.
	Unrated bool `json:"unrated,omitempty"`
	// Foreign marks boundaries that a person or another aligner placed.
	Foreign bool `json:"foreign,omitempty"`
	// Edited says that the user has changed it, on the page or in another program.
	Edited bool `json:"edited,omitempty"`
	// Checked says that the user accepts all its boundaries.
	Checked bool `json:"checked,omitempty"`
}

// lane is one speaker's tiers, by position; words is -1 if there are none.
type lane struct{ phones, words int }

func newSheet(a *annotation.Annotation) *sheet {
	s := &sheet{Start: a.Start, Duration: a.Duration, Warnings: a.Warnings, Language: a.Language}
	for _, source := range a.Tiers {
		t := tier{Name: source.Name, Kind: otherKind, Spans: make([]span, 0, len(source.Intervals))}
		for _, i := range source.Intervals {
			if !i.Skipped {
				t.Spans = append(t.Spans, span{Label: i.Label, Start: i.Start, End: i.End, Confidence: known(i.Confidence), Fit: known(i.Fit), Heard: i.Heard})
			}
		}
		if source.Points {
			t.Kind = pointKind
		} else if t.role() != "" {
			t.Spans = tiled(t.Spans, s.Start, s.Duration)
		} else if source.Kind() != "" && !holdsUtterances(t.Spans) {
			t.Kind, t.Spans = source.Kind(), tiled(t.Spans, s.Start, s.Duration)
		}
		s.Tiers = append(s.Tiers, t)
	}
	for _, l := range s.lanes() {
		if l.words >= 0 {
			rateWordEnds(s.Tiers[l.phones].Spans, s.Tiers[l.words].Spans)
		}
		s.distrust(l)
	}
	if mean, _ := s.confidence(); mean > 0 {
		s.Shortfall = max(0, 1-a.Confidence/mean)
	}
	return s
}

// known rounds a confidence, but never to the 0 that means unknown.
func known(confidence float64) float64 {
	if confidence <= 0 {
		return 0
	}
	return min(1, max(0.001, math.Round(confidence*1000)/1000))
}

func holdsUtterances(spans []span) bool {
	balance := 0
	for _, s := range spans {
		if strings.Contains(strings.TrimSpace(s.Label), " ") {
			balance++
		} else if !s.quiet() {
			balance--
		}
	}
	return balance > 0
}

// rateWordEnds gives the start of each pause a confidence. An alignment has it
// only as a factor of the word's, which is the product of those of its edges.
func rateWordEnds(phones, words []span) {
	for i := range words {
		first, next := boundaryAt(phones, words[i].Start), boundaryAt(phones, words[i].End)
		if first >= 0 && next >= 0 && phones[next].Label == "" && phones[first].Confidence > 0 {
			phones[next].Confidence = known(words[i].Confidence / phones[first].Confidence)
		}
		words[i].Confidence = 0
	}
}

func (s *sheet) size() (spans int) {
	for _, t := range s.Tiers {
		spans += len(t.Spans)
	}
	return spans
}

// lanes pairs each tier of phones with its speaker's words.
func (s *sheet) lanes() (lanes []lane) {
	for i, t := range s.Tiers {
		if t.Kind != annotation.PhoneTier || !slices.ContainsFunc(t.Spans, func(p span) bool { return !p.quiet() }) {
			continue
		}
		words := slices.IndexFunc(s.Tiers, func(w tier) bool { return w.Kind == annotation.WordTier && w.speaker() == t.speaker() })
		if slices.ContainsFunc(lanes, func(l lane) bool { return l.words == words }) {
			words = -1
		}
		lanes = append(lanes, lane{i, words})
	}
	return lanes
}

func (s *sheet) aligned() bool { return len(s.lanes()) > 0 }

func (s *sheet) rated() bool { return s.aligned() && !s.Unrated }

// isBroken reports whether a tier that is edited fails to tile its time.
func (s *sheet) isBroken() bool {
	return s == nil || slices.ContainsFunc(s.Tiers, func(t tier) bool {
		return (t.Kind == annotation.PhoneTier || t.Kind == annotation.WordTier) && !tiles(t.Spans)
	})
}

func (s *sheet) phonesOf(l lane) []span { return s.Tiers[l.phones].Spans }

func (s *sheet) wordsOf(l lane) []span {
	if l.words < 0 {
		return nil
	}
	return s.Tiers[l.words].Spans
}

func (s *sheet) laneOf(tier int) (lane, bool) {
	for _, l := range s.lanes() {
		if tier >= 0 && (l.phones == tier || l.words == tier) {
			return l, true
		}
	}
	return lane{}, false
}

func (t tier) speaker() string {
	if at := strings.LastIndex(t.Name, " - "); at >= 0 {
		return t.Name[:at]
	}
	_, speaker, _ := strings.Cut(t.Name, "@")
	return speaker
}

// copyOf returns a sheet in which the given lanes may be changed.
func (s *sheet) copyOf(lanes ...lane) *sheet {
	next := *s
	next.Tiers = slices.Clone(s.Tiers)
	for _, l := range lanes {
		next.Tiers[l.phones].Spans = slices.Clone(s.Tiers[l.phones].Spans)
		if l.words >= 0 {
			next.Tiers[l.words].Spans = slices.Clone(s.Tiers[l.words].Spans)
		}
	}
	return &next
}

// boundaries yields the spans that start at a boundary between phones.
func (s *sheet) boundaries(yield func(span) bool) {
	for _, l := range s.lanes() {
		for _, p := range s.Tiers[l.phones].Spans[1:] {
			if !yield(p) {
				return
			}
		}
	}
}

// confidence returns the boundaries' mean, less the shortfall, and how many are doubtful.
func (s *sheet) confidence() (mean float64, doubtful int) {
	total, count := 0.0, 0.0
	for p := range s.boundaries {
		if p.certainty() > 0 {
			total, count = total+p.certainty(), count+1
		}
		if p.doubtful() {
			doubtful++
		}
	}
	return known(total / max(count, 1) * (1 - s.Shortfall)), doubtful
}

// revision is a hash of all that a TextGrid of the sheet would hold.
func (s *sheet) revision() string {
	hash := fnv.New64a()
	var entry []byte
	for _, t := range s.Tiers {
		hash.Write([]byte(t.Name))
		for _, p := range t.Spans {
			entry = binary.LittleEndian.AppendUint64(entry[:0], math.Float64bits(p.Start))
			entry = binary.LittleEndian.AppendUint64(entry, math.Float64bits(p.End))
			entry = append(entry, p.Label...)
			hash.Write(entry)
		}
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

func (s *sheet) textGrid() ([]byte, error) {
	var content bytes.Buffer
	err := annotation.Write(&content, s.annotation(), annotation.TextGrid, annotation.Options{})
	return content.Bytes(), err
}

func (s *sheet) annotation() *annotation.Annotation {
	a := &annotation.Annotation{Start: s.Start, Duration: s.Duration}
	for _, t := range s.Tiers {
		intervals := make([]annotation.Interval, len(t.Spans))
		for i, p := range t.Spans {
			intervals[i] = annotation.Interval{Label: p.Label, Start: p.Start, End: p.End}
		}
		a.Tiers = append(a.Tiers, annotation.Tier{Name: t.Name, Points: t.Kind == pointKind, Intervals: intervals})
	}
	return a
}
