package main

// A panel of a matrix product: every row of C, over as many columns as fit in
// registers. A tile of six rows keeps its sums there for the whole depth, and
// each step costs one load for each vector of B and one broadcast for each row
// of A. Nothing is packed, so any strides will do.

const (
	tileRows   = 6
	columnStep = 16
)

type panelWriter struct {
	*writer
	a, c             integer // the tile's first elements
	aRows            strided
	aCol, bRow, cRow integer
}

func panel(w *writer) {
	p := panelWriter{
		writer: w, a: w.argument("a"), c: w.argument("c"),
		aRows: w.strided(w.stride("aRow"), tileRows),
		aCol:  w.stride("aCol"), bRow: w.stride("bRow"), cRow: w.stride("cRow"),
	}
	p.eachTile(p.tile)
}

// eachTile covers the panel with tiles, each of which must move p.c down past its rows.
func (p panelWriter) eachTile(tile func(rows, vectors int)) {
	w := p.writer
	rows := w.argument("rows")
	for columns := w.tileColumns(); columns > 0; columns -= columnStep {
		w.unless(w.argument("columns"), less, columns, func() {
			vectors := columns / w.lanes()
			w.countDown(rows, tileRows, func() {
				tile(tileRows, vectors)
				w.addInteger(p.a, p.aRows.five)
				w.addInteger(p.a, p.aRows.one)
			})
			for rest := tileRows - 1; rest > 0; rest-- {
				w.unless(rows, less, rest, func() {
					tile(rest, vectors)
					w.jump("done")
				})
			}
			w.jump("done")
		})
	}
	w.label("done")
}

func (p panelWriter) tile(rows, vectors int) {
	sums := p.zeros(rows, vectors)
	p.addC(sums)
	p.unless(p.length("bias"), equal, 0, func() {
		bias := p.loadRow(p.argument("bias"), len(sums[0]))
		for _, row := range sums {
			for j, sum := range row {
				p.apply(add, sum, sum, bias[j])
			}
		}
	})

	a, b := p.copyInteger(p.a), p.argument("b")
	p.countDown(p.argument("depth"), 1, func() {
		weights := p.loadRow(b, vectors)
		for i, row := range sums {
			x := p.broadcast(p.aRows.row(a, i))
			for j, sum := range row {
				p.mulAdd(sum, x, weights[j])
			}
		}
		p.addInteger(a, p.aCol)
		p.addInteger(b, p.bRow)
	})
	p.rectify(sums)
	p.storeC(sums)
}

func (p panelWriter) zeros(rows, vectors int) [][]vector {
	sums := make([][]vector, rows)
	for i := range sums {
		for range vectors {
			sums[i] = append(sums[i], p.constant(0))
		}
	}
	return sums
}

// rectify clips negative sums, if that is asked for.
func (p panelWriter) rectify(sums [][]vector) {
	p.unless(p.argument("relu"), equal, 0, func() {
		zero := p.constant(0)
		for _, row := range sums {
			for _, sum := range row {
				p.apply(maximum, sum, sum, zero)
			}
		}
	})
}

func (p panelWriter) storeC(sums [][]vector) {
	for _, row := range sums {
		for j, sum := range row {
			p.store(at(p.c).plus(j*p.lanes()), sum)
		}
		p.addInteger(p.c, p.cRow)
	}
}

// addC adds to the sums what is in C, if that is asked for.
func (p panelWriter) addC(sums [][]vector) {
	p.unless(p.argument("add"), equal, 0, func() {
		c := p.copyInteger(p.c)
		for _, row := range sums {
			for j, sum := range row {
				p.apply(add, sum, sum, p.load(at(c).plus(j*p.lanes())))
			}
			p.addInteger(c, p.cRow)
		}
	})
}

func (p panelWriter) loadRow(from integer, vectors int) []vector {
	row := make([]vector, vectors)
	for j := range row {
		row[j] = p.load(at(from).plus(j * p.lanes()))
	}
	return row
}
