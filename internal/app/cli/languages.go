package cli

import (
	"bufio"
	"fmt"
	"io"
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
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/model"
)

func languageFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "language", Aliases: []string{"l"}, DefaultText: "the model's, or the text's likeliest", TakesFile: true,
		Usage: "read text in the language `CODE`: es, pt-BR, und for any, ipa, a file of rules, or espeak:CODE",
	}
}

func (p *flagParser) language(name string) (string, error) {
	_, err := languages.OpenEncoded(name, p.c.String("encoding"))
	return name, err
}

// languageStamp changes when the language does, or the file of its rules.
func languageStamp(o model.Options) string {
	choice, _ := languages.OpenEncoded(o.Language, o.Encoding)
	return choice.Code + choice.Rules
}

func languagesCommand() *cli.Command {
	return &cli.Command{
		Name:      "languages",
		Usage:     "list the built-in languages, and how well each is known to work",
		UsageText: "taualign languages [CODE] [--json]",
		Description: `With a code, it prints that language's rules, as a start for your own.

Examples:
  taualign languages
  taualign languages es > my.rules`,
		Flags:  []cli.Flag{jsonFlag()},
		Action: withOperands(0, 1, runLanguages),
	}
}

func runLanguages(c *cli.Context, args []string) error {
	switch {
	case len(args) == 1:
		code, _ := languages.Match(args[0])
		text, ok := languages.Source(code)
		if !ok {
			return usagef(c, "%.40q has no built-in rules", args[0])
		}
		_, err := io.WriteString(c.App.Writer, text)
		return err
	case c.Bool("json"):
		return writeJSON(c.App.Writer, model.Languages())
	}
	w := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "Code\tLanguage\tRead by\tTried on\tPhone error\tRight text believed\tWrong text doubted")
	for _, l := range model.Languages() {
		fmt.Fprintln(w, strings.Join(l.Cells(), "\t"))
	}
	fmt.Fprint(w, `
Phone error is against held-out words of a dictionary, in broad phones without tones.
For any other language, give --language und, ipa, a file of rules, or espeak:CODE.
`)
	return w.Flush()
}

func pronounceCommand() *cli.Command {
	return &cli.Command{
		Name:      "pronounce",
		Usage:     "print a dictionary for some words, to check and correct",
		UsageText: "taualign pronounce WORD...|TEXT|- [OPTIONS]",
		Description: `Prints each different word with the pronunciations that align would try, the
likeliest first. Correct the lines that are wrong, and give the file to --dict.

Examples:
  taualign pronounce --language de Eisschrank 1984
  taualign pronounce --language es talk.txt > talk.dict`,
		Flags: []cli.Flag{
			languageFlag(), modelFlag(), dictionariesFlag(), encodingFlag(), switchFlag("ipa", "spell English in IPA instead of ARPAbet"), jsonFlag(),
		},
		Action: withOperands(1, math.MaxInt, runPronounce),
	}
}

func runPronounce(c *cli.Context, args []string) error {
	p := &flagParser{c: c}
	options := model.Options{Language: parsed(p, "language", p.language), Encoding: c.String("encoding"), IPA: c.Bool("ipa")}
	if p.err != nil {
		return p.err
	}
	m, err := loadModel(c, c.StringSlice("dict"), &options)
	if err != nil {
		return err
	}
	text, err := textToPronounce(c, args)
	if err != nil {
		return err
	}
	text.Input = annotation.Words
	reading, err := m.Read(text, options)
	if err != nil {
		return err
	}
	for _, w := range reading.Warnings {
		notef(c, "warning: %s", w.Message)
	}
	noteLanguage(c, reading.Language, reading.LanguageGuessed && len(reading.Warnings) == 0)
	words := distinctWords(reading.Words)
	if c.Bool("json") {
		return writeJSON(c.App.Writer, words)
	}
	w := bufio.NewWriter(c.App.Writer)
	for _, word := range words {
		for _, phones := range word.Variants {
			fmt.Fprintf(w, "%s\t%s\n", printable(word.Word), strings.Join(phones, " "))
		}
	}
	return w.Flush()
}

// textToPronounce takes a lone operand for a file if there is one of that name,
// or if it is named as one would be.
func textToPronounce(c *cli.Context, args []string) (t annotation.Annotation, err error) {
	if len(args) == 1 && args[0] == standardStream {
		data, err := textfile.ReadAll(c.App.Reader)
		if err == nil {
			t.Text, err = encodingOf(c).Decode(data)
		}
		return t, err
	}
	if info, err := os.Stat(args[0]); len(args) > 1 || (err != nil || info.IsDir()) && !strings.HasSuffix(args[0], ".txt") {
		return annotation.Annotation{Text: strings.Join(args, "\n")}, nil
	}
	return corpus.Utterance{TranscriptFile: args[0], Encoding: c.String("encoding")}.Transcript(annotation.Words)
}

func noteLanguage(c *cli.Context, code string, guessed bool) {
	if guessed {
		notef(c, "Read as %s (%s); --language names another", languages.Name(code), code)
	}
}

// distinctWords keeps each word once, with the variants of all its places.
func distinctWords(words []model.Pronunciation) []model.Pronunciation {
	var distinct []model.Pronunciation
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
