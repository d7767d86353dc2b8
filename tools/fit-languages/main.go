// Command fit makes the files that package languages embeds, and measures each
// language against a pronouncing dictionary. See docs/reference/languages.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

const usage = `usage: fit [flags] TASK [CODE...]

  words     fit G2Ps and word lists; needs -dictionaries, and -pinyin for zh
  unicode   copy the rules for numbers and the transliterations; needs -rbnf and -any-ascii
  measure   phone error on held-out words; needs -dictionaries, and -pinyin for zh
  speech    how often the built-in model believes right text; needs -data, -debian and espeak-ng
  table     copy the recorded figures into docs/reference/languages.md
`

type sources struct {
	dictionaries, pinyin, rbnf, anyASCII, opencc, data, debian, output string
	errors                                                             int
}

func main() {
	var s sources
	flag.StringVar(&s.dictionaries, "dictionaries", "", "a folder of CODE.SOURCE.dict")
	flag.StringVar(&s.pinyin, "pinyin", "", "pinyin_dict.go of github.com/mozillazg/go-pinyin")
	flag.StringVar(&s.rbnf, "rbnf", "", "the folder rbnf of the npm package cldr-rbnf")
	flag.StringVar(&s.anyASCII, "any-ascii", "", "block.js of the npm package any-ascii")
	flag.StringVar(&s.opencc, "opencc", "", "TSCharacters.txt of OpenCC")
	flag.StringVar(&s.data, "data", "", "the folder that holds voices/ and unheard/")
	flag.StringVar(&s.debian, "debian", "", "the folder that holds test/ and train/, from Debian's packages")
	flag.StringVar(&s.output, "o", "internal/pronounce/languages/data", "the folder to write to")
	flag.IntVar(&s.errors, "errors", 0, "show this many wrong words, of another fold, or the clips not believed; record nothing")
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	log.SetFlags(0)
	if err := s.run(flag.Arg(0), flag.Args()[min(1, flag.NArg()):]); err != nil {
		log.Fatal(err)
	}
}

func (s sources) run(task string, codes []string) error {
	all := append(languages.Codes(), languages.English)
	if len(codes) == 0 {
		codes = all
	}
	for _, code := range codes {
		if !slices.Contains(all, code) {
			return fmt.Errorf("%s is not a built-in language", code)
		}
	}
	switch task {
	case "words":
		return s.fitWords(codes)
	case "unicode":
		return errors.Join(s.copyNumbers(), s.copyTransliterations())
	case "simplified":
		return s.copySimplified()
	case "onsets":
		return s.printOnsets(codes)
	case "speech":
		return s.trySpeech(codes)
	case "table":
		return s.writeTable()
	case "measure":
		return s.measure(slices.DeleteFunc(codes, func(code string) bool { return code == languages.English }))
	}
	return fmt.Errorf("there is no task %q; -h lists them", task)
}

func (s sources) write(name string, data []byte) error {
	path := filepath.Join(s.output, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, data)
}
