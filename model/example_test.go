package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/model"
)

func Example() {
	m, err := model.English()
	if err != nil {
		log.Fatal(err)
	}
	a, err := m.AlignFile(context.Background(), "../testdata/austen.wav", "../testdata/austen.txt", model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, word := range a.Words() {
		if word.Start <= 1.8 && 1.8 < word.End {
			fmt.Println("at 1.8 s:", word.Label)
		}
	}
	// Output: at 1.8 s: disposed
}

// Samples and phones that are already in memory.
func ExampleModel_Align() {
	m, err := model.English()
	if err != nil {
		log.Fatal(err)
	}
	clip, err := audio.ReadFile("../testdata/austen.wav", audio.Options{Start: 2.1})
	if err != nil {
		log.Fatal(err)
	}
	a, err := m.Align(context.Background(), clip.Reader(), annotation.Annotation{Text: "j ʌ ŋ | m æ n", Input: annotation.Phones}, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, phone := range a.Phones() {
		fmt.Print(phone.Label, " ")
	}
	// Output: j ʌ ŋ m æ n
}

func ExampleModel_Read() {
	m, err := model.English()
	if err != nil {
		log.Fatal(err)
	}
	reading, err := m.Read(annotation.Annotation{Text: "The frumious beast"}, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reading.Input, reading.Words[1].Word, reading.Words[1].Guessed)
	// Output: words frumious true
}
