package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/model"
)

// work is what there is to align, and the way to.
type work struct {
	*corpus.Corpus
	align       alignFunc
	fingerprint string
	book        *batch.Book // nil unless the utterances are its tracks
}

type alignFunc = func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error)

// prepare finds the recordings under root, and loads what aligns them.
func (s *alignSettings) prepare(c *cli.Context, root string) (w work, err error) {
	scan := s.finding
	if s.clips != nil {
		if batch.Within(s.clips.Dir, root) && batch.Within(root, s.clips.Dir) {
			return w, usagef(c, "clips in %s would be taken for its recordings; give --clips a folder of their own", root)
		}
		scan.Exclude = []string{s.clips.Dir}
	}
	if s.book != "" {
		w.Corpus, err = scanTracks(root, scan.Exclude)
	} else {
		w.Corpus, err = scanCorpus(c, root, s.output, scan)
	}
	if err != nil {
		return w, err
	}
	dictionaries := dictionaryPaths(c, w.Corpus)
	m, err := loadModel(c, dictionaries, &s.options)
	if err != nil {
		return w, err
	}
	w.fingerprint = s.fingerprint(m, dictionaries)
	if s.book != "" {
		err = w.readBook(m, s.book, *s)
		return w, err
	}
	w.align = func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		options := s.options
		options.Jobs = jobs
		return m.AlignUtterance(ctx, u, options)
	}
	return w, nil
}

// cutting has each utterance's clips saved too, if there are to be any.
func (s alignSettings) cutting(align alignFunc) alignFunc {
	return func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		u.Channel = cmp.Or(u.Channel, s.options.Channel)
		a, err := align(ctx, u, jobs)
		if err == nil && s.clips != nil {
			err = s.clips.Cut(ctx, u, a)
		}
		return a, err
	}
}

func alignCorpus(c *cli.Context, root string, shard batch.Shard, s alignSettings) error {
	began := time.Now()
	if info, err := os.Stat(s.output); err == nil && !info.IsDir() {
		return usagef(c, "%s is a file, and a corpus needs a folder for its outputs", s.output)
	}
	w, err := s.prepare(c, root)
	if err != nil {
		return err
	}
	bar := newProgress(c)
	report, err := batch.Run(c.Context, w.Corpus, s.writingOf(s.cutting(w.align)), batch.Settings{
		Root: root, OutDir: s.output, Extension: s.format.Extension(), Book: w.book,
		Fingerprint: w.fingerprint, Protect: inputsOf(c, w.Dictionary, s.book),
		Shard: shard, Jobs: s.options.Jobs, Overwrite: s.overwrite, Order: s.order, Progress: bar.of("aligning"),
	})
	bar.clear()
	if err != nil {
		if c.Err() != nil {
			notef(c, "The outputs so far are whole, and the same command carries on from them.")
		}
		return err
	}
	return summarise(c, report, " in "+lengthOfTime(time.Since(began).Seconds()))
}

// scanCorpus refuses a corpus with nothing in it.
func scanCorpus(c *cli.Context, root, outDir string, o corpus.Options) (*corpus.Corpus, error) {
	o.Encoding = c.String("encoding")
	found, err := batch.Scan(root, outDir, o)
	if err != nil {
		return nil, err
	}
	// A dictionary that the scan could not place is no problem if --dict names it.
	named := c.StringSlice("dict")
	found.Problems = slices.DeleteFunc(found.Problems, func(p corpus.Problem) bool { return isAnyOf(p.Path, named) })
	if len(found.Utterances)+len(found.Problems) == 0 {
		return nil, fmt.Errorf("%s: there are no recordings here; name a folder of audio files with their transcripts beside them", root)
	}
	return found, nil
}

func (s alignSettings) writingOf(align alignFunc) batch.Aligner {
	return func(ctx context.Context, u corpus.Utterance, jobs int, w io.Writer) (*annotation.Annotation, error) {
		a, err := align(ctx, u, jobs)
		rate := 0
		if err == nil && countsSamples(s.format) {
			rate, err = sampleRate(u.Audio)
		}
		if err == nil {
			err = s.writeTo(w, filepath.Join(s.output, filepath.FromSlash(u.ID)), u, a, rate)
		}
		return a, err
	}
}

// fingerprint covers the settings that an output depends on.
func (s alignSettings) fingerprint(m *model.Model, dictionaries []string) string {
	o, info := s.options, m.Info()
	parts := []any{info.Weights, info.Steps, info.Seconds, info.Seed, o.Input, o.Strict, o.IPA, o.Bursts, o.Channel, s.writing.Tier, s.clips != nil}
	if w := s.writing; s.retime || w != (annotation.Options{Tier: w.Tier}) {
		parts = append(parts, s.retime, w.LineLength, w.WordTimes, w.Hop, w.SampleRate, w.Framing)
	}
	if k := s.clips; k != nil {
		parts = append(parts, filepath.Clean(k.Dir), k.Length)
	}
	if s.book != "" {
		parts = append(parts, batch.Stamp(s.book))
	}
	if o.Trust {
		parts = append(parts, "trust")
	}
	if o.ShortestPause != 0 {
		parts = append(parts, o.ShortestPause)
	}
	if o.Language != "" {
		parts = append(parts, languageStamp(o))
	}
	if o.Encoding != "" {
		parts = append(parts, o.Encoding)
	}
	if o.AsSpoken || o.Rules != nil {
		parts = append(parts, rulesStamp(o.Rules))
	}
	for _, path := range dictionaries {
		parts = append(parts, batch.Stamp(path))
	}
	return fmt.Sprintln(parts...)
}

// The summary lists so many failures and so many warnings, and leaves the rest to the report.
const failuresShown, warningsShown = 20, 5

// summarise tells how a batch went, and returns errReported if any input failed.
func summarise(c *cli.Context, r *batch.Report, took string) error {
	failures, warned, seconds := 0, 0, 0.0
	guessed, readAs := map[string]int{}, map[string]int{}
	for _, row := range r.Rows {
		if row.Status.IsFailure() {
			if failures++; failures <= failuresShown {
				notef(c, "failed: %s: %s", row.Input, row.Details)
			}
		} else if row.Status == batch.Warned {
			if warned++; warned <= warningsShown {
				details := strings.Split(row.Details, " | ")
				first := details[0]
				if row.Passage != nil && len(details) > 1 { // its place is no news
					first = details[1]
				}
				notef(c, "warning: %s: %s", row.Input, first)
			}
		}
		for _, word := range row.Guessed {
			guessed[strings.ToLower(word)]++
		}
		seconds += row.Seconds
		readAs[row.Language]++
	}
	if more := max(0, failures-failuresShown) + max(0, warned-warningsShown); more > 0 {
		notef(c, "... and %d more in the report.", more)
	}
	delete(readAs, "")
	for _, code := range commonestFirst(readAs) {
		notef(c, "Read %s as %s (%s); --language names another", counted(readAs[code], "input"), languages.Name(code), code)
	}
	noteGuessed(c, commonestFirst(guessed), 15)
	var counts []string
	for _, status := range []batch.Status{batch.Done, batch.Warned, batch.Kept, batch.Failed, batch.NoTranscript, batch.NoAudio} {
		if count := r.Count(status); count > 0 || status == batch.Done {
			counts = append(counts, fmt.Sprint(count, " ", status))
		}
	}
	unread := r.Count(batch.Unread)
	if unread > 0 {
		notef(c, "No track reads %s of the book.", counted(unread, "part"))
	}
	notef(c, "%s: %s (%s of audio%s). Report, worst first: %s", counted(len(r.Rows)-unread, "input"), strings.Join(counts, ", "), lengthOfTime(seconds), took, r.Path)
	if r.Resumed > 0 {
		notef(c, "An earlier run had aligned %d of them.", r.Resumed)
	}
	if kept := r.Count(batch.Kept); kept > 0 {
		notef(c, "Kept %s that may hold corrections or be out of date; align --overwrite replaces them.", counted(kept, "output"))
	}
	return outcome(nil, failures)
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
