package numbers

// Writing whole numbers in words, by rules in the syntax of
// Unicode's rule-based number format (CLDR's RBNF).
//
// A rule is "base: text;", and serves the numbers from its base to the next
// rule's. In its text, << stands for the number divided by the highest power of
// ten in the base, >> for the remainder, and == for the number itself; each may
// name another rule set, as in >%name>. What is in [brackets] is left out if the
// remainder is 0, and [this|that] chooses by it. Rules for fractions and for
// negative numbers give only their word: see point and minus.

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// maxSteps bounds the rules applied to one number, since they may be circular.
const maxSteps = 400

// cardinals returns the counting form of n, and then its other genders and cases.
func (r *ruleSets) cardinals(n int64) []string {
	return r.forms(n, func(name string) bool {
		others := []string{"ordinal", "year", "days", "financial"}
		return !slices.ContainsFunc(others, func(other string) bool { return strings.Contains(name, other) })
	})
}

// ordinals returns every form of the ordinal of n.
func (r *ruleSets) ordinals(n int64) []string {
	return r.forms(n, func(name string) bool { return strings.Contains(name, "ordinal") })
}

// years returns the ways to say n as a year.
func (r *ruleSets) years(n int64) []string {
	return r.forms(n, func(name string) bool { return strings.Contains(name, "year") })
}

func (r *ruleSets) forms(n int64, wanted func(name string) bool) []string {
	var forms []string
	for _, name := range r.names {
		if strings.HasPrefix(name, privatePrefix) || !wanted(name) {
			continue
		}
		s := speller{ruleSets: r}
		form := strings.Join(strings.Fields(strings.ReplaceAll(s.spell(name, n), ",", " ")), " ")
		if !s.failed && form != "" && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

// A speller writes one number. It fails where the rules fall back on digits.
type speller struct {
	*ruleSets
	steps  int
	failed bool
}

func (s *speller) spell(set string, n int64) string {
	rules := s.set(set).rules
	i, exact := slices.BinarySearchFunc(rules, n, func(r rule, n int64) int { return cmp.Compare(r.base, n) })
	if !exact {
		i--
	}
	// A round number is not for a rule such as "101: ciento >>", but for the one before.
	if i > 0 && n%rules[i].divisor == 0 && rules[i].base%rules[i].divisor != 0 && strings.Contains(rules[i].text, ">") {
		i--
	}
	return s.apply(set, i, n)
}

func (s *speller) apply(set string, index int, n int64) string {
	s.steps++
	if s.failed || index < 0 || s.steps > maxSteps {
		s.failed = true
		return ""
	}
	r := s.set(set).rules[index]
	var words strings.Builder
	for text := chooseOptional(r.text, n%r.divisor != 0); text != ""; {
		at := strings.IndexAny(text, "<>=$")
		if at < 0 {
			words.WriteString(text)
			break
		}
		words.WriteString(text[:at])
		text = text[at:]
		if rest, ok := strings.CutPrefix(text, ">>>"); ok {
			words.WriteString(s.apply(set, index-1, n%r.divisor))
			text = rest
			continue
		}
		sign := text[0]
		inside, rest, closed := strings.Cut(text[1:], text[:1])
		s.failed = s.failed || !closed
		text = rest
		switch sign {
		case '<':
			words.WriteString(s.spell(cmp.Or(inside, set), n/r.divisor))
		case '>':
			words.WriteString(s.spell(cmp.Or(inside, set), n%r.divisor))
		case '=':
			words.WriteString(s.spell(inside, n))
		case '$':
			words.WriteString(s.pluralForm(inside, n/r.divisor))
		}
	}
	return words.String()
}

func chooseOptional(text string, hasRemainder bool) string {
	before, rest, _ := strings.Cut(text, "[")
	inside, after, _ := strings.Cut(rest, "]")
	with, without, _ := strings.Cut(inside, "|")
	if hasRemainder {
		return before + with + after
	}
	return before + without + after
}

// pluralForm chooses among "(cardinal,one{thousand}other{thousands})".
func (s *speller) pluralForm(choices string, n int64) string {
	rules := plural.Cardinal
	if strings.HasPrefix(choices, "(ordinal") {
		rules = plural.Ordinal
	}
	names := [...]string{
		plural.Other: "other", plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many",
	}
	_, form, found := strings.Cut(choices, names[rules.MatchPlural(language.Make(s.code), int(n%1e7), 0, 0, 0, 0)]+"{")
	if !found {
		_, form, _ = strings.Cut(choices, "other{")
	}
	form, _, _ = strings.Cut(form, "}")
	return form
}
