package rules

// Reading one rule: "target -> result | result / before _ after, before _ after".

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	maxRepeats        = 4 // elements with *, + or ? on one side of a context
	maxTargetElements = 8
)

// A splitter cuts a member of a set into letters, or into phones.
type splitter func(member string) tape

func isNothing(member string) bool { return member == "∅" || member == "0" }

// splitLetters undoes typography, as is done to a text, so that ʼ matches ’.
func (p *parser) splitLetters(member string) tape {
	// A dotted circle carries a combining mark so that it can be seen.
	letters := strings.ReplaceAll(member, "◌", "")
	if !p.marks[letters] {
		letters = spelling.Plain(letters)
	}
	return strings.Split(letters, "")
}

func (p *parser) splitPhones(member string) tape {
	return each(strings.ReplaceAll(member, "◌", ""), "+", func(symbol string) string {
		if p.marks[symbol] || isBuiltInClass(symbol) {
			return symbol
		}
		bare := strings.TrimLeft(symbol, stressMarks)
		plain := symbol[:len(symbol)-len(bare)] + phone.Plain(bare, phone.IPA)
		if bare == "" || phone.Of(bare).Class <= phone.Silence && !isDiacritic(plain) {
			p.fail("%.40q is not one phone of the IPA; put spaces between phones", symbol)
		}
		return plain
	})
}

// wholePhones reads the pronunciation of a listed word.
func (p *parser) wholePhones(text string) (phones tape) {
	for _, field := range slices.DeleteFunc(strings.Fields(text), isNothing) {
		phones = append(phones, p.splitPhones(field)...)
	}
	if phones = p.bare(p.attachDiacritics(phones)); phones == nil {
		p.fail("a word needs at least one phone")
	}
	return phones
}

func (p *parser) rule(r *Rule, left, right string) {
	read, written, section := p.splitLetters, p.splitPhones, &p.letters
	switch p.section {
	case "spelling":
		written, section = read, &p.spelling
	case "sounds":
		read, section = written, &p.sounds
	case speechSection:
		read, written, section = p.splitSaid(loose), p.splitSaid(""), &p.sounds
	}
	if p.section == "spelling" || p.section == "sounds" {
		left, r.once = strings.CutPrefix(left, "once ")
		left, r.backward = strings.CutPrefix(left, "backward ")
	}
	results, contexts, hasContext := strings.Cut(right, "/")
	r.Line, r.target = p.lineNumber, p.target(left, read)
	if r.results = each(results, "|", func(text string) []element { return p.result(text, r.target, written) }); len(r.results) > maxVariants {
		p.fail("a rule may have %d results", maxVariants)
	}
	if hasContext {
		r.contexts = each(contexts, ",", func(text string) context { return p.context(text, read) })
	}
	*section = append(*section, r)
	if section != &p.sounds {
		for _, letter := range symbolsOf(r.target) {
			p.alphabet[spelling.FirstRune(letter)] = true
		}
	}
	if section == &p.letters && p.err == nil {
		p.addGraphemes(r)
	}
}

func (p *parser) addGraphemes(r *Rule) {
	if len(r.target) > 1 {
		p.fail("write the letters together, as in \"ch\", or list several spellings as a set, as in \"[c k]\"")
		return
	}
	for i, letters := range r.target[0].members {
		if len(letters) == 0 {
			p.fail("a rule of [letters] needs letters; insert a phone under [sounds]")
			return
		}
		g := grapheme{letters: letters, rule: r, depth: p.depth}
		for _, result := range r.results {
			phones := write(result, tape{strings.Join(letters, "")}, match{end: 1, members: []int{i}})
			if slices.ContainsFunc(result, func(e element) bool { return e.same }) {
				phones = p.splitPhones(strings.Join(phones, "+"))
			}
			g.phones = append(g.phones, phones)
		}
		p.graphemes[letters[0]] = append(p.graphemes[letters[0]], g)
	}
}

func (p *parser) target(text string, split splitter) []element {
	elements := p.elements(text, split)
	switch {
	case len(elements) == 0 || len(elements) > maxTargetElements:
		p.fail("a rule needs from 1 to %d items before its arrow", maxTargetElements)
	case slices.ContainsFunc(elements, func(e element) bool { return e.same || e.onlyForContexts() }):
		p.fail("#, =, !, *, + and ? belong in the context, after the /")
	}
	return elements
}

func (e element) onlyForContexts() bool { return e.edge || e.negated || e.optional }

func (p *parser) result(text string, target []element, split splitter) []element {
	elements := p.elements(text, split)
	if len(elements) == 0 {
		p.fail("a result is missing; write ∅ or 0 for silence")
	}
	sets := slices.DeleteFunc(slices.Clone(target), func(e element) bool { return !e.isSet })
	for _, e := range elements {
		switch {
		case e.onlyForContexts():
			p.fail("#, !, *, + and ? belong in the context, after the /")
		case slices.ContainsFunc(slices.Concat(e.members...), isBuiltInClass):
			p.fail("a built-in class cannot be a result; write a phone, or = for what was matched")
		case !e.isSet:
		case len(sets) == 0:
			p.fail("a set after the arrow needs one before it; write variants as \"a | b\"")
		case len(sets[0].members) != len(e.members):
			p.fail("the set before the arrow has %d members, and the one after it %d", len(sets[0].members), len(e.members))
		default:
			sets = sets[1:]
		}
	}
	return elements
}

func (p *parser) context(text string, split splitter) context {
	if strings.Count(text, "_") != 1 {
		p.fail("a context needs one _ for the place of the change, as in \"/ V _ V\"")
	}
	left, right, _ := strings.Cut(text, "_")
	before := p.elements(left, split)
	slices.Reverse(before)
	return context{before, p.elements(right, split)}
}

func (p *parser) elements(text string, split splitter) (elements []element) {
	repeats := 0
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		item, quantifier := p.firstItem(text), ""
		text = text[len(item):]
		if last := len(item) - 1; last > 0 && strings.Contains("*+?", item[last:]) {
			item, quantifier = item[:last], item[last:]
			repeats++
		}
		e := p.element(item, split)
		if quantifier == "+" {
			elements = append(elements, e)
		}
		e.optional, e.repeated = quantifier != "", quantifier == "*" || quantifier == "+"
		elements = append(elements, e)
	}
	if repeats > maxRepeats {
		p.fail("one side of a context may have %d items with *, + or ?", maxRepeats)
	}
	return elements
}

// firstItem runs to the first space that is not inside a set.
func (p *parser) firstItem(text string) string {
	inSet := false
	for at, r := range text {
		if inSet = r == '[' || inSet && r != ']'; !inSet && unicode.IsSpace(r) {
			return text[:at]
		}
	}
	if inSet {
		p.fail("a [ is not closed")
	}
	return text
}

func (p *parser) element(item string, split splitter) (e element) {
	if len(item) > 1 {
		item, e.negated = strings.CutPrefix(item, "!")
	}
	e.edge = item == Edge && p.section != speechSection // where it is a symbol of the phrase
	if e.same = item == "="; e.edge || e.same {
		return e
	}
	_, isList := bracketed(item)
	if !isList && item != Edge && strings.ContainsAny(item, "[]#") {
		p.fail("put spaces between the items of %.40q", item)
	}
	e.isSet = isList || p.classes[item] != nil || builtInClasses[item] != nil
	for _, member := range p.members(item) {
		if isNothing(member) {
			e.members = append(e.members, nil)
		} else {
			e.members = append(e.members, split(member))
		}
	}
	return e
}

// symbolsOf lists every letter or phone that some elements name.
func symbolsOf(elements []element) []string {
	return slices.Concat(pronounce.Map(elements, func(e element) tape { return slices.Concat(e.members...) })...)
}
