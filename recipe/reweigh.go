package recipe

// Learning the weights and the calibration again, on a network that stays as it is.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/timit"
)

// mostExamples bounds the memory. It is ample for a handful of weights.
const mostExamples = 2000

var errNoBoundaries = errors.New("the weights alone are learnt from boundaries; give .phn or .wrd files, or TextGrids of phones or words")

// vetWordTimes deals with a method that cannot learn while the pronunciation is hidden.
func (r *run) vetWordTimes(sources []*source) error {
	err := r.Method.Check(true, false)
	if err == nil || !slices.ContainsFunc(sources, func(s *source) bool { return len(s.timedWords) > 0 }) {
		return nil
	}
	if r.WeightsOnly && !slices.ContainsFunc(sources, (*source).labelled) {
		return fmt.Errorf("only the words have times: %w", err)
	}
	r.notef("the words' times are not used: %v", err)
	for _, s := range sources {
		s.timedWords = nil
	}
	return nil
}

func (r *run) reweigh(ctx context.Context, sources []*source) error {
	r.phones = &phoneSet{units: r.base.Units}
	m := r.setNetwork(r.base.Network)
	m.Calibration = r.base.Calibration
	var (
		clips []*clip
		used  []corpus.Utterance
	)
	for _, s := range sources {
		// These labels only say where to cut.
		outline := tile(s.timed().Intervals, s.extent.seconds(), func(label string) int {
			if phone.IsSilence(label) {
				return inventory.Silence
			}
			return inventory.Silence + 1
		})
		s.bursts = nil
		if pieces := cut(s, outline, true); len(pieces) > 0 {
			clips, used = append(clips, pieces...), append(used, s.Utterance)
		}
	}
	if len(used) == 0 {
		return errNoBoundaries
	}
	if len(used) < len(sources) {
		r.notef("%d of the %d utterances have no boundaries, which the weights need, and were left out", len(sources)-len(used), len(sources))
	}
	heard := timit.Overlap(used, r.heardByBase())
	if len(heard) > 0 {
		r.notef("the network was trained on %d of these speakers (%s), and is too sure of what it has heard; other speakers would give better weights, and an honest validation and confidences",
			len(heard), strings.Join(heard[:min(len(heard), 5)], ", "))
	}
	clips = r.someOf(clips)
	m.Training.Utterances = len(used)
	r.record(clips)
	r.recordUnheard(nil)
	result, err := r.learnOn(ctx, clips)
	if err != nil {
		return err
	}
	r.adopt(result, clips, len(heard) == 0 && len(speakersOf(clips)) > 1)
	return nil
}

// someOf shuffles the clips, and keeps as many as the weights can use.
func (r *run) someOf(clips []*clip) []*clip {
	rand.New(rand.NewPCG(r.Seed, 2)).Shuffle(len(clips), func(i, j int) { clips[i], clips[j] = clips[j], clips[i] })
	return clips[:min(len(clips), mostExamples)]
}
