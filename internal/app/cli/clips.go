package cli

// Cutting a recording into its sentences, words or phones, in one pass that
// holds only the audio of the clip at hand.

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/textfile"
)

// clipper saves clips. It is safe for concurrent use.
type clipper struct {
	dir         string
	tier        string // "" is the words if there are any, and otherwise the phones
	overwrite   bool
	list        *clipList // nil but for sentences and lines
	saved, kept atomic.Int64
}

func newClipper(dir, tier string, overwrite bool) (*clipper, error) {
	k := &clipper{dir: dir, tier: tier, overwrite: overwrite}
	if tier != annotation.SentenceTier && tier != annotation.LineTier {
		return k, nil
	}
	k.list = &clipList{dir: dir}
	_, err := k.list.read()
	return k, err
}

// intervals returns what to cut out of a, in order of start.
func (k *clipper) intervals(a *annotation.Annotation) ([]annotation.Interval, error) {
	words := a.Words()
	switch {
	case k.tier == annotation.PhoneTier || k.tier == "" && len(words) == 0:
		return slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return phone.IsSilence(p.Label) }), nil
	case len(words) == 0:
		return nil, fmt.Errorf("a transcript of phones gives no %s to cut out; use --tier phones", k.tier)
	case k.tier == annotation.SentenceTier:
		return intoPauses(a.Sentences(), a), nil
	case k.tier == annotation.LineTier:
		return intoPauses(a.Lines(), a), nil
	}
	return words, nil
}

// intoPauses widens stretches of a to the middle of the pauses around them, or
// by a margin if those are long, so that no cut falls in a breath or a release.
func intoPauses(stretches []annotation.Interval, a *annotation.Annotation) []annotation.Interval {
	const marginSeconds = 0.25
	// The recording's own edges count as the middles of pauses.
	starts, ends := []float64{math.Inf(1)}, []float64{math.Inf(-1)}
	sounds := slices.Concat(a.Words(), a.Marks())
	for _, w := range a.Warnings {
		if w.Kind == annotation.Untranscribed {
			sounds = append(sounds, annotation.Interval{Start: w.Start, End: w.End})
		}
	}
	for _, sound := range sounds {
		if sound.End > sound.Start {
			starts, ends = append(starts, sound.Start), append(ends, sound.End)
		}
	}
	slices.Sort(starts)
	slices.Sort(ends)
	for i, s := range stretches {
		if s.End > s.Start {
			before := ends[sort.Search(len(ends), func(n int) bool { return ends[n] > s.Start })-1]
			after := starts[sort.SearchFloat64s(starts, s.End)]
			stretches[i].Start = max(0, s.Start-marginSeconds, (before+s.Start)/2)
			stretches[i].End = min(a.Duration, s.End+marginSeconds, (s.End+after)/2)
		}
	}
	slices.SortStableFunc(stretches, func(a, b annotation.Interval) int { return cmp.Compare(a.Start, b.Start) })
	return stretches
}

// cut saves the clips of u, whose alignment is a, at the audio's own rate: a
// sentence as ID_NUMBER.wav, and a word or phone as ID_NUMBER_LABEL.wav.
func (k *clipper) cut(ctx context.Context, u corpus.Utterance, a *annotation.Annotation) error {
	intervals, err := k.intervals(a)
	if err != nil {
		return fmt.Errorf("%s: %w", u.Audio, err)
	}
	if k.list != nil && !utf8.ValidString(u.ID) { // the list is UTF-8, and must name the clips as they are
		u.ID = (&url.URL{Path: u.ID}).EscapedPath()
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
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return err
		}
		if len(samples) == 0 {
			continue // a word that was not spoken
		}
		ending := fmt.Sprintf("_%0*d_%s.wav", digits, i+1, safeLabel(interval.Label))
		if k.list != nil {
			ending = fmt.Sprintf("_%0*d.wav", digits, i+1)
		}
		path := prefix + ending
		if _, err := os.Lstat(path); err == nil && (!k.overwrite || isAnyOf(path, []string{u.Audio})) {
			k.kept.Add(1)
			continue
		}
		if k.list != nil {
			err = k.list.add(clipRow(u.ID+ending, u, interval, a))
		}
		if err == nil {
			err = audio.WriteWAV(path, &audio.Clip{Samples: samples, Rate: stream.Rate()})
		}
		if err != nil {
			return err
		}
		k.saved.Add(1)
	}
	return nil
}

// clipRow has a cell for each of clipColumns.
func clipRow(name string, u corpus.Utterance, clip annotation.Interval, a *annotation.Annotation) []string {
	if textfile.Escape(name) != name {
		name = "./" + name // no formula, and still its path
	}
	var kinds []string
	for _, w := range a.Warnings {
		if w.Start < clip.End && w.End > clip.Start && !slices.Contains(kinds, w.Kind) {
			kinds = append(kinds, w.Kind)
		}
	}
	number := func(value float64) string { return strconv.FormatFloat(value, 'f', 3, 64) }
	return []string{
		name, textfile.Escape(clip.Label), number(clip.Confidence), textfile.Escape(strings.ToValidUTF8(cmp.Or(clip.Speaker, u.Speaker), "\uFFFD")),
		strings.Join(kinds, " "), textfile.Escape(u.ID), number(u.Start + clip.Start), number(u.Start + clip.End), textfile.Escape(a.Language),
	}
}

func (k *clipper) summarise(c *cli.Context) {
	if k.list != nil && k.saved.Load() > 0 {
		if err := k.list.tidy(); err != nil {
			notef(c, "warning: the list of clips is out of order: %v", err)
		}
	}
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
		w.samples, ended = w.samples[:held+n], err == io.EOF
		if err != nil && !ended {
			return nil, err
		}
	}
	return nil, nil
}
