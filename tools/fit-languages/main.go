// Command fit-languages makes the data under internal/pronounce, and measures each language.
// Run it from the project's root. Each task gives the same bytes from the same sources:
//
//	npm pack cmu-pronouncing-dictionary@3.0.0 any-ascii@0.3.3     # and unpack each
//	go mod download github.com/mozillazg/go-pinyin@v0.20.0 github.com/longbridgeapp/opencc@v0.3.13
//	go run ./tools/fit-languages -cmudict package/index.js english
//	go run ./tools/fit-languages -any-ascii package/block.js -opencc dictionary/TSCharacters.txt scripts
//	go run ./tools/fit-languages -dictionaries DIR -pinyin pinyin_dict.go words [CODE...]
//
// DIR holds the Montreal Forced Aligner's dictionaries, named CODE.SOURCE.dict, most cut to 20,000
// words, and in DIR/test-only those that nothing may be fitted to. "words" writes, for each
// language that has a recipe, a pruned G2P (.g2p), the words that it gets wrong (.words) and,
// where text has no spaces, a Bloom filter of the others (.vocabulary). No dictionary can be rebuilt from them.
// numbers/data/CODE.txt is rbnf/CODE-SpelloutRules.txt of the npm package cldr-rbnf@48.2.0, unchanged.
//
// "onsets" prints the clusters that each dictionary's words begin with. A language's rules have that
// list, with any rare native cluster added; where textbooks split clusters that only loans begin
// with, as in Turkish, or split s from a stop, as in French, its rules follow them instead.
//
// The other tasks measure, and the first two record what "taualign languages" prints:
//
//	go run ./tools/fit-languages -dictionaries DIR -pinyin pinyin_dict.go measure [CODE...]
//	go run ./tools/fit-languages -data DATA -debian DEBIAN speech [CODE...]    # needs espeak-ng
//	go run ./tools/fit-languages guesser
//
// Words fall into ten folds by their CRC-32. The figures are for fold 0; rules and settings were
// chosen on fold 1, which -errors shows.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

type sources struct {
	dictionaries, pinyin, cmudict, anyASCII, opencc, data, debian, output string
	errors                                                                int
}

func main() {
	var s sources
	flag.StringVar(&s.dictionaries, "dictionaries", "", "a folder of CODE.SOURCE.dict")
	flag.StringVar(&s.pinyin, "pinyin", "", "pinyin_dict.go of github.com/mozillazg/go-pinyin")
	flag.StringVar(&s.cmudict, "cmudict", "", "index.js of the npm package cmu-pronouncing-dictionary")
	flag.StringVar(&s.anyASCII, "any-ascii", "", "block.js of the npm package any-ascii")
	flag.StringVar(&s.opencc, "opencc", "", "TSCharacters.txt of OpenCC")
	flag.StringVar(&s.data, "data", "", "the folder that holds voices/ and unheard/")
	flag.StringVar(&s.debian, "debian", "", "the folder that holds test/ and train/, from Debian's packages")
	flag.StringVar(&s.output, "o", "internal/pronounce", "the folder to write under")
	flag.IntVar(&s.errors, "errors", 0, "show this many wrong words, of another fold, or the clips not believed; record nothing")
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
	case "english":
		return s.fitEnglish()
	case "scripts":
		return errors.Join(s.copyTransliterations(), s.copySimplified())
	case "words":
		return s.fitWords(codes)
	case "onsets":
		return s.printOnsets(codes)
	case "measure":
		return s.measure(slices.DeleteFunc(codes, func(code string) bool { return code == languages.English }))
	case "speech":
		return s.trySpeech(codes)
	case "guesser":
		s.measureGuesser()
		return nil
	}
	return fmt.Errorf("there is no task %q; \"go doc ./tools/fit-languages\" lists them", task)
}

// dataFolder is that of package languages.
const dataFolder = "languages/data/"

func (s sources) write(name string, data []byte) error {
	return atomicfile.WriteBytes(filepath.Join(s.output, name), data)
}

// record replaces some languages' rows in a table of figures.
func (s sources) record(name string, figures map[string]string) error {
	if s.errors > 0 {
		return nil
	}
	old, _ := os.ReadFile(filepath.Join(s.output, dataFolder, name))
	var rows []string
	for line := range strings.Lines(string(old)) {
		if code, _, _ := strings.Cut(line, "\t"); figures[code] == "" {
			rows = append(rows, line)
		}
	}
	for code, row := range figures {
		rows = append(rows, code+"\t"+row+"\n")
	}
	slices.Sort(rows)
	return s.write(dataFolder+name, []byte(strings.Join(rows, "")))
}
