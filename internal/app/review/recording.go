package review

// A file's audio and transcript. Other packages open them by path, so each is
// first checked to lie under the folder.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

var errGone = errors.New("its recording is no longer in the folder; your edits are kept, and can still be saved")

func (f *file) utterance() corpus.Utterance { return *f.listed.Load() }

func (f *file) audioPath() (string, error) {
	path := f.utterance().Audio
	_, err := f.server.home.nameOf(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = errGone
	}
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

func (f *file) transcript() (annotation.Annotation, error) {
	u := f.utterance()
	if u.TranscriptFile == "" && u.Text == "" {
		return annotation.Annotation{}, errors.New("it has no transcript; type what is said")
	}
	if u.TranscriptFile != "" {
		if _, err := f.server.home.nameOf(u.TranscriptFile); err != nil {
			return annotation.Annotation{}, err
		}
	}
	return u.Transcript(f.server.settings.Options.Input)
}

// hasTranscript reports whether it has another than its TextGrid.
func (f *file) hasTranscript() bool {
	u := f.utterance()
	return u.Text != "" || u.TranscriptFile != "" && !strings.EqualFold(u.TranscriptFile, f.server.grids.join(f.gridName))
}

// noTranscript is the digest of a transcript that is not there.
const noTranscript = "none"

// digestTranscript returns "" if it is not known, as while the TextGrid stands in for it.
func (f *file) digestTranscript() string {
	if u := f.utterance(); u.TranscriptFile == "" && u.Text == "" {
		return noTranscript
	} else if !f.hasTranscript() {
		return ""
	}
	t, err := f.transcript()
	if err != nil {
		return ""
	}
	return digest([]byte(strings.Join(strings.Fields(t.WholeText()), " ")))
}

// sourceDigest stands for all that an alignment from the transcript depends on.
func (f *file) sourceDigest(r record) string {
	t, _ := f.transcript() // one that cannot be read differs from any that can
	o := f.options(r)
	// Pointers would print as addresses.
	added := fmt.Sprint(len(o.Dictionaries))
	if o.Rules != nil {
		added += o.Rules.String()
	}
	o.Dictionaries, o.Rules, o.Jobs = nil, nil, 0
	return digest(fmt.Append(nil, t.Text, t.Turns, t.Language, f.server.home.stamp(f.utterance().Audio), f.server.aligner.Load().digest, o, added, f.server.settings.Tiers))
}

// stream opens a stretch of the utterance.
func (f *file) stream(start, end float64) (*audio.Stream, error) {
	path, err := f.audioPath()
	if err != nil {
		return nil, err
	}
	return audio.Open(path, f.part(start, end, 0))
}

// align aligns a stretch of the utterance; times count from start.
func (f *file) align(ctx context.Context, m *model.Model, start, end float64, t annotation.Annotation, o model.Options) (*annotation.Annotation, error) {
	stream, err := f.stream(start, end)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return m.Align(ctx, stream, t, o)
}
