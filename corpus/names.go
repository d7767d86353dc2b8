// What a file's name says, and how names become IDs.

package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/textfile"
)

func extensionOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

// stemOf drops the extension, twice for a converted copy such as SA1.WAV.wav
// and for a transcript named after the whole of its audio's name, a.wav.txt.
func stemOf(name string) string {
	if stem, found := libriTTSStem(name); found {
		return stem
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	switch inner := extensionOf(stem); inner {
	case ".wav", ".sph", ".flac", ".mp3":
		return stem[:len(stem)-len(inner)]
	}
	return stem
}

func baseStem(name string) string { return stemOf(filepath.Base(name)) }

// fold maps the names that some file system takes for the same to one string.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// documentWords name a file that describes a corpus if they are in its name, and documentNames if they are all its letters.
var (
	documentWords = strings.Fields("readme license licence licenses licences copying copyright changelog citation")
	documentNames = strings.Fields("readme notice notes authors credits changes todo version update info about metadata requirements " +
		"speakers speakerinfo spkrinfo chapters books prompts phones words log oovsfound mdsums shasums checksums")
)

// isDocument reports whether a text file's name, or its folder's, says that it describes the corpus.
func isDocument(folder, name string) bool {
	words := strings.FieldsFunc(strings.ToLower(stemOf(name)), func(r rune) bool { return !unicode.IsLetter(r) })
	return hasAny(strings.Split(strings.ToLower(folder), "/"), "doc", "docs", "documentation") || hasAny(words, documentWords...) ||
		slices.Contains(documentNames, strings.Join(words, "")) || dictionaryRank(name) >= 0
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// dictionaryRank orders the names of pronouncing dictionaries, and is -1 for others.
func dictionaryRank(name string) int {
	name = strings.ToLower(name)
	exact := []string{"dictionary.txt", "lexicon.txt", "dict.txt", "lexiconp.txt", "dictionary", "lexicon"}
	if rank := slices.Index(exact, name); rank >= 0 {
		return rank
	}
	for _, suffix := range []string{".dict", ".lexicon", ".lex", ".dic", "-lexicon.txt", "_lexicon.txt", "-dictionary.txt", "_dictionary.txt"} {
		if strings.HasSuffix(name, suffix) {
			return len(exact)
		}
	}
	return -1
}

var (
	unsafeInName = textfile.Pattern(`[\p{Cc}<>:"|?*]`)
	deviceName   = textfile.Pattern(`(?i)^(con|prn|aux|nul|conin\$|conout\$|com\d|lpt\d) *(\.|$)`) // to Windows, in any folder
)

// safeID turns a name from a manifest into a relative path that stays inside
// any folder and that every file system takes.
func safeID(name string) string {
	var parts []string
	for part := range strings.FieldsFuncSeq(unsafeInName().ReplaceAllString(name, "_"), func(r rune) bool { return r == '/' || r == '\\' }) {
		if part = strings.Trim(part, ". "); part != "" {
			parts = append(parts, deviceName().ReplaceAllString(part, "_$0"))
		}
	}
	return cmp.Or(strings.Join(parts, "/"), "_")
}

// sortAndSeparate sorts utterances by ID, and changes the IDs that would share
// an output file: a.wav and a.flac keep their extensions, and after that the
// second of A and a becomes a~2.
func sortAndSeparate(utterances []Utterance) {
	byID := func(a, b Utterance) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.Audio, b.Audio), cmp.Compare(a.Start, b.Start))
	}
	slices.SortStableFunc(utterances, byID)
	taken := make(map[string]bool, len(utterances))
	for first, end := 0, 0; first < len(utterances); first = end {
		mixed := false
		for end = first; end < len(utterances) && utterances[end].ID == utterances[first].ID; end++ {
			mixed = mixed || filepath.Ext(utterances[end].Audio) != filepath.Ext(utterances[first].Audio)
		}
		for i := first; i < end; i++ {
			if mixed {
				utterances[i].ID += "." + safeID(filepath.Ext(utterances[i].Audio))
			}
			taken[fold(utterances[i].ID)] = true
		}
	}
	copies := make(map[string]int, len(utterances))
	for i, u := range utterances {
		key := fold(u.ID)
		for copies[key]++; copies[key] > 1; copies[key]++ {
			if id := fmt.Sprintf("%s~%d", u.ID, copies[key]); !taken[fold(id)] {
				utterances[i].ID, taken[fold(id)] = id, true
				break
			}
		}
	}
	slices.SortStableFunc(utterances, byID)
}
