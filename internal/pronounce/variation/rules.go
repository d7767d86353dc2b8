// Package variation holds the rules by which running speech departs from a
// dictionary's pronunciations. docs/reference/rules.md gives the form of a file of them.
//
// A rule with a cost offers the search another pronunciation. A rule with a
// length renames or drops a phone that turned out short, for a difference that a model
// has no units for, such as a flap's or a weak vowel's.
package variation

import (
	_ "embed" // for the built-in rules
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce/rules"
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

var english = sync.OnceValue(func() *Rules {
	parsed, err := Parse(englishText)
	if err != nil {
		panic("the built-in rules: " + err.Error())
	}
	return parsed
})

// Of returns the built-in rules of a language, or nil.
func Of(language string) *Rules {
	if language == "en" { // other accents have other phones, and other habits
		return english()
	}
	return nil
}

// With adds a user's rules, which replace those of the same names. Either may be nil.
func (r *Rules) With(own *Rules) *Rules {
	if r == nil {
		return own
	}
	if own == nil {
		return r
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
