// CHAT, of CHILDES and TalkBank. A line opens with @ for a header, * for a
// speaker's utterance or % for a note on it, and a tab continues the line above.
// An utterance's codes become the plain marks that any transcript may have.

package annotation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/textfile"
)

// maxRepeats is the most that [x N] may ask for.
const maxRepeats = 100

var (
	opensAsCHAT = opens(`^@(UTF8|Begin|PID|Font|Window|Languages|Participants)\b|^\*[A-Z0-9]{1,7}:\t`)

	// Package textfile has put • for the control character around the times.
	chatBullet = textfile.Pattern(`•[^•]*•`)
	chatTimes  = textfile.Pattern(`(\d{1,10})_(\d{1,10})-?•$`)
	chatToken  = textfile.Pattern(`\[[^\]]*\]|[<>]|\+[<"^,+./!?=]+|[^\s<>\[]+`)
	chatCode   = textfile.Pattern(`\[[^\]]*\]`)
	chatPause  = textfile.Pattern(`^\((\.+|[\d:]*\.?\d*)\)$`)
	chatSwitch = textfile.Pattern(`@s\b(?::(\w+))?`)
	// What a word's spelling has that is not said: its kind, its part of speech,
	// sounds left out, and a stutter.
	chatUnsaid = textfile.Pattern(`[@$].*|\([^)]*\)|↫[^↫]*↫|[⌈⌉⌊⌋]\d?`)
)

func readCHAT(text string, _ Options) (recordings, error) {
	var turns []Turn
	languages, size := []string{"", ""}, 0
	for _, row := range chatLines(text) {
		number, line := row.Line, strings.Join(row.Cells, " ")
		name, content, found := strings.Cut(line, ":")
		switch {
		case name == "@Languages" && found:
			languages = append(strings.Fields(strings.ReplaceAll(content, ",", " ")), "", "")
		case line[0] == '@' || line[0] == '%':
		case line[0] != '*' || !found || len(strings.Fields(name)) > 1:
			return nil, atLine(number, "%.40q opens with neither @, %% nor a speaker such as *MOT:; put a tab before a line that carries on", line)
		default:
			turn, err := chatTurn(name[1:], content, languages[0], languages[1])
			size += len(turn.Text)
			if err != nil {
				return nil, atLine(number, "%w", err)
			} else if size > maxTextBytes {
				return nil, textfile.TooLarge(maxTextBytes)
			} else if turn.Text != "" {
				turns = append(turns, turn)
			}
		}
	}
	a := fromPartlyTimedTurns(turns)
	a.Language = languageCode(languages[0])
	return one(a, nil)
}

// chatLines returns each line with those that continue it, a cell for each.
func chatLines(text string) (rows []textfile.Row) {
	for n, line := range strings.Split(text, "\n") {
		if said := strings.TrimSpace(line); said != "" && len(rows) > 0 && unicode.IsSpace(rune(line[0])) {
			rows[len(rows)-1].Cells = append(rows[len(rows)-1].Cells, said)
		} else if said != "" {
			rows = append(rows, textfile.Row{Line: n + 1, Cells: []string{said}})
		}
	}
	return rows
}

// chatTurn reads an utterance of a file with a first and perhaps a second language.
func chatTurn(speaker, content, first, second string) (Turn, error) {
	turn := Turn{Speaker: speaker}
	for _, bullet := range chatBullet().FindAllString(content, -1) {
		if times := chatTimes().FindStringSubmatch(bullet); times != nil {
			start, _ := strconv.ParseFloat(times[1], 64)
			end, _ := strconv.ParseFloat(times[2], 64)
			if turn.End == 0 {
				turn.Start = start / 1000
			}
			turn.End = end / 1000
		}
	}
	// A bullet times what is before it, so words after the last leave the end open.
	tail := chatCode().ReplaceAllString(content[strings.LastIndex(content, "•")+1:], "")
	if turn.End <= turn.Start || strings.ContainsFunc(tail, unicode.IsLetter) {
		turn.Start, turn.End = 0, 0
	}
	var words []Turn // each with its language
	var opened []int // where each open <group> began
	scope := 0       // where the word or group began that a code would apply to
	for _, token := range chatToken().FindAllString(oneLine(chatBullet().ReplaceAllString(content, " ")), -1) {
		count, repeats := strings.CutPrefix(token, "[x ")
		switch {
		case token == "<":
			opened = append(opened, len(words))
		case token == ">" && len(opened) > 0:
			scope, opened = opened[len(opened)-1], opened[:len(opened)-1]
		case strings.HasPrefix(token, "[- "):
			if code := strings.Trim(token, "[- ]"); code != first {
				turn.Language, second = languageCode(code), first
			}
		case repeats:
			n, err := strconv.Atoi(strings.Trim(count, " ]"))
			if err != nil || n < 1 || n > maxRepeats || n*(len(words)-scope) > maxRepeats*maxRepeats {
				return Turn{}, fmt.Errorf("%.40s is not a repetition of 1 to %d times", token, maxRepeats)
			}
			words = append(words, slices.Repeat(words[scope:], n-1)...)
			scope = len(words)
		case token[0] != '[' && token != ">":
			scope = len(words)
			word := Turn{Text: chatWord(token)}
			if named := chatSwitch().FindStringSubmatch(token); named != nil { // word@s is in the other language
				word.Language = languageCode(cmp.Or(named[1], second))
			}
			if word.Text != "" {
				words = append(words, word)
			}
		}
	}
	if said := joined(words, " "); strings.ContainsFunc(said.Text, unicode.IsLetter) || strings.ContainsFunc(said.Text, unicode.IsDigit) {
		turn.Text, turn.Tokens = said.Text, said.Tokens
	}
	return turn, nil
}

// joined makes one text of several. Each keeps its language, as tokens.
func joined(parts []Turn, separator string) (whole Turn) {
	var text strings.Builder
	for i, part := range parts {
		if i > 0 && !strings.ContainsAny(part.Text[:1], ".,?!;") {
			text.WriteString(separator)
		}
		offset, reached := text.Len(), 0
		text.WriteString(part.Text)
		for _, token := range append(slices.Clip(part.Tokens), Token{From: len(part.Text)}) {
			if part.Language != "" && token.From > reached {
				whole.Tokens = append(whole.Tokens, Token{From: offset + reached, To: offset + token.From, Language: part.Language})
			}
			if reached = token.To; token.To > token.From {
				whole.Tokens = append(whole.Tokens, Token{From: offset + token.From, To: offset + token.To, Language: token.Language})
			}
		}
	}
	whole.Text = text.String()
	return whole
}

// chatWord returns what a token has that is said, or that ends or parts a sentence.
func chatWord(token string) string {
	kind, rest := token[:min(2, len(token))], token[min(2, len(token)):]
	switch {
	case !strings.ContainsFunc(token, func(r rune) bool { return r < 'a' || r > 'z' }) && !isAmong(token, "www xx yy"):
		return token
	case chatPause().MatchString(token):
		return "(.)"
	case token == "„" || token == "‡":
		return ","
	case token[0] == '+' && strings.HasSuffix(token, "..."):
		return "..."
	case token[0] == '+': // it links two utterances, or ends one
		if last := token[len(token)-1:]; strings.Contains(".?!", last) {
			return last
		}
		return ""
	case token[0] == '0', kind == "&{", kind == "&}": // a word left out; the edges of a long event
		return ""
	case kind == "&=", kind == "&*": // an event; another speaker's word
		return "[" + strings.NewReplacer(":", " ", "_", " ").Replace(rest) + "]"
	case strings.HasSuffix(token, "@u"), token[0] == '&' && strings.ContainsFunc(token, isPhoneticLetter): // in IPA, which no spelling reads
		return "((" + strings.TrimRight(strings.TrimLeft(chatSpelling(token), "-"), ".,?!") + "))"
	case strings.HasSuffix(token, "@k"): // letters, said one by one
		return strings.Join(strings.Split(strings.ToUpper(chatSpelling(token)), ""), " ")
	case kind == "&+":
		return chatSpelling(rest) + "-"
	case kind == "&-", kind == "&~":
		return chatSpelling(rest)
	case token[0] == '&' && !slices.Contains([]string{"uh", "um", "ah", "eh", "er", "hm", "mm"}, token[1:]):
		return chatSpelling(token[1:]) + "-" // older files spell a fragment so
	case token == "www", token == "xx", token == "yy":
		return "[" + token + "]"
	}
	return chatSpelling(token)
}

func isPhoneticLetter(r rune) bool { return 'ɐ' <= r && r <= 'ʯ' }

func chatSpelling(word string) string {
	isGreek := strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLower(r) && unicode.Is(unicode.Greek, r) })
	closing := word[len(strings.TrimRight(word, ".,?!")):]
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '+':
			return '-'
		case r == '_':
			return ' '
		case strings.ContainsRune(":^&#~ˈˌ·⁇⁎⁑°¤§▁▔◉☺♋⤆⤇‹›〔〕", r) || r >= '←' && r <= '⋿' || !isGreek && (r == 'Ἡ' || r == 'Ϋ'): // length, stress, pitch and voice
			return -1
		}
		return r
	}, chatUnsaid().ReplaceAllString(strings.TrimSuffix(word, closing), ""))) + closing
}

const (
	// leastWordSeconds is what a gap must have for each word that it is to hold.
	leastWordSeconds = 0.15
	// mostWordSeconds is allowed for each word after the last time.
	mostWordSeconds = 2
)

// fromPartlyTimedTurns uses the times if three in four turns have them.
func fromPartlyTimedTurns(turns []Turn) *Annotation {
	if untimed := slices.DeleteFunc(slices.Clone(turns), isTimed); 4*len(untimed) > len(turns) {
		for i := range turns {
			turns[i].Start, turns[i].End = 0, 0
		}
		return &Annotation{Turns: turns}
	}
	var placed []Turn
	for len(turns) > 0 {
		next := 0
		for next < len(turns) && !isTimed(turns[next]) {
			next++
		}
		placed = placeInGap(placed, turns[:next], turns[next:])
		end := min(next+1, len(turns))
		placed, turns = append(placed, turns[next:end]...), turns[end:]
	}
	return fromTurns(placed)
}

// placeInGap adds untimed turns to those before. Each speaker's have the whole gap
// up to those after. If that is too short, they were said within a neighbour's
// time: they join one by the same speaker, or else overlap both.
func placeInGap(before, untimed, after []Turn) []Turn {
	words, bySpeaker := 0, map[string][]Turn{}
	for _, turn := range untimed {
		words += len(strings.Fields(turn.Text))
		bySpeaker[turn.Speaker] = append(bySpeaker[turn.Speaker], turn)
	}
	previous := &Turn{}
	if len(before) > 0 {
		previous = &before[len(before)-1]
	}
	start := previous.End
	next := &Turn{Start: start + mostWordSeconds*float64(words+1)}
	if len(after) > 0 {
		next = &after[0]
	}
	end := next.Start
	var added []Turn
	for _, speaker := range slices.Sorted(maps.Keys(bySpeaker)) {
		turn := func(start, end float64, parts ...[]Turn) Turn {
			whole := joined(slices.Concat(parts...), "\n")
			whole.Speaker, whole.Start, whole.End = speaker, start, end
			return whole
		}
		switch own := bySpeaker[speaker]; {
		case end-start >= leastWordSeconds*float64(words):
			added = append(added, turn(start, end, own))
		case next.Speaker == speaker:
			*next = turn(min(start, next.Start), next.End, own, []Turn{*next})
		case previous.Speaker == speaker:
			*previous = turn(previous.Start, max(end, previous.End), []Turn{*previous}, own)
		default:
			added = append(added, turn(min(previous.Start, next.Start), max(start, next.End), own))
		}
	}
	return append(before, added...)
}
