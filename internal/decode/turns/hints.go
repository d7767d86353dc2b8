package turns

// Given times are hints, and are often marked tight. So a turn is also sought a little
// beyond its marks, in audio that no other turn of its speaker claims.

import "math"

// marginSeconds outlasts a word that a mark has cut off.
const marginSeconds = 0.6

// addMargins widens what is heard of each turn. The turns are in the order of their starts.
func addMargins(turns []turn) {
	latest := map[string]*turn{} // that of each speaker which ends last
	for i := range turns {
		t := &turns[i]
		t.heard = period{t.Start - marginSeconds, t.End + marginSeconds}
		if before := latest[t.Speaker]; before != nil {
			t.heard.start = min(max(t.heard.start, before.End), t.Start)
			before.heard.end = max(min(before.heard.end, t.Start), before.End)
			if before.End > t.End {
				t.heard.end = t.End
				continue
			}
		}
		latest[t.Speaker] = t
	}
}

// holdWords widens each turn to the words that lie beyond its marks. Where two
// of a speaker's turns both reach into the gap between them, they meet halfway.
func holdWords(turns []turn) {
	latest, held := map[string]int{}, make([]period, len(turns))
	for i := range turns {
		t := &turns[i]
		if held[i] = (period{t.Start, t.End}); t.result == nil {
			continue
		}
		for interval := range intervals(t.result) {
			if interval.Start < interval.End {
				held[i] = period{min(held[i].start, interval.Start), max(held[i].end, interval.End)}
			}
		}
		j, spoke := latest[t.Speaker]
		if before := &turns[j]; spoke && before.End <= t.Start && held[j].end > held[i].start {
			meeting := microseconds((held[j].end + held[i].start) / 2)
			before.draw(before.End, held[j].end, meeting)
			t.draw(t.Start, held[i].start, meeting)
			held[j].end, held[i].start = meeting, meeting
		}
		if !spoke || t.End >= turns[j].End {
			latest[t.Speaker] = i
		}
	}
	for i, span := range held {
		if t := &turns[i]; t.result != nil {
			t.Start, t.End = span.start, span.end
			t.retime(func(time float64) float64 { return min(max(time, span.start), span.end) })
		}
	}
}

// draw scales the times beyond a mark, so that one of them moves to another.
func (t *turn) draw(mark, from, to float64) {
	t.retime(func(time float64) float64 {
		if share := (time - mark) / (from - mark); share > 0 {
			return microseconds(mark + share*(to-mark))
		}
		return time
	})
}

// retime maps all the times of a turn's result.
func (t *turn) retime(mapped func(float64) float64) {
	for interval := range intervals(t.result) {
		interval.Start, interval.End = mapped(interval.Start), mapped(interval.End)
	}
	for i, w := range t.result.Warnings {
		t.result.Warnings[i].Start, t.result.Warnings[i].End = mapped(w.Start), mapped(w.End)
	}
}

func microseconds(seconds float64) float64 { return math.Round(seconds*1e6) / 1e6 }
