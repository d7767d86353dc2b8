package review

// What holds after any run of edits.

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// inverseOf returns the edit that takes another back, given the window before it.
func inverseOf(e edit, w window) (edit, bool) {
	p, back := phoneAt(w.phones(), e.At), edit{Action: e.Action, Tier: e.Tier, At: e.At, Alone: true}
	switch e.Action {
	case "move":
		back.At, back.To = roundTime(e.To), e.At
		return back, e.Alone
	case "label":
		back.Text = p.Label
	case "split":
		back.Action = "join"
	case "join":
		// A phone that is split off is in the word and syllable that it is split from, so the two must have been in one.
		back.Action, back.Text = "split", p.Label
		word, partsSyllables := phoneAt(w.words(), e.At), boundaryAt(w.tierNamed(annotation.SyllableTier), e.At) >= 0
		return back, spoken(word) && word.Start < e.At && !partsSyllables && !quiet(p) && !quiet(phoneAt(w.phones(), e.At-2*sameSeconds))
	case "pin":
		back.Action = "unpin"
	default:
		return back, false
	}
	return back, true
}

// Two tabs edit one file. Each types into the text as it last saw it, and changes only a word that is its own.
func TestRandomEditsFromTwoTabs(t *testing.T) {
	for seed := range uint64(3) {
		dir := newFolder(t, "austen")
		c := serve(t, Settings{Dir: dir, Tiers: []string{annotation.SentenceTier}, Options: model.Options{Syllables: true, Trust: true}})
		random, w := rand.New(rand.NewPCG(seed, 24)), c.open("austen")
		type tab struct {
			shown string
			words []string
			word  int
		}
		tabs := []*tab{{w.Text, []string{"He", "She", "We"}, 0}, {w.Text, []string{"young", "old", "long"}, 0}}
		actions := []string{"move", "move", "pin", "unpin", "label", "split", "split", "join", "join", "type", "type", "text", "look", "save", "restart"}
		var steps []string
		inverses, texts := 0, 0
		for range 120 {
			own, p := tabs[random.IntN(2)], w.phones()[random.IntN(len(w.phones()))]
			e := edit{
				Action: actions[random.IntN(len(actions))], Tier: w.tierOf(annotation.PhoneTier), At: p.Start,
				To: p.Start + 0.03*random.NormFloat64(), Text: []string{"", "S", "VOT"}[random.IntN(3)], Alone: random.IntN(2) == 0,
			}
			next := (own.word + 1) % len(own.words)
			switch e.Action {
			case "split":
				e.At = roundTime(e.At + random.Float64()*(p.End-p.Start))
			case "type":
				e = typing(w, own.shown, own.words[own.word], own.words[next])
			case "text":
				if w.Pending == nil {
					continue
				}
				e = edit{Action: "text", Tier: w.Pending.Tier, To: w.Pending.To, Text: w.Pending.Text, Base: &w.Pending.Text}
			case "look":
				if own.shown = w.Text; w.Pending != nil {
					own.shown = w.Pending.Text
				}
				continue
			case "restart":
				c, e.Action = c.restart(), "ignore"
			}
			steps = append(steps, fmt.Sprintf("%s %g %q", e.Action, e.At, e.Text))
			before := w
			status, body := c.call(fileRoute("austen"), e)
			w = c.open("austen")
			fail := func(format string, args ...any) {
				t.Helper()
				t.Fatalf("seed %d: %s; the last steps were %q", seed, fmt.Sprintf(format, args...), steps[max(0, len(steps)-5):])
			}
			if status != http.StatusOK && (e.Action == "type" || w.Revision != before.Revision) {
				fail("status %d: %s", status, body)
			} else if e.Action == "type" {
				own.shown, own.word = e.Text, next
			} else if e.Action == "text" && status == http.StatusOK {
				texts++
			}
			if err := w.soundness(); err != nil {
				fail("%v", err)
			}
			latest := w.Text
			if w.Pending != nil {
				latest = w.Pending.Text
			}
			if want := fmt.Sprintf("%s was not an ill disposed %s man.", tabs[0].words[tabs[0].word], tabs[1].words[tabs[1].word]); latest != want {
				fail("the text is %q, want %q", latest, want)
			}
			if sentences := spokenLabels(w.tierNamed(annotation.SentenceTier)); w.said()+"." != w.Text || strings.Join(sentences, "|") != w.Text {
				fail("the words are %q and the sentences %q, of %q", w.said(), sentences, w.Text)
			}
			for _, pin := range before.pins() {
				if e.Action != "text" && pin != e.At && !slices.Contains(w.pins(), pin) {
					fail("the pin at %g is gone", pin)
				}
			}
			if status != http.StatusOK || w.Revision == before.Revision || random.IntN(2) == 0 {
				continue
			}
			back, ok := inverseOf(e, before)
			if !ok {
				back = edit{Action: "undo"}
			}
			if undone := c.edit("austen", back); undone.Revision != before.Revision {
				fail("%+v does not take it back: %v, want %v", back, undone.Tiers, before.Tiers)
			}
			inverses++
			if w = c.open("austen"); !ok {
				w = c.edit("austen", edit{Action: "redo"})
			}
		}
		c.edit("austen", edit{Action: "save"})
		if saved := must(c.server.library.find("austen").parseGrid(must(os.ReadFile(filepath.Join(dir, "austen.TextGrid"))))); inverses < 10 || texts < 2 || saved.revision() != w.Revision {
			t.Errorf("seed %d: %d edits were taken back and %d texts aligned; the TextGrid has %+v", seed, inverses, texts, saved.Tiers)
		}
		c.stop()
	}
}
