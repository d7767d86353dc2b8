package cli

// Flags that several commands share, and their reading.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/model"
)

func outputFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage, TakesFile: true}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print JSON") }

// choiceFlag takes one of a few names, which the help lists and the shells complete.
type choiceFlag struct {
	*cli.StringFlag
	choices []string
}

// newChoiceFlag leaves the value empty unless it is given; usual only describes that case.
func newChoiceFlag[Name ~string](name, usage, usual string, choices ...Name) cli.Flag {
	f := choiceFlag{StringFlag: &cli.StringFlag{Name: name, DefaultText: usual}}
	for _, choice := range choices {
		f.choices = append(f.choices, string(choice))
	}
	f.Usage = usage + ": " + orList(f.choices)
	return f
}

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Aliases: []string{"m"}, Value: model.BuiltIn, Usage: "use `MODEL`: a file that train made, or large, which is slower and hears more in noise and music", TakesFile: true}
}

func encodingFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "encoding", Usage: "read the text files that are not UTF-8 as `NAME`: windows-1250, gbk, utf-16le or another WHATWG label",
		Action: func(c *cli.Context, _ string) error {
			if err := encodingOf(c).Check(); err != nil {
				return usagef(c, "--encoding: %w", err)
			}
			return nil
		},
	}
}

func encodingOf(c *cli.Context) textfile.Encoding { return textfile.Encoding(c.String("encoding")) }

func inputFlag() cli.Flag {
	return newChoiceFlag("input", "the `KIND` of transcript", "auto", "auto", "phones", "words")
}

func dictionariesFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "dict", Usage: "look words up in `FILE` first; may be repeated", TakesFile: true, KeepSpace: true}
}

func strictFlag() cli.Flag {
	return switchFlag("strict", "refuse a word that no dictionary has, instead of guessing it")
}

func channelFlag() cli.Flag {
	return &cli.IntFlag{Name: "channel", Usage: "use only channel `N`, counting from 1", DefaultText: "all, mixed", Action: atLeast("channel", 0)}
}

func jobsFlag() cli.Flag {
	return &cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "use `N` cores", DefaultText: "all", Action: atLeast("jobs", 0)}
}

func atLeast(name string, least int) func(*cli.Context, int) error {
	return func(c *cli.Context, value int) error {
		if value < least {
			return usagef(c, "--%s cannot be %d", name, value)
		}
		return nil
	}
}

// flagParser parses flags one after another, and keeps the first mistake.
type flagParser struct {
	c   *cli.Context
	err error
}

// parsed returns the flag's value, or the zero value if it was not given.
func parsed[T any](p *flagParser, name string, parse func(string) (T, error)) (value T) {
	if p.c.IsSet(name) {
		var err error
		if value, err = parse(p.c.String(name)); err != nil {
			p.err = cmp.Or(p.err, usagef(p.c, "--%s: %w", name, err))
		}
	}
	return value
}

// transcriptOptions reads those of --language, --input, --strict, --ipa, --bursts, --channel
// and --jobs that the command has.
func transcriptOptions(p *flagParser) model.Options {
	c := p.c
	return model.Options{
		Language: parsed(p, "language", p.language), Encoding: c.String("encoding"),
		Input: parsed(p, "input", annotation.ParseInput), Strict: c.Bool("strict"), IPA: c.Bool("ipa"), Bursts: c.Bool("bursts"), Trust: c.Bool("trust"),
		Syllables: strings.Contains(c.String("tier"), annotation.SyllableTier),
		Channel:   c.Int("channel"), Jobs: c.Int("jobs"),
		ShortestPause: parsed(p, "shortest-pause", parseShortestPause),
	}
}

// dictionaryPaths gives those of --dict and then the corpus's own, if there is a corpus.
func dictionaryPaths(c *cli.Context, found *corpus.Corpus) []string {
	paths := c.StringSlice("dict")
	if found != nil && found.Dictionary != "" && !isAnyOf(found.Dictionary, paths) {
		notef(c, "Using the corpus's dictionary, %s.", found.Dictionary)
		paths = append(paths, found.Dictionary)
	}
	return paths
}

// loadModel reads --model, and adds the dictionaries at paths, and any rules, to o.
func loadModel(c *cli.Context, paths []string, o *model.Options) (*model.Model, error) {
	for _, path := range paths {
		d, err := model.ReadDictionary(path, c.String("encoding"))
		if err != nil {
			return nil, fmt.Errorf("cannot use the dictionary: %w", err)
		}
		o.Dictionaries = append(o.Dictionaries, d)
	}
	if err := loadRules(c, o); err != nil {
		return nil, err
	}
	return openModel(c, c.String("model"))
}
