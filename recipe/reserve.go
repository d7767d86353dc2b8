package recipe

// The network of a large corpus never hears some of it. The stages that follow the
// network can then be fitted on it as it is stored, and fitted again in a minute.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
)

// reservingSeconds is the size of corpus that can spare some. Tests lower it.
var reservingSeconds = 4 * 3600.0

// reserve marks the sources that the first model reserved, or else some of a large corpus,
// and lists them in the model.
func (r *run) reserve(sources []*source) {
	total := 0.0
	for _, s := range sources {
		total += s.extent.seconds()
	}
	if r.base != nil {
		known := strings.Split(string(r.base.Sections[modelfile.ReservedSection]), "\n")
		for _, s := range sources {
			s.reserved = (r.JudgeOnly || total > reservingSeconds) && slices.Contains(known, s.name())
		}
	} else if r.Recipe == Neural && total > reservingSeconds {
		chooseReserved(sources)
	}
	var names []string
	for _, s := range sources {
		if s.reserved {
			names = append(names, s.name())
		}
	}
	if len(names) > 0 {
		r.model.SetSection(modelfile.ReservedSection, []byte(strings.Join(names, "\n")))
	}
}

// learnOnReserved fits what follows the finished network. Boundaries of another language say nothing of
// the main one's glides, so there the evenness goes by the labels made from text. And since they
// taught the detectors nothing of pauses, all of them serve for the margins.
func (r *run) learnOnReserved(ctx context.Context, all, held []*clip, unseen bool) error {
	l, err := r.learnOn(ctx, held)
	if err != nil {
		return err
	}
	if own := only(all, func(c *clip) bool { return c.reserved && !c.given && !c.minor }); r.teachers == givenForeign && len(own) > 0 {
		examples, err := r.examples(ctx, r.someOf(own))
		if err != nil {
			return err
		}
		l.Calibration.Evenness = fitEvenness(glidesOf(examples, l.Weights, l.Calibration.Temperature))
		if examples, err = r.examples(ctx, r.someOf(givenOnly(all))); err != nil {
			return err
		}
		l.Margins = fitMargins(examples, l.Weights, l.Calibration)
	}
	r.adopt(l, held, unseen)
	return nil
}

func (s *source) name() string { return s.Speaker + "\t" + s.ID }

// chooseReserved takes, of the speakers with given boundaries, the quarter who say least; of
// each language's others every sixteenth, or that share of the utterances where speakers are few.
func chooseReserved(sources []*source) {
	const every = 16
	type group struct {
		given    bool
		language string
	}
	members, seconds := map[group][]*source{}, map[string]float64{}
	for _, s := range sources {
		g := group{s.labelled(), s.Language}
		members[g] = append(members[g], s)
		seconds[s.Speaker] += s.extent.seconds()
	}
	for g, own := range members {
		var speakers []string
		for _, s := range own {
			speakers = append(speakers, s.Speaker)
		}
		speakers = slices.Compact(slices.Sorted(slices.Values(speakers)))
		if g.given {
			slices.SortStableFunc(speakers, func(a, b string) int { return cmp.Compare(seconds[a], seconds[b]) })
		}
		for i, s := range own {
			switch rank := slices.Index(speakers, s.Speaker); {
			case g.given && len(speakers) >= 4:
				s.reserved = rank < min(len(speakers)/4, every)
			case len(speakers) >= every:
				s.reserved = rank%every == every-1
			default:
				s.reserved = i%every == every-1
			}
		}
	}
}
