package variation

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	mostRules = 500
	mostCost  = 100
)

// Parse reads a file of rules. Its errors name the line.
func Parse(text string) (*Rules, error) {
	parsed, err := rules.ParseSpeech(text)
	if err != nil {
		return nil, err
	}
	if len(parsed) > mostRules {
		return nil, fmt.Errorf("line %d: a file has at most %d rules", parsed[mostRules].Line, mostRules)
	}
	r := &Rules{}
	for number, line := range textfile.Lines(text) {
		r.lines = append(r.lines, make([]string, number-1-len(r.lines))...) // the blank ones
		r.lines = append(r.lines, line)
	}
	for _, pattern := range parsed {
		rule := Rule{Rule: pattern, line: pattern.Line - 1}
		err := rule.parseConditions(pattern.Conditions)
		if err == nil && rule.UnderSeconds > 0 && (!rule.Renames() || rule.Cost != 0) {
			err = errors.New("a rule with a length turns one phone into one other or drops it, and has no cost")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", pattern.Line, err)
		}
		r.Rules = append(r.Rules, rule)
	}
	return r, nil
}

// parseConditions reads what follows the opening bracket, as in "cost 1 in of,the)".
func (rule *Rule) parseConditions(text string) error {
	text, rest, _ := strings.Cut(text, ")")
	fields := strings.Fields(text)
	if len(fields)%2 != 0 || strings.TrimSpace(rest) != "" {
		return errors.New("the brackets end the line, and hold pairs such as `cost 1.5`, `under 50ms` and `in of,the`")
	}
	for pair := range slices.Chunk(fields, 2) {
		switch key, value := pair[0], pair[1]; key {
		case "cost":
			cost, err := strconv.ParseFloat(value, 64)
			if err != nil || !(math.Abs(cost) <= mostCost) {
				return fmt.Errorf("the cost %.40q is not a number from -%d to %d", value, mostCost, mostCost)
			}
			rule.Cost = cost
		case "under":
			length, err := time.ParseDuration(value)
			if err != nil || length <= 0 {
				return fmt.Errorf("%.40q is not a length; write it as in 50ms", value)
			}
			rule.UnderSeconds = length.Seconds()
		case "in":
			rule.words = strings.Split(spelling.Fold(value), ",")
		default:
			return fmt.Errorf("there is no condition %.40q; use cost, under or in", key)
		}
	}
	return nil
}

// withCosts returns the file's lines with a new cost for each rule that is not decided by length.
func (r *Rules) withCosts(costs []float64) []string {
	lines := slices.Clone(r.lines)
	for i, rule := range r.Rules {
		if rule.UnderSeconds > 0 {
			continue
		}
		code, comment := rules.CutComment(lines[rule.line])
		body, conditions, _ := strings.Cut(code, "(")
		conditions, _, _ = strings.Cut(conditions, ")")
		kept := []string{strings.Replace(fmt.Sprintf("cost %.1f", costs[i]), "-0.0", "0.0", 1)}
		for pair := range slices.Chunk(strings.Fields(conditions), 2) {
			if pair[0] != "cost" {
				kept = append(kept, pair...)
			}
		}
		code = strings.TrimSuffix(body, " ") + " (" + strings.Join(kept, " ") + ") "
		lines[rule.line] = strings.TrimRight(code+comment, " ")
	}
	return lines
}
