package rules

// Finding the rules that can never apply. It errs towards accepting: a phone
// counts as made if any rule makes its letters, with whatever diacritics.

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Check returns an error for the first rule of the file itself that can never apply.
func (r *Page) Check() error {
	written := map[string]bool{}
	for letter := range r.alphabet {
		written[string(letter)] = true
	}
	for _, rule := range r.spelling {
		addResults(written, rule, func(letter string) string { return letter })
	}
	unwritten := func(letter string) error {
		switch {
		case strings.ContainsFunc(letter, unicode.IsUpper):
			return fmt.Errorf("words are read in small letters, and it has %s", letter)
		case !written[letter]:
			return fmt.Errorf("no rule reads the letter %s; give it one or, if it is a phone, move this rule under [sounds]", letter)
		}
		return nil
	}
	for _, rule := range r.spelling {
		if err := rule.check(unwritten); err != nil {
			return rule.idle(err)
		}
	}
	for _, rule := range r.letters {
		if err := cmp.Or(rule.check(unwritten), r.overruled(rule)); err != nil {
			return rule.idle(err)
		}
	}
	if r.Settings["fitted"] != "" || r.Settings["respell"] != "" { // the phones come from elsewhere
		return nil
	}
	return r.checkSounds()
}

func (r *Rule) idle(cause error) error {
	return fmt.Errorf("line %d: this rule can never apply: %w", r.Line, cause)
}

func (r *Page) checkSounds() error {
	made := map[string]bool{}
	for _, graphemes := range r.graphemes {
		for _, g := range graphemes {
			for _, symbol := range slices.Concat(g.phones...) {
				made[withoutDiacritics(symbol)] = true
			}
		}
	}
	unmade := func(symbol string) error {
		if !made[withoutDiacritics(symbol)] && !isBuiltInClass(symbol) {
			return fmt.Errorf("no rule before it makes the phone %s; rules under [sounds] are about phones, with spaces between them", symbol)
		}
		return nil
	}
	for _, rule := range r.sounds {
		if err := rule.check(unmade); err != nil {
			return rule.idle(err)
		}
		addResults(made, rule, withoutDiacritics)
	}
	return nil
}

func withoutDiacritics(symbol string) string {
	return strings.Map(func(r rune) rune {
		if isDiacritic(string(r)) {
			return -1
		}
		return r
	}, norm.NFD.String(symbol))
}

func addResults(symbols map[string]bool, r *Rule, keyOf func(string) string) {
	for _, e := range slices.Concat(r.results...) {
		for _, symbol := range slices.Concat(e.members...) {
			symbols[keyOf(symbol)] = true
		}
	}
}

// check says why the target, or every context, cannot be met. It is given the
// reason that a symbol cannot occur.
func (r *Rule) check(absent func(symbol string) error) error {
	if r.Line == 0 {
		return nil
	}
	if err := unmet(r.target, absent); err != nil {
		return err
	}
	var err error
	for _, c := range r.contexts {
		err = cmp.Or(unmet(c.before, absent), unmet(c.after, absent))
		if err == nil {
			break
		}
	}
	return err
}

// unmet takes elements in the order that they are matched.
func unmet(elements []element, absent func(symbol string) error) error {
	pastEdge := false
	for _, e := range elements {
		pastEdge = pastEdge || e.edge && !e.negated && !e.optional
		if e.onlyForContexts() || e.same {
			continue
		}
		if pastEdge {
			return errors.New("a rule sees one word, and nothing beyond #")
		}
		if err := noMember(e.members, absent); err != nil {
			return err
		}
	}
	return nil
}

func noMember(members []tape, absent func(symbol string) error) (err error) {
	for _, member := range slices.Backward(members) {
		at := slices.IndexFunc(member, func(symbol string) bool { return absent(symbol) != nil })
		if at < 0 {
			return nil
		}
		err = absent(member[at])
	}
	return err
}

// overruled reports a rule of [letters] whose every spelling is taken by an
// earlier one, in the same contexts.
func (r *Page) overruled(later *Rule) error {
	if later.Line == 0 {
		return nil
	}
	var earlier *Rule
	for _, letters := range later.target[0].members {
		rivals := r.graphemes[letters[0]]
		earlier = rivals[slices.IndexFunc(rivals, func(g grapheme) bool {
			return slices.Equal(g.letters, letters) && reflect.DeepEqual(g.rule.contexts, later.contexts)
		})].rule
		if earlier == later {
			return nil
		}
	}
	return fmt.Errorf("line %d reads its letters first; give it a context, or write variants in one rule, as \"a | b\"", earlier.Line)
}
