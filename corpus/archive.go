// Transcripts that are not plain text: Word's files and EPUB books are ZIP
// archives, and the others are refused by name.

package corpus

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// maxUnpackedBytes is the most that is taken out of one archive.
const maxUnpackedBytes = 64 << 20

var binaryFormats = []struct{ magic, name, remedy string }{
	{"%PDF-", "a PDF file", asText},
	{`{\rtf`, "an RTF file", "save it as .docx or as plain text"},
	{"\xd0\xcf\x11\xe0", "an old or a locked file of Word or Excel", "save it as .docx, CSV or plain text"},
	{"\x1f\x8b", "compressed with gzip", "unpack it"},
}

// textOf decodes a file, or unpacks its text. Only a book says its language.
func textOf(raw []byte, encoding string) (text, language string, err error) {
	for _, format := range binaryFormats {
		if bytes.HasPrefix(raw, []byte(format.magic)) {
			return "", "", fmt.Errorf("it is %s, and not plain text; %s", format.name, format.remedy)
		}
	}
	if !bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		text, err = textfile.Encoding(encoding).Decode(raw)
		return text, "", err
	}
	files, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return "", "", fmt.Errorf("it is damaged or cut off: %w", err)
	}
	a := &archive{files: files, room: maxUnpackedBytes}
	switch {
	case a.has(epubContainer):
		return a.epubText()
	case a.has("xl/workbook.xml"):
		return "", "", refusal("an Excel workbook", "save it as CSV")
	case a.has("ppt/presentation.xml"):
		return "", "", refusal("a PowerPoint file", asText)
	case a.has(docxRelationships) || a.has(docxUsualPart):
		text, err = a.docxText()
		return text, "", err
	case a.has("content.xml"):
		return "", "", refusal("an OpenDocument file", "save it as .docx, CSV or plain text")
	}
	return "", "", refusal("a ZIP archive", "unpack it")
}

type archive struct {
	files *zip.Reader
	room  int // the bytes that may still be unpacked
}

func (a *archive) has(name string) bool {
	_, err := fs.Stat(a.files, name)
	return err == nil
}

func (a *archive) text(name string) (string, error) {
	file, err := a.files.Open(name)
	if err != nil {
		return "", fmt.Errorf("it is damaged: it lacks the part %.80q", name)
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, int64(a.room)+1))
	a.room -= len(raw)
	if a.room < 0 {
		return "", fmt.Errorf("it unpacks to more than the limit of %d MiB; split it", maxUnpackedBytes>>20)
	}
	text, decodeErr := textfile.Decode(raw)
	err = cmp.Or(err, decodeErr)
	if err != nil {
		return "", fmt.Errorf("its part %.80q is damaged or locked: %w", name, err)
	}
	return text, nil
}

func (a *archive) decoder(name string) (*xml.Decoder, error) {
	text, err := a.text(name)
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder, err
}

func (a *archive) unmarshal(name string, value any) error {
	decoder, err := a.decoder(name)
	if err != nil {
		return err
	} else if err := decoder.Decode(value); err != nil {
		return fmt.Errorf("its part %.80q is damaged: %w", name, err)
	}
	return nil
}
