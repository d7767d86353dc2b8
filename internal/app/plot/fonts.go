package plot

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"

	"github.com/flopp/go-findfont"
	"golang.org/x/image/font/opentype"
)

// A fontSet finds a system font for each character that the built-in one lacks.
type fontSet struct {
	loaded  []*opentype.Font // the built-in one first
	missing []rune
}

func hasGlyph(f *opentype.Font, r rune) bool {
	glyph, err := f.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// fontFor returns the built-in font if none has r.
func (s *fontSet) fontFor(r rune) *opentype.Font {
	if i := slices.IndexFunc(s.loaded, func(f *opentype.Font) bool { return hasGlyph(f, r) }); i >= 0 {
		return s.loaded[i]
	}
	const mostMissing = 8 // each costs a search of every font, and says little more
	if len(s.missing) < mostMissing && !slices.Contains(s.missing, r) {
		if f := systemFont(r); f != nil {
			s.loaded = append(s.loaded, f)
			return f
		}
		s.missing = append(s.missing, r)
	}
	return s.loaded[0]
}

// systemFont prefers a regular weight.
func systemFont(r rune) *opentype.Font {
	isStyled := func(path string) bool {
		return slices.ContainsFunc([]string{"Bold", "Black", "Light", "Thin", "Italic", "Oblique", "Serif"}, func(style string) bool { return strings.Contains(path, style) })
	}
	paths := findfont.List()
	for _, styled := range []bool{false, true} {
		for _, path := range paths {
			if isStyled(path) != styled || plainlyLacks(path, r) {
				continue
			}
			content, _ := os.ReadFile(path) // one that cannot be read has no glyphs
			if f := firstFont(opentype.ParseCollection(withAlignedTables(content))); f != nil && hasGlyph(f, r) {
				return f
			}
		}
	}
	return nil
}

// plainlyLacks reads only a font's index, since a computer may have gigabytes of them.
func plainlyLacks(path string, r rune) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	f := firstFont(opentype.ParseCollectionReaderAt(file))
	return f != nil && !hasGlyph(f, r)
}

func firstFont(c *opentype.Collection, err error) (f *opentype.Font) {
	if err == nil {
		f, _ = c.Font(0)
	}
	return f
}

// withAlignedTables copies to the end any table of a collection's first font that does not start
// at a multiple of four. The parser would refuse it, and WenQuanYi's common fonts have such tables.
func withAlignedTables(file []byte) []byte {
	const headerBytes, recordBytes = 12, 16
	number := func(at int) int { return int(binary.BigEndian.Uint32(file[min(at, len(file)-4):])) }
	if len(file) < headerBytes || string(file[:4]) != "ttcf" {
		return file
	}
	font, size := number(headerBytes), len(file)
	for i := range number(font+4) >> 16 {
		record := font + headerBytes + i*recordBytes
		if from, length := number(record+8), number(record+12); from%4 != 0 && max(from+length, record+recordBytes) <= size && len(file) < 2*size {
			file = append(file, make([]byte, -len(file)&3)...)
			binary.BigEndian.PutUint32(file[record+8:], uint32(len(file)))
			file = append(file, file[from:from+length]...)
		}
	}
	return file
}
