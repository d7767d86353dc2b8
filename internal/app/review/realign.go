package review

// Moving a boundary, and realigning around pins. The model sees only an
// excerpt, so a move costs the same in any length of recording.

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/parallel"
)

const (
	// contextSeconds is how much is realigned on each side of a pin.
	contextSeconds = 2
	// marginSeconds is how much of a pause an excerpt takes in at its edges. A
	// longer one may hold speech that is not the lane's, so it ends the excerpt.
	marginSeconds = 0.5
	// pushedSeconds is how much room a phone gets when a pin pushes it along.
	pushedSeconds = 0.010
	// swayedSeconds is the least move that counts as the effect of a pin.
	swayedSeconds = 0.002
)

var errNoRoom = errors.New("there is no room for the phones between here and the next pin or boundary")

// push pins the start of phone i at a time. If shove is set, boundaries in the
// way give way, up to the next pin.
func push(phones []interval, i int, time float64, shove bool) error {
	// The boundaries between left and right have to make room.
	left, right := i-1, i+1
	startOf := func(k int) float64 { return edgeTime(phones, k) }
	for shove && left > 0 && !phones[left].Pinned && time-startOf(left) < min(pushedSeconds*float64(i-left), startOf(i)-startOf(left)) {
		left--
	}
	for shove && right < len(phones) && !phones[right].Pinned && startOf(right)-time < min(pushedSeconds*float64(right-i), startOf(right)-startOf(i)) {
		right++
	}
	stepLeft := min(pushedSeconds, (time-startOf(left))/float64(i-left))
	stepRight := min(pushedSeconds, (startOf(right)-time)/float64(right-i))
	if !(min(stepLeft, stepRight) > leastSeconds-sameSeconds) {
		return errNoRoom
	}
	for k := left + 1; k < right; k++ {
		step := stepRight
		if k < i {
			step = stepLeft
		}
		setStart(phones, k, roundTime(time+step*float64(k-i)))
	}
	setStart(phones, i, time)
	phones[i].Pinned, phones[i].Confidence = true, 0
	return nil
}

func isLongPause(p interval) bool { return silent(p) && p.End-p.Start > 2*marginSeconds }

// stretchOf returns the times of the audio that a run of phones needs.
func stretchOf(phones []interval) (start, end float64) {
	first, last := phones[0], phones[len(phones)-1]
	start, end = first.Start, last.End
	if silent(first) {
		start = max(start, first.End-marginSeconds)
	}
	if silent(last) {
		end = min(end, last.Start+marginSeconds)
	}
	return max(start, 0), end
}

// realigned returns a run of phones with the inner boundaries where the model
// puts them, given the pins. The clip begins at start.
func (f *file) realigned(ctx context.Context, clip *audio.Clip, start float64, phones []interval) ([]interval, error) {
	tier := annotation.NewTier(annotation.PhoneTier, "")
	// A named pause, unlike a gap, comes back with a confidence.
	tier.Intervals = mapped(phones, func(p interval) interval {
		return interval{Label: soundOf(p), Start: p.Start - start, End: p.End - start, Pinned: p.Pinned}
	})
	tier.Intervals[0].Start, tier.Intervals[len(phones)-1].End = 0, clip.Duration()
	a, err := f.server.aligner.Load().Realign(ctx, clip.Reader(), &annotation.Annotation{Duration: clip.Duration(), Tiers: []annotation.Tier{tier}}, nil)
	if err != nil {
		return nil, err
	}
	result := slices.Clone(phones)
	for i, moved := range a.Tiers[0].Intervals {
		if i > 0 && !phones[i].Pinned {
			setStart(result, i, roundTime(moved.Start+start))
			result[i].Confidence = known(moved.Confidence)
		}
	}
	if !tiles(result) {
		return nil, errNoRoom
	}
	return result, nil
}

// settle realigns the phones around boundary i, whose pin has just changed;
// before is how they lay until then. The model is asked with and without the
// pin, and only the boundaries on which its two answers differ are moved. The
// rest stay, whoever placed them.
func (f *file) settle(ctx context.Context, before, phones []interval, i int) error {
	from, to := i-1, i
	for from > 0 && !isLongPause(phones[from]) && min(phones[i].Start, before[i].Start)-phones[from].Start < contextSeconds {
		from--
	}
	for to < len(phones)-1 && !isLongPause(phones[to]) && phones[to].End-max(phones[i].Start, before[i].Start) < contextSeconds {
		to++
	}
	run := phones[from : to+1]
	before, phones, i = before[from:to+1], slices.Clone(run), i-from
	start, end := stretchOf(phones)
	oldStart, oldEnd := stretchOf(before)
	start, end = min(start, oldStart), max(end, oldEnd)
	if end-start > maxPassageSeconds {
		return errors.New("the intervals here are too long to realign")
	}
	clip, err := f.clip(start, end)
	if err != nil {
		return err
	}
	answers := [][]interval{phones, before}
	err = parallel.Try(len(answers), 0, func(k int) (err error) {
		answers[k], err = f.realigned(ctx, clip, start, answers[k])
		return err
	})
	if err != nil {
		return err
	}
	with, without := answers[0], answers[1]
	if !phones[i].Pinned {
		setStart(phones, i, with[i].Start)
		phones[i].Confidence = with[i].Confidence
	}
	for _, step := range []int{-1, 1} {
		for k := i + step; k > 0 && k < len(phones) && !phones[k].Pinned; k += step {
			swayed := math.Abs(with[k].Start-without[k].Start) >= swayedSeconds || phones[k].Start != before[k].Start
			inTheWay := (phones[k].Start-phones[k-step].Start)*float64(step) < leastSeconds
			if !swayed && !inTheWay {
				// It stays, but the pin may have settled the model's doubt about it.
				if math.Abs(with[k].Start-phones[k].Start) < swayedSeconds {
					phones[k].Confidence = with[k].Confidence
				}
				break
			}
			setStart(phones, k, with[k].Start)
			phones[k].Confidence = with[k].Confidence
		}
	}
	if tiles(phones) {
		copy(run, phones)
	}
	return nil
}

// realignedRun reads the audio of a run of phones, and realigns them.
func (f *file) realignedRun(ctx context.Context, run []interval) ([]interval, error) {
	start, end := stretchOf(run)
	clip, err := f.clip(start, end)
	if err != nil {
		return nil, err
	}
	return f.realigned(ctx, clip, start, run)
}

// realignedWhole realigns every boundary but the pinned, a stretch at a time.
func (f *file) realignedWhole(ctx context.Context, v *version) (*version, error) {
	const softSeconds, hardSeconds = 30, 120
	if !v.rated() {
		return nil, cmp.Or(f.failure, errors.New("it is still being aligned"))
	}
	next := v.copyOf(v.lanes()...)
	next.Checked, next.Foreign = false, false
	for _, l := range v.lanes() {
		phones := next.phonesOf(l)
		// Two stretches share the interval at which they meet.
		for from, to := 0, 1; to < len(phones); to++ {
			length := phones[to].End - phones[from].End
			if to < len(phones)-1 && !isLongPause(phones[to]) && length < hardSeconds && (length < softSeconds || !silent(phones[to])) {
				continue
			}
			moved, err := f.realignedRun(ctx, phones[from:to+1])
			if err != nil {
				return nil, err
			}
			copy(phones[from:], moved)
			from = to
		}
		next.follow(l, v)
	}
	return next, nil
}
