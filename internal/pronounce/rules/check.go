package rules

// Finding the rules that can never apply. It errs towards accepting: a phone
// counts as made if any rule makes its letters, with whatever diacritics.

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// An absence says why a symbol cannot occur, or is empty if it can.
type absence func(symbol string) string

// Check returns an error for the first rule of the file itself that can never apply.
func (r *Page) Check() error {
	written, made := map[string]bool{}, map[string]bool{}
	note := func(set map[string]bool, symbols []string) {
		for _, symbol := range symbols {
			set[symbol], set[withoutDiacritics(symbol)] = true, true
		}
	}
	for _, rule := range r.spelling {
		note(written, symbolsOf(slices.Concat(rule.results...)))
	}
	for _, g := range slices.Concat(slices.Collect(maps.Values(r.graphemes))...) {
		note(made, slices.Concat(g.phones...))
	}
	unwritten := func(letter string) string {
		switch {
		case strings.ContainsFunc(letter, unicode.IsUpper):
			return "words are read in small letters, and it has " + letter
		case !r.alphabet[[]rune(letter)[0]] && !written[letter]:
			return "no rule reads the letter " + letter + "; give it one or, if it is a phone, move this rule under [sounds]"
		}
		return ""
	}
	unmade := func(symbol string) string {
		if made[withoutDiacritics(symbol)] || isBuiltInClass(symbol) || r.Settings["fitted"]+r.Settings["respell"] != "" { // those bring phones of their own
			return ""
		}
		return "no rule before it makes the phone " + symbol + "; rules under [sounds] are about phones, with spaces between them"
	}
	for i, rule := range slices.Concat(r.spelling, r.letters, r.sounds) {
		var cause string
		switch {
		case i < len(r.spelling):
			cause = rule.idle(unwritten)
		case i < len(r.spelling)+len(r.letters):
			cause = cmp.Or(rule.idle(unwritten), r.overruled(rule))
		default:
			cause = rule.idle(unmade)
			note(made, symbolsOf(slices.Concat(rule.results...)))
		}
		if cause != "" && rule.Line != 0 {
			return fmt.Errorf("line %d: this rule can never apply: %s", rule.Line, cause)
		}
	}
	return nil
}

func withoutDiacritics(symbol string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(norm.NFD.String(symbol), ""), isDiacritic), "")
}

// idle says why the target, or every context, cannot be met.
func (r *Rule) idle(absent absence) string {
	return cmp.Or(unmet(r.target, absent), ofAll(r.contexts, func(c context) string { return cmp.Or(unmet(c.before, absent), unmet(c.after, absent)) }))
}

// ofAll returns the first choice's fault, if every choice has one.
func ofAll[T any](choices []T, fault func(T) string) string {
	if len(choices) == 0 || slices.ContainsFunc(choices, func(choice T) bool { return fault(choice) == "" }) {
		return ""
	}
	return fault(choices[0])
}

// unmet takes elements in the order that they are matched.
func unmet(elements []element, absent absence) (cause string) {
	pastEdge := false
	for _, e := range elements {
		switch {
		case e.onlyForContexts() || e.same:
			pastEdge = pastEdge || e.edge && !e.negated && !e.optional
		case pastEdge:
			return cmp.Or(cause, "a rule sees one word, and nothing beyond #")
		default:
			cause = cmp.Or(cause, ofAll(e.members, func(member tape) (cause string) {
				for _, symbol := range member {
					cause = cmp.Or(cause, absent(symbol))
				}
				return cause
			}))
		}
	}
	return cause
}

// overruled reports a rule of [letters] whose every spelling is taken by an earlier one, in the same contexts.
func (r *Page) overruled(later *Rule) string {
	return ofAll(later.target[0].members, func(letters tape) string {
		rivals := r.graphemes[letters[0]]
		first := rivals[slices.IndexFunc(rivals, func(g grapheme) bool {
			return slices.Equal(g.letters, letters) && reflect.DeepEqual(g.rule.contexts, later.contexts)
		})].rule
		if first == later {
			return ""
		}
		return fmt.Sprintf("line %d reads its letters first; give it a context, or write variants in one rule, as \"a | b\"", first.Line)
	})
}
