// Command join makes the built-in model from its two parts. The first is kept
// whole, and gains the second as its second opinion, with that one's pause
// margins. The second is taken to have heard all that the first has.
//
//	go run ./tools/join-models FIRST.tau SECOND.tau OUT.tau
package main

import (
	"log"
	"os"
	"slices"

	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

func read(path string) *modelfile.Contents {
	file, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	c, err := modelfile.Unmarshal(file)
	if err != nil {
		log.Fatalf("%s: %v", path, err)
	}
	return c
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: join FIRST.tau SECOND.tau OUT.tau")
	}
	first, second := read(os.Args[1]), read(os.Args[2])
	nested, err := second.Marshal()
	if err != nil {
		log.Fatal(err)
	}
	first.Sections = map[string][]byte{modelfile.SecondOpinionSection: nested}
	first.PauseMargins = second.PauseMargins
	speakers := slices.Concat(first.Training.Speakers, second.Training.Speakers)
	slices.Sort(speakers)
	first.Training.Speakers = slices.Compact(speakers)
	first.Training.Utterances = max(first.Training.Utterances, second.Training.Utterances)
	first.Training.Seconds = max(first.Training.Seconds, second.Training.Seconds)
	file, err := first.Marshal()
	if err == nil {
		err = atomicfile.WriteBytes(os.Args[3], file)
	}
	if err != nil {
		log.Fatal(err)
	}
}
