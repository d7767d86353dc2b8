// Package rules is the one engine for rules that rewrite letters and phones.
// docs/reference/rules.md gives their syntax.
//
// A language's [Page] takes a word through up to three sections. Those of [spelling]
// rewrite its letters, one rule after another. Those of [letters] turn it into phones,
// from left to right, the longest spelling first. Those of [sounds] rewrite the phones,
// one rule after another. A rule with several results makes variants.
//
// The rules of running speech are only matched here: package variation weighs them.
package rules

// Reading a file of rules: its settings, classes and sections.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	maxBytes        = 1 << 20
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

// A parser keeps the first mistake of a line, and reads on to that line's end.
type parser struct {
	*Page
	source            Source
	classes           map[string][]string
	section           string
	depth, lineNumber int // the number is 0 in an included file
	err               error
}

func (p *parser) fail(format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf(format, args...))
}

// Parse reads a language's rules. An error gives the line's number.
func Parse(text string, source Source) (*Page, error) { return parse(text, "letters", source) }

func parse(text, section string, source Source) (*Page, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("it has over %d bytes, which is too many for rules", maxBytes)
	}
	page := &Page{
		Settings: map[string]string{}, Readings: map[string][]string{}, graphemes: map[string][]grapheme{},
		words: map[string][][]string{}, alphabet: map[rune]bool{}, marks: map[string]bool{},
	}
	if err := (parser{Page: page, source: source, classes: map[string][]string{}, section: section}).file(text); err != nil {
		return nil, err
	}
	for _, graphemes := range page.graphemes {
		slices.SortStableFunc(graphemes, func(a, b grapheme) int {
			return cmp.Or(len(b.letters)-len(a.letters), a.depth-b.depth, min(len(b.rule.contexts), 1)-min(len(a.rule.contexts), 1))
		})
	}
	return page, nil
}

// HasLetters reports whether any rule turns letters into phones.
func (r *Page) HasLetters() bool { return len(r.graphemes) > 0 }

func (p parser) file(text string) error {
	for number, line := range textfile.Lines(norm.NFC.String(text)) {
		if p.depth == 0 {
			p.lineNumber = number
		}
		line, _, _ = strings.Cut(line, "//")
		if p.line(strings.TrimSpace(line)); p.err != nil {
			return fmt.Errorf("line %d: %w", number, p.err)
		}
	}
	return nil
}

func (p *parser) line(line string) {
	section, isSection := bracketed(line)
	left, right, isRule := strings.Cut(strings.Replace(line, "→", "->", 1), "->")
	key, value, isSetting := strings.Cut(line, ":")
	name, members, isClass := strings.Cut(line, "=")
	switch {
	case line == "":
	case p.section == speechSection:
		p.speechLine(line)
	case isSection && !strings.ContainsAny(section, " ]"):
		if p.section = section; !slices.Contains(sections, section) {
			p.fail("there is no section [%s]; the sections are %s", section, strings.Join(sections, ", "))
		}
	case p.section == "numbers":
		p.Numbers = append(p.Numbers, Line{p.lineNumber, line})
	case p.section == "words" || p.section == "readings":
		p.entries(line)
	case isRule:
		p.rule(&Rule{}, left, right)
	case isSetting && !strings.ContainsAny(key, " ="):
		p.setting(key, strings.TrimSpace(value))
	case isClass && isClassName(strings.TrimSpace(name)):
		p.classes[strings.TrimSpace(name)] = p.members(members)
	case isClass:
		p.fail("%.40q cannot name a class, which starts with a capital; a rule has an arrow, ->, and a whole word belongs under [words]", strings.TrimSpace(name))
	case line[0] == '#':
		p.fail("# is the edge of a word; start a comment with //")
	default:
		p.fail("%.40q is not a rule; write one as in \"ch -> tʃ\" or \"c -> s / _ [e i]\"", line)
	}
}

func bracketed(text string) (inside string, ok bool) {
	inside, ok = strings.CutPrefix(text, "[")
	if !ok {
		return "", false
	}
	return strings.CutSuffix(inside, "]")
}

func (p *parser) setting(key, value string) {
	if _, set := p.Settings[key]; p.depth == 0 || !set {
		p.Settings[key] = value
	}
	switch {
	case !slices.Contains(settings, key):
		p.fail("there is no setting %.40q; the settings are %s", key, strings.Join(settings, ", "))
	case key == "marks":
		for mark := range strings.FieldsSeq(value) {
			p.marks[mark] = true
		}
	case key == "include" && p.depth == maxIncludeDepth:
		p.fail("%s includes itself", value)
	case key == "include":
		text, ok := p.source(value)
		if p.err = (parser{Page: p.Page, source: p.source, classes: p.classes, section: "letters", depth: p.depth + 1}).file(text); !ok {
			p.fail("%.40q is not a built-in language, so it cannot be included", value)
		}
	}
}

func isClassName(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// looksLikeClass allows for ARPAbet's capitals in the rules of running speech.
func (p *parser) looksLikeClass(name string) bool {
	if p.section == speechSection {
		return len(name) > 3 && spelling.IsASCII(name) && spelling.Every(name, unicode.IsLetter)
	}
	return isClassName(name)
}

// members lists a set, with the classes in it spelled out.
func (p *parser) members(text string) (members []string) {
	for field := range strings.FieldsSeq(strings.Trim(text, " \t[]")) {
		switch class, defined := p.classes[field]; {
		case len(members) > maxClassMembers:
			p.fail("a set may have %d members", maxClassMembers)
		case defined:
			members = append(members, class...)
		case builtInClasses[field] != nil && (p.section == "sounds" || p.section == speechSection):
			members = append(members, loose+field)
		case p.looksLikeClass(field):
			p.fail("there is no class %.40s above this line; define it, as in \"V = a e i\", or write letters small and phones in IPA", field)
		default:
			members = append(members, field)
		}
	}
	if members == nil {
		p.fail("a set is empty")
	}
	return members
}

// entries reads "word = this | that; other = ...", under [words] or [readings].
func (p *parser) entries(line string) {
	for entry := range strings.SplitSeq(line, ";") {
		key, value, ok := strings.Cut(entry, "=")
		if strings.TrimSpace(key) == "" { // the sign = itself
			key, value, ok = "=", strings.TrimPrefix(strings.TrimSpace(value), "="), strings.Contains(value, "=")
		}
		if !ok || strings.TrimSpace(value) == "" {
			p.fail("%.40q is not an entry of [%s]; write the spelling, then =, then how it is said", entry, p.section)
		}
		key = strings.ToLower(spelling.Plain(strings.TrimSpace(key)))
		if p.section == "words" {
			p.words[key] = each(value, "|", p.wholePhones)
		} else {
			p.Readings[key] = each(value, "|", strings.TrimSpace)
		}
	}
}

// each reads the parts of a text.
func each[T any](text, separator string, read func(part string) T) []T {
	return pronounce.Map(strings.Split(text, separator), read)
}
