package numbers

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Numbers whose reading runs over several words, or takes them in another order.

// A Passage is the words of a text, and their answers so far.
type Passage struct {
	*Reader
	Words   []transcript.Token
	Answers []pronounce.Answer
	// Key returns a word as the page spells it, with any sign that belongs to it.
	Key func(word transcript.Token) string
	// Say pronounces readings.
	Say func(readings []string) pronounce.Answer
	// Whole pronounces a number in characters and its counter as one word. It is nil where the two never change each other.
	Whole func(word string) [][]string
	// Users has the words that keep their pronunciations.
	Users pronounce.Dictionaries
}

// Join adds the readings that run over several words.
func (p Passage) Join() {
	for i := 0; i+1 < len(p.Words); i++ {
		if strings.ContainsFunc(p.Words[i].Text(), spelling.IsCurrency) || strings.ContainsFunc(p.Words[i].After(), spelling.IsCurrency) {
			p.moneyFirst(i)
		}
		if !unicode.IsDigit(spelling.FirstRune(p.Words[i].Text())) || p.Words[i].After() != "" {
			continue
		}
		p.unitInside(i)
		p.counted(i)
		groups, zero := p.groups(i, 3), "000"
		if len(groups) == 1 && p.page.Settings["unspaced"] != "" { // where some put a space between all characters
			groups, zero = p.groups(i, 1), "0"
		}
		for at := 0; len(groups) > 1 && at < len(groups); at++ {
			p.offerGroup(i+at, groups[at:], zero)
		}
		p.unitFirst(i, groups)
		if i += len(groups) - 1; len(groups) > 1 && i+1 < len(p.Words) {
			p.counted(i)
		}
	}
}

func (p Passage) key(i int) string { return ASCIIDigits(p.Key(p.Words[i])) }

// offer puts readings first, unless a dictionary has the word.
func (p Passage) offer(i int, a pronounce.Answer) {
	if !p.Users.Has(p.Words[i].Key()) {
		a.Pronunciations = pronounce.First(a.Pronunciations, pronounce.MaxPronunciations/2)
		p.Answers[i] = pronounce.Either(a, p.Answers[i])
	}
}

// share offers phones for the words from i on. The first of them stands for the whole reading.
func (p Passage) share(i int, words string, shares ...[]string) {
	for at, phones := range shares {
		p.offer(i+at, pronounce.Answer{Pronunciations: [][]string{phones}, Readings: []pronounce.Reading{{Words: words, Phones: phones}}})
		words = pronounce.Unsaid
	}
}

// moneyFirst reads "$2 billion" and "€ 5". The money is said last, so a sign alone keeps only the number's first phone.
func (p Passage) moneyFirst(i int) {
	key := p.key(i)
	currency := strings.TrimRight(key, spelling.Digits+".,")
	if currency != key {
		if scaled := p.scaled(p.key(i+1), currency); scaled != nil && p.Words[i].After() == "" {
			p.offer(i, p.Say(p.Varied(p.amount(key[len(currency):]))))
			p.offer(i+1, p.Say(scaled))
		}
		return
	}
	if i > 0 && unicode.IsDigit(spelling.LastRune(p.Words[i-1].Text())) || strings.ContainsAny(p.Words[i].After(), ".,;:?!") {
		return
	}
	sum := p.Say(first(p.quantity(p.key(i+1), currency), 8))
	for _, phones := range slices.Backward(pronounce.First(sum.Pronunciations, pronounce.MaxPronunciations/2)) {
		if len(phones) > 1 {
			p.share(i, sum.WordsOf(phones), phones[:1], phones[1:])
		}
	}
}

// unitInside reads "5,99 €" and "14:30 Uhr", whose unit may be said between the two
// numbers. The second number then takes the unit's place.
func (p Passage) unitInside(i int) {
	number, next := p.key(i), p.key(i+1)
	at := strings.LastIndexAny(number, ".,:")
	if at < 0 || len(number)-at != len(".99") || strings.HasSuffix(number, "00") {
		return
	}
	whole, cents := p.ungrouped(number[:at]), p.counting(number[at+1:])
	var names []string
	switch {
	case strings.ContainsFunc(next, spelling.IsCurrency):
		names = p.names(next, whole)
		cents = union(cents, phrase(optional(p.page.Readings["<and>"]), cents, p.names("<cents>", number[at+1:])))
	case p.isSaidInside(next):
		names = []string{next}
	}
	if sum := first(withNumber(names, first(p.Cardinals(whole), 2)), 4); sum != nil {
		p.offer(i, p.Say(sum))
		p.offer(i+1, p.Say(cents))
	}
}

// isSaidInside reports the word for hours, or the name of some money.
func (p Passage) isSaidInside(key string) bool {
	return len(key) > 2 && slices.ContainsFunc([]string{":", "€", "$", "£"}, func(sign string) bool {
		return slices.ContainsFunc(first(p.Alone(sign), 1), func(name string) bool { return spelling.Lower(name) == key })
	})
}

// counted reads a number and its counter as [readings] has the two together, "1人 = ひと り". In
// Japanese, it also reads them as the one word that they make when the number is written out.
func (p Passage) counted(i int) {
	for _, reading := range slices.Backward(p.page.Readings[p.key(i)+p.key(i+1)]) {
		if count, counter, ok := strings.Cut(reading, " "); ok {
			p.offer(i, p.Say([]string{count}))
			p.offer(i+1, p.Say([]string{counter}))
		}
	}
	count := p.counting(p.key(i))
	if p.Whole == nil || count == nil || !unicode.Is(unicode.Han, spelling.FirstRune(p.key(i+1))) {
		return
	}
	alone := [2][][]string{p.Answers[i].Pronunciations, p.Answers[i+1].Pronunciations}
	for _, phones := range slices.Backward(pronounce.First(p.Whole(count[0]+p.key(i+1)), 4)) {
		var heads [][]string
		for at := 1; at < len(phones); at++ {
			heads = append(heads, phones[:at])
		}
		if head := pronounce.Least(heads, func(head []string) int { return nearest(head, alone[0]) + nearest(phones[len(head):], alone[1]) }); head != nil {
			p.share(i, count[0], head)
			p.share(i+1, "", phones[len(head):])
		}
	}
}

// nearest returns the fewest edits that make phones one of some pronunciations.
func nearest(phones []string, pronunciations [][]string) int {
	return slices.Min(append(pronounce.Map(pronunciations, func(other []string) int { return match.Distance(phones, other) }), len(phones)))
}

// groups returns a number, or its groups of some size if spaces part it, as in "10 000".
func (p Passage) groups(i, size int) []string {
	groups := []string{p.key(i)}
	for next := i + 1; next < len(p.Words) && len(groups[0]) <= size && size*len(groups) < maxDigits; next++ {
		if key := p.key(next); len(key) != size || !spelling.IsDigits(groups[0]+key) || p.Words[next-1].After() != "" || p.Words[next].Line != p.Words[i].Line {
			break
		}
		groups = append(groups, p.key(next))
	}
	return groups
}

// unitFirst reads "25 %" where the unit is said before the number. The words take equal shares of the phones.
func (p Passage) unitFirst(i int, groups []string) {
	end := i + len(groups)
	if end == len(p.Words) {
		return
	}
	names := slices.DeleteFunc(p.names(p.key(end), ""), func(name string) bool { return !strings.HasSuffix(name, "_") })
	said := p.Say(first(withNumber(names, p.amount(strings.Join(groups, ""))), 1))
	if said.Pronunciations != nil && len(said.Pronunciations[0]) > len(groups) {
		p.share(i, said.Readings[0].Words, inShares(said.Pronunciations[0], len(groups)+1)...)
	}
}

func inShares(phones []string, count int) (shares [][]string) {
	for at := range count {
		shares = append(shares, phones[at*len(phones)/count:(at+1)*len(phones)/count])
	}
	return shares
}

// offerGroup reads the first group of a number. Each group of zeros that follows it shares the word for thousand or million.
func (p Passage) offerGroup(i int, groups []string, zero string) {
	alone := p.Say(p.counting(groups[0])).Pronunciations
	scaled := p.Say(first(p.Cardinals(groups[0]+strings.Repeat(zero, len(groups)-1)), 1))
	if groups[0] == zero || alone == nil || scaled.Pronunciations == nil {
		return
	}
	zeros := 0
	for zeros+1 < len(groups) && groups[zeros+1] == zero {
		zeros++
	}
	phones := scaled.Pronunciations[0]
	if zeros == 0 || len(phones) <= zeros || len(zero) == 1 { // in 1 0 5, the 0 is said
		p.share(i, scaled.WordsOf(phones), phones)
	}
	if zeros == 0 || len(phones) <= zeros {
		return
	}
	own := min(len(alone[0]), len(phones)-zeros)
	p.share(i, scaled.WordsOf(phones), append([][]string{phones[:own]}, inShares(phones[own:], zeros)...)...)
}
