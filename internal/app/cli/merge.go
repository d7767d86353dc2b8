package cli

// A corpus's report: joining those of shards, and summing one up.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/app/batch"
)

// So many failures and so many warnings are printed, and the rest left to a report.
const failuresShown, warningsShown = 20, 5

var sortFlag = oneOf("sort", "the report's `ORDER`", "confidence", batch.ByConfidence, batch.ByFit)

var mergeCommand = &cli.Command{
	Name:      "merge",
	Usage:     "join the reports of a corpus that was aligned in shards",
	UsageText: "taualign merge OUTDIR",
	Description: `Examples:
  taualign align corpus/ -o aligned/ --shard 1/2
  taualign align corpus/ -o aligned/ --shard 2/2
  taualign merge aligned/`,
	Flags: []cli.Flag{numberFlag("shards", "expect `N` shards", "as the reports' names say", 1, batch.MaxShards), sortFlag},
	Action: action(1, 1, func(c *call) error {
		report, err := batch.Merge(c.args[0], c.Int("shards"), sortFlag.of(c))
		if err == nil {
			c.summarise(report, "")
		}
		return err
	}),
}

func (c *call) summarise(r *batch.Report, took string) {
	var failures, warnings, counts []string
	statuses, guessed, readAs, seconds := map[batch.Status]int{}, map[string]int{}, map[string]int{}, 0.0
	for _, row := range r.Rows {
		if row.Status.IsFailure() {
			failures = append(failures, fmt.Sprintf("failed: %s: %s", row.Input, row.Details))
		} else if row.Status == batch.Warned {
			warnings = append(warnings, fmt.Sprintf("warning: %s: %s", row.Input, row.FirstWarning()))
		}
		for _, word := range row.Guessed {
			guessed[strings.ToLower(word)]++
		}
		statuses[row.Status]++
		readAs[row.Language]++
		seconds += row.Seconds
	}
	c.failed = len(failures) > 0
	c.noteFew(failures, failuresShown, "the report")
	c.noteFew(warnings, warningsShown, "the report")
	for _, status := range []batch.Status{batch.Done, batch.Warned, batch.Kept, batch.Failed, batch.NoTranscript, batch.NoAudio} {
		if statuses[status] > 0 || status == batch.Done {
			counts = append(counts, fmt.Sprint(statuses[status], " ", status))
		}
	}
	c.remarks = slices.Insert(c.remarks, 0, fmt.Sprintf("%s: %s (%s of audio%s), listed worst first in %s.",
		counted(len(r.Rows)-statuses[batch.Unread], "input"), strings.Join(counts, ", "), lengthOfTime(seconds), took, r.Path))
	if r.Resumed > 0 {
		c.remarkf("An earlier run had aligned %d of them.", r.Resumed)
	}
	if kept := statuses[batch.Kept]; kept > 0 {
		c.remarkf("Kept %s that may hold corrections or be out of date; align --overwrite replaces them.", counted(kept, "output"))
	}
	if unread := statuses[batch.Unread]; unread > 0 {
		c.remarkf("No track reads %s of the book.", counted(unread, "part"))
	}
	delete(readAs, "")
	for _, code := range commonestFirst(readAs) {
		c.remarkLanguage(counted(readAs[code], "input")+" ", code)
	}
	c.remarkGuessed(commonestFirst(guessed), 10)
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
