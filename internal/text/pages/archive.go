// Package pages reads the text of web pages, EPUB books and Word's files. It
// registers them with package annotation, which so needs no HTML parser of its own.
package pages

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"fmt"
	"io/fs"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

// maxUnpackedBytes is the most that is taken out of one archive.
const maxUnpackedBytes = 64 << 20

func init() {
	annotation.Register(".docx", isArchive, readArchive)
	annotation.Register(".xhtml .html .htm", isHTML, readHTML)
	annotation.Register(".epub", isArchive, readArchive)
}

func isArchive(head string) bool { return strings.HasPrefix(head, "PK\x03\x04") }

func readText(text string) (*annotation.Annotation, error) {
	return annotation.ReadTranscript(strings.NewReader(text), "", annotation.Options{})
}

func readArchive(content string) (*annotation.Annotation, error) {
	if !isArchive(content) { // it is only named like one
		return readText(content)
	}
	files, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("it is damaged or cut off: %w", err)
	}
	a := &archive{files, maxUnpackedBytes}
	what := "a ZIP archive"
	switch {
	case a.has(epubContainer):
		book, err := OpenBook(files)
		return &annotation.Annotation{Text: book.Text, Language: book.Language}, err
	case a.has("xl/workbook.xml"):
		what = "an Excel workbook"
	case a.has("ppt/presentation.xml"):
		what = "a PowerPoint file"
	case a.has(docxRelationships) || a.has(docxUsualPart):
		text, err := a.docxText()
		if err != nil {
			return nil, err
		}
		return readText(text) // it may be a table, or subtitles
	case a.has("content.xml"):
		what = "an OpenDocument file"
	}
	return nil, fault.Remedy(fmt.Errorf("it is %s, which cannot serve as a transcript", what), "save what is said as .docx, CSV or plain text", "")
}

type archive struct {
	files *zip.Reader
	room  int64 // the bytes that may still be unpacked
}

func (a *archive) has(name string) bool {
	_, err := fs.Stat(a.files, name)
	return err == nil
}

// text goes by the size that a part declares, to which package zip holds it.
func (a *archive) text(name string) (string, error) {
	info, err := fs.Stat(a.files, name)
	if err != nil {
		return "", fmt.Errorf("it is damaged: it lacks the part %.80q", name)
	}
	a.room -= info.Size()
	if a.room < 0 || info.Size() < 0 {
		return "", fmt.Errorf("it unpacks to more than the limit of %d MiB; split it", maxUnpackedBytes>>20)
	}
	raw, err := fs.ReadFile(a.files, name)
	text, decodeErr := textfile.UTF8.Decode(raw)
	if cmp.Or(err, decodeErr) != nil {
		return "", fmt.Errorf("its part %.80q is damaged or locked; use a copy without protection", name)
	}
	return text, nil
}

func (a *archive) decoder(name string) (*xml.Decoder, error) {
	text, err := a.text(name)
	if err != nil {
		return nil, err
	}
	return textfile.XML(text)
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
