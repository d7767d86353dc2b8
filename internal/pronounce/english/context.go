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
	afterCue      bool // Chapter IV, Henry V
	nearMonth     bool // May 5
	beforeScale   bool // $5 million
	currency      rune // of the amount before a scale word such as million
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
	if strings.Trim(text, "IVXLivx.") == "" && text != "L." && i > 0 && tokens[i-1].After() == "" {
		cue := strings.TrimSuffix(spelling.Lower(previous), ".")
		c.afterCue = transcript.IsHeading(cue) || isRegnalName(cue)
	}
	c.afterNumber = unicode.IsNumber(spelling.LastRune(previous)) && tokens[i-1].After() == ""
	if c.afterNumber {
		if at := strings.IndexFunc(previous, spelling.IsCurrency); at >= 0 && scale(spelling.Lower(text)) != "" {
			c.currency = spelling.FirstRune(previous[at:])
		}
	}
	if unicode.IsDigit(spelling.FirstRune(text)) {
		c.nearMonth = isMonth(previous) || isMonth(next)
	}
	c.beforeScale = strings.ContainsFunc(text, spelling.IsCurrency) && scale(spelling.Lower(next)) != ""
	return c
}

func allInCapitals(tokens []transcript.Token) bool {
	return len(tokens) > 1 && !slices.ContainsFunc(tokens, func(t transcript.Token) bool { return strings.ContainsFunc(t.Text(), unicode.IsLower) })
}

func isMonth(word string) bool {
	key := strings.TrimSuffix(spelling.Lower(word), ".")
	for _, month := range months {
		if len(key) >= 3 && strings.HasPrefix(month, key) {
			return true
		}
	}
	return false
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
