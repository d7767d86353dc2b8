package kernel

import (
	"math"
	"math/bits"
)

// The power spectra of Lanes real signals at once, in O(n log n). Even and odd
// samples are taken as the two parts of a complex signal of half the length.
// That is transformed in place, by radix-4 decimation in frequency, and a last
// pass separates the two parts, undoes the digit reversal and squares.

// FFT is the plan for one length. It is safe for concurrent use.
type FFT struct {
	size     int
	twiddles [][]float32 // for each pass and butterfly: w, w² and w³ as (re, im)
	rotation []float32   // for bins 0 to size/4: e^(-2πik/size) as (re, im)
	places   []int       // for the same bins: where points k and size/2-k end up, in floats
}

// NewFFT plans for signals of size samples, which is twice a power of 4: 8, 32,
// 128, 512 and so on.
func NewFFT(size int) *FFT {
	if size < 8 || bits.OnesCount(uint(size)) != 1 || bits.TrailingZeros(uint(size))%2 != 1 {
		panic("kernel: an FFT's size must be twice a power of 4")
	}
	f := &FFT{size: size}
	points := size / 2
	for span := points; span >= 4; span /= 4 {
		pass := make([]float32, 0, 6*span/4)
		for j := range span / 4 {
			for power := 1; power <= 3; power++ {
				pass = appendRoot(pass, power*j, span)
			}
		}
		f.twiddles = append(f.twiddles, pass)
	}
	for k := 0; k <= points/2; k++ {
		f.rotation = appendRoot(f.rotation, k, size)
		f.places = append(f.places, 2*Lanes*reverseDigits(k, points), 2*Lanes*reverseDigits((points-k)%points, points))
	}
	return f
}

func appendRoot(dst []float32, k, n int) []float32 {
	sin, cos := math.Sincos(-2 * math.Pi * float64(k) / float64(n))
	return append(dst, float32(cos), float32(sin))
}

// reverseDigits reverses the base-4 digits of k, which is below n.
func reverseDigits(k, n int) int {
	reversed := 0
	for ; n > 1; n, k = n/4, k/4 {
		reversed = reversed*4 + k%4
	}
	return reversed
}

// Power sets row k of dst to the squared magnitude of bin k, for k from 0 to
// size/2. It destroys signals, which has size rows and must not overlap dst.
func (f *FFT) Power(dst, signals []float32) {
	checkLength(signals, f.size*Lanes)
	checkLength(dst, (f.size/2+1)*Lanes)
	for _, twiddles := range f.twiddles {
		quarter := len(twiddles) / 6
		butterflies(signals, twiddles, quarter, f.size/8/quarter)
	}
	separate(dst, signals, f.rotation, f.places, f.size/4)
}

// butterfliesGo makes one pass over groups of 4*quarter complex points.
func butterfliesGo(z, twiddles []float32, quarter, groups int) {
	for group := range groups {
		for j := range quarter {
			at, step := 2*(4*quarter*group+j), 2*quarter
			ar, ai, br, bi := row(z, at), row(z, at+1), row(z, at+step), row(z, at+step+1)
			cr, ci, dr, di := row(z, at+2*step), row(z, at+2*step+1), row(z, at+3*step), row(z, at+3*step+1)
			w := (*[6]float32)(twiddles[6*j:])
			for l := range Lanes {
				pr, pi, qr, qi := ar[l]+cr[l], ai[l]+ci[l], ar[l]-cr[l], ai[l]-ci[l]
				sr, si, tr, ti := br[l]+dr[l], bi[l]+di[l], br[l]-dr[l], bi[l]-di[l]
				ar[l], ai[l] = pr+sr, pi+si
				br[l], bi[l] = rotate(qr+ti, qi-tr, w[0], w[1])
				cr[l], ci[l] = rotate(pr-sr, pi-si, w[2], w[3])
				dr[l], di[l] = rotate(qr-ti, qi+tr, w[4], w[5])
			}
		}
	}
}

func rotate(re, im, cos, sin float32) (float32, float32) {
	return re*cos - im*sin, re*sin + im*cos
}

// separateGo makes bins k and 2*middle-k, for k from 0 to middle, from the
// complex transform's points of the same numbers.
func separateGo(dst, z, rotation []float32, places []int, middle int) {
	for k := 0; k <= middle; k++ {
		a, b := z[places[2*k]:], z[places[2*k+1]:]
		ar, ai, br, bi := row(a, 0), row(a, 1), row(b, 0), row(b, 1)
		low, high := row(dst, k), row(dst, 2*middle-k)
		cos, sin := rotation[2*k], rotation[2*k+1]
		for l := range Lanes {
			evenRe, evenIm := ar[l]+br[l], ai[l]-bi[l]
			oddRe, oddIm := rotate(ai[l]+bi[l], br[l]-ar[l], cos, sin)
			low[l] = quarterSquare(evenRe+oddRe, evenIm+oddIm)
			high[l] = quarterSquare(evenRe-oddRe, evenIm-oddIm)
		}
	}
}

func quarterSquare(re, im float32) float32 { return (re*re + im*im) * 0.25 }
