package review

// A file's audio and transcript. Other packages open them by path, so each is
// first checked to lie under the folder.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/model"
)

func (f *file) utterance() corpus.Utterance { return *f.listed.Load() }

func (f *file) audioPath() (string, error) {
	path := f.utterance().Audio
	_, err := f.server.home.nameOf(path)
	return path, err
}

func (f *file) probe() (audio.Info, error) {
	path, err := f.audioPath()
	if err != nil {
		return audio.Info{}, err
	}
	return audio.Probe(path)
}

func (f *file) seconds() (float64, error) {
	info, err := f.probe()
	u := f.utterance()
	return max(0, cmp.Or(u.End, info.Duration)-u.Start), err
}

// part names a stretch of the utterance in its recording; an end of 0 is the utterance's.
func (f *file) part(start, end float64, rate int) audio.Options {
	u := f.utterance()
	o := audio.Options{Rate: rate, Channel: cmp.Or(u.Channel, f.server.settings.Options.Channel), Start: u.Start + max(0, start), End: u.End}
	if end > 0 && (u.End == 0 || u.Start+end < u.End) {
		o.End = u.Start + end
	}
	return o
}

// clip reads a stretch, with silence where the labels outlast the audio.
func (f *file) clip(start, end float64, rate int) (*audio.Clip, error) {
	path, err := f.audioPath()
	if err != nil {
		return nil, err
	}
	clip, err := audio.ReadFile(path, f.part(start, end, rate))
	if err != nil {
		return nil, err
	}
	if missing := int(math.Ceil((end-start)*float64(clip.Rate))) - len(clip.Samples); missing > 0 {
		clip.Samples = append(clip.Samples, make([]float32, missing)...)
	}
	return clip, nil
}

func (f *file) transcript() (corpus.Transcript, error) {
	u := f.utterance()
	if u.TranscriptFile == "" && u.Text == "" {
		return corpus.Transcript{}, errors.New("it has no transcript; type what is said")
	}
	if u.TranscriptFile != "" {
		if _, err := f.server.home.nameOf(u.TranscriptFile); err != nil {
			return corpus.Transcript{}, err
		}
	}
	return u.Transcript(f.server.settings.Options.Input)
}

// typedTranscript is a text from the page, in the language that the file's own
// transcript states, or else the one in which the sheet's text was read.
func (f *file) typedTranscript(s *sheet, text string, input corpus.Input) corpus.Transcript {
	own, _ := f.transcript() // it need not have one
	if own.Language == "" && slices.ContainsFunc(languages.Describe(), func(l languages.Description) bool { return l.Code == s.Language }) {
		own.Language = s.Language
	}
	return corpus.Transcript{Text: text, Input: input, Language: own.Language}
}

// sourceDigest stands for all that an alignment from the transcript depends on.
func (f *file) sourceDigest() string {
	t, _ := f.transcript() // one that cannot be read differs from any that can
	o := f.server.settings.Options
	// Pointers would print as addresses.
	added := fmt.Sprint(len(o.Dictionaries))
	if o.Rules != nil {
		added += o.Rules.String()
	}
	o.Dictionaries, o.Rules, o.Jobs = nil, nil, 0
	return digest(fmt.Append(nil, t.Text, t.Turns, f.server.home.stamp(f.utterance().Audio), f.server.aligner.Load().digest, o, added, f.server.settings.Tier))
}

// align aligns a stretch of the utterance; times count from start.
func (f *file) align(ctx context.Context, m *model.Model, start, end float64, t corpus.Transcript, o model.Options) (*annotation.Annotation, error) {
	path, err := f.audioPath()
	if err != nil {
		return nil, err
	}
	stream, err := audio.Open(path, f.part(start, end, 0))
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return m.Align(ctx, stream, t, o.For(f.utterance()))
}
