package recipe

// Reading each utterance's labels or text.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
)

// source is an utterance with either its phones' times or its text.
type source struct {
	corpus.Utterance
	phones     []annotation.Interval
	bursts     []float64
	transcript annotation.Annotation
	options    script.Options // that the transcript is read with
	// timedWords is set where the words have times, and the phones do not.
	timedWords []annotation.Interval
	// words is the transcript by word, pronunciation and position. No pause may break a word.
	words    [][][]string
	notation phone.Notation
	extent   extent
	// reserved says that the network must never hear it.
	reserved bool
}

func (s *source) labelled() bool { return len(s.phones) > 0 }

// timed returns the finest labels that came with the source, which may be none.
func (s *source) timed() timed {
	if s.labelled() {
		return timed{Intervals: s.phones}
	}
	return timed{Intervals: s.timedWords, Words: true}
}

// symbols calls use for each phone that the source might hold.
func (s *source) symbols(use func(symbol string)) {
	for _, p := range s.phones {
		use(p.Label)
	}
	for _, word := range s.words {
		for _, pronunciation := range word {
			for _, symbol := range pronunciation {
				use(symbol)
			}
		}
	}
}

func (r *run) skip(u corpus.Utterance, err error) {
	r.report.Skipped = append(r.report.Skipped, corpus.Problem{Path: u.Audio, Err: err})
}

// readSources returns the utterances that can be trained on, with their audio in the store.
func (r *run) readSources(ctx context.Context, utterances []corpus.Utterance) ([]*source, error) {
	found, failures := make([][]*source, len(utterances)), make([]error, len(utterances))
	phones := inventory.New([]inventory.Unit{silence}, 1, true)
	if r.base != nil {
		phones = r.base.Phones
	}
	err := parallel.Try(len(utterances), r.Jobs, func(i int) error {
		found[i], failures[i] = r.readUtterance(utterances[i], phones)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for i, err := range failures {
		if err != nil {
			r.skip(utterances[i], err)
		}
	}
	all := slices.Concat(found...)
	index, err := r.fillStore(ctx, all)
	if err != nil {
		return nil, err
	}
	var usable []*source
	for i, s := range all {
		s.extent = index[i].Extent
		if index[i].Failure != "" {
			r.skip(s.Utterance, errors.New(index[i].Failure))
		} else if err := s.checkLength(); err != nil {
			r.skip(s.Utterance, err)
		} else {
			usable = append(usable, s)
			r.key = r.key.with(s.Speaker, s.phones, s.bursts, s.words)
		}
	}
	if len(usable) == 0 {
		return nil, errNothingUsable
	}
	detectNotations(usable)
	return usable, nil
}

// checkLength catches labels that were made for other audio, or at another rate.
func (s *source) checkLength() error {
	for _, p := range slices.Backward(s.timed().Intervals) {
		if phone.IsSilence(p.Label) {
			continue
		}
		if p.End > s.extent.seconds()+0.1 {
			return fmt.Errorf("its labels go on to %.2f s, and the audio ends at %.2f s; check that the two belong together", p.End, s.extent.seconds())
		}
		break
	}
	return nil
}

func (r *run) readUtterance(u corpus.Utterance, phones *inventory.Inventory) ([]*source, error) {
	labels, err := u.Labels()
	if err != nil {
		return nil, err
	}
	if labels != nil && slices.ContainsFunc(labels.Phones(), func(p annotation.Interval) bool { return !phone.IsSilence(p.Label) }) {
		s := &source{Utterance: u, phones: slices.Clone(labels.Phones())}
		for i := range s.phones {
			s.phones[i].Label = strings.TrimSpace(s.phones[i].Label)
		}
		if tier := labels.Tier(annotation.BurstTier); tier != nil {
			for _, point := range tier.Intervals {
				s.bursts = append(s.bursts, point.Start)
			}
		}
		return []*source{s}, nil
	}
	t, err := u.Transcript(r.Input)
	if err != nil {
		return nil, err
	}
	sources := []*source{{Utterance: u, transcript: t}}
	if len(t.Turns) > 0 {
		sources = nil
	}
	for _, turn := range t.Turns {
		part := u
		part.Start, part.End, part.Speaker = u.Start+turn.Start, u.Start+turn.End, cmp.Or(turn.Speaker, u.Speaker)
		sources = append(sources, &source{Utterance: part, transcript: annotation.Annotation{Text: turn.Text, Input: t.Input}})
	}
	var (
		usable   []*source
		failures []error
	)
	for _, s := range sources {
		switch err := r.pronounce(s, t.Language, phones); {
		case err == nil:
			usable = append(usable, s)
		case len(t.Turns) > 0:
			failures = append(failures, fmt.Errorf("the utterance at %.2f s: %w", s.Start, err))
		default:
			failures = append(failures, err)
		}
	}
	if labels != nil && len(t.Turns) == 0 && len(usable) == 1 && usable[0].transcript.Input == annotation.Words {
		timed := labels.Words()
		// Speakers who share a recording may overlap, which one chain of phones cannot.
		if !slices.ContainsFunc(timed, func(w annotation.Interval) bool { return w.Speaker != timed[0].Speaker }) {
			usable[0].timedWords = timed
		}
	}
	return usable, errors.Join(failures...)
}

// pronounce sets the source's words, and settles whether they are phones.
func (r *run) pronounce(s *source, statedLanguage string, phones *inventory.Inventory) error {
	named, err := r.settleLanguage(s, statedLanguage)
	if err != nil {
		return err
	}
	text, err := script.NewCompiler(phones, r.model.Dictionary, s.options).Pronounce(s.transcript.Text, s.transcript.Input)
	if err != nil {
		return err
	}
	s.transcript.Input = text.Input
	guessed := 0
	for i, e := range text.Entries {
		if e.Guessed {
			guessed++
		}
		switch {
		case e.Guessed && e.Labels[0][0] == script.UnknownSpeech:
			return fault.Remedy(fmt.Errorf("%q has no pronunciation", e.Text), "give the pronunciations in a dictionary, or read it as phones", "--dict or --input phones")
		case i > 0 && e.Pause == script.NoPause:
			last := s.words[len(s.words)-1]
			last[0] = slices.Concat(last[0], e.Labels[0])
		default:
			s.words = append(s.words, e.Labels)
		}
	}
	if named || r.model.Dictionary != nil || text.Input != annotation.Words {
		return nil
	}
	if guessed >= 3 && 2*guessed > len(text.Entries) {
		return poorFit{fault.Remedy(fmt.Errorf("%d of its %d words are not English", guessed, len(text.Entries)),
			"name its language, give the pronunciations in a dictionary, or read it as phones", "--language, --dict or --input phones")}
	}
	if codes := languages.Likeliest(s.transcript.Text, nil); codes != nil {
		return poorFit{fault.Remedy(errors.New("the text does not look like English"), "name its language, which may be "+codes[0], "--language")}
	}
	return nil
}

// poorFit is an ErrPoorFit with a cause of its own.
type poorFit struct{ error }

func (poorFit) Is(target error) bool { return target == ErrPoorFit }

// detectNotations reads each speaker's symbols as one set, so that languages
// may be mixed. A set in which case matters is never taken for ARPAbet.
func detectNotations(sources []*source) {
	type group struct {
		speaker  string
		labelled bool
	}
	sets := map[group]map[string]bool{}
	for _, s := range sources {
		g := group{s.Speaker, s.labelled()}
		if sets[g] == nil {
			sets[g] = map[string]bool{}
		}
		s.symbols(func(symbol string) { sets[g][symbol] = true })
	}
	detected, anyOther := map[group]phone.Notation{}, false
	for g, set := range sets {
		symbols := slices.Sorted(maps.Keys(set))
		caseMatters := slices.ContainsFunc(symbols, func(symbol string) bool {
			return len(symbol) == 1 && symbol != strings.ToLower(symbol) && set[strings.ToLower(symbol)]
		})
		detected[g] = inventory.Detect(symbols)
		if caseMatters {
			detected[g] = phone.Other
		}
		anyOther = anyOther || detected[g] == phone.Other
	}
	for _, s := range sources {
		s.notation = detected[group{s.Speaker, s.labelled()}]
	}
	if anyOther {
		shareOwnSet(sources)
	}
}

// shareOwnSet reads as an unknown set those speakers whose symbols only happen
// to look like ARPAbet or IPA, because they lack the set's telling ones.
func shareOwnSet(sources []*source) {
	own := map[string]bool{}
	for _, s := range sources {
		if s.notation == phone.Other {
			s.symbols(func(symbol string) { own[symbol] = true })
		}
	}
	for _, s := range sources {
		balance := 0
		s.symbols(func(symbol string) {
			if own[symbol] {
				balance++
			} else {
				balance -= 4
			}
		})
		if balance > 0 {
			s.notation = phone.Other
		}
	}
}
