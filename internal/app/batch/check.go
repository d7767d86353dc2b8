package batch

// What a run would stumble on, found from the transcripts and the audio's headers.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/model"
)

// Checkup is what [Check] found.
type Checkup struct {
	Inputs  int     `json:"inputs"`
	Ready   int     `json:"ready"`   // the inputs without an error
	Seconds float64 `json:"seconds"` // of those

	Errors       []Finding     `json:"errors"`
	Warnings     []Finding     `json:"warnings"`
	UnknownWords []UnknownWord `json:"unknown_words"` // commonest first
}

// Finding is a fault of one input.
type Finding struct {
	Path string `json:"path"`
	// Kind is "no transcript", "no audio", "corpus", "audio", "transcript", "language" or "length".
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// UnknownWord is a word that no dictionary has.
type UnknownWord struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
	Path  string `json:"path"` // of the first transcript with it
}

// Speech has about 12 phones a second, and the fastest about 20.
const (
	impossiblePhonesPerSecond = 45
	fastPhonesPerSecond       = 25
	slowPhonesPerSecond       = 0.5
	// sparePhones excuses a single word, quickly said or with silence around it.
	sparePhones = 5
	// overrunSeconds is how far rounded times may reach past the audio.
	overrunSeconds = 0.5
	// lowestRate is the lowest that the aligner takes, in Hz.
	lowestRate = 4000
)

// verdict is what was found in one utterance.
type verdict struct {
	seconds          float64
	errors, warnings []Finding
	guessed          []string
}

// Check goes through a corpus without aligning it. progress may be nil.
func Check(ctx context.Context, c *corpus.Corpus, m *model.Model, o model.Options, progress func(done, total int)) (*Checkup, error) {
	// Many segments may share a recording, and some formats must be decoded to be measured.
	probes := map[string]func() (audio.Info, error){}
	for _, u := range c.Utterances {
		probes[u.Audio] = sync.OnceValues(func() (audio.Info, error) { return audio.Probe(u.Audio) })
	}
	verdicts := make([]verdict, len(c.Utterances))
	err := parallel.Each(ctx, len(verdicts), o.Jobs, progress, func(i int) error {
		verdicts[i] = examine(c.Utterances[i], probes[c.Utterances[i].Audio], m, o)
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &Checkup{Inputs: len(c.Utterances) + len(c.Problems), Errors: []Finding{}, Warnings: []Finding{}, UnknownWords: []UnknownWord{}}
	for _, p := range c.Problems {
		kind := string(statusOf(p))
		if kind == string(Failed) {
			kind = "corpus"
		}
		result.Errors = append(result.Errors, finding(p.Path, kind, p.Err))
	}
	places := map[string]int{}
	for i, v := range verdicts {
		if len(v.errors) == 0 {
			result.Ready, result.Seconds = result.Ready+1, result.Seconds+v.seconds
		}
		result.Errors, result.Warnings = append(result.Errors, v.errors...), append(result.Warnings, v.warnings...)
		for _, word := range v.guessed {
			word = strings.ToLower(word)
			if _, listed := places[word]; !listed {
				places[word] = len(result.UnknownWords)
				result.UnknownWords = append(result.UnknownWords, UnknownWord{Word: word, Path: transcriptName(c.Utterances[i])})
			}
			result.UnknownWords[places[word]].Count++
		}
	}
	result.Seconds = math.Round(result.Seconds*100) / 100
	slices.SortStableFunc(result.Errors, func(a, b Finding) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(result.UnknownWords, func(a, b UnknownWord) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Word, b.Word)) })
	return result, nil
}

func finding(path, kind string, err error) Finding {
	return Finding{path, kind, explain(fault.Bare(err, path))}
}

func transcriptName(u corpus.Utterance) string { return cmp.Or(u.TranscriptFile, audioName("", u)) }

func examine(u corpus.Utterance, probe func() (audio.Info, error), m *model.Model, o model.Options) (v verdict) {
	name := audioName("", u)
	var reading model.Reading
	var t annotation.Annotation
	textErr := parallel.Contain(func() (err error) {
		if t, err = u.Transcript(o.Input); err == nil {
			reading, err = m.Read(t, o.For(u))
		}
		return err
	})
	for _, word := range reading.Words {
		if word.Guessed {
			v.guessed = append(v.guessed, word.Word)
		}
	}
	if textErr != nil {
		v.errors = append(v.errors, finding(transcriptName(u), "transcript", textErr))
	}
	for _, w := range reading.Warnings {
		if w.Kind == annotation.WrongLanguage || w.Kind == annotation.NotEnglish {
			v.warnings = append(v.warnings, Finding{transcriptName(u), "language", w.Message})
		}
	}
	info, audioErr := probe()
	if audioErr = cmp.Or(audioErr, unusable(info, cmp.Or(u.Channel, o.Channel))); audioErr != nil {
		v.errors = append(v.errors, finding(name, "audio", fault.Bare(audioErr, u.Audio)))
	}
	if len(v.errors) > 0 {
		return v
	}

	end := min(cmp.Or(u.End, info.Duration), info.Duration)
	v.seconds = max(0, end-u.Start)
	claimed := u.End
	for _, turn := range t.Turns {
		claimed = max(claimed, u.Start+turn.End)
	}
	note := func(to *[]Finding, format string, values ...any) {
		*to = append(*to, Finding{name, "length", fmt.Sprintf(format, values...) + "; check that text and audio belong together"})
	}
	switch phones := float64(reading.Phones); {
	case v.seconds == 0:
		note(&v.errors, "it starts at %.2f s, and the audio ends at %.2f s", u.Start, info.Duration)
	case phones-sparePhones > impossiblePhonesPerSecond*v.seconds:
		note(&v.errors, "nobody can say the %.0f phones of its transcript in %.2f s", phones, v.seconds)
	case claimed > info.Duration+overrunSeconds:
		note(&v.warnings, "its times go on to %.2f s, and the audio ends at %.2f s", claimed, info.Duration)
	case phones-sparePhones > fastPhonesPerSecond*v.seconds:
		note(&v.warnings, "%.0f phones in %.2f s is faster than people speak", phones, v.seconds)
	case phones+sparePhones < slowPhonesPerSecond*v.seconds && len(t.Turns) == 0:
		note(&v.warnings, "%.0f phones is very little for %.0f s", phones, v.seconds)
	}
	return v
}

func unusable(info audio.Info, channel int) error {
	switch {
	case info.Duration <= 0:
		return fmt.Errorf("the %s file holds no sound; record or copy it again", info.Format)
	case info.Rate < lowestRate:
		return fmt.Errorf("audio at %d Hz cannot carry speech; it needs %d Hz or more", info.Rate, lowestRate)
	case channel > info.Channels:
		return fmt.Errorf("there is no channel %d; it has %d", channel, info.Channels)
	}
	return nil
}
