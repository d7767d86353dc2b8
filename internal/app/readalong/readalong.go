// Package readalong makes an EPUB read itself aloud, by the Media Overlays of
// EPUB 3. Spans are spliced into the chapters' own bytes, so the rest of their
// markup stays as it was.
package readalong

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"path"
	"slices"
	"sort"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/pages"
)

// folder, beside the package document, holds all that is added, and prefixes the new ids.
const folder = "aloud"

// A Book is an EPUB that is to get overlays.
type Book struct {
	pages.Book
	path    string
	archive *zip.ReadCloser
	pack    *packageDocument
	changed map[string][]byte // by path in the archive
}

// Open finds out, before any long work, whether a book can get overlays. The caller closes it.
func Open(name string) (*Book, error) {
	archive, err := zip.OpenReader(name)
	if errors.Is(err, zip.ErrFormat) {
		err = errors.New("it is no EPUB; only an EPUB can be made to read itself aloud")
	}
	if err != nil {
		return nil, fault.In(name, err)
	}
	b := &Book{path: name, archive: archive, changed: map[string][]byte{}}
	if b.Book, err = pages.OpenBook(&archive.Reader); err == nil {
		b.pack, err = b.readPackage()
	}
	if err != nil {
		archive.Close()
		return nil, fault.In(name, err)
	}
	return b, nil
}

// Close frees the book's file.
func (b *Book) Close() error { return b.archive.Close() }

// A Track is a recording, and the words of the book that it reads.
type Track struct {
	path    string
	channel int
	words   []word
}

// A word lies in bytes of the book's text, or later of its chapter's source.
type word struct {
	from, to   int
	start, end float64
	track      int
	group      int // words of one track and group are lit together
}

// NewTrack keeps what an overlay needs of an excerpt's alignment, by word or else by sentence.
func NewTrack(path string, channel int, a *annotation.Annotation, byWord bool) Track {
	// A pause up to this long is played, and of a longer one a margin.
	const pauseSeconds, marginSeconds = 3, 0.25
	t := Track{path: path, channel: channel}
	for _, w := range a.Words() {
		if !w.Skipped && w.To > w.From {
			t.words = append(t.words, word{from: a.Offset + w.From, to: a.Offset + w.To, start: w.Start, end: w.End, group: w.Sentence})
		}
	}
	for i := range t.words {
		w, next := &t.words[i], a.Duration
		if byWord {
			w.group = i
		}
		if i+1 < len(t.words) {
			next = t.words[i+1].start
		}
		if next-w.end > pauseSeconds || i+1 == len(t.words) {
			next = min(next, w.end+marginSeconds)
		}
		w.end = max(next, w.start)
	}
	return t
}

// Write writes the book with the tracks in it.
func (b *Book) Write(ctx context.Context, w io.Writer, tracks []Track) error {
	sounds, err := b.addOverlays(tracks)
	if err == nil {
		err = b.finishPackage()
	}
	if err != nil {
		return fault.In(b.path, err)
	}
	out := zip.NewWriter(w)
	if err := b.writeParts(out); err != nil {
		return err
	}
	for i, t := range tracks {
		if sounds[i] == "" {
			continue
		}
		part, err := out.CreateHeader(&zip.FileHeader{Name: sounds[i], Modified: b.pack.modified})
		if err == nil {
			err = t.pack(ctx, part, path.Ext(sounds[i]))
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// addOverlays returns each track's path in the archive, or "" if it is not needed.
func (b *Book) addOverlays(tracks []Track) (sounds []string, err error) {
	var words []word
	for i, t := range tracks {
		for _, w := range t.words {
			w.track = i
			words = append(words, w)
		}
	}
	// Where two tracks read the same words, the earlier has them.
	slices.SortStableFunc(words, func(a, b word) int { return a.from - b.from })
	words = slices.CompactFunc(words, func(a, b word) bool { return a.from < b.to && b.from < a.to })
	sounds = make([]string, len(tracks))
	for _, w := range words {
		if sounds[w.track] == "" {
			if sounds[w.track], err = b.addSound(tracks[w.track], w.track+1); err != nil {
				return nil, err
			}
		}
	}
	for n, chapter := range slices.Backward(b.Chapters) {
		if len(chapter.Origins) == 0 {
			continue
		}
		first := sort.Search(len(words), func(i int) bool { return words[i].from >= chapter.Origins[0].Text })
		own := words[first:]
		if words = words[:first]; len(own) == 0 {
			continue
		}
		p, err := newPage(chapter)
		if err != nil {
			return nil, fmt.Errorf("its chapter %s is not well-formed XHTML (%w); mend it in an e-book editor", chapter.Path, err)
		}
		if fragments := p.fragments(own); len(fragments) > 0 {
			b.changed[chapter.Path] = p.marked(fragments, link(chapter.Path, b.pack.own(styleName)))
			b.addOverlay(chapter.Path, n+1, fragments, sounds)
		}
	}
	return sounds, nil
}

func (b *Book) writeParts(out *zip.Writer) error {
	// Readers find the type at a fixed place, so it comes first, and is stored with no extra field.
	const mediaType = "application/epub+zip"
	size := uint64(len(mediaType))
	part, err := out.CreateRaw(&zip.FileHeader{
		Name: "mimetype", ReaderVersion: 10, CRC32: crc32.ChecksumIEEE([]byte(mediaType)), CompressedSize64: size, UncompressedSize64: size,
	})
	if err == nil {
		_, err = io.WriteString(part, mediaType)
	}
	for _, file := range b.archive.File {
		if _, changed := b.changed[file.Name]; err == nil && !changed && file.Name != "mimetype" {
			err = out.Copy(file)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.changed)) {
		if err == nil {
			part, err = out.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: b.pack.modified})
		}
		if err == nil {
			_, err = part.Write(b.changed[name])
		}
	}
	return err
}
