package languages

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// classes has a line for each class and language: the class, the code and the words. The fillers of und are every language's.
//
//go:embed data/classes.tsv
var classes string

// A Class is a kind of word that a study of vowels may leave out.
type Class string

// The classes of words. A language without a list has no function words.
const (
	Filler   Class = "filler"
	Fragment Class = "fragment"
	Function Class = "function"
	Content  Class = "content"
)

var listedClasses = sync.OnceValue(func() map[[2]string]Class {
	listed := map[[2]string]Class{}
	for line := range strings.Lines(classes) {
		fields := strings.Fields(line)
		for _, word := range fields[2:] {
			listed[[2]string{fields[1], spelling.Fold(word)}] = Class(fields[0])
		}
	}
	return listed
})

// ClassOf returns the class of a word as it is labelled, in the language of some code or name.
func ClassOf(language, word string) Class {
	code, _ := Match(strings.TrimPrefix(language, espeakPrefix))
	listed := func(key string) Class {
		return cmp.Or(listedClasses()[[2]string{baseOf(code), key}], listedClasses()[[2]string{Undetermined, key}])
	}
	key := spelling.Fold(word)
	elided, rest, _ := strings.Cut(key, "'")
	isCutOff := func(t transcript.Token) bool {
		_, _, cutOff := t.Fragment()
		return cutOff
	}
	switch {
	case strings.HasPrefix(key, "&-"), listed(strings.TrimSuffix(key, "-")) == Filler: // &-like is CHAT's
		return Filler
	case slices.ContainsFunc(lexicon.New().Parse(word).Tokens, isCutOff):
		return Fragment
	case listed(elided+"'") == Function: // qu'il is one, and l'homme is not
		return cmp.Or(listed(key), listed(rest), Content)
	}
	return cmp.Or(listed(key), Content)
}
