package plot

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of picture file.
type Format string

const (
	PNG Format = "png"
	SVG Format = "svg"
)

// FormatOf returns the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); f {
	case PNG, SVG:
		return f, nil
	}
	return "", fmt.Errorf("%s: a plot is written as PNG or SVG; end the name in .png or .svg", path)
}

// pixelsPerPoint is a PNG's resolution. Layout is in points, from the bottom left.
const pixelsPerPoint = 2

// rgb is a colour written as 0xRRGGBB. Those below stay distinct to the colour-blind.
type rgb uint32

const (
	white     rgb = 0xffffff
	ink       rgb = 0x1c2128
	grey      rgb = 0x656d76
	lightGrey rgb = 0xd8dce1
	paper     rgb = 0xf1f3f5
	blue      rgb = 0x0072b2
	orange    rgb = 0xd55e00
	green     rgb = 0x00855f
	peach     rgb = 0xfde8d7
	lilac     rgb = 0xe3cdf2
	yellow    rgb = 0xfff3bf
)

func (c rgb) RGBA() (r, g, b, a uint32) {
	return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}.RGBA()
}

// canvas adds plain drawing to gonum's.
type canvas struct {
	draw.Canvas
	*fontSet
	raster bool
}

// render lets paint draw a picture of a size in points, and writes it.
func render(w io.Writer, f Format, width, height vg.Length, paint func(canvas)) error {
	face, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		return err
	}
	var target vg.CanvasWriterTo = vgsvg.New(width, height)
	if f == PNG {
		target = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(72*pixelsPerPoint))}
	}
	c := canvas{draw.New(target), &fontSet{loaded: []*opentype.Font{face}}, f == PNG}
	c.fill(white, c.Rectangle)
	paint(c)
	if f == PNG {
		_, err = target.WriteTo(w)
		return err
	}
	var svg bytes.Buffer
	if _, err := target.WriteTo(&svg); err != nil {
		return err
	}
	// vgsvg calls its PNGs JPEGs, lets them keep their own shape, and names one font only.
	_, err = strings.NewReplacer(
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
		`style="font-family:Liberation Sans;`, `style="font-family:'Liberation Sans',Arial,'DejaVu Sans',sans-serif;`,
	).WriteString(w, svg.String())
	return err
}

func box(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

func (c canvas) fill(colour rgb, r vg.Rectangle) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

func pen(colour rgb, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: width, Dashes: dashes}
}

func (c canvas) frame(r vg.Rectangle) {
	c.SetLineStyle(pen(grey, 0.5))
	c.Stroke(r.Path())
}

// Alignments of text, as the share of its width that lies left of its position.
const (
	leftward  = 1
	centred   = 0.5
	rightward = 0
)

func (c canvas) face(r rune, size vg.Length) *font.Face {
	return &font.Face{Font: font.Font{Size: size}, Face: c.fontFor(r)}
}

// isPlain reports whether the built-in font draws text as it is.
func (c canvas) isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return isDiacritic(r) || !hasGlyph(c.loaded[0], r) })
}

// write centres a line of text on the height y.
func (c canvas) write(text string, x, y, size, alignment vg.Length, colour rgb) {
	text = printable(text)
	c.SetColor(colour)
	origin := vg.Point{X: x - alignment*c.measure(text, size), Y: y - 0.33*size}
	if c.raster && !c.isPlain(text) {
		c.writeByCharacter(text, origin, size)
	} else {
		c.FillString(*c.face(' ', size), origin, text)
	}
}

func (c canvas) measure(text string, size vg.Length) (width vg.Length) {
	if text = printable(text); c.isPlain(text) {
		return c.face(' ', size).Width(text)
	}
	for _, r := range text {
		width += c.face(r, size).Width(string(r))
	}
	return width
}

// writeUpright centres text, turned to read upwards, on a point.
func (c canvas) writeUpright(text string, x, y, size vg.Length) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{X: x, Y: y})
	c.Rotate(math.Pi / 2)
	c.write(text, 0, 0, size, centred, grey)
}

// shorten cuts text to fit a width.
func (c canvas) shorten(text string, size, width vg.Length) string {
	const longest = 300
	runes := []rune(text)
	for keep := min(len(runes), longest); keep > 0; keep-- {
		if keep < len(runes) {
			text = string(runes[:keep]) + "…"
		}
		if c.measure(text, size) <= width {
			return text
		}
	}
	return ""
}

// printable leaves out what XML forbids, and composes accents.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, norm.NFC.String(text))
}

// scale maps values to positions.
type scale struct {
	low, high float64
	from, to  vg.Length
}

func (s scale) at(value float64) vg.Length {
	return s.from + (s.to-s.from)*vg.Length((value-s.low)/(s.high-s.low))
}

type tick struct {
	position vg.Length
	label    string
}

// ticks returns round values at least spacing apart.
func (s scale) ticks(spacing vg.Length) []tick {
	least := (s.high - s.low) * float64(spacing/(s.to-s.from))
	power := math.Pow(10, math.Floor(math.Log10(least)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= least {
			step = multiple * power
		}
	}
	decimals := max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
	var ticks []tick
	for n := int(math.Ceil(s.low/step - 1e-9)); float64(n) <= s.high/step+1e-9; n++ {
		value := float64(n) * step
		ticks = append(ticks, tick{s.at(value), strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return ticks
}

const axisTextSize = 9

// axisBelow draws ticks and a title under the height y.
func (c canvas) axisBelow(s scale, y vg.Length, title string) {
	for _, t := range s.ticks(44) {
		c.StrokeLine2(pen(grey, 0.5), t.position, y, t.position, y-3)
		c.write(t.label, t.position, y-10, axisTextSize, centred, grey)
	}
	c.write(title, (s.from+s.to)/2, y-24, axisTextSize, centred, grey)
}

// axisLeft draws ticks and a title left of x.
func (c canvas) axisLeft(s scale, x vg.Length, title string) {
	for _, t := range s.ticks(20) {
		c.StrokeLine2(pen(grey, 0.5), x, t.position, x-3, t.position)
		c.write(t.label, x-6, min(max(t.position, s.from+3), s.to-3), axisTextSize, leftward, grey)
	}
	c.writeUpright(title, x-32, (s.from+s.to)/2, axisTextSize)
}
