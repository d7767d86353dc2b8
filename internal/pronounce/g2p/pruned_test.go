package g2p

import (
	"fmt"
	"slices"
	"testing"
)

func TestAPrunedModelHoldsThousandsOfCharacters(t *testing.T) {
	const first, characters = '一', 5000
	var entries []Entry
	for i := range rune(characters) {
		entries = append(entries, Entry{string(first + i), []string{fmt.Sprint("p", i%50)}})
	}
	m, err := Load(TrainPruned(entries, 0).Encode())
	if err != nil {
		t.Fatal(err)
	}
	got := m.Guess(string([]rune{first + 1, first + characters - 1}))
	if len(got) == 0 || !slices.Equal(got[0], []string{"p1", "p49"}) || m.Knows('a') {
		t.Errorf("got %q", got)
	}
	if nodes := len(m.trie) / nodeBytes; nodes > wide.tokens() {
		t.Errorf("it keeps %d n-grams", nodes)
	}
}
