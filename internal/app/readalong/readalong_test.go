package readalong

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/testenv"
)

const (
	mp3       = "../../../audio/testdata/austen.mp3"
	container = `<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
		<rootfile full-path="OEBPS/book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`
	chapters = `<item id="one" href="text/part%201.xhtml" media-type="application/xhtml+xml"/>
		<item id="two" href="text/two.xhtml" media-type="application/xhtml+xml"/>`
)

func xhtml(doctype, head, body string) string {
	return `<?xml version="1.0" encoding="utf-8"?>` + doctype + `<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><head><title>A</title>` +
		head + `</head><body>` + body + `</body></html>`
}

func epub3(one, two string) map[string]string {
	return map[string]string{
		"OEBPS/book.opf": `<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
			<dc:identifier id="id">a</dc:identifier><dc:title>A</dc:title><dc:language>en</dc:language><meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>
			</metadata><manifest><item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>` + chapters +
			`</manifest><spine><itemref idref="one"/><itemref idref="two"/></spine></package>`,
		"OEBPS/nav.xhtml":         xhtml("", "", `<nav epub:type="toc"><ol><li><a href="text/two.xhtml">Two</a></li></ol></nav>`),
		"OEBPS/text/part 1.xhtml": xhtml("", "", one),
		"OEBPS/text/two.xhtml":    xhtml("", "", two),
	}
}

func epub2(one, two string) map[string]string {
	const doctype = `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd">`
	const head = `<meta http-equiv="Content-Style-Type" content="text/css"/>`
	return map[string]string{
		"OEBPS/book.opf": `<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf" version="2.0" unique-identifier="id">
			<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier id="id" opf:scheme="URI">a</dc:identifier><dc:title>A</dc:title><dc:language>en</dc:language>
			<dc:creator opf:role="aut" opf:file-as="Austen, Jane">Jane Austen</dc:creator><dc:date opf:event="publication">1811</dc:date><dc:date opf:event="conversion">2020</dc:date>
			</metadata><manifest><item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>` + chapters +
			`</manifest><spine toc="ncx"><itemref idref="one"/><itemref idref="two"/></spine></package>`,
		"OEBPS/toc.ncx": `<!DOCTYPE ncx PUBLIC "-//NISO//DTD ncx 2005-1//EN" "http://www.daisy.org/z3986/2005/ncx-2005-1.dtd">
			<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1"><head><meta name="dtb:uid" content="a"/></head><docTitle><text>A</text></docTitle>
			<navMap><navPoint id="p" playOrder="1"><navLabel><text>One</text></navLabel><content src="text/part%201.xhtml#top"/></navPoint></navMap></ncx>`,
		"OEBPS/text/part 1.xhtml": xhtml(doctype, head, one),
		"OEBPS/text/two.xhtml":    xhtml(doctype, head, two),
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, parts map[string]string) *Book {
	parts["META-INF/container.xml"], parts["mimetype"] = container, "application/epub+zip"
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		must(must(out.Create(name)).Write([]byte(parts[name])))
	}
	path := filepath.Join(t.TempDir(), "in.epub")
	must(0, out.Close())
	must(0, os.WriteFile(path, file.Bytes(), 0o666))
	b := must(Open(path))
	t.Cleanup(func() { b.Close() })
	return b
}

// trackOf reads a passage of the book at a tenth of a second a word.
func trackOf(b *Book, sound, first, last string, byWord bool) Track {
	from := strings.Index(b.Text, first)
	a := &annotation.Annotation{Offset: from, Text: b.Text[from : strings.Index(b.Text, last)+len(last)], Duration: 2.9}
	words, sentence := annotation.NewTier(annotation.WordTier, ""), 1
	for i, at := range regexp.MustCompile(`[^\s\x{a0}]+`).FindAllStringIndex(a.Text, -1) {
		label := a.Text[at[0]:at[1]]
		words.Intervals = append(words.Intervals, annotation.Interval{
			Label: label, From: at[0], To: at[1], Start: float64(i) / 10, End: float64(i+1) / 10, Place: annotation.Place{Word: i + 1, Sentence: sentence},
		})
		sentence += strings.Count(label, ".")
	}
	a.Tiers = []annotation.Tier{words}
	return NewTrack(sound, 0, a, byWord)
}

func write(t *testing.T, b *Book, tracks ...Track) (path string, read func(name string) string) {
	var file bytes.Buffer
	must(0, b.Write(t.Context(), &file, tracks))
	path = filepath.Join(t.TempDir(), "out.epub")
	must(0, os.WriteFile(path, file.Bytes(), 0o666))
	archive := must(zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len())))
	return path, func(name string) string { return string(must(fs.ReadFile(archive, "OEBPS/"+name))) }
}

func TestSpansNestInTheBooksOwnMarkup(t *testing.T) {
	for body, want := range map[string]string{
		`<p id="a">So <em>it</em> went. The end.</p>`:                 `<p id="a">[So <em>it</em> went.] [The end.]</p>`,
		`<p><b>S</b>o it went. The <i>end.</i></p>`:                   `<p>[<b>S</b>o it went.] [The <i>end.</i>]</p>`,
		`<p>So <em>it went. The</em> end.</p>`:                        `<p>[So] <em>[it went.] [The]</em> [end.]</p>`,
		`<p>So it&#160;went.&#8221; <!-- a --> The<br/> end.</p>`:     `<p>[So it&#160;went.&#8221;] <!-- a --> [The<br/> end.]</p>`,
		`<table><tr><td>So</td><td>it</td><td>end.</td></tr></table>`: `<table><tr><td>[So]</td><td>[it]</td><td>[end.]</td></tr></table>`,
	} {
		b := open(t, epub3(body, "<p>Unread.</p>"))
		_, read := write(t, b, trackOf(b, mp3, "So", "end.", false))
		_, got, _ := strings.Cut(read("text/part 1.xhtml"), "<body>")
		if got = strings.ReplaceAll(regexp.MustCompile(`<span id="aloud-\d+">`).ReplaceAllString(got, "["), "</span>", "]"); got != want+"</body></html>" {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if unread := read("text/two.xhtml"); unread != xhtml("", "", "<p>Unread.</p>") {
			t.Errorf("a chapter that nobody reads became %s", unread)
		}
	}
}

func TestTracksAndChaptersNeedNotEndTogether(t *testing.T) {
	b := open(t, epub3("<p>One two. Three four.</p>", "<p>Five six. Seven.</p>"))
	_, read := write(t, b, trackOf(b, mp3, "Three", "six.", true), trackOf(b, mp3, "One", "two.", true))
	clips := regexp.MustCompile(`track-00(\d)\.mp3" clipBegin="0:00:0([\d.]+)" clipEnd="0:00:0([\d.]+)"`)
	var got []string
	for _, clip := range clips.FindAllStringSubmatch(read("aloud/001.smil")+read("aloud/002.smil"), -1) {
		got = append(got, strings.Join(clip[1:], " "))
	}
	want := []string{"2 0.000 0.100", "2 0.100 0.450", "1 0.000 0.100", "1 0.100 0.200", "1 0.200 0.300", "1 0.300 0.650"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if read("aloud/track-001.mp3") != string(must(os.ReadFile(mp3))) {
		t.Error("the MP3 was changed")
	}
}

// EPUBCheck is slow, so it gets one book: an EPUB 2, to which all is done that is done to an EPUB 3, and more.
func TestEPUBCheckFindsNoFault(t *testing.T) {
	jar := must(filepath.EvalSymlinks(testenv.Program(t, "epubcheck")))
	testenv.Program(t, "ffmpeg")
	b := open(t, epub2(`<h1 id="top">One.</h1><p xml:space="preserve">So&nbsp;<big>it</big> <em>went&mdash;on. The</em> end.</p>`,
		`<table border="0" summary="" width="80%"><tr><td align="right" valign="top">More. Last.</td></tr></table>`))
	path, _ := write(t, b, trackOf(b, mp3, "One", "More.", false), trackOf(b, "../../../testdata/austen.wav", "Last", "Last.", false))
	check := exec.Command(jar, path)
	if strings.HasSuffix(jar, ".jar") { // as Debian installs it
		check = exec.Command("java", "-XX:TieredStopAtLevel=1", "-jar", jar, path)
	}
	if printed, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, printed)
	}
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "aloud already") {
		t.Errorf("opening it again: %v", err)
	}
}
