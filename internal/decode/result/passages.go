package result

// The tiers that give the text back: sentences, lines and marks.

import (
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/transcript"
)

// extent is what became of one entry or token.
type extent struct {
	start, end float64
	phones     int     // 0 if it was skipped, or is a mark for any sound
	confidence float64 // the sum over its phones
}

// MarksAlone returns an utterance such as [laughs], whose first mark lasts all its seconds.
func MarksAlone(t *transcript.Transcript, seconds float64) *annotation.Annotation {
	extents := make([]extent, len(t.Tokens))
	if at := slices.IndexFunc(t.Tokens, func(t transcript.Token) bool { return t.Kind.IsMark() }); at >= 0 {
		extents[at].end = seconds
	}
	return &annotation.Annotation{TextTiers: textTiers(t, extents)}
}

// textTiers takes an extent for each of a transcript's tokens. One that has no
// length stands where the one before it ends.
func textTiers(t *transcript.Transcript, extents []extent) []annotation.Tier {
	marks := annotation.Tier{Name: annotation.MarkTier}
	now := 0.0
	for i, token := range t.Tokens {
		if extents[i].end <= extents[i].start {
			extents[i].start, extents[i].end = now, now
		}
		now = extents[i].end
		if token.Kind.IsMark() {
			marks.Intervals = append(marks.Intervals, annotation.Interval{Label: token.Text(), Start: extents[i].start, End: now, Speaker: token.Speaker})
		}
	}
	tierOf := func(name string, passages []transcript.Passage) annotation.Tier {
		tier := annotation.Tier{Name: name, Intervals: make([]annotation.Interval, len(passages))}
		for i, p := range passages {
			tier.Intervals[i] = passageInterval(t.Tokens[p.From:p.To], extents[p.From:p.To])
			tier.Intervals[i].Label = p.Text
			tier.Intervals[i].Text = p.Labelled
		}
		return tier
	}
	return []annotation.Tier{tierOf(annotation.SentenceTier, t.Sentences()), tierOf(annotation.LineTier, t.Lines()), marks}
}

// passageInterval has the phones' mean confidence, times the share of the words that were placed.
func passageInterval(tokens []transcript.Token, extents []extent) annotation.Interval {
	interval := annotation.Interval{Start: extents[0].start, End: extents[0].start, Speaker: tokens[len(tokens)-1].Speaker}
	var words, found, phones, confidence float64
	for i, e := range extents {
		if tokens[i].Kind == transcript.Word {
			words++
			found += float64(min(e.phones, 1))
			phones += float64(e.phones)
			confidence += e.confidence
		}
		if e.end > e.start {
			if interval.End == interval.Start {
				interval.Start = e.start
			}
			interval.End = e.end
		}
	}
	if found > 0 {
		interval.Confidence = confidence / phones * found / words
	}
	interval.Skipped = words > 0 && interval.End == interval.Start
	return interval
}
