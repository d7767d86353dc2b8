package cli

import (
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/app/tokens"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/model"
)

func tokensCommand() *cli.Command {
	return &cli.Command{
		Name:      "tokens",
		Usage:     "make a table with a row for each phone, for R or pandas",
		UsageText: "taualign tokens AUDIO ALIGNMENT [-o FILE.csv] [OPTIONS]\ntaualign tokens DIR|MANIFEST [ALIGNMENTS] [-o FILE.csv] [OPTIONS]",
		Description: `An alignment is one of ours, or a corrected TextGrid; its times are kept. What it
lacks (confidence, fit, bursts) is measured from the audio. A corpus's alignments
are in the folder ALIGNMENTS, or else beside its recordings.

Examples:
  taualign tokens talk.wav talk.TextGrid -o tokens.csv
  taualign tokens corpus/ aligned/ -o tokens.csv
  taualign tokens --praat-script -o formants.praat`,
		Flags: []cli.Flag{
			outputFlag("write to `FILE`"),
			switchFlag("praat-script", "print the Praat script that adds formants and pitch to the table"),
			modelFlag(), whisperFlag(),
			channelFlag(),
			jobsFlag(),
			switchFlag("overwrite", "replace the output if it is there already"),
			encodingFlag(),
		},
		Action: runTokens,
	}
}

func runTokens(c *cli.Context) error {
	if c.Bool("praat-script") {
		if _, err := operands(c, 0, 0); err != nil {
			return err
		}
		return writeText(c, tokens.PraatScript)
	}
	found, problems, err := findAligned(c)
	if err != nil {
		return err
	}
	m, err := openModel(c, c.String("model"))
	if err != nil {
		return err
	}
	inputs := []string{c.Args().First()}
	for _, r := range found {
		inputs = append(inputs, r.Audio, r.path, r.TranscriptFile)
	}
	failures := listSkipped(c, problems)
	err = writeOutput(c, c.String("output"), inputs, func(w io.Writer) error {
		failed, err := writeTokens(c, w, m, found)
		failures += failed
		return err
	})
	return outcome(err, failures)
}

// writeTokens reports the recordings that fail, and goes on unless all do.
func writeTokens(c *cli.Context, w io.Writer, m *model.Model, found []alignedRecording) (failures int, err error) {
	const atOnce = 64 // bounds the rows that are held
	out, bar, done := csv.NewWriter(w), newProgress(c), 0
	defer bar.clear()
	for part := range slices.Chunk(found, atOnce) {
		tables, errs := make([]tokenTable, len(part)), make([]error, len(part))
		parallel.Do(len(part), c.Int("jobs"), func(i int) { tables[i], errs[i] = measureTokens(c, m, part[i], len(found) == 1) })
		if c.Err() != nil {
			return failures, c.Err()
		}
		for i, table := range tables {
			done++
			if errs[i] != nil {
				failures++
				bar.clear()
				notef(c, "failed: %v", fault.In(cmp.Or(part[i].path, part[i].Audio), errs[i]))
				continue
			}
			if table.mismatched {
				bar.clear()
				notef(c, "warning: %s: its alignment does not match the audio; check that the two belong together", part[i].Audio)
			}
			rows := table.rows
			if done == failures+1 {
				rows = slices.Insert(rows, 0, tokens.Header())
			}
			if err := out.WriteAll(rows); err != nil {
				return failures, err
			}
		}
		bar.update("measuring", done, len(found))
	}
	if failures == len(found) {
		return failures, errReported
	}
	return failures, nil
}

type tokenTable struct {
	rows       [][]string
	mismatched bool
}

func measureTokens(c *cli.Context, m *model.Model, r alignedRecording, alone bool) (table tokenTable, err error) {
	a, err := r.read()
	if err != nil {
		return table, err
	}
	o := model.Options{Jobs: 1}
	if alone {
		o.Jobs = c.Int("jobs")
	}
	r.Channel = cmp.Or(r.Channel, c.Int("channel"))
	stream, err := audio.Open(r.Audio, audio.Options{Channel: r.Channel, Start: r.Start, End: r.End, Jobs: o.Jobs})
	if err != nil {
		return table, err
	}
	defer stream.Close()
	measured, err := m.Measure(c.Context, stream, a, o)
	if err != nil {
		return table, err
	}
	bandwidth, err := r.bandwidth(measured)
	if err == nil {
		err = m.AddSyllables(measured, o)
	}
	r.Audio = filepath.ToSlash(mediaLink(r.Audio, c.String("output")))
	table.rows = tokens.Rows(r.Utterance, measured, bandwidth)
	table.mismatched = slices.ContainsFunc(measured.Warnings, func(w annotation.Warning) bool { return w.Kind == annotation.Mismatch })
	return table, err
}

// bandwidth listens from the first phone on.
func (r alignedRecording) bandwidth(a *annotation.Annotation) (int, error) {
	if phones := a.Level(annotation.PhoneTier); len(phones) > 0 {
		r.Start += max(0, phones[0].Start)
	}
	stream, err := audio.Open(r.Audio, audio.Options{Channel: r.Channel, Start: r.Start, End: r.End, Jobs: 1})
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	return tokens.Bandwidth(stream)
}

// writeOutput writes to the file output, which may be none of inputs, or else to standard output.
func writeOutput(c *cli.Context, output string, inputs []string, write func(io.Writer) error) error {
	if output == "" || output == standardStream {
		return write(c.App.Writer)
	}
	if err := prepareOutput(c, output, inputs...); err != nil {
		return err
	}
	return atomicfile.Write(output, write)
}

func writeText(c *cli.Context, text string, inputs ...string) error {
	return writeOutput(c, c.String("output"), inputs, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
