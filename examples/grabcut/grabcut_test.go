package main

import (
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/learn"
)

// disc draws a noisy disc, with a band around its edge.
func disc(rng *rand.Rand, size int, noise float64) *picture {
	p := &picture{width: size, height: size}
	radius := float64(size) * (0.25 + 0.08*rng.Float64())
	for i := range size * size {
		r := math.Hypot(float64(i%size-size/2), float64(i/size-size/2))
		c, trimap, truth := colour{100, 140, 100}, uint8(unknown), uint8(outside)
		if r < radius {
			c, truth = colour{140, 100, 110}, foreground
		}
		if r < 0.18*float64(size) {
			trimap = foreground
		} else if r > 0.42*float64(size) {
			trimap = background
		}
		for k := range c {
			c[k] = min(max(math.Round(c[k]+noise*rng.NormFloat64()), 0), 255)
		}
		p.colours, p.trimap, p.truth = append(p.colours, c), append(p.trimap, trimap), append(p.truth, truth)
	}
	return p
}

func mustSegmenter(t testing.TB, p *picture) *segmenter {
	t.Helper()
	s, err := newSegmenter(p, new(network))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDecodingMatchesBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		// Three rows of four unknown pixels, between foreground and background.
		p := &picture{width: 4, height: 5}
		for i := range 20 {
			p.colours = append(p.colours, colour{100 + 6*rng.Float64(), 100 + 6*rng.Float64(), 100})
			p.trimap = append(p.trimap, [5]uint8{foreground, unknown, unknown, unknown, background}[i/4])
			p.truth = append(p.truth, [3]uint8{outside, foreground, unknown}[rng.IntN(3)])
		}
		e := hamming{mustSegmenter(t, p)}
		w := make([]float64, numFeatures)
		for j := range w {
			w[j] = float64(rng.IntN(4)) * rng.Float64()
		}
		scale := float64(trial%3-1) * 30
		score := func(y labelling) float64 { return floats.Dot(w, e.Features(y)) + scale*e.Loss(y) }
		best := math.Inf(-1)
		y := make(labelling, 12)
		for bits := range 1 << len(y) {
			for i := range y {
				y[i] = bits>>i&1 == 1
			}
			best = max(best, score(y))
		}
		if got := score(e.PredictAdjusted(w, scale)); math.Abs(got-best) > 1e-4 {
			t.Fatalf("trial %d: the cut scores %v, and the best labelling %v", trial, got, best)
		}
	}
}

// On graphs too large for brute force, a cut is minimal if a flow has the same value.
func TestCutEqualsFlow(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	head := mustSegmenter(t, disc(rng, 60, 10)).head
	var n network
	for trial := range 30 {
		n.reset(head)
		for arc, j := range head {
			if j != none {
				n.capacity[arc] = float32(rng.IntN(2 + trial))
			}
		}
		for i := range n.excess {
			n.excess[i] = float32(rng.IntN(21) - 10)
		}
		capacity, excess := append([]float32(nil), n.capacity...), append([]float32(nil), n.excess...)
		side := n.cut()
		var cut, flow float32
		for i, e := range excess {
			flow += max(e, 0) - max(n.excess[i], 0)
			if side[i] != (e > 0) {
				cut += max(e, -e)
			}
		}
		for arc, j := range head {
			if j != none && side[arc/degree] && !side[j] {
				cut += capacity[arc]
			}
		}
		if cut != flow || flow == 0 {
			t.Fatalf("trial %d: the cut is %v and the flow %v", trial, cut, flow)
		}
	}
}

func TestLosses(t *testing.T) {
	s := mustSegmenter(t, &picture{
		width: 7, height: 1, colours: make([]colour, 7),
		trimap: []uint8{foreground, foreground, unknown, unknown, unknown, unknown, background},
		truth:  []uint8{foreground, foreground, foreground, unknown, outside, outside, outside},
	})
	y := labelling{true, true, true, false}
	if grabCut, pascal := s.grabCutLoss(y), s.pascalLoss(y); grabCut != 1.0/3 || pascal != 1.0/4 {
		t.Errorf("the losses are %v and %v, want 1/3 and 1/4", grabCut, pascal)
	}
	if loss := s.grabCutLoss(s.Truth()) + s.pascalLoss(s.Truth()); loss != 0 {
		t.Errorf("the truth has a loss of %v", loss)
	}
}

func writePNG(t *testing.T, path string, size int, at func(i int) color.Color) {
	t.Helper()
	m := image.NewRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		m.Set(i%size, i/size, at(i))
	}
	var encoded strings.Builder
	if err := png.Encode(&encoded, m); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(encoded.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func discFolder(t *testing.T, pictures int) string {
	folder, rng := t.TempDir(), rand.New(rand.NewPCG(5, 6))
	for k := range pictures {
		p, name := disc(rng, 40, 30), strconv.Itoa(k)+".png"
		writePNG(t, filepath.Join(folder, "images", name), p.width, func(i int) color.Color {
			return color.RGBA{uint8(p.colours[i][0]), uint8(p.colours[i][1]), uint8(p.colours[i][2]), 255}
		})
		writePNG(t, filepath.Join(folder, "trimaps", name), p.width, func(i int) color.Color { return color.Gray{p.trimap[i]} })
		writePNG(t, filepath.Join(folder, "truth", name), p.width, func(i int) color.Color { return color.Gray{p.truth[i]} })
	}
	return folder
}

func TestEveryLearnerBeatsBothUntrainedRows(t *testing.T) {
	var table strings.Builder
	if err := run(t.Context(), &table, discFolder(t, 8), 2, learn.Settings{Epochs: 25}); err != nil {
		t.Fatal(err)
	}
	worstTrained, bestUntrained, rows := 0.0, 100.0, 0
	for line := range strings.Lines(table.String()) {
		cells := append(strings.Split(line, "|"), "", "")
		loss, err := strconv.ParseFloat(strings.TrimSpace(cells[2]), 64)
		if err != nil {
			continue
		}
		if rows++; strings.Contains(cells[1], "untrained") {
			bestUntrained = min(bestUntrained, loss)
		} else {
			worstTrained = max(worstTrained, loss)
		}
	}
	if rows != len(methods()) || worstTrained > 0.7*bestUntrained {
		t.Errorf("learning should cut the loss by 30 %%:\n%s", &table)
	}
}

func TestBadFoldersAreRefused(t *testing.T) {
	for _, c := range []struct {
		want  string
		size  int
		value uint8
	}{{"but its image", 10, unknown}, {"a trimap holds only", 40, 7}, {"needs an unknown band", 40, unknown}, {"needs an unknown band", 40, foreground}} {
		folder := discFolder(t, 1)
		writePNG(t, filepath.Join(folder, "trimaps", "0.png"), c.size, func(int) color.Color { return color.Gray{c.value} })
		if _, err := readFolder(folder); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "0.png") {
			t.Errorf("got %v, want the file's name and %q", err, c.want)
		}
	}
	for want, folder := range map[string]string{"give a folder": t.TempDir(), "too few": discFolder(t, 1)} {
		if err := run(t.Context(), new(strings.Builder), folder, 2, learn.Settings{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	s := mustSegmenter(b, disc(rand.New(rand.NewPCG(7, 8)), 200, 30))
	for b.Loop() {
		s.Predict(startWeights())
	}
}
