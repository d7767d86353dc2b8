package learn

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Method is a way to learn weights. The zero value means Direct.
type Method string

// The methods. Below, ŷ is the prediction, y the truth and L the loss.
const (
	Direct            Method = "direct"      // Φ(argmax score − εL) − Φ(ŷ)
	DirectAway        Method = "direct-away" // Φ(ŷ) − Φ(argmax score + εL)
	Perceptron        Method = "perceptron"  // Φ(y) − Φ(ŷ)
	PassiveAggressive Method = "pa"          // Φ(y) − Φ(argmax score + L), just far enough
	Hinge             Method = "hinge"       // the same direction, regularised: the structured SVM
	Ramp              Method = "ramp"        // Φ(ŷ) − Φ(argmax score + L), regularised
	Probit            Method = "probit"      // the PAC-Bayes gradient, from pairs of opposite perturbations
	RandomMAP         Method = "random-map"  // the score-function gradient, for any Posterior
)

// Train and Method.Check wrap these errors when a method does not suit the examples.
var (
	ErrNotAdjustable = errors.New("it needs loss-adjusted decoding, which takes a loss that splits into parts as the score does; probit and random-map take any loss")
	ErrNoTruth       = errors.New("it needs the whole right answer, part of which is hidden here; direct, direct-away, ramp, probit and random-map need only its loss")
)

// Methods lists every method, the default first.
func Methods() []Method {
	return []Method{Direct, DirectAway, Perceptron, PassiveAggressive, Hinge, Ramp, Probit, RandomMAP}
}

// ParseMethod returns the method with the given name.
func ParseMethod(name string) (Method, error) {
	if !slices.Contains(Methods(), Method(name)) {
		var names []string
		for _, m := range Methods() {
			names = append(names, string(m))
		}
		return "", fmt.Errorf("unknown method %q: choose one of %s", name, strings.Join(names, ", "))
	}
	return Method(name), nil
}

// Check says beforehand whether m can learn from examples that are, or are
// not, Adjustable and Labelled.
func (m Method) Check(adjustable, labelled bool) error {
	if m == "" {
		m = Direct
	}
	if _, err := ParseMethod(string(m)); err != nil {
		return err
	}
	if !adjustable && m != Perceptron && m != Probit && m != RandomMAP {
		return fmt.Errorf("cannot use method %s: %w", m, ErrNotAdjustable)
	}
	if !labelled && (m == Perceptron || m == PassiveAggressive || m == Hinge) {
		return fmt.Errorf("cannot use method %s: %w", m, ErrNoTruth)
	}
	return nil
}
