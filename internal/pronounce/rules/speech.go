package rules

import (
	"cmp"
	"errors"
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
	page, err := parse(text, speechSection, nil)
	if err != nil || page.sounds == nil {
		return nil, cmp.Or(err, errors.New("there is no rule; "+speechForm))
	}
	return page.sounds, nil
}

func (p *parser) speechLine(line string) {
	line, _ = CutComment(line)
	fields := strings.Fields(strings.ReplaceAll(line, ",", " "))
	name, body, named := strings.Cut(line, ":")
	body, conditions, _ := strings.Cut(body, "(")
	left, right, changes := strings.Cut(modernised(body), "->")
	switch name = strings.TrimSpace(name); {
	case len(fields) == 0:
	case len(fields) > 2 && fields[1] == "=":
		p.classes[fields[0]] = p.members(strings.Join(fields[2:], " "))
	case !named || !changes:
		p.fail("this is neither a rule nor a class; %s", speechForm)
	case !spelling.Every(name, func(r rune) bool { return spelling.IsWordRune(r) || spelling.IsJoiner(r) }):
		p.fail("%.40q cannot name a rule; use letters, digits and hyphens", name)
	case slices.Contains(strings.Fields(left), Edge):
		p.fail("a rule changes phones of one word; # belongs after the /")
	default:
		p.rule(&Rule{Name: name, Conditions: conditions}, left, right)
	}
}

// Files from before the two kinds of rules had one syntax have ; for //, > for ->, - for ∅, and T,D for [T D].
var (
	oldArrow   = textfile.Pattern(`-?>|→`)
	oldNothing = textfile.Pattern(`>\s*-\s*(/|$)`)
	oldSet     = textfile.Pattern(`[^\s,_/>\[\]]+(,[^\s,_/>\[\]]+)+`)
)

func modernised(rule string) string {
	if rule == "" || strings.Contains(rule, " -> ") && strings.Count(rule, "-") == 1 && !strings.Contains(rule, ",") {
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
func (p *parser) splitSaid(prefix string) splitter {
	return func(member string) tape {
		if prefix != "" && (member == Edge || isBuiltInClass(member)) {
			return tape{member}
		}
		if strings.ContainsAny(member, loose+Edge+",>") {
			p.fail("%.40q is not a phone; %s", strings.TrimPrefix(member, loose), speechForm)
		}
		return each(member, "+", func(symbol string) string { return prefix + symbol })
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
func (r *Rule) Phones() []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(slices.DeleteFunc(symbolsOf(r.target), isBuiltInClass), " "), loose, ""))
}

// Renames reports a rule that turns one phone into one other, or drops it.
func (r *Rule) Renames() bool {
	isOnePhone := func(e element) bool { return !slices.ContainsFunc(e.members, func(m tape) bool { return len(m) != 1 }) }
	return len(r.target) == 1 && isOnePhone(r.target[0]) && len(r.results) == 1 && len(r.results[0]) == 1 &&
		!slices.ContainsFunc(r.results[0][0].members, func(m tape) bool { return len(m) > 1 })
}
