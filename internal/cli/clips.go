package cli

// Cutting a recording into its words or phones, in one pass that holds only the
// audio of the clip at hand.

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/phone"
)

// clipper saves clips. It is safe for concurrent use.
type clipper struct {
	dir         string
	tier        string // "" is the words if there are any, and otherwise the phones
	overwrite   bool
	saved, kept atomic.Int64
}

// cut saves the clips of u, whose alignment is a, as ID_NUMBER_LABEL.wav at the audio's own rate.
func (k *clipper) cut(ctx context.Context, u corpus.Utterance, a *annotation.Annotation) error {
	intervals := a.Words()
	if len(intervals) == 0 && k.tier == annotation.WordTier {
		return fmt.Errorf("%s: a transcript of phones gives no words to cut out; use --tier phones", u.Audio)
	} else if len(intervals) == 0 || k.tier == annotation.PhoneTier {
		intervals = slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return phone.IsSilence(p.Label) })
	}
	prefix := filepath.Join(k.dir, filepath.FromSlash(u.ID))
	if err := os.MkdirAll(filepath.Dir(prefix), 0o777); err != nil {
		return err
	}
	stream, err := audio.Open(u.Audio, audio.Options{Channel: u.Channel, Start: u.Start, End: u.End})
	if err != nil {
		return err
	}
	defer stream.Close()
	window, digits := sampleWindow{source: stream}, max(3, len(strconv.Itoa(len(intervals))))
	for i, interval := range intervals {
		samples, err := window.between(interval.Start, interval.End)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if len(samples) == 0 {
			continue // a word that was not spoken
		}
		path := fmt.Sprintf("%s_%0*d_%s.wav", prefix, digits, i+1, safeLabel(interval.Label))
		if _, err := os.Lstat(path); err == nil && (!k.overwrite || isAnyOf(path, []string{u.Audio})) {
			k.kept.Add(1)
		} else if err := audio.WriteWAV(path, &audio.Clip{Samples: samples, Rate: stream.Rate()}); err != nil {
			return err
		} else {
			k.saved.Add(1)
		}
	}
	return nil
}

func (k *clipper) summarise(c *cli.Context) {
	if saved := int(k.saved.Load()); saved > 0 {
		notef(c, "Saved %s in %s.", counted(saved, "clip"), k.dir)
	}
	if kept := int(k.kept.Load()); kept > 0 {
		notef(c, "Kept %s that %s had already; --overwrite replaces them.", counted(kept, "clip"), k.dir)
	}
}

// maxLabelBytes leaves most of a file name's 255 bytes to the recording's name.
const maxLabelBytes = 48

// safeLabel is what of a label every file system and shell takes in a name.
func safeLabel(label string) string {
	var safe strings.Builder
	for _, r := range label {
		if safe.Len() >= maxLabelBytes {
			break
		}
		if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '-' {
			r = '_'
		}
		safe.WriteRune(r)
	}
	return safe.String()
}

// sampleWindow gives stretches of a recording whose starts never go back.
type sampleWindow struct {
	source  audio.Reader
	first   int // the number of the first of samples
	samples []float32
}

// between returns samples that last until the next call.
func (w *sampleWindow) between(start, end float64) ([]float32, error) {
	const block = 4096
	rate := float64(w.source.Rate())
	from, to := int(math.Round(start*rate)), int(math.Round(end*rate))
	for ended := false; to > from; {
		past := min(max(0, from-w.first), len(w.samples))
		w.first, w.samples = w.first+past, slices.Delete(w.samples, 0, past)
		held := len(w.samples)
		if ended || w.first+held >= to {
			return w.samples[:min(held, max(0, to-w.first))], nil
		}
		w.samples = slices.Grow(w.samples, block)
		n, err := w.source.Read(w.samples[held : held+block])
		if w.samples, ended = w.samples[:held+n], err == io.EOF; err != nil && !ended {
			return nil, err
		}
	}
	return nil, nil
}
