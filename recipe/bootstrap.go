package recipe

// Boundaries for the utterances that came with text alone.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/hmm"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
)

// flatStartSeconds is the speech from which a GMM-HMM of its own labels better
// than the model being adapted, which may not know the language.
const flatStartSeconds = 1200

var errNoFlatStart = errors.New("no utterance could be labelled from its text alone")

func isUnknown(u inventory.Unit) bool { return u.Notation == phone.Other }

// label returns the clips of all the sources.
func (r *run) label(ctx context.Context, sources []*source) (clips []*clip, err error) {
	labels, unlabelled := make([][]label, len(sources)), 0.0
	for i, s := range sources {
		if s.labelled() {
			labels[i] = tile(s.phones, s.extent.seconds(), func(symbol string) int { return r.phones.unit(symbol, s.notation) })
		} else {
			unlabelled += s.extent.seconds()
		}
	}
	if unlabelled > 0 && !r.work.load(labelsFile, r.key, &labels) {
		// The first model cannot read a notation that it has never met.
		if r.base != nil && unlabelled < flatStartSeconds && !slices.ContainsFunc(r.phones.units[len(r.base.Units):], isUnknown) {
			err = r.labelWithBase(ctx, sources, labels)
		} else if err = r.labelFromFlatStart(ctx, sources, labels); errors.Is(err, errNoFlatStart) && r.base != nil {
			err = r.labelWithBase(ctx, sources, labels)
		}
		if err != nil {
			return nil, err
		}
		if err := r.work.save(labelsFile, r.key, labels); err != nil {
			return nil, err
		}
	}
	main := groupByLanguage(sources)[0]
	for i, s := range sources {
		own := cut(s, labels[i], false)
		for _, c := range own {
			_, inMain := slices.BinarySearch(main, i)
			c.minor = !c.given && !inMain
		}
		if len(own) == 0 {
			r.skip(s.Utterance, ErrPoorFit)
			continue
		}
		clips = append(clips, own...)
		r.model.Training.Utterances++
	}
	return clips, nil
}

// labelFromFlatStart fills in the missing labels, with an HMM for each language,
// since one for all would fit none of them well, and would take learners for wrong text.
func (r *run) labelFromFlatStart(ctx context.Context, sources []*source, labels [][]label) error {
	for _, group := range groupByLanguage(sources) {
		own, ownLabels := make([]*source, len(group)), make([][]label, len(group))
		for j, i := range group {
			own[j], ownLabels[j] = sources[i], labels[i]
		}
		if !slices.ContainsFunc(own, func(s *source) bool { return !s.labelled() }) {
			continue
		}
		if err := r.labelWithHMM(ctx, own, ownLabels); err != nil {
			return err
		}
		for j, i := range group {
			labels[i] = ownLabels[j]
		}
	}
	return nil
}

// groupByLanguage returns the sources' indices. A language with too little speech joins the largest.
func groupByLanguage(sources []*source) (groups [][]int) {
	const leastSeconds = 600
	seconds := map[string]float64{}
	for _, s := range sources {
		seconds[s.Language] += s.extent.seconds()
	}
	languages := slices.SortedFunc(maps.Keys(seconds), func(a, b string) int { return cmp.Or(cmp.Compare(seconds[b], seconds[a]), cmp.Compare(a, b)) })
	groups = make([][]int, len(languages))
	for i, s := range sources {
		group := 0
		if seconds[s.Language] >= leastSeconds {
			group = slices.Index(languages, s.Language)
		}
		groups[group] = append(groups[group], i)
	}
	return groups
}

// labelWithHMM lets the labelled sources take part too, as text, since they make the HMM better.
func (r *run) labelWithHMM(ctx context.Context, sources []*source, labels [][]label) error {
	utterances := make([]hmm.Utterance, len(sources))
	for i, s := range sources {
		u := hmm.Utterance{Speaker: s.Speaker, Samples: func() ([]float32, error) { return r.store.samples(s.extent) }}
		for _, word := range s.words {
			pronunciations := make([][]int, 0, len(word))
			for _, symbols := range word {
				units := make([]int, len(symbols))
				for j, symbol := range symbols {
					units[j] = r.phones.unit(symbol, s.notation)
				}
				if !slices.ContainsFunc(pronunciations, func(other []int) bool { return slices.Equal(other, units) }) {
					pronunciations = append(pronunciations, units)
				}
			}
			u.Words = append(u.Words, pronunciations)
		}
		if s.labelled() {
			units := make([]int, len(labels[i]))
			for j, l := range labels[i] {
				units[j] = l.Unit
			}
			u.Words = [][][]int{{units}}
		}
		utterances[i] = u
	}
	sounds := make([]phone.Phone, len(r.phones.units))
	for i, u := range r.phones.units {
		sounds[i] = u.Sound()
	}
	segments, err := hmm.Label(ctx, utterances, hmm.Settings{
		Units: sounds, Seed: r.Seed, Jobs: r.Jobs,
		Progress: func(done, total int) {
			r.progress(strings.TrimSpace("labelling from text "+sources[0].Language), done, total)
		},
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(segments, func(found []hmm.Segment) bool { return found != nil }) {
		shortest := slices.MinFunc(sources, func(a, b *source) int { return a.extent.Length - b.extent.Length })
		return fault.Remedy(fmt.Errorf("%w: that starts from utterances of about a minute or less whose transcripts fit them, and the shortest here lasts %.0f s", errNoFlatStart, shortest.extent.seconds()),
			"check the transcripts, and cut a few minutes into sentences (a TextGrid of utterances will do), or start from a model such as english", "--from")
	}
	for i, s := range sources {
		if s.labelled() {
			continue
		}
		for _, segment := range segments[i] {
			labels[i] = appendLabel(labels[i], segment.Unit, segment.End)
		}
	}
	return nil
}

// isDoubt is false of the warnings that leave the times as good as they can be.
func isDoubt(w annotation.Warning) bool {
	return w.Kind != annotation.NarrowBand && w.Kind != annotation.WrongWord
}

func (r *run) labelWithBase(ctx context.Context, sources []*source, labels [][]label) error {
	return r.each(ctx, "labelling from text", len(sources), func(i int) error {
		s := sources[i]
		if s.labelled() {
			return nil
		}
		samples, err := r.store.samples(s.extent)
		if err != nil {
			return err
		}
		options := turns.Options{Script: s.options, Engine: engine.Options{Jobs: 1}}
		if r.model.Dictionary != nil && len(options.Script.Dictionaries) == 0 && options.Script.Language == nil {
			options.Script.Dictionaries = append(options.Script.Dictionaries, r.model.Dictionary)
		}
		recording := audio.Clip{Samples: samples, Rate: features.Rate}
		// A failure or a doubt leaves the labels empty, and the source is reported as not fitting.
		if a, err := turns.Align(ctx, r.base, recording.Reader(), s.transcript, options); err == nil && !slices.ContainsFunc(a.Warnings, isDoubt) {
			labels[i] = tile(a.Phones(), s.extent.seconds(), func(symbol string) int { return r.phones.unit(symbol, s.notation) })
		}
		return nil
	})
}
