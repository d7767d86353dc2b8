package rules

// Reading a file of rules: its settings, classes and sections.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	// MaxBytes is the size of the largest file of rules.
	MaxBytes = 1 << 20

	maxIncludeDepth = 4
	maxClassMembers = 5000
)

// A Page of rules describes how a language is written. They are safe for concurrent use,
// and the pronunciations that they return must not be changed.
type Page struct {
	// Settings holds the lines "key: value", which are for the caller to heed.
	Settings map[string]string
	// Readings gives the words for a sign or an abbreviation, in small letters.
	Readings map[string][]string
	// Numbers is the [numbers] section, as written.
	Numbers []Line

	spelling, letters, sounds []*Rule
	graphemes                 map[string][]grapheme // by first letter, in the order to try
	words                     map[string][][]string
	alphabet                  map[rune]bool
	marks                     map[string]bool
}

// A Line is one of a file's. Its number is 0 if it was included.
type Line struct {
	Number int
	Text   string
}

// A grapheme is a run of letters, and the phones that it may stand for.
type grapheme struct {
	letters tape
	phones  []tape
	rule    *Rule
	depth   int // of the include that it came by
}

// Source returns the text of the rules that "include: name" asks for.
type Source func(name string) (text string, ok bool)

var (
	sections = []string{"spelling", "letters", "sounds", "words", "readings", "numbers"}
	settings = []string{
		"name", "code", "include", "marks", "numbers", "decimal", "ordinal", "letter-names",
		"apostrophe", "liaison", "decimal-sign", "onsets", "diphthongs", "stress", "accents", "syllabic", "unspaced", "fitted", "respell",
	}
)

type parser struct {
	*Page
	source                Source
	classes               map[string][]string
	letterSets, phoneSets map[string]element // as read so far
	phones                map[string]string  // their plain spellings
	section               string
	depth, lineNumber     int
}

func (p *parser) ownLine() int {
	if p.depth > 0 {
		return 0
	}
	return p.lineNumber
}

func newParser(source Source) *parser {
	page := &Page{
		Settings: map[string]string{}, Readings: map[string][]string{}, graphemes: map[string][]grapheme{},
		words: map[string][][]string{}, alphabet: map[rune]bool{}, marks: map[string]bool{},
	}
	return &parser{
		Page: page, source: source, classes: map[string][]string{}, phones: map[string]string{},
		letterSets: map[string]element{}, phoneSets: map[string]element{},
	}
}

// Parse reads a language's rules. An error gives the line's number.
func Parse(text string, source Source) (*Page, error) {
	p := newParser(source)
	if err := p.file(text, "letters"); err != nil {
		return nil, err
	}
	for _, graphemes := range p.graphemes {
		slices.SortStableFunc(graphemes, func(a, b grapheme) int {
			return cmp.Or(
				cmp.Compare(len(b.letters), len(a.letters)),
				cmp.Compare(a.depth, b.depth),
				cmp.Compare(min(len(b.rule.contexts), 1), min(len(a.rule.contexts), 1)))
		})
	}
	return p.Page, nil
}

// HasLetters reports whether any rule turns letters into phones.
func (r *Page) HasLetters() bool { return len(r.graphemes) > 0 }

func (p *parser) file(text, section string) error {
	if len(text) > MaxBytes {
		return fmt.Errorf("it has over %d bytes, which is too many for rules", MaxBytes)
	}
	p.section = section
	for number, line := range textfile.Lines(norm.NFC.String(text)) {
		p.lineNumber = number
		line, _, _ = strings.Cut(line, "//")
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

func (p *parser) line(line string) error {
	if line == "" {
		return nil
	}
	if p.section == speechSection {
		return p.speechLine(line)
	}
	if name, ok := bracketed(line); ok && !strings.ContainsAny(name, " ]") {
		if !slices.Contains(sections, name) {
			return fmt.Errorf("there is no section [%s]; the sections are %s", name, strings.Join(sections, ", "))
		}
		p.section = name
		return nil
	}
	switch p.section {
	case "numbers":
		p.Numbers = append(p.Numbers, Line{p.ownLine(), line})
		return nil
	case "words", "readings":
		return p.entries(line)
	}
	if left, right, ok := strings.Cut(strings.Replace(line, "→", "->", 1), "->"); ok {
		return p.rule(&Rule{}, left, right)
	}
	if key, value, ok := strings.Cut(line, ":"); ok && !strings.ContainsAny(key, " =") {
		return p.setting(key, strings.TrimSpace(value))
	}
	if name, members, ok := strings.Cut(line, "="); ok {
		return p.class(strings.TrimSpace(name), members)
	}
	if strings.HasPrefix(line, "#") {
		return errors.New("# is the edge of a word; start a comment with //")
	}
	return fmt.Errorf("%.40q is not a rule; write one as in \"ch -> tʃ\" or \"c -> s / _ [e i]\"", line)
}

func bracketed(text string) (inside string, ok bool) {
	inside, ok = strings.CutPrefix(text, "[")
	if !ok {
		return "", false
	}
	return strings.CutSuffix(inside, "]")
}

func (p *parser) setting(key, value string) error {
	switch {
	case !slices.Contains(settings, key):
		return fmt.Errorf("there is no setting %.40q; the settings are %s", key, strings.Join(settings, ", "))
	case key == "include":
		return p.include(value)
	case key == "marks":
		for mark := range strings.FieldsSeq(value) {
			p.marks[mark] = true
		}
	}
	if _, set := p.Settings[key]; p.depth == 0 || !set {
		p.Settings[key] = value
	}
	return nil
}

func (p *parser) include(name string) error {
	text, ok := p.source(name)
	if !ok {
		return fmt.Errorf("%.40q is not a built-in language, so it cannot be included", name)
	}
	if p.depth == maxIncludeDepth {
		return fmt.Errorf("%s includes itself", name)
	}
	inner := *p
	inner.depth++
	return inner.file(text, "letters")
}

func isClassName(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (p *parser) class(name, text string) error {
	if !isClassName(name) && p.section != speechSection {
		return fmt.Errorf("%.40q cannot name a class, which starts with a capital; a rule has an arrow, ->, and a whole word belongs under [words]", name)
	}
	members, err := p.members(text)
	p.classes[name] = members
	clear(p.letterSets)
	clear(p.phoneSets)
	return err
}

// looksLikeClass allows for ARPAbet's capitals in the rules of running speech.
func (p *parser) looksLikeClass(name string) bool {
	if p.section == speechSection {
		return len(name) > 3 && spelling.IsASCII(name) && spelling.Every(name, unicode.IsLetter)
	}
	return isClassName(name)
}

// members lists a set, with the classes in it spelled out.
func (p *parser) members(text string) ([]string, error) {
	members := make([]string, 0, strings.Count(text, " ")+1)
	for field := range strings.FieldsSeq(strings.Trim(text, " \t[]")) {
		switch class, defined := p.classes[field]; {
		case len(members) > maxClassMembers:
			return nil, fmt.Errorf("a set may have %d members", maxClassMembers)
		case defined:
			members = append(members, class...)
		case builtInClass(field) != nil && (p.section == "sounds" || p.section == speechSection):
			members = append(members, loose+field)
		case p.looksLikeClass(field):
			return nil, fmt.Errorf("there is no class %.40s above this line; define it, as in \"V = a e i\", or write letters small and phones in IPA", field)
		default:
			members = append(members, field)
		}
	}
	if len(members) == 0 {
		return nil, errors.New("a set is empty")
	}
	return members, nil
}

// entries reads "word = this | that; other = ...", under [words] or [readings].
func (p *parser) entries(line string) error {
	for entry := range strings.SplitSeq(line, ";") {
		key, value, ok := strings.Cut(entry, "=")
		if strings.TrimSpace(key) == "" { // the sign = itself
			key, value, ok = "=", strings.TrimPrefix(strings.TrimSpace(value), "="), strings.Contains(value, "=")
		}
		key = strings.ToLower(spelling.Plain(strings.TrimSpace(key)))
		if !ok || strings.TrimSpace(value) == "" {
			return fmt.Errorf("%.40q is not an entry of [%s]; write the spelling, then =, then how it is said", entry, p.section)
		}
		var readings []string
		var pronunciations [][]string
		for choice := range strings.SplitSeq(value, "|") {
			readings = append(readings, strings.TrimSpace(choice))
			if p.section == "words" {
				phones, err := p.wholePhones(choice)
				if err != nil {
					return err
				}
				pronunciations = append(pronunciations, phones)
			}
		}
		if p.section == "words" {
			p.words[key] = pronunciations
		} else {
			p.Readings[key] = readings
		}
	}
	return nil
}
