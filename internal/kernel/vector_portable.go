package kernel

import (
	"encoding/binary"
	"math"
)

// The vector routines in plain Go: the fallback, and the tests' reference.

const (
	expLowest      = -87
	expHighest     = 88
	smallestNormal = 0x1p-126
	smallestMoment = 1e-30
)

func addGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] + y[i]
	}
}

func mulGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func divGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

func widenGo(dst []float32, raw []byte) {
	for i := range dst {
		dst[i] = float32(int16(binary.LittleEndian.Uint16(raw[2*i:]))) / (1 << 15)
	}
}

func axpyGo(dst, x []float32, a float32) {
	for i := range dst {
		dst[i] += a * x[i]
	}
}

func affineGo(dst, x []float32, scale, shift float32) {
	for i := range dst {
		dst[i] = x[i]*scale + shift
	}
}

func dotGo(x, y []float32) float32 {
	var total float64
	for i, v := range x {
		total += float64(v) * float64(y[i])
	}
	return float32(total)
}

func squaredDistanceGo(x, y []float32) float32 {
	var total float64
	for i, v := range x {
		difference := float64(v - y[i])
		total += difference * difference
	}
	return float32(total)
}

func sumGo(x []float32) float32 {
	var total float64
	for _, v := range x {
		total += float64(v)
	}
	return float32(total)
}

func largestGo(x []float32) float32 {
	best := float32(math.Inf(-1))
	for _, v := range x {
		if v > best {
			best = v
		}
	}
	return best
}

func reluGo(dst, x []float32) { gatedGo(dst, x, x) }

func gatedGo(dst, x, gate []float32) {
	for i := range dst {
		dst[i] = keepIf(gate[i] > 0, x[i])
	}
}

func keepIf(keep bool, x float32) float32 {
	if keep {
		return x
	}
	return 0
}

func expGo(dst, x []float32) {
	for i := range dst {
		dst[i] = expOf(x[i])
	}
}

func expOf(x float32) float32 {
	if x > expLowest {
		return float32(math.Exp(float64(min(x, expHighest))))
	}
	return 0
}

func geluGo(dst, x []float32) {
	for i := range dst {
		dst[i] = x[i] * float32(math.Erfc(-float64(x[i])/math.Sqrt2)/2)
	}
}

func logGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Log(float64(max(x[i], smallestNormal))))
	}
}

func adamGo(w, m, v, g []float32, rate, beta1, beta2, epsilon, decay, gradScale float32) {
	for i := range w {
		gradient := g[i] * gradScale
		mean := beta1*m[i] + (1-beta1)*gradient
		square := beta2*v[i] + (1-beta2)*(gradient*gradient)
		m[i] = keepIf(max(mean, -mean) > smallestMoment, mean)
		v[i] = keepIf(square > smallestMoment, square)
		w[i] = w[i]*(1-decay) - rate*(m[i]/(float32(math.Sqrt(float64(v[i])))+epsilon))
	}
}

func smallestGo(x []float32) float32 {
	least := float32(math.Inf(1))
	for _, value := range x {
		if value < least {
			least = value
		}
	}
	return least
}
