package readalong

// Wrapping words of a chapter in spans that nest properly among its own elements.

import (
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/pages"
)

// phrasing are the elements that a span may hold.
var phrasing = strings.Fields(`a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd mark q rb rp rt ruby
	s samp small span strike strong sub sup time tt u var wbr`)

// A tag is a stretch of markup.
type tag struct {
	from, to int
	depth    int // 1 opens an element, and -1 closes one
	isBlock  bool
}

type page struct {
	pages.Chapter
	tags    []tag
	headEnd int
}

func newPage(c pages.Chapter) (*page, error) {
	p := &page{Chapter: c}
	in := xml.NewDecoder(strings.NewReader(c.Source))
	in.Entity, in.CharsetReader = xml.HTMLEntity, func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		t := tag{from: int(in.InputOffset())}
		token, err := in.Token()
		switch token := token.(type) {
		case nil:
			if err == io.EOF {
				return p, nil
			}
			return nil, err
		case xml.StartElement:
			if name := token.Name.Local; name == "math" || name == "svg" || strings.HasSuffix(c.Source[:in.InputOffset()], "/>") {
				t.isBlock, err = name == "hr" || name == "p" || name == "div" || name == "td", in.Skip()
			} else {
				t.depth, t.isBlock = 1, !slices.Contains(phrasing, name)
			}
		case xml.EndElement:
			if t.depth, t.isBlock = -1, !slices.Contains(phrasing, token.Name.Local); token.Name.Local == "head" {
				p.headEnd = t.from
			}
		case xml.CharData:
			if c.Source[t.from] != '<' { // else it is a CDATA section, which holds no elements
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		t.to = int(in.InputOffset())
		p.tags = append(p.tags, t)
	}
}

// after returns the index of the first tag that ends after a byte.
func (p *page) after(at int) int {
	return sort.Search(len(p.tags), func(i int) bool { return p.tags[i].to > at })
}

// locate returns the bytes of the source that gave a byte of the book's text.
func (p *page) locate(text int) (from, to int) {
	origin := p.Origins[max(0, sort.Search(len(p.Origins), func(i int) bool { return p.Origins[i].Text > text })-1)]
	from = min(origin.Source+text-origin.Text, len(p.Source)-1)
	if i := p.after(from); i < len(p.tags) && p.tags[i].from <= from {
		return p.tags[i].from, p.tags[i].to
	} else if p.Source[origin.Source] == '&' && from <= origin.Source+strings.IndexByte(p.Source[origin.Source:], ';') {
		return origin.Source, origin.Source + strings.IndexByte(p.Source[origin.Source:], ';') + 1
	}
	for to = from + 1; to < len(p.Source) && !utf8.RuneStart(p.Source[to]); {
		to++
	}
	return from, to
}

// enclose widens some bytes over the tags at their edges, until every element
// in them is whole. It reports whether a span may then stand around them.
func (p *page) enclose(from, to int) (int, int, bool) {
	first, end := p.after(from), p.after(to)
	depth, lowest := 0, 0
	for _, t := range p.tags[first:end] {
		if t.isBlock {
			return from, to, false
		}
		depth += t.depth
		lowest = min(lowest, depth)
	}
	isEdge := func(i, depth, from, to int) bool {
		return !p.tags[i].isBlock && p.tags[i].depth == depth && strings.TrimSpace(p.Source[from:to]) == ""
	}
	for ; lowest < 0 && first > 0 && isEdge(first-1, 1, p.tags[first-1].to, from); lowest++ {
		first, from, depth = first-1, p.tags[first-1].from, depth+1
	}
	for ; depth > 0 && end < len(p.tags) && isEdge(end, -1, to, p.tags[end].from); depth-- {
		end, to = end+1, p.tags[end].to
	}
	return from, to, lowest == 0 && depth == 0
}

// fragments gives each group of words one stretch of the source, or several where it crosses the edge of an element.
func (p *page) fragments(words []word) (fragments []word) {
	for i, w := range words {
		words[i].from, _ = p.locate(w.from)
		_, words[i].to = p.locate(w.to - 1)
	}
	for at := 0; len(words) > 0; {
		first, count := words[0], 1
		for count < len(words) && words[count].group == first.group && words[count].track == first.track && words[count].start >= words[count-1].start {
			count++
		}
		from, to, ok := p.enclose(first.from, words[count-1].to)
		for ; !ok && count > 1; from, to, ok = p.enclose(first.from, words[count-1].to) {
			count--
		}
		if !ok { // an element ends inside the word
			from, to = first.from, p.tags[p.after(first.from)].from
		}
		if from >= at && to > from && words[count-1].end > first.start+0.001 {
			fragments, at = append(fragments, word{from: from, to: to, start: first.start, end: words[count-1].end, track: first.track}), to
		}
		words = words[count:]
	}
	return fragments
}

func fragmentID(i int) string { return fmt.Sprintf("%s-%d", folder, i+1) }

// marked returns the source with a span around each fragment, and a link to a style sheet.
func (p *page) marked(fragments []word, styles string) []byte {
	var out []byte
	if p.headEnd > 0 {
		out = fmt.Appendf(nil, `%s<link rel="stylesheet" type="text/css" href="%s"/>`, p.Source[:p.headEnd], html.EscapeString(styles))
	}
	at := p.headEnd
	for i, f := range fragments {
		out = fmt.Appendf(out, `%s<span id="%s">%s</span>`, p.Source[at:f.from], fragmentID(i), p.Source[f.from:f.to])
		at = f.to
	}
	return regexp.MustCompile(`^(<\?xml[^>]*encoding=["'])[^"']*`).ReplaceAll(append(out, p.Source[at:]...), []byte("${1}UTF-8"))
}
