package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/model"
)

// prepare finds the recordings of a corpus or a book, and loads what aligns them.
func (c *aligning) prepare(outDir string) (job batch.Job, err error) {
	job = batch.Job{Root: c.source, Shard: shardFlag.of(c.call), Jobs: c.Int("jobs"), Progress: c.bar.of("aligning")}
	finding := c.finding()
	if c.out.retime {
		finding.Prefer = []string{c.out.format.Extension()}
	}
	if c.clips != nil {
		if isAnyOf(c.clips.Dir, c.args) {
			return job, usagef("clips in %s would be taken for its recordings; give --clips a folder of their own", c.source)
		}
		finding.Exclude, job.Unfinished = []string{c.clips.Dir}, c.clips.Lacks
	}
	if c.transcript != "" {
		job.Corpus, err = batch.ScanTracks(c.source, finding.Exclude...)
	} else {
		job.Corpus, err = c.scan(c.source, outDir, finding)
	}
	if err != nil {
		return job, err
	}
	m, options, err := c.load(job.Dictionary)
	if err != nil {
		return job, err
	}
	align := func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		own := options
		own.Jobs = jobs
		return m.AlignUtterance(ctx, u, own)
	}
	if c.transcript != "" {
		align, job.Book, err = c.openBook(m, options)
	}
	job.Fingerprint = c.fingerprint(m, options, job.Dictionary)
	job.Align = func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		u.Channel = cmp.Or(u.Channel, options.Channel)
		a, err := align(ctx, u, jobs)
		if err == nil && c.clips != nil {
			err = c.clips.Cut(ctx, u, a)
		}
		return a, err
	}
	return job, err
}

func (c *aligning) alignCorpus() error {
	dir := c.out.path
	if !isMissing(dir) && !isDir(dir) {
		return usagef("%s is a file, and a corpus needs a folder for its outputs", dir)
	} else if _, known := annotation.FormatOf(dir); known && !namesFolder(dir) {
		c.notef("warning: %s will be a folder, with a file for each recording; --format chooses their format", dir)
	}
	if c.out.retime {
		c.out.format = cmp.Or(c.out.format, annotation.SRT)
	}
	c.out.format = cmp.Or(c.out.format, annotation.TextGrid)
	if err := c.checkFormat(c.out.format); err != nil {
		return err
	}
	job, err := c.prepare(dir)
	if err != nil {
		return err
	}
	report, err := job.Run(c.ctx, batch.Outputs{
		Dir: dir, Extension: c.out.format.Extension(), Protect: c.inputs(job.Dictionary), Overwrite: c.Bool("overwrite"), Order: sortFlag.of(c.call),
		Encode: func(w io.Writer, path string, u corpus.Utterance, a *annotation.Annotation) error {
			own := c.out
			own.path = path
			return own.encode(w, u, a)
		},
	})
	if err == nil {
		c.summarise(report, " in "+c.took())
	} else if c.Err() != nil {
		c.remarkf("The outputs so far are whole, and the same command carries on from them.")
	}
	return err
}

// streamCorpus prints a line of JSON for each input.
func (c *aligning) streamCorpus() error {
	job, err := c.prepare("")
	if err != nil {
		return err
	}
	job.Progress = nil
	return job.Stream(c.ctx, func(r batch.Result) error {
		c.failed = c.failed || r.Error != ""
		return json.NewEncoder(os.Stdout).Encode(r)
	})
}

// fingerprint covers the settings that an output depends on. One that is not set
// adds nothing, so that a journal outlives the coming of a new option.
func (c *aligning) fingerprint(m *model.Model, o model.Options, ownDictionary string) string {
	info, w := m.Info(), c.out
	parts := []any{info.Weights, info.Steps, info.Seconds, info.Seed, o.Input, o.Strict, o.IPA, o.Bursts, o.Channel, w.Tier, c.clips != nil}
	add := func(isSet bool, values ...any) {
		if isSet {
			parts = append(parts, values...)
		}
	}
	add(w.retime || w.Options != annotation.Options{Tier: w.Tier}, w.retime, w.LineLength, w.WordTimes, w.Hop, w.SampleRate, w.Framing)
	add(c.clips != nil, filepath.Clean(c.String("clips")), clipLengthFlag.of(c.call))
	add(c.transcript != "", atomicfile.Stamp(c.transcript), c.String("speech-tiers"))
	add(o.Trust, "trust")
	add(o.ShortestPause != 0, o.ShortestPause)
	if o.Language != "" {
		choice, _ := languages.OpenEncoded(o.Language, o.Encoding)
		parts = append(parts, choice.Code+choice.Rules)
	}
	add(o.Encoding != "", o.Encoding)
	add(o.AsSpoken && o.Rules == nil, "as spoken")
	if o.Rules != nil {
		parts = append(parts, fmt.Sprintf("%x", sha256.Sum256([]byte(o.Rules.String()))))
	}
	for _, path := range c.dictionaries(ownDictionary) {
		parts = append(parts, atomicfile.Stamp(path))
	}
	return fmt.Sprintln(parts...)
}
