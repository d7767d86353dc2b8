// Package variation holds the rules by which running speech departs from a
// dictionary's pronunciations. docs/reference/rules.md gives the form of a file of them.
//
// A rule with a cost offers the search another pronunciation. A rule with a
// length renames or drops a phone that turned out short, for a difference that a model
// has no units for, such as a flap's or a weak vowel's.
package variation

import (
	"cmp"
	_ "embed" // for the built-in rules
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
)

// Rule is one line of a file.
type Rule struct {
	// Its Name is shared by the rules that are counted together.
	*rules.Rule
	// Cost is the log odds against the rule's applying.
	Cost float64
	// UnderSeconds, if not zero, makes the rule apply just where its phone is shorter.
	UnderSeconds float64

	words []string // that it is limited to, in lower case
	line  int      // in Rules.lines
}

// Rules is a file of rules. It is safe for concurrent use.
type Rules struct {
	Rules []Rule
	lines []string
	// firstOwn is where a user's rules start, if they were added to a language's.
	firstOwn int
}

//go:embed english.rules
var englishText string

var english = sync.OnceValue(func() *Rules { return pronounce.Must(Parse(englishText)) })

// Of returns the built-in rules of a language, or nil.
func Of(language string) *Rules {
	if language == "en" { // other accents have other phones, and other habits
		return english()
	}
	return nil
}

// With adds a user's rules, which replace those of the same names. Either may be nil.
func (r *Rules) With(own *Rules) *Rules {
	if r == nil || own == nil {
		return cmp.Or(r, own)
	}
	joined := &Rules{lines: slices.Concat(r.lines, own.lines)}
	for _, rule := range r.Rules {
		if slices.ContainsFunc(own.Rules, func(other Rule) bool { return other.Name == rule.Name }) {
			joined.lines[rule.line] = "// replaced: " + r.lines[rule.line]
		} else {
			joined.Rules = append(joined.Rules, rule)
		}
	}
	joined.firstOwn = len(joined.Rules)
	for _, rule := range own.Rules {
		rule.line += len(r.lines)
		joined.Rules = append(joined.Rules, rule)
	}
	return joined
}

// String returns the rules as their file has them.
func (r *Rules) String() string { return strings.Join(r.lines, "\n") + "\n" }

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
	r := &Rules{lines: pronounce.Map(strings.Split(strings.TrimRightFunc(text, unicode.IsSpace), "\n"), strings.TrimSpace)}
	for _, pattern := range parsed {
		rule := Rule{Rule: pattern, line: pattern.Line - 1}
		if err := rule.parseConditions(pattern.Conditions); err != nil {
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
	if rule.UnderSeconds > 0 && (!rule.Renames() || rule.Cost != 0) {
		return errors.New("a rule with a length turns one phone into one other or drops it, and has no cost")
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

// CheckSymbols returns an error if the rules are in ARPAbet and a text's phones in IPA,
// or the other way about. Where a user has added rules, it goes by those alone.
func (r *Rules) CheckSymbols(phones []string) error {
	var named []string
	for _, rule := range r.Rules[r.firstOwn:] {
		named = append(named, rule.Phones()...)
	}
	if a, b := notationOf(named), notationOf(phones); a != b && a != phone.Other && b != phone.Other {
		return fmt.Errorf("the rules of running speech name phones such as %s, and the words have phones such as %s, so no rule could apply; "+
			"write rules in the symbols of the words' pronunciations", named[0], phones[0])
	}
	return nil
}

// notationOf wants capitals of ARPAbet, since rules match symbols as they are spelled.
func notationOf(symbols []string) phone.Notation {
	text := strings.ReplaceAll(strings.Join(symbols, ""), "spn", "")
	switch n := phone.Detect(symbols); {
	case text != "" && n != phone.Other && text == strings.ToLower(text):
		return phone.IPA
	case text != "" && n == phone.ARPAbet && text == strings.ToUpper(text):
		return n
	}
	return phone.Other
}
