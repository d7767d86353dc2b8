package languages

// Roman numerals.

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/text/spelling"
)

var typedRoman = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(M{0,2}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))(\.|-?[a-zè]{0,3})$`)
})

// roman reads XIV and XIXe.
func (r *reader) roman(word string, c context) []string {
	if c.amongCapitals || !strings.ContainsRune("IVXLCDM", spelling.FirstRune(word)) {
		return nil
	}
	if len(word) > 1 && !strings.ContainsRune("IVXLCDM.", rune(word[1])) && word[1:] != "er" {
		return nil
	}
	parts := typedRoman().FindStringSubmatch(word)
	if parts == nil || len(parts[1]) == 1 && !strings.Contains("IVX", parts[1]) {
		return nil
	}
	if ending := strings.Trim(parts[2], ".-"); ending != "" && (len(parts[1]) == 1 && ending != "er" || !r.marksOrdinals(ending)) {
		return nil
	}
	values := map[rune]int{'I': 1, 'V': 5, 'X': 10, 'L': 50, 'C': 100, 'D': 500, 'M': 1000}
	total, previous := 0, 0
	for _, numeral := range parts[1] {
		total += values[numeral]
		if previous < values[numeral] {
			total -= 2 * previous
		}
		previous = values[numeral]
	}
	digits := strconv.Itoa(total)
	if parts[2] != "" {
		return pronounce.Union(r.ordinals(digits), first(r.cardinals(digits), 1))
	}
	return pronounce.Union(first(r.cardinals(digits), 1), r.ordinals(digits))
}

// isPlainlyRoman tells XIV from a numeral that is more often a word or an acronym: I, DI, CD.
func isPlainlyRoman(numeral string) bool {
	return len(numeral)-len(strings.TrimLeft(numeral, "IVX")) > 1
}
