package cli

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/model"
)

var languagesCommand = &cli.Command{
	Name:      "languages",
	Usage:     "list the built-in languages, or print the rules of one",
	UsageText: "taualign languages [CODE]",
	Description: `Examples:
  taualign languages
  taualign languages es > my.rules`,
	Flags:  []cli.Flag{jsonFlag},
	Action: action(0, 1, runLanguages),
}

func runLanguages(c *call) error {
	if len(c.args) == 1 {
		code, _ := languages.Match(c.args[0])
		if text, ok := languages.Source(code); ok {
			return c.writeText(text)
		}
		return usagef("%.40q has no built-in rules", c.args[0])
	} else if c.Bool("json") {
		return printJSON(model.Languages())
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Code\tLanguage\tRead by\tTried on\tPhone error\tRight text believed\tWrong text doubted")
	for _, l := range model.Languages() {
		fmt.Fprintln(w, strings.Join(l.Cells(), "\t"))
	}
	fmt.Fprintln(w, "\nPhone error is against held-out words of a dictionary, in broad phones without tones.")
	fmt.Fprintln(w, "For any other language, give --language und, ipa, a file of rules, or espeak:CODE.")
	return w.Flush()
}

var pronounceCommand = &cli.Command{
	Name:      "pronounce",
	Usage:     "print a dictionary for some words, to correct and give to --dict",
	UsageText: "taualign pronounce WORD...|TEXT|-",
	Description: `Examples:
  taualign pronounce --language de Eisschrank 1984
  taualign pronounce --language es talk.txt > talk.dict`,
	Flags:  []cli.Flag{languageFlag, modelFlag, dictFlag, encodingFlag, ipaFlag, jsonFlag},
	Action: action(1, math.MaxInt, runPronounce),
}

func runPronounce(c *call) error {
	m, options, err := c.load("")
	if err != nil {
		return err
	}
	text := annotation.Annotation{Text: strings.Join(c.args, "\n")}
	// A lone operand is a file if there is one of that name, or if it is named as one would be.
	if info, statErr := os.Stat(text.Text); text.Text == standardStream {
		text.Text, err = c.pipedText()
	} else if statErr == nil && !info.IsDir() || len(c.args) == 1 && strings.HasSuffix(text.Text, ".txt") {
		text, err = corpus.Utterance{TranscriptFile: text.Text, Encoding: options.Encoding}.Transcript(annotation.Words)
	}
	if err != nil {
		return err
	}
	text.Input = annotation.Words
	reading, err := m.Read(text, options)
	if err != nil {
		return err
	}
	for _, w := range reading.Warnings {
		c.notef("warning: %s", w.Message)
	}
	if reading.LanguageGuessed && len(reading.Warnings) == 0 {
		c.remarkLanguage("", reading.Language)
	}
	words := distinctWords(reading.Words)
	if c.Bool("json") {
		return printJSON(words)
	}
	w := bufio.NewWriter(os.Stdout)
	for _, word := range words {
		for _, phones := range word.Variants {
			printLine(w, "%s\t%s", word.Word, strings.Join(phones, " "))
		}
	}
	return w.Flush()
}

// distinctWords keeps each word once, with the variants of all its places.
func distinctWords(words []model.Pronunciation) (distinct []model.Pronunciation) {
	places := map[string]int{}
	for _, word := range words {
		key := spelling.Fold(word.Word)
		if at, seen := places[key]; seen {
			distinct[at].Variants = pronounce.Merge(slices.Clip(distinct[at].Variants), word.Variants)
			continue
		}
		places[key] = len(distinct)
		distinct = append(distinct, word)
	}
	return distinct
}
