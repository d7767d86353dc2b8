package engine

// Text to a script: telling phones from words, and compiling either.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/lexicon"
	"github.com/taualign/taualign/internal/phone"
)

const (
	// wordMark parts words in a phone transcript.
	wordMark = "|"
	// UnknownSpeech is the phone of a word that has no pronunciation.
	UnknownSpeech = "spn"
)

var errNothingSaid = errors.New("the transcript has no words or phones; write what was said in it, outside any [], <> or {}")

// Lexicon returns the user's dictionaries over the model's.
func (m *Model) Lexicon(users ...*lexicon.Dictionary) *lexicon.Lexicon {
	own := m.Dictionary
	if own == nil {
		own = lexicon.English()
	}
	return lexicon.New(append(slices.Clone(users), own)...)
}

// compile turns text into a script. The transcript's own kind, if it has one, is t.Input.
func (m *Model) compile(text string, input corpus.Input, o Options) (s *script, err error) {
	if input == corpus.Auto {
		input = o.Input
	}
	sure := true
	if input == corpus.Auto {
		input, sure = GuessInput(text, m.Lexicon(o.Dictionaries...), m.countPhones)
	}
	if input == corpus.Phones {
		s, err = m.compilePhones(strings.Fields(text))
	} else {
		s, err = m.compileWords(text, o)
	}
	if err != nil {
		return nil, err
	}
	if s.spoken() == 0 {
		return nil, errNothingSaid
	}
	if !sure {
		s.warnings = append(s.warnings, annotation.Warning{
			Kind:    GuessedInput,
			Message: fmt.Sprintf("the transcript could be words or phones, and was read as %s; --input says which", s.noun()),
		})
	}
	return s, nil
}

func (m *Model) countPhones(symbols []string) (count int) {
	notation := m.transcriptNotation(symbols)
	for _, symbol := range symbols {
		if notation == phone.Other && !m.has(symbol, notation) && looksLikeWord(symbol) {
			continue
		}
		if _, ok := m.unitFor(symbol, notation); ok || symbol == wordMark || symbol == UnknownSpeech {
			count++
		}
	}
	return count
}

// looksLikeWord is true of numbers and of words in capitals, which X-SAMPA
// could also read, though far less likely.
func looksLikeWord(token string) bool {
	if _, ok := phone.Parse(token, phone.ARPAbet); ok {
		return false
	}
	return strings.Trim(token, "0123456789") == "" || len(token) > 1 && strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// transcriptNotation is Notation, but takes ARPAbet with a few slips for ARPAbet.
// Nearly any string can be read as X-SAMPA, which would hide them.
func (m *Model) transcriptNotation(symbols []string) phone.Notation {
	notation := m.Notation(symbols)
	if notation != phone.Other {
		return notation
	}
	vowels, slips, own := 0, 0, 0
	for _, symbol := range symbols {
		switch sound, ok := phone.Parse(symbol, phone.ARPAbet); {
		case symbol == wordMark || symbol == UnknownSpeech || phone.IsSilence(symbol):
		case m.has(symbol, phone.Other):
			own++
		case !ok:
			slips++
		case sound.Class == phone.Vowel:
			vowels++
		}
	}
	if own == 0 && vowels > 0 && slips <= vowels {
		return phone.ARPAbet
	}
	return notation
}

// unitFor is Unit, but has no stand-in among phones whose sounds are unknown.
func (m *Model) unitFor(symbol string, n phone.Notation) (int, bool) {
	unit, ok := m.Unit(symbol, n)
	return unit, ok && (m.inventory().sounds[unit].Class != phone.Unknown || m.has(symbol, n))
}

// GuessInput tells phones from words, by the shares of the opening tokens that
// countPhones accepts and that the lexicon has.
func GuessInput(text string, l *lexicon.Lexicon, countPhones func([]string) int) (input corpus.Input, sure bool) {
	const sample = 200
	var tokens []string
	for token := range strings.FieldsSeq(text) {
		if tokens = append(tokens, token); len(tokens) == sample {
			break
		}
	}
	phones, words := countPhones(tokens), 0
	if 4*phones < 3*len(tokens) {
		return corpus.Words, true
	}
	for _, token := range tokens {
		if l.Knows(token) {
			words++
		} else if phones == len(tokens) {
			return corpus.Phones, true
		}
	}
	switch {
	case phones == len(tokens) && len(tokens) < 3:
		return corpus.Words, false
	case phones == len(tokens):
		// A dictionary has letters and sounds such as "ah", but people seldom say a mixture.
		isLetter := func(token string) bool { return len(token) == 1 }
		letters := len(tokens) - len(slices.DeleteFunc(slices.Clone(tokens), isLetter))
		return corpus.Phones, 0 < letters && letters < len(tokens)
	case phones > words || len(tokens) >= 8:
		return corpus.Phones, true // with a slip, which deserves its error
	}
	return corpus.Words, true
}

// symbolPhone returns the graph's phone for a symbol.
func (s *script) symbolPhone(symbol string, n phone.Notation, p part) (int, error) {
	unit, ok := s.model.unitFor(symbol, n)
	switch {
	case ok:
		return s.phoneOf(unit, p), nil
	case symbol == UnknownSpeech:
		return s.graph.Noise, nil
	}
	if advice := spacingAdvice(symbol); advice != "" {
		return 0, fmt.Errorf("%.40q is not one phone; %s", symbol, advice)
	}
	nearest := phone.Nearest(symbol, s.model.inventory().symbols, 3)
	return 0, fmt.Errorf("%.40q is not ARPAbet, IPA or one of the model's phones; the nearest are %s", symbol, strings.Join(nearest, ", "))
}

const ipaLayout = "put a space between phones and | between words, with no brackets, slashes or dots"

// spacingAdvice recognises a piece of a transcription as linguists print it.
func spacingAdvice(symbol string) string {
	letters := 0
	for _, r := range symbol {
		if _, ok := phone.Parse(string(r), phone.IPA); ok {
			letters++
		}
	}
	if strings.Trim(symbol, "[]/{}.") != symbol || letters > 1 && hasIPALetter(symbol) {
		return ipaLayout
	}
	return ""
}

// hasIPALetter reports whether text has a letter or mark from Unicode's blocks for IPA.
func hasIPALetter(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return 'ɐ' <= r && r <= 'ʯ' || r == 'ˈ' || r == 'ː' })
}

func (m *Model) compilePhones(symbols []string) (*script, error) {
	// A transcript has few different symbols, and each is looked at once.
	closures := map[string]bool{}
	var different []string
	for _, symbol := range symbols {
		if _, seen := closures[symbol]; !seen {
			closures[symbol], different = false, append(different, symbol)
		}
	}
	s, notation := m.newScript(), m.transcriptNotation(different)
	stops := s.stopPart()
	for _, symbol := range different {
		sound, _ := phone.Parse(symbol, notation)
		if closures[symbol] = sound.Class == phone.Closure; closures[symbol] {
			stops = asTrained
		}
	}
	if m.finerThanEnglish(different, notation) {
		stops = asTrained
	}
	namesSilence, marksWords := slices.ContainsFunc(different, phone.IsSilence), slices.Contains(different, wordMark)
	type symbolPart struct {
		symbol string
		part   part
	}
	choices := map[symbolPart][][]int{}
	s.entries, s.graph.Words = make([]entry, 0, len(symbols)), make([]alignment.Word, 0, len(symbols))
	labels := make([][]string, len(symbols))
	for i, position := 0, 0; i < len(symbols); i++ {
		if symbols[i] == wordMark {
			continue
		}
		position++
		labels[i] = symbols[i : i+1]
		e, w := entry{labels: labels[i : i+1]}, alignment.Word{PauseCost: forbidden}
		switch {
		case namesSilence, i > 0 && closures[symbols[i-1]] && phone.Releases(symbols[i-1], symbols[i]):
		case !marksWords:
			w.PauseCost, e.shortestPause = plainPauseCost, shortestPlainPause
		case i > 0 && symbols[i-1] == wordMark:
			w.PauseCost, e.shortestPause = wordPauseCost, shortestWordPause
		}
		p := stops
		switch {
		case !closures[symbols[i]] || m.inventory().closures || m.has(symbols[i], notation):
		case i+1 < len(symbols) && phone.Releases(symbols[i], symbols[i+1]):
			i, position = i+1, position+1
			e.release = symbols[i]
		default:
			p = closureOnly
		}
		key := symbolPart{symbols[i], p}
		if choices[key] == nil {
			index, err := s.symbolPhone(symbols[i], notation, p)
			if err != nil {
				return nil, fmt.Errorf("phone %d of the transcript: %w", position, err)
			}
			choices[key] = [][]int{{index}}
		}
		e.text, w.Pronunciations = symbols[i], choices[key]
		s.add(e, w)
	}
	s.openEdges()
	return s, nil
}

// has reports whether a symbol is one of the model's own phones.
func (m *Model) has(symbol string, n phone.Notation) bool {
	_, own := m.inventory().bySpelling[Spell(symbol, n)]
	return own
}

// finerThanEnglish reports whether a transcript, for a model that has closures,
// is in that model's fine set, so that a stop without a closure really has none.
func (m *Model) finerThanEnglish(symbols []string, n phone.Notation) bool {
	return m.inventory().closures && slices.ContainsFunc(symbols, func(symbol string) bool {
		english, ok := phone.English(symbol, n)
		return strings.EqualFold(symbol, "h#") || n == phone.ARPAbet && ok && english != phone.Plain(symbol, n)
	})
}

// openEdges makes silence optional, and free, at an edge where none is named.
func (s *script) openEdges() {
	if len(s.entries) == 0 {
		return
	}
	s.graph.Words[0].PauseCost, s.entries[0].shortestPause = 0, 0
	if s.quiet(0) {
		s.graph.Words[0].PauseCost = forbidden
	}
	if s.quiet(len(s.entries) - 1) {
		s.graph.LastPauseCost = forbidden
	}
}

func (m *Model) compileWords(text string, o Options) (*script, error) {
	s := m.newScript()
	s.fromWords = true
	words := m.Lexicon(o.Dictionaries...).Words(text)
	dictionary := m.newPronouncer(s, o)
	var guessed, unsayable []string
	for _, word := range words {
		e := entry{text: word.Text, speaker: word.Speaker, guessed: word.Guessed, shortestPause: shortestWordPause}
		if word.Guessed {
			guessed = append(guessed, word.Text)
		}
		if len(word.Pronunciations) == 0 {
			unsayable = append(unsayable, word.Text)
			word.Pronunciations, e.guessed = [][]string{{UnknownSpeech}}, true
		}
		w := alignment.Word{PauseCost: wordPauseCost}
		for _, symbols := range word.Pronunciations {
			phones, labels, err := dictionary.pronounce(symbols)
			if err != nil {
				return nil, fmt.Errorf("in the dictionary's entry for %q: %w", word.Text, err)
			}
			if !slices.ContainsFunc(w.Pronunciations, func(other []int) bool { return slices.Equal(other, phones) }) {
				w.Pronunciations, e.labels = append(w.Pronunciations, phones), append(e.labels, labels)
			}
		}
		s.add(e, w)
	}
	remedy := "give their pronunciations with --dict"
	if slices.ContainsFunc(unsayable, hasIPALetter) {
		remedy = "if this is IPA, " + ipaLayout + "; otherwise " + remedy
	}
	switch unknown := slices.Concat(guessed, unsayable); {
	case o.Strict && len(unknown) > 0:
		return nil, fmt.Errorf("no dictionary has %s; %s", listWords(unknown), remedy)
	case 2*len(unsayable) > len(words):
		return nil, fmt.Errorf("%d of the %d words cannot be pronounced (%s); %s, or give phones", len(unsayable), len(words), listWords(unsayable), remedy)
	case len(unsayable) > 0:
		s.warnings = append(s.warnings, annotation.Warning{
			Kind: UnknownWords, Message: fmt.Sprintf("no pronunciation could be guessed for %s, so the times are rough; %s", listWords(unsayable), remedy),
		})
	}
	s.openEdges()
	return s, nil
}

// listWords quotes the first few different words.
func listWords(words []string) string {
	const most = 8
	var quoted []string
	for _, word := range words {
		if q := fmt.Sprintf("%.40q", word); !slices.Contains(quoted, q) {
			if len(quoted) == most {
				return strings.Join(quoted, ", ") + " and more"
			}
			quoted = append(quoted, q)
		}
	}
	return strings.Join(quoted, ", ")
}
