package turns

// Choosing a channel for each speaker. The start of what each says is aligned
// on the mix and on every channel. A speaker keeps the mix unless a channel fits
// plainly better, or fits as well and is plainly theirs by its level, as a
// microphone is that also picks up the others.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/kernel"
)

const (
	mostChannels  = 16
	trialSeconds  = 30  // of each speaker's turns are tried on each channel
	likeFitShare  = 0.9 // of the best confidence, over which two channels fit alike
	ownLevelRatio = 2.0 // 3 dB
	// Channels whose levels are less alike than this are tried for timed turns;
	// text with no times costs far more to try, and needs plainer evidence.
	timedLikeness, untimedLikeness = 0.97, 0.8
	compareSeconds                 = 120
)

// severalChannels returns r if it is a file that has them, and otherwise nil.
func severalChannels(r audio.Reader) *audio.Stream {
	if stream, ok := r.(*audio.Stream); ok && stream.Repeatable() && 1 < stream.Channels() && stream.Channels() <= mostChannels {
		return stream
	}
	return nil
}

// setChannels takes those that a transcript names, if the audio has them all, or else chooses.
func (c *conversation) setChannels(ctx context.Context, turns []turn) error {
	some := func(is func(turn) bool) bool { return slices.ContainsFunc(turns, is) }
	switch {
	case c.stream == nil:
	case some(func(t turn) bool { return t.Channel != 0 }) && !some(func(t turn) bool { return t.Channel < 0 || t.Channel > c.stream.Channels() }):
		for i := range turns {
			turns[i].channel = turns[i].Channel
		}
	case some(func(t turn) bool { return t.Speaker != turns[0].Speaker }) && c.channelsDiffer(ctx, timedLikeness):
		return c.chooseChannels(ctx, turns)
	}
	return nil
}

// channelsDiffer reports whether they open with different sounds. The likeness of two channels' amplitudes is 1 if they are the same.
func (c *conversation) channelsDiffer(ctx context.Context, likeness float64) bool {
	var first []float32
	for channel := 1; channel <= c.stream.Channels(); channel++ {
		one, err := c.stream.OpenChannel(channel)
		if err != nil { // the main reading reports it
			return false
		}
		defer one.Close()
		t := newTape(ctx, one)
		if t.readUpTo(compareSeconds); channel == 1 {
			first = t.energies
		}
		var shared, total float64
		for i := range min(len(first), len(t.energies)) {
			a, b := float64(first[i]), float64(t.energies[i])
			shared, total = shared+2*math.Sqrt(a*b), total+a+b
		}
		if shared < likeness*total {
			return true
		}
	}
	return false
}

// A trial is how one speaker does on one channel.
type trial struct{ fit, energy float64 }

// chooseChannels sets the channel of each turn.
func (c *conversation) chooseChannels(ctx context.Context, turns []turn) error {
	var tried []turn
	seconds := map[string]float64{}
	for _, t := range turns {
		if seconds[t.Speaker] < trialSeconds && t.End > t.Start {
			seconds[t.Speaker] += t.End - t.Start
			for t.channel = 0; t.channel <= c.stream.Channels(); t.channel++ {
				tried = append(tried, t)
			}
		}
	}
	if err := c.alignAll(ctx, tried, nil); err != nil {
		return err
	}
	bySpeaker, energies := map[string][]trial{}, make([]float64, 1+c.stream.Channels()) // by channel, with the mix first
	for _, t := range tried {
		if bySpeaker[t.Speaker] == nil {
			bySpeaker[t.Speaker] = make([]trial, len(energies))
		}
		if own := &bySpeaker[t.Speaker][t.channel]; t.result != nil && t.failure == nil {
			for _, p := range t.result.Phones() { // whose confidences others' speech around them does not lower
				heard := t.tape.energies
				energy := float64(kernel.Sum(heard[min(int(p.Start/levelSeconds), len(heard)):min(int(p.End/levelSeconds), len(heard))]))
				own.fit, own.energy = own.fit+p.Confidence, own.energy+energy
				energies[t.channel] += energy
			}
		}
	}
	for i, t := range turns {
		if own := bySpeaker[t.Speaker]; own != nil {
			turns[i].channel = bestChannel(own, energies)
		}
	}
	return nil
}

// bestChannel takes a speaker's trials, and the energy of all the speakers on each channel.
func bestChannel(own []trial, energies []float64) (best int) {
	bestFit := slices.MaxFunc(own, func(a, b trial) int { return cmp.Compare(a.fit, b.fit) }).fit
	// share is the speaker's energy over the others', which a microphone's gain does not change.
	share := func(channel int) float64 {
		return own[channel].energy / max(energies[channel]-own[channel].energy, 1e-9)
	}
	most := 0.0
	if own[0].fit >= likeFitShare*bestFit {
		most = ownLevelRatio * share(0)
	}
	for channel := 1; channel < len(own); channel++ {
		if own[channel].fit >= likeFitShare*bestFit && share(channel) > most {
			best, most = channel, share(channel)
		}
	}
	return best
}

// alignByChannel aligns a text that has speakers' labels and no times, if its
// speakers have channels of their own; otherwise it returns nil. Each speaker's
// text is then one turn, as long as the recording.
func (c *conversation) alignByChannel(ctx context.Context, t annotation.Annotation) *annotation.Annotation {
	if c.stream == nil {
		return nil
	}
	speakers := c.compiler.Read(Of(t)).Presumed().Speakers()
	if len(speakers) < 2 || len(speakers) > mostChannels || c.compiler.IsPhones(t.WholeText(), t.Input) {
		return nil
	}
	seconds, known := c.stream.Duration()
	if !known || !c.channelsDiffer(ctx, untimedLikeness) {
		return nil
	}
	turns := make([]turn, len(speakers))
	for i, speaker := range speakers {
		turns[i] = turn{Turn: annotation.Turn{Speaker: speaker, End: seconds}, heard: period{0, seconds}, text: Of(t), only: &speaker}
	}
	if c.chooseChannels(ctx, turns) != nil || !slices.ContainsFunc(turns, func(t turn) bool { return t.channel != turns[0].channel }) {
		return nil
	}
	mix, err := c.stream.OpenChannel(0)
	if err != nil {
		return nil
	}
	defer mix.Close()
	a, err := c.alignTurns(ctx, mix, turns, nil)
	if err != nil {
		return nil
	}
	for _, tier := range a.TextTiers {
		slices.SortStableFunc(tier.Intervals, func(a, b annotation.Interval) int { return cmp.Compare(a.Start, b.Start) })
	}
	return a
}
