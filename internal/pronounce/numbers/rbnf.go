package numbers

// Reading rule sets. Each is read when it is first used: Russian has 1,400 rules.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	firstSet      = "%spellout-numbering"
	privatePrefix = "%%"
	// lenientSet is not about spelling out, and has another syntax.
	lenientSet = "%%lenient-parse"
)

// ruleSets are those of one language. They are safe for concurrent use.
type ruleSets struct {
	code  string
	sets  map[string]*ruleSet
	names []string // as written
}

type ruleSet struct {
	text         string
	read         sync.Once
	rules        []rule
	minus, point []string
	err          error
}

type rule struct {
	base, divisor int64
	text          string
}

// newRuleSets finds the rule sets in some texts; a line that starts with % names one.
// Rules before a text's first name are of %spellout-numbering, and a later set
// replaces an earlier one of its name. The language's code decides plural forms.
func newRuleSets(code string, texts ...string) *ruleSets {
	r := &ruleSets{code: code, sets: map[string]*ruleSet{}}
	for _, text := range texts {
		for text != "" {
			name := firstSet
			if text[0] == '%' {
				head, rest, named := strings.Cut(text, ":")
				if named && !strings.Contains(head, "\n") {
					name, text = head, rest
				}
			}
			end := len(text)
			if at := strings.Index(text, "\n%"); at >= 0 {
				end = at + 1
			}
			r.add(name, text[:end])
			text = text[end:]
		}
	}
	return r
}

func (r *ruleSets) add(name, text string) {
	if name == lenientSet || strings.TrimSpace(text) == "" {
		return
	}
	if r.sets[name] == nil {
		r.names = append(r.names, name)
	}
	r.sets[name] = &ruleSet{text: text}
}

// check returns the first mistake in the rules. A set that has one spells nothing.
func (r *ruleSets) check() error {
	for _, name := range r.names {
		if err := r.set(name).err; err != nil {
			return err
		}
	}
	return nil
}

// set returns an empty set for an unknown name.
func (r *ruleSets) set(name string) *ruleSet {
	s := r.sets[name]
	if s == nil {
		return &ruleSet{}
	}
	s.read.Do(s.parse)
	return s
}

func (s *ruleSet) parse() {
	s.rules = make([]rule, 0, strings.Count(s.text, ":"))
	for line := range strings.Lines(s.text) {
		for statement := range strings.SplitSeq(strings.TrimSuffix(line, "\n"), ";") {
			s.err = s.add(statement)
			if s.err != nil {
				s.rules = nil
				return
			}
		}
	}
	slices.SortStableFunc(s.rules, func(a, b rule) int { return cmp.Compare(a.base, b.base) })
}

func (s *ruleSet) add(statement string) error {
	head, text, ok := strings.Cut(statement, ":")
	text = strings.TrimPrefix(strings.TrimLeft(text, " "), "'")
	switch head = strings.TrimSpace(head); {
	case head == "":
	case !ok:
		return fmt.Errorf("%.40q is not a rule for numbers; write one as in \"20: twenty[ >>]\"", statement)
	case head == "-x":
		s.minus = appendWord(s.minus, text, "", ">>")
	case head == "x.x" || head == "x,x":
		s.point = appendWord(s.point, text, "<<", ">>")
	case slices.Contains([]string{"0.x", "0,x", "x.0", "x,0", "Inf", "NaN"}, head):
	default:
		base, divisor, err := parseHead(head)
		s.rules = append(s.rules, rule{base, divisor, text})
		return err
	}
	return nil
}

// parseHead reads "1100/100". Each > after the base lowers the divisor by a power.
func parseHead(head string) (base, divisor int64, err error) {
	head, radixText, _ := strings.Cut(head, "/")
	base, err = strconv.ParseInt(strings.ReplaceAll(strings.TrimRight(head, ">"), ",", ""), 10, 64)
	radix, radixErr := strconv.ParseInt(strings.ReplaceAll(cmp.Or(radixText, "10"), ",", ""), 10, 64)
	if err != nil || radixErr != nil || base < 0 || radix < 2 {
		return 0, 0, fmt.Errorf("%.40q is not a number that a rule can start from", head)
	}
	divisor = 1
	for base/divisor >= radix {
		divisor *= radix
	}
	for range strings.Count(head, ">") {
		divisor = max(1, divisor/radix)
	}
	return base, divisor, nil
}

// appendWord adds the plain word that stands between two substitutions.
func appendWord(words []string, text, before, after string) []string {
	word := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(text, before), after))
	if word == "" || strings.ContainsAny(word, "<>=[$") {
		return words
	}
	return append(words, word)
}

// minus returns the words that make a number negative.
func (r *ruleSets) minus() []string { return r.collect(func(s *ruleSet) []string { return s.minus }) }

// point returns the words for the decimal separator.
func (r *ruleSets) point() []string { return r.collect(func(s *ruleSet) []string { return s.point }) }

func (r *ruleSets) collect(wordsOf func(*ruleSet) []string) []string {
	var words []string
	for _, name := range r.names {
		for _, word := range wordsOf(r.set(name)) {
			if !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}
