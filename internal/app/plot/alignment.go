// Package plot draws alignments and accuracy curves, as PNG or SVG.
//
// Drawing uses gonum/plot's canvases and one font, which covers IPA, Latin,
// Greek and Cyrillic; other scripts come from the system's fonts. The root
// package of gonum/plot would link twelve fonts and a PDF writer, and parse the fonts at every start.
package plot

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/judge"
)

// Options are the settings of [Alignment].
type Options struct {
	View
	// Reference, if not nil, is drawn below the alignment.
	Reference *annotation.Annotation
	Width     int    // in pixels, from MinWidth to MaxWidth; 0 suits the length of the view
	Title     string // "" is the recording's name
	// NoFont, if not nil, is told of some of the characters that a PNG cannot show.
	NoFont func(characters string)
}

// The limits of [Options.Width].
const MinWidth, MaxWidth = 600, 16000

// doubt is the confidence below which a boundary is marked.
const doubt = 0.5

// The layout, in points.
const (
	leftMargin        = 62
	rightMargin       = 18
	topMargin         = 28
	bottomMargin      = 36
	waveformHeight    = 90
	spectrogramHeight = 190
	tierHeight        = 28
)

// Alignment draws a recording's waveform and spectrogram over its words and phones.
func Alignment(w io.Writer, f Format, audioPath string, labels *annotation.Annotation, o Options) error {
	view, err := o.View.resolve(audioPath)
	if err != nil {
		return err
	}
	o.Title = cmp.Or(o.Title, filepath.Base(audioPath))
	rows := slices.Concat(rowsOf(labels, view, false), rowsOf(o.Reference, view, true))
	width := vg.Length(cmp.Or(o.Width/pixelsPerPoint, suitableWidth(view.End-view.Start)))
	sound, err := readSound(audioPath, view, int(width-leftMargin-rightMargin)*pixelsPerPoint)
	if err != nil {
		return err
	}

	height := vg.Length(topMargin + waveformHeight + spectrogramHeight + len(rows)*tierHeight + bottomMargin)
	return render(w, f, width, height, func(c canvas) {
		p := picture{c, scale{view.Start, view.End, leftMargin, width - rightMargin}}
		waveform := p.strip(height-topMargin, waveformHeight)
		spectrogram := p.strip(waveform.Min.Y, spectrogramHeight)
		warned := labels != nil && p.warnings(labels.Warnings, waveform)
		p.waveform(sound, waveform)
		c.DrawImage(spectrogram, sound.Spectrogram())
		c.frame(spectrogram)
		c.axisLeft(scale{0, view.TopHz / 1000, spectrogram.Min.Y, spectrogram.Max.Y}, leftMargin, "frequency, kHz")
		top := spectrogram.Min.Y
		for _, r := range rows {
			p.row(r, p.strip(top, tierHeight))
			top -= tierHeight
		}
		for _, r := range rows {
			if r.leads {
				p.guides(r, spectrogram.Min.Y, waveform.Max.Y)
			}
		}
		c.axisBelow(p.time, top, "time, s")
		p.heading(o, rows, warned, height-topMargin/2+2)
		if c.raster && len(c.missing) > 0 && o.NoFont != nil {
			o.NoFont(string(c.missing))
		}
	})
}

// suitableWidth gives phones room for their labels, up to the length at which
// only an overview can be had.
func suitableWidth(seconds float64) int {
	const usual, pointsPerSecond, longestSeconds = 900, 270, 12
	if seconds > longestSeconds {
		return 1400
	}
	return max(usual, int(seconds*pointsPerSecond))
}

// picture is a canvas with time running across it.
type picture struct {
	canvas
	time scale
}

func (p picture) strip(top, height vg.Length) vg.Rectangle {
	return box(p.time.from, top-height, p.time.to, top)
}

// x is the position of a time, held within the view.
func (p picture) x(seconds float64) vg.Length {
	return p.time.at(min(max(seconds, p.time.low), p.time.high))
}

func (p picture) shows(seconds float64) bool { return p.time.low < seconds && seconds < p.time.high }

func (p picture) waveform(s *Sound, area vg.Rectangle) {
	low, high := float64(slices.Min(s.lows)), float64(slices.Max(s.highs))
	margin := max(0.06*(high-low), 1e-9)
	level := scale{low - margin, high + margin, area.Min.Y, area.Max.Y}
	n := len(s.lows)
	across := scale{0, float64(n), area.Min.X, area.Max.X}
	outline := make([]vg.Point, 2*n)
	for i := range n {
		x := across.at(float64(i) + 0.5)
		outline[i] = vg.Point{X: x, Y: level.at(float64(s.highs[i]))}
		outline[2*n-1-i] = vg.Point{X: x, Y: level.at(float64(s.lows[i]))}
	}
	p.FillPolygon(ink, outline)
	p.StrokeLines(pen(ink, 0.4), outline)
	p.frame(area)
}

// warnings shades the stretches warned of, and reports whether there were any.
func (p picture) warnings(warnings []annotation.Warning, area vg.Rectangle) (drawn bool) {
	for _, w := range warnings {
		if left, right := p.x(w.Start), p.x(w.End); right > left {
			p.fill(yellow, box(left, area.Min.Y, max(right, left+1), area.Max.Y))
			if p.measure(w.Kind, 8)+6 < right-left {
				p.write(w.Kind, left+3, area.Max.Y-7, 8, rightward, grey)
			}
			drawn = true
		}
	}
	return drawn
}

// heading writes the title, and on the right a key to the marks that were used.
func (p picture) heading(o Options, rows []row, warned bool, y vg.Length) {
	const size = 9
	right := p.time.to
	key := func(text string, mark func(x vg.Length)) {
		if width := p.measure(text, size); right-width > p.time.from+80 {
			p.write(text, right, y, size, leftward, grey)
			mark(right - width - 9)
			right -= width + 30
		}
	}
	swatch := func(colour rgb) func(vg.Length) {
		return func(x vg.Length) { p.fill(colour, box(x-5, y-4, x+5, y+4)) }
	}
	has := func(test func(row) bool) bool { return slices.ContainsFunc(rows, test) }
	if has(func(r row) bool { return len(r.doubtful) > 0 }) {
		key(fmt.Sprintf("doubtful boundary: confidence below %g", doubt), func(x vg.Length) { p.flag(x, y-3) })
	}
	if has(func(r row) bool {
		return slices.ContainsFunc(r.intervals, func(i annotation.Interval) bool { return i.Guessed })
	}) {
		key("guessed pronunciation", swatch(peach))
	}
	if has(func(r row) bool { return slices.ContainsFunc(r.intervals, r.fitsPoorly) }) {
		key(fmt.Sprintf("probably not said: fit below %g", judge.Even), swatch(lilac))
	}
	if has(func(r row) bool { return len(r.bursts) > 0 && !p.isCrowded(r) }) {
		key("burst", func(x vg.Length) { p.burst(x, y+2) })
	}
	if warned {
		key("warning", swatch(yellow))
	}
	if has(p.isCrowded) {
		key("plot a shorter range to see every label", func(vg.Length) {})
	}
	p.write(p.shorten(o.Title, 11, right-p.time.from), p.time.from, y, 11, rightward, ink)
}
