package plot

import (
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
			if isStyled(path) == styled && fileHasGlyph(path, r) {
				content, _ := os.ReadFile(path)
				return firstFont(opentype.ParseCollection(content))
			}
		}
	}
	return nil
}

func fileHasGlyph(path string, r rune) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	f := firstFont(opentype.ParseCollectionReaderAt(file))
	return f != nil && hasGlyph(f, r)
}

func firstFont(c *opentype.Collection, err error) *opentype.Font {
	if err != nil {
		return nil
	}
	f, _ := c.Font(0)
	return f
}
