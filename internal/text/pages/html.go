// Web pages and the chapters of e-books: the text that a reader would read
// aloud, with a paragraph for each block. Tags are followed on a stack and no
// tree is built, so that a misnested page costs no more than another.

package pages

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	blocks = " p div h1 h2 h3 h4 h5 h6 li dt dd tr pre blockquote section article header footer main aside figure figcaption caption address summary center hr ul ol dl table body "
	voids  = " area base br col embed hr img input link meta param source track wbr "
)

func isAmong(name, list string) bool { return strings.Contains(list, " "+name+" ") }

var (
	opensAsHTML = textfile.Pattern(`(?is)^(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|(html|head|body|meta|title|p|div|h[1-6]|section|article)[\s>])`)
	hasHTMLTags = textfile.Pattern(`(?i)</(p|div|h[1-6]|li|td|span|body)>|<br\s*/?>`)
	opensAsXML  = textfile.Pattern(`^<(\?xml|[\w:]+\s[^<>]*xmlns|(?i:sami|speak|tei|tt)\b)`)
	entity      = textfile.Pattern(`^&#?\w{1,32};?`)

	hiddenCSS  = textfile.Pattern(`(?i)display\s*:\s*none`)
	unreadRole = textfile.Pattern(`\b(pagebreak|pagenum|noteref|backlink|(foot|end|rear)notes?|toc|landmarks|navigation|banner|contentinfo)\b`)
	// Those of Project Gutenberg, Wikisource, pandoc and oTranscribe.
	unreadClass = textfile.Pattern(`(?i)(^|\s)(page-?(num|no|number)|linenum|fnanchor|footnotes?|footnote-ref|pg-boilerplate|toc|mw-editsection|ws-noexport|timestamp)(\s|$)`)
)

func isHTML(head string) bool {
	return strings.Contains(head, "<") && (opensAsHTML().MatchString(head) || hasHTMLTags().MatchString(head) && !opensAsXML().MatchString(head))
}

func readHTML(page string) (*annotation.Annotation, error) {
	var t typist
	_, err := t.addPage(page)
	return &annotation.Annotation{Text: string(t.text), Language: t.language()}, err
}

// An Origin says that from one byte of a text on, it is copied from one of its source.
type Origin struct{ Text, Source int }

// A typist gathers text, with one space between words and one blank line between paragraphs.
type typist struct {
	text      []byte
	due       string // what parts the next word from the last
	origins   []Origin
	languages map[string]int // the bytes in each
}

// An element is an open one, with what it has from those around it.
type element struct {
	name, language                      string
	block                               int // the depth of the innermost
	unread, outside, keepsLines, raised bool
}

// addPage takes the one <main> of a page, or else all of it.
func (t *typist) addPage(page string) ([]Origin, error) {
	t.origins, t.due = nil, "\n\n"
	before := *t
	mains, err := t.walk(page, false)
	if err == nil && mains == 1 {
		*t = before
		_, err = t.walk(page, true)
	}
	return t.origins, err
}

func (t *typist) walk(page string, onlyMain bool) (mains int, err error) {
	t.languages = map[string]int{}
	open, depths := []element{{outside: onlyMain}}, map[string][]int{}
	closeFrom := func(depth int) {
		for _, e := range open[depth:] {
			t.part(e)
			depths[e.name] = depths[e.name][:len(depths[e.name])-1]
		}
		open = open[:depth]
	}
	tokens := html.NewTokenizer(strings.NewReader(page))
	tokens.AllowCDATA(true)
	for at := 0; len(open) <= textfile.MaxDepth; {
		kind, from := tokens.Next(), at
		at += len(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			return mains, nil
		case html.TextToken:
			t.write(page[from:at], from, open[len(open)-1])
		case html.EndTagToken:
			name, _ := tokens.TagName()
			if own := depths[string(name)]; len(own) > 0 {
				closeFrom(own[len(own)-1])
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			for depth := endedBy(tag.Data, open); depth > 0; depth = endedBy(tag.Data, open) {
				closeFrom(depth)
			}
			depths[tag.Data] = append(depths[tag.Data], len(open))
			open = append(open, t.enter(tag, from, open))
			if tag.Data == "main" {
				mains++
			}
			if kind == html.SelfClosingTagToken || isAmong(tag.Data, voids) { // XHTML may close any element at once
				tokens.NextIsNotRawText()
				closeFrom(len(open) - 1)
			}
		}
	}
	return 0, textfile.ErrTooDeep
}

func isBlock(name string) bool { return isAmong(name, blocks) || name == "td" || name == "th" }

// endedBy returns the depth of the element that a tag closes without saying so, or 0.
func endedBy(name string, open []element) int {
	if !isBlock(name) {
		return 0
	}
	depth := open[len(open)-1].block
	switch last := open[depth].name; {
	case last == "p", last == name && isAmong(name, " li tr "), isAmong(last, " dt dd ") && isAmong(name, " dt dd "), isAmong(last, " td th ") && isAmong(name, " td th tr "):
		return depth
	}
	return 0
}

func (t *typist) enter(tag html.Token, at int, open []element) element {
	around := open[len(open)-1]
	e := element{
		name: tag.Data, block: around.block, language: around.language, unread: around.unread || isUnread(tag), outside: around.outside && tag.Data != "main",
		keepsLines: around.keepsLines || tag.Data == "pre", raised: around.raised || tag.Data == "sup",
	}
	if isBlock(e.name) {
		e.block = len(open)
	}
	for _, a := range tag.Attr {
		if a.Key == "lang" || a.Key == "xml:lang" {
			e.language = a.Val
		} else if a.Key == "alt" && utf8.RuneCountInString(a.Val) == 1 { // a chapter's ornate initial
			t.write(a.Val, at, e)
		}
	}
	if e.name != "br" {
		t.part(e)
	}
	return e
}

// part notes the space that an element's edge makes.
func (t *typist) part(e element) {
	switch {
	case e.unread:
	case isAmong(e.name, blocks), e.name == "br" && strings.Contains(t.due, "\n"):
		t.due = "\n\n"
	case e.name == "br":
		t.due = "\n"
	case e.name == "td" || e.name == "th":
		t.due = cmp.Or(t.due, " ")
	}
}

// write adds the text that begins at a byte of the page.
func (t *typist) write(source string, at int, in element) {
	if in.unread || in.outside {
		return
	}
	section, isData := strings.CutPrefix(source, "<![CDATA[")
	if isData {
		source, at = strings.TrimSuffix(section, "]]>"), at+len(source)-len(section)
	} else if in.raised && raised(source) != source {
		t.write(raised(source), at, element{language: in.language})
		return
	}
	t.languages[in.language] += len(strings.TrimSpace(source))
	for size := 0; source != ""; source, at = source[size:], at+size {
		_, size = utf8.DecodeRuneInString(source)
		text := source[:size]
		if text == "&" && !isData {
			size = max(size, len(entity().FindString(source)))
			text = html.UnescapeString(source[:size])
		}
		switch {
		case text == "\n" && in.keepsLines:
			t.part(element{name: "br"})
		case strings.TrimSpace(text) == "":
			t.due = cmp.Or(t.due, " ")
		case text != "\u00ad": // a soft hyphen
			if len(t.text) > 0 {
				t.text = append(t.text, t.due...)
			}
			if last := len(t.origins) - 1; last < 0 || size != len(text) || t.origins[last].Source-t.origins[last].Text != at-len(t.text) {
				t.origins = append(t.origins, Origin{len(t.text), at})
			}
			t.text, t.due = append(t.text, text...), ""
		}
	}
}

// language returns the one that most of the last page is marked with.
func (t *typist) language() (most string) {
	for _, code := range slices.Sorted(maps.Keys(t.languages)) {
		if t.languages[code] > t.languages[most] {
			most = code
		}
	}
	return most
}

// raised keeps the digits of a footnote, or of km², from running into their word.
func raised(text string) string {
	if strings.Trim(text, "0123456789, ") != "" {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
		}
		return r
	}, text)
}

// isUnread reports whether an element is not shown, or is no part of the running text.
func isUnread(node html.Token) bool {
	switch node.Data {
	case "title", "script", "style", "noscript", "template", "nav", "rt", "rp", "svg", "select", "button", "textarea", "iframe", "audio", "video",
		"del", "s", "strike":
		return true
	}
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
		switch a.Key {
		case "style":
			return hiddenCSS().MatchString(a.Val)
		case "epub:type", "role":
			return unreadRole().MatchString(a.Val)
		case "class":
			return unreadClass().MatchString(a.Val) || node.Data == "sup" && strings.Contains(a.Val, "reference")
		case "aria-hidden":
			return a.Val == "true"
		}
		return a.Key == "hidden"
	})
}
