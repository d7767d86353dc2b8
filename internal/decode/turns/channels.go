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
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/samples"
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
	levelSeconds                   = 0.05
	compareSeconds                 = 120
)

// takeGivenChannels sets the channels that a transcript names, if the audio has them all and can be read again.
func takeGivenChannels(r audio.Reader, turns []turn) bool {
	stream, ok := r.(*audio.Stream)
	if !ok || !slices.ContainsFunc(turns, func(t turn) bool { return t.Channel != 0 }) || stream.Channels() < 2 {
		return false
	}
	if slices.ContainsFunc(turns, func(t turn) bool {
		return t.Channel < 0 || t.Channel > min(stream.Channels(), mostChannels)
	}) {
		return false
	}
	again, err := stream.OpenChannel(1)
	if err != nil {
		return false
	}
	again.Close()
	for i := range turns {
		turns[i].channel = turns[i].Channel
	}
	return true
}

// separateChannels returns r if it is a file whose channels carry different sounds, and
// otherwise nil. The likeness of two channels' levels is 1 if they are the same.
func separateChannels(ctx context.Context, r audio.Reader, likeness float32) *audio.Stream {
	stream, ok := r.(*audio.Stream)
	if !ok || stream.Channels() < 2 || stream.Channels() > mostChannels {
		return nil
	}
	var first []float32
	for channel := 1; channel <= stream.Channels(); channel++ {
		levels, err := channelLevels(ctx, stream, channel)
		if err != nil { // the main reading reports it, unless it is only that a pipe cannot be read twice
			return nil
		}
		if channel == 1 {
			first = levels
		} else if len(levels) == len(first) && 2*kernel.Dot(first, levels) < likeness*(kernel.Dot(first, first)+kernel.Dot(levels, levels)) {
			return stream
		}
	}
	return nil
}

// channelLevels returns the amplitudes with which a channel opens.
func channelLevels(ctx context.Context, stream *audio.Stream, channel int) (levels []float32, err error) {
	one, err := stream.OpenChannel(channel)
	if err != nil {
		return nil, err
	}
	defer one.Close()
	one.LimitBand(features.Rate)
	size := int(levelSeconds * float64(one.Rate()))
	var block []float32
	for range int(compareSeconds / levelSeconds) {
		block = block[:0]
		if err := samples.Fill(&block, samples.Watched(ctx, one), size); err != nil || len(block) < size {
			return levels, err
		}
		levels = append(levels, float32(math.Sqrt(float64(kernel.Dot(block, block)))))
	}
	return levels, nil
}

// A trial is how one speaker does on one channel.
type trial struct{ fit, energy float64 }

// chooseChannels sets the channel of each turn.
func (c *conversation) chooseChannels(ctx context.Context, stream *audio.Stream, turns []turn) error {
	var tried []turn
	seconds := map[string]float64{}
	for _, t := range turns {
		if seconds[t.Speaker] < trialSeconds && t.End > t.Start {
			seconds[t.Speaker] += t.End - t.Start
			for t.channel = 0; t.channel <= stream.Channels(); t.channel++ {
				tried = append(tried, t)
			}
		}
	}
	if err := c.alignAll(ctx, tried, stream, nil); err != nil {
		return err
	}
	bySpeaker, energies := map[string][]trial{}, make([]float64, 1+stream.Channels()) // by channel, with the mix first
	for _, t := range tried {
		if bySpeaker[t.Speaker] == nil {
			bySpeaker[t.Speaker] = make([]trial, len(energies))
		}
		if own := &bySpeaker[t.Speaker][t.channel]; t.result != nil && t.failure == nil {
			energy := t.wordEnergy()
			own.fit, own.energy = own.fit+t.fit(), own.energy+energy
			energies[t.channel] += energy
		}
	}
	for i, t := range turns {
		if own := bySpeaker[t.Speaker]; own != nil {
			turns[i].channel = bestChannel(own, energies)
		}
	}
	return nil
}

// fit is the sum of the confidences of a turn's phones, which others' speech around them does not lower.
func (t *turn) fit() (total float64) {
	for _, p := range t.result.Phones() {
		total += p.Confidence
	}
	return total
}

// wordEnergy is that of the times at which the turn's words were placed.
func (t *turn) wordEnergy() (total float64) {
	for _, p := range t.speech() {
		from, to := int((p.start-t.Start)/levelSeconds), int((p.end-t.Start)/levelSeconds)
		for _, energy := range t.energies[min(from, len(t.energies)):min(to, len(t.energies))] {
			total += float64(energy)
		}
	}
	return total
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

// meteredReader notes the energy of each levelSeconds that passes.
type meteredReader struct {
	audio.Reader
	samples  int
	energies []float32
}

func (m *meteredReader) Read(dst []float32) (int, error) {
	n, err := m.Reader.Read(dst)
	size := int(levelSeconds * float64(m.Rate()))
	for rest := dst[:n]; len(rest) > 0; {
		if m.samples%size == 0 {
			m.energies = append(m.energies, 0)
		}
		part := rest[:min(len(rest), size-m.samples%size)]
		for _, sample := range part {
			m.energies[len(m.energies)-1] += sample * sample
		}
		m.samples += len(part)
		rest = rest[len(part):]
	}
	return n, err
}

// alignByChannel aligns a text that has speakers' labels and no times, if its
// speakers have channels of their own; otherwise it returns nil. Each speaker's
// text is then one turn, as long as the recording. It does not read r itself.
func (c *conversation) alignByChannel(ctx context.Context, r audio.Reader, t annotation.Annotation) *annotation.Annotation {
	if stream, ok := r.(*audio.Stream); !ok || stream.Channels() < 2 {
		return nil
	}
	speakers := c.compiler.Read(Of(t)).Presumed().Speakers()
	if len(speakers) < 2 || len(speakers) > mostChannels || c.compiler.IsPhones(t.WholeText(), t.Input) {
		return nil
	}
	stream := separateChannels(ctx, r, untimedLikeness)
	seconds, known := samples.Duration(r)
	if stream == nil || !known {
		return nil
	}
	turns := make([]turn, len(speakers))
	for i, speaker := range speakers {
		turns[i] = turn{Turn: annotation.Turn{Speaker: speaker, End: seconds}, heard: period{0, seconds}, text: Of(t), only: &speaker}
	}
	if c.chooseChannels(ctx, stream, turns) != nil || !slices.ContainsFunc(turns, func(t turn) bool { return t.channel != turns[0].channel }) {
		return nil
	}
	mix, err := stream.OpenChannel(0)
	if err != nil {
		return nil
	}
	defer mix.Close()
	mix.LimitBand(features.Rate)
	a, err := c.alignTurns(ctx, mix, turns, nil)
	if err != nil {
		return nil
	}
	for _, tier := range a.TextTiers {
		slices.SortStableFunc(tier.Intervals, func(a, b annotation.Interval) int { return cmp.Compare(a.Start, b.Start) })
	}
	return a
}
