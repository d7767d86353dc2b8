package rules

// Matching a rule against a tape of symbols, which are letters or phones. It
// backtracks, which is why a context may repeat only a few of its elements.

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

// A tape is a word as letters or as phones.
type tape = []string

// An element is one item of a rule: a symbol, a set, the word's edge, or "=".
type element struct {
	members  []tape
	isSet    bool
	edge     bool
	same     bool // whatever the rule's target matched
	negated  bool // one symbol that starts no member, or the edge
	optional bool
	repeated bool
}

// A context is what must stand on both sides of a target, each read outwards.
type context struct{ before, after []element }

// A Rule is one line that has an arrow.
type Rule struct {
	// Name and Conditions stand before a colon and in round brackets, in a rule of running speech.
	Name, Conditions string
	Line             int // 0 if it was included

	target   []element
	results  [][]element
	contexts []context // any one will do
	once     bool      // apply at one place only, with a variant for each place
	backward bool      // go through the word from its end
}

// A match is where a rule's target was found, and which member of each set.
type match struct {
	start, end int
	members    []int
}

// matchAt finds the rule's target, in its context, at a place.
func (r *Rule) matchAt(t tape, start int) (match, bool) {
	return r.matchFrom(t, r.target, match{start: start, end: start})
}

func (r *Rule) matchFrom(t tape, rest []element, m match) (match, bool) {
	if len(rest) == 0 {
		return m, r.allows(t, m.start, m.end)
	}
	for i, member := range rest[0].members {
		if !hasAt(t, m.end, member) {
			continue
		}
		longer := match{m.start, m.end + len(member), m.members}
		if rest[0].isSet {
			longer.members = append(slices.Clip(m.members), i)
		}
		if found, ok := r.matchFrom(t, rest[1:], longer); ok {
			return found, true
		}
	}
	return match{}, false
}

func hasAt(t tape, at int, symbols tape) bool {
	return at >= 0 && at+len(symbols) <= len(t) && slices.EqualFunc(symbols, t[at:at+len(symbols)], fits)
}

// Some symbols of a rule stand for several phones: a built-in class, or a phone with any stress.
const (
	loose       = "\x00" // opens such a symbol
	stressMarks = "ˈˌ"
)

var builtInClasses = map[string][]phone.Class{
	"Vowel": {phone.Vowel}, "Stop": {phone.Stop}, "Affricate": {phone.Affricate}, "Fricative": {phone.Fricative}, "Nasal": {phone.Nasal},
	"Approximant": {phone.Lateral, phone.Rhotic, phone.Glide},
	"Consonant":   {phone.Stop, phone.Affricate, phone.Fricative, phone.Aspirate, phone.Nasal, phone.Flap, phone.Lateral, phone.Rhotic, phone.Glide},
}

func isBuiltInClass(symbol string) bool {
	return strings.HasPrefix(symbol, loose) && builtInClasses[symbol[1:]] != nil
}

// fits reports whether a rule's symbol stands for one of a word's.
func fits(pattern, symbol string) bool {
	return pattern == symbol || pattern != "" && pattern[0] == loose[0] && fitsLoosely(pattern[1:], symbol)
}

func fitsLoosely(name, symbol string) bool {
	if len(name) < len("Stop") || builtInClasses[name] == nil {
		return name == symbol || name == unstressed(symbol)
	}
	sound, _ := phone.Parse(symbol, phone.NotationOfWord([]string{symbol}))
	return slices.Contains(builtInClasses[name], sound.Class)
}

func unstressed(symbol string) string {
	if last := len(symbol) - 1; last > 0 && '0' <= symbol[last] && symbol[last] <= '2' {
		return symbol[:last]
	}
	return strings.TrimPrefix(strings.TrimPrefix(symbol, "ˈ"), "ˌ")
}

func (r *Rule) allows(t tape, start, end int) bool {
	for _, c := range r.contexts {
		left, right := walker{t, t[start:end], -1, r.Name != ""}, walker{t, t[start:end], 1, r.Name != ""}
		if right.matches(c.after, end) && left.matches(c.before, start) {
			return true
		}
	}
	return len(r.contexts) == 0
}

// A walker reads a tape away from a target, in one direction.
type walker struct {
	tape, target tape
	direction    int
	anyStress    bool // for =
}

func (w walker) matches(elements []element, at int) bool {
	if len(elements) == 0 {
		return true
	}
	e, rest := &elements[0], elements[1:]
	if e.optional && w.matches(rest, at) {
		return true
	}
	next := rest
	if e.repeated {
		next = elements
	}
	atEdge := w.direction < 0 && at == 0 || w.direction > 0 && at == len(w.tape)
	members := e.members
	if e.same {
		members = []tape{w.target}
		if w.anyStress && len(w.target) == 1 {
			members = []tape{{loose + unstressed(w.target[0])}}
		}
	}
	switch {
	case e.edge && !e.negated:
		return atEdge && w.matches(rest, at)
	case atEdge:
		return e.negated && !e.edge && w.matches(rest, at)
	case e.negated:
		return !slices.ContainsFunc(members, func(member tape) bool { return w.sees(member, at) }) &&
			w.matches(next, at+w.direction)
	}
	for _, member := range members {
		if w.sees(member, at) && w.matches(next, at+w.direction*len(member)) {
			return true
		}
	}
	return false
}

func (w walker) sees(member tape, at int) bool {
	if w.direction < 0 {
		at -= len(member)
	}
	return len(member) > 0 && hasAt(w.tape, at, member)
}

// write returns what one of a rule's results puts in place of a match. Its
// sets answer to the target's, in order.
func write(result []element, t tape, m match) tape {
	var written tape
	sets := 0
	for _, e := range result {
		switch {
		case e.same:
			written = append(written, t[m.start:m.end]...)
		case e.isSet:
			written = append(written, e.members[m.members[sets]]...)
			sets++
		default:
			written = append(written, e.members[0]...)
		}
	}
	return written
}
