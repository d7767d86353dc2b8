package model

import (
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
)

// Options steer an alignment. The zero value is the command line's default.
type Options struct {
	// Input says whether transcripts are phones or words.
	Input annotation.Input
	// Language is that of transcripts of words: a BCP 47 code that [Languages]
	// lists, "und" for any script, the path of a file of rules, or "espeak:CODE".
	// If it is empty, it is the model's or else what fits the audio best: the one
	// that the transcript states, one that its text looks like, or English.
	Language string
	// Encoding is the WHATWG label, such as "windows-1250", of the transcript or
	// the language's rules, if they are neither UTF-8 nor say what they are in.
	Encoding string
	// Dictionaries are consulted in order, before the model's own.
	Dictionaries []*Dictionary
	// Strict refuses a word that no dictionary has, instead of guessing it.
	Strict bool
	// IPA spells the pronunciations of words in IPA instead of ARPAbet.
	IPA bool
	// AsSpoken lets the phones of words be dropped, flapped or reduced as they were
	// said, by the language's rules, and adds a [annotation.RuleTier].
	AsSpoken bool
	// Rules are added to the language's, and replace those of the same names. They imply AsSpoken.
	Rules *Rules
	// Trust says that the text is right: every word is placed, in order, as long as
	// it can fit the audio. Where it could not be found there is still a warning.
	Trust bool
	// Syllables adds a tier of them to an alignment of words.
	Syllables bool
	// Bursts adds a tier of the times at which stops are released.
	Bursts bool
	// Channel picks a channel of a file, counting from 1; 0 mixes them.
	Channel int
	// Jobs is how many cores one long recording may use; 0 means all.
	Jobs int
	// ShortestPause is the least silence, in seconds, that is returned as a pause
	// between words; a shorter one goes to the phones beside it. 0 means 50 ms, or
	// 250 ms between phones whose words are not marked. math.Inf(1) allows none.
	ShortestPause float64
}

func (o Options) forAligning() turns.Options {
	text := script.Options{Input: o.Input, Encoding: o.Encoding, Strict: o.Strict, Trust: o.Trust, IPA: o.IPA, ShortestPause: max(o.ShortestPause, 0)}
	for _, d := range o.Dictionaries {
		if d != nil {
			text.Dictionaries = append(text.Dictionaries, (*lexicon.Dictionary)(d))
		}
	}
	return turns.Options{Script: text, Engine: engine.Options{Trust: o.Trust, Bursts: o.Bursts, Jobs: o.Jobs}}
}

// Dictionary is a pronouncing dictionary. It is safe for concurrent use.
type Dictionary lexicon.Dictionary

// ReadDictionary reads a dictionary in CMU or Montreal Forced Aligner form.
// The encoding is as [Options.Encoding].
func ReadDictionary(path, encoding string) (*Dictionary, error) {
	d, err := lexicon.ReadDictionary(path, encoding)
	return (*Dictionary)(d), err
}
