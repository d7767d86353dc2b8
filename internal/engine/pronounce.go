package engine

import (
	"slices"

	"github.com/taualign/taualign/internal/lexicon"
	"github.com/taualign/taualign/internal/phone"
)

// pronouncer turns a dictionary's symbols into a script's phones.
type pronouncer struct {
	script *script
	ipa    bool
	// sets holds each dictionary's phones, in the order of look-up. A notation
	// belongs to a whole set: one pronunciation is too short to tell it by.
	sets []phoneSet
}

type phoneSet struct {
	notation phone.Notation
	stops    part
	phones   map[string]int // in the graph; -1 until it is first used
}

func (m *Model) newPronouncer(s *script, o Options) *pronouncer {
	p := &pronouncer{script: s, ipa: o.IPA}
	own := m.Dictionary
	if own == nil {
		own = lexicon.English()
	}
	for _, dictionary := range append(slices.Clone(o.Dictionaries), own) {
		symbols := dictionary.Phones()
		set := phoneSet{notation: m.Notation(symbols), stops: s.stopPart(), phones: make(map[string]int, len(symbols))}
		for _, symbol := range symbols {
			set.phones[symbol] = -1
		}
		if m.finerThanEnglish(symbols, set.notation) {
			set.stops = asTrained
		}
		p.sets = append(p.sets, set)
	}
	return p
}

// pronounce returns the phones of a pronunciation and their labels.
func (p *pronouncer) pronounce(symbols []string) (phones []int, labels []string, err error) {
	whole := slices.IndexFunc(p.sets, func(set phoneSet) bool {
		return !slices.ContainsFunc(symbols, func(symbol string) bool { return !set.has(symbol) })
	})
	phones, labels = make([]int, len(symbols)), symbols
	if p.ipa {
		labels = slices.Clone(symbols)
	}
	for i, symbol := range symbols {
		from := whole
		if from < 0 { // a compound of words from several dictionaries
			from = max(0, slices.IndexFunc(p.sets, func(set phoneSet) bool { return set.has(symbol) }))
		}
		set := p.sets[from]
		index, cached := set.phones[symbol]
		if !cached || index < 0 {
			if index, err = p.script.symbolPhone(symbol, set.notation, set.stops); err != nil {
				return nil, nil, err
			}
			set.phones[symbol] = index
		}
		phones[i] = index
		if p.ipa && set.notation == phone.ARPAbet {
			labels[i] = phone.ToIPA(symbol)
		}
	}
	return phones, labels, nil
}

func (set phoneSet) has(symbol string) bool {
	_, ok := set.phones[symbol]
	return ok
}
