package variation

// What one place in a rule matches.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Edge stands for the edge of a word, in a rule and in a phrase.
const Edge = "#"

// element is a set of alternatives.
type element struct {
	symbols []string
	classes []phone.Class
	edge    bool
	same    bool // the phone that changes, once more
}

// classes holds those that a file has defined.
type classes map[string]element

func builtInClass(name string) []phone.Class {
	switch name {
	case "Vowel":
		return []phone.Class{phone.Vowel}
	case "Stop":
		return []phone.Class{phone.Stop}
	case "Affricate":
		return []phone.Class{phone.Affricate}
	case "Fricative":
		return []phone.Class{phone.Fricative}
	case "Nasal":
		return []phone.Class{phone.Nasal}
	case "Approximant":
		return []phone.Class{phone.Lateral, phone.Rhotic, phone.Glide}
	case "Consonant":
		return []phone.Class{phone.Stop, phone.Affricate, phone.Fricative, phone.Aspirate, phone.Nasal, phone.Flap, phone.Lateral, phone.Rhotic, phone.Glide}
	}
	return nil
}

func (c classes) elements(text string) (elements []element, err error) {
	for field := range strings.FieldsSeq(text) {
		e, err := c.element(field)
		if err != nil {
			return nil, err
		}
		elements = append(elements, e)
	}
	return elements, nil
}

// element reads alternatives with commas between.
func (c classes) element(text string) (e element, err error) {
	for name := range strings.SplitSeq(text, ",") {
		class, defined := c[name]
		switch {
		case name == "":
			return e, fmt.Errorf("%.40q has an empty alternative; put no space beside a comma", text)
		case defined:
			e.symbols = append(e.symbols, class.symbols...)
			e.classes = append(e.classes, class.classes...)
		case builtInClass(name) != nil:
			e.classes = append(e.classes, builtInClass(name)...)
		case text == Edge:
			e.edge = true
		case text == "=":
			e.same = true
		case looksLikeClass(name) || strings.ContainsAny(name, "#=_/") || name == nothing:
			return e, fmt.Errorf("%.40q is not a phone or a class; define a class first, as in `Sibilant = S Z SH ZH`", name)
		default:
			e.symbols = append(e.symbols, name)
		}
		if len(e.symbols)+len(e.classes) > mostAlternatives {
			return e, fmt.Errorf("a class has at most %d phones", mostAlternatives)
		}
	}
	return e, nil
}

// looksLikeClass is true of a word that is longer than any phone, such as a misspelt class.
func looksLikeClass(name string) bool {
	_, known := phone.Parse(name, phone.ARPAbet)
	return !known && len(name) > 3 && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz") == ""
}

// sound is a phone of a phrase.
type sound struct {
	symbol, unstressed string
	class              phone.Class
}

func newSound(symbol string) sound {
	parsed, _ := phone.Parse(symbol, phone.Other)
	if symbol != strings.ToUpper(symbol) { // y and q, say, are IPA
		if ipa, ok := phone.Parse(symbol, phone.IPA); ok && len([]rune(symbol)) == 1 {
			parsed = ipa
		}
	}
	return sound{symbol, strings.TrimLeft(strings.TrimRight(symbol, "012"), "ˈˌ"), parsed.Class}
}

// matches takes a symbol that is written without stress to stand for any stress.
func (e element) matches(s, changing sound) bool {
	if s.symbol == Edge {
		return e.edge
	}
	return e.same && s.unstressed == changing.unstressed || slices.Contains(e.classes, s.class) ||
		slices.Contains(e.symbols, s.symbol) || slices.Contains(e.symbols, s.unstressed)
}

func foldWord(word string) string { return strings.ReplaceAll(strings.ToLower(word), "’", "'") }
