package readalong

// Bringing an EPUB 2 up to 3: its metadata, its table of contents, and its pages from XHTML 1.1 to HTML5.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

func (b *Book) upgrade() error {
	p := b.pack
	p.Root().CreateAttr("version", "3.0")
	p.upgradeMetadata()
	for _, name := range slices.Sorted(maps.Keys(p.items)) {
		mediaType := p.items[name].SelectAttrValue("media-type", "")
		if mediaType != "application/xhtml+xml" && mediaType != "application/x-dtbncx+xml" {
			continue
		}
		document, err := b.readXML(name)
		if err != nil {
			return err
		}
		document.Child = []etree.Token{document.Root()} // without the old doctype
		if mediaType == "application/xhtml+xml" {
			document.InsertChildAt(0, etree.NewDirective("DOCTYPE html"))
			upgradePage(document.Root(), p.items[name])
		} else if err := b.addNavigation(name, document.Root()); err != nil {
			return err
		}
		if b.changed[name], err = document.WriteToBytes(); err != nil {
			return err
		}
	}
	return nil
}

// upgradeMetadata turns the attributes that said more of an entry into entries that refine it.
func (p *packageDocument) upgradeMetadata() {
	dated := false
	for i, e := range p.metadata.ChildElements() {
		for _, a := range slices.Clone(e.Attr) {
			if !slices.Contains([]string{"role", "file-as", "scheme", "event"}, a.Key) {
				continue
			}
			if e.RemoveAttr(a.FullKey()); a.Key == "role" || a.Key == "file-as" {
				id := e.CreateAttr("id", e.SelectAttrValue("id", fmt.Sprint(folder, "-entry-", i))).Value
				add(p.metadata, "meta", a.Value, "property", a.Key, "refines", "#"+id)
			}
		}
		switch {
		case e.Space == "dc" && strings.TrimSpace(e.Text()) == "":
			p.metadata.RemoveChild(e)
		case e.Tag == "date" && dated: // there may be only one
			p.metadata.RemoveChild(e)
			add(p.metadata, "meta", e.Text(), "property", "dcterms:date")
		case e.Tag == "date":
			dated = true
		case e.SelectAttrValue("name", "") == "cover":
			for _, item := range p.items {
				if item.SelectAttrValue("id", "") == e.SelectAttrValue("content", "") && strings.HasPrefix(item.SelectAttrValue("media-type", ""), "image/") {
					item.CreateAttr("properties", "cover-image")
				}
			}
		}
	}
	add(p.metadata, "meta", p.modified.Format("2006-01-02T15:04:05Z"), "property", "dcterms:modified")
}

// addNavigation writes the table of contents again, as a page.
func (b *Book) addNavigation(ncxPath string, ncx *etree.Element) (err error) {
	name, document := b.pack.own("contents.xhtml"), etree.NewDocument()
	page := add(&document.Element, "html", "", "xmlns", "http://www.w3.org/1999/xhtml", "xmlns:epub", "http://www.idpf.org/2007/ops")
	add(add(page, "head", ""), "title", "Contents")
	var copyPoints func(to, from *etree.Element)
	copyPoints = func(to, from *etree.Element) {
		if from == nil || from.SelectElement("navPoint") == nil {
			return
		}
		list := add(to, "ol", "")
		for _, point := range from.SelectElements("navPoint") {
			if label, content := point.FindElement("navLabel/text"), point.SelectElement("content"); label != nil && content != nil {
				target, _, _ := strings.Cut(content.SelectAttrValue("src", ""), "#")
				entry := add(list, "li", "")
				add(entry, "a", label.Text(), "href", link(name, resolve(ncxPath, target))+content.SelectAttrValue("src", "")[len(target):])
				copyPoints(entry, point)
			}
		}
	}
	copyPoints(add(add(page, "body", ""), "nav", "", "epub:type", "toc"), ncx.SelectElement("navMap"))
	item, _ := b.pack.list(name, "application/xhtml+xml")
	item.CreateAttr("properties", "nav")
	b.changed[name], err = document.WriteToBytes()
	return err
}

// What HTML5 dropped, and the styles that look the same.
var (
	oldElements = map[string]string{
		"big": "font-size: larger", "tt": "font-family: monospace", "strike": "text-decoration: line-through", "acronym": "",
	}
	oldAttributes = map[string]string{
		"align": "text-align", "valign": "vertical-align", "width": "width", "height": "height", "cellspacing": "border-spacing",
		"cellpadding": "", "border": "", "summary": "", "frame": "", "rules": "", "char": "", "charoff": "", "axis": "", "abbr": "",
		"profile": "", "version": "", "shape": "", "coords": "", "charset": "", "rev": "", "longdesc": "", "scheme": "", "space": "",
	}
)

func upgradePage(root, item *etree.Element) {
	var properties []string
	var visit func(e *etree.Element)
	visit = func(e *etree.Element) {
		if property := map[string]string{"svg": "svg", "math": "mathml", "script": "scripted"}[e.Tag]; property != "" {
			properties = append(properties, property)
			return
		}
		upgradeElement(e)
		for _, child := range e.ChildElements() {
			visit(child)
		}
	}
	visit(root)
	if slices.Sort(properties); len(properties) > 0 {
		item.CreateAttr("properties", strings.Join(slices.Compact(properties), " "))
	}
}

func upgradeElement(e *etree.Element) {
	var styles []string
	switch style, old := oldElements[e.Tag]; {
	case old:
		e.Tag, styles = "span", []string{style}
	case e.Tag == "meta" && e.SelectAttr("http-equiv") != nil:
		e.Parent().RemoveChild(e)
	case e.Tag == "title" && strings.TrimSpace(e.Text()) == "":
		e.SetText("Untitled")
	}
	for _, a := range slices.Clone(e.Attr) {
		property, old := oldAttributes[a.Key]
		isPixels := a.Value != "" && strings.Trim(a.Value, "0123456789") == ""
		if !old || e.Tag == "area" || e.Tag == "img" && isPixels && property != "" {
			continue
		}
		if e.RemoveAttr(a.FullKey()); isPixels {
			a.Value += "px"
		}
		if property != "" {
			styles = append(styles, property+": "+a.Value)
		}
	}
	if style := strings.Join(styles, "; "); style != "" {
		e.CreateAttr("style", strings.TrimSuffix(style+"; "+e.SelectAttrValue("style", ""), "; "))
	}
}
