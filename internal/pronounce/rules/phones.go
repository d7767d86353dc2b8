package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// The symbols of a rule that stand for several phones: a built-in class, or a phone with any stress.

const (
	loose       = "\x00" // opens such a symbol
	stressMarks = "ˈˌ"
)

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

func isBuiltInClass(symbol string) bool {
	return strings.HasPrefix(symbol, loose) && builtInClass(symbol[1:]) != nil
}

// fits reports whether a rule's symbol stands for one of a word's.
func fits(pattern, symbol string) bool {
	name, isLoose := strings.CutPrefix(pattern, loose)
	if !isLoose || name == symbol {
		return name == symbol
	}
	if class := builtInClass(name); class != nil {
		return slices.Contains(class, classOf(symbol))
	}
	return name == unstressed(symbol)
}

func unstressed(symbol string) string {
	if last := len(symbol) - 1; last > 0 && '0' <= symbol[last] && symbol[last] <= '2' {
		return symbol[:last]
	}
	return strings.TrimPrefix(strings.TrimPrefix(symbol, "ˈ"), "ˌ")
}

// classesMet holds the phone.Class of each symbol, since reading one is slow.
var classesMet sync.Map

func classOf(symbol string) phone.Class {
	if class, met := classesMet.Load(symbol); met {
		return class.(phone.Class)
	}
	sound, _ := phone.Parse(symbol, phone.NotationOfWord([]string{symbol}))
	classesMet.Store(symbol, sound.Class)
	return sound.Class
}
