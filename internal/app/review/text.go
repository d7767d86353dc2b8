package review

// The typed text under a lane: showing a passage of it, and putting another in its place.

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/match"
)

// token is a word as typed, with all that follows it up to the next: spaces, marks and what was not said.
type token struct {
	Text  string  `json:"text"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	// from and to are its bytes in the document's text. The last before another turn has a line break more.
	from, to int
	units    []interval
}

// bytesOf is a stretch of a text.
type bytesOf struct{ from, to int }

func wordKey(label string) string {
	return strings.ToLower(strings.TrimFunc(asToken(label), unicode.IsPunct))
}

// asToken spells a label so that it is read as one word.
func asToken(label string) string { return strings.Join(strings.Fields(label), "_") }

func isInText(p interval) bool { return p.To > 0 }

// turnBytes returns where each turn lies in the text.
func (v *version) turnBytes() (turns []bytesOf) {
	from := 0
	for _, turn := range v.Turns {
		turns, from = append(turns, bytesOf{from, from + len(turn.Text)}), from+len(turn.Text)+1
	}
	return turns
}

// tokens returns a lane's text. That of a lane without words is its phones' labels.
func (v *version) tokens(l lane) (tokens []token) {
	if l.words < 0 {
		for _, p := range only(v.phonesOf(l), labelled) {
			p.From, p.To = 0, len(asToken(p.Label))
			tokens = append(tokens, token{Text: asToken(p.Label) + " ", Start: p.Start, End: p.End, units: []interval{p}})
		}
		return tokens
	}
	// No token reaches over another speaker's word, or into another turn.
	others := []bytesOf{{0, 0}, {len(v.Text), len(v.Text)}}
	for _, turn := range v.turnBytes() {
		others = append(others, bytesOf{turn.to, turn.to + 1})
	}
	for _, other := range v.lanes() {
		for _, word := range v.wordsOf(other) {
			if other != l && isInText(word) {
				others = append(others, bytesOf{word.From, word.To})
			}
		}
	}
	slices.SortStableFunc(others, func(a, b bytesOf) int { return a.from - b.from })
	words := only(v.wordsOf(l), isInText)
	slices.SortStableFunc(words, byPlace)
	for i := 0; i < len(words); {
		first := i
		for i == first || i < len(words) && words[i].From < words[i-1].To {
			i++
		}
		t := token{Start: words[first].Start, End: words[i-1].End, from: words[first].From, to: words[i-1].To, units: words[first:i]}
		next := sort.Search(len(others)-1, func(k int) bool { return others[k].from >= t.to })
		if before := min(others[next-1].to, t.from); len(tokens) == 0 || tokens[len(tokens)-1].to != t.from {
			t.from = before + 1 + strings.LastIndexByte(v.Text[before:t.from], '\n')
		}
		if i < len(words) && words[i].From < others[next].from {
			t.to = words[i].From
			t.Text = v.Text[t.from:t.to]
		} else {
			rest, _, _ := strings.Cut(v.Text[t.to:min(max(t.to, others[next].from), len(v.Text))], "\n")
			t.to += len(rest)
			t.Text = v.Text[t.from:t.to] + "\n"
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// within returns the positions of the tokens whose middles lie in a passage.
func (p passage) within(tokens []token) (from, to int) {
	middle := func(i int) float64 { return (tokens[i].Start + tokens[i].End) / 2 }
	from = sort.Search(len(tokens), func(i int) bool { return middle(i) >= p.At })
	return from, max(from, sort.Search(len(tokens), func(i int) bool { return middle(i) > p.To }))
}

func joined(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.Text)
	}
	return text.String()
}

// laneFor returns a passage's lane. If there is only one, it does not matter how the tiers lay when it was typed.
func (v *version) laneFor(p passage) (lane, bool) {
	if lanes := v.lanes(); len(lanes) == 1 {
		return lanes[0], true
	}
	return v.laneOf(p.Tier)
}

// textOf returns what a passage says in this version.
func (v *version) textOf(p passage) string {
	l, ok := v.laneFor(p)
	if !ok || p.Tier < 0 && v.Text != "" {
		return v.Text
	}
	tokens := v.tokens(l)
	from, to := p.within(tokens)
	return strings.TrimSpace(joined(tokens[from:to]))
}

// retype puts a text in the place of tokens[from:to], turn by turn, and moves all
// that lies after them. It returns the way from the text's bytes to the document's.
func (v *version) retype(tokens []token, from, to int, text string) (place func(interval) interval) {
	var runs []bytesOf
	for _, t := range tokens[from:to] {
		if last := len(runs) - 1; last >= 0 && runs[last].to == t.from {
			runs[last].to = t.to
		} else {
			runs = append(runs, bytesOf{t.from, t.to})
		}
	}
	if from == to && from > 0 {
		runs = []bytesOf{{tokens[from-1].to, tokens[from-1].to}}
	} else if from == to {
		runs = []bytesOf{{tokens[0].from, tokens[0].from}}
	}
	parts, shifts, grown := partsFor(v.Text, runs, text), make([]int, len(runs)), 0
	for i, run := range runs {
		run = bytesOf{run.from + grown, run.to + grown}
		old, lead, part := v.Text[run.from:run.to], "", strings.TrimRightFunc(text[parts[i].from:parts[i].to], unicode.IsSpace)
		trail := old[len(strings.TrimRightFunc(old, unicode.IsSpace)):]
		if from == to && (run.from == 0 || unicode.IsSpace(rune(v.Text[run.from-1]))) {
			trail = " "
		} else if from == to {
			lead = " "
		}
		v.splice(run, lead+part+trail)
		shifts[i], grown = run.from+len(lead)-parts[i].from, grown+len(lead+part+trail)-len(old)
	}
	return func(p interval) interval {
		i := sort.Search(len(parts)-1, func(i int) bool { return parts[i].to > p.From })
		p.From, p.To = p.From+shifts[i], min(p.To, parts[i].to)+shifts[i]
		return p
	}
}

// partsFor shares a text's lines among the runs of an old one. A new line goes with the line before it.
func partsFor(old string, runs []bytesOf, text string) []bytesOf {
	var oldLines []string
	var runOf []int
	for i, run := range runs {
		for line := range strings.SplitSeq(strings.TrimSpace(old[run.from:run.to]), "\n") {
			oldLines, runOf = append(oldLines, strings.TrimSpace(line)), append(runOf, i)
		}
	}
	lines, parts, run := strings.SplitAfter(text, "\n"), make([]bytesOf, len(runs)), 0
	costs := match.Costs{Gap: 1, Near: func(i int) int { return i * len(oldLines) / len(lines) }, Pair: func(i, j int) int {
		if strings.TrimSpace(lines[i]) == oldLines[j] {
			return 0
		}
		return 1
	}}
	for i, partner := range match.Partners(len(lines), len(oldLines), costs) {
		if partner >= 0 {
			run = runOf[partner]
		}
		parts[run].to += len(lines[i])
	}
	for i := 1; i < len(parts); i++ {
		parts[i] = bytesOf{parts[i-1].to, parts[i-1].to + parts[i].to}
	}
	return parts
}

// splice replaces bytes of the text that lie in one turn. What lay in them is the caller's to place anew.
func (v *version) splice(old bytesOf, text string) {
	for i, turn := range v.turnBytes() {
		if turn.from <= old.from && old.to <= turn.to {
			v.Turns = slices.Clone(v.Turns)
			v.Turns[i].Text, v.Turns[i].Tokens = v.Text[turn.from:old.from]+text+v.Text[old.to:turn.to], nil
		}
	}
	v.Text = v.Text[:old.from] + text + v.Text[old.to:]
	grown := len(text) - (old.to - old.from)
	for _, t := range v.allTiers() {
		if grown == 0 || !slices.ContainsFunc(t.Intervals, isInText) {
			continue
		}
		t.Intervals = slices.Clone(t.Intervals)
		for i := range t.Intervals {
			if p := &t.Intervals[i]; p.From >= old.to && isInText(*p) {
				p.From, p.To = p.From+grown, p.To+grown
			} else if p.To >= old.to && p.To > old.from {
				p.To = max(p.From, p.To+grown)
			}
		}
	}
}

// retell gives the sentences and lines that had some words the text of the words and marks that they have
// now. One that is not in the text, such as a translation, keeps its label.
func (v *version) retell(l lane, had []interval) {
	parts := only(slices.Concat(v.wordsOf(l), v.levelOf(l, annotation.MarkTier)), isInText)
	for _, t := range v.allTiers() {
		if t.Level != annotation.SentenceTier && t.Level != annotation.LineTier {
			continue
		}
		link, now := links[t.Level], map[int]bytesOf{}
		for _, p := range had {
			now[link(p.Place)] = bytesOf{len(v.Text), 0}
		}
		for _, p := range parts {
			if b, ok := now[link(p.Place)]; ok {
				now[link(p.Place)] = bytesOf{min(b.from, p.From), max(b.to, p.To)}
			}
		}
		var retold []interval
		for _, p := range t.Intervals {
			if b, ok := now[link(p.Place)]; ok && isInText(p) && b.to == 0 {
				continue
			} else if ok && isInText(p) {
				label := strings.Join(strings.Fields(v.Text[b.from:b.to]), " ")
				p.Label, p.Text, p.From, p.To = label, strings.Replace(p.Text, p.Label, label, 1), b.from, b.to
			}
			retold = append(retold, p)
		}
		t.Intervals = retold
	}
}
