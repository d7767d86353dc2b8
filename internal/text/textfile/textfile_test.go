package textfile

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/taualign/taualign/internal/system/fault"
)

func encode(t *testing.T, e encoding.Encoding, text string) []byte {
	t.Helper()
	raw, err := e.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestMarkedTextNeedsNoLabel(t *testing.T) {
	for name, e := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 marked": unicode.UTF8BOM,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	} {
		for _, want := range []string{"It’s a café — “créée”\nGrüße\n", "a", "t͡ʃ ɛ̃ː 𝼆\n", "cafe\u0301", "привет", "你好 世界\n"} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				for _, label := range []Encoding{UTF8, "windows-1250"} { // which is for the other files of a run
					if got, err := label.Decode(encode(t, e, strings.ReplaceAll(want, "\n", lineEnd))); got != want || err != nil {
						t.Errorf("%s as %q, %q: got %q, %v; want %q", name, label, lineEnd, got, err, want)
					}
				}
			}
		}
	}
}

func TestOtherTextIsNeverGuessed(t *testing.T) {
	for label, want := range map[Encoding]string{
		"windows-1250": "Včera večer", "windows-1252": "It’s a café", "windows-1254": "Dışarıda", "windows-1251": "Вчера",
		"gbk": "你好世界再见", "shift_jis": "こんにちは", "iso-2022-jp": "こんにちは", "utf-16le": "今天天气很好", "UTF-16BE": "he was not",
	} {
		e, _ := htmlindex.Get(string(label))
		raw := encode(t, e, want)
		if got, err := UTF8.Decode(raw); err == nil || !strings.Contains(fault.Explain(err), "--encoding ") {
			t.Errorf("%s without its label: %q, %v", label, got, err)
		}
		if got, err := label.Decode(raw); got != want {
			t.Errorf("%s: got %q, %v", label, got, err)
		}
	}
	if got, err := Encoding("gbk").Decode([]byte("ѧϰ")); got != "学习" {
		t.Errorf("GBK that is UTF-8 by chance: got %q, %v", got, err)
	}
	if _, err := Encoding("klingon").Decode([]byte("a")); err == nil {
		t.Error("an unknown label was taken")
	}
}

func TestWindowsPunctuationAloneNeedsNoLabel(t *testing.T) {
	if got, err := UTF8.Decode([]byte("\x93It\x92s\x85\x94 \x97")); got != "“It’s…” —" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestADeclaredEncodingIsObeyed(t *testing.T) {
	for _, head := range []string{`<?xml version="1.0" encoding="ISO-8859-2"?>`, `<html><meta http-equiv=Content-Type content="text/html; charset=iso-8859-2">`, "<meta charset=latin2>"} {
		if got, err := UTF8.Decode([]byte(head + "\xb3")); got != head+"ł" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestWhatIsNotTextIsRefused(t *testing.T) {
	for _, raw := range []string{"RIFF\x24\x00\x00\x00WAVEfmt ", "one\x00 two", `{\rtf1\ansi hello}`, "\xff\xfea\x00b", "ʃ ə ɛ \xc9", "<meta charset=utf-8>\xe9"} {
		if text, err := UTF8.Decode([]byte(raw)); err == nil {
			t.Errorf("%q was read as %q", raw, text)
		}
	}
}

func TestReadNamesTheFileAndKeepsToItsLimit(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "large.txt")
	if err := os.WriteFile(large, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(large, MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, cause := range map[string]string{large: "limit", dir: "folder", filepath.Join(dir, "absent"): ""} {
		if _, err := UTF8.Read(path); err == nil || strings.Count(err.Error(), path) != 1 || !strings.Contains(err.Error(), cause) {
			t.Errorf("Read(%s) = %v", path, err)
		}
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		text      string
		separator rune
		want      []Row
	}{
		{"a,\"b,\"\"c\"\"\nd\",\n\n,,\ne", ',', []Row{{1, []string{"a", "b,\"c\"\nd", ""}}, {5, []string{"e"}}}},
		{`a, "b, c",say "hi"`, ',', []Row{{1, []string{"a", "b, c", `say "hi"`}}}},
		{"a|\"Stop,\" he said\n", '|', []Row{{1, []string{"a", `"Stop," he said`}}}},
		{"a\t\"opens\nb\tcloses\"\n", '\t', []Row{{1, []string{"a", `"opens`}}, {2, []string{"b", `closes"`}}}},
	} {
		if got := slices.Collect(Rows(c.text, c.separator)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q: got %#v", c.text, got)
		}
	}
}

func TestTableIsFoundBelowATitle(t *testing.T) {
	header, rows := Table("Takes, 2024\nFile Name;Text;\na;one\nFile Name;Text;\nb;two;three\n", func(h Header) bool { return h.Column("filename") >= 0 })
	if !slices.Equal(header, Header{"filename", "text"}) {
		t.Fatalf("the header is %q", header)
	}
	if got := slices.Collect(rows); len(got) != 2 || got[0].Cell(1) != "one" || header.Check(got[0]) != nil || header.Check(got[1]) == nil {
		t.Errorf("the rows are %#v", got)
	}
}

func TestSeconds(t *testing.T) {
	for text, want := range map[string]float64{"1.5": 1.5, "1,5": 1.5, "6.25e-05": 6.25e-05, "1:02.5": 62.5, "01:00:02,5": 3602.5} {
		if got, err := Seconds(text); got != want || err != nil {
			t.Errorf("Seconds(%q) = %g, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "NaN", "inf", "0x10", "1,234.5", "1:75", "1e999"} {
		if got, err := Seconds(text); err == nil {
			t.Errorf("Seconds(%q) = %g", text, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"café\r\n", "\xff\xfea\x00", "a\x00b\x00", "caf\xe9", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text, err := UTF8.Decode(raw); err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00")) {
			t.Errorf("decoded to %q", text)
		}
	})
}

func FuzzCells(f *testing.F) {
	for _, seed := range []string{"=1+1", "'=1", "'em", " @", "a,\"b\"\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		escaped := Escape(cell)
		if Unescape(escaped) != cell || strings.IndexAny(escaped, "=+-@") == 0 {
			t.Errorf("%q is escaped as %q", cell, escaped)
		}
		rows := slices.Collect(Rows(`x,"`+strings.ReplaceAll(cell, `"`, `""`)+"\"\ny\n"+cell, ','))
		if len(rows) < 2 || !slices.Equal(rows[0].Cells, []string{"x", cell}) || rows[1].Cell(0) != "y" {
			t.Errorf("%q came back as %#v", cell, rows)
		}
	})
}
