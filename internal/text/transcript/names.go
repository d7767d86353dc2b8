package transcript

// What a speaker's name may look like.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	maxNameWords      = 3
	maxLooseNameWords = 6

	headingWords = " act article book canto ch chap chapter class episode grade lesson level mark part phase psalm scene section stage title type vol volume war "
)

// isName reports one that little else looks like: Ann, Mr. O'Neil, Jan van Dijk.
func isName(name string) bool {
	return isLooseName(name) && unicode.IsLetter(spelling.FirstRune(name)) && !strings.ContainsAny(name, ",/@&|") &&
		len(nameWords(name)) <= maxNameWords &&
		!slices.ContainsFunc(nameWords(name)[1:], func(word string) bool { return unicode.IsLower(spelling.FirstRune(word)) })
}

// isLooseName reports what people call themselves in a meeting: "Lee, Ann", "bob's phone", "2".
func isLooseName(name string) bool {
	if len(name) > maxLabelBytes || !spelling.IsWordRune(spelling.FirstRune(name)) {
		return false
	}
	words := strings.Fields(name)
	return len(words) > 0 && len(words) <= maxLooseNameWords && !among(" said says asked replied ", words[len(words)-1]) &&
		spelling.Every(name, func(r rune) bool {
			return spelling.IsWordRune(r) || spelling.IsBlank(r) || spelling.IsApostrophe(r) || strings.ContainsRune("._-#,/@&|", r)
		})
}

// nameWords leaves out the particles between the others.
func nameWords(name string) []string {
	words := strings.Fields(name)
	for i := len(words) - 2; i > 0; i-- {
		if among(" al bin da de del della den der di dos du el la le ten ter van von ", words[i]) {
			words = slices.Delete(words, i, i+1)
		}
	}
	return words
}

// isCapitalised reports that no word after the first is all in small letters, and that some has a capital.
func isCapitalised(name string) bool {
	isSmall := func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsLower) && !strings.ContainsFunc(word, unicode.IsUpper)
	}
	return strings.ContainsFunc(name, unicode.IsUpper) && !slices.ContainsFunc(nameWords(name)[1:], isSmall)
}

// withoutRemark takes "(to Bob)" or "(she/her)" off a name.
func withoutRemark(name string) string {
	if open := strings.IndexAny(name, "(["); open > 0 && strings.ContainsRune(")]", spelling.LastRune(name)) {
		return strings.TrimRightFunc(name[:open], isLeadIn)
	}
	return name
}

// isFullName tells a name from a small word, and from CHAPTER ONE, which is read aloud.
func isFullName(name string) bool {
	return (isName(name) || isLooseName(name) && isCapitalised(name)) && !unicode.IsLower(spelling.FirstRune(name)) && !isHeadingLabel(name)
}

var role = textfile.Pattern(`^(?:(?:speaker|spk|interviewe[re]|participant|narrator|respondent|moderator|sprecher(?:in)?|locuteur|hablante|orador|spreker|спикер|说话人|話者|화자)(?:\PL|$)|` +
	`(?:unknown|unidentified|male|female)\PL.*speaker\PL*$|s\d+$)`)

// isRole reports the names that transcription services give: Speaker 1, SPEAKER_00, S2.
func isRole(name string) bool { return isName(name) && role().MatchString(spelling.Lower(name)) }

// isNumberedRole reports Speaker 1 and Speaker B, and not Speaker Pelosi.
func isNumberedRole(name string) bool {
	return isRole(name) && (unicode.IsDigit(spelling.LastRune(name)) || len(name) > 2 && name[len(name)-2] == ' ')
}

func isHeadingLabel(name string) bool {
	first, _, numbered := strings.Cut(name, " ")
	return numbered && first != "Mark" && IsHeading(strings.TrimSuffix(spelling.Lower(first), "."))
}

// IsHeading reports a folded word that a number follows, as in "Chapter IV".
func IsHeading(key string) bool { return among(headingWords, key) }
