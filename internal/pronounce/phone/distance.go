package phone

// Articulatory distance: a weighted sum of differences in manner, place,
// voicing, vowel quality and secondary marks. The weights are a phonetician's
// rule of thumb, not fitted. The cost is constant.

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/spelling"
)

// unrelated is the distance between phones that have nothing in common.
const unrelated = 6

// Distance is 0 for the same phone, about 1 for neighbours (s and z, ɪ and ɛ)
// and at most 6. It is symmetric.
func Distance(a, b Phone) float64 {
	if a == b {
		return 0
	}
	if a.Class > b.Class {
		a, b = b, a
	}
	d := 0.1 * float64(bits.OnesCount16(uint16(a.marks^b.marks)))
	switch {
	case a.Class == Silence && b.Class == Closure:
		return 1.5
	case a.Class <= Silence:
		return unrelated
	case a.Class == Vowel:
		d += vowelDistance(a, b)
	case b.Class == Vowel:
		d += consonantToVowel(a, b)
	default:
		d += consonantDistance(a, b)
	}
	return min(d, unrelated)
}

func costIf(differ bool, cost float64) float64 {
	if differ {
		return cost
	}
	return 0
}

func vowelDistance(a, b Phone) float64 {
	// A diphthong is heard mostly by its first part, and by whether it closes.
	return 0.75*qualityDistance(a.start, b.start) + 0.25*qualityDistance(a.end, b.end) +
		costIf(a.closes() != b.closes(), 0.4) +
		costIf(a.has(rColoured) != b.has(rColoured), 0.5) +
		costIf(a.Voiced != b.Voiced, 0.2)
}

// closes reports whether p is a diphthong that ends near i or u.
func (p Phone) closes() bool { return p.start != p.end && p.end.height <= 1 }

func qualityDistance(a, b quality) float64 {
	// The vowel space narrows from front to back as the jaw opens.
	x := func(q quality) float64 { return float64(q.back-2) * (0.5 - 0.035*float64(q.height)) }
	return math.Hypot(0.35*float64(a.height-b.height), x(a)-x(b)) + costIf(a.rounded != b.rounded, 0.5)
}

func consonantToVowel(c, v Phone) float64 {
	switch {
	case c.Class == Glide:
		return 1.8 + 0.5*(qualityDistance(c.start, v.start)+qualityDistance(c.end, v.end))
	case c.Class == Rhotic && v.has(rColoured):
		return 1.8 - costIf(c.has(syllabic), 1.7)
	case c.Class >= Nasal:
		return 4 - costIf(c.has(syllabic), 1)
	}
	return 5
}

// consonantDistance wants a.Class <= b.Class.
func consonantDistance(a, b Phone) float64 {
	where := placeDistance(a.place, b.place)
	switch {
	case a.Class == b.Class && (a.Class == Rhotic || a.Class == Lateral):
		where *= 0.3 // these sound alike wherever they are made
	case a.Class == Glide:
		where = 0.3*where + 0.6*qualityDistance(a.start, b.start)
	case b.Class == Stop && (a.place == glottal) != (b.place == glottal):
		where = 0.5 + costIf(min(a.place, b.place) != alveolar, 0.3) // ʔ most often stands for t
	}
	return mannerDistance(a.Class, b.Class) + where +
		costIf(a.Voiced != b.Voiced, 0.8) + costIf(a.has(sibilant) != b.has(sibilant), 0.35)
}

func placeDistance(a, b place) float64 {
	position := [...]float64{
		bilabial: 0, labiodental: 0.2, dental: 0.8, alveolar: 1, postalveolar: 1.45, retroflex: 1.5,
		alveolopalatal: 1.6, palatal: 1.9, velar: 2.35, uvular: 2.55, pharyngeal: 2.8, glottal: 3,
	}
	return math.Abs(position[a] - position[b])
}

// mannerDistance wants a <= b.
func mannerDistance(a, b Class) float64 {
	switch [2]Class{a, b} {
	case [2]Class{a, a}:
		return 0
	case [2]Class{Fricative, Aspirate}, [2]Class{Closure, Stop}:
		return 0.4
	case [2]Class{Stop, Flap}, [2]Class{Affricate, Fricative}:
		return 0.7
	case [2]Class{Stop, Affricate}, [2]Class{Flap, Rhotic}, [2]Class{Flap, Lateral}:
		return 0.9
	case [2]Class{Stop, Fricative}, [2]Class{Closure, Affricate}, [2]Class{Fricative, Glide}:
		return 1.1
	}
	if (a >= Nasal) == (b >= Nasal) { // two sonorants, or two obstruents
		return 1.5
	}
	return 2.2
}

// Nearest returns up to n of the symbols in among, those most likely meant by
// symbol first: near in spelling or, where both can be read, in sound.
func Nearest(symbol string, among []string, n int) []string {
	notation := Detect(among)
	meant, readable := Parse(symbol, Other)
	typed := []rune(strings.ToLower(symbol[:min(len(symbol), maxSymbolBytes)]))
	costs := map[string]float64{}
	for _, candidate := range among {
		spelled := strings.ToLower(candidate)
		costs[candidate] = float64(match.Distance(typed, []rune(spelled))) + costIf(spelling.FirstRune(string(typed)) != spelling.FirstRune(spelled), 0.5)
		if p, ok := Parse(candidate, notation); ok && readable {
			costs[candidate] = Distance(meant, p) + 0.1*costs[candidate]
		}
	}
	ranked := slices.SortedFunc(maps.Keys(costs), func(a, b string) int { return cmp.Or(cmp.Compare(costs[a], costs[b]), strings.Compare(a, b)) })
	return ranked[:min(n, len(ranked))]
}
