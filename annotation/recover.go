package annotation

// The typed text of an alignment whose format does not hold it.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
)

// turnPauseSeconds is the pause that parts two turns of one speaker.
const turnPauseSeconds = 0.5

// RecoverText gives a linked alignment that has no places in a text, as a TextGrid has
// none, its Text and the From and To of its words, marks, sentences and lines.
//
// The text is typed, if that has all the words in order. Otherwise it is made of the
// labels of the sentences or lines that have their words, and of the other words' own.
// Several speakers then get Turns. A pause with a name, such as "sp", is left out.
func (a *Annotation) RecoverText(typed string) {
	tokens := slices.DeleteFunc(a.Level(WordTier), func(word *Interval) bool { return phone.IsSilence(strings.TrimSpace(word.Label)) })
	if len(tokens) == 0 || tokens[0].To > 0 {
		return
	}
	for _, mark := range a.Level(MarkTier) {
		// A tier of that name may be the user's own.
		if strings.ContainsAny(mark.Label[:1], "[<{(") {
			tokens = append(tokens, mark)
		}
	}
	slices.SortStableFunc(tokens, func(a, b *Interval) int { return cmp.Compare(a.Start, b.Start) })
	a.Text, a.Turns = typed, nil
	if !findLabels(tokens, typed, 0) {
		a.Text = a.typeOut(tokens)
	}
	for _, level := range []string{SentenceTier, LineTier} {
		bytes := map[int][2]int{}
		for _, token := range tokens {
			known, seen := bytes[*token.number(level)]
			if !seen {
				known[0] = token.From
			}
			bytes[*token.number(level)] = [2]int{min(known[0], token.From), max(known[1], token.To)}
		}
		for _, whole := range a.Level(level) {
			if own := bytes[*whole.number(level)]; oneLine(a.Text[own[0]:own[1]]) == oneLine(whole.Label) {
				whole.From, whole.To = own[0], own[1]
			}
		}
	}
}

// typeOut returns a text for words and marks, and gives them their places in it.
func (a *Annotation) typeOut(tokens []*Interval) string {
	hasSpeakers := slices.ContainsFunc(tokens, func(token *Interval) bool { return token.Speaker != tokens[0].Speaker })
	// A group is one speaker's sentence, line or stretch between pauses.
	var groups [][]*Interval
	latest := map[string]int{}
	for _, token := range tokens {
		at, seen := latest[token.Speaker]
		if seen {
			last := groups[at][len(groups[at])-1]
			isApart := hasSpeakers && token.Sentence+token.Line == 0 && token.Start-last.End >= turnPauseSeconds
			seen = !isApart && last.Sentence == token.Sentence && (token.Sentence > 0 || last.Line == token.Line)
		}
		if !seen {
			at, groups = len(groups), append(groups, nil)
		}
		latest[token.Speaker], groups[at] = at, append(groups[at], token)
	}
	sentences, lines := append([]Interval{{}}, a.Sentences()...), append([]Interval{{}}, a.Lines()...)
	var text strings.Builder
	for i, group := range groups {
		if i > 0 && (hasSpeakers || group[0].Line != groups[i-1][0].Line) {
			text.WriteByte('\n')
		} else if i > 0 {
			text.WriteByte(' ')
		}
		part := cmp.Or(sentences[group[0].Sentence].Label, lines[group[0].Line].Label)
		if !findLabels(group, part, text.Len()) {
			part = joinLabels(group, text.Len())
		}
		text.WriteString(part)
		if hasSpeakers {
			start, end := max(0, group[0].Start-turnPauseSeconds/2), min(a.Duration, group[len(group)-1].End+turnPauseSeconds/2)
			a.Turns = append(a.Turns, Turn{Speaker: group[0].Speaker, Text: part, Start: start, End: end})
		}
	}
	return text.String()
}

// joinLabels joins labels into a text that will lie at an offset.
func joinLabels(tokens []*Interval, offset int) string {
	labels := make([]string, len(tokens))
	for i, token := range tokens {
		labels[i] = oneField(token.Label)
		if token.Word == 0 {
			labels[i] = oneLine(token.Label)
		}
		token.Text, token.From, token.To = "", offset, offset+len(labels[i])
		offset = token.To + 1
	}
	return strings.Join(labels, " ")
}

// findLabels finds labels in order, with their punctuation, in a text that will lie at an offset.
func findLabels(tokens []*Interval, text string, offset int) bool {
	closes := func(r rune) bool { return unicode.IsPunct(r) && !unicode.In(r, unicode.Ps, unicode.Pi) }
	done := 0
	for _, token := range tokens {
		label := strings.TrimSpace(token.Label)
		from := findLabel(label, text, done)
		if from < 0 {
			return false
		}
		to := len(text) - len(strings.TrimLeftFunc(text[from+len(label):], closes))
		from = done + len(strings.TrimRightFunc(text[done:from], unicode.IsPunct))
		token.Text, token.From, token.To, done = text[from:to], offset+from, offset+to, to
	}
	return true
}

// findLabel returns the first byte from start on where a label stands and is not part of a longer word, or -1.
func findLabel(label, text string, start int) int {
	// Scripts without letter case include all those that have no spaces.
	runOn := func(left, right string) bool {
		return unicode.In(spelling.LastRune(left), unicode.Lu, unicode.Ll) && unicode.In(spelling.FirstRune(right), unicode.Lu, unicode.Ll)
	}
	for from, to := start, start+len(label); to <= len(text); from, to = from+1, to+1 {
		if strings.EqualFold(text[from:to], label) && !runOn(text[start:from], label) && !runOn(label, text[to:]) {
			return from
		}
	}
	return -1
}
