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
func (s *Server) relabelled(p interval, label string) interval {
	p.Said = soundOf(p)
	if s.isPhone(label) {
		p.Said = ""
	}
	p.Label, p.Typed = label, true
	p.Fit, p.Heard = 0, ""
	return p
}

// soundless returns a test for the intervals that need a sound. It reads each label once.
func (s *Server) soundless() func(interval) bool {
	isPhone := map[string]bool{}
	return func(p interval) bool {
		if _, ok := isPhone[p.Label]; !ok {
			isPhone[p.Label] = s.isPhone(p.Label)
		}
		return p.Said == "" && !isPhone[p.Label]
	}
}

// withSounds gives each label that is no phone the sound that another alignment
// has there. Without one it is unknown speech, unless most of its tier is: that
// is another notation, for the model to read or refuse.
func (s *Server) withSounds(labels, other *version) *version {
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
					phones[i].Said = soundOf(was)
					continue
				}
			}
			if 2*len(odd) < len(phones) {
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
		var phones []interval
		for i, p := range v.phonesOf(l) {
			last := len(phones) - 1
			isPart := last >= 0 && p.Said+v.phonesOf(l)[i-1].Said != "" && soundOf(p) == soundOf(phones[last])
			if isPart && p.Word == phones[last].Word {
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
