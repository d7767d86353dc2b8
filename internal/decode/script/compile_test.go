package script

import (
	"os"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
)

func TestATranslationThatIsOnlyOfferedLeavesTheTextEnglish(t *testing.T) {
	file, err := os.ReadFile("../../../model/english.tau")
	if err != nil {
		t.Fatal(err)
	}
	m, err := modelfile.Unmarshal(file)
	if err != nil {
		t.Fatal(err)
	}
	o, _, err := Options{}.InLanguage(m, "en", "")
	if err != nil {
		t.Fatal(err)
	}
	const text = "the books\nschöne Bücher"
	for kind, want := range map[annotation.TokenKind]bool{annotation.Optional: false, annotation.Speech: true} {
		german := annotation.Token{From: len("the books\n"), To: len(text), Kind: kind, Language: "de"}
		s, err := NewCompiler(inventory.New(m.Units, m.Network.Shape.States, true), nil, o).Offer([]annotation.Turn{{Text: text, Tokens: []annotation.Token{german}}}, annotation.Words)
		if err != nil {
			t.Fatal(err)
		} else if s.Foreign != want {
			t.Errorf("as kind %d: Foreign is %v", kind, s.Foreign)
		}
	}
}
