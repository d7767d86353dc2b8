package transcript

// Joining turns into one text, and finding the way back to them.

import (
	"cmp"
	"html"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/taualign/taualign/annotation"
)

// source is what a transcript knows of its turns. Offsets are in its Text, unless they are "typed".
type source struct {
	stretches []stretch
	cuts      []cut
	optional  [][2]int
}

// A stretch of the text lies in one turn and one language, and lasts until the next.
type stretch struct {
	start, turn       int
	speaker, language string
}

// A cut says that by an offset, so many bytes of markup had been left out in all.
type cut struct {
	at, total int
	isEntity  bool // it belongs to the character before it
}

func join(turns []annotation.Turn) *Transcript {
	t := new(Transcript)
	var text []byte
	left := 0
	for n, turn := range turns {
		if n > 0 {
			text = append(text, '\n')
		}
		own := stretch{len(text), n, turn.Speaker, turn.Language}
		t.stretches = append(t.stretches, own)
		typed, copied := len(text)+left, 0
		for _, markup := range markupOf(turn) {
			text = append(text, turn.Text[copied:max(copied, markup.From)]...)
			character := characterOf(turn.Text[max(copied, markup.From):max(copied, markup.To)])
			text, copied = append(text, character...), max(copied, markup.To)
			left = typed + copied - len(text)
			t.cuts = append(t.cuts, cut{len(text), left, character != ""})
		}
		text = append(text, turn.Text[copied:]...)
		for _, token := range turn.Tokens {
			if token.Kind == annotation.Markup || !fits(token, turn) {
				continue
			}
			from, to := t.offset(typed+token.From), t.offset(typed+token.To)
			if token.Kind == annotation.Optional {
				t.optional = append(t.optional, [2]int{from, to})
			}
			if token.Language != "" && from >= own.start {
				own.start = to
				t.stretches = append(t.stretches, stretch{from, n, turn.Speaker, token.Language}, own)
			}
		}
	}
	t.Text = string(text)
	return t
}

func fits(token annotation.Token, turn annotation.Turn) bool {
	return 0 <= token.From && token.From < token.To && token.To <= len(turn.Text)
}

// markupOf returns what a turn's format calls markup, the styling of subtitles and HTML's entities, in order.
func markupOf(turn annotation.Turn) []annotation.Token {
	markup := slices.DeleteFunc(slices.Clone(turn.Tokens), func(t annotation.Token) bool { return t.Kind != annotation.Markup || !fits(t, turn) })
	for i := 0; i < len(turn.Text); i++ {
		found := ""
		switch rest := turn.Text[i:]; rest[0] {
		case '<', '{':
			found = rest[:noteSize(rest)]
		case '&':
			found = rest[:strings.IndexByte(rest[:min(len(rest), maxEntityBytes)], ';')+1]
		}
		if found != "" && (isMarkup(found) || characterOf(found) != "") {
			markup = append(markup, annotation.Token{From: i, To: i + len(found)})
		}
	}
	slices.SortFunc(markup, func(a, b annotation.Token) int { return cmp.Compare(a.From, b.From) })
	return markup
}

const maxEntityBytes = 12

// characterOf returns what an entity such as &nbsp; stands for, and "" for other text.
func characterOf(entity string) string {
	if character := html.UnescapeString(entity); len(character) < len(entity) && utf8.RuneCountInString(character) == 1 {
		return character
	}
	return ""
}

// typedEnd is typedOffset for the end of a token, which markup after it is no part of.
func (s source) typedEnd(end int) int {
	if i := sort.Search(len(s.cuts), func(i int) bool { return s.cuts[i].at >= end }); i < len(s.cuts) && s.cuts[i].at == end && s.cuts[i].isEntity {
		return end + s.cuts[i].total
	}
	return s.typedOffset(end-1) + 1
}

// typedOffset returns where a byte of the text stands in the turns' whole text.
func (s source) typedOffset(offset int) int {
	if i := sort.Search(len(s.cuts), func(i int) bool { return s.cuts[i].at > offset }); i > 0 {
		return offset + s.cuts[i-1].total
	}
	return offset
}

// offset is the inverse of typedOffset.
func (s source) offset(typed int) int {
	return sort.Search(typed, func(offset int) bool { return s.typedOffset(offset) >= typed })
}

func (s source) stretchAt(offset int) int {
	return sort.Search(len(s.stretches), func(i int) bool { return s.stretches[i].start > offset }) - 1
}

// TurnOf returns the index of a token's turn.
func (s source) TurnOf(t Token) int { return s.stretches[s.stretchAt(t.Start)].turn }

// LanguageOf returns a token's language, or "" if that is the document's.
func (s source) LanguageOf(t Token) string { return s.stretches[s.stretchAt(t.Start+t.from)].language }

// nameSpeakers gives each token its turn's speaker, or else that of the last label.
func (t *Transcript) nameSpeakers() {
	labelled := ""
	for i := range t.Tokens {
		token := &t.Tokens[i]
		if token.Kind == Label {
			labelled = strings.TrimSpace(token.Text())
		}
		token.Speaker = cmp.Or(t.stretches[t.stretchAt(token.Start)].speaker, labelled)
	}
}

// Speakers returns those who say something, in the order in which they first do.
func (t *Transcript) Speakers() (speakers []string) {
	seen := map[string]bool{}
	for _, token := range t.Tokens {
		if token.isSpeech() && !seen[token.Speaker] {
			seen[token.Speaker] = true
			speakers = append(speakers, token.Speaker)
		}
	}
	return speakers
}

// Only makes asides of all that the other speakers say, as the labels that are likely have it.
func (t *Transcript) Only(speaker string) *Transcript {
	own, _ := t.Settle(func(o *Offer) bool { return o.aside.Kind == Label && !o.Presumed() })
	for i := range own.Tokens {
		if token := &own.Tokens[i]; token.Speaker != speaker && token.Kind != Label {
			token.Kind, token.Offer = Layout, nil
		}
	}
	return own
}
