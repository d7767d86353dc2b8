package review

// One state of a file: the document, and what a review knows of it.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"slices"
	"strconv"

	"github.com/taualign/taualign/annotation"
)

// version is never changed once shared: an edit makes a new one, and the undo history keeps the old.
//
// Its Tiers are those of its TextGrid, and its TextTiers the levels that the TextGrid does
// not show. A tier of phones has no gaps: a pause is an interval, which holds the
// confidence and the pin of the boundary before it.
type version struct {
	annotation.Annotation
	standing
}

// standing says whose work a version is.
type standing struct {
	Unrated bool `json:"unrated,omitempty"` // a TextGrid that has no confidences yet
	Foreign bool `json:"foreign,omitempty"` // a person or another aligner placed its boundaries
	Edited  bool `json:"edited,omitempty"`  // the user has changed it, on the page or in another program
	Checked bool `json:"checked,omitempty"` // the user accepts all its boundaries
}

// lane is one speaker's tiers, by position; words is -1 if there are none.
type lane struct{ phones, words int }

// newVersion takes over a document. Its marks, and the levels that are listed, get a tier for each speaker.
func newVersion(a *annotation.Annotation, levels ...string) *version {
	a.Link()
	v := &version{Annotation: *a}
	for i := range v.Tiers {
		if t := &v.Tiers[i]; holdsUtterances(*t) {
			t.Level = ""
		} else if t.Level == annotation.PhoneTier {
			t.Intervals = tiled(t.Intervals, v.Start, v.Duration)
		} else if t.Level != "" && !t.Points {
			t.Intervals = withoutGaps(t.Intervals)
		}
	}
	v.TextTiers = nil
	for _, t := range a.TextTiers {
		if t.Level = t.Name; t.Level != annotation.MarkTier && !slices.Contains(levels, t.Level) {
			v.TextTiers = append(v.TextTiers, t)
			continue
		}
		for _, l := range v.lanes() {
			own := annotation.NewTier(t.Level, v.speakerOf(l))
			own.Intervals = only(t.Intervals, func(p interval) bool { return p.Speaker == own.Speaker || own.Speaker == "" })
			if len(own.Intervals) > 0 {
				v.Tiers = append(v.Tiers, own)
			}
		}
	}
	for _, t := range v.allTiers() {
		for i, p := range t.Intervals {
			t.Intervals[i].Confidence, t.Intervals[i].Fit = known(p.Confidence), known(p.Fit)
		}
	}
	return v
}

// untyped returns the version of an alignment that has no places in a text. typed may be its text.
func untyped(a *annotation.Annotation, typed string) *version {
	v := newVersion(a)
	if slices.ContainsFunc(v.lanes(), func(l lane) bool { return l.words >= 0 }) {
		v.RecoverText(typed)
	}
	return v
}

// holdsUtterances reports whether a tier is named as one of words or phones, and has longer labels.
func holdsUtterances(t annotation.Tier) bool {
	return (t.Level == annotation.WordTier || t.Level == annotation.PhoneTier) && annotation.AreUtterances(only(t.Intervals, spoken))
}

// lanes pairs each tier of phones with its speaker's words.
func (v *version) lanes() (lanes []lane) {
	for i, t := range v.Tiers {
		if t.Level != annotation.PhoneTier || !slices.ContainsFunc(t.Intervals, spoken) {
			continue
		}
		words := v.tierOf(annotation.WordTier, t.Speaker)
		if slices.ContainsFunc(lanes, func(l lane) bool { return l.words == words }) {
			words = -1
		}
		lanes = append(lanes, lane{i, words})
	}
	return lanes
}

// tierOf returns the position of a speaker's first tier of a level, or -1.
func (v *version) tierOf(level, speaker string) int {
	return slices.IndexFunc(v.Tiers, func(t annotation.Tier) bool { return t.Level == level && t.Speaker == speaker })
}

func (v *version) laneOf(tier int) (lane, bool) {
	for _, l := range v.lanes() {
		if tier >= 0 && (l.phones == tier || l.words == tier) {
			return l, true
		}
	}
	return lane{}, false
}

// intervalsOf returns those of a tier, and none for -1.
func (v *version) intervalsOf(tier int) []interval {
	if tier < 0 {
		return nil
	}
	return v.Tiers[tier].Intervals
}

func (v *version) speakerOf(l lane) string { return v.Tiers[l.phones].Speaker }

func (v *version) phonesOf(l lane) []interval { return v.intervalsOf(l.phones) }

func (v *version) wordsOf(l lane) []interval { return v.intervalsOf(l.words) }

func (v *version) levelOf(l lane, level string) []interval {
	return v.intervalsOf(v.tierOf(level, v.speakerOf(l)))
}

// gathered returns a copy of what all lanes have of something, in order of time.
func (v *version) gathered(of func(lane) []interval) []interval {
	all := slices.Concat(mapped(v.lanes(), of)...)
	slices.SortStableFunc(all, byStart)
	return all
}

// boundaries returns the phones that start at a boundary.
func (v *version) boundaries() []interval {
	if lanes := v.lanes(); len(lanes) == 1 {
		return v.phonesOf(lanes[0])[1:] // an hour's are too many to copy at every key
	}
	return v.gathered(func(l lane) []interval { return v.phonesOf(l)[1:] })
}

// allTiers returns the tiers, shown or not, to be given other intervals.
func (v *version) allTiers() (tiers []*annotation.Tier) {
	for _, list := range [][]annotation.Tier{v.Tiers, v.TextTiers} {
		for i := range list {
			tiers = append(tiers, &list[i])
		}
	}
	return tiers
}

func (v *version) aligned() bool { return len(v.lanes()) > 0 }

func (v *version) rated() bool { return v.aligned() && !v.Unrated }

// isBroken reports whether phones fail to tile their time, or a word lies outside the text.
func (v *version) isBroken() bool {
	isOutside := func(p interval) bool { return p.From < 0 || p.To < p.From || p.To > len(v.Text) }
	return v == nil || len(v.Turns) > 0 && v.WholeText() != v.Text || slices.ContainsFunc(v.lanes(), func(l lane) bool {
		return !tiles(v.phonesOf(l)) || slices.ContainsFunc(v.wordsOf(l), isOutside)
	})
}

func (v *version) size() (intervals int) {
	for _, t := range v.allTiers() {
		intervals += len(t.Intervals)
	}
	return intervals
}

// copyOf returns a version whose tiers may be given other intervals. Those of the given lanes may be changed in place.
func (v *version) copyOf(lanes ...lane) *version {
	next := *v
	next.Tiers, next.TextTiers = slices.Clone(v.Tiers), slices.Clone(v.TextTiers)
	for _, l := range lanes {
		next.Tiers[l.phones].Intervals = slices.Clone(v.phonesOf(l))
		if l.words >= 0 {
			next.Tiers[l.words].Intervals = slices.Clone(v.wordsOf(l))
		}
	}
	return &next
}

// revision is a hash of the labels and times that a TextGrid would hold.
func (v *version) revision() string {
	hash := fnv.New64a()
	var entry []byte
	for _, t := range v.Tiers {
		hash.Write([]byte(t.Name))
		for _, p := range t.Intervals {
			if t.Points || t.Level == annotation.PhoneTier || lasts(p) && p.Label != "" {
				entry = binary.LittleEndian.AppendUint64(entry[:0], math.Float64bits(p.Start))
				entry = binary.LittleEndian.AppendUint64(entry, math.Float64bits(p.End))
				hash.Write(append(entry, p.Label...))
			}
		}
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

var errUnaligned = errors.New("there is no alignment to save yet")

func (v *version) textGrid() ([]byte, error) {
	if !v.aligned() {
		return nil, errUnaligned
	}
	a := v.Annotation
	a.TextTiers = nil
	return encoded(&a, annotation.TextGrid, annotation.Options{})
}

func encoded(a *annotation.Annotation, format annotation.Format, o annotation.Options) ([]byte, error) {
	var content bytes.Buffer
	err := annotation.Write(&content, a, format, o)
	return content.Bytes(), err
}
