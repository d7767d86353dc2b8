package transcript

// What a transcriber's marks stand for.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
)

// The words of notes, with a space at each end. Those for sounds take the endings in isSoundWord.
const (
	placeholderWords = " inaudible unintelligible unclear indistinct indiscernible incomprehensible indecipherable" +
		" unintel unk oov spn xx xxx yyy crosstalk cross-talk overlapping foreign redacted bleep bleeped cutoff mumbles mumbling" +
		" unverständlich unv ininteligible incompréhensible incomprensibile inaudível onverstaanbaar неразборчиво нрзб 听不清 聞き取れず "
	soundWords = " laugh laughter chuckle giggle snicker sigh cough sneeze sniff sniffle snort gasp groan grunt moan yawn sob cry" +
		" cries scream breath breathe inhale exhale throat swallow gulp hiccup hum humming sobbing whistle whisper stammer stutter" +
		" overlap scoff smack lipsmack tsk noise applause applaud cheer clapping music beep" +
		" ruido ruído tos bruit geräusch geräusche rumore geluid шум risa risas ríe ríen suspira suspiro tose aplausos risos rire rires rit soupir soupire toux tousse applaudissements musique música" +
		" lacht lachen gelächter seufzt hustet räuspert räuspern applaus musik ride risate gelach zucht śmiech smích skratt naurua" +
		" смех смеётся смеется вздыхает кашель аплодисменты 笑 笑声 笑い 掌声 拍手 咳 웃음 박수 "
	pauseWords   = " pause pauses silence sil sp sl pausa пауза "
	mannerWords  = " again twice times once piano guitar dramatic upbeat gentle tense distant heavy playing plays continues chatter all both audience crowd background clears clearing deep long short soft loud light nervous lip speech language and sich de fondo fond fundo "
	secondWords  = " s sec secs second seconds "
	commentWords = " sic ph phonetic sp? emphasis speaker_turn blank_audio "
)

func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func isSoundWord(word string) bool {
	for _, ending := range [...]string{"", "s", "ing"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && (among(soundWords, stem) || ending == "ing" && among(soundWords, stem+"e")) {
			return true
		}
	}
	return false
}

func noteWords(inside string) []string {
	return strings.FieldsFunc(spelling.Fold(inside), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
}

// describe tells a note by its words, and reports whether all of them are such as notes have.
func describe(inside string) (kind Kind, typical bool) {
	words := noteWords(inside)
	if len(words) == 2 && among(" speaking speaks ", words[0]) && unicode.IsUpper(spelling.FirstRune(inside[strings.LastIndexByte(inside, ' ')+1:])) {
		return Placeholder, true // speaking French
	}
	kind, typical = Word, true
	for _, word := range words {
		switch {
		case among(placeholderWords, word):
			kind = Placeholder
		case isSoundWord(word) && kind != Placeholder:
			kind = Sound
		case among(pauseWords, word) && kind == Word:
			kind = Pause
		case !among(mannerWords, word) && !among(secondWords, word) && !strings.HasSuffix(word, "ly") && !isSoundWord(word):
			typical = false
		}
	}
	return kind, typical && kind != Word
}

// noteKind tells what a note in square, angle or curly brackets stands for.
func noteKind(inside string) Kind {
	inside = strings.TrimSpace(inside)
	key := spelling.Lower(inside)
	switch kind, typical := describe(inside); {
	case isStamp(inside):
		return Time
	case len(key) > len(cutOffNote) && strings.HasPrefix(key, cutOffNote):
		return Word
	case isTimedPause(inside) && !strings.HasPrefix(inside, ".."): // [...] is for what was left out
		return Pause
	case kind == Placeholder, strings.Trim(inside, "?") == "" && inside != "":
		return Placeholder
	case among(commentWords, key), spelling.IsDigits(key), key == "!", strings.HasPrefix(key, "/"):
		return Comment
	case typical:
		return kind
	}
	return Sound
}

// roundNote returns the length of a note in round brackets, or 0 if they hold words that may be said.
func roundNote(before, note, inside, after string) (kind Kind, size int) {
	opensLine := before == "" || isLineBreak(spelling.LastRune(strings.TrimRight(before[max(0, len(before)-4):], " -")))
	trimmed := strings.TrimSpace(inside)
	switch kind, typical := describe(inside); {
	case isStamp(inside) && (opensLine || inside[0] == '0' || strings.Count(inside, ":") > 1 || strings.ContainsRune(":\n", spelling.FirstRune(after))):
		return Time, len(note)
	case strings.HasPrefix(inside, "(") && strings.HasSuffix(inside, ")"):
		if kind == Word {
			kind = Placeholder // ((a best guess))
		}
		return kind, len(note)
	case isTimedPause(trimmed), trimmed != "" && strings.Trim(trimmed, "-·") == "":
		return Pause, len(note)
	case strings.Contains(inside, meantMark) && !strings.Contains(inside, " "):
		return Word, len(note)
	case trimmed == "?", trimmed == "sic", trimmed == "ph", trimmed == "sp?", trimmed == "phonetic", isNumberedRole(trimmed):
		return Comment, len(note)
	case strings.Trim(trimmed, "?") == "" && inside != "":
		return Placeholder, len(note)
	case typical:
		return kind, len(note)
	}
	return 0, 0
}

// isTimedPause reports ., ..., 0.5, .5, 1:05.2, 2s and 3 sec.
func isTimedPause(inside string) bool {
	unit := strings.TrimLeft(inside, spelling.Digits+".,:")
	number := strings.TrimSuffix(inside, unit)
	if unit != "" {
		return unicode.IsDigit(spelling.LastRune(number)) && len(number) <= 3 && among(secondWords, strings.TrimSpace(unit))
	}
	whole, places, decimal := strings.Cut(strings.Replace(number, ",", ".", 1), ".")
	return decimal && (len(whole) <= 2 || strings.Contains(whole, ":")) && len(places) <= 2 && (spelling.IsDigits(places) || strings.Trim(places, ".") == "")
}

// markPlaceholders finds the marks that have no brackets: xxx, ???, &=laughs and *laughs*.
func markPlaceholders(tokens []Token) {
	for i := range tokens {
		t := &tokens[i]
		switch text := t.Text(); {
		case t.Kind == Punctuation && (strings.HasPrefix(t.raw, "???") || strings.HasPrefix(t.raw, "/??/") || strings.HasPrefix(t.raw, "___")):
			t.Kind = Placeholder
			t.from, t.to = 0, len(t.raw)-len(strings.TrimLeft(t.raw, "/?_"))
		case t.Kind == Punctuation && strings.ContainsAny(t.raw, "♪♫♬") && isWordlessLine(tokens, i):
			t.Kind = Sound
			t.from, t.to = 0, len(t.raw)
		case t.Kind != Word:
		case len(text) >= 3 && (strings.Trim(text, "xX") == "" || strings.Trim(text, "yY") == ""):
			if i == 0 || !IsHeading(strings.TrimSuffix(tokens[i-1].Key(), ".")) { // Chapter XXX
				t.Kind = Placeholder
			}
		case strings.HasSuffix(t.Before(), "&="):
			t.Kind = Sound
			t.from -= len("&=")
		case strings.HasSuffix(t.Before(), "/") && strings.HasPrefix(t.After(), "/") && (strings.HasPrefix(text, "RD-") || among(placeholderWords, t.Key())):
			t.Kind = Placeholder // CORAAL's /unintelligible/, and its /RD-NAME-2/ for what was redacted
			t.from--
			t.to++
		case strings.HasSuffix(t.Before(), "*") && strings.HasPrefix(t.After(), "*"):
			if kind, typical := describe(text); typical {
				t.Kind = kind
				t.from--
				t.to++
			}
		}
	}
}

// isWordlessLine reports that token i opens a line of a few signs.
func isWordlessLine(tokens []Token, i int) bool {
	const mostSigns = 8
	line := tokens[i].Line
	rest := tokens[i:min(len(tokens), i+mostSigns)]
	return (i == 0 || tokens[i-1].Line < line) && !slices.ContainsFunc(rest, func(t Token) bool { return t.Line == line && t.Kind != Punctuation })
}

// DefineMarks makes a mark of each word that, with the signs around it, has an entry: (throat), %hes, ++noise++.
func (t *Transcript) DefineMarks(has func(key string) bool) {
	for i := range t.Tokens {
		token := &t.Tokens[i]
		if token.Kind != Word || token.cutOff || token.from == 0 {
			continue
		}
		const prose = `"“”«»'‘’.,;:!?…`
		from := len(token.raw) - len(strings.TrimLeft(token.raw, prose))
		ends := []int{len(token.raw), max(token.to, len(strings.TrimRight(token.raw, prose)))}
		if at := slices.IndexFunc(ends, func(to int) bool { return from < token.from && has(spelling.Fold(token.raw[from:to])) }); at >= 0 {
			token.Kind, token.Offer = Sound, nil
			token.from, token.to = from, ends[at]
		}
	}
}
