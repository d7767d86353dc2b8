package model_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// unread is a page that no clip says.
const unread = `Seven purple giraffes jumped quickly over every frozen bridge near the harbour. Nobody in the village could
remember a colder winter, or a stranger sight. The baker shut his shop, and the children followed them to the sea.

When the boats came back at dusk, the fishermen would not believe a word of it, until they saw the tracks in the snow.

`

func TestAPassageIsFoundInItsText(t *testing.T) {
	t.Parallel()
	said := clips()
	page := strings.Repeat(unread, 6)
	for name, c := range map[string]struct {
		speech
		passage string
	}{
		"a sentence":                      {austen(), austen().text},
		"between the reader's own words":  {join(said[1], said[2], said[3], said[4]), said[2].text + " " + said[3].text},
		"in a recording of several parts": {join(said[0], roomNoise(25), said[1], said[2], roomNoise(25), said[3], said[4]), join(said...).text},
	} {
		passage := strings.TrimSpace(c.passage)
		a := align(t, c.saying(page+passage+"\n\n"+page), model.Options{})
		if a.Text != passage || a.Offset != len(page) || len(warningsOf(a, annotation.Excerpt)) != 1 {
			t.Errorf("%s: got %q at %d, with %+v", name, a.Text, a.Offset, a.Warnings)
		}
	}
}

func TestWhatTheReaderLeftOutIsNoPartOfAPassage(t *testing.T) {
	t.Parallel()
	first, second, page := clips()[0], clips()[2], strings.Repeat(unread, 6)
	a := align(t, join(first, second).saying(page+first.text+"\n\nSee the appendix for these figures.\n\n"+second.text+"\n\n"+page), model.Options{})
	words, phones := a.Words(), a.Phones()
	if len(words) != len(strings.Fields(first.text+" "+second.text)) || len(a.Sentences()) != 2 || len(a.Lines()) != 2 || len(warningsOf(a, annotation.Unspoken)) != 1 {
		t.Errorf("got %+v, with %+v", a.Sentences(), a.Warnings)
	}
	if last := slices.MaxFunc(phones, func(a, b annotation.Interval) int { return a.Word - b.Word }); last.Word != len(words) || last.Sentence != 2 {
		t.Errorf("the last phone is %+v", last)
	}
}

func TestAPassageMustBeInOnePlace(t *testing.T) {
	t.Parallel()
	_, err := austen().saying(strings.Repeat(unread, 6)).try(model.Options{})
	checkError(t, err, "nowhere in the text")
	_, err = austen().saying(strings.Repeat(unread+austen().text+"\n\n", 2)).try(model.Options{})
	checkError(t, err, "2 times", "line 6,")
}
