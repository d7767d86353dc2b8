package variation

// Finding where rules can apply, and the variants of a word that they give.
// Contexts are read before any rule applies, so the order of rules does not matter.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
)

// mostVariants bounds those of one pronunciation, and so the search. The cheapest are kept.
const mostVariants = 12

// Word is a pronunciation in its place.
type Word struct {
	Text    string
	Symbols []string
	// Before and After are the neighbours' phones; nil is a pause.
	Before, After []string
}

// Site is a place where a rule can apply.
type Site struct {
	Rule     int // index in Rules
	From, To int // positions in the word
	Applied  bool
	result   []string
}

// Variant is one way to say a word.
type Variant struct {
	Symbols []string
	// Sources has each symbol's position in the dictionary's pronunciation, or, if a rule made it, the complement of that rule's.
	Sources []int
	// Origin indexes that pronunciation.
	Origin int
	Cost   float64
	Sites  []Site
}

// changes reports whether a rule that applies takes any of a site's phones.
func (v Variant) changes(site Site) bool {
	return slices.ContainsFunc(v.Sites, func(other Site) bool { return other.Applied && other.overlaps(site) })
}

func (s Site) overlaps(other Site) bool {
	return s.From < other.To && other.From < s.To || s.From == other.From && s.To == other.To // or both insert
}

// sites lists those of the rules that go by length, or of the others.
func (r *Rules) sites(w Word, byLength bool) (sites []Site) {
	phrase := slices.Concat(w.Before, []string{rules.Edge}, w.Symbols, []string{rules.Edge}, w.After)
	offset, text := len(w.Before)+1, spelling.Fold(w.Text)
	for i, rule := range r.Rules {
		if rule.UnderSeconds > 0 != byLength || rule.words != nil && !slices.Contains(rule.words, text) {
			continue
		}
		for from := range len(w.Symbols) + 1 {
			results, end := rule.At(phrase, offset+from)
			for _, result := range results {
				sites = append(sites, Site{Rule: i, From: from, To: end - offset, result: result})
			}
		}
	}
	return sites
}

// Variants returns the ways to say a word with these pronunciations, cheapest
// first and that one at no cost. w gives its text and its neighbours.
func (r *Rules) Variants(w Word, pronunciations [][]string) (all []Variant) {
	for origin, symbols := range pronunciations {
		w.Symbols = symbols
		for _, v := range r.combinations(r.sites(w, false)) {
			v.Origin = origin
			v.spell(symbols)
			same := slices.IndexFunc(all, func(other Variant) bool { return slices.Equal(other.Symbols, v.Symbols) })
			switch {
			case len(v.Symbols) == 0:
			case same < 0:
				all = append(all, v)
			default:
				// A dictionary may list what a rule also makes. It counts as the rule's work, at the lesser cost.
				v.Cost = min(v.Cost, all[same].Cost)
				if v.isChanged() && !all[same].isChanged() {
					all[same] = v
				}
				all[same].Cost = v.Cost
			}
		}
	}
	slices.SortStableFunc(all, byCost)
	for i := len(all) - 1; i >= 0; i-- {
		all[i].Cost -= all[0].Cost
	}
	return all
}

func byCost(a, b Variant) int { return cmp.Compare(a.Cost, b.Cost) }

func (v Variant) isChanged() bool {
	return slices.ContainsFunc(v.Sites, func(s Site) bool { return s.Applied })
}

// combinations applies the sites in each way in which none overlap. The first applies none.
func (r *Rules) combinations(sites []Site) []Variant {
	variants := []Variant{{Sites: sites}}
	for i, site := range sites {
		for _, v := range variants {
			if v.changes(site) {
				continue
			}
			v.Sites = slices.Clone(v.Sites)
			v.Sites[i].Applied = true
			v.Cost += r.Rules[site.Rule].Cost
			variants = append(variants, v)
		}
		slices.SortStableFunc(variants[1:], byCost)
		variants = variants[:min(len(variants), mostVariants)]
	}
	return variants
}

// spell fills in the variant's symbols from the dictionary's.
func (v *Variant) spell(symbols []string) {
	v.Symbols = slices.Clone(symbols)
	for i := range symbols {
		v.Sources = append(v.Sources, i)
	}
	for _, s := range slices.SortedFunc(slices.Values(v.Sites), func(a, b Site) int { return cmp.Or(b.From-a.From, b.To-a.To) }) {
		if s.Applied { // from the end, so that the places of the others stay
			v.Symbols = slices.Replace(v.Symbols, s.From, s.To, s.result...)
			v.Sources = slices.Replace(v.Sources, s.From, s.To, slices.Repeat([]int{^s.From}, len(s.result))...)
		}
	}
}

// ByLength applies the rules that go by length to the variant that was chosen for a word, whose
// phones last so many seconds. w gives its text and its neighbours. It returns the
// phones, with "" for one that is dropped, and the sites of all the rules.
func (r *Rules) ByLength(w Word, chosen Variant, seconds []float64) ([]string, []Site) {
	w.Symbols = chosen.Symbols
	symbols, sites := slices.Clone(chosen.Symbols), slices.Clone(chosen.Sites)
	for _, site := range r.sites(w, true) {
		rule, at := r.Rules[site.Rule], site.From
		isLast := len(site.result) == 0 && strings.Join(symbols, "") == symbols[at] // a word keeps one phone
		site.Applied = seconds[at] < rule.UnderSeconds && symbols[at] == w.Symbols[at] && !isLast
		if site.Applied {
			symbols[at] = strings.Join(site.result, "")
		}
		site.From = max(chosen.Sources[at], ^chosen.Sources[at])
		site.To = site.From + 1
		sites = append(sites, site)
	}
	return symbols, sites
}

// Describe gives "flap=1 t-deletion=0": a name for each place in a word where
// rules of that name could apply, and whether one did.
func (r *Rules) Describe(sites []Site) string {
	var places []Site
	for _, s := range sites {
		i := slices.IndexFunc(places, func(p Site) bool { return r.Rules[p.Rule].Name == r.Rules[s.Rule].Name && p.overlaps(s) })
		if i < 0 {
			places = append(places, s)
		} else if s.Applied {
			places[i].Applied = true
		}
	}
	return strings.Join(pronounce.Map(places, func(p Site) string {
		if p.Applied {
			return r.Rules[p.Rule].Name + "=1"
		}
		return r.Rules[p.Rule].Name + "=0"
	}), " ")
}
