package review

// A file's audio and transcript. Other packages open them by path, so each is
// first checked to lie under the folder.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

func (f *file) audioPath() (string, error) {
	_, err := f.server.home.nameOf(f.Audio)
	return f.Audio, err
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
	return max(0, cmp.Or(f.End, info.Duration)-f.Start), err
}

func (f *file) channel() int { return cmp.Or(f.Channel, f.server.settings.Options.Channel) }

// part names a stretch of the utterance in its recording; an end of 0 is the utterance's.
func (f *file) part(start, end float64, rate int) audio.Options {
	o := audio.Options{Rate: rate, Channel: f.channel(), Start: f.Start + max(0, start), End: f.End}
	if end > 0 && (f.End == 0 || f.Start+end < f.End) {
		o.End = f.Start + end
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
	if f.TranscriptFile == "" && f.Text == "" {
		return corpus.Transcript{}, errors.New("it has no transcript; type what is said")
	}
	if f.TranscriptFile != "" {
		if _, err := f.server.home.nameOf(f.TranscriptFile); err != nil {
			return corpus.Transcript{}, err
		}
	}
	return f.Transcript(f.server.settings.Options.Input)
}

// sourceDigest stands for all that an alignment from the transcript depends on.
func (f *file) sourceDigest() string {
	t, _ := f.transcript() // one that cannot be read differs from any that can
	o := f.server.settings.Options
	return digest(fmt.Append(nil, t.Text, t.Turns, f.server.home.stamp(f.Audio), modelDigest(f.server.aligner.Load()), o.Input, o.IPA, o.Channel, len(o.Dictionaries)))
}

func modelDigest(m *model.Model) string { return digest(fmt.Append(nil, m.Info())) }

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
	return m.Align(ctx, stream, t, o)
}
