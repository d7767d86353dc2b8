package languages

import (
	"strconv"
	"testing"
)

func TestAVocabularyHasItsWordsAndFewOthers(t *testing.T) {
	var words []string
	for i := range 5000 {
		words = append(words, "語"+strconv.Itoa(i))
	}
	v := NewVocabulary(words)
	for _, word := range words {
		if !v.has(word) {
			t.Fatalf("it lacks %s", word)
		}
	}
	others := 0
	for i := range 250_000 {
		if v.has("語" + strconv.Itoa(len(words)+i)) {
			others++
		}
	}
	if others > 25 {
		t.Errorf("it has %d others, where 10 are expected", others)
	}
	if NewVocabulary(nil).has("語") {
		t.Error("an empty one has a word")
	}
}
