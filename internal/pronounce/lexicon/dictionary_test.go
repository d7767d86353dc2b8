package lexicon

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/text/spelling"
)

func parse(t testing.TB, text string) *Dictionary {
	t.Helper()
	d, err := ParseDictionary(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func marshal(t testing.TB, d *Dictionary) []byte {
	t.Helper()
	data, err := d.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func list(d *Dictionary) string {
	var entries []string
	for word, pronunciations := range d.table.all() {
		entries = append(entries, word+"="+strings.Join(spell(pronunciations), "|"))
	}
	return strings.Join(entries, "; ")
}

func TestEnglishIsWhole(t *testing.T) {
	data := marshal(t, English())
	d, err := UnmarshalDictionary(data)
	if err != nil {
		t.Fatal(err)
	}
	if d.Len() < 125_000 || len(d.Phones()) != 24+15*3 || len(data) > 6<<20 {
		t.Errorf("%d words and %d phones in %d bytes", d.Len(), len(d.Phones()), len(data))
	}
	for word, want := range d.table.all() {
		if got := d.table.find(word); !slices.EqualFunc(got, want, slices.Equal) || spelling.Fold(word) != word {
			t.Fatalf("%q: found %v, want %v", word, got, want)
		}
	}
	if got := spell(d.table.find("the")); !slices.Equal(got, []string{"DH AH0", "DH AH1", "DH IY0"}) {
		t.Errorf("the: %q", got)
	}
	const text = "42 splongs"
	if got, want := New(d).Words(text), New(English()).Words(text); !slices.EqualFunc(got, want, saidAlike) {
		t.Errorf("a stored copy gives %v, want %v", got, want)
	}
}

func TestDictionaryForms(t *testing.T) {
	for text, want := range map[string]string{
		";;; note\nREAD  R IY1 D\nREAD(2)  R EH1 D # past\n\n# note\nC# S IY1": "c#=S IY1; read=R IY1 D|R EH1 D",
		"a\tx y\nA\tx y\nb\tx\ty\t\t\n\t\t\n":                                  "a=x y; b=x y",
		"a\t0.2\tx\na\t1\ty\nb\t1e-2\tz\nc\tw":                                 "a=y|x; b=z; c=w",
		"a\t0.5\t0.1\t1.0\t1.2\tx y\na 0,99 0 1 1 z":                           "a=z|x y",
		"a\t1\tx\nb\t1\ty":             "a=x; b=y",
		"eux\t2\nneuf\tn 9 f\nun\t1 n": "eux=2; neuf=n 9 f; un=1 n",
		"eux\t0.5\t2 z":                "eux=2 z",
		"a\tE e\n<unk>\tspn\n[noise]\tNSN\n<eps>\tSIL\n{UH}\tAH1": "<eps>=sil; <unk>=spn; [noise]=spn; a=E e; {uh}=AH1",
		"Word\tPronunciation\n\"New York\"\t\"n j\"":              "new-york=n j",
	} {
		if got := list(parse(t, text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestDictionaryErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"a x\n\nb\n":                      `line 3: "b" has no phones`,
		"a\t0.5\n":                        `line 1: "a" has no phones`,
		"a x\nb 0.5 0.5 0.5 0.5 0.5 x":    `line 2: "0.5" is a number`,
		"cat,K AE T\ndog,D AO G":          "line 1: its columns are separated by punctuation",
		"cat\t/kæt/":                      "line 1: the phones of \"cat\" are between slashes",
		"a" + strings.Repeat(" x", 300):   "line 1: \"a\" has 300 phones",
		strings.Repeat("a", 500) + " x y": "line 1: the word is over",
		"cat\tk a t\tchecked":             "line 1: it has a column besides",
		"k a t\tcat\nd o g\tdog":          "line 1: the phones seem to come before",
		"My little lexicon\na x\nb y":     "line 1: it looks like a title",
		";;; nothing\n":                   "no words",
	} {
		path := filepath.Join(t.TempDir(), "my.dict")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadDictionary(path, ""); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestDictionaryEncodings(t *testing.T) {
	const text = "café\tk a f é\nl’été\tl é t é\n"
	encode := func(e encoding.Encoding) string {
		encoded, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	for name, content := range map[string]string{
		"byte-order mark": "\ufeff" + text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"decomposed":      norm.NFD.String(text),
		"UTF-16":          encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	} {
		path := filepath.Join(t.TempDir(), "my.dict")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		d, err := ReadDictionary(path, "")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, want := list(d), "café=k a f é; l'été=l é t é"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func russian(t testing.TB) *Dictionary {
	d := parse(t, "кот k o t\nток t o k\nтак t a k\nмак m a k\nком k o m\nтам t a m")
	d.TrainG2P()
	return d
}

func TestG2PTravelsWithItsDictionary(t *testing.T) {
	data := marshal(t, russian(t))
	d, err := UnmarshalDictionary(data)
	if err != nil {
		t.Fatal(err)
	}
	if w := only(t, New(English(), d), "Мот"); !w.Guessed || spell(w.Pronunciations)[0] != "m o t" {
		t.Errorf("got %+v", w)
	}
	if !bytes.Equal(marshal(t, d), data) {
		t.Error("storing it again changed it")
	}
}

func TestDamageIsAnError(t *testing.T) {
	data := marshal(t, russian(t))
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 4
		for _, damaged := range [][]byte{data[:i], flipped} {
			if _, err := UnmarshalDictionary(damaged); err == nil {
				t.Fatalf("damage at byte %d passed", i)
			}
		}
	}
	data[len(magic)]++
	if _, err := UnmarshalDictionary(data); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format gave %v", err)
	}
}

func FuzzParseDictionary(f *testing.F) {
	f.Add(";;; x\nREAD(2)  R EH1 D # y\nÉté\t0.5\t0.1\t1\t1\te t e\n\"a b\"\t2")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseDictionary(text)
		if err != nil {
			return
		}
		d.TrainG2P()
		if stored, err := UnmarshalDictionary(marshal(t, d)); err != nil || list(stored) != list(d) {
			t.Fatalf("it does not survive storing: %v", err)
		}
		New(d, English()).Words(text)
	})
}

// FuzzUnmarshalDictionary mends the checksum, to see that whatever opens can be read.
func FuzzUnmarshalDictionary(f *testing.F) {
	for _, d := range []*Dictionary{russian(f), parse(f, strings.Join(strings.Split("abcdefghijklmnopqrs", ""), " x y\n")+" z")} {
		data := marshal(f, d)
		f.Add(data[:len(data)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		d, err := UnmarshalDictionary(binary.LittleEndian.AppendUint32(slices.Clip(content), crc32.ChecksumIEEE(content)))
		if err != nil {
			return
		}
		for word := range d.table.all() {
			if slices.ContainsFunc(d.table.find(word), func(phones []string) bool { return len(phones) == 0 }) {
				t.Fatalf("%q has an empty pronunciation", word)
			}
		}
		New(d).Words("кот мот мот's a b-c zzz 42 $5")
	})
}
