package tokens

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
)

type speakerRule struct{ speaker, rule string }

// Counts holds, for each speaker and rule, how often it applied and how often it could have.
type Counts map[speakerRule][2]int

// Add counts the tiers of rules of an alignment. speaker serves where it names none.
func (c Counts) Add(a *annotation.Annotation, speaker string) {
	for _, interval := range a.Level(annotation.RuleTier) {
		for outcome := range strings.FieldsSeq(interval.Label) {
			rule, applied, _ := strings.Cut(outcome, "=")
			if applied != "0" && applied != "1" {
				continue
			}
			key := speakerRule{cmp.Or(interval.Speaker, speaker), rule}
			count := c[key]
			if applied == "1" {
				count[0]++
			}
			count[1]++
			c[key] = count
		}
	}
}

// Table returns a header, and a row for each speaker and rule.
func (c Counts) Table() [][]string {
	rows := [][]string{{"speaker", "rule", "applied", "possible", "percent"}}
	for _, key := range slices.SortedFunc(maps.Keys(c), func(a, b speakerRule) int {
		return cmp.Or(cmp.Compare(a.speaker, b.speaker), cmp.Compare(a.rule, b.rule))
	}) {
		applied, possible := c[key][0], c[key][1]
		percent := decimal(100*float64(applied)/float64(possible), 1)
		rows = append(rows, []string{text(key.speaker), text(key.rule), strconv.Itoa(applied), strconv.Itoa(possible), percent})
	}
	return rows
}
