package transcript

// The notation of conversation analysis: Jefferson's, and GAT's. It puts signs
// inside words, and speech inside the brackets that elsewhere hold notes, so a
// text is first judged as a whole.

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// judgedBytes is how much of a text tells its notation.
const judgedBytes = 16 << 10

// deliverySigns show length, pitch, voice and overlap.
const deliverySigns = ":↑↓^°º◦˚£@#*_[]<>⌈⌉⌊⌋"

var (
	// Other texts have any one of these, and hardly two.
	conversationSigns = sync.OnceValue(func() (signs []*regexp.Regexp) {
		for _, sign := range []string{
			`\pL::`, `\p{Ll}:\p{Ll}`, `[↑↓]\pL`, `(^|\s)[°º◦˚]\p{Ll}`, `(^|\s)[.·]hh`, `(?m)\S=[ \t]*$|(^|:[ \t]+)=\S`,
			`\((\.|-+|\d?\.\d)\)`, `\p{Ll}\(h\)`, `(^|\s)>\pL[^<>\n]*<(\s|$)`, `<<\pL+>`,
		} {
			signs = append(signs, regexp.MustCompile(sign))
		}
		return signs
	})
	// A turn that opens with a bracket, below another's that has one.
	overlapPair    = textfile.Pattern(`(?m)^[^:\n]{1,32}:[^\n]*\[([^\[\]\n]+)[^\[\n]*\n+[^:\n]{1,32}:[ \t=]*\[([^\[\]\n]+)`)
	stretchedVowel = textfile.Pattern(`(?i)[aeiouy]::|[↑↓⌈⌉⌊⌋]`)
)

func isConversation(text string) bool {
	text = text[:min(len(text), judgedBytes)]
	if !strings.ContainsAny(text, ":↑↓°º◦˚=(>") {
		return false
	}
	signs := 0
	for _, sign := range conversationSigns() {
		signs += count(sign.MatchString(text))
	}
	if signs > 1 || !strings.Contains(text, "[") {
		return signs > 1
	}
	paired := 0
	for _, pair := range overlapPair().FindAllStringSubmatch(text, -1) {
		paired += 2 * count(!isNote(pair[1]) && !isNote(pair[2]))
	}
	return 2*paired >= strings.Count(text, "[")
}

var bracketed = textfile.Pattern(`(\[\d?)([^\[\]]*?)(\d?\])`) // [2 and 2] number an overlap

// WithOverlaps returns timed turns in which the square brackets around
// overlapping speech, as in CORAAL, are markup. Elsewhere they hold notes, so at
// least half the turns that have any must run into another speaker's that does.
func WithOverlaps(turns []annotation.Turn) []annotation.Turn {
	const lookBack = 8 // turns
	marked := slices.Clone(turns)
	var found []int
	paired := map[int]bool{}
	for i, turn := range turns {
		var brackets []annotation.Token
		for _, at := range bracketed().FindAllStringSubmatchIndex(turn.Text, -1) {
			if !isNote(turn.Text[at[4]:at[5]]) {
				brackets = append(brackets, annotation.Token{From: at[2], To: at[3], Kind: annotation.Markup}, annotation.Token{From: at[6], To: at[7], Kind: annotation.Markup})
			}
		}
		if brackets == nil {
			continue
		}
		marked[i].Tokens = append(brackets, turn.Tokens...)
		for _, j := range found[max(0, len(found)-lookBack):] {
			if other := turns[j]; other.Speaker != turn.Speaker && other.End > turn.Start && other.Text != turn.Text {
				paired[i], paired[j] = true, true
			}
		}
		found = append(found, i)
	}
	if 2*len(paired) < len(found) {
		return turns
	}
	return marked
}

// isNote reports whether what stands in square brackets is plainly no speech.
func isNote(inside string) bool {
	words := noteWords(inside)
	return len(words) == 0 || noteKind(inside) != Sound || slices.ContainsFunc(words, isSoundWord)
}

// conversationNote corrects what [noteAt] took the start of rest for.
func conversationNote(rest string, kind Kind, size int) (Kind, int) {
	switch {
	case strings.HasPrefix(rest, "<<"): // <<whispering> of these words>
		return Comment, strings.IndexByte(rest[:min(len(rest), maxWrappedNoteBytes)], '>') + 1
	case size > 0 && (rest[0] == '[' || rest[0] == '<') && !isNote(rest[1:size-1]) && !strings.HasPrefix(rest[size:], ": "):
		return 0, 0
	}
	return kind, size
}

// markDelivery finds the breaths, and the words under their signs.
func markDelivery(tokens []Token, inConversation bool) {
	for i := range tokens {
		t := &tokens[i]
		if t.Kind != Word || t.cutOff || !inConversation && !hasDeliverySign(t.Text()) {
			continue
		}
		plain := strings.Map(func(r rune) rune {
			if strings.ContainsRune(deliverySigns, r) {
				return -1
			}
			return r
		}, strings.NewReplacer("(h)", "", "(hh)", "").Replace(t.Text()))
		switch {
		case strings.ContainsFunc(plain, unicode.IsDigit), plain == "&":
		case !strings.ContainsFunc(plain, spelling.IsWordRune): // the = that latches two turns
			t.Kind = Punctuation
			t.from, t.to = 0, 0
		case strings.Trim(plain, "hH") == "" && plain != "H":
			t.Kind = Sound
			if strings.ContainsRune(".·", spelling.LastRune(t.Before())) {
				t.takeBefore()
			}
		case plain != t.Text():
			t.plain = plain
		}
	}
}

// hasDeliverySign reports the signs that no spelling has.
func hasDeliverySign(word string) bool {
	return strings.ContainsAny(word, ":↑↓⌈⌉⌊⌋") && stretchedVowel().MatchString(word)
}
