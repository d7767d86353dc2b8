package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/app/tokens"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/system/parallel"
	"github.com/taualign/taualign/model"
)

var tokensCommand = &cli.Command{
	Name:      "tokens",
	Usage:     "make a table with a row for each phone, for R or pandas",
	UsageText: "taualign tokens AUDIO ALIGNMENT [-o FILE.csv]\ntaualign tokens DIR|MANIFEST [ALIGNMENTS] [-o FILE.csv]",
	Description: `A corpus's alignments are in the folder ALIGNMENTS, or else beside its recordings.

Examples:
  taualign tokens talk.wav talk.TextGrid -o tokens.csv
  taualign tokens corpus/ aligned/ -o tokens.csv
  taualign tokens --praat-script -o formants.praat`,
	Flags: []cli.Flag{
		switchFlag("praat-script", "print the Praat script that adds formants and pitch"),
		outputFlag, overwriteFlag, modelFlag, whisperFlag, channelFlag, jobsFlag, encodingFlag,
	},
	Action: func(parsed *cli.Context) error {
		if parsed.Bool("praat-script") {
			return action(0, 0, func(c *call) error { return c.writeText(tokens.PraatScript) })(parsed)
		}
		return action(1, 2, runTokens)(parsed)
	},
}

// A tokenTable is the rows of one recording, and the alignment as it was measured.
type tokenTable struct {
	rows     [][]string
	measured *annotation.Annotation
}

// runTokens reports the recordings that fail, and goes on unless all do.
func runTokens(c *call) error {
	found, inputs, err := c.findAligned()
	if err != nil {
		return err
	}
	m, options, err := c.load("")
	if err != nil {
		return err
	}
	jobs := options.Jobs
	options.Jobs = parallel.Share(jobs, len(found))
	measure := func(ctx context.Context, i int) (tokenTable, error) {
		return c.measureTokens(ctx, m, options, found[i])
	}
	return c.write(c.String("output"), func(w io.Writer) error {
		header := [][]string{tokens.Header()}
		err := parallel.InOrder(c.ctx, len(found), jobs, measure, func(i int, table tokenTable, err error) error {
			c.bar.of("measuring")(i+1, len(found))
			if err != nil {
				c.failf("failed: %v", fault.In(cmp.Or(found[i].path, found[i].Audio), err))
				return nil
			}
			c.warnOfMismatch(found[i].Audio, table.measured)
			rows := append(header, table.rows...)
			header = nil
			return csv.NewWriter(w).WriteAll(rows)
		})
		if err == nil && header != nil {
			return errReported
		}
		return err
	}, inputs...)
}

func (c *call) measureTokens(ctx context.Context, m *model.Model, o model.Options, r alignedRecording) (table tokenTable, err error) {
	a, err := c.readAligned(r)
	if err != nil {
		return table, err
	}
	r.Channel = cmp.Or(r.Channel, o.Channel)
	stream, err := audio.Open(r.Audio, audio.Options{Channel: r.Channel, Start: r.Start, End: r.End, Jobs: o.Jobs})
	if err != nil {
		return table, err
	}
	defer stream.Close()
	if a, err = m.Measure(ctx, stream, a, model.Options{Jobs: o.Jobs}); err != nil {
		return table, err
	}
	bandwidth, err := tokens.BandwidthOf(r.Utterance, a)
	if err == nil {
		err = m.AddSyllables(a, o)
	}
	r.Audio = filepath.ToSlash(mediaLink(r.Audio, c.String("output")))
	return tokenTable{tokens.Rows(r.Utterance, a, bandwidth), a}, err
}
