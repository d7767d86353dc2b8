// Package textfile reads text as editors and spreadsheets save it: with any
// line ending, and in tables with any of the usual separators. An encoding is
// never guessed: text is UTF-8, or what it declares, or what the user names.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/taualign/taualign/internal/system/fault"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 512 << 20

// MaxTranscriptBytes is the longest text to align: twice what a day of speech takes in any script.
const MaxTranscriptBytes = 8 << 20

// ErrTooLong is for a text of more than that.
var ErrTooLong = fmt.Errorf("the transcript is longer than the limit of %d MiB, which is more than a day of speech; check that it is the right file", MaxTranscriptBytes>>20)

// ErrEncoding is the cause of the error for text that may need an [Encoding].
var ErrEncoding = errors.New("not plain text")

// TooLarge is the error for a file of more than limit bytes.
func TooLarge(limit int) error {
	return fmt.Errorf("it is larger than the limit of %d MiB for such a file; split it", limit>>20)
}

// Open opens a file of at most MaxBytes. Errors name the file.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fault.In(path, errors.New("it is a folder; name a file"))
	} else if err == nil && info.Size() > MaxBytes {
		return nil, fault.In(path, TooLarge(MaxBytes))
	}
	file, err := os.Open(path)
	return file, fault.In(path, fault.Bare(err, path))
}

// ReadBytes returns the content of a file of at most MaxBytes. Errors name the file.
func ReadBytes(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := ReadAll(file)
	return raw, fault.In(path, err)
}

// ReadAll reads r to its end, and refuses more than MaxBytes.
func ReadAll(r io.Reader) ([]byte, error) { return ReadRest(nil, r, MaxBytes) }

// ReadRest adds the rest of r to what was read of it, and refuses more than limit bytes in all.
func ReadRest(read []byte, r io.Reader, limit int) ([]byte, error) {
	raw := bytes.NewBuffer(read)
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > int64(limit) {
			return nil, TooLarge(limit)
		} else if err == nil {
			raw.Grow(max(0, int(info.Size())-len(read)) + bytes.MinRead)
		}
	}
	_, err := raw.ReadFrom(io.LimitReader(r, int64(limit-len(read))+1))
	if raw.Len() > limit {
		return nil, TooLarge(limit)
	}
	return raw.Bytes(), err
}

// Encoding is a WHATWG label, such as windows-1250: that of the files which
// have no byte-order mark and are not UTF-8. If it is empty, those are refused.
type Encoding string

// UTF8 reads only what needs no label.
const UTF8 Encoding = ""

// Check reports a label that names no encoding.
func (e Encoding) Check() error {
	if found, err := htmlindex.Get(string(e)); e != UTF8 && (err != nil || found == encoding.Replacement) {
		return fmt.Errorf("there is no encoding %.40q; give a label such as windows-1250, gbk, shift_jis or utf-16le", e)
	}
	return nil
}

// Read returns the text of a file, as [Encoding.Decode] gives it. Errors name the file.
func (e Encoding) Read(path string) (string, error) {
	raw, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	text, err := e.Decode(raw)
	return text, fault.In(path, err)
}

// Decode gives UTF-8 with "\n" line ends. Accents stay composed or decomposed as they were typed.
func (e Encoding) Decode(raw []byte) (string, error) {
	if err := e.Check(); err != nil {
		return "", err
	}
	from, name := e.of(raw)
	var err error
	if from != nil {
		raw, err = from.NewDecoder().Bytes(raw)
	}
	text := strings.ReplaceAll(string(raw), "\uFEFF", "") // joined files have marks in the middle too
	text = strings.TrimSuffix(text, "\x1a")               // the end-of-file mark of DOS
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "@") || strings.HasPrefix(start, "*") {
		// CHAT's editor shows the marks around times as bullets, and these pairs as underlining and italics.
		text = strings.NewReplacer("\x15", "•", "\x02\x01", "", "\x02\x02", "", "\x02\x03", "", "\x02\x04", "").Replace(text)
	}
	isSound := from == nil && utf8.ValidString(text) // where a replacement character was typed
	at := strings.IndexFunc(text, func(r rune) bool { return isControl(r) || r == utf8.RuneError && !isSound })
	switch {
	case strings.HasPrefix(text, `{\rtf`) || strings.HasPrefix(text, "%PDF-"):
		return "", errors.New("it is not plain text; save it as text in UTF-8")
	case at >= 0:
		example, cause := "windows-1250", fmt.Errorf("line %d is %w in %s", 1+strings.Count(text[:at], "\n"), ErrEncoding, name)
		if control := strings.IndexFunc(text, isControl); control >= 0 {
			example, cause = "utf-16le", fmt.Errorf("%w, and has the control character %U", cause, text[control])
		}
		return "", fault.Remedy(cause, "save the file as UTF-8, or name its encoding", "such as --encoding "+example)
	}
	return text, err
}

func isControl(r rune) bool { return r < '\t' || r > '\r' && r < ' ' }

// dependsOnCodePage is false for ASCII, and for the quotes, dashes and ellipsis that all of Windows's have alike.
func dependsOnCodePage(b byte) bool {
	return b == 0 || b == '\x1b' || b >= utf8.RuneSelf && strings.IndexByte("\x85\x91\x92\x93\x94\x96\x97", b) < 0
}

// declaration is XML's, or a page's.
var declaration = Pattern(`(?is)^\s*(?:<\?xml[^>]*\sencoding|(?:<.*?)?<meta[^>]*\bcharset)\s*=\s*["']?([\w-]+)`)

// of returns what raw is in, or nil for UTF-8. A run reads files of several
// origins, so one that is plainly UTF-8 is not taken for anything else.
func (e Encoding) of(raw []byte) (_ encoding.Encoding, name string) {
	const declaredWithin, chanceBytes = 1024, 12
	opens := func(mark string) bool { return bytes.HasPrefix(raw, []byte(mark)) }
	switch {
	case opens("\xff\xfe\x00\x00"), opens("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM), "UTF-32"
	case opens("\xff\xfe"), opens("\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM), "UTF-16"
	case opens("\uFEFF"):
		return nil, "UTF-8"
	}
	// UTF-16 has zeros, and ISO 2022 escapes.
	isUTF8 := utf8.Valid(raw) && !bytes.ContainsAny(raw, "\x00\x1b")
	if !isUTF8 && bytes.HasPrefix(bytes.TrimSpace(raw), []byte("<")) {
		if match := declaration().FindSubmatch(raw[:min(len(raw), declaredWithin)]); match != nil {
			e = cmp.Or(e, Encoding(match[1]))
		}
	}
	if !isUTF8 && !slices.ContainsFunc(raw, dependsOnCodePage) {
		e = cmp.Or(e, "windows-1252")
	}
	named, err := htmlindex.Get(string(e))
	// A word or two of Chinese or Japanese may be valid UTF-8 by chance.
	if _, isSingleByte := named.(*charmap.Charmap); err != nil || isUTF8 && (isSingleByte || len(raw) >= chanceBytes) {
		return nil, "UTF-8"
	}
	return named, string(e)
}
