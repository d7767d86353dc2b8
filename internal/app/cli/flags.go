package cli

// Flags that several commands share, and what they load.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/model"
)

var (
	outputFlag    = &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`"}
	overwriteFlag = switchFlag("overwrite", "replace what is there already")
	jsonFlag      = switchFlag("json", "print JSON")
	jobsFlag      = numberFlag("jobs", "use `N` cores", "all", 0, 1<<16, "j")
	channelFlag   = numberFlag("channel", "use only channel `N`, counting from 1", "all, mixed", 0, 1<<16)
	seedFlag      = &cli.Uint64Flag{Name: "seed", Usage: "the same `N` and data give the same result"}

	modelFlag   = &cli.StringFlag{Name: "model", Aliases: []string{"m"}, Value: model.BuiltIn, Usage: "use `MODEL`: a file that train made, or large, which is slower and hears more"}
	whisperFlag = &cli.StringFlag{Name: "whisper", Usage: "the large model's encoder is in `DIR`", DefaultText: "TAUALIGN_WHISPER, or your cache"}

	inputFlag         = newOption("input", "the `KIND` of transcript", "auto", annotation.ParseInput, "auto", "phones", "words")
	speechTiersFlag   = &cli.StringFlag{Name: "speech-tiers", Usage: "take only the tiers `A,B` for speech", DefaultText: "all but notes and dependent tiers"}
	dictFlag          = &cli.StringSliceFlag{Name: "dict", Usage: "look words up in `FILE` first; may be repeated", KeepSpace: true}
	strictFlag        = switchFlag("strict", "refuse a word that no dictionary has")
	trustFlag         = switchFlag("trust", "place every word, in order, and only warn")
	ipaFlag           = switchFlag("ipa", "spell English phones in IPA")
	asSpokenFlag      = switchFlag("as-spoken", "drop, flap or reduce phones as they were said")
	rulesFlag         = &cli.StringFlag{Name: "rules", Usage: "add the rules of running speech in `FILE`; implies --as-spoken"}
	shortestPauseFlag = newOption("shortest-pause", "a pause between words lasts at least `TIME`; none allows none", "50ms", parseShortestPause)

	languageFlag = &cli.StringFlag{
		Name: "language", Aliases: []string{"l"}, DefaultText: "the model's, or the text's likeliest",
		Usage: "read text as `CODE`: es, pt-BR, und for any, ipa, a file of rules, or espeak:CODE",
		Action: func(c *cli.Context, name string) error {
			if _, err := languages.OpenEncoded(name, c.String("encoding")); err != nil {
				return usagef("--language: %w", err)
			}
			return nil
		},
	}
	encodingFlag = newOption("encoding", "read text that is not UTF-8 as `NAME`, such as windows-1250, gbk or utf-16le", "",
		func(name string) (textfile.Encoding, error) {
			return textfile.Encoding(name), textfile.Encoding(name).Check()
		})
)

// finding says which transcripts to pair with recordings.
func (c *call) finding() corpus.Options {
	return corpus.Options{Input: inputFlag.of(c), SpeechTiers: c.String("speech-tiers"), Encoding: c.String("encoding")}
}

// scan refuses a corpus with nothing in it. outDir, which may be "", is where its outputs go.
func (c *call) scan(root, outDir string, o corpus.Options) (*corpus.Corpus, error) {
	found, err := batch.Scan(root, outDir, o)
	if err != nil {
		return nil, err
	}
	// A dictionary that the scan could not place is no problem if --dict names it.
	named := c.StringSlice("dict")
	found.Problems = slices.DeleteFunc(found.Problems, func(p corpus.Problem) bool { return isAnyOf(p.Path, named) })
	if len(found.Utterances)+len(found.Problems) == 0 {
		return nil, fmt.Errorf("%s: there are no recordings here; name a folder of audio files with their transcripts beside them", root)
	}
	if isAnyOf(found.Dictionary, named) {
		found.Dictionary = ""
	}
	return found, nil
}

// dictionaries gives those of --dict, and then a corpus's own unless that is "".
func (c *call) dictionaries(own string) []string {
	if own == "" {
		return c.StringSlice("dict")
	}
	return append(slices.Clip(c.StringSlice("dict")), own)
}

// load returns the model, and the options of those flags that the command has.
func (c *call) load(ownDictionary string) (m *model.Model, o model.Options, err error) {
	o = model.Options{
		Language: c.String("language"), Encoding: c.String("encoding"), Input: inputFlag.of(c), ShortestPause: shortestPauseFlag.of(c),
		Strict: c.Bool("strict"), IPA: c.Bool("ipa"), Bursts: c.Bool("bursts"), Trust: c.Bool("trust"), AsSpoken: c.Bool("as-spoken"),
		Syllables: slices.Contains(tierFlag.of(c), annotation.SyllableTier), Channel: c.Int("channel"), Jobs: c.Int("jobs"),
	}
	for _, path := range c.dictionaries(ownDictionary) {
		d, err := model.ReadDictionary(path, o.Encoding)
		if err != nil {
			return nil, o, fmt.Errorf("cannot use the dictionary: %w", err)
		}
		o.Dictionaries = append(o.Dictionaries, d)
	}
	if ownDictionary != "" {
		c.remarkf("Used the corpus's dictionary, %s.", ownDictionary)
	}
	if c.IsSet("rules") {
		if o.Rules, err = model.ReadRules(c.String("rules"), o.Encoding); err != nil {
			return nil, o, err
		}
	}
	m, err = c.openModel(cmp.Or(c.String("model"), model.BuiltIn))
	return m, o, err
}

// openModel returns nil for no name. In the commands that listen it also loads
// any encoder, so that its lack is reported once and before any work.
func (c *call) openModel(name string) (*model.Model, error) {
	if name == "" {
		return nil, nil
	}
	m, err := model.Load(name)
	if listens := c.Value("whisper") != nil; err != nil || !listens || m.Info().Encoder == "" && !c.Bool("add-encoder") {
		return m, err
	}
	return m, c.encoder().Load(c.ctx)
}

func (c *call) encoder() model.Encoder {
	return model.Encoder{Folder: c.String("whisper"), Progress: func(done, total int) { c.bar.staged("downloading Whisper's encoder, MB", done, total) }}
}
