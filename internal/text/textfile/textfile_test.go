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
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func encode(t *testing.T, e encoding.Encoding, text string) []byte {
	t.Helper()
	raw, err := e.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	const western = "It’s a café — “créée”\nGrüße\n"
	for name, e := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 marked": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE":        unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":        unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE marked": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE marked": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE marked": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
	} {
		texts := []string{western, "a"}
		if e != charmap.Windows1252 {
			texts = append(texts, "t͡ʃ ɛ̃ː 𝼆\n", "cafe\u0301", "привет", "你好 世界\n")
		}
		for _, want := range texts {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				if got, err := Decode(encode(t, e, strings.ReplaceAll(want, "\n", lineEnd))); got != want || err != nil {
					t.Errorf("%s, %q: got %q, %v; want %q", name, lineEnd, got, err, want)
				}
			}
		}
	}
	if got, _ := Decode([]byte("café\ncaf\xe9\n")); got != "café\ncafé\n" {
		t.Errorf("lines in two encodings gave %q", got)
	}
}

func TestWhatIsNotTextIsRefused(t *testing.T) {
	for name, raw := range map[string][]byte{
		"WAV":           []byte("RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00"),
		"docx":          []byte("PK\x03\x04\x14\x00\x06\x00\x08\x00"),
		"a stray NUL":   []byte("one\x00 two"),
		"RTF":           []byte(`{\rtf1\ansi hello}`),
		"half a UTF-16": []byte("\xff\xfea\x00b"),
		"damaged UTF-8": []byte("ʃ ə ɛ \xc9"),
		"Windows-1251":  encode(t, charmap.Windows1251, "привет мир"),
		"GBK":           encode(t, simplifiedchinese.GBK, "你好世界再见"),
	} {
		if text, err := Decode(raw); err == nil {
			t.Errorf("%s was read as %q", name, text)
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
		if _, err := Read(path); err == nil || strings.Count(err.Error(), path) != 1 || !strings.Contains(err.Error(), cause) {
			t.Errorf("Read(%s) = %v", path, err)
		}
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		text      string
		separator byte
		want      []Row
	}{
		{"a, \"b,\"\"c\"\"\nd\" ,\n\n,,\ne", ',', []Row{{1, []string{"a", "b,\"c\"\nd", ""}}, {5, []string{"e"}}}},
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
		if text, err := Decode(raw); err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00")) {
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
