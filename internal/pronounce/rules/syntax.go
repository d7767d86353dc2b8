package rules

// Reading one rule: "target -> result | result / before _ after, before _ after".

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
)

const (
	maxRepeats        = 4 // elements with *, + or ? on one side of a context
	maxTargetElements = 8
	maxResults        = maxVariants
)

// A splitter cuts a member of a set into letters, or into phones. It remembers
// its sets, since a language's start is spent mostly in reading them.
type splitter struct {
	split func(member string) (tape, error)
	known map[string]element
}

func isNothing(member string) bool { return member == "∅" || member == "0" }

// splitLetters undoes typography, as is done to a text, so that ʼ matches ’.
func (p *parser) splitLetters(member string) (tape, error) {
	if isNothing(member) {
		return nil, nil
	}
	// A dotted circle carries a combining mark so that it can be seen.
	letters := strings.ReplaceAll(member, "◌", "")
	if !p.marks[letters] {
		letters = spelling.Plain(letters)
	}
	return strings.Split(letters, ""), nil
}

func (p *parser) splitPhones(member string) (tape, error) {
	if isNothing(member) {
		return nil, nil
	}
	phones := strings.Split(strings.ReplaceAll(member, "◌", ""), "+")
	for i, symbol := range phones {
		if p.marks[symbol] || isBuiltInClass(symbol) {
			continue
		}
		if plain, checked := p.phones[symbol]; checked {
			phones[i] = plain
			continue
		}
		bare := strings.TrimLeft(symbol, stressMarks)
		phones[i] = symbol[:len(symbol)-len(bare)] + phone.Plain(bare, phone.IPA)
		sound, ok := phone.Parse(bare, phone.IPA)
		if bare == "" || (!ok || sound.Class == phone.Silence) && !isDiacritic(phones[i]) {
			return nil, fmt.Errorf("%.40q is not one phone of the IPA; put spaces between phones", symbol)
		}
		p.phones[symbol] = phones[i]
	}
	return phones, nil
}

// wholePhones reads the pronunciation of a listed word.
func (p *parser) wholePhones(text string) (tape, error) {
	var phones tape
	for field := range strings.FieldsSeq(text) {
		symbols, err := p.splitPhones(field)
		if err != nil {
			return nil, err
		}
		for _, symbol := range symbols {
			if !p.marks[symbol] {
				phones = append(phones, strings.TrimLeft(symbol, stressMarks))
			}
		}
	}
	if phones = p.attachDiacritics(phones); len(phones) == 0 {
		return nil, errors.New("a word needs at least one phone")
	}
	return phones, nil
}

func (p *parser) rule(r *Rule, left, right string) error {
	read, written := splitter{p.splitLetters, p.letterSets}, splitter{p.splitPhones, p.phoneSets}
	switch p.section {
	case "spelling":
		written = read
	case "sounds":
		read = written
	case speechSection:
		read.split, written.split = splitSaid(loose), splitSaid("")
	}
	r.Line = p.ownLine()
	if p.section == "spelling" || p.section == "sounds" {
		left, r.once = strings.CutPrefix(left, "once ")
		left, r.backward = strings.CutPrefix(left, "backward ")
	}
	results, contexts, hasContext := strings.Cut(right, "/")
	var err error
	if r.target, err = p.target(left, read); err != nil {
		return err
	}
	for text := range strings.SplitSeq(results, "|") {
		result, err := p.result(text, r.target, written)
		if err != nil {
			return err
		}
		r.results = append(r.results, result)
	}
	if len(r.results) > maxResults {
		return fmt.Errorf("a rule may have %d results", maxResults)
	}
	if hasContext {
		for text := range strings.SplitSeq(contexts, ",") {
			c, err := p.context(text, read)
			if err != nil {
				return err
			}
			r.contexts = append(r.contexts, c)
		}
	}
	return p.add(r)
}

func (p *parser) add(r *Rule) error {
	if p.section == "sounds" || p.section == speechSection {
		p.sounds = append(p.sounds, r)
		return nil
	}
	for _, e := range r.target {
		for _, member := range e.members {
			for _, letter := range member {
				p.alphabet[spelling.FirstRune(letter)] = true
			}
		}
	}
	if p.section == "spelling" {
		p.spelling = append(p.spelling, r)
		return nil
	}
	if len(r.target) > 1 {
		return errors.New("write the letters together, as in \"ch\", or list several spellings as a set, as in \"[c k]\"")
	}
	p.letters = append(p.letters, r)
	for i, letters := range r.target[0].members {
		if len(letters) == 0 {
			return errors.New("a rule of [letters] needs letters; insert a phone under [sounds]")
		}
		g := grapheme{letters: letters, rule: r, depth: p.depth}
		for _, result := range r.results {
			phones := write(result, tape{strings.Join(letters, "")}, match{end: 1, members: []int{i}})
			if slices.ContainsFunc(result, func(e element) bool { return e.same }) {
				var err error
				if phones, err = p.splitPhones(strings.Join(phones, "+")); err != nil {
					return err
				}
			}
			g.phones = append(g.phones, phones)
		}
		p.graphemes[letters[0]] = append(p.graphemes[letters[0]], g)
	}
	return nil
}

func (p *parser) target(text string, split splitter) ([]element, error) {
	elements, err := p.elements(text, split)
	switch {
	case err != nil:
		return nil, err
	case len(elements) == 0 || len(elements) > maxTargetElements:
		return nil, fmt.Errorf("a rule needs from 1 to %d items before its arrow", maxTargetElements)
	case slices.ContainsFunc(elements, func(e element) bool { return e.same || e.onlyForContexts() }):
		return nil, errors.New("#, =, !, *, + and ? belong in the context, after the /")
	}
	return elements, nil
}

func (e element) onlyForContexts() bool { return e.edge || e.negated || e.optional }

func (p *parser) result(text string, target []element, split splitter) ([]element, error) {
	elements, err := p.elements(text, split)
	if err != nil {
		return nil, err
	}
	if len(elements) == 0 {
		return nil, errors.New("a result is missing; write ∅ or 0 for silence")
	}
	sets := make([]element, 0, maxTargetElements)
	for _, e := range target {
		if e.isSet {
			sets = append(sets, e)
		}
	}
	for _, e := range elements {
		switch {
		case e.onlyForContexts():
			return nil, errors.New("#, !, *, + and ? belong in the context, after the /")
		case slices.ContainsFunc(slices.Concat(e.members...), isBuiltInClass):
			return nil, errors.New("a built-in class cannot be a result; write a phone, or = for what was matched")
		case !e.isSet:
		case len(sets) == 0:
			return nil, errors.New("a set after the arrow needs one before it; write variants as \"a | b\"")
		case len(sets[0].members) != len(e.members):
			return nil, fmt.Errorf("the set before the arrow has %d members, and the one after it %d", len(sets[0].members), len(e.members))
		default:
			sets = sets[1:]
		}
	}
	return elements, nil
}

func (p *parser) context(text string, split splitter) (context, error) {
	if strings.Count(text, "_") != 1 {
		return context{}, errors.New("a context needs one _ for the place of the change, as in \"/ V _ V\"")
	}
	left, right, _ := strings.Cut(text, "_")
	before, err := p.side(left, split)
	if err != nil {
		return context{}, err
	}
	slices.Reverse(before)
	after, err := p.side(right, split)
	return context{before, after}, err
}

func (p *parser) side(text string, split splitter) ([]element, error) {
	elements, err := p.elements(text, split)
	repeats := 0
	for _, e := range elements {
		if e.optional {
			repeats++
		}
	}
	if repeats > maxRepeats {
		return nil, fmt.Errorf("one side of a context may have %d items with *, + or ?", maxRepeats)
	}
	return elements, err
}

func (p *parser) elements(text string, split splitter) ([]element, error) {
	var elements []element
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		length, closed := itemLength(text)
		if !closed {
			return nil, errors.New("a [ is not closed")
		}
		item := text[:length]
		text = text[length:]
		quantifier := byte(0)
		if last := len(item) - 1; last > 0 && strings.Contains("*+?", item[last:]) {
			quantifier = item[last]
			item = item[:last]
		}
		e, err := p.element(item, split)
		if err != nil {
			return nil, err
		}
		if quantifier == '+' {
			elements = append(elements, e)
		}
		e.optional = quantifier != 0
		e.repeated = quantifier == '*' || quantifier == '+'
		elements = append(elements, e)
	}
	return elements, nil
}

// itemLength finds the first space that is not inside a set.
func itemLength(text string) (length int, closed bool) {
	closed = true
	for at, r := range text {
		switch {
		case r == '[' || r == ']':
			closed = r == ']'
		case closed && unicode.IsSpace(r):
			return at, true
		}
	}
	return len(text), closed
}

func (p *parser) element(item string, split splitter) (element, error) {
	var e element
	if len(item) > 1 {
		item, e.negated = strings.CutPrefix(item, "!")
	}
	e.edge = item == Edge && p.section != speechSection // where it is a symbol of the phrase
	e.same = item == "="
	if e.edge || e.same {
		return e, nil
	}
	_, isList := bracketed(item)
	if !isList && item != Edge && strings.ContainsAny(item, "[]#") {
		return e, fmt.Errorf("put spaces between the items of %.40q", item)
	}
	set, known := split.known[item]
	if !known {
		var err error
		if set, err = p.set(item, split); err != nil {
			return e, err
		}
		split.known[item] = set
	}
	set.isSet = isList || p.classes[item] != nil || builtInClass(item) != nil
	set.negated = e.negated
	return set, nil
}

func (p *parser) set(item string, split splitter) (element, error) {
	members, err := p.members(item)
	if err != nil {
		return element{}, err
	}
	tapes := make([]tape, len(members))
	for i, member := range members {
		if tapes[i], err = split.split(member); err != nil {
			return element{}, err
		}
	}
	return element{members: tapes, symbols: sieveOf(tapes)}, nil
}
