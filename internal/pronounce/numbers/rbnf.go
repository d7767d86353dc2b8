package numbers

// Writing whole numbers in words, by rules in the syntax of
// Unicode's rule-based number format (CLDR's RBNF).
//
// A rule is "base: text;", and serves the numbers from its base to the next
// rule's. In its text, << stands for the number divided by the highest power of
// ten in the base, >> for the remainder, and == for the number itself; each may
// name another rule set, as in >%name>. What is in [brackets] is left out if the
// remainder is 0, and [this|that] chooses by it. Rules for fractions and for
// negative numbers give only their word.

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// maxSteps bounds the rules applied to one number, since they may be circular.
const maxSteps = 400

// ruleSets are those of one language, whose code decides plural forms.
type ruleSets struct {
	code         string
	sets         map[string][]rule // each in the order of its bases
	names        []string          // as written
	minus, point []string          // the words for a negative number, and for the decimal separator
	current      string            // the set that is being read
	fresh        bool              // it has no rule yet, and its first replaces an earlier set of its name
}

type rule struct {
	base, divisor int64
	text          string
}

// read takes a line of rules; one that starts with % names a set.
func (r *ruleSets) read(line string) (err error) {
	if name, rest, named := strings.Cut(line, ":"); named && strings.HasPrefix(line, "%") {
		r.current, r.fresh, line = name, true, rest
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(line, "\n"), ";") {
		if r.current != "%%lenient-parse" { // which is not about spelling out, and has another syntax
			err = cmp.Or(err, r.add(statement))
		}
	}
	return err
}

func (r *ruleSets) add(statement string) error {
	head, text, ok := strings.Cut(statement, ":")
	text = strings.TrimPrefix(strings.TrimLeft(text, " "), "'")
	switch head = strings.TrimSpace(head); {
	case head == "", slices.Contains([]string{"0.x", "0,x", "x.0", "x,0", "Inf", "NaN"}, head):
	case !ok:
		return fmt.Errorf("%.40q is not a rule for numbers; write one as in \"20: twenty[ >>]\"", statement)
	case head == "-x":
		r.minus = withWord(r.minus, strings.TrimSuffix(text, ">>"))
	case head == "x.x" || head == "x,x":
		r.point = withWord(r.point, strings.TrimSuffix(strings.TrimPrefix(text, "<<"), ">>"))
	default:
		return r.addWhole(head, text)
	}
	return nil
}

// withWord adds a word, unless it has substitutions.
func withWord(words []string, word string) []string {
	if word = strings.TrimSpace(word); word == "" || strings.ContainsAny(word, "<>=[$") {
		return words
	}
	return union(words, []string{word})
}

// addWhole reads a head such as "1100/100". Each > after the base lowers the divisor by a power.
func (r *ruleSets) addWhole(head, text string) error {
	baseText, radixText, _ := strings.Cut(strings.ReplaceAll(head, ",", ""), "/")
	base, err := strconv.ParseInt(strings.TrimRight(baseText, ">"), 10, 64)
	radix, radixErr := strconv.ParseInt(cmp.Or(radixText, "10"), 10, 64)
	if err != nil || radixErr != nil || base < 0 || radix < 2 {
		return fmt.Errorf("%.40q is not a number that a rule can start from", head)
	}
	divisor := int64(1)
	for base/divisor >= radix {
		divisor *= radix
	}
	for range strings.Count(baseText, ">") {
		divisor = max(1, divisor/radix)
	}
	set, known := r.sets[r.current]
	if !known {
		r.names = append(r.names, r.current)
	} else if r.fresh {
		set = nil
	}
	r.sets[r.current], r.fresh = slices.Insert(set, after(set, base), rule{base, divisor, text}), false
	return nil
}

// after returns the place of the first rule that starts above n.
func after(rules []rule, n int64) int {
	return sort.Search(len(rules), func(i int) bool { return rules[i].base > n })
}

// forms spells a number by each public set that is of a kind: "ordinal", "year", or "" for the counting forms in their genders and cases.
func (r *Reader) forms(digits, kind string) (forms []string) {
	n, whole := value(digits)
	if !whole {
		return nil
	}
	for _, name := range r.sets().names {
		isOf := func(kind string) bool { return strings.Contains(name, kind) }
		if isOf("%%") || !isOf(kind) || kind == "" && slices.ContainsFunc([]string{"ordinal", "year", "days", "financial"}, isOf) {
			continue
		}
		s := speller{ruleSets: r.sets()}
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
	rules := s.sets[set]
	i := after(rules, n) - 1
	// A round number is not for a rule such as "101: ciento >>", but for the one before.
	if i > 0 && n%rules[i].divisor == 0 && rules[i].base%rules[i].divisor != 0 && strings.Contains(rules[i].text, ">") {
		i--
	}
	return s.apply(set, i, n)
}

func (s *speller) apply(set string, index int, n int64) (words string) {
	s.steps++
	if s.failed = s.failed || index < 0 || s.steps > maxSteps; s.failed {
		return ""
	}
	r := s.sets[set][index]
	text := chooseOptional(r.text, n%r.divisor != 0)
	for at := strings.IndexAny(text, "<>=$"); at >= 0; at = strings.IndexAny(text, "<>=$") {
		words += text[:at]
		inside, rest, closed := strings.Cut(text[at+1:], text[at:at+1])
		switch sign := text[at]; {
		case strings.HasPrefix(text[at:], ">>>"):
			words, rest = words+s.apply(set, index-1, n%r.divisor), rest[1:]
		case sign == '<':
			words += s.spell(cmp.Or(inside, set), n/r.divisor)
		case sign == '>':
			words += s.spell(cmp.Or(inside, set), n%r.divisor)
		case sign == '=':
			words += s.spell(inside, n)
		default:
			words += s.pluralForm(inside, n/r.divisor)
		}
		text, s.failed = rest, s.failed || !closed
	}
	return words + text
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
