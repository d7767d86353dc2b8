package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/taualign/taualign/timit"
)

// The commands themselves are tested by the scripts in the top folder's testdata.

func TestArrangeMovesFlagsBeforeOperands(t *testing.T) {
	for typed, want := range map[string]string{
		"align a -o x b --strict":       "align -o x --strict -- a b",
		"align - --text -- --ipa":       "align --text -- --ipa -- -",
		"align --format=csv a -- --ipa": "align --format=csv -- a --ipa",
		"align a --text --help":         "align --text --help -- a",
		"timit eval root -h":            "timit eval --help",
		"model info info":               "model info -- info",
	} {
		if got, err := arrange(newApp("v0"), strings.Fields(typed)); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", typed, got, err, want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	f.Add("align a -o=x -- -")
	f.Add("help timit eval ---")
	app := newApp("v0")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		offers(app, words)
		if _, err := arrange(app, words); err != nil {
			if _, ok := err.(usageError); !ok {
				t.Errorf("%v is not a usage error", err)
			}
		}
		if seconds, err := parsePosition(line); err == nil && seconds < 0 {
			t.Errorf("%q is %v s", line, seconds)
		}
	})
}

func TestTimes(t *testing.T) {
	for text, want := range map[string]float64{"90.5": 90.5, "1:30.5": 90.5, "1:00:02": 3602, "250ms": 0.25, "0": 0, "-1": -1, "1:": -1, "NaN": -1} {
		if got, err := parsePosition(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if got, err := listOf(parseMilliseconds)("5, 12.5ms,0.1s"); err != nil || !slices.Equal(got, []float64{5, 12.5, 100}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPhoneSetOf(t *testing.T) {
	for phones, want := range map[string]timit.PhoneSet{
		"sil ao ix dx tcl": timit.Set61, "sil ao ix dx cl": timit.Set48, "sil aa dx": timit.Set39, "sil aa ao ç": timit.ARPAbet,
	} {
		if got := phoneSetOf(strings.Fields(phones)); got != want {
			t.Errorf("%s: got %s, want %s", phones, got, want)
		}
	}
}

func TestProgressIsABarOnlyOnATerminal(t *testing.T) {
	var log, screen bytes.Buffer
	for _, p := range []*progress{{out: &log, logged: time.Now()}, {out: &screen, terminal: true}} {
		for done := range 100 {
			p.staged("reading", done+1, 100)
		}
		p.staged("learning", 1, 5)
		p.clear()
	}
	if log.String() != "reading: 1 of 100\nlearning: 1 of 5\n" {
		t.Errorf("the log has %q", &log)
	}
	if s := screen.String(); !strings.Contains(s, "\rlearning") || strings.Contains(s, "\n") {
		t.Errorf("the terminal has %q", s)
	}
}
