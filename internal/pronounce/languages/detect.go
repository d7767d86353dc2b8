package languages

// Telling that a text is not English, and what it is likely to be, from its
// script, its commonest words and its telltale spellings.
//
// On 1,030 transcripts of clips in 11 languages this named 93 % rightly, and the trigrams of
// abadojack/whatlanggo 74 %. Of 232 English ones, it called 1 foreign, and that library 29.

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

// signs has a line for each language: its code, and then common words, or parts
// of words with * for the rest. One that is not built in is there so as not to be
// taken for its neighbour.
//
//go:embed data/signs.txt
var signs string

const (
	sampleBytes  = 4000
	partWeight   = 0.6 // of a telltale spelling, against a whole word
	rareWeight   = 0.5 // of a word that English lacks, as evidence against it
	ownWeight    = 2.5 // of a common English word, as evidence for it
	sharedWeight = 0.7 // of one that the rival language has too
	closeShare   = 0.6 // of the likeliest language's score, that another needs to be named too
	// leastKnownScore is what a rival needs if English has every word.
	leastKnownScore = 4
)

// Likeliest returns up to three codes for the language of a text, the likeliest first, or none if
// it may well be English. One may not be built in, and und says only that it is not English.
// The words that the dictionaries have do not count.
func Likeliest(text string, dictionaries []*lexicon.Dictionary) []string {
	all := sampleWords(text)
	words := slices.DeleteFunc(slices.Clone(all), func(word string) bool {
		return slices.ContainsFunc(dictionaries, func(d *lexicon.Dictionary) bool { return d.Find(word) != nil })
	})
	english := evidence(rowOfSigns(English), words, nil)
	if len(words) == 0 || 4*len(words) < len(all) || 2*english > float64(len(words)) {
		return nil
	}
	unknown := map[string]bool{}
	unknowns, otherScript := 0, 0
	for _, word := range words {
		if !spelling.IsASCII(word) || lexicon.English().Find(strings.TrimSuffix(word, "'s")) == nil {
			unknown[word] = true
			unknowns++
		}
		if !strings.ContainsFunc(word, isLatin) {
			otherScript++
		}
	}
	ranked, scores := rank(all, unknown)
	code, score := ranked[0], scores[ranked[0]]
	rival := rowOfSigns(code)
	onlyEnglish := evidence(slices.DeleteFunc(rowOfSigns(English), func(word string) bool { return slices.Contains(rival, word) }), words, nil)
	inFavour := ownWeight*onlyEnglish + sharedWeight*(english-onlyEnglish)
	against := score + rareWeight*float64(unknowns)
	switch {
	case 2*otherScript >= len(words):
		if score == 0 {
			code = ""
		}
		if usual := byScriptAlone(all, code); usual != code {
			return []string{usual}
		}
	case score < 1 && (len(unknown) < 3 || 3*unknowns < 2*len(words) || onlyEnglish > 0):
		return nil
	case unknowns == 0 && score < leastKnownScore, against < 2 || against < inFavour+1 || 4*against < float64(len(words)):
		return nil
	case score < partWeight:
		return []string{Undetermined}
	}
	return slices.DeleteFunc(ranked[:3], func(rival string) bool { return scores[rival] < closeShare*score })
}

var bracketed = textfile.Pattern(`[[<{][^\]>}]*|&\w+;`)

// sampleWords returns the opening words of a text, but for those in brackets.
func sampleWords(text string) []string {
	if text = spelling.Fold(strings.ToValidUTF8(text[:min(len(text), sampleBytes)], "")); strings.ContainsAny(text, "[<{&") {
		text = bracketed().ReplaceAllString(text, " ")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return !spelling.IsWordRune(r) && r != '\'' })
	words = pronounce.Map(words, func(word string) string { return strings.Trim(word, "'") })
	return slices.DeleteFunc(words, func(word string) bool { return word == "" || strings.ContainsFunc(word, unicode.IsNumber) })
}

func rowOfSigns(code string) []string { return strings.Fields(lineAfter(signs, code+" ")) }

// lineAfter returns the rest of the line of a table that opens with a key.
func lineAfter(table, key string) string {
	rest, isFirst := strings.CutPrefix(table, key)
	if !isFirst {
		_, rest, _ = strings.Cut(table, "\n"+key)
	}
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// rank returns the codes of all languages but English, the likeliest first, and their scores.
func rank(words []string, notEnglish map[string]bool) (codes []string, scores map[string]float64) {
	scores, counted := map[string]float64{}, map[string]int{}
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { // a refrain must not decide
		counted[word]++
		return counted[word] > 2
	})
	for line := range strings.Lines(signs) {
		if row := strings.Fields(line); row[0] != English {
			codes = append(codes, row[0])
			scores[row[0]] = evidence(row[1:], words, notEnglish)
		}
	}
	slices.SortStableFunc(codes, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return codes, scores
}

// evidence counts the words that a language's signs fit. A word's spelling
// counts only if English lacks it.
func evidence(row, words []string, notEnglish map[string]bool) (score float64) {
	for _, sign := range row {
		for _, word := range words {
			if sign == word {
				score++
			} else if hasPart(word, sign) && notEnglish[word] {
				score += partWeight
			}
		}
	}
	return score
}

// hasPart reports whether a word fits a sign that has * for the rest of it.
func hasPart(word, sign string) bool {
	switch opens, ends := sign[len(sign)-1] == '*', sign[0] == '*'; {
	case opens && ends:
		return strings.Contains(word, sign[1:len(sign)-1])
	case opens:
		return strings.HasPrefix(word, sign[:len(sign)-1])
	default:
		return ends && strings.HasSuffix(word, sign[1:])
	}
}

// byScriptAlone names the language of a script that has only one built in, or
// whose text shows no signs of any. It is und if the script has none.
func byScriptAlone(words []string, bySigns string) string {
	counts := map[string]int{}
	usual := ""
	for _, letter := range strings.Join(words, "") {
		if code := languageOf(letter, sharedScripts, ownScripts); code != English {
			counts[code]++
			if counts[code] > counts[usual] {
				usual = code
			}
		}
	}
	signs := rowOfSigns(bySigns)
	switch {
	case usual == "zh" && counts["ja"] > 0:
		return "ja"
	case len(signs) > 0 && languageOf(spelling.FirstRune(strings.TrimPrefix(signs[0], "*")), sharedScripts, ownScripts) == usual:
		return bySigns
	}
	return cmp.Or(usual, Undetermined)
}
