package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/system/fault"
)

// Merge joins the reports of count shards in outDir into the report that one
// run would have written. With a count of 0 it goes by the reports' names.
func Merge(outDir string, count int, order Order) (_ *Report, err error) {
	if count == 0 {
		if count, err = countShards(outDir); err != nil {
			return nil, err
		}
	} else if count < 0 || count > maxShards {
		return nil, fmt.Errorf("there are from 1 to %d shards, not %d", maxShards, count)
	}
	merged := &Report{Path: reportPath(outDir, Shard{})}
	var missing []string
	for index := 1; index <= count; index++ {
		rows, err := readReport(reportPath(outDir, Shard{index, count}))
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, strconv.Itoa(index))
		} else if err != nil {
			return nil, err
		}
		merged.Rows = append(merged.Rows, rows...)
	}
	if len(missing) > 0 {
		return nil, fault.Remedy(fmt.Errorf("%s: of %d shards, these have not finished: %s", outDir, count, strings.Join(missing, ",")),
			"align each of them again before merging", "--shard I/N")
	}
	return merged, merged.save(order)
}

func readReport(path string) ([]Row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := readRows(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run that shard again to write it anew", path, err)
	}
	return rows, nil
}

func countShards(outDir string) (int, error) {
	entries, err := os.ReadDir(outDir)
	if err != nil {
		return 0, err
	}
	var counts []int
	for _, entry := range entries {
		name, hasStem := strings.CutPrefix(entry.Name(), reportStem+"-")
		name, hasExtension := strings.CutSuffix(name, reportExtension)
		s, err := ParseShard(strings.Replace(name, "-of-", "/", 1))
		if hasStem && hasExtension && err == nil && !slices.Contains(counts, s.Count) {
			counts = append(counts, s.Count)
		}
	}
	switch len(counts) {
	case 0:
		return 0, fmt.Errorf("%s: no shard has left a report here; name the folder that the shards wrote their outputs to", outDir)
	case 1:
		return counts[0], nil
	}
	return 0, fault.Remedy(fmt.Errorf("%s: there are reports of runs in %d shards and in %d", outDir, counts[0], counts[1]), "say how many shards to expect", "--shards")
}
