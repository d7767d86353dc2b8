package main

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
)

// The features of a labelling: log P(background | colour) summed over the
// background, the same for the foreground, and for each of four orientations
// minus the similarity summed over the neighbours that it separates. Up to a
// constant and a factor of two, that is the paper's exp(−(xᵢ−xⱼ)²)·yᵢ·yⱼ.
const (
	unaryFeatures = 2
	numFeatures   = unaryFeatures + degree/2
)

// A labelling says which pixels of the unknown band are foreground.
type labelling = []bool

// A segmenter is one picture's model, over its unknown band alone.
type segmenter struct {
	logProbability [][2]float32 // of background and foreground
	head           []int32      // each arc's neighbour in the band, or none
	similarity     []float32    // across each arc; 0 at the picture's edge
	knownFront     []bool       // whether an arc that leaves the band meets foreground
	flow           *network

	mask                     []uint8 // the truth, in the band
	scored                   int     // pixels of the band that are not mixed
	knownOverlap, knownUnion int     // of trimap and truth, outside the band
	truth                    labelling
}

func newSegmenter(p *picture, flow *network) (*segmenter, error) {
	s := &segmenter{flow: flow}
	var band []int
	node := make([]int32, len(p.trimap))
	for i, value := range p.trimap {
		node[i] = none
		sure := p.truth[i] == outside || p.truth[i] == foreground
		if value == unknown {
			node[i], band, s.mask = int32(len(band)), append(band, i), append(s.mask, p.truth[i])
			s.scored += count(sure)
		} else if sure {
			s.knownOverlap += count(value == foreground && p.truth[i] == foreground)
			s.knownUnion += count(value == foreground || p.truth[i] == foreground)
		}
	}
	back, front := p.strips(band)
	if s.scored == 0 || len(back) == 0 || len(front) == 0 {
		return nil, errors.New("the trimap needs an unknown band that touches both background and foreground, and is not all mixed pixels")
	}
	s.setColourTerms(p, band, fitMixture(back), fitMixture(front))
	s.setPairTerms(p, band, node)
	// Mixed pixels have no label, so they take the model's, given all the others.
	const certain = 1e6
	s.truth = s.decode(startWeights(), func(i int) float64 { return -certain * s.costOfFront(i) })
	return s, nil
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *segmenter) setColourTerms(p *picture, band []int, back, front mixture) {
	terms := make([]float64, len(back))
	for _, i := range band {
		both := [2]float64{back.logDensity(p.colours[i], terms), front.logDensity(p.colours[i], terms)}
		total := floats.LogSumExp(both[:])
		s.logProbability = append(s.logProbability, [2]float32{float32(both[0] - total), float32(both[1] - total)})
	}
}

// setPairTerms measures differences of colour against their mean square in the band.
func (s *segmenter) setPairTerms(p *picture, band []int, node []int32) {
	arcs := len(band) * degree
	s.head, s.similarity, s.knownFront = make([]int32, arcs), make([]float32, arcs), make([]bool, arcs)
	squares := make([]float64, arcs)
	meanSquare := 1e-9
	for arc := range arcs {
		i := band[arc/degree]
		s.head[arc], squares[arc] = none, math.Inf(1)
		if j, ok := p.neighbour(i, arc%degree); ok {
			d := p.colours[i].minus(p.colours[j])
			s.head[arc], s.knownFront[arc], squares[arc] = node[j], p.trimap[j] == foreground, floats.Dot(d[:], d[:])
			meanSquare += squares[arc] / float64(arcs)
		}
	}
	for arc, square := range squares {
		s.similarity[arc] = float32(math.Exp(-square / (2 * meanSquare)))
	}
}

// decode returns the labelling with the highest score, plus bonus(i) for each
// foreground pixel i if bonus is not nil. No pair weight may be negative.
func (s *segmenter) decode(w []float64, bonus func(i int) float64) labelling {
	s.flow.reset(s.head)
	for i, logProbability := range s.logProbability {
		gain := w[1]*float64(logProbability[1]) - w[0]*float64(logProbability[0])
		if bonus != nil {
			gain += bonus(i)
		}
		for direction := range degree {
			arc := i*degree + direction
			switch tie := w[unaryFeatures+direction/2] * float64(s.similarity[arc]); {
			case s.head[arc] != none:
				s.flow.capacity[arc] = float32(tie)
			case s.knownFront[arc]:
				gain += tie
			default:
				gain -= tie
			}
		}
		s.flow.excess[i] = float32(gain)
	}
	return s.flow.cut()
}

func (s *segmenter) Predict(w []float64) labelling { return s.decode(w, nil) }
func (s *segmenter) Truth() labelling              { return s.truth }

func (s *segmenter) Features(y labelling) []float64 {
	phi := make([]float64, numFeatures)
	for i, front := range y {
		phi[count(front)] += float64(s.logProbability[i][count(front)])
		for direction := range degree {
			arc := i*degree + direction
			// A separated pair inside the band is counted from its foreground end.
			if j := s.head[arc]; (j == none && front != s.knownFront[arc]) || (j != none && front && !y[j]) {
				phi[unaryFeatures+direction/2] -= float64(s.similarity[arc])
			}
		}
	}
	return phi
}

// costOfFront is how many more pixels are wrong if pixel i is called foreground.
func (s *segmenter) costOfFront(i int) float64 {
	return float64(count(s.mask[i] == outside) - count(s.mask[i] == foreground))
}

// grabCutLoss is the share of the band that is wrong.
func (s *segmenter) grabCutLoss(y labelling) float64 {
	wrong := 0
	for i, front := range y {
		wrong += count((front && s.mask[i] == outside) || (!front && s.mask[i] == foreground))
	}
	return float64(wrong) / float64(s.scored)
}

// pascalLoss is one minus the foregrounds' intersection over their union, in the whole picture.
func (s *segmenter) pascalLoss(y labelling) float64 {
	overlap, union := s.knownOverlap, s.knownUnion
	for i, front := range y {
		overlap += count(front && s.mask[i] == foreground)
		union += count((front && s.mask[i] == outside) || s.mask[i] == foreground)
	}
	return float64(union-overlap) / float64(max(union, 1))
}
