package corpus

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/annotation"
)

// Corpus is what [Scan] found.
type Corpus struct {
	Utterances []Utterance // sorted by ID
	Problems   []Problem   // sorted by Path
	Dictionary string      // the path of the corpus's own pronouncing dictionary, or ""
}

// Problem is an input that could not be made an utterance.
type Problem struct {
	Path string
	Err  error // the cause and the remedy; it does not repeat Path
}

// A [Problem]'s Err wraps one of these if its file only lacks a partner.
var (
	ErrNoTranscript = errors.New("it has no transcript")
	ErrNoAudio      = errors.New("it has no audio")
)

// Options steers [Scan].
type Options struct {
	Input   annotation.Input // narrows the choice of transcript
	Exclude []string         // paths of folders not to enter, such as the one for output
	// SpeechTiers is given to each utterance, and makes a file with tiers the first choice of transcript.
	SpeechTiers string
	// Encoding is that of [annotation.Options], for manifests and for each utterance.
	Encoding string
	// Prefer lists endings in lower case, such as ".srt", whose files come before all other transcripts.
	Prefer []string
	// IsOutput, if not nil, tells a file that was aligned from another beside it,
	// so that a.TextGrid does not take the place of the a.eaf that it came from.
	IsOutput func(path string) bool
}

// Utterance is a recording, or a stretch of one, with a transcript.
type Utterance struct {
	// ID is a relative, slash-separated path without an extension. It stays
	// inside any folder it is joined to, and is unique in its corpus even on a
	// file system that ignores letter case.
	ID             string
	Speaker        string
	Audio          string  // the recording's path
	Start, End     float64 // seconds; an End of 0 is the end of the recording
	Channel        int     // from 1; 0 means all
	TranscriptFile string  // "" if the transcript is Text
	Text           string  // from a manifest
	Language       string  // as a manifest names it, or ""
	// SpeechTiers names the tiers of the transcript that hold speech, with commas
	// between them, or is "" to go by the file. A * in a name stands for any text.
	SpeechTiers string
	// Encoding is that of [annotation.Options].
	Encoding string

	listed   *listing
	rival    string // a .lab file that was passed over for a .txt
	inCorpus bool
}

// listing is an utterance's part of an MLF, CTM or STM for a whole folder, kept so
// that the file is parsed once.
type listing struct {
	path   string
	labels *annotation.Annotation
}

// InShard reports whether u belongs to shard index of count, where index runs
// from 0 to count-1. That depends on the ID alone, so it is the same on every
// machine and does not change when other files come or go.
func (u Utterance) InShard(index, count int) bool {
	sum := sha256.Sum256([]byte(norm.NFC.String(u.ID)))
	return count > 0 && int(binary.BigEndian.Uint64(sum[:])%uint64(count)) == index
}

func (u Utterance) isSegment() bool { return u.Start != 0 || u.End != 0 }
