package cli

import (
	"context"
	"encoding/json"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
)

// streamCorpus prints a line of JSON for each input.
func streamCorpus(c *cli.Context, root string, shard batch.Shard, s alignSettings) error {
	if s.clips != nil || s.retime {
		return usagef(c, "--clips and --retime need a folder for the corpus's outputs; use -o OUTDIR")
	}
	found, err := scanCorpus(c, root, "", s.finding)
	if err != nil {
		return err
	}
	m, err := loadModel(c, dictionaryPaths(c, found), &s.options)
	if err != nil {
		return err
	}
	align := func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		options := s.options
		options.Jobs = jobs
		return m.AlignUtterance(ctx, u, options)
	}
	lines, failures := json.NewEncoder(c.App.Writer), 0
	err = batch.Stream(c.Context, found, align, batch.Settings{Root: root, Shard: shard, Jobs: s.options.Jobs}, func(r batch.Result) error {
		if r.Error != "" {
			failures++
		}
		return lines.Encode(r)
	})
	return outcome(err, failures)
}
