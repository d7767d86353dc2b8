package script

import (
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// LinkLabels returns a script without entries, and the phone in its graph for
// each label of a tier. A label that is no phone, such as a note, is noise.
func (c Compiler) LinkLabels(labels []string) (*Script, []int) {
	s := newScript(c.phones, Text{Input: annotation.Phones})
	different := slices.Compact(slices.Sorted(slices.Values(labels)))
	set := s.newSymbolSet(different, c.notation(different))
	phones := map[string]int{}
	for _, label := range different {
		part := set.stops
		if sound, _ := phone.Parse(label, set.notation); sound.Class == phone.Closure && !c.phones.Closures {
			part = closureOnly
		}
		index, err := s.symbolPhone(label, set.notation, part)
		if err != nil {
			index = s.Graph.Noise
		}
		phones[label] = index
	}
	indices := make([]int, len(labels))
	for i, label := range labels {
		indices[i] = phones[label]
	}
	return s, indices
}
