package pages

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
)

func zipped(t *testing.T, parts map[string]string) *zip.Reader {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range parts {
		part, _ := w.Create(name)
		part.Write([]byte(content))
	}
	w.Close()
	files, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEachLetterOfABookKnowsItsPlaceInItsChapter(t *testing.T) {
	book, err := OpenBook(zipped(t, map[string]string{
		epubContainer: `<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>`,
		"a.opf": `<package><manifest><item id="1" href="1.xhtml" media-type="application/xhtml+xml"/><item id="2" href="2.xhtml" media-type="application/xhtml+xml"/></manifest>
			<spine><itemref idref="1"/><itemref idref="2"/></spine></package>`,
		"1.xhtml": "<body><h1>One</h1><p>Hé  <em>wa</em>s\r\n R&amp;D, dis\u00adposed</p></body>",
		"2.xhtml": "<body><p>no</p><main><p>Two <![CDATA[x]]></p></main></body>",
	}))
	if err != nil || book.Text != "One\n\nHé was R&D, disposed\n\nTwo x" {
		t.Fatalf("got %q, %v", book.Text, err)
	}
	end := len(book.Text)
	for _, chapter := range slices.Backward(book.Chapters) {
		for _, origin := range slices.Backward(chapter.Origins) {
			if copied := strings.TrimSpace(book.Text[origin.Text:end]); !strings.HasPrefix(chapter.Source[origin.Source:], copied) {
				t.Errorf("%q is not at %q", copied, chapter.Source[origin.Source:])
			}
			end = origin.Text
		}
	}
	if end != 0 {
		t.Errorf("%q has no origin", book.Text[:end])
	}
}

func TestAnArchiveUnpacksOnlySoFar(t *testing.T) {
	files := zipped(t, map[string]string{docxUsualPart: "<document><p><t>he was</t></p></document>"})
	if _, err := (&archive{files, 20}).docxText(); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
