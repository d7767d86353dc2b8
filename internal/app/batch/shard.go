package batch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/taualign/taualign/corpus"
)

// maxShards keeps a mistyped count from making Merge look for millions of files.
const maxShards = 100_000

// Shard is part Index of Count of a corpus, counting from 1. The zero value is all of it.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxShards {
		return Shard{}, fmt.Errorf("there is no shard %q; write I/N, such as 3/8, with I from 1 to N and N at most %d", text, maxShards)
	}
	return Shard{index, count}, nil
}

func (s Shard) holds(id string) bool {
	return s.Count == 0 || corpus.Utterance{ID: id}.InShard(s.Index-1, s.Count)
}

// suffix sets apart the names of a shard's report and journal.
func (s Shard) suffix() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("-%d-of-%d", s.Index, s.Count)
}

func (s Shard) utterances(c *corpus.Corpus) (own []*corpus.Utterance) {
	for i := range c.Utterances {
		if s.holds(c.Utterances[i].ID) {
			own = append(own, &c.Utterances[i])
		}
	}
	return own
}
