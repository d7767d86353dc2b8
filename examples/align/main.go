// Align prints when each word of a recording is spoken, or each phone if the
// transcript is phones. It shows the library's front door, package model.
//
//	go run ./examples/align testdata/austen.wav testdata/austen.txt
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/taualign/taualign/model"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Print("usage: align AUDIO TRANSCRIPT")
		os.Exit(2)
	}
	if err := printTimes(context.Background(), os.Stdout, os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func printTimes(ctx context.Context, out io.Writer, audioPath, transcriptPath string) error {
	english, err := model.English()
	if err != nil {
		return err
	}
	a, err := english.AlignFile(ctx, audioPath, transcriptPath, model.Options{})
	if err != nil {
		return err
	}
	for _, warning := range a.Warnings {
		log.Printf("warning: %s", warning.Message)
	}
	intervals := a.Words()
	if len(intervals) == 0 {
		intervals = a.Phones()
	}
	for _, interval := range intervals {
		if _, err := fmt.Fprintf(out, "%.3f\t%.3f\t%s\n", interval.Start, interval.End, interval.Label); err != nil {
			return err
		}
	}
	return nil
}
