package review

// The typed text, taken apart into a piece for each word, and put together from other pieces.

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
)

// piece is a word with its share of the text. Its core is the word and its punctuation. Its trail is all up to the
// next word or line: spaces, marks and what was not said. Its lead is what opens its line, such as a speaker's name.
type piece struct {
	interval
	lead, core, trail string
	turn              int // from 0
}

func (p piece) typed() string { return p.lead + p.core + p.trail }

func joined(pieces []piece) string { return strings.Join(mapped(pieces, piece.typed), "") }

func unitsOf(pieces []piece) []interval {
	return mapped(pieces, func(p piece) interval { return p.interval })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// asToken spells a label so that it is read as one word.
func asToken(label string) string { return strings.Join(strings.Fields(label), "_") }

func wordKey(label string) string {
	return strings.ToLower(strings.TrimFunc(asToken(label), unicode.IsPunct))
}

func isInText(p interval) bool { return p.To > 0 }

// turns returns a copy of the turns, or the whole text as one.
func (v *version) turns() []annotation.Turn {
	if len(v.Turns) == 0 {
		return []annotation.Turn{{Text: v.Text}}
	}
	return slices.Clone(v.Turns)
}

// pieces returns all speakers' words in the order of the text. The last of a turn ends with a line break.
func (v *version) pieces() []piece {
	words := slices.DeleteFunc(v.gathered(v.wordsOf), func(p interval) bool { return !isInText(p) })
	slices.SortStableFunc(words, func(a, b interval) int { return a.From - b.From })
	pieces, text, end := make([]piece, 0, len(words)), v.Text+"\n", 0
	for n, turn := range v.turns() {
		from := end
		end += len(turn.Text) + 1
		for ; len(words) > 0 && words[0].From < end; words = words[1:] {
			first, to := max(from, words[0].From), end
			last := min(max(first, words[0].To), end)
			if len(words) > 1 && words[1].From < end {
				to = max(last, words[1].From)
				if lineEnd := strings.LastIndexByte(text[last:to], '\n'); lineEnd >= 0 {
					to = last + lineEnd + 1
				}
			}
			pieces, from = append(pieces, piece{words[0], text[from:first], text[first:last], text[last:to], n}), to
		}
	}
	return pieces
}

// piecesOf returns a lane's text. That of a lane without words is its phones' labels.
func (v *version) piecesOf(l lane) []piece {
	if l.words < 0 {
		return mapped(only(v.phonesOf(l), labelled), func(p interval) piece { return piece{interval: p, core: asToken(p.Label), trail: " "} })
	}
	isOwn := v.isOf(l)
	return slices.DeleteFunc(v.pieces(), func(p piece) bool { return !isOwn(p) })
}

// isOf returns a test for the pieces of a lane. The tiers of a recording's only speaker have no name of theirs.
func (v *version) isOf(l lane) func(piece) bool {
	isAlone := len(v.lanes()) == 1
	return func(p piece) bool { return isAlone || p.Speaker == v.speakerOf(l) }
}

// within returns the positions of the pieces whose middles lie in a passage.
func (p passage) within(pieces []piece) (from, to int) {
	middle := func(i int) float64 { return (pieces[i].Start + pieces[i].End) / 2 }
	from = sort.Search(len(pieces), func(i int) bool { return middle(i) >= p.At })
	return from, max(from, sort.Search(len(pieces), func(i int) bool { return middle(i) > p.To }))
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
	if !ok {
		return v.Text
	}
	pieces := v.piecesOf(l)
	from, to := p.within(pieces)
	return strings.TrimSpace(joined(pieces[from:to]))
}

// retype gives a lane other words, and makes the text anew. Each goes where the word was whose From and turn it has.
func (v *version) retype(l lane, own []piece) {
	old, turns := v.pieces(), v.turns()
	pieces := append(slices.DeleteFunc(slices.Clone(old), v.isOf(l)), own...)
	slices.SortStableFunc(pieces, func(a, b piece) int { return a.From - b.From })
	hadWords := map[int]bool{}
	for _, p := range old {
		hadWords[p.turn] = true
	}
	rest, from := pieces, 0
	for n, turn := range turns {
		var text strings.Builder
		for ; len(rest) > 0 && rest[0].turn <= n; rest = rest[1:] {
			rest[0].From = from + text.Len() + len(rest[0].lead)
			rest[0].To = rest[0].From + len(rest[0].core)
			text.WriteString(rest[0].typed())
		}
		if now := strings.TrimSuffix(text.String(), "\n"); now != turn.Text && (now != "" || hadWords[n]) {
			turns[n].Text, turns[n].Tokens = now, nil
		}
		from += len(turns[n].Text) + 1
	}
	v.Text = (&annotation.Annotation{Turns: turns}).WholeText()
	v.Turns = turns[:len(v.Turns)]
	for _, l := range only(v.lanes(), func(l lane) bool { return l.words >= 0 }) {
		v.Tiers[l.words].Intervals = append(unitsOf(only(pieces, v.isOf(l))), slices.DeleteFunc(slices.Clone(v.wordsOf(l)), isInText)...)
		if slices.ContainsFunc(v.wordsOf(l), quiet) {
			arranged(v.wordsOf(l))
		}
	}
	for _, t := range v.allTiers() {
		if t.Level == annotation.SentenceTier || t.Level == annotation.LineTier {
			t.Intervals = retold(t.Intervals, old, pieces, links[t.Level])
		}
	}
}

// retold gives sentences or lines the text of the words that they have now, and drops those that have
// lost all. One that is not in the text, such as a translation, keeps its label.
func retold(wholes []interval, old, now []piece, link func(annotation.Place) int) (kept []interval) {
	byWhole := func(pieces []piece) map[int][]piece {
		groups := map[int][]piece{}
		for _, p := range pieces {
			groups[link(p.Place)] = append(groups[link(p.Place)], p)
		}
		return groups
	}
	had, has := byWhole(old), byWhole(now)
	for _, p := range wholes {
		own := has[link(p.Place)]
		if isInText(p) && len(own) > 0 {
			p.From, p.To = own[0].From, own[len(own)-1].To
		}
		if isInText(p) && joined(own) != joined(had[link(p.Place)]) {
			if len(own) == 0 {
				continue
			}
			label := oneLine(joined(own)[len(own[0].lead):])
			p.Label, p.Text = label, strings.Replace(p.Text, p.Label, label, 1)
		}
		kept = append(kept, p)
	}
	return kept
}
