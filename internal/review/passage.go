package review

// Aligning a corrected transcript, while keeping the corrections to the words
// that it leaves as they were.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/phone"
	"github.com/taualign/taualign/model"
)

const (
	maxPassageSeconds = 300
	// farSeconds is how far a word may move and still count as the same one.
	farSeconds = 1.0
)

// transcript returns the sheet's words or phones; for several speakers, as turns between pauses.
func (s *sheet) transcript(input corpus.Input) (corpus.Transcript, error) {
	const turnPauseSeconds = 0.5
	t, lanes := corpus.Transcript{Input: input, Source: &annotation.Annotation{}}, s.lanes()
	for _, l := range lanes {
		at := l.phones
		if input == corpus.Words {
			if at = l.words; at < 0 {
				return t, errors.New("it has no words")
			}
		}
		var labels []string
		start, spans := 0.0, s.Tiers[at].Spans
		for i, p := range spans {
			switch pause := p.quiet() && len(lanes) > 1 && p.End-p.Start >= turnPauseSeconds; {
			case !p.quiet():
				labels = append(labels, strings.Join(strings.Fields(p.Label), "_"))
			case input == corpus.Phones && !pause && (i == 0 || !spans[i-1].quiet()):
				labels = append(labels, "sil")
			case pause:
				t.Turns = appendTurn(t.Turns, s.Tiers[at].Name, labels, start, p.Start+turnPauseSeconds/2)
				labels, start = nil, p.End-turnPauseSeconds/2
			}
		}
		if len(lanes) == 1 {
			t.Text = strings.Join(labels, " ")
		} else {
			t.Turns = appendTurn(t.Turns, s.Tiers[at].Name, labels, start, s.Duration)
		}
	}
	return t, nil
}

func appendTurn(turns []corpus.Turn, speaker string, labels []string, start, end float64) []corpus.Turn {
	if len(labels) == 0 {
		return turns
	}
	return append(turns, corpus.Turn{Speaker: speaker, Text: strings.Join(labels, " "), Start: start, End: end})
}

// retranscribed replaces what a lane says between two times with a text.
func (f *file) retranscribed(ctx context.Context, s *sheet, l lane, start, end float64, text string) (*sheet, error) {
	if start, end = max(start, s.Start), min(end, s.Duration); !(start < end && end-start <= maxPassageSeconds) {
		return nil, fmt.Errorf("a passage lies inside the recording, and lasts at most %d s", maxPassageSeconds)
	}
	// A unit is a word, or a phone where there are no words.
	unitTier, o := l.words, f.server.settings.Options
	if o.Input = corpus.Words; l.words < 0 {
		unitTier, o.Input = l.phones, corpus.Phones
	}
	oldPhones, oldUnits := cut(s.Tiers[l.phones].Spans, start, end), cut(s.Tiers[unitTier].Spans, start, end)
	if splitsLabel(s.Tiers[unitTier].Spans, start) || splitsLabel(s.Tiers[unitTier].Spans, end) || len(oldPhones) == 0 {
		return nil, errors.New("a passage begins and ends between words")
	}
	var symbols []string
	for _, p := range s.Tiers[l.phones].Spans {
		symbols = append(symbols, p.Label)
	}
	o.IPA, o.Bursts = phone.Detect(slices.Compact(slices.Sorted(slices.Values(symbols)))) == phone.IPA, false
	a, err := f.align(ctx, f.server.aligner.Load(), start, end, corpus.Transcript{Text: text, Input: o.Input}, o)
	if err != nil {
		return nil, err
	}
	fresh := newSheet(shifted(a, start, end))
	if len(fresh.lanes()) != 1 {
		return nil, errors.New("the passage needs something to be said in it; widen it to take in a word that stays")
	}
	freshLane := fresh.lanes()[0]
	if units := max(freshLane.words, 0); carryOver(fresh, freshLane, oldPhones, oldUnits, fresh.Tiers[units].Spans) {
		if fresh, err = f.realignedWhole(ctx, fresh); err != nil {
			return nil, err
		}
	}

	next := s.copyOf()
	next.Tiers[l.phones].Spans = splice(s.Tiers[l.phones].Spans, fresh.Tiers[freshLane.phones].Spans)
	if l.words >= 0 {
		next.Tiers[l.words].Spans = splice(s.Tiers[l.words].Spans, fresh.Tiers[freshLane.words].Spans)
	}
	next.Warnings = append(slices.DeleteFunc(slices.Clone(s.Warnings), func(w annotation.Warning) bool {
		return w.Kind != model.AudioFault && w.Start >= start-sameSeconds && w.End <= end+sameSeconds
	}), fresh.Warnings...)
	if next.Text = ""; end-start >= s.Duration-s.Start-sameSeconds && len(s.lanes()) == 1 {
		next.Text, next.Shortfall = text, fresh.Shortfall
	}
	return next, nil
}

func splitsLabel(spans []span, time float64) bool {
	i := spanAt(spans, time+sameSeconds)
	return i < len(spans) && spans[i].Start < time-sameSeconds && !spans[i].quiet()
}

// shifted moves an alignment of a passage to where the passage lies.
func shifted(a *annotation.Annotation, start, end float64) *annotation.Annotation {
	offset, length := max(start, 0), a.Duration
	shift := func(time *float64) {
		if *time >= length-sameSeconds {
			*time = end
		} else {
			*time = min(max(roundTime(*time+offset), start), end)
		}
	}
	for _, t := range a.Tiers {
		for i := range t.Intervals {
			shift(&t.Intervals[i].Start)
			shift(&t.Intervals[i].End)
		}
	}
	for i := range a.Warnings {
		shift(&a.Warnings[i].Start)
		shift(&a.Warnings[i].End)
	}
	a.Warnings = slices.DeleteFunc(a.Warnings, func(w annotation.Warning) bool { return w.Kind == model.AudioFault })
	a.Start, a.Duration = start, end
	return a
}

// cut returns a copy of the spans between two times, trimmed to them.
func cut(spans []span, start, end float64) []span {
	from := spanAt(spans, start+sameSeconds)
	part := slices.Clone(spans[from:max(from, min(spanAt(spans, end-sameSeconds)+1, len(spans)))])
	if len(part) > 0 {
		if first := &part[0]; first.Start < start-sameSeconds {
			first.Pinned, first.Confidence = false, 0
		}
		part[0].Start, part[len(part)-1].End = start, end
	}
	return part
}

// splice returns spans with a part in place of what they had at its times.
// Pauses that meet at its edges become one.
func splice(spans, part []span) []span {
	start, end := part[0].Start, part[len(part)-1].End
	var before, after []span
	if start > spans[0].Start+sameSeconds {
		before = cut(spans, spans[0].Start, start)
	}
	if last := spans[len(spans)-1].End; end < last-sameSeconds {
		after = cut(spans, end, last)
	}
	part = slices.Clone(part)
	if i := boundaryAt(spans, start); i >= 0 {
		part[0].Pinned, part[0].Confidence = spans[i].Pinned, spans[i].Confidence
	}
	glue := func(left, right []span) []span {
		if last := len(left) - 1; last >= 0 && len(right) > 0 && left[last].quiet() && right[0].quiet() {
			left[last].End, right = right[0].End, right[1:]
		}
		return append(left, right...)
	}
	return glue(glue(before, part), after)
}

// carryOver gives the units that the new text shares with the old their pins,
// and their old phones if the user touched them. It reports whether there were any.
func carryOver(fresh *sheet, l lane, oldPhones, oldUnits, units []span) bool {
	type pin struct {
		at   int
		time float64
	}
	var pins []pin
	var kept []span
	phones, done, touched := fresh.Tiers[l.phones].Spans, 0, false
	for _, pair := range sharedUnits(oldUnits, units) {
		was, now := oldUnits[pair[0]], units[pair[1]]
		own := cut(oldPhones, was.Start, was.End)
		from, to := nearest(phones, now.Start), spanAt(phones, now.End+sameSeconds)
		kept, done = append(kept, phones[done:from]...), to
		if slices.ContainsFunc(own, func(p span) bool { return p.Pinned || p.Typed }) {
			touched = true
			for i, p := range own {
				if p.Pinned {
					pins = append(pins, pin{len(kept), p.Start})
				}
				step := (now.End - now.Start) / float64(len(own))
				p.Start, p.End, p.Pinned = now.Start+step*float64(i), now.Start+step*float64(i+1), false
				kept = append(kept, p)
			}
		} else {
			kept = append(kept, phones[from:to]...)
		}
		if next := boundaryAt(oldPhones, was.End); next >= 0 && oldPhones[next].Pinned {
			pins = append(pins, pin{len(kept), was.End})
		}
	}
	kept = tiled(append(kept, phones[done:]...), fresh.Start, fresh.Duration)
	pinned := slices.Clone(kept)
	for _, p := range pins {
		if p.at > 0 && p.at < len(pinned) && (!pinned[p.at].Pinned || pinned[p.at].Start == p.time) {
			_ = push(pinned, p.at, p.time, true) // a pin with no room left no longer applies
		}
	}
	fresh.Tiers[l.phones].Spans = kept
	fresh.place(l, pinned)
	return touched || len(pins) > 0
}

// sharedUnits returns the positions, in each, of a longest common subsequence.
// It costs the product of the lengths.
func sharedUnits(old, fresh []span) (pairs [][2]int) {
	key := func(p span) string { return strings.TrimFunc(p.Label, unicode.IsPunct) }
	same := func(i, j int) bool {
		return math.Abs(old[i].Start-fresh[j].Start) < farSeconds && !old[i].quiet() && strings.EqualFold(key(old[i]), key(fresh[j]))
	}
	width := len(fresh) + 1
	lengths := make([]uint16, (len(old)+1)*width)
	for i := len(old) - 1; i >= 0; i-- {
		for j := len(fresh) - 1; j >= 0; j-- {
			if at := i*width + j; same(i, j) {
				lengths[at] = lengths[at+width+1] + 1
			} else {
				lengths[at] = max(lengths[at+width], lengths[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(old) && j < len(fresh); {
		switch at := i*width + j; {
		case same(i, j):
			pairs, i, j = append(pairs, [2]int{i, j}), i+1, j+1
		case lengths[at+width] >= lengths[at+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}
