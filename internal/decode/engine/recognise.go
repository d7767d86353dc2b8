package engine

// Recognising phones with no text to follow.

import (
	"context"
	"slices"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/acoustic/inventory"
)

// Heard is one of a model's units, and its frames.
type Heard struct{ Unit, Start, End int }

// Units lists those that the script's phones end with, so a stop is its release.
func (s *Aligner) Units() (units []int) {
	for _, role := range s.Roles {
		if !role.Quiet && !slices.Contains(units, role.Closes.Unit) {
			units = append(units, role.Closes.Unit)
		}
	}
	return units
}

// Recognise reads r to its end, and returns the likeliest sequence of some units, without the silences.
func (m *Model) Recognise(ctx context.Context, r audio.Reader, units []int, jobs int) (phones []Heard, err error) {
	origin := 0
	_, err = m.Stream(ctx, r, jobs, func(f *Frames) error {
		for _, h := range m.recognise(*f, units) {
			phones = append(phones, Heard{h.Unit, origin + h.Start, origin + h.End})
		}
		origin += f.Len()
		return nil
	})
	return phones, err
}

// recognise lets each frame take whichever of a unit's states suits it.
func (m *Model) recognise(f Frames, units []int) (phones []Heard) {
	type head struct {
		score       float32
		unit, start int
	}
	units = append([]int{inventory.Silence}, units...)
	heads, columns := make([]head, len(units)), make([][3]int, len(units))
	for i, unit := range units {
		heads[i].unit, columns[i] = unit, m.Phones.Phone(unit).Columns
	}
	step := m.FrontEnd.WholeFrames(stepSeconds)
	bests := make([]head, f.Len()/step)
	var best head
	for t := range bests {
		entry, row := best.score-phoneEntryCost, f.scores.Rows[t*step*f.scores.Width:]
		for i, own := range columns {
			h := &heads[i]
			if entry > h.score {
				h.score, h.start = entry, t
			}
			h.score += float32(step) * max(row[own[0]], row[own[1]], row[own[2]])
			if i == 0 || h.score > best.score {
				best = *h
			}
		}
		bests[t] = best
	}
	for t := len(bests) - 1; t >= 0; t = bests[t].start - 1 {
		if h := bests[t]; h.unit != inventory.Silence {
			phones = append(phones, Heard{h.unit, h.start * step, (t + 1) * step})
		}
	}
	slices.Reverse(phones)
	return phones
}
