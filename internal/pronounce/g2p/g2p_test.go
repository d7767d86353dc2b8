package g2p

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type entry struct {
	Word   string
	Phones []string
}

func byWord(entries []entry) map[string][][]string {
	words := map[string][][]string{}
	for _, e := range entries {
		words[e.Word] = append(words[e.Word], e.Phones)
	}
	return words
}

// invented returns distinct words of a regular language with a digraph, a
// letter for two phones, a soft c, a silent h and stress on the last vowel but one.
func invented(count int) []entry {
	random := rand.New(rand.NewPCG(1, 2))
	onsets := [][2]string{{"p", "P"}, {"t", "T"}, {"s", "S"}, {"sh", "SH"}, {"x", "K S"}, {"c", "K"}, {"h", ""}, {"ñ", "N Y"}, {"n", "N"}}
	vowels := [][2]string{{"a", "AA"}, {"i", "IY"}, {"o", "OW"}}
	var entries []entry
	for seen := map[string]bool{}; len(entries) < count; {
		word, phones := "", ""
		for left := 2 + random.IntN(3); left > 0; left-- {
			onset, vowel := onsets[random.IntN(len(onsets))], vowels[random.IntN(len(vowels))]
			if onset[0] == "c" && vowel[0] == "i" {
				onset[1] = "CH"
			}
			stress := "0 "
			if left == 2 {
				stress = "1 "
			}
			word, phones = word+onset[0]+vowel[0], phones+onset[1]+" "+vowel[1]+stress
		}
		if !seen[word] {
			seen[word], entries = true, append(entries, entry{word, strings.Fields(phones)})
		}
	}
	return entries
}

func TestLearnsARegularSpelling(t *testing.T) {
	entries := invented(2200)
	m, err := Load(Train(byWord(entries[:2000])).Encode())
	if err != nil {
		t.Fatal(err)
	}
	wrong := 0
	for _, e := range entries[2000:] {
		guess := m.Guess(e.Word)[0]
		if !slices.Equal(guess, e.Phones) {
			wrong++
		}
		if primaries(guess...) != 1 {
			t.Errorf("%s: %v", e.Word, guess)
		}
	}
	if wrong > 2 {
		t.Errorf("%d of 200 held-out words are wrong", wrong)
	}
}

func TestTrainingIsDeterministic(t *testing.T) {
	if first, second := Train(byWord(invented(300))), Train(byWord(invented(300))); first.Encode() != second.Encode() {
		t.Error("two runs differ")
	}
}

func entriesOf(text string) []entry {
	var entries []entry
	for line := range strings.SplitSeq(text, ",") {
		fields := strings.Fields(line)
		entries = append(entries, entry{fields[0], fields[1:]})
	}
	return entries
}

func TestGuess(t *testing.T) {
	for _, c := range []struct{ training, word, want string }{
		{"가 k a,나 n a,노 n o,간 k a n", "곤", "k o n"},
		{"きか k y i k a,き k y i,か k a", "かき", "k a k y i"},
		{"ta t a,ta t e,at a t,at e t,ta t a,at a t", "tat", "t a t|t e t"},
		{"ta t a,at a t", "t'át", "t a t"},
		{"ta t a,at a t", "tax", ""},
		{"ta t a,at a t", "ta5", ""},
		{"ta t a,at a t", "", ""},
		{"ta t a,at a t", strings.Repeat("ta", maxLetters), ""},
	} {
		var got []string
		for _, phones := range Train(byWord(entriesOf(c.training))).Guess(c.word) {
			got = append(got, strings.Join(phones, " "))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q, want %q", c.word, got, c.want)
		}
	}
}

func TestNothingToLearnFrom(t *testing.T) {
	if Train(nil) != nil || Train(byWord(entriesOf("w d a b l y u"))) != nil {
		t.Error("got a model")
	}
}

func TestProbabilitiesSumToOne(t *testing.T) {
	m := Train(byWord(invented(500)))
	costs := make([]int32, firstGraphone+len(m.graphones))
	h := m.advance(&history{}, startToken)
	for range 10 {
		m.score(costs, h, 0)
		sum := 0.0
		for _, cost := range costs {
			sum += math.Exp(-float64(cost) / costsPerNat)
		}
		if math.Abs(sum-1) > 0.1 { // costs are rounded
			t.Fatalf("after %v they sum to %.3f", h, sum)
		}
		h = m.advance(h, firstGraphone+slices.Index(costs[firstGraphone:], slices.Min(costs[firstGraphone:])))
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(Train(byWord(invented(3))).Encode(), "pata")
	f.Add(Train(byWord(entriesOf("ta t a,at a t"))).Encode(), "tat")
	f.Fuzz(func(t *testing.T, data, word string) {
		m, err := Load(data)
		if err != nil {
			return
		}
		guesses := m.Guess(word)
		if len(guesses) > maxGuesses || slices.ContainsFunc(guesses, func(phones []string) bool { return len(phones) == 0 }) {
			t.Errorf("got %q", guesses)
		}
	})
}

func TestAPrunedModelHoldsThousandsOfCharacters(t *testing.T) {
	const first, characters = '一', 5000
	var entries []entry
	for i := range rune(characters) {
		entries = append(entries, entry{string(first + i), []string{fmt.Sprint("p", i%50)}})
	}
	m, err := Load(TrainPruned(byWord(entries), 0).Encode())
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
