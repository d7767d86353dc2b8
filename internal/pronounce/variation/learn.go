package variation

// Learning the costs, from words whose variants have been scored against the audio.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/learn"
)

// Choice is one spoken word that rules allow to be said in several ways.
type Choice struct {
	Variants []Variant
	// Scores has each variant's log likelihood, in nats and without its cost.
	Scores []float64
	// Losses has each variant's edit distance from the labelled phones, if there are any.
	Losses []float64
}

// learntMark opens the line that says where a file's costs came from.
const learntMark = "These costs were learnt "

// Learn returns the rules with costs learnt from the choices, under a line that says how.
func (r *Rules) Learn(ctx context.Context, choices []Choice) (*Rules, error) {
	costs, err := r.learnCosts(ctx, choices)
	if err != nil {
		return nil, err
	}
	heading := fmt.Sprintf("// %sfrom the sound of %d words, with no labelled phones.", learntMark, len(choices))
	if labelled := len(withLabels(choices)); labelled > 0 {
		heading = fmt.Sprintf("// %sfrom the sound of %d words, and by direct loss from the labelled phones of %d.", learntMark, len(choices), labelled)
	}
	lines := slices.DeleteFunc(r.withCosts(costs), func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, "/; "), learntMark) })
	return Parse(heading + "\n" + strings.Join(lines, "\n"))
}

func withLabels(choices []Choice) []Choice {
	return slices.DeleteFunc(slices.Clone(choices), func(c Choice) bool { return c.Losses == nil })
}

// learnCosts returns a cost for each rule: the log odds against it in the
// choices, and then, if some have labels, what minimises the edit distance from
// those. A rule with few sites stays near the cost that it has.
func (r *Rules) learnCosts(ctx context.Context, choices []Choice) ([]float64, error) {
	costs := r.estimate(choices)
	labelled := pronounce.Map(withLabels(choices), func(c Choice) learn.Example[int] { return example{c, costs} })
	if len(labelled) == 0 {
		return costs, nil
	}
	const shrinkage, epochs = 10, 20
	start := make([]float64, 1+len(costs))
	start[0] = 1
	s := learn.Settings{Epochs: epochs, Shrinkage: slices.Repeat([]float64{shrinkage}, len(start))}
	w, err := learn.Train(ctx, labelled, start, s)
	if err != nil {
		return nil, err
	}
	if !(w[0] > 0) {
		return nil, errors.New("the labelled phones go against the audio; check that they belong to these recordings")
	}
	for i, cost := range costs { // in the unit of the audio's weight
		costs[i] = min(max(cost+w[1+i]/w[0], -mostCost), mostCost)
	}
	return costs, nil
}

// estimate counts how often each rule applied, sharing a word among its
// variants by their likelihoods alone. To go on by expectation-maximisation would
// entrench the bias of a network that was trained on the dictionary's phones.
func (r *Rules) estimate(choices []Choice) []float64 {
	const priorSites = 10
	with, without := make([]float64, len(r.Rules)), make([]float64, len(r.Rules))
	for _, c := range choices {
		total := floats.LogSumExp(c.Scores)
		for i, v := range c.Variants {
			for _, site := range v.Sites {
				if site.Applied {
					with[site.Rule] += math.Exp(c.Scores[i] - total)
				} else if !v.changes(site) {
					without[site.Rule] += math.Exp(c.Scores[i] - total)
				}
			}
		}
	}
	costs := make([]float64, len(r.Rules))
	for i, rule := range r.Rules {
		rate := 1 / (1 + math.Exp(rule.Cost))
		costs[i] = min(max(math.Log((without[i]+priorSites*(1-rate))/(with[i]+priorSites*rate)), -mostCost), mostCost)
	}
	return costs
}

// example has a weight for the audio's score less the costs so far, and then one for the change
// in each rule's cost. So a rule on which no label bears keeps its cost, whatever the first becomes.
type example struct {
	Choice
	costs []float64
}

func (e example) Predict(w []float64) int { return e.PredictAdjusted(w, 0) }

func (e example) PredictAdjusted(w []float64, scale float64) int {
	scores := make([]float64, len(e.Variants))
	for i := range scores {
		scores[i] = floats.Dot(w, e.Features(i)) + scale*e.Losses[i]
	}
	return floats.MaxIdx(scores)
}

func (e example) Features(variant int) []float64 {
	features := make([]float64, 1+len(e.costs))
	features[0] = e.Scores[variant]
	for _, site := range e.Variants[variant].Sites {
		if site.Applied {
			features[0] -= e.costs[site.Rule]
			features[1+site.Rule]--
		}
	}
	return features
}

func (e example) Loss(variant int) float64 { return e.Losses[variant] }
