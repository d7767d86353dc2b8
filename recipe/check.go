package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/learn"
)

// Check returns the error that Train would give for these settings, whatever the utterances.
func (s Settings) Check() error {
	_, err := s.checked()
	return err
}

// checked fills in the defaults.
func (s Settings) checked() (Settings, error) {
	learner, err := Learner{s.Method, s.Loss}.checked()
	if err != nil {
		return s, err
	}
	s.Method, s.Loss = learner.Method, learner.Loss
	s.Tau, s.Effort = cmp.Or(s.Tau, 10*time.Millisecond), cmp.Or(s.Effort, 1)
	inherited := Neural
	if s.From != nil {
		inherited = Name(s.From.Info().Recipe)
	}
	if s.Recipe, err = ParseName(string(cmp.Or(s.Recipe, inherited))); err != nil {
		return s, err
	}
	switch {
	case s.Tau < 0 || s.Tau > time.Second || !(s.Effort > 0 && s.Effort <= 1000):
		return s, errors.New("τ must be from 0 to 1 s, and the effort above 0 and at most 1000")
	case s.From != nil && s.Recipe != inherited:
		return s, fmt.Errorf("the %s recipe cannot adapt a model of the %s recipe, whose network reads other features; choose one or the other", s.Recipe, inherited)
	case s.WeightsOnly && s.From == nil:
		return s, fault.Remedy(errors.New("learning the weights alone keeps a model's network"), "start from a model", "--from")
	case s.JudgeOnly && (s.From == nil || s.WeightsOnly || s.Bound):
		return s, fault.Remedy(errors.New("fitting the judge alone keeps the rest of a model"), "start from a model, and ask for no weights or bounds", "--from")
	case s.AddEncoder && (s.From == nil || s.From.Info().Encoder != "" || s.Recipe == Paper || s.WeightsOnly || s.JudgeOnly):
		return s, fault.Remedy(errors.New("the encoder is added to a network of the neural recipe that lacks it, and that network is then trained"), "start from such a model", "--from")
	case s.MostPhones < 0 || s.MostPhones == 1:
		return s, errors.New("a phone set needs silence and at least one phone")
	case len(s.Noise) > 0 && (s.Recipe == Paper || s.WeightsOnly):
		return s, errors.New("noise teaches only the network of the neural recipe; leave it out")
	case s.Prior != learn.L2 && s.Prior != learn.L1:
		return s, errors.New("the weights' prior must be L2 or L1")
	case s.Prior == learn.L1 && !slices.Contains([]learn.Method{learn.Hinge, learn.Ramp, learn.Probit, learn.RandomMAP}, s.Method):
		return s, fmt.Errorf("method %s has no prior; use hinge, ramp, probit or random-map with the L1 prior", s.Method)
	}
	return s, nil
}
