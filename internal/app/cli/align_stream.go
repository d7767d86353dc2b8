package cli

import (
	"encoding/json"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/app/batch"
)

// streamCorpus prints a line of JSON for each input.
func streamCorpus(c *cli.Context, root string, shard batch.Shard, s alignSettings) error {
	if s.retime {
		return usagef(c, "--retime needs a folder for the corpus's outputs; use -o OUTDIR")
	}
	s.output = ""
	w, err := s.prepare(c, root)
	if err != nil {
		return err
	}
	lines, failures := json.NewEncoder(c.App.Writer), 0
	err = batch.Stream(c.Context, w.Corpus, s.cutting(w.align), batch.Settings{Root: root, Shard: shard, Jobs: s.options.Jobs}, func(r batch.Result) error {
		if r.Error != "" {
			failures++
		}
		return lines.Encode(r)
	})
	return outcome(err, failures)
}
