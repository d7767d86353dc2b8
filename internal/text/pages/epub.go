// An EPUB book: its chapters in the order of its spine, without its table of
// contents and what it keeps outside the reading order.

package pages

import (
	"archive/zip"
	"cmp"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
)

const epubContainer = "META-INF/container.xml"

type epubPackage struct {
	Languages []string `xml:"metadata>language"`
	Items     []struct {
		ID         string `xml:"id,attr"`
		Link       string `xml:"href,attr"`
		Type       string `xml:"media-type,attr"`
		Properties string `xml:"properties,attr"`
	} `xml:"manifest>item"`
	Spine []struct {
		ID     string `xml:"idref,attr"`
		Linear string `xml:"linear,attr"`
	} `xml:"spine>itemref"`
	Guide []struct { // of EPUB 2
		Type string `xml:"type,attr"`
		Link string `xml:"href,attr"`
	} `xml:"guide>reference"`
}

// Book is the text of an EPUB, and where it came from.
type Book struct {
	Text, Language string
	Package        string // the path of its .opf file
	Chapters       []Chapter
}

// Chapter is one of a book's XHTML files.
type Chapter struct {
	Path, Source string // decoded, with "\n" line ends
	// Origins lead from [Book.Text] to Source. There is one at each entity, and
	// after each entity, tag or space that makes the two differ.
	Origins []Origin
}

// OpenBook reads an EPUB. Its Text is what reading it as a transcript gives.
func OpenBook(files *zip.Reader) (Book, error) {
	a := &archive{files, maxUnpackedBytes}
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := a.unmarshal(epubContainer, &container); err != nil {
		return Book{}, err
	} else if len(container.Roots) == 0 {
		return Book{}, errors.New("it is damaged: it names no package of chapters")
	}
	root := container.Roots[0].Path
	var book epubPackage
	if err := a.unmarshal(root, &book); err != nil {
		return Book{}, err
	}
	unread := map[string]bool{}
	for _, page := range book.Guide {
		unread[page.Link] = unread[page.Link] || page.Type == "toc" || page.Type == "cover"
	}
	links := map[string]string{}
	for _, item := range book.Items {
		if strings.Contains(item.Type, "html") && !unread[item.Link] && !slices.Contains(strings.Fields(item.Properties), "nav") {
			link, _ := url.PathUnescape(item.Link)
			links[item.ID] = path.Join(path.Dir(root), cmp.Or(link, item.Link))
		}
	}
	var chapters []Chapter
	var t typist
	for _, entry := range book.Spine {
		if entry.Linear == "no" || links[entry.ID] == "" {
			continue
		}
		page, err := a.text(links[entry.ID])
		if err != nil {
			return Book{}, err
		}
		origins, err := t.addPage(page)
		if err != nil {
			return Book{}, err
		}
		chapters = append(chapters, Chapter{links[entry.ID], page, origins})
	}
	return Book{string(t.text), cmp.Or(book.Languages...), root, chapters}, nil
}
