package languages

// Numbers whose reading runs over several words, or takes them in another order.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

// A passage is the words of a text, and their answers so far.
type passage struct {
	*reader
	words   []transcript.Token
	answers []pronounce.Answer
}

// joinPhrases adds the readings that run over several words.
func (r *reader) joinPhrases(words []transcript.Token, answers []pronounce.Answer) {
	p := passage{r, words, answers}
	for i := 0; i+1 < len(words); i++ {
		p.signFirst(i)
		number := asciiDigits(words[i].Text())
		if !unicode.IsDigit(spelling.FirstRune(number)) || words[i].After() != "" {
			continue
		}
		p.unitInside(i, number)
		p.counted(i, number)
		i += max(0, p.inThousands(i)-2)
	}
}

// offer puts pronunciations first, unless a dictionary has the word.
func (p passage) offer(i int, a pronounce.Answer) {
	if p.usersEntry(p.words[i].Text()) == nil {
		p.answers[i] = pronounce.Either(a, p.answers[i])
	}
}

// share offers phones for the words from i on. The first of them stands for the whole reading.
func (p passage) share(i int, words string, shares ...[]string) {
	for at, phones := range shares {
		p.offer(i+at, pronounce.Answer{Pronunciations: [][]string{phones}, Readings: []pronounce.Reading{{Words: words, Phones: phones}}})
		words = pronounce.Unsaid
	}
}

// signFirst reads "€ 5". The sign is said last, so it keeps only the number's first phone.
func (p passage) signFirst(i int) {
	unit := p.key(p.typed(p.words[i]))
	afterNumber := i > 0 && unicode.IsDigit(spelling.LastRune(p.words[i-1].Text()))
	endsPhrase := strings.ContainsAny(p.words[i].After(), ".,;:?!")
	if !strings.ContainsFunc(unit, spelling.IsCurrency) || strings.ContainsFunc(unit, unicode.IsDigit) || afterNumber || endsPhrase {
		return
	}
	sum := p.say(first(p.quantity(asciiDigits(p.words[i+1].Text()), unit), 8))
	for _, phones := range slices.Backward(sum.Pronunciations) {
		if len(phones) > 1 {
			p.share(i, sum.WordsOf(phones), phones[:1], phones[1:])
		}
	}
}

// unitInside reads "5,99 €" and "14:30 Uhr", whose unit is said between the two
// numbers. The second number then takes the unit's place.
func (p passage) unitInside(i int, number string) {
	at := strings.LastIndexAny(number, ".,:")
	if at < 0 || len(number)-at != len(".99") || strings.HasSuffix(number, "00") {
		return
	}
	next := p.words[i+1].Key()
	var names []string
	switch {
	case spelling.Every(next, spelling.IsCurrency):
		names = p.rules.Readings[next]
	case p.isSaidInside(next):
		names = []string{next}
	}
	whole := p.say(first(withNumber(names, first(p.cardinals(ungrouped(number[:at])), 2)), 4))
	if whole.Pronunciations != nil {
		p.offer(i, whole)
		p.offer(i+1, p.say(first(p.cardinals(number[at+1:]), 1)))
	}
}

// isSaidInside reports the word for hours, or the name of some money.
func (l *Language) isSaidInside(key string) bool {
	for _, sign := range []string{":", "€", "$", "£"} {
		if names := l.rules.Readings[sign]; len(key) > 2 && names != nil && l.key(names[0]) == key {
			return true
		}
	}
	return false
}

// counted reads a number and its counter where [readings] has the two together,
// as two words: "1人 = ひと り".
func (p passage) counted(i int, number string) {
	for _, reading := range slices.Backward(p.rules.Readings[number+p.words[i+1].Key()]) {
		if count, counter, ok := strings.Cut(reading, " "); ok {
			p.offer(i, p.say([]string{count}))
			p.offer(i+1, p.say([]string{counter}))
		}
	}
}

// inThousands reads "10 000", and returns how many words that is.
func (p passage) inThousands(i int) int {
	groups := thousands(p.words[i:])
	for at := range groups {
		words, shares := p.sayGroup(groups[at:])
		p.share(i+at, words, shares...)
	}
	return len(groups)
}

// thousands returns the groups of a number written with spaces, if words open with one.
func thousands(words []transcript.Token) []string {
	groups := []string{words[0].Text()}
	for i := 1; i < len(words) && words[i-1].After() == "" && words[i].Line == words[0].Line && 3*i < maxNumberDigits; i++ {
		if text := words[i].Text(); len(text) != 3 || !spelling.IsDigits(text) {
			break
		}
		groups = append(groups, words[i].Text())
	}
	if len(groups) == 1 || len(groups[0]) > 3 || !spelling.IsDigits(groups[0]) {
		return nil
	}
	return groups
}

// sayGroup returns the phones of the first group of a number, and of each 000
// that follows it. Those share the word for thousand or million.
func (r *reader) sayGroup(groups []string) (words string, shares [][]string) {
	alone := r.say(first(r.cardinals(groups[0]), 1)).Pronunciations
	scaled := r.say(first(r.cardinals(groups[0]+strings.Repeat("000", len(groups)-1)), 1))
	if groups[0] == "000" || alone == nil || scaled.Pronunciations == nil {
		return "", nil
	}
	zeros := 0
	for zeros+1 < len(groups) && groups[zeros+1] == "000" {
		zeros++
	}
	phones := scaled.Pronunciations[0]
	if zeros == 0 || len(phones) <= zeros {
		return scaled.WordsOf(phones), [][]string{phones}
	}
	own := min(len(alone[0]), len(phones)-zeros)
	shares = [][]string{phones[:own]}
	rest := phones[own:]
	for i := range zeros {
		shares = append(shares, rest[i*len(rest)/zeros:(i+1)*len(rest)/zeros])
	}
	return scaled.WordsOf(phones), shares
}
