package review

// A file's audio and transcript. Other packages open them by path, so each is
// first checked to lie under the folder.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/model"
)

var (
	errGone   = errors.New("its recording is no longer in the folder; your edits are kept, and can still be saved")
	errNoText = errors.New("it has no transcript; type what is said")
)

func (f *file) utterance() corpus.Utterance { return *f.listed.Load() }

func (f *file) checkAudio() error {
	if atomicfile.Stamp(f.utterance().Audio) == "" {
		return errGone
	}
	return f.server.home.check(f.utterance().Audio)
}

// onAudio reads a stretch of a file's utterance; an end of 0 is the utterance's.
func onAudio[T any](f *file, start, end float64, read func(path string, part audio.Options) (T, error)) (result T, err error) {
	if err := f.checkAudio(); err != nil {
		return result, err
	}
	u := f.utterance()
	part := audio.Options{Channel: cmp.Or(u.Channel, f.server.settings.Options.Channel), Start: u.Start + max(0, start), End: u.End}
	if end > 0 && (u.End == 0 || u.Start+end < u.End) {
		part.End = u.Start + end
	}
	return read(u.Audio, part)
}

// probe describes the recording, with the utterance's length.
func (f *file) probe() (audio.Info, error) {
	return onAudio(f, 0, 0, func(path string, part audio.Options) (audio.Info, error) {
		info, err := audio.Probe(path)
		info.Duration = max(0, cmp.Or(part.End, info.Duration)-part.Start)
		return info, err
	})
}

func (f *file) stream(start, end float64) (*audio.Stream, error) {
	return onAudio(f, start, end, audio.Open)
}

// clip reads a stretch at the model's rate, with silence where the labels outlast the audio.
func (f *file) clip(start, end float64) (*audio.Clip, error) {
	return onAudio(f, start, end, func(path string, part audio.Options) (*audio.Clip, error) {
		part.Rate = features.Rate
		clip, err := audio.ReadFile(path, part)
		if err == nil {
			missing := int(math.Ceil((end-start)*features.Rate)) - len(clip.Samples)
			clip.Samples = append(clip.Samples, make([]float32, max(0, missing))...)
		}
		return clip, err
	})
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

func (f *file) transcript() (annotation.Annotation, error) {
	u := f.utterance()
	if u.TranscriptFile == "" && u.Text == "" {
		return annotation.Annotation{}, errNoText
	} else if err := f.server.home.check(cmp.Or(u.TranscriptFile, u.Audio)); err != nil {
		return annotation.Annotation{}, err
	}
	return u.Transcript(f.server.settings.Options.Input)
}

// isOwnTranscript reports whether the file's TextGrid stands in for its transcript.
func (f *file) isOwnTranscript() bool {
	return strings.EqualFold(f.utterance().TranscriptFile, f.server.grids.join(f.gridName))
}

// noTranscript is the digest of a transcript that is not there.
const noTranscript = "none"

// digestTranscript returns "" if it is not known.
func (f *file) digestTranscript() string {
	if f.isOwnTranscript() {
		return ""
	} else if t, err := f.transcript(); err == nil {
		return digest([]byte(oneLine(t.WholeText())))
	} else if err == errNoText {
		return noTranscript
	}
	return ""
}

// sourceDigest stands for all that an alignment from the transcript depends on.
func (f *file) sourceDigest(r record) string {
	t, _ := f.transcript() // one that cannot be read differs from any that can
	s, o := f.server, f.options(r)
	o.Dictionaries, o.Rules, o.Jobs = nil, nil, 0 // pointers would print as addresses
	return digest(fmt.Append(nil, t.Text, t.Turns, t.Language, atomicfile.Stamp(f.utterance().Audio), s.aligner.Load().digest, o, s.pronouncing, s.settings.Tiers))
}

// digestPronouncing stands for the content of the user's rules and dictionaries.
func digestPronouncing(o model.Options) string {
	language, _ := languages.OpenEncoded(o.Language, o.Encoding) // aligning tells its fault
	content := fmt.Append(nil, language.Rules, o.Rules)
	for _, d := range o.Dictionaries {
		packed, _ := (*lexicon.Dictionary)(d).MarshalBinary() // it is written to memory
		content = append(content, packed...)
	}
	return digest(content)
}
