package annotation

// The one document: what was typed, and where each part of it was said.

import (
	"fmt"
	"slices"
	"strings"
)

// The levels of an alignment, which are also the names of their tiers. Where
// each speaker has tiers of their own, these are named "NAME - words" and so on.
const (
	WordTier     = "words"
	SyllableTier = "syllables"
	PhoneTier    = "phones"
	BurstTier    = "bursts"
	// RuleTier says which rules of running speech could apply to a word, and which did: "flap=1 t-deletion=0".
	RuleTier = "rules"
)

// The levels in [Annotation.TextTiers].
const (
	SentenceTier = "sentences"
	LineTier     = "lines"
	MarkTier     = "marks"
)

const speakerSeparator = " - "

// Annotation is the document of one recording. A reader fills in what a file
// has: text or turns, tiers, or both. Aligning returns it with the tiers of
// words and phones added. It is plain data, without pointers between its parts.
type Annotation struct {
	// Text is the transcript as typed: running text, or phones with spaces
	// between them. A reader that gives Turns leaves it empty, and aligning sets
	// it to [Annotation.WholeText].
	Text string
	// Offset is the byte of a longer text at which Text starts, in the result for an [Excerpt].
	Offset int
	// Turns are the text by speaker, and by time if the file has times.
	Turns []Turn
	// Input is what the file says that the text consists of, or what it was read as.
	Input Input
	// Language is the one that the file states or, in a result, the BCP 47 code
	// of the one that the words were read in.
	Language string
	// LanguageGuessed says that nobody named a result's language, and the text and the audio chose it.
	LanguageGuessed bool

	Start      float64 // where a TextGrid's time begins, nearly always 0
	Duration   float64 // the time at which the recording ends
	Confidence float64
	// Match is the share of the text's words that are believed to be this recording's.
	Match float64
	// LanguageMatch is the probability that they are, and are read in their own language. It compares
	// readings of one recording, is low for a language that the model has never heard, and is not stored.
	LanguageMatch float64
	// Tiers are the user's own, and each speaker's words, syllables, phones and bursts.
	Tiers []Tier
	// TextTiers give a transcript of words back as it was typed: a tier each of
	// sentences, lines and marks, for all speakers and in the order of the text.
	TextTiers []Tier
	Warnings  []Warning
}

// Turn is what one speaker says. If any turn of a document has an End, each is
// aligned within its own times; otherwise they are said one after another.
type Turn struct {
	Speaker, Text string
	Start, End    float64 // seconds
	Channel       int     // from 1; 0 if the file does not say
	Language      string  // if it differs from the document's
	Tier          string  // the name of the tier that it came from, if any
	// Tokens are those of which the format says more than their text does, in order.
	Tokens []Token
}

// Token is a stretch of a turn's text.
type Token struct {
	From, To int // bytes
	Kind     TokenKind
	Language string // if it differs from the turn's
}

// TokenKind is what a format knows of a [Token].
type TokenKind uint8

const (
	// Speech is read as any other text is.
	Speech TokenKind = iota
	// Optional may not have been said, and the audio decides.
	Optional
	// Markup is neither said nor given back, and may stand inside a word.
	Markup
)

// Interval is a labelled stretch of time, or a point.
type Interval struct {
	Label      string
	Start, End float64 // seconds; equal for a point
	Speaker    string
	Place

	// Text is a word with its punctuation, a line with its speaker's label, or
	// the character of a syllable, as typed.
	Text string
	// From and To are the bytes of [Annotation.Text] that hold a word with its
	// punctuation, a mark, a sentence or a line. Both are 0 if that is not known.
	From, To int
	// Said is what the label stands for, where that differs: the words that the
	// audio chose for a number or an abbreviation, or the phone under a user's own label.
	Said string
	// Language is that of a word that is not in the document's.
	Language string
	// Tone and Stress are a syllable's, as the dictionary gives them.
	Tone   string
	Stress Stress

	Guessed bool // the word's pronunciation was in no dictionary
	Skipped bool // the word was not found in the audio, and has no length
	// Pinned says that a person placed the start, and Typed that they gave the label.
	Pinned, Typed bool

	// Confidence, from 0 to 1, is that of a phone's start, or of both edges of a
	// word. EndConfidence is that of a phone's end. They are 0 where not known.
	Confidence, EndConfidence float64
	// Fit is the probability that this word or phone is what was said. It is 0
	// throughout a tier whose source gives none.
	Fit float64
	// Heard is the phone that fits best where this one fits poorly.
	Heard string
}

// Place has the numbers of the turn, line, sentence, word and syllable that an
// interval is, or is part of. They count from 1, and 0 is none: a phone's word
// is a.Words()[phone.Word-1], and has the same Word. After an edit the numbers
// still tell what belongs together, and [Annotation.Link] makes them count again.
type Place struct{ Turn, Line, Sentence, Word, Syllable int }

// Stress is that of a syllable.
type Stress uint8

// The stresses. Less 1, they are the digits of ARPAbet.
const (
	UnknownStress Stress = iota
	Unstressed
	PrimaryStress
	SecondaryStress
)

// Tier is a named row of intervals or points, in order of time.
type Tier struct {
	Name      string
	Points    bool
	Intervals []Interval
	// Level is [WordTier] or another, or "" for a tier of the user's own; and
	// Speaker is whose it is. [Annotation.Link] takes both from the name if need be.
	Level, Speaker string
	// Parent names the tier that this one annotates, as a translation does in ELAN.
	Parent string
	// Coded says that its labels are chosen from a list, an ELAN file's controlled vocabulary.
	Coded bool

	eaf *eafTier // where it was read from, if that was an ELAN file
}

// NewTier returns an empty tier of a level, named after its speaker unless that is "".
func NewTier(level, speaker string) Tier {
	tier := Tier{Name: level, Level: level, Speaker: speaker, Points: level == BurstTier}
	if speaker != "" {
		tier.Name = speaker + speakerSeparator + level
	}
	return tier
}

// Input says what a transcript consists of.
type Input uint8

// The kinds of input.
const (
	Auto Input = iota // either: the content decides
	Phones
	Words
)

var inputNames = []string{Auto: "auto", Phones: "phones", Words: "words"}

// ParseInput returns the Input named "auto", "phones" or "words".
func ParseInput(name string) (Input, error) {
	if at := slices.Index(inputNames, strings.ToLower(name)); at >= 0 {
		return Input(at), nil
	}
	return Auto, fmt.Errorf("there is no input %q; choose auto, phones or words", name)
}

// String returns the name that [ParseInput] takes.
func (i Input) String() string { return inputNames[min(i, Words)] }

// Timed reports whether the document has turns with times.
func (a *Annotation) Timed() bool {
	return slices.ContainsFunc(a.Turns, func(t Turn) bool { return t.End != 0 })
}

// WholeText returns the turns' texts with a line break between each two, or Text if there are no turns.
func (a *Annotation) WholeText() string {
	if len(a.Turns) == 0 {
		return a.Text
	}
	texts := make([]string, len(a.Turns))
	for i, turn := range a.Turns {
		texts[i] = turn.Text
	}
	return strings.Join(texts, "\n")
}

// Clone returns a copy whose tiers, intervals and warnings may be changed.
func (a *Annotation) Clone() *Annotation {
	clone := *a
	clone.Turns, clone.Warnings = slices.Clone(a.Turns), slices.Clone(a.Warnings)
	for _, tiers := range []*[]Tier{&clone.Tiers, &clone.TextTiers} {
		*tiers = slices.Clone(*tiers)
		for i, tier := range *tiers {
			(*tiers)[i].Intervals = slices.Clone(tier.Intervals)
		}
	}
	return &clone
}
