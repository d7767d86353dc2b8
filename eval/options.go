package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Protocol is a way of counting boundaries.
type Protocol string

const (
	// Exact compares real times at every interior boundary, with phones as given.
	Exact Protocol = "exact"
	// Paper counts as the published TIMIT tables very probably did: phones folded
	// to 39, times rounded to 10 ms frames, and the first boundary included.
	Paper Protocol = "paper"
)

// ParseProtocol returns the protocol with that name; "" is [Exact].
func ParseProtocol(name string) (Protocol, error) {
	switch p := Protocol(cmp.Or(strings.ToLower(name), string(Exact))); p {
	case Exact, Paper:
		return p, nil
	}
	return "", fmt.Errorf("unknown protocol %q; use exact or paper", name)
}

// Unit says which boundaries are scored.
type Unit string

const (
	Phones Unit = "phones" // the starts of phones and pauses
	Words  Unit = "words"  // the start and the end of every word
)

// ParseUnit returns the unit with that name; "" and "auto" give "", which lets
// [Score] choose.
func ParseUnit(name string) (Unit, error) {
	switch u := Unit(strings.ToLower(name)); u {
	case Phones, Words, "":
		return u, nil
	case "auto":
		return "", nil
	}
	return "", fmt.Errorf("cannot score %q; use phones or words", name)
}

// Options are the settings of [Score].
type Options struct {
	Protocol     Protocol  // "" is Exact
	Unit         Unit      // "" is Phones, or Words if only those are on both sides
	TolerancesMs []float64 // nil is 10, 20, 30 and 40
	Seed         uint64    // of the bootstrap
	// Cropped says that the outer silence was cut from the audio before it was
	// aligned, as Paper asks. It changes only what the report says of itself.
	Cropped bool
}

const maxTolerances = 100

// Check returns the error that [Score] would give for these options, so that a
// caller can refuse them before any long work.
func (o Options) Check() error {
	_, err := o.withDefaults()
	return err
}

func (o Options) withDefaults() (_ Options, err error) {
	if o.Protocol, err = ParseProtocol(string(o.Protocol)); err != nil {
		return o, err
	}
	if o.Unit, err = ParseUnit(string(o.Unit)); err != nil {
		return o, err
	}
	if len(o.TolerancesMs) == 0 {
		o.TolerancesMs = []float64{10, 20, 30, 40}
	}
	if len(o.TolerancesMs) > maxTolerances {
		return o, fmt.Errorf("%d tolerances are too many for a table; give at most %d", len(o.TolerancesMs), maxTolerances)
	}
	for _, tolerance := range o.TolerancesMs {
		if !(0 <= tolerance && tolerance <= 3.6e6) {
			return o, fmt.Errorf("a tolerance of %g ms is not between 0 and an hour", tolerance)
		}
	}
	o.TolerancesMs = slices.Compact(slices.Sorted(slices.Values(o.TolerancesMs)))
	return o, nil
}
