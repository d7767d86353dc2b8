package plot

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

const maxSpeakers = 8

// row is the part of a tier that is in view.
type row struct {
	name, owner string // the owner is a speaker, or the reference
	colour      rgb
	intervals   []annotation.Interval
	doubtful    []float64 // times of boundaries
	bursts      []float64
	leads       bool // its boundaries are carried up through the sound
	hasFit      bool
}

func (r row) fitsPoorly(i annotation.Interval) bool { return r.hasFit && i.Fit < judge.Even }

// rowsOf returns each speaker's words and phones. A reference's are in reverse
// order, so that the two tiers of phones meet.
func rowsOf(a *annotation.Annotation, v View, isReference bool) []row {
	if a == nil {
		return nil
	}
	words, phones := a.Words(), a.Phones()
	if len(phones) > 0 && !slices.ContainsFunc(phones, func(p annotation.Interval) bool { return p.Speaker != "" }) {
		for i := range words { // speakers who take turns share one tier of phones, and so one of words
			words[i].Speaker = ""
		}
	}
	outside := func(i annotation.Interval) bool { return i.End <= v.Start || i.Start >= v.End || i.Skipped }
	var speakers []string
	for _, i := range slices.Concat(words, phones) {
		if !outside(i) && len(speakers) < maxSpeakers && !slices.Contains(speakers, i.Speaker) {
			speakers = append(speakers, i.Speaker)
		}
	}
	slices.Sort(speakers)

	var rows []row
	for _, speaker := range speakers {
		add := func(name string, all []annotation.Interval, leads bool) {
			if len(all) == 0 {
				return
			}
			r := row{name: name, owner: speaker, colour: blue, leads: leads && !isReference}
			if isReference {
				r.owner, r.colour = "reference", green
			}
			r.hasFit = slices.ContainsFunc(all, func(i annotation.Interval) bool { return i.Fit > 0 })
			rated := slices.ContainsFunc(all, func(i annotation.Interval) bool { return i.Confidence > 0 })
			for _, i := range all {
				if i.Speaker != speaker || outside(i) {
					continue
				}
				if i.Heard != "" {
					i.Label += "→" + i.Heard
				}
				r.intervals = append(r.intervals, i)
				if r.leads && rated && i.Confidence < doubt && i.Start > v.Start {
					r.doubtful = append(r.doubtful, i.Start)
				}
			}
			for _, b := range a.Bursts() {
				if name == annotation.PhoneTier && b.Speaker == speaker && !outside(b) {
					r.bursts = append(r.bursts, b.Start)
				}
			}
			rows = append(rows, r)
		}
		add(annotation.WordTier, words, len(phones) == 0)
		add(annotation.PhoneTier, phones, true)
	}
	if isReference {
		slices.Reverse(rows)
	}
	return rows
}

// isCrowded reports whether a row has too many intervals to tell them apart.
func (p picture) isCrowded(r row) bool {
	const leastWidth = 5
	var covered vg.Length
	for _, i := range r.intervals {
		covered += min(p.x(i.End)-p.x(i.Start), 10*leastWidth) // long pauses make no room
	}
	return len(r.intervals) > 20 && covered < leastWidth*vg.Length(len(r.intervals))
}

func (p picture) row(r row, area vg.Rectangle) {
	p.fill(paper, area)
	if p.isCrowded(r) {
		p.overview(r, area)
	} else {
		p.intervals(r, area)
	}
	p.frame(area)
	x, y := area.Min.X-6, (area.Min.Y+area.Max.Y)/2
	if r.owner != "" {
		p.write(p.shorten(r.owner, axisTextSize, x-4), x, y+5, axisTextSize, leftward, r.colour)
		y -= 5
	}
	p.write(r.name, x, y, axisTextSize, leftward, r.colour)
}

func (p picture) intervals(r row, area vg.Rectangle) {
	for _, i := range r.intervals {
		switch cell := box(p.x(i.Start), area.Min.Y, p.x(i.End), area.Max.Y); {
		case r.fitsPoorly(i):
			p.fill(lilac, cell)
		case i.Guessed:
			p.fill(peach, cell)
		case !phone.IsSilence(i.Label):
			p.fill(white, cell)
		}
	}
	for _, time := range p.boundaries(r) {
		p.StrokeLine2(pen(r.colour, 0.8), p.x(time), area.Min.Y, p.x(time), area.Max.Y)
	}
	for _, time := range r.doubtful {
		p.StrokeLine2(pen(orange, 1.5), p.x(time), area.Min.Y, p.x(time), area.Max.Y)
	}
	p.labels(r, area)
	for _, time := range r.bursts {
		p.burst(p.x(time), area.Max.Y)
	}
}

// burst draws the mark of a stop's release, pointing up at x, y.
func (p picture) burst(x, y vg.Length) {
	p.FillPolygon(ink, []vg.Point{{X: x, Y: y}, {X: x - 2.5, Y: y - 4}, {X: x + 2.5, Y: y - 4}})
}

// labels shrinks a label to fit its interval. One that still overflows goes
// above or below its neighbours, over the boundary lines.
func (p picture) labels(r row, area vg.Rectangle) {
	const usualSize, leastSize, offset = 11, 8, 8.5
	middle := (area.Min.Y + area.Max.Y) / 2
	taken := [2]vg.Length{area.Min.X, area.Min.X} // how far the upper and lower lines are filled
	for _, i := range r.intervals {
		left, right := p.x(i.Start), p.x(i.End)
		centre, colour := (left+right)/2, ink
		if phone.IsSilence(i.Label) {
			colour = grey
		}
		widthPerSize := p.measure(i.Label, usualSize) / usualSize
		if size := min(usualSize, (right-left-1.5)/widthPerSize); size >= leastSize {
			p.write(i.Label, centre, middle, size, centred, colour)
			continue
		}
		half := widthPerSize*leastSize/2 + 0.5
		for line, y := range []vg.Length{middle + offset, middle - offset} {
			if centre-half >= taken[line] && centre+half <= area.Max.X {
				p.fill(white, box(centre-half, y-4.5, centre+half, y+4.5))
				p.write(i.Label, centre, y, leastSize, centred, colour)
				taken[line] = centre + half + 1
				break
			}
		}
	}
}

// boundaries returns the times in view at which a row's intervals start or end.
func (p picture) boundaries(r row) []float64 {
	var times []float64
	for _, i := range r.intervals {
		times = append(times, i.Start, i.End)
	}
	slices.Sort(times)
	return slices.DeleteFunc(slices.Compact(times), func(time float64) bool { return !p.shows(time) })
}

// overview shows where a crowded row has speech, and as bars the share of its
// boundaries that are doubtful there.
func (p picture) overview(r row, area vg.Rectangle) {
	const cellWidth = 2
	cell := func(time float64) int { return int((p.x(time) - area.Min.X) / cellWidth) }
	cells := make([]struct {
		spoken           bool
		starts, doubtful vg.Length
	}, cell(p.time.high)+1)
	for _, i := range r.intervals {
		cells[cell(i.Start)].starts++
		for k := cell(i.Start); k <= cell(i.End) && !phone.IsSilence(i.Label); k++ {
			cells[k].spoken = true
		}
	}
	for _, time := range r.doubtful {
		cells[cell(time)].doubtful++
	}
	bar := func(colour rgb, from, to int, share vg.Length) {
		right := min(area.Min.X+vg.Length(to)*cellWidth, area.Max.X)
		p.fill(colour, box(area.Min.X+vg.Length(from)*cellWidth, area.Min.Y, right, area.Min.Y+share*area.Size().Y))
	}
	for from, k := 0, 0; k < len(cells); k++ {
		if !cells[k].spoken {
			from = k + 1
		} else if k+1 == len(cells) || !cells[k+1].spoken {
			bar(lightGrey, from, k+1, 1)
		}
	}
	for k, c := range cells {
		if c.doubtful > 0 {
			bar(orange, k, k+1, c.doubtful/c.starts)
		}
	}
}

// guides carries a row's boundaries up through the sound.
func (p picture) guides(r row, bottom, top vg.Length) {
	if p.isCrowded(r) {
		return
	}
	for _, time := range p.boundaries(r) {
		x := p.x(time)
		if _, doubtful := slices.BinarySearch(r.doubtful, time); doubtful {
			p.StrokeLine2(pen(orange, 1), x, bottom, x, top)
			p.flag(x, top)
		} else {
			p.StrokeLine2(pen(blue, 0.5, 3, 2), x, bottom, x, top)
		}
	}
}

// flag draws the mark of a doubtful boundary, pointing down at x, y.
func (p picture) flag(x, y vg.Length) {
	p.FillPolygon(orange, []vg.Point{{X: x, Y: y}, {X: x - 3.5, Y: y + 6}, {X: x + 3.5, Y: y + 6}})
}
