package batch

// Dividing a corpus among machines, and joining their reports.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
)

// MaxShards keeps a mistyped count from making Merge look for millions of files.
const MaxShards = 100_000

// Shard is part Index of Count of a corpus, counting from 1. The zero value is all of it.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (s Shard, err error) {
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count); err != nil || s.Index < 1 || s.Index > s.Count || s.Count > MaxShards {
		return Shard{}, fmt.Errorf("there is no shard %q; write I/N, such as 3/8, with I from 1 to N and N at most %d", text, MaxShards)
	}
	return s, nil
}

func (s Shard) holds(id string) bool {
	return s.Count == 0 || corpus.Utterance{ID: id}.InShard(s.Index-1, s.Count)
}

const shardSuffix = "-%d-of-%d"

// suffix sets apart the names of a shard's report, journal and lock.
func (s Shard) suffix() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf(shardSuffix, s.Index, s.Count)
}

// Merge joins the reports of count shards in outDir into the report that one
// run would have written. With a count of 0 it goes by the reports' names.
func Merge(outDir string, count int, order Order) (_ *Report, err error) {
	if count == 0 {
		if count, err = countShards(outDir); err != nil {
			return nil, err
		}
	}
	merged := &Report{Path: reportPath(outDir, Shard{})}
	var missing []string
	for index := 1; index <= count; index++ {
		path := reportPath(outDir, Shard{index, count})
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, strconv.Itoa(index))
			continue
		}
		rows, damage := readRows(content)
		if err = cmp.Or(err, damage); err != nil {
			return nil, fmt.Errorf("%w; run that shard again to write it anew", fault.In(path, err))
		}
		merged.Rows = append(merged.Rows, rows...)
	}
	if len(missing) > 0 {
		return nil, fault.Remedy(fmt.Errorf("%s: of %d shards, these have not finished: %s", outDir, count, strings.Join(missing, ",")),
			"align each of them again before merging", "--shard I/N")
	}
	return merged, merged.save(order)
}

func countShards(outDir string) (count int, err error) {
	entries, err := os.ReadDir(outDir)
	for _, entry := range entries {
		var s Shard
		if _, err := fmt.Sscanf(entry.Name(), reportStem+shardSuffix+reportExtension, &s.Index, &s.Count); err != nil || s.Count > MaxShards {
			continue
		} else if count != 0 && s.Count != count {
			return 0, fault.Remedy(fmt.Errorf("%s: there are reports of runs in %d shards and in %d", outDir, count, s.Count), "say how many shards to expect", "--shards")
		}
		count = s.Count
	}
	if err == nil && count < 1 {
		err = fmt.Errorf("%s: no shard has left a report here; name the folder that the shards wrote their outputs to", outDir)
	}
	return count, err
}
