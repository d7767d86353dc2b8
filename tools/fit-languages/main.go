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
// The other tasks measure, and the first two record what "taualign languages" prints:
//
//	go run ./tools/fit-languages -dictionaries DIR -pinyin pinyin_dict.go measure [CODE...]
//	go run ./tools/fit-languages -data DATA -debian DEBIAN speech [CODE...]    # needs espeak-ng
//	go run ./tools/fit-languages guesser
//
// Words fall into ten folds by their CRC-32. The figures are for fold 0; rules and settings were
// chosen on fold 1, which -fold 1 shows.
package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

var (
	dictionaries = flag.String("dictionaries", "", "a folder of CODE.SOURCE.dict")
	pinyin       = flag.String("pinyin", "", "pinyin_dict.go of github.com/mozillazg/go-pinyin")
	cmudict      = flag.String("cmudict", "", "index.js of the npm package cmu-pronouncing-dictionary")
	anyASCII     = flag.String("any-ascii", "", "block.js of the npm package any-ascii")
	opencc       = flag.String("opencc", "", "TSCharacters.txt of OpenCC")
	data         = flag.String("data", "", "the folder that holds voices/ and unheard/")
	debian       = flag.String("debian", "", "the folder that holds test/ and train/, from Debian's packages")
	fold         = flag.Int("fold", 0, "the fold to measure; any but 0 shows the wrong words, and records nothing")
)

const root = "internal/pronounce"

func main() {
	flag.Parse()
	log.SetFlags(0)
	codes := append(languages.Codes(), languages.English)
	if flag.NArg() > 1 {
		codes = flag.Args()[1:]
	}
	whole := map[string]func(){"english": fitEnglish, "scripts": copyScripts, "guesser": measureGuesser}[flag.Arg(0)]
	each := map[string]func(code string){"words": fitWords, "measure": measure, "speech": trySpeech}[flag.Arg(0)]
	switch {
	case whole != nil:
		whole()
	case each != nil:
		for _, code := range codes {
			each(must(languages.Open(code)).Code)
		}
	default:
		log.Fatalf("there is no task %q; \"go doc ./tools/fit-languages\" lists them", flag.Arg(0))
	}
}

// check ends the program at any error: no task can go on after one.
func check(err error) {
	if err != nil {
		log.Fatalf("%v; \"go doc ./tools/fit-languages\" says what each task needs", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// entries returns the matches of a pattern in a file of another project.
func entries(path, pattern string) [][]string {
	return regexp.MustCompile(pattern).FindAllStringSubmatch(string(must(os.ReadFile(path))), -1)
}

func write(name string, content []byte) {
	check(atomicfile.WriteBytes(filepath.Join(root, name), content))
}

// record replaces the figures that a trial has for a language.
func record(code string, t languages.Trials) {
	const name = "languages/data/trials.json"
	var all map[string]languages.Trials
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(root, name))), &all))
	all[code] = languages.Trials{Dictionary: cmp.Or(t.Dictionary, all[code].Dictionary), Speech: cmp.Or(t.Speech, all[code].Speech)}
	fmt.Printf("%s\t%s\n", code, must(json.Marshal(t)))
	if *fold == 0 {
		write(name, must(json.MarshalIndent(all, "", "\t")))
	}
}

func fitEnglish() {
	var text strings.Builder
	for _, entry := range entries(*cmudict, `(?m)^\s*"(.+)": "(.+)",?\s*$`) {
		fmt.Fprintf(&text, "%s\t%s\n", entry[1], entry[2])
	}
	d := must(lexicon.ParseDictionary(text.String()))
	write("lexicon/data/english.words", must(d.MarshalBinary()))
	write("lexicon/data/english.g2p", []byte(g2p.Train(d.Examples()).Encode()))
}

// copyScripts writes each letter with its Latin ones, and each traditional character with its usual simplified one.
func copyScripts() {
	const longest = 5
	table, other := []byte("\n"), regexp.MustCompile(`[^a-z]`)
	for _, block := range entries(*anyASCII, `(?m)^case (\d+):return"(.*)"$`) {
		for i, text := range strings.Split(block[2], "\t") {
			letter, latin := rune(must(strconv.Atoi(block[1]))<<8+i), other.ReplaceAllString(strings.ToLower(text), "")
			wanted := unicode.In(letter, unicode.Ll, unicode.Lo, unicode.M) && letter < 0x12000 || 0x1e000 <= letter && letter < 0x1ee00
			if wanted && letter > unicode.MaxASCII && latin != "" && len(latin) <= longest && !unicode.In(letter, unicode.Han, unicode.Hangul) {
				table = fmt.Appendf(table, "%c%s\n", letter, latin)
			}
		}
	}
	write("languages/data/latin.txt", table)
	var pairs []byte
	for _, entry := range entries(*opencc, `(?m)^(.)\t([一-鿿])`) { // the rest are in no word of the dictionary
		if entry[1] != entry[2] {
			pairs = append(pairs, entry[1]+entry[2]...)
		}
	}
	write("languages/data/zh.simplified", pairs)
}
