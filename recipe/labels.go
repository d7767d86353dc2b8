package recipe

import (
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
)

// label is a phone and its times, in a tiling of an utterance.
type label struct {
	Unit       int
	Start, End float64 // seconds
}

// tile turns a tier's intervals into labels that tile the duration: gaps become
// silence, and neighbouring silences join. unit gives each symbol's unit.
func tile(intervals []annotation.Interval, duration float64, unit func(symbol string) int) (labels []label) {
	const slack = 0.001 // gaps this small are rounding
	now := 0.0
	extend := func(u int, end float64) {
		labels = appendLabel(labels, u, end)
		now = end
	}
	for _, interval := range intervals {
		if end := min(interval.End, duration); end > max(now, interval.Start) {
			if interval.Start > now+slack {
				extend(inventory.Silence, interval.Start)
			}
			extend(unit(interval.Label), end)
		}
	}
	if duration > now+slack {
		extend(inventory.Silence, duration)
	}
	return labels
}

// appendLabel continues a tiling up to end, joining silence to silence.
func appendLabel(labels []label, unit int, end float64) []label {
	if len(labels) == 0 {
		return []label{{unit, 0, end}}
	}
	last := &labels[len(labels)-1]
	if unit == inventory.Silence && last.Unit == inventory.Silence {
		last.End = end
		return labels
	}
	return append(labels, label{unit, last.End, end})
}
