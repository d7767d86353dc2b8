package lexicon

import (
	"slices"
	"strings"
	"unicode"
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

func contextOf(tokens []token, i int) context {
	var previous, next string
	if i > 0 {
		previous = tokens[i-1].text()
	}
	if i+1 < len(tokens) {
		next = tokens[i+1].text()
	}
	text := tokens[i].text()
	var c context
	if strings.Trim(text, "IVXLivx.") == "" && text != "L." && i > 0 && tokens[i-1].after() == "" {
		cue := strings.TrimSuffix(lower(previous), ".")
		c.afterCue = isHeading(cue) || isRegnalName(cue)
	}
	if c.afterNumber = unicode.IsNumber(lastRune(previous)) && tokens[i-1].after() == ""; c.afterNumber {
		if at := strings.IndexFunc(previous, isCurrency); at >= 0 && scale(lower(text)) != "" {
			c.currency = firstRune(previous[at:])
		}
	}
	if unicode.IsDigit(firstRune(text)) {
		c.nearMonth = isMonth(previous) || isMonth(next)
	}
	c.beforeScale = strings.ContainsFunc(text, isCurrency) && scale(lower(next)) != ""
	return c
}

func allInCapitals(tokens []token) bool {
	return len(tokens) > 1 && !slices.ContainsFunc(tokens, func(t token) bool { return strings.ContainsFunc(t.text(), unicode.IsLower) })
}

func isMonth(word string) bool {
	key := strings.TrimSuffix(lower(word), ".")
	for _, month := range months {
		if len(key) >= 3 && strings.HasPrefix(month, key) {
			return true
		}
	}
	return false
}

func isHeading(key string) bool {
	switch key {
	case "act", "article", "book", "canto", "ch", "chap", "chapter", "class", "episode", "grade", "lesson", "level",
		"mark", "part", "phase", "psalm", "scene", "section", "stage", "title", "type", "vol", "volume", "war":
		return true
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
