package languages

// Pronunciations from the program espeak-ng, for a user who asks for it.

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/transcript"
)

type espeak struct {
	pronounce.Generic
	program, voice string
}

// workingVoices holds each espeak that has run, so that it is tried only once.
var workingVoices sync.Map

func openEspeak(voice string) (pronounce.Language, error) {
	if !regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,40}$`).MatchString(voice) {
		return nil, fmt.Errorf("%.40q is not a code of espeak-ng's; \"espeak-ng --voices\" lists them", voice)
	}
	program, err := exec.LookPath("espeak-ng")
	if err != nil {
		return nil, errors.New("espeak-ng is not on the PATH; install it, or choose a built-in language, und or a file of rules")
	}
	e := espeak{program: program, voice: voice}
	if _, tried := workingVoices.Load(e); !tried {
		if err := e.ask(nil, nil); err != nil {
			return nil, err
		}
		workingVoices.Store(e, true)
	}
	return e, nil
}

// Orthography parts Chinese, Japanese and Thai as the built-in languages do.
func (e espeak) Orthography(d pronounce.Dictionaries) transcript.Orthography {
	return builtIn(Undetermined).reader(d)
}

func (e espeak) Pronounce(words []transcript.Token, d pronounce.Dictionaries) ([]pronounce.Answer, error) {
	said := map[string][][]string{}
	err := e.ask(slices.Compact(slices.Sorted(slices.Values(slices.Concat(pronounce.Map(words, questionsFor)...)))), said)
	return pronounce.Map(words, func(word transcript.Token) pronounce.Answer {
		lists := pronounce.Map(questionsFor(word), func(question string) [][]string { return said[question] })
		return pronounce.Known(pronounce.FirstOf(d.Find(word.Key()), pronounce.Merge(nil, lists...)))
	}), err
}

// carrier follows a word of one letter, which alone would be read as the letter's name.
const carrier = " ta"

const maxEspeakLetters = 150

func questionsFor(word transcript.Token) []string {
	// Two brackets would open the program's own notation for phones.
	text := strings.TrimRight(strings.NewReplacer("[", "", "]", "").Replace(spelling.Plain(word.Text())), ".")
	switch letters := []rune(text); {
	case len(letters) > maxEspeakLetters:
		return nil
	case len(letters) == 1 && unicode.In(letters[0], unicode.Lu, unicode.Ll):
		return []string{strings.ToLower(text) + carrier, text}
	}
	return []string{text}
}

// ask notes the phones of each word. The program prints a line for each
// clause, so if a word made two, the words are asked for again in halves.
func (e espeak) ask(words []string, said map[string][][]string) error {
	var complaint bytes.Buffer
	command := exec.Command(e.program, "-q", "-b", "1", "--ipa", "--sep=_", "-v", e.voice)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(words, "\n")+"\n"), &complaint
	output, err := command.Output()
	lines := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
	switch {
	case err != nil:
		return fmt.Errorf("espeak-ng failed with the language %s (%w): %.200s; \"espeak-ng --voices\" lists its languages",
			e.voice, err, strings.TrimRight(complaint.String(), ".\n"))
	case len(words) <= 1:
		lines = []string{string(output)}
	case len(lines) != len(words):
		return errors.Join(e.ask(words[:len(words)/2], said), e.ask(words[len(words)/2:], said))
	}
	for i, word := range words {
		if strings.HasSuffix(word, carrier) {
			lines[i], _, _ = strings.Cut(strings.TrimSpace(lines[i]), " ")
		}
		if phones := espeakPhones(lines[i]); phones != nil {
			said[word] = [][]string{phones}
		}
	}
	return nil
}

// espeakPhones reads a line of the program's IPA, which also has stress, tones
// as digits, changes of language in brackets, and a few signs of its own.
func espeakPhones(line string) (phones []string) {
	for symbol := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '_' || unicode.IsSpace(r) }) {
		if symbol[0] == '(' {
			continue
		}
		symbol = strings.ReplaceAll(symbol, "??", "ə") // it has no IPA for a few vowels, as in German "durch"
		if vowel, toned := strings.CutSuffix(symbol, "ɜ"); toned && strings.Trim(vowel, "ˈˌ") != "" {
			symbol = vowel // it writes tone 3 as that vowel
		}
		symbol = phone.Plain(strings.Map(func(r rune) rune {
			if r <= unicode.MaxASCII && !unicode.IsLetter(r) && r != ':' {
				return -1
			}
			return unicode.ToLower(r)
		}, symbol), phone.IPA)
		phones = append(phones, phone.Split(symbol)...)
	}
	return phones
}
