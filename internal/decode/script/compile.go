package script

// The second step: entries to a graph.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// Compile is Pronounce, and then adds the marks and finds the model's unit for each symbol.
func (c Compiler) Compile(text string, input annotation.Input) (*Script, error) {
	return c.compile(c.Pronounce(text, input))
}

// Offer is Compile for turns that are said one after another. It leaves to the
// search what the text cannot settle.
func (c Compiler) Offer(turns []annotation.Turn, input annotation.Input) (*Script, error) {
	c, err := c.withLanguages(turns)
	if err != nil {
		return nil, err
	}
	return c.compile(c.pronounce(turns, input, true))
}

func (c Compiler) compile(t Text, err error) (*Script, error) {
	if err != nil {
		return nil, err
	}
	if t.Transcript != nil {
		t.Entries = c.withMarks(t)
	}
	link := c.link
	if c.Rules != nil && t.Input == annotation.Words {
		link = c.linkAsSpoken
	}
	s, err := link(t)
	if err == nil && s.Spoken() == 0 {
		return nil, ErrNothingSaid
	}
	return s, err
}

// CompileExactly returns the script of some phones, with no silence but those among them.
func (c Compiler) CompileExactly(symbols []string) (*Script, error) {
	s, err := c.link(Text{Input: annotation.Phones, Entries: phoneEntries(symbols)})
	if err == nil {
		s.forbidPauses()
	}
	return s, err
}

func (c Compiler) link(t Text) (*Script, error) {
	s, link := newScript(c.phones, t), c.linkWords
	if t.Input == annotation.Phones {
		link = c.linkPhones
	}
	if err := link(s); err != nil {
		return nil, err
	}
	// Silence is optional, and free, at an edge where none is named.
	s.Entries[0].Pause = Pause{}
	if s.Quiet(0) {
		s.Entries[0].Pause = NoPause
	}
	if s.Quiet(len(s.Entries) - 1) {
		s.Graph.LastPauseCost = NoPause.Cost
	}
	for w, e := range s.Entries {
		s.Graph.Words[w].PauseCost = e.Pause.Cost
		if t.ShortestPause > 0 { // the engine closes longer ones last, so that no start moves
			s.Entries[w].Pause.Shortest = min(e.Pause.Shortest, t.ShortestPause)
		}
	}
	s.allowOmissions()
	return s, nil
}

// symbolSet is the symbols of a transcript or a dictionary. A notation belongs
// to a whole set: one pronunciation is too short to tell it by.
type symbolSet struct {
	notation phone.Notation
	pinyin   bool
	stops    stopPart
	phones   map[string]int // in the graph; -1 until it is first used
}

func (s *Script) newSymbolSet(symbols []string, n phone.Notation) symbolSet {
	set := symbolSet{notation: n, pinyin: phone.IsPinyin(symbols), phones: make(map[string]int, len(symbols))}
	for _, symbol := range symbols {
		set.phones[symbol] = -1
	}
	// In a set as fine as the model's, a stop without a closure really has none.
	isFine := func(symbol string) bool {
		english, ok := phone.English(symbol, n)
		return strings.EqualFold(symbol, "h#") || n == phone.ARPAbet && ok && english != phone.Plain(symbol, n)
	}
	if s.phones.Closures && !slices.ContainsFunc(symbols, isFine) {
		set.stops = wholeStop
	}
	return set
}

// typedSet returns the set of a text's or a tier's symbols, and those that are closures.
func (c Compiler) typedSet(s *Script, symbols []string) (set symbolSet, isClosure map[string]bool) {
	different := slices.Compact(slices.Sorted(slices.Values(symbols)))
	set, isClosure = s.newSymbolSet(different, c.notation(different)), map[string]bool{}
	for _, symbol := range different {
		if sound, _ := phone.Parse(symbol, set.notation); sound.Class == phone.Closure {
			isClosure[symbol] = true
		}
	}
	return set, isClosure
}

func (set symbolSet) has(symbol string) bool {
	_, ok := set.phones[symbol]
	return ok
}

// phoneIn is symbolPhone, looked up once for each symbol of a set.
func (s *Script) phoneIn(set symbolSet, symbol string) (int, error) {
	if index, known := set.phones[symbol]; known && index >= 0 {
		return index, nil
	}
	spelled, notation := symbol, set.notation
	if set.pinyin && !s.phones.Has(symbol, phone.Other) {
		spelled, notation = phone.FromPinyin(symbol), phone.IPA
	}
	index, err := s.symbolPhone(spelled, notation, set.stops)
	set.phones[symbol] = index
	return index, err
}

// symbolPhone returns the graph's phone for a symbol.
func (s *Script) symbolPhone(symbol string, n phone.Notation, part stopPart) (int, error) {
	unit, ok := unitFor(s.phones, symbol, n)
	switch {
	case ok && (symbol != UnknownSpeech || s.Input == annotation.Phones):
		s.Foreign = s.Foreign || n == phone.IPA && s.phones.Units[unit].Notation == phone.IPA
		return s.phoneOf(unit, part), nil
	case symbol == UnknownSpeech:
		return s.Graph.Noise, nil
	case looksPrinted(symbol):
		return 0, fmt.Errorf("%.40q is not one phone; %s", symbol, ipaLayout)
	}
	nearest := phone.Nearest(symbol, s.phones.Symbols, 3)
	return 0, fmt.Errorf("%.40q is not ARPAbet, IPA or one of the model's phones; the nearest are %s", symbol, strings.Join(nearest, ", "))
}

// unitFor is Unit, but has no stand-in among phones whose sounds are unknown.
func unitFor(v *inventory.Inventory, symbol string, n phone.Notation) (int, bool) {
	unit, ok := v.Unit(symbol, n)
	return unit, ok && (v.Sounds[unit].Class != phone.Unknown || v.Has(symbol, n))
}

// linkPhones joins a closure and its release in one entry, if the model has whole stops.
func (c Compiler) linkPhones(s *Script) error {
	set, isClosure := c.typedSet(s, pronounce.Map(s.Entries, func(e Entry) string { return e.Text }))
	if len(isClosure) > 0 {
		set.stops = asTrained
	}
	typed := s.Entries
	s.Entries = typed[:0]
	for i := 0; i < len(typed); i++ {
		e := typed[i]
		released := isClosure[e.Text] && i+1 < len(typed) && typed[i+1].Pause != wordPause && phone.Releases(e.Text, typed[i+1].Text)
		if released {
			typed[i+1].Pause = NoPause
		}
		lacked := isClosure[e.Text] && !c.phones.Closures && !c.phones.Has(e.Text, set.notation)
		if lacked && released {
			i++
			e.Text, e.Release = typed[i].Text, typed[i].Text
		}
		index, err := s.phoneIn(set, e.Text)
		if lacked && !released {
			index, err = s.symbolPhone(e.Text, set.notation, closureOnly)
		}
		if err != nil {
			return fmt.Errorf("phone %d of the transcript: %w", i+1, err)
		}
		s.Entries = append(s.Entries, e)
		s.Graph.Words = append(s.Graph.Words, alignment.Word{Pronunciations: [][]int{{index}}})
	}
	return nil
}

// symbolSets has one for each dictionary, and then one for the language's own phones.
func (c Compiler) symbolSets(s *Script) (sets []symbolSet) {
	for _, dictionary := range c.Dictionaries {
		symbols := slices.DeleteFunc(dictionary.Phones(), func(symbol string) bool { return symbol == UnknownSpeech })
		sets = append(sets, s.newSymbolSet(symbols, c.phones.Notation(symbols)))
	}
	if c.Language != nil {
		sets = append(sets, s.newSymbolSet(nil, phone.IPA))
	}
	return sets
}

// linkWords keeps one of the pronunciations that the model cannot tell apart.
func (c Compiler) linkWords(s *Script) error {
	byLanguage := map[string][]symbolSet{"": c.symbolSets(s)}
	for _, code := range slices.Sorted(maps.Keys(c.others)) {
		byLanguage[code] = c.others[code].symbolSets(s)
	}
	for i := range s.Entries {
		e := &s.Entries[i]
		sets, readings, foreign := byLanguage[e.Language], e.Readings, s.Foreign
		e.Readings = readings[:0]
		var w alignment.Word
		offered := e.Labels
		e.Labels = offered[:0]
		for n, symbols := range offered {
			phones, err := s.linkPronunciation(sets, symbols, c.IPA || e.Language != "")
			if err != nil {
				return fmt.Errorf("in the dictionary's entry for %q: %w", e.Text, err)
			}
			if !slices.ContainsFunc(w.Pronunciations, func(other []int) bool { return slices.Equal(other, phones) }) {
				w.Pronunciations = append(w.Pronunciations, phones)
				e.Labels = append(e.Labels, symbols)
				if readings != nil {
					e.Readings = append(e.Readings, readings[n])
				}
			}
		}
		if e.Language != "" && !e.Offer.Presumed() { // a translation must not change how the speech is timed
			s.Foreign = foreign
		}
		s.Graph.Words = append(s.Graph.Words, w)
	}
	return nil
}

// linkPronunciation returns the symbols' phones, and respells them in place if IPA is wanted.
func (s *Script) linkPronunciation(sets []symbolSet, symbols []string, toIPA bool) ([]int, error) {
	whole := slices.IndexFunc(sets, func(set symbolSet) bool {
		return !slices.ContainsFunc(symbols, func(symbol string) bool { return !set.has(symbol) })
	})
	phones := make([]int, len(symbols))
	for i, symbol := range symbols {
		from := whole
		if from < 0 { // a compound of words from several dictionaries
			from = slices.IndexFunc(sets, func(set symbolSet) bool { return set.has(symbol) })
		}
		if from < 0 {
			from = len(sets) - 1
		}
		index, err := s.phoneIn(sets[from], symbol)
		if err != nil {
			return nil, err
		}
		phones[i] = index
		if toIPA && sets[from].notation == phone.ARPAbet {
			symbols[i] = phone.ToIPA(symbol)
		}
	}
	return phones, nil
}

// LinkLabels returns a script without entries, and the phone in its graph for
// each label of a tier. A label that is no phone, such as a note, is noise.
func (c Compiler) LinkLabels(labels []string) (s *Script, phones []int) {
	s = newScript(c.phones, Text{Input: annotation.Phones})
	set, isClosure := c.typedSet(s, labels)
	for _, label := range labels {
		index, err := s.phoneIn(set, label)
		if isClosure[label] && !c.phones.Closures {
			index, err = s.symbolPhone(label, set.notation, closureOnly)
		}
		if err != nil {
			index, set.phones[label] = s.Graph.Noise, s.Graph.Noise
		}
		phones = append(phones, index)
	}
	return s, phones
}
