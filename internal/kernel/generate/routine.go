package main

import "strings"

// A routine is written for every machine. The kernel package supplies its
// portable twin, under the same name with Go appended.
type routine struct {
	name       string
	parameters string // as in Go; of types int, float32 and slices
	reduces    bool   // returns a float32
	body       func(w *writer)
}

// integerRoutines are those for groups of one size, which not every machine has.
func integerRoutines(group int) []routine {
	const product = "c, steps, totals, bias, ranges []float32, a, b []int32, rows, columns, runs, depth, cRow, aRow, aRun, rangeRow, add, relu int"
	names := map[int][2]string{shorts: {"shortPanel", "narrowToShorts"}, octets: {"bytePanel", "narrowToBytes"}}[group]
	return []routine{
		{names[0], product, false, integerPanel(group)},
		{names[1], "dst []int32, x []float32, scale, shift float32", false, narrow(group)},
	}
}

func routines() []routine {
	const two, three = "dst, x []float32", "dst, x, y []float32"
	return []routine{
		{"panel", "c, a, b, bias []float32, rows, columns, depth, cRow, aRow, aCol, bRow, add, relu int", false, panel},
		{"add", three, false, combine(add)},
		{"mul", three, false, combine(multiply)},
		{"div", three, false, combine(divide)},
		{"axpy", two + ", a float32", false, axpy},
		{"affine", two + ", scale, shift float32", false, affine},
		{"relu", two, false, relu},
		{"gated", "dst, x, gate []float32", false, gated},
		{"exp", two, false, exp},
		{"gelu", two, false, gelu},
		{"log", two, false, logarithm},
		{"adam", "w, m, v, grad []float32, rate, beta1, beta2, epsilon, decay, gradScale float32", false, adam},
		{"widen", "dst []float32, raw []byte", false, widen},
		{"interleave", "dst, left, right []float32", false, interleave},
		{"deinterleave", "left, right, x []float32", false, deinterleave},
		{"dot", "x, y []float32", true, dot},
		{"squaredDistance", "x, y []float32", true, squaredDistance},
		{"sum", "x []float32", true, sum},
		{"largest", "x []float32", true, largest},
		{"smallest", "x []float32", true, smallest},
		{"transpose", "dst, src []float32, dstRow, srcRow, rows, columns int", false, transpose},
		{"taper", "dst, src, window []float32", false, taper},
		{"sumRuns", "dst, x, bias []float32, starts []int", false, sumRuns},
		{"polyphase", "dst, x, weights []float32, starts []int, rows, xRow int", false, polyphase},
		{"expLanes", "peaks, totals, rows []float32, count int", false, expLanes},
		{"butterflies", "z, twiddles []float32, quarter, groups int", false, butterflies},
		{"separate", "dst, z, rotation []float32, places []int, middle int", false, separate},
	}
}

func (r routine) signature() string {
	if r.reduces {
		return "(" + r.parameters + ") float32"
	}
	return "(" + r.parameters + ")"
}

// arguments returns the name and the type of each parameter.
func (r routine) arguments() (names, types []string) {
	for parameter := range strings.SplitSeq(r.parameters, ", ") {
		name, typ, typed := strings.Cut(parameter, " ")
		names = append(names, name)
		for typed && len(types) < len(names) {
			types = append(types, typ)
		}
	}
	return names, types
}

// layout gives the offsets of the arguments, under the names that go vet
// expects, and their total size. Any float32 parameters must come last.
func (r routine) layout() (offsets map[string]int, size int) {
	const word = 8
	offsets = map[string]int{}
	names, types := r.arguments()
	for i, name := range names {
		switch types[i] {
		case "float32":
			offsets[name] = size
			size += floatBytes
		case "int":
			offsets[name] = size
			size += word
		default:
			offsets[name+"_base"], offsets[name+"_len"] = size, size+word
			size += 3 * word
		}
	}
	if r.reduces {
		offsets["ret"] = (size + word - 1) / word * word
		size = offsets["ret"] + floatBytes
	}
	return offsets, size
}
