package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestPrintsALineForEachWord(t *testing.T) {
	var out strings.Builder
	if err := printTimes(t.Context(), &out, "../../testdata/austen.wav", "../../testdata/austen.txt"); err != nil {
		t.Fatal(err)
	}
	words := regexp.MustCompile(`(?m)^\d\.\d{3}\t\d\.\d{3}\t(\w+)\n`).ReplaceAllString(out.String(), "$1 ")
	if words != "He was not an ill disposed young man " {
		t.Errorf("got\n%s", &out)
	}
}
