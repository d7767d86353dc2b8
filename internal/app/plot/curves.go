package plot

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/taualign/taualign/eval"
)

// Curves draws accuracy against τ for systems that were counted alike. A single
// system also shows its confidence intervals.
func Curves(w io.Writer, f Format, systems []eval.System) error {
	first := systems[0].Report
	endMs, floor := 60.0, 90.0
	for _, s := range systems {
		if s.Report.Counting() != first.Counting() {
			return fmt.Errorf("one plot cannot hold results counted differently: %s, and %s", first.Counting(), s.Report.Counting())
		}
		if slices.Max(s.Report.TolerancesMs) >= endMs {
			endMs = 100
		}
		// The first few milliseconds would squeeze the part in which systems differ.
		at := slices.IndexFunc(s.Report.Curve, func(p eval.Point) bool { return p.ToleranceMs >= 5 })
		floor = min(floor, 10*math.Floor(s.Report.Curve[at].Within/10))
	}

	const width, height = 540, 340
	return render(w, f, width, height, func(c canvas) {
		area := box(50, bottomMargin, width-rightMargin, height-42)
		across, up := scale{0, endMs, area.Min.X, area.Max.X}, scale{floor, 100, area.Min.Y, area.Max.Y}
		c.write("Accuracy against τ ("+first.Counting()+")", area.Min.X, height-14, 11, rightward, ink)
		c.write(c.shorten(first.Data, axisTextSize, area.Size().X), area.Min.X, height-29, axisTextSize, rightward, grey)
		for _, t := range across.ticks(44) {
			c.StrokeLine2(pen(lightGrey, 0.5), t.position, area.Min.Y, t.position, area.Max.Y)
		}
		for _, t := range up.ticks(20) {
			c.StrokeLine2(pen(lightGrey, 0.5), area.Min.X, t.position, area.Max.X, t.position)
		}
		c.frame(area)
		c.axisBelow(across, area.Min.Y, "tolerance τ, ms")
		c.axisLeft(up, area.Min.X, "per cent of boundaries within τ")

		inside := draw.Canvas{Canvas: c.Canvas.Canvas, Rectangle: area}
		for i, s := range systems {
			var line []vg.Point
			for _, p := range s.Report.Curve {
				line = append(line, vg.Point{X: across.at(p.ToleranceMs), Y: up.at(p.Within)})
			}
			c.StrokeLines(curvePen(i), inside.ClipLinesXY(line)...)
		}
		if len(systems) == 1 {
			c.readings(first, across, up)
		}
		c.legend(systems, area)
	})
}

func curvePen(i int) draw.LineStyle {
	colours := []rgb{blue, orange, green, 0xcc79a7, 0xe69f00, 0x56b4e9, ink}
	dashes := [][]vg.Length{nil, {6, 2}, {2, 2}}
	return pen(colours[i%len(colours)], 1.4, dashes[i%len(dashes)]...)
}

// readings marks the table's figures, with their intervals.
func (c canvas) readings(r *eval.Report, across, up scale) {
	for i, toleranceMs := range r.TolerancesMs {
		if toleranceMs > across.high || r.Within[i] < up.low {
			continue
		}
		at := vg.Point{X: across.at(toleranceMs), Y: up.at(r.Within[i])}
		if r.Intervals != nil {
			interval := r.Intervals.Within[i]
			c.StrokeLine2(pen(blue, 1), at.X, up.at(max(interval.Low, up.low)), at.X, up.at(interval.High))
		}
		c.DrawGlyph(draw.GlyphStyle{Color: blue, Radius: 2.2, Shape: draw.CircleGlyph{}}, at)
		c.write(fmt.Sprintf("%.1f", r.Within[i]), min(at.X+5, across.to-26), max(at.Y-9, up.from+6), axisTextSize, rightward, ink)
	}
}

// legend goes at the bottom right, which rising curves leave empty.
func (c canvas) legend(systems []eval.System, area vg.Rectangle) {
	const lineHeight, sampleWidth, longest = 14, 26, 220
	var width vg.Length
	for _, s := range systems {
		width = max(width, min(longest, c.measure(s.Name, axisTextSize)))
	}
	if width == 0 {
		return
	}
	left, top := area.Max.X-width-sampleWidth-26, area.Min.Y+14+lineHeight*vg.Length(len(systems))
	outline := box(left, area.Min.Y+8, area.Max.X-8, top)
	c.fill(white, outline)
	c.frame(outline)
	for i, s := range systems {
		y := top - 10 - lineHeight*vg.Length(i)
		c.StrokeLine2(curvePen(i), left+6, y, left+6+sampleWidth, y)
		c.write(c.shorten(s.Name, axisTextSize, longest), left+sampleWidth+12, y, axisTextSize, rightward, ink)
	}
}
