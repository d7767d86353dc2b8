package rules

// Applying the rules to a word. The cost is rules × symbols × variants.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce"
)

const (
	maxVariants = 16
	maxBranches = 4 * maxVariants // explored by one rule, before the likeliest are kept
	maxSymbols  = 400             // in a word, at any stage
)

// A variant is one reading of a word. Its cost counts the choices other than a
// rule's first.
type variant struct {
	tape tape
	cost int
}

// Pronounce returns a word's pronunciations, the likeliest first. It returns
// none if the word has a letter that no rule covers, or only silent ones.
func (r *Page) Pronounce(word string) [][]string {
	word = r.Lower(word)
	if listed := r.words[word]; listed != nil {
		return listed
	}
	letters, ok := r.knownLetters(word)
	if !ok || len(letters) > maxSymbols {
		return nil
	}
	var variants []variant
	for _, spelled := range rewrite(r.spelling, []variant{{tape: letters}}, slices.Clip) {
		variants = append(variants, r.sound(spelled)...)
	}
	return r.finish(variants)
}

// Listed returns the pronunciations that the [words] section gives a word.
func (r *Page) Listed(word string) [][]string { return r.words[r.Lower(word)] }

// Lists is a quicker Listed, for a word that is composed and in small letters.
func (r *Page) Lists(word string) bool { return r.words[word] != nil }

// Resound applies the [sounds] section alone, to pronunciations from elsewhere.
func (r *Page) Resound(pronunciations [][]string) [][]string {
	variants := make([]variant, len(pronunciations))
	for i, phones := range pronunciations {
		variants[i] = variant{phones, i}
	}
	return r.finish(variants)
}

func (r *Page) finish(variants []variant) (pronunciations [][]string) {
	variants = rewrite(r.sounds, likeliest(variants), r.attachDiacritics)
	for i := range variants {
		variants[i].tape = r.bare(variants[i].tape)
	}
	for _, v := range likeliest(variants) {
		if v.tape != nil {
			pronunciations = append(pronunciations, v.tape)
		}
	}
	return pronunciations
}

// bare drops what only rules need: marks, stress and lone diacritics.
func (r *Page) bare(t tape) (phones tape) {
	for _, symbol := range t {
		if !r.marks[symbol] && !isDiacritic(symbol) {
			phones = append(phones, strings.TrimLeft(symbol, stressMarks))
		}
	}
	return phones
}

// Lower returns a word as the rules spell it: composed, and in small letters.
func (r *Page) Lower(word string) string {
	word = norm.NFC.String(word)
	if r.alphabet['ı'] {
		return strings.ToLowerSpecial(unicode.TurkishCase, word)
	}
	return strings.ToLower(strings.ReplaceAll(word, "İ", "i"))
}

// Names reports whether a rule has this very character in its target.
func (r *Page) Names(character rune) bool { return r.alphabet[character] }

// Knows reports whether the rules read a character, or its base letter.
func (r *Page) Knows(letter rune) bool {
	letters, ok := r.knownLetters(r.Lower(string(letter)))
	return ok && len(letters) > 0
}

// knownLetters splits a word into the letters that the rules name. Any other
// letter is decomposed, and the accents and signs that no rule names are dropped.
func (r *Page) knownLetters(word string) (letters tape, ok bool) {
	for _, letter := range word {
		if r.alphabet[letter] {
			letters = append(letters, string(letter))
			continue
		}
		parts := []rune(norm.NFD.String(string(letter)))
		kept := parts[:1:1]
		for _, part := range parts[1:] {
			composed := []rune(norm.NFC.String(string(kept[0]) + string(part)))
			if len(composed) == 1 && r.alphabet[composed[0]] {
				kept[0] = composed[0]
			} else {
				kept = append(kept, part)
			}
		}
		for _, part := range kept {
			if r.alphabet[part] {
				letters = append(letters, string(part))
			} else if unicode.IsNumber(part) || unicode.IsLetter(part) && !unicode.Is(unicode.Lm, part) {
				return nil, false
			}
		}
	}
	return letters, true
}

// sound applies the [letters] section.
func (r *Page) sound(spelled variant) []variant {
	variants, t := []variant{{cost: spelled.cost}}, spelled.tape
	for at := 0; at < len(t); at++ {
		found := slices.IndexFunc(r.graphemes[t[at]], func(g grapheme) bool { return hasAt(t, at, g.letters) && g.rule.allows(t, at, at+len(g.letters)) })
		if found < 0 { // it has rules for other contexts only
			continue
		}
		g := r.graphemes[t[at]][found]
		var longer []variant
		for _, v := range variants {
			for choice, phones := range g.phones {
				longer = append(longer, variant{r.attachDiacritics(slices.Concat(v.tape, phones)), v.cost + choice})
			}
		}
		variants = likeliest(longer)
		at += len(g.letters) - 1
	}
	return variants
}

// rewrite applies rules in turn; tidy is called on whatever one has changed.
func rewrite(rules []*Rule, variants []variant, tidy func(tape) tape) []variant {
	for _, r := range rules {
		var next []variant
		for _, v := range variants {
			if r.once {
				next = r.applyOnce(next, v)
			} else {
				next = r.applyEverywhere(next, v)
			}
		}
		if !slices.EqualFunc(next, variants, isSame) {
			variants = likeliest(pronounce.Map(next, func(v variant) variant { return variant{tidy(v.tape), v.cost} }))
		}
	}
	return variants
}

func isSame(a, b variant) bool { return slices.Equal(a.tape, b.tape) }

func replace(t tape, m match, symbols tape) tape {
	return slices.Concat(t[:m.start], symbols, t[m.end:])
}

func (r *Rule) applyOnce(variants []variant, v variant) []variant {
	before := len(variants)
	for at := len(v.tape); at >= 0; at-- {
		if m, ok := r.matchAt(v.tape, at); ok {
			for choice, result := range r.results {
				variants = append(variants, variant{replace(v.tape, m, write(result, v.tape, m)), v.cost + choice})
			}
		}
	}
	if len(variants) == before {
		return append(variants, v)
	}
	return variants
}

// applyEverywhere goes through a word, each change being seen by the next.
func (r *Rule) applyEverywhere(variants []variant, v variant) []variant {
	type branch struct {
		variant
		at int
	}
	branches := []branch{{variant: v}}
	step := 1
	if r.backward {
		branches[0].at = len(v.tape)
		step = -1
	}
	for i := 0; i < len(branches); i++ {
		b := branches[i]
		for b.at >= 0 && b.at <= len(b.tape) && len(b.tape) <= maxSymbols {
			m, ok := r.matchAt(b.tape, b.at)
			if !ok {
				b.at += step
				continue
			}
			found := b
			for choice, result := range r.results {
				symbols := write(result, found.tape, m)
				next := branch{variant{replace(found.tape, m, symbols), found.cost + choice}, m.start + len(symbols)}
				if r.backward {
					next.at = m.start - 1
				} else if m.start == m.end {
					next.at++
				}
				if choice == 0 {
					b = next
				} else if len(branches) < maxBranches {
					branches = append(branches, next)
				}
			}
		}
		if len(b.tape) <= maxSymbols {
			variants = append(variants, b.variant)
		}
	}
	return variants
}

// likeliest sorts variants by cost, and drops repeats and those past the limit.
func likeliest(variants []variant) []variant {
	slices.SortStableFunc(variants, func(a, b variant) int { return cmp.Compare(a.cost, b.cost) })
	kept := variants[:0]
	for _, v := range variants {
		if len(kept) < maxVariants && !slices.ContainsFunc(kept, func(k variant) bool { return isSame(k, v) }) {
			kept = append(kept, v)
		}
	}
	return kept
}

// isDiacritic reports whether a symbol has no letter of its own: ː, ʲ, a tone.
func isDiacritic(symbol string) bool {
	return !strings.ContainsFunc(symbol, func(r rune) bool {
		return r < 0x2b0 || strings.ContainsRune(stressMarks, r) || !unicode.In(r, unicode.Mn, unicode.Lm, unicode.Sk)
	})
}

// attachDiacritics joins each lone diacritic to the phone before it, unless
// that has it already, or is a mark.
func (r *Page) attachDiacritics(t tape) tape {
	if !slices.ContainsFunc(t, isDiacritic) {
		return t
	}
	var joined tape
	for _, symbol := range t {
		last := len(joined) - 1
		if !isDiacritic(symbol) {
			joined = append(joined, symbol)
		} else if last >= 0 && !r.marks[joined[last]] && !strings.Contains(norm.NFD.String(joined[last]), symbol) {
			joined[last] = norm.NFC.String(joined[last] + symbol)
		}
	}
	return joined
}
