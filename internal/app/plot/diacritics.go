package plot

// The rasteriser ignores a font's rules for placing combining marks, which IPA
// is full of. Here each mark is placed by the outlines of it and its letter.

import (
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
)

func isDiacritic(r rune) bool { return unicode.Is(unicode.Mn, r) }

func (c canvas) writeByCharacter(text string, origin vg.Point, size vg.Length) {
	var letter vg.Rectangle // the last letter's ink, with its marks so far
	for _, r := range text {
		glyph, at := c.inkOf(r, size), origin
		if isDiacritic(r) {
			at = placeDiacritic(r, glyph, letter, size).Add(vg.Point{Y: origin.Y})
			glyph = glyph.Add(vg.Point{Y: at.Y - origin.Y})
			letter.Min.Y, letter.Max.Y = min(letter.Min.Y, glyph.Min.Y), max(letter.Max.Y, glyph.Max.Y)
		} else {
			letter = glyph.Add(vg.Point{X: origin.X})
			origin.X += c.face(r, size).Width(string(r))
		}
		c.FillString(*c.face(r, size), at, string(r))
	}
}

// placeDiacritic returns the shift that puts a mark's ink over or under a letter's.
func placeDiacritic(r rune, mark, letter vg.Rectangle, size vg.Length) vg.Point {
	clearance, centre, top := 0.07*size, (letter.Min.X+letter.Max.X)/2, letter.Max.Y
	switch r {
	case '\u0361', '\u035c': // a tie bar spans the next letter too, which may be tall
		centre, top = letter.Max.X+0.03*size, max(top, 0.72*size)
	case '\u031a': // the mark of no release sits on the right shoulder
		centre = letter.Max.X
	}
	shift := vg.Point{X: centre - (mark.Min.X+mark.Max.X)/2}
	switch {
	case mark.Min.Y > 0.45*size:
		shift.Y = top + clearance - mark.Min.Y
	case mark.Max.Y < 0.05*size:
		shift.Y = letter.Min.Y - clearance - mark.Max.Y
	}
	return shift
}

// inkOf returns the bounds of a glyph drawn at the origin; they are empty if the font lacks it.
func (c canvas) inkOf(r rune, size vg.Length) vg.Rectangle {
	const em = 1000
	glyph, _ := c.fontFor(r).GlyphIndex(nil, r)
	bounds, _, err := c.fontFor(r).GlyphBounds(nil, glyph, fixed.I(em), font.HintingNone)
	if err != nil || glyph == 0 {
		return vg.Rectangle{}
	}
	points := func(v fixed.Int26_6) vg.Length { return size * vg.Length(v.Round()) / em }
	return box(points(bounds.Min.X), -points(bounds.Max.Y), points(bounds.Max.X), -points(bounds.Min.Y))
}
