package audio_test

import (
	"fmt"
	"io"
	"log"

	"github.com/taualign/taualign/audio"
)

func ExampleReadFile() {
	clip, err := audio.ReadFile("../testdata/austen.wav", audio.Options{Rate: 8000, Start: 1, End: 2.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(clip.Samples), "samples,", clip.Duration(), "s")
	// Output: 12000 samples, 1.5 s
}

// A stream reads a recording of any length in constant memory.
func ExampleOpen() {
	stream, err := audio.Open("testdata/austen.opus", audio.Options{Rate: 16000})
	if err != nil {
		log.Fatal(err)
	}
	defer stream.Close()
	block, total := make([]float32, 4096), 0
	for err == nil {
		var n int
		n, err = stream.Read(block)
		total += n
	}
	if err != io.EOF {
		log.Fatal(err)
	}
	fmt.Println(total, "samples,", len(stream.Warnings()), "warnings")
	// Output: 47840 samples, 0 warnings
}
