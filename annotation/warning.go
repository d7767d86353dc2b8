package annotation

// Warning marks a stretch of an alignment that should not be trusted.
type Warning struct {
	Kind    string  `json:"kind"`
	Message string  `json:"message"`
	Start   float64 `json:"start"`
	End     float64 `json:"end"`
}

// The kinds of [Warning].
const (
	Mismatch        = "mismatch"         // the transcript seems to belong to another recording
	Untranscribed   = "untranscribed"    // speech that the transcript lacks was stepped over
	Unspoken        = "unspoken"         // text that the audio lacks was skipped
	Excerpt         = "excerpt"          // the recording reads one passage of the text, and only that is in the result
	WrongWord       = "wrong-word"       // a word is plainly not what was said
	UnmarkedPause   = "unmarked-pause"   // a long pause falls where a phone transcript allows none
	UnknownWords    = "unknown-words"    // some words could not even be guessed
	GuessedInput    = "guessed-input"    // the transcript could be words or phones
	RivalTranscript = "rival-transcript" // a .txt was used, and the .lab beside it has other words
	WrongLanguage   = "wrong-language"   // another language fits far better than the one that was asked for
	NotEnglish      = "not-english"      // it was read as English for want of a better, and plainly is not
	HardAudio       = "hard-audio"       // noise, music or echo make many of the times inexact
	NarrowBand      = "narrow-band"      // the audio lacks the high frequencies that exact times need
	AudioFault      = "audio"            // the file is cut short or damaged, and what is there was used
	Overlap         = "overlap"          // two speakers talk at once on one channel
	FailedUtterance = "failed-utterance" // one timed turn could not be aligned
)
