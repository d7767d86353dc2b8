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

// sound returns the phone that a span stands for.
func (s span) sound() string {
	if s.Sound == "" && s.quiet() {
		return pauseSound
	}
	return cmp.Or(s.Sound, strings.TrimSpace(s.Label))
}

// silent reports whether a model takes the span for a pause, whatever its label.
func (s span) silent() bool { return phone.IsSilence(s.sound()) }

// isPhone reports whether a label is ARPAbet, IPA or one of the starting model's own.
func (s *Server) isPhone(label string) bool {
	label = strings.TrimSpace(label)
	if _, ok := phone.Parse(label, phone.ARPAbet); ok {
		return true
	}
	_, ok := phone.Parse(label, phone.IPA)
	return ok || label == unknownSound || slices.Contains(s.ownPhones, label)
}

// relabelled returns a phone under a label of the user's.
func (s *Server) relabelled(p span, label string) span {
	p.Sound = p.sound()
	if s.isPhone(label) {
		p.Sound = ""
	}
	p.Label, p.Typed = label, true
	p.Fit, p.Heard = 0, ""
	return p
}

// soundless returns a test for the spans that need a sound. It reads each label once.
func (s *Server) soundless() func(span) bool {
	isPhone := map[string]bool{}
	return func(p span) bool {
		if _, ok := isPhone[p.Label]; !ok {
			isPhone[p.Label] = s.isPhone(p.Label)
		}
		return p.Sound == "" && !isPhone[p.Label]
	}
}

func (s *Server) lacksSounds(labels *sheet) bool {
	return slices.ContainsFunc(labels.lanes(), func(l lane) bool { return slices.ContainsFunc(labels.phonesOf(l), s.soundless()) })
}

// withSounds gives each label that is no phone the sound that another alignment
// has there. Without one it is unknown speech, unless most of its tier is: that
// is another notation, for the model to read or refuse.
func (s *Server) withSounds(labels, other *sheet) *sheet {
	lanes, soundless := labels.lanes(), s.soundless()
	var otherLanes []lane
	if other != nil {
		otherLanes = other.lanes()
	}
	next := labels.copyOf(lanes...)
	for n, l := range lanes {
		phones := next.phonesOf(l)
		var odd []int
		for i, p := range phones {
			if soundless(p) {
				odd = append(odd, i)
			}
		}
		for _, i := range odd {
			if len(otherLanes) == len(lanes) {
				if was := mostOf(other.phonesOf(otherLanes[n]), phones[i]); !soundless(was) {
					phones[i].Sound = was.sound()
					continue
				}
			}
			if 2*len(odd) < len(phones) {
				phones[i].Sound = unknownSound
			}
		}
	}
	return next
}

// asSounds returns the sheet with sounds for labels. A phone that was split to
// label a part of it is whole again.
func (s *sheet) asSounds() *sheet {
	next := s.copyOf()
	for _, l := range s.lanes() {
		var phones []span
		for _, p := range s.phonesOf(l) {
			last := len(phones) - 1
			isPart := last >= 0 && p.Sound+phones[last].Sound != "" && p.sound() == phones[last].sound()
			if isPart && boundaryAt(s.wordsOf(l), p.Start) < 0 {
				phones[last].End = p.End
				continue
			}
			p.Label = cmp.Or(p.Sound, p.Label)
			phones = append(phones, p)
		}
		next.Tiers[l.phones].Spans = phones
	}
	return next
}
