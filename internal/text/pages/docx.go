// Word's .docx: the text of the document's body, with tracked changes accepted.
// A paragraph is a line, and so is a table's row, with tabs between its cells.

package pages

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
)

const docxRelationships, docxUsualPart = "_rels/.rels", "word/document.xml"

func (a *archive) docxPart() (string, error) {
	if a.has(docxUsualPart) {
		return docxUsualPart, nil
	}
	var list struct {
		Relationship []struct {
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	err := a.unmarshal(docxRelationships, &list)
	for _, r := range list.Relationship {
		if strings.HasSuffix(r.Type, "/officeDocument") {
			return strings.TrimPrefix(r.Target, "/"), nil
		}
	}
	return docxUsualPart, err
}

func (a *archive) docxText() (string, error) {
	part, err := a.docxPart()
	if err != nil {
		return "", err
	}
	decoder, err := a.decoder(part)
	if err != nil {
		return "", err
	}
	var body docxBody
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = body.open(decoder, token)
		case xml.EndElement:
			body.close(token.Name.Local)
		}
		if err == io.EOF {
			return strings.ReplaceAll(string(body.text), "\u00ad", ""), nil
		} else if err != nil {
			return "", fmt.Errorf("its part %.80q is damaged: %w", part, err)
		}
	}
}

type docxBody struct {
	text   []byte
	cells  int  // how many table cells are open
	hidden bool // the run at hand is
	raised bool
	// The paragraph at hand is an entry in a table of contents, or its end was deleted.
	isEntry, runsOn bool
}

// docxParagraph is what matters of a paragraph's properties.
type docxParagraph struct {
	Style struct {
		Name string `xml:"val,attr"`
	} `xml:"pStyle"`
	Deleted *struct{} `xml:"rPr>del"`
	Moved   *struct{} `xml:"rPr>moveFrom"`
}

func hasValue(element xml.StartElement, values ...string) bool {
	return slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return slices.Contains(values, a.Value) })
}

func (b *docxBody) write(text string) {
	if !b.hidden && !b.isEntry {
		b.text = append(b.text, text...)
	}
}

func (b *docxBody) open(decoder *xml.Decoder, element xml.StartElement) error {
	switch element.Name.Local {
	case "rPrChange", "sdtPr", "sdtEndPr", "del", "moveFrom", "rt", "drawing", "pict", "Fallback":
		return decoder.Skip()
	case "pPr":
		var paragraph docxParagraph
		err := decoder.DecodeElement(&paragraph, &element)
		b.isEntry = strings.HasPrefix(paragraph.Style.Name, "TOC")
		b.runsOn = paragraph.Deleted != nil || paragraph.Moved != nil
		return err
	case "vanish", "strike", "dstrike":
		b.hidden = b.hidden || !hasValue(element, "0", "false", "off")
	case "footnoteReference", "endnoteReference": // a sign of its own follows in the same run
		b.hidden = true
	case "vertAlign":
		b.raised = hasValue(element, "superscript")
	case "t":
		var text string
		err := decoder.DecodeElement(&text, &element)
		if b.raised {
			text = raised(text)
		}
		b.write(text)
		return err
	case "tab", "ptab":
		b.write("\t")
	case "br", "cr":
		b.endLine()
	case "noBreakHyphen":
		b.write("-")
	case "tc":
		b.cells++
	}
	return nil
}

func (b *docxBody) close(name string) {
	switch name {
	case "r":
		b.hidden, b.raised = false, false
	case "p":
		if !b.runsOn {
			b.endLine()
		}
		b.isEntry, b.runsOn = false, false
	case "tc":
		b.cells--
		b.text = append(bytes.TrimRight(b.text, " "), '\t')
	case "tr":
		b.text = append(bytes.TrimSuffix(b.text, []byte("\t")), '\n')
	}
}

func (b *docxBody) endLine() {
	if b.cells > 0 {
		b.write(" ")
	} else {
		b.write("\n")
	}
}
