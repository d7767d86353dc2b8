package numbers

import (
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/spelling"
)

// CutRoman parts a word into the digits of the Roman numeral that it starts with, if any, and the rest.
func CutRoman(word string) (digits, rest string) {
	n := 0
	for _, symbols := range []string{"M??", "CDM", "XLC", "IVX"} {
		one, five, ten := symbols[:1], symbols[1:2], symbols[2:]
		forms := []string{"", one, one + one, one + one + one, one + five, five, five + one, five + one + one, five + one + one + one, one + ten}
		digit := 0
		for d, form := range forms {
			if strings.HasPrefix(word, form) && len(form) > len(forms[digit]) {
				digit = d
			}
		}
		n = 10*n + digit
		word = word[len(forms[digit]):]
	}
	if n == 0 {
		return "", word
	}
	return strconv.Itoa(n), word
}

// Roman reads XIV and XIXe, and of single letters I, V and X.
func (r *Reader) Roman(word string) []string {
	if !strings.ContainsRune("IVXLCDM", spelling.FirstRune(word)) {
		return nil
	}
	digits, rest := CutRoman(word)
	single, ending := len(word)-len(rest) == 1, strings.Trim(rest, ".-")
	switch {
	case single && (!strings.Contains("IVX", word[:1]) || ending != "" && ending != "er"), ending != "" && !r.MarksOrdinals(ending):
		return nil
	case rest != "":
		return union(r.Ordinals(digits), first(r.Cardinals(digits), 1))
	}
	return union(first(r.Cardinals(digits), 1), r.Ordinals(digits))
}
