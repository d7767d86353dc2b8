package main

// Products of integers, a group of two or four to a 32-bit lane, in the tiles of
// gemm.go. A machine has them only where they beat floats.

const shorts, octets = 2, 4 // the sizes of a group

// integerPanel counts the depth and the strides of a in groups. The rows of b lie end to end.
func integerPanel(group int) func(w *writer) {
	return func(w *writer) {
		p := panelWriter{writer: w, a: w.argument("a"), c: w.argument("c"), aRows: w.strided(w.stride("aRow"), tileRows)}
		ranges := w.argument("ranges")
		p.eachTile(func(rows, vectors int) {
			most := tileRows / p.groupsAtOnce(group) // leaves registers for the groups
			for first := 0; first < rows; first += most {
				sums := p.integerSums(group, first, min(most, rows-first), vectors)
				p.restore(sums, ranges)
				p.rectify(sums)
				p.cRow = p.stride("cRow")
				p.addC(sums)
				p.storeC(sums)
			}
		})
	}
}

// integerSums takes some of a tile's rows, from first on.
func (p panelWriter) integerSums(group, first, rows, vectors int) [][]vector {
	sums, count, multiply := p.zeros(rows, vectors), p.groupsAtOnce(group), p.groupMultiplier(group)
	run, b := p.copyInteger(p.a), p.argument("b")
	p.countDown(p.argument("runs"), 1, func() {
		a := p.copyInteger(run)
		p.countDown(p.argument("depth"), count, func() {
			weights := make([][]vector, vectors)
			for at, v := range p.loadRow(b, count*vectors) {
				weights[at%vectors] = append(weights[at%vectors], v)
			}
			for i, row := range sums {
				x := make([]vector, count)
				for k := range x {
					x[k] = p.broadcast(p.aRows.row(a, first+i).plus(k))
				}
				for j, sum := range row {
					multiply(sum, x, weights[j])
				}
			}
			p.advance(count, a)
			p.advance(count*vectors*p.lanes(), b)
		})
		p.addInteger(run, p.stride("aRun"))
	})
	return sums
}

// restore turns the sums into the layer's outputs, and moves ranges past their rows.
func (p panelWriter) restore(sums [][]vector, ranges integer) {
	steps, totals, bias, rangeRow := p.argument("steps"), p.argument("totals"), p.argument("bias"), p.stride("rangeRow")
	for _, row := range sums {
		step, offset := p.broadcast(at(ranges)), p.broadcast(at(ranges).plus(1))
		for j := range row {
			column := func(of integer) vector { return p.load(at(of).plus(j * p.lanes())) }
			sum := p.mulAdd(p.toFloat(row[j]), offset, column(totals))
			scale := p.mul(step, column(steps))
			row[j] = p.mulAdd(column(bias), sum, scale)
		}
		p.addInteger(ranges, rangeRow)
	}
}

// narrow takes whole rows only.
func narrow(group int) func(w *writer) {
	return func(w *writer) {
		dst, x, scale := w.argument("dst"), w.argument("x"), w.scalar("scale")
		w.countDown(w.length("x"), rowLanes, func() {
			var row []vector
			w.acrossRow(func(lane int) { row = append(row, w.mulAdd(w.scalar("shift"), w.load(at(x).plus(lane)), scale)) })
			w.storeGroups(group, at(dst), row)
			w.advance(rowLanes, x)
			w.advance(rowLanes/group, dst)
		})
	}
}
