package recipe

// The model's phone set, and each phone's length and prior.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

var silence = inventory.Unit{Spelling: inventory.Spelling{Symbol: inventory.SilenceSymbol}}

// phoneSet maps the corpus's symbols to units.
type phoneSet struct {
	units []inventory.Unit
	index map[inventory.Spelling]int
	// origins gives, when adapting, the unit of the first model that each starts as.
	origins []int
}

func (p *phoneSet) unit(symbol string, n phone.Notation) int {
	return p.index[inventory.Spell(symbol, n)]
}

func (p *phoneSet) add(u inventory.Unit, origin int) {
	p.index[u.Spelling] = len(p.units)
	p.units, p.origins = append(p.units, u), append(p.origins, origin)
}

// newPhoneSet gives each spelling a unit, after those of base if there is one.
// Where there are ARPAbet units, IPA for the same sound shares them, so that
// the two spellings stay interchangeable. In adapting, only the commonest such
// IPA symbol does, and the rest keep their contrasts.
func newPhoneSet(sources []*source, base *engine.Model, most int) (*phoneSet, error) {
	type written struct {
		symbol   string
		notation phone.Notation
	}
	raw := map[written]int{}
	for _, s := range sources {
		s.symbols(func(symbol string) { raw[written{symbol, s.notation}]++ })
	}
	counts := map[inventory.Spelling]int{}
	for w, count := range raw {
		counts[inventory.Spell(w.symbol, w.notation)] += count
	}
	p := &phoneSet{index: map[inventory.Spelling]int{}}
	if base == nil {
		p.add(silence, 0)
	} else {
		for i, u := range base.Units {
			p.add(u, i)
		}
	}
	isIPA := func(s inventory.Spelling) bool { return s.Notation == phone.IPA }
	rank := map[phone.Notation]int{phone.ARPAbet: 0, phone.IPA: 1, phone.Other: 2}
	shared := map[int]bool{}
	spellings := slices.SortedFunc(maps.Keys(counts), func(a, b inventory.Spelling) int {
		return cmp.Or(rank[a.Notation]-rank[b.Notation], counts[b]-counts[a], cmp.Compare(a.Symbol, b.Symbol))
	})
	for _, spelling := range spellings {
		if _, known := p.index[spelling]; known || most > 0 && isIPA(spelling) {
			continue
		}
		english, _ := phone.English(spelling.Symbol, spelling.Notation)
		twin, hasTwin := p.index[inventory.Spelling{Symbol: english, Notation: phone.ARPAbet}]
		if isIPA(spelling) && hasTwin && !shared[twin] && spelling.Sound().Class != phone.Closure {
			p.index[spelling], shared[twin] = twin, base != nil
			continue
		}
		p.addNew(spelling, base)
	}
	if most > 0 {
		p.addMostNeeded(spellings, counts, base, most)
	}
	if len(p.units) > acoustic.MaxUnits {
		return nil, fmt.Errorf("the corpus has %d different phones, and the limit is %d; check that its phone tiers hold phones, not words", len(p.units), acoustic.MaxUnits)
	}
	return p, nil
}

func (p *phoneSet) addNew(s inventory.Spelling, base *engine.Model) {
	origin := inventory.Silence
	if base != nil {
		origin, _ = base.Phones.Unit(s.Symbol, s.Notation)
	}
	p.add(inventory.Unit{Spelling: s}, origin)
}

// addMostNeeded adds, one by one, the spelling that is worst served by its
// stand-in, and leaves the rest with the stand-ins that aligning will give them.
func (p *phoneSet) addMostNeeded(spellings []inventory.Spelling, counts map[inventory.Spelling]int, base *engine.Model, most int) {
	for {
		phones := inventory.New(p.units, 1, true)
		var neediest inventory.Spelling
		greatest := 0.0
		for _, s := range spellings {
			unit, _ := phones.Unit(s.Symbol, s.Notation)
			p.index[s] = unit
			if stand := p.units[unit]; stand.Notation == phone.ARPAbet && phone.ToIPA(stand.Symbol+"0") == s.Symbol {
				continue // the same phone, unstressed
			}
			distance := phone.Distance(s.Sound(), phones.Sounds[unit])
			if need := math.Sqrt(float64(counts[s])) * distance * distance; need > greatest {
				neediest, greatest = s, need
			}
		}
		if greatest == 0 || len(p.units) >= most {
			return
		}
		p.addNew(neediest, base)
	}
}

// moments sums lengths.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(x float64) { m.count, m.sum, m.squares = m.count+1, m.sum+x, m.squares+x*x }

// toward returns the mean and deviation with a prior worth some observations.
func (m moments) toward(mean, deviation float64) (float64, float64) {
	const worth = 8
	n := m.count + worth
	pooled := (m.sum + worth*mean) / n
	variance := (m.squares+worth*(deviation*deviation+mean*mean))/n - pooled*pooled
	return pooled, math.Sqrt(max(variance, 0.01))
}

// measureUnits sets each unit's length model and prior. A rare phone leans on
// its broad class; one that the clips lack keeps what it had, if anything.
func measureUnits(m *engine.Model, clips []*clip) {
	var (
		all     moments
		byClass [phone.NumClasses]moments
		byUnit  = make([]moments, len(m.Units))
		frames  = make([]float64, len(m.Units))
		total   float64
	)
	for _, c := range clips {
		for _, l := range c.labels {
			length := max(m.FrontEnd.Frames(l.End-l.Start), 1)
			frames[l.Unit], total = frames[l.Unit]+length, total+length
			if m.Recipe != modelfile.Paper {
				length = math.Log(length)
			}
			if l.Unit != inventory.Silence {
				all.add(length)
				byClass[m.Phones.Side(l.Unit).Class].add(length)
				byUnit[l.Unit].add(length)
			}
		}
	}
	for i := range m.Units {
		u := &m.Units[i]
		if frames[i] > 0 || u.LogPrior == 0 {
			u.LogPrior = math.Log((frames[i]/total + 0.1/float64(len(m.Units))) / 1.1)
		}
		if i == inventory.Silence {
			u.LogPrior += math.Log(float64(m.Network.Shape.States)) // its one state takes the place of three
			continue
		}
		if u.Deviation == 0 {
			u.Mean, u.Deviation = byClass[m.Phones.Side(i).Class].toward(all.toward(all.sum/max(all.count, 1), 0.5))
		}
		u.Mean, u.Deviation = byUnit[i].toward(u.Mean, u.Deviation)
	}
}
