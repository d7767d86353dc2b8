package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/spelling"
)

// Align returns a document with the time of each phone of its text and, for a
// text of words, of each word. It reads r to its end. If that reads only a
// passage of the text, the result has that alone, and an [annotation.Excerpt] warning.
func (m *Model) Align(ctx context.Context, r audio.Reader, t annotation.Annotation, o Options) (*annotation.Annotation, error) {
	return m.align(ctx, r, t, o, m.alignWholeOrPassage)
}

type aligner func(context.Context, audio.Reader, annotation.Annotation, Options) (*annotation.Annotation, error)

// align does what comes before and after any way of placing the text.
func (m *Model) align(ctx context.Context, r audio.Reader, t annotation.Annotation, o Options, place aligner) (*annotation.Annotation, error) {
	if err := samples.CheckRate(r); err != nil {
		return nil, err
	}
	if stream, ok := r.(*audio.Stream); ok {
		stream.LimitBand(features.Rate)
	}
	a, err := place(ctx, r, t, o)
	if err != nil {
		return nil, err
	}
	if source, ok := r.(interface{ Warnings() []string }); ok {
		for _, message := range source.Warnings() {
			a.Warnings = append(a.Warnings, annotation.Warning{Kind: annotation.AudioFault, Message: message, End: a.Duration})
		}
	}
	a.Warnings = slices.Insert(a.Warnings, 0, slices.Concat(t.Warnings, m.staleLabels(&t, o))...)
	if o.Syllables {
		err = m.AddSyllables(a, o)
	}
	return a, err
}

// alignInBestLanguage tries each proposal. Long audio that can be read only once leaves the choice to the text.
func (m *Model) alignInBestLanguage(ctx context.Context, r audio.Reader, t annotation.Annotation, o Options) (*annotation.Annotation, error) {
	proposals := m.proposals(t, o)
	var recording samples.Recording
	if len(proposals) > 1 {
		var err error
		if recording, r, err = samples.InParts(ctx, r); err != nil {
			return nil, err
		} else if recording.Part == nil {
			proposals[0], _ = m.byText(t, o)
			proposals = proposals[:1]
		}
	}
	chosen := proposals[0]
	if chosen.guessed && chosen.err != nil { // such as that it has no rules of running speech
		return nil, chosen.err
	}
	best, failure := m.alignAs(ctx, r, chosen)
	for _, rival := range proposals[1:] {
		var a *annotation.Annotation
		err := recording.Part(0, 0, func(r audio.Reader) (err error) {
			a, err = m.alignAs(ctx, r, rival)
			return err
		})
		switch {
		case err != nil:
		case failure != nil && a.Match < judge.Even && (o.Language != "" || sameLanguage(a.Language, languages.English)): // the first error says more
		case rival.translated && failure == nil: // each side is in its own language, so that says nothing
			if a.Confidence > best.Confidence {
				chosen, best = rival, a
			}
		case failure == nil && a.Match < judge.Even: // one mismatch is no better than another
		case o.Language == "" && (failure != nil || rival.odds*a.LanguageMatch > judge.Overruling*chosen.odds*best.LanguageMatch):
			chosen, best, failure = rival, a, nil
		case o.Language != "" && failure != nil:
			return nil, fault.Remedy(failure, "if it is in "+languages.Name(rival.language)+", as it seems, say so", "--language")
		case o.Language != "" && a.LanguageMatch > judge.Doubting*best.LanguageMatch:
			message := fmt.Sprintf("it was read as %s, but %s fits far better; name that (--language) as %s", languages.Name(chosen.language), languages.Name(rival.language), rival.language)
			best.Warnings = slices.Insert(best.Warnings, 0, annotation.Warning{Kind: annotation.WrongLanguage, Message: message, End: best.Duration})
			return best, nil
		}
	}
	if err := cmp.Or(ctx.Err(), failure); err != nil {
		return nil, err
	}
	best.Warnings = append(chosen.doubts(t), best.Warnings...)
	return best, nil
}

func (m *Model) alignAs(ctx context.Context, r audio.Reader, request request) (*annotation.Annotation, error) {
	if request.err != nil {
		return nil, request.err
	}
	a, err := turns.Align(ctx, m.engine, r, request.text, request.Options)
	if err != nil {
		return nil, request.explain(err)
	}
	if a.Input == annotation.Words {
		a.Language, a.LanguageGuessed = request.language, request.guessed
	}
	if slices.ContainsFunc(a.Level(annotation.WordTier), func(w *annotation.Interval) bool { return w.Language != "" }) {
		inOneNotation(a)
	}
	return a, nil
}

// inOneNotation respells ARPAbet in the IPA, which the words of another language are in.
func inOneNotation(a *annotation.Annotation) {
	for _, p := range append(a.Level(annotation.PhoneTier), a.Level(annotation.BurstTier)...) {
		if _, isARPAbet := phone.Parse(p.Label, phone.ARPAbet); isARPAbet && spelling.IsCapitals(p.Label) {
			p.Label, p.Heard = phone.ToIPA(p.Label), phone.ToIPA(p.Heard)
		}
	}
}

// AlignFile aligns a recording with a transcript file. If transcriptPath is
// empty, the transcript is found beside the recording.
func (m *Model) AlignFile(ctx context.Context, audioPath, transcriptPath string, o Options) (*annotation.Annotation, error) {
	u := corpus.Utterance{Audio: audioPath, TranscriptFile: transcriptPath}
	if transcriptPath == "" {
		var err error
		if u, err = corpus.Find(audioPath, corpus.Options{Input: o.Input, Encoding: o.Encoding}); err != nil {
			return nil, err
		}
	}
	return m.AlignUtterance(ctx, u, o)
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
	case err == nil || fault.Names(err, audioPath):
		return err
	case transcriptPath == "":
		return fault.In(audioPath, err)
	}
	return &fault.InFile{Path: audioPath, With: transcriptPath, Cause: err}
}
