package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/decode/turns"
)

// Align finds when each phone of the transcript starts. It reads r to its end.
// The result has a phone tier and, for a transcript of words, a word tier.
func (m *Model) Align(ctx context.Context, r audio.Reader, t annotation.Annotation, o Options) (*annotation.Annotation, error) {
	request, err := m.newRequest(t, o)
	if err != nil {
		return nil, err
	}
	if err := samples.CheckRate(r); err != nil {
		return nil, err
	}
	if stream, ok := r.(*audio.Stream); ok {
		stream.LimitBand(features.Rate)
	}
	checked, err := checkLength(ctx, r, t)
	if err != nil {
		return nil, err
	}
	a, err := turns.Align(ctx, m.engine, checked, t, request.Options)
	if err != nil {
		return nil, request.explain(err)
	}
	if source, ok := r.(interface{ Warnings() []string }); ok {
		for _, message := range source.Warnings() {
			a.Warnings = append(a.Warnings, annotation.Warning{Kind: annotation.AudioFault, Message: message, End: a.Duration})
		}
	}
	request.label(a)
	a.Warnings = slices.Insert(a.Warnings, 0, t.Warnings...)
	return a, nil
}

// AlignFile aligns a recording with a transcript file. If transcriptPath is
// empty, the transcript is found beside the recording.
func (m *Model) AlignFile(ctx context.Context, audioPath, transcriptPath string, o Options) (*annotation.Annotation, error) {
	stream, err := audio.Open(audioPath, audio.Options{Channel: o.Channel, Jobs: o.Jobs})
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	u := corpus.Utterance{Audio: audioPath, TranscriptFile: transcriptPath, Encoding: o.Encoding}
	if transcriptPath == "" {
		if u, err = corpus.Find(audioPath, corpus.Options{Input: o.Input, Encoding: o.Encoding}); err != nil {
			return nil, err
		}
	}
	t, err := u.Transcript(o.Input)
	if err != nil {
		return nil, err
	}
	a, err := m.Align(ctx, stream, t, o)
	return a, naming(err, audioPath, u.TranscriptFile)
}

// AlignUtterance aligns one utterance of a corpus. Times count from its Start.
func (m *Model) AlignUtterance(ctx context.Context, u corpus.Utterance, o Options) (*annotation.Annotation, error) {
	u.Encoding = cmp.Or(u.Encoding, o.Encoding)
	t, err := u.Transcript(o.Input)
	if err != nil {
		return nil, err
	}
	stream, err := audio.Open(u.Audio, audio.Options{Channel: cmp.Or(u.Channel, o.Channel), Start: u.Start, End: u.End, Jobs: o.Jobs})
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	a, err := m.Align(ctx, stream, t, o.For(u))
	return a, naming(err, u.Audio, u.TranscriptFile)
}

// naming puts the files before an error that does not name the audio already.
func naming(err error, audioPath, transcriptPath string) error {
	switch {
	case err == nil || strings.Contains(err.Error(), audioPath):
		return err
	case transcriptPath == "":
		return fmt.Errorf("%s: %w", audioPath, err)
	}
	return fmt.Errorf("%s with %s: %w", audioPath, transcriptPath, err)
}

// Reading is what a model makes of a transcript, without its audio.
type Reading struct {
	Input   annotation.Input // Phones or Words
	Phones  int              // the fewest that it can be said with
	Guessed []string         // the words that no dictionary has, in order
	// Warnings has one of the kind [annotation.NotEnglish], if the text plainly is not.
	Warnings []annotation.Warning
}

// Read goes through a transcript, and returns the error that aligning it would
// meet first: an unknown phone, say.
func (m *Model) Read(t annotation.Annotation, o Options) (Reading, error) {
	request, err := m.newRequest(t, o)
	if err != nil {
		return Reading{}, err
	}
	s, err := m.engine.Compiler(request.Script).Compile(t.WholeText(), t.Input)
	if err != nil {
		return Reading{}, request.explain(err)
	}
	reading := Reading{Input: s.Input, Phones: s.FewestPhones(0, len(s.Entries))}
	if s.Input == annotation.Words {
		reading.Warnings = request.warnings()
	}
	for _, e := range s.Entries {
		if e.Guessed {
			reading.Guessed = append(reading.Guessed, e.Text)
		}
	}
	return reading, nil
}
