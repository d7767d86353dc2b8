package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// Rules of running speech. They are written as those of [sounds] are, but each has a name and
// may have conditions, their phones are in any notation, and a context may look past a word's edge.

const (
	speechSection = "speech"

	// Edge stands between the words of a phrase.
	Edge = "#"

	speechForm = "write it as in `t-deletion: T -> ∅ / Consonant _ # (cost 1)`"
)

// ParseSpeech reads a file of rules of running speech. An error gives the line's number.
func ParseSpeech(text string) ([]*Rule, error) {
	p := newParser(nil)
	if err := p.file(text, speechSection); err != nil {
		return nil, err
	}
	if len(p.sounds) == 0 {
		return nil, errors.New("there is no rule; " + speechForm)
	}
	return p.sounds, nil
}

func (p *parser) speechLine(line string) error {
	line, _ = CutComment(line)
	if fields := strings.Fields(strings.ReplaceAll(line, ",", " ")); len(fields) > 2 && fields[1] == "=" {
		return p.class(fields[0], strings.Join(fields[2:], " "))
	} else if len(fields) == 0 {
		return nil
	}
	name, body, named := strings.Cut(line, ":")
	body, conditions, _ := strings.Cut(body, "(")
	left, right, changes := strings.Cut(modernised(body), "->")
	name = strings.TrimSpace(name)
	switch {
	case !named || !changes:
		return errors.New("this is neither a rule nor a class; " + speechForm)
	case !spelling.Every(name, func(r rune) bool { return spelling.IsWordRune(r) || spelling.IsJoiner(r) }):
		return fmt.Errorf("%.40q cannot name a rule; use letters, digits and hyphens", name)
	case slices.Contains(strings.Fields(left), Edge):
		return errors.New("a rule changes phones of one word; # belongs after the /")
	}
	return p.rule(&Rule{Name: name, Conditions: conditions}, left, right)
}

// Files from before the two kinds of rules had one syntax have ; for //, > for ->, - for ∅, and T,D for [T D].
var (
	oldArrow   = textfile.Pattern(`-?>|→`)
	oldNothing = textfile.Pattern(`>\s*-\s*(/|$)`)
	oldSet     = textfile.Pattern(`[^\s,_/>\[\]]+(,[^\s,_/>\[\]]+)+`)
)

func modernised(rule string) string {
	if strings.Contains(rule, " -> ") && strings.Count(rule, "-") == 1 && !strings.Contains(rule, ",") {
		return rule
	}
	rule = oldNothing().ReplaceAllString(oldArrow().ReplaceAllString(rule, " -> "), "> ∅ $1")
	return oldSet().ReplaceAllStringFunc(rule, func(set string) string { return "[" + strings.ReplaceAll(set, ",", " ") + "]" })
}

// CutComment parts a line of rules of running speech from its comment.
func CutComment(line string) (code, comment string) {
	code, _, _ = strings.Cut(line, "//")
	code, _, _ = strings.Cut(code, ";")
	return code, line[len(code):]
}

// splitSaid reads phones as a dictionary spells them. One that is matched stands for any stress, unless it has its own.
func splitSaid(prefix string) func(member string) (tape, error) {
	return func(member string) (tape, error) {
		switch {
		case isNothing(member):
			return nil, nil
		case member == Edge && prefix != "", isBuiltInClass(member) && prefix != "":
			return tape{member}, nil
		case strings.ContainsAny(member, loose+Edge+",>"):
			return nil, fmt.Errorf("%.40q is not a phone; %s", strings.TrimPrefix(member, loose), speechForm)
		}
		return strings.Split(prefix+strings.ReplaceAll(member, "+", "+"+prefix), "+"), nil
	}
}

// At returns what the rule can make of a phrase from a place on, and where that ends. It is nil if the rule does not apply.
func (r *Rule) At(phrase []string, start int) (results [][]string, end int) {
	m, ok := r.matchAt(phrase, start)
	for i := 0; ok && i < len(r.results); i++ {
		results = append(results, write(r.results[i], phrase, m))
	}
	return results, m.end
}

// Phones lists the phones that the rule's target names.
func (r *Rule) Phones() (phones []string) {
	for _, e := range r.target {
		for _, symbol := range slices.Concat(e.members...) {
			if !isBuiltInClass(symbol) {
				phones = append(phones, strings.TrimPrefix(symbol, loose))
			}
		}
	}
	return phones
}

// Renames reports a rule that turns one phone into one other, or drops it.
func (r *Rule) Renames() bool {
	isOnePhone := func(e element) bool { return !slices.ContainsFunc(e.members, func(m tape) bool { return len(m) != 1 }) }
	return len(r.target) == 1 && isOnePhone(r.target[0]) && len(r.results) == 1 && len(r.results[0]) == 1 &&
		!slices.ContainsFunc(r.results[0][0].members, func(m tape) bool { return len(m) > 1 })
}
