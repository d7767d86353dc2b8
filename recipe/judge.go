package recipe

// Fitting the judge, on speech that the network has not heard. Scenes from one word to
// minutes are spoilt and scored once, and each is aligned with many texts, right and wrong.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/judge/logistic"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/model"
)

const (
	// With less than leastJudgedSeconds of transcribed speech, a model keeps the judge that it has.
	leastJudgedSeconds = 600
	// There is a scene for each second of speech, up to mostScenes, times the effort.
	mostScenes = 2500
	leastStops = 500
	// Past evenPhones, a scene counts only by the root of its length, or the long ones would drown the short.
	evenPhones = 12
	// leastShare of a trial's phones are learnt from.
	leastShare = 0.6
)

// wrongLanguages read any text in Latin letters.
var wrongLanguages = [...]string{"en", "de", "es", "fr", "it", "nl", "pl"}

// A reference is a source, and what is said in it.
type reference struct {
	*source
	words []said
}

// A tongue is the references in one language.
type tongue struct {
	references    []reference
	words, phones []typed
}

// parentJudge is the one that the model has until it is given its own: the first model's, or the built-in one's.
func (r *run) parentJudge() (*judge.Judge, error) {
	if r.base != nil {
		return r.base.Judge, nil
	}
	english, err := model.English()
	if err != nil {
		return nil, err
	}
	builtIn, err := open(english)
	if err != nil {
		return nil, err
	}
	return builtIn.Judge, nil
}

var errNoJudge = errors.New("there is too little speech to fit a judge")

func reservedOf(sources []*source) []*source {
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return !s.reserved })
}

// refitJudge gives the first model a new judge, and changes nothing else. Of the
// corpus that the model was trained on, it takes what the network never heard.
func (r *run) refitJudge(ctx context.Context, sources []*source) error {
	r.reserve(sources)
	r.model = r.base
	unheard := reservedOf(sources)
	if len(unheard) == 0 {
		unheard = sources
	}
	seconds, err := r.fitJudge(ctx, unheard, sources)
	if err == nil && seconds < leastJudgedSeconds {
		return fmt.Errorf("%w: it needs %d minutes of utterances with their words, and there are %.0f", errNoJudge, leastJudgedSeconds/60, seconds/60)
	}
	return err
}

// fitJudge plants faults in the unheard sources that have words, and returns their seconds.
// Whether a stop has a burst is learnt from all the sources that mark bursts.
func (r *run) fitJudge(ctx context.Context, unheard, all []*source) (seconds float64, err error) {
	unheard = slices.DeleteFunc(slices.Clone(unheard), func(s *source) bool { return s.labelled() || s.transcript.Input != annotation.Words })
	var voices []*clip
	for _, s := range unheard {
		voices = append(voices, &clip{extent: s.extent})
	}
	if seconds = totalSeconds(voices); seconds < leastJudgedSeconds {
		return seconds, nil
	}
	references, stops := make([]reference, len(unheard)), make([][]logistic.Example, len(all))
	err = r.each(ctx, "aligning for the judge", len(unheard)+len(all), func(i int) (err error) {
		if i < len(unheard) {
			references[i], err = r.refer(ctx, unheard[i])
		} else if s := all[i-len(unheard)]; len(s.bursts) > 0 {
			stops[i-len(unheard)], err = r.stopsOf(ctx, s)
		}
		return err
	})
	references = slices.DeleteFunc(references, func(ref reference) bool { return ref.words == nil })
	if err != nil || len(references) == 0 {
		return 0, err
	}
	tongues := map[string]*tongue{}
	for _, ref := range references {
		t := cmp.Or(tongues[ref.Language], new(tongue))
		t.references, t.words, t.phones = append(t.references, ref), append(t.words, asWords(ref.words)...), append(t.phones, asPhones(ref.words)...)
		tongues[ref.Language] = t
	}
	examples := make([][]judge.Example, int(r.Effort*min(seconds, mostScenes))+1)
	err = r.each(ctx, "planting faults for the judge", len(examples), func(i int) error {
		rng := rand.New(rand.NewPCG(r.Seed, uint64(i)))
		t := tongues[references[rng.IntN(len(references))].Language]
		s, err := r.newScene(t, r.backgroundsOf(voices), rng)
		if err == nil {
			examples[i], err = r.try(ctx, s, t, rng)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	allStops := slices.Concat(stops...)
	if len(allStops) < leastStops {
		allStops = nil
	}
	r.model.Judge = judge.Fit(r.model.Judge, examples, allStops, rand.New(rand.NewPCG(r.Seed, 5)))
	return seconds, nil
}

// decodeSource aligns a source's clean audio with a text. It returns nil if that cannot be done.
func (r *run) decodeSource(ctx context.Context, s *source, text string, input annotation.Input) (*engine.Decoding, error) {
	samples, err := r.store.samples(s.extent)
	if err != nil {
		return nil, err
	}
	recording := audio.Clip{Samples: samples, Rate: features.Rate}
	compile := func() (*script.Script, error) { return r.model.Compiler(s.options).Compile(text, input) }
	if d, err := r.model.Decode(ctx, recording.Reader(), compile, engine.Options{Bursts: true, Jobs: 1}); err == nil {
		return d, nil
	}
	return nil, ctx.Err()
}

// refer finds no words in a source whose text the aligner does not follow whole.
func (r *run) refer(ctx context.Context, s *source) (reference, error) {
	d, err := r.decodeSource(ctx, s, s.transcript.Text, annotation.Words)
	if d == nil {
		return reference{}, err
	}
	var words []said
	for i, p := range d.Phones() {
		segment := d.Segments[i]
		if segment.Phone == d.Graph.Noise {
			return reference{}, nil
		}
		if !segment.InWord() {
			continue
		}
		e, side := d.Entries[segment.Word], d.Roles[segment.Phone].Closes
		if segment.Position == 0 {
			words = append(words, said{label: e.Text, start: p.Start})
		}
		w := &words[len(words)-1]
		w.end, w.phones = p.End, append(w.phones, said{
			label: e.Labels[segment.Pronunciation][segment.Position], start: p.Start, end: p.End, unit: side.Unit,
			startSharpness: p.StartSharpness, endSharpness: p.EndSharpness, isVowel: phone.Class(side.Class) == phone.Vowel,
		})
	}
	if len(words) != len(d.Entries) {
		words = nil
	}
	return reference{s, words}, nil
}

// stopsOf returns the evidence on each stop of a labelled source, and whether it has a burst.
func (r *run) stopsOf(ctx context.Context, s *source) (stops []logistic.Example, err error) {
	var labels []string
	for _, p := range s.phones {
		labels = append(labels, cmp.Or(p.Label, inventory.SilenceSymbol))
	}
	d, err := r.decodeSource(ctx, s, strings.Join(labels, " "), annotation.Phones)
	if d == nil || len(d.Entries) != len(labels) {
		return nil, err
	}
	for _, segment := range d.Segments {
		if segment.Stop != nil {
			given, evidence := s.phones[segment.Word], segment.Stop.Evidence()
			released := slices.ContainsFunc(s.bursts, func(time float64) bool { return given.Start <= time && time < given.End })
			stops = append(stops, logistic.Example{Evidence: evidence[:], True: released})
		}
	}
	return stops, nil
}

// try aligns a scene with its own text, and with others. The weights are the judge's prior.
func (r *run) try(ctx context.Context, s scene, t *tongue, rng *rand.Rand) (examples []judge.Example, err error) {
	recording := audio.Clip{Samples: s.samples, Rate: features.Rate}
	frames, _, err := r.model.Score(ctx, recording.Reader(), 1)
	if err != nil {
		return nil, err
	}
	words, phones := asWords(s.words), asPhones(s.words)
	trial := func(weight float64, text []typed, input annotation.Input, o script.Options, amend func(*judge.Verdict)) {
		// A trial of which little would be kept is made only now and then, since a long wrong text is slow.
		weight *= min(1, math.Sqrt(evenPhones/float64(len(phones))))
		if rng.Float64()*leastShare > weight {
			return
		}
		labels := make([]string, len(text))
		for i, t := range text {
			labels[i] = t.label
		}
		compiled, err := r.model.Compiler(o).Compile(strings.Join(labels, " "), input)
		if err != nil || len(compiled.Entries) != len(text) {
			return
		}
		d, err := r.model.DecodeFrames(frames, compiled)
		if err != nil {
			return
		}
		placed := d.Phones()
		verdicts, grouped := truths(text, d, placed), input == annotation.Phones && rng.IntN(2) == 0
		for i, segment := range d.Segments {
			if s.hurried { // whose splices make the boundaries unlike any speaker's
				forget(&verdicts[i], judge.StartRight, judge.EndRight, judge.PhoneSaid, judge.Unspoilt)
			}
			if amend(&verdicts[i]); grouped && segment.InWord() {
				placed[i].Word = text[segment.Word].word
			}
		}
		examples = judge.AppendExamples(examples, placed, verdicts, max(weight, leastShare), rng)
	}
	tryWords := func(weight float64, text []typed, unknown ...int) {
		trial(weight, text, annotation.Words, s.options, func(v *judge.Verdict) { forget(v, unknown...) })
	}
	tryPhones := func(weight float64, text []typed, unknown ...int) {
		unknown = append(unknown, judge.WordSaid, judge.LanguageRight)
		trial(weight, text, annotation.Phones, s.options, func(v *judge.Verdict) { forget(v, unknown...) })
	}
	// Slips are far commoner here than in a transcript, so most teach nothing of times, or all confidences would sink.
	slipped := func() []int {
		if rng.IntN(8) == 0 {
			return []int{judge.Unspoilt}
		}
		return []int{judge.Unspoilt, judge.StartRight, judge.EndRight}
	}
	ofWords, ofPhones, slips := planter{rng, t.words}, planter{rng, t.phones}, min(len(words)/3, 3)
	tryWords(2, words)
	for range 2 { // so that right text is about twice as likely as wrong beforehand
		tryWords(0.7+0.4*float64(slips), ofWords.wrong(words))
	}
	for range slips {
		tryWords(1.5, ofWords.slips(words), slipped()...)
	}
	if len(words) >= 10 {
		tryWords(1, ofWords.passage(words), judge.Unspoilt)
	}
	if len(phones) >= 10 {
		tryPhones(1, phones)
		tryPhones(1, ofPhones.wrong(phones))
		tryPhones(1, ofPhones.slips(phones), slipped()...)
		for range 4 { // a wrong phone is the hardest fault to learn
			tryPhones(2.5, ofPhones.slips(phones), judge.StartRight, judge.EndRight, judge.TextRight, judge.Unspoilt)
		}
	}
	// Right words in another's sounds also stand for a language that the network has never heard.
	other := wrongLanguages[rng.IntN(len(wrongLanguages))]
	o, _, err := script.Options{}.InLanguage(&r.model.Contents, other, "")
	if err == nil && !strings.HasPrefix(cmp.Or(s.Language, r.model.Language, "en"), other) {
		unknown := append(slipped(), judge.PhoneSaid)
		trial(1.3, words, annotation.Words, o, func(v *judge.Verdict) {
			v[judge.LanguageRight] = 0
			forget(v, unknown...)
		})
		trial(0.8, ofWords.wrong(words), annotation.Words, o, func(*judge.Verdict) {})
	}
	return examples, cmp.Or(err, ctx.Err())
}
