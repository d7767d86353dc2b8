package variation

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	commentMark = ";"
	nothing     = "-"
	mostRules   = 500
	mostCost    = 100
	// mostAlternatives bounds a class, since classes may be built of classes.
	mostAlternatives = 1000

	form = "write it as in `t-deletion: T > - / Consonant _ # (cost 1)`"
)

// Parse reads a file of rules. Its errors name the line.
func Parse(text string) (*Rules, error) {
	r := &Rules{lines: strings.Split(strings.TrimRight(norm.NFC.String(text), "\n"), "\n")}
	classes := classes{}
	for i, line := range r.lines {
		if err := r.parseLine(i, line, classes); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(r.Rules) == 0 {
		return nil, errors.New("there is no rule; " + form)
	}
	return r, nil
}

func (r *Rules) parseLine(number int, line string, classes classes) error {
	line, _, _ = strings.Cut(line, commentMark)
	fields := strings.Fields(line)
	switch {
	case len(fields) == 0:
		return nil
	case len(fields) > 2 && fields[1] == "=":
		class, err := classes.element(strings.Join(fields[2:], ","))
		classes[fields[0]] = class
		return err
	case len(r.Rules) == mostRules:
		return fmt.Errorf("a file has at most %d rules", mostRules)
	}
	rule, err := parseRule(line, classes)
	rule.line = number
	r.Rules = append(r.Rules, rule)
	return err
}

func parseRule(line string, classes classes) (Rule, error) {
	name, body, named := strings.Cut(line, ":")
	body, conditions, _ := strings.Cut(body, "(")
	change, context, hasContext := strings.Cut(body, "/")
	from, to, changes := strings.Cut(strings.Replace(change, "->", ">", 1), ">")
	left, right, placed := strings.Cut(context, "_")
	rule := Rule{Name: strings.TrimSpace(name), To: strings.Fields(to)}
	if !named || !changes || placed != hasContext || strings.TrimSpace(from) == "" || len(rule.To) == 0 {
		return rule, errors.New("this is neither a rule nor a class; " + form)
	}
	if rule.Name == "" || strings.ContainsFunc(rule.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }) {
		return rule, fmt.Errorf("%.40q cannot name a rule; use letters, digits and hyphens", rule.Name)
	}
	var fromErr, leftErr, rightErr error
	rule.from, fromErr = classes.elements(from)
	rule.left, leftErr = classes.elements(left)
	rule.right, rightErr = classes.elements(right)
	slices.Reverse(rule.left)
	if slices.Equal(rule.To, []string{nothing}) {
		rule.To = nil
	}
	if err := errors.Join(fromErr, leftErr, rightErr, rule.parseConditions(conditions)); err != nil {
		return rule, err
	}
	switch {
	case slices.ContainsFunc(rule.from, func(e element) bool { return e.edge || e.same }):
		return rule, errors.New("a rule changes phones of one word; # and = belong after the /")
	case slices.ContainsFunc(rule.To, func(symbol string) bool { return strings.ContainsAny(symbol, ",#=>") || symbol == nothing }):
		return rule, errors.New("a rule has one result, of phones or a single -; give each result a line, under the same name")
	case rule.UnderSeconds > 0 && (len(rule.from) != 1 || len(rule.To) > 1 || rule.Cost != 0):
		return rule, errors.New("a rule with a length turns one phone into one other or drops it, and has no cost")
	}
	return rule, nil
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
			rule.words = strings.Split(foldWord(value), ",")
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
		code, comment, commented := strings.Cut(lines[rule.line], commentMark)
		body, conditions, _ := strings.Cut(code, "(")
		conditions, _, _ = strings.Cut(conditions, ")")
		kept := []string{strings.Replace(fmt.Sprintf("cost %.1f", costs[i]), "-0.0", "0.0", 1)}
		for pair := range slices.Chunk(strings.Fields(conditions), 2) {
			if pair[0] != "cost" {
				kept = append(kept, pair...)
			}
		}
		code = strings.TrimSuffix(body, " ") + " (" + strings.Join(kept, " ") + ") "
		if commented {
			code += commentMark + comment
		}
		lines[rule.line] = strings.TrimRight(code, " ")
	}
	return lines
}
