// Command build makes the files that package lexicon embeds, from index.js of
// the npm package cmu-pronouncing-dictionary.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/g2p"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

func main() {
	source := flag.String("source", "", "the package's index.js")
	folder := flag.String("o", "data", "the folder to write to")
	flag.Parse()
	log.SetFlags(0)
	if err := build(*source, *folder); err != nil {
		log.Fatal(err)
	}
}

func build(source, folder string) error {
	if source == "" {
		return errors.New(`set CMUDICT, or -source, to index.js of cmu-pronouncing-dictionary; see "Rebuilding" in docs/reference/words.md`)
	}
	script, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, entry := range regexp.MustCompile(`(?m)^\s*"(.+)": "(.+)",?\s*$`).FindAllSubmatch(script, -1) {
		fmt.Fprintf(&text, "%s\t%s\n", entry[1], entry[2])
	}
	dictionary, err := lexicon.ParseDictionary(text.String())
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	words, err := dictionary.MarshalBinary()
	if err != nil {
		return err
	}
	model := g2p.Train(dictionary.Examples())
	if model == nil {
		return fmt.Errorf("%s has no words to train a G2P on", source)
	}
	return errors.Join(
		atomicfile.WriteBytes(filepath.Join(folder, "english.words"), words),
		atomicfile.WriteBytes(filepath.Join(folder, "english.g2p"), []byte(model.Encode())))
}
