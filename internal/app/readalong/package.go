package readalong

// The package document, and the overlays that it lists.

import (
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"math"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"encoding/xml"

	"github.com/beevik/etree"
)

const (
	styleName   = "style.css"
	activeClass = "-epub-media-overlay-active"
)

type packageDocument struct {
	*etree.Document
	path               string
	metadata, manifest *etree.Element
	items              map[string]*etree.Element // by path in the archive
	modified           time.Time
	milliseconds       int // of all overlays
}

// readXML reads a part as it now stands.
func (b *Book) readXML(name string) (*etree.Document, error) {
	const mostBytes = 64 << 20
	document := etree.NewDocument()
	document.ReadSettings.Entity, document.WriteSettings.CanonicalText = xml.HTMLEntity, true
	var err error
	if content, changed := b.changed[name]; changed {
		err = document.ReadFromBytes(content)
	} else if file, openErr := b.archive.Open(name); openErr != nil {
		err = openErr
	} else {
		defer file.Close()
		_, err = document.ReadFrom(io.LimitReader(file, mostBytes))
	}
	if err == nil && document.Root() == nil {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("its part %s cannot be read as XML (%w); mend it in an e-book editor", name, err)
	}
	return document, nil
}

func (b *Book) readPackage() (*packageDocument, error) {
	document, err := b.readXML(b.Package)
	if err != nil {
		return nil, err
	}
	root := document.Root()
	p := &packageDocument{
		Document: document, path: b.Package, items: map[string]*etree.Element{},
		metadata: root.SelectElement("metadata"), manifest: root.SelectElement("manifest"),
	}
	if p.metadata == nil || p.manifest == nil {
		return nil, errors.New("its package document lacks the metadata or the manifest; mend it in an e-book editor")
	}
	if _, err := fs.Stat(b.archive, p.own("")); err == nil || p.manifest.FindElement("item[@media-overlay]") != nil {
		return nil, errors.New("it reads itself aloud already; start from the book without sound")
	}
	if info, err := fs.Stat(b.archive, p.path); err == nil {
		p.modified = info.ModTime().UTC()
	}
	for _, item := range p.manifest.SelectElements("item") {
		p.items[resolve(p.path, item.SelectAttrValue("href", ""))] = item
	}
	return p, nil
}

// own returns the path in the archive of a part that is added.
func (p *packageDocument) own(name string) string { return path.Join(path.Dir(p.path), folder, name) }

// link returns the address of one part from another, and resolve undoes it.
func link(from, to string) string {
	relative, _ := filepath.Rel(path.Dir(from), to)
	return (&url.URL{Path: filepath.ToSlash(relative)}).String()
}

func resolve(from, address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	return path.Join(path.Dir(from), address)
}

// add appends an element in its parent's namespace, with attributes as pairs of name and value.
func add(parent *etree.Element, name, text string, attributes ...string) *etree.Element {
	e := parent.CreateElement(name)
	e.Space = parent.Space
	for i := 0; i < len(attributes); i += 2 {
		e.CreateAttr(attributes[i], attributes[i+1])
	}
	e.SetText(text)
	parent.CreateText("\n")
	return e
}

// list enters a part in the manifest.
func (p *packageDocument) list(name, mediaType string) (item *etree.Element, id string) {
	id = folder + "-" + path.Base(name)
	return add(p.manifest, "item", "", "id", id, "href", link(p.path, name), "media-type", mediaType), id
}

func clock(milliseconds int) string {
	return fmt.Sprintf("%d:%02d:%02d.%03d", milliseconds/3600000, milliseconds/60000%60, milliseconds/1000%60, milliseconds%1000)
}

func (b *Book) addOverlay(chapter string, number int, fragments []word, sounds []string) {
	p := b.pack
	name := p.own(fmt.Sprintf("%03d.smil", number))
	text := html.EscapeString(link(name, chapter))
	var smil strings.Builder
	fmt.Fprintf(&smil, `%s<smil xmlns="http://www.w3.org/ns/SMIL" xmlns:epub="http://www.idpf.org/2007/ops" version="3.0">
<body>
`, xml.Header)
	length := 0
	for i, f := range fragments {
		begin, end := int(math.Round(f.start*1000)), int(math.Round(f.end*1000))
		fmt.Fprintf(&smil, `<par><text src="%s#%s"/><audio src="%s" clipBegin="%s" clipEnd="%s"/></par>`+"\n",
			text, fragmentID(i), link(name, sounds[f.track]), clock(begin), clock(end))
		length += end - begin
	}
	b.changed[name] = []byte(smil.String() + "</body>\n</smil>\n")
	_, id := p.list(name, "application/smil+xml")
	p.items[chapter].CreateAttr("media-overlay", id)
	add(p.metadata, "meta", clock(length), "property", "media:duration", "refines", "#"+id)
	p.milliseconds += length
}

func (b *Book) finishPackage() (err error) {
	p := b.pack
	if p.milliseconds == 0 {
		return errors.New("no track reads any of it")
	}
	add(p.metadata, "meta", clock(p.milliseconds), "property", "media:duration")
	add(p.metadata, "meta", activeClass, "property", "media:active-class")
	b.changed[p.own(styleName)] = []byte("." + activeClass + " { background-color: #fff3bf; color: #000; }\n")
	p.list(p.own(styleName), "text/css")
	if !strings.HasPrefix(p.Root().SelectAttrValue("version", ""), "3") {
		if err := b.upgrade(); err != nil {
			return err
		}
	}
	b.changed[p.path], err = p.WriteToBytes()
	return err
}
