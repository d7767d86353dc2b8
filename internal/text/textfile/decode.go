package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode/utf32"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 512 << 20

var (
	errBinary   = errors.New("it is not plain text; save it as text in UTF-8")
	errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB for text; split it", MaxBytes>>20)
)

// Read returns the text of a file, as Decode gives it. Errors name the file.
func Read(path string) (string, error) {
	raw, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	text, err := Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// ReadBytes returns the content of a file of at most MaxBytes. Errors name the file.
func ReadBytes(path string) ([]byte, error) {
	raw, err := readBytes(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return raw, nil
}

func readBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder; name a file")
	} else if err == nil && info.Size() > MaxBytes {
		return nil, errTooLarge
	}
	return ReadAll(file)
}

// ReadAll reads r to its end, and refuses more than MaxBytes.
func ReadAll(r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(raw) > MaxBytes {
		return nil, errTooLarge
	}
	return raw, err
}

// Decode turns UTF-8, UTF-16 (with or without a byte-order mark), marked
// UTF-32 or Windows-1252 into UTF-8 with "\n" line ends, and refuses anything
// else. Accents stay composed or decomposed as they were typed.
func Decode(raw []byte) (string, error) {
	text, err := toUTF8(raw)
	if err != nil {
		return "", err
	}
	text = strings.ReplaceAll(text, "\uFEFF", "") // joined files have marks in the middle too
	text = strings.TrimSuffix(text, "\x1a")       // the end-of-file mark of DOS
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if strings.HasPrefix(text, `{\rtf`) || strings.HasPrefix(text, "%PDF-") {
		return "", errBinary
	}
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "@") || strings.HasPrefix(start, "*") {
		// CHAT's editor shows the marks around times as bullets, and these pairs as underlining and italics.
		text = strings.NewReplacer("\x15", "•", "\x02\x01", "", "\x02\x02", "", "\x02\x03", "", "\x02\x04", "").Replace(text)
	}
	if at := strings.IndexFunc(text, isControl); at >= 0 {
		return "", fmt.Errorf("line %d has the control character %U, so %w", 1+strings.Count(text[:at], "\n"), text[at], errBinary)
	}
	return text, nil
}

func isControl(r rune) bool { return r < '\t' || r > '\r' && r < ' ' }

func toUTF8(raw []byte) (string, error) {
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(raw, []byte("\x00\x00\xfe\xff")):
		text, err := utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM).NewDecoder().Bytes(raw)
		if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
			return "", errBinary
		}
		return string(text), nil
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return fromUTF16(raw, binary.LittleEndian)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return fromUTF16(raw, binary.BigEndian)
	}
	// In UTF-16 the high byte of a space, or of a letter of most alphabets, is
	// below 9, which no byte of 8-bit text is.
	var small [2]int
	for i, b := range raw {
		if b < '\t' {
			small[i%2]++
		}
	}
	most := max(small[0], small[1])
	isWide := len(raw)%2 == 0 && most > 2*min(small[0], small[1]) && (most > 1 && most*40 >= len(raw) || len(raw) == 2)
	switch {
	case !isWide && utf8.Valid(raw):
		return string(raw), nil
	case !isWide && most == 0:
		if name := foreignCharset(raw); name != "" {
			return "", fmt.Errorf("it says that it is in %.40s; save it as UTF-8", name)
		}
		return fromWindows1252(raw)
	case !isWide:
		return "", errBinary
	case small[1] > small[0]:
		return fromUTF16(raw, binary.LittleEndian)
	}
	return fromUTF16(raw, binary.BigEndian)
}

// foreignCharset returns the encoding that a page or XML declares, unless that may be read as Windows-1252.
func foreignCharset(raw []byte) string {
	const declaredWithin = 1024 // bytes
	opening := bytes.TrimSpace(raw[:min(len(raw), declaredWithin)])
	match := regexp.MustCompile(`(?is)^<.*?(?:charset|encoding)\s*=\s*["']?([\w-]+)`).FindSubmatch(opening)
	if match == nil || slices.Contains([]string{"utf-8", "utf8", "windows-1252", "cp1252", "iso-8859-1", "latin1", "us-ascii"}, strings.ToLower(string(match[1]))) {
		return ""
	}
	return string(match[1])
}

// fromUTF16 is strict where x/text would put in replacement characters.
func fromUTF16(raw []byte, order binary.ByteOrder) (string, error) {
	text := make([]byte, 0, len(raw)/2)
	for len(raw) >= 2 {
		r := rune(order.Uint16(raw))
		raw = raw[2:]
		if utf16.IsSurrogate(r) {
			if len(raw) < 2 {
				return "", errBinary
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(raw))); r == utf8.RuneError {
				return "", errBinary
			}
			raw = raw[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	if len(raw) > 0 {
		return "", errors.New("its UTF-16 text is cut off in the middle of a character; save it again")
	}
	return string(text), nil
}

// fromWindows1252 goes line by line, because a file that two programs have
// written to may have lines in UTF-8 as well.
func fromWindows1252(raw []byte) (string, error) {
	text := make([]byte, 0, len(raw)+len(raw)/8)
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(raw, []byte("\uFEFF"))) {
		number++
		if utf8.Valid(line) {
			text = append(text, line...)
			continue
		}
		if !isWestern(line) {
			return "", fmt.Errorf("line %d is neither UTF-8, UTF-16 nor Windows-1252; save the file as UTF-8", number)
		}
		for _, b := range line {
			text = utf8.AppendRune(text, charmap.Windows1252.DecodeByte(b))
		}
	}
	return string(text), nil
}

// isWestern tells Windows-1252 from damaged UTF-8, and from the code pages of
// other scripts, in which whole words are bytes above 127.
func isWestern(line []byte) bool {
	const longestRun = 4
	run := 0
	for _, b := range line {
		if b < utf8.RuneSelf {
			run = 0
		} else if b >= 0xc0 {
			run++
		}
		if run > longestRun || charmap.Windows1252.DecodeByte(b) == utf8.RuneError {
			return false
		}
	}
	balance := 0
	for len(line) > 0 {
		r, size := utf8.DecodeRune(line)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		line = line[size:]
	}
	return balance <= 0
}
