package english

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// context is what a word's neighbours say about how to read it in English. It
// is kept coarse, so that most uses of a word share one answer.
type context struct {
	amongCapitals bool // the text has no small letters, so capitals do not suggest an acronym
	afterNumber   bool // 5 km
	afterCue      bool // Chapter IV, Henry V, or a heading V
	nearMonth     bool // May 5
	inCompound    bool
}

func contextOf(tokens []transcript.Token, i int) context {
	var previous, next string
	if i > 0 {
		previous = tokens[i-1].Text()
	}
	if i+1 < len(tokens) {
		next = tokens[i+1].Text()
	}
	text := tokens[i].Text()
	var c context
	if strings.Trim(text, "IVXLivx.") == "" && text != "L." {
		cue := strings.TrimSuffix(spelling.Lower(previous), ".")
		opensLine, endsLine := i == 0 || tokens[i-1].Line < tokens[i].Line, next == "" || tokens[i+1].Line > tokens[i].Line
		c.afterCue = opensLine && (endsLine || strings.ContainsAny(text+tokens[i].After(), ".:)")) ||
			i > 0 && tokens[i-1].After() == "" && (transcript.IsHeading(cue) || isRegnalName(cue))
	}
	c.afterNumber = unicode.IsNumber(spelling.LastRune(previous)) && tokens[i-1].After() == ""
	isMonth := func(word string) bool { return numerals().IsMonth(strings.TrimSuffix(spelling.Lower(word), ".")) }
	c.nearMonth = unicode.IsDigit(spelling.FirstRune(text)) && (isMonth(previous) || isMonth(next))
	return c
}

func allInCapitals(tokens []transcript.Token) bool {
	return len(tokens) > 1 && !slices.ContainsFunc(tokens, func(t transcript.Token) bool { return strings.ContainsFunc(t.Text(), unicode.IsLower) })
}

func isRegnalName(key string) bool {
	switch key {
	case "alexander", "catherine", "charles", "edward", "elizabeth", "ferdinand", "francis", "frederick", "george",
		"henry", "james", "john", "leo", "louis", "mary", "napoleon", "nicholas", "paul", "peter", "philip", "pius",
		"richard", "william":
		return true
	}
	return false
}
