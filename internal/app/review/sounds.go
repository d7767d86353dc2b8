package review

// Labels that are no phones, such as VOT. Each stands for the sound that it
// replaced, and that sound is all that a model is ever told of it.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

const (
	pauseSound   = "sil"
	unknownSound = "spn"
)

// soundOf returns the phone that an interval stands for.
func soundOf(p interval) string {
	if p.Said == "" && quiet(p) {
		return pauseSound
	}
	return cmp.Or(p.Said, strings.TrimSpace(p.Label))
}

// silent reports whether a model takes the interval for a pause, whatever its label.
func silent(p interval) bool { return phone.IsSilence(soundOf(p)) }

func isIn(notation phone.Notation, symbol string) bool {
	_, ok := phone.Parse(symbol, notation)
	return ok
}

// lacksSound reports whether an interval stands for nothing that is ARPAbet, IPA or one of the starting model's own.
func (s *Server) lacksSound(p interval) bool {
	label := strings.TrimSpace(p.Label)
	return p.Said == "" && label != unknownSound && !slices.Contains(s.ownPhones, label) && !isIn(phone.ARPAbet, label) && !isIn(phone.IPA, label)
}

// ipaBalance counts the phones that are IPA, less those that are ARPAbet, among the first few.
func ipaBalance(phones []interval) (balance int) {
	for _, p := range phones[:min(len(phones), 200)] {
		if isIn(phone.IPA, soundOf(p)) {
			balance++
		}
		if isIn(phone.ARPAbet, soundOf(p)) {
			balance--
		}
	}
	return balance
}

// relabelled returns a phone under a label of the user's.
func (s *Server) relabelled(p interval, label string) interval {
	was := soundOf(p)
	p.Label, p.Typed, p.Said, p.Fit, p.Heard = label, true, "", 0, ""
	if s.lacksSound(p) {
		p.Said = was
	}
	return p
}

// withSounds gives each label that is no phone the sound that another alignment
// has there. Without one it is unknown speech, unless most of its tier is: that
// is another notation, for the model to read or refuse.
func (s *Server) withSounds(v, other *version) *version {
	next, otherLanes := v.copyOf(v.lanes()...), other.lanes()
	for n, l := range v.lanes() {
		phones := next.phonesOf(l)
		areFew := 2*len(only(phones, s.lacksSound)) < len(phones)
		for i, p := range phones {
			switch {
			case !s.lacksSound(p):
			case len(otherLanes) == len(v.lanes()) && !s.lacksSound(mostOf(other.phonesOf(otherLanes[n]), p)):
				phones[i].Said = soundOf(mostOf(other.phonesOf(otherLanes[n]), p))
			case areFew:
				phones[i].Said = unknownSound
			}
		}
	}
	return next
}

// asSounds returns the version with sounds for labels. A phone that was split to
// label a part of it is whole again.
func (v *version) asSounds() *version {
	next := v.copyOf()
	for _, l := range v.lanes() {
		phones := make([]interval, 0, len(v.phonesOf(l)))
		for i, p := range v.phonesOf(l) {
			if last := len(phones) - 1; i > 0 && p.Said+v.phonesOf(l)[i-1].Said != "" && soundOf(p) == soundOf(phones[last]) && p.Word == phones[last].Word {
				phones[last].End = p.End
				continue
			}
			p.Label, p.Said = cmp.Or(p.Said, p.Label), ""
			phones = append(phones, p)
		}
		next.Tiers[l.phones].Intervals = phones
	}
	return next
}
