package recipe

import (
	"errors"
	"fmt"
	"time"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
)

// Name is that of a recipe.
type Name string

const (
	// Neural is a two-rate network with boundary detectors, every 5 ms.
	Neural Name = "neural"
	// Paper is the aligner of Keshet and others (2007): a frame classifier on
	// MFCCs every 10 ms, seven features, and the best path.
	Paper Name = "paper"
)

// ParseName returns the recipe with this name.
func ParseName(name string) (Name, error) {
	if n := Name(name); n == Neural || n == Paper {
		return n, nil
	}
	return "", fmt.Errorf("there is no recipe named %q: use %s or %s", name, Neural, Paper)
}

// Settings steer Train. The zero value trains from scratch by direct loss.
type Settings struct {
	// Recipe, if empty, is that of From, or else Neural.
	Recipe Name
	// Method learns the weights. Probit and random MAP start from direct loss's result.
	Method learn.Method
	Loss   alignment.LossKind
	// Prior is L2 or L1. Only hinge, ramp, probit and random MAP have one.
	Prior learn.Prior
	// Tau is the loss's tolerance; 0 means 10 ms.
	Tau time.Duration
	// From, if not nil, is the model to start from. It is not changed.
	From *model.Model
	// WeightsOnly keeps From's network and phones as they are, and learns the
	// weights and the calibration again, from the times of phones or of words.
	WeightsOnly bool
	// JudgeOnly keeps all of From but its judge, which gives the confidences, fits and
	// warnings. It takes ten minutes or more of transcribed speech that From has not heard.
	JudgeOnly bool
	// AddEncoder gives From's network Whisper's encoder as one more input, and trains it
	// again. That is how [model.Large] is made, and it takes hours of speech.
	AddEncoder bool
	// Bound sets some utterances with timed phones aside, trains without them,
	// and reports a Certificate on them.
	Bound bool
	// Language is that of word transcripts, as in [model.Options], where a
	// manifest's row names no other. The model keeps it, and any file of rules.
	Language string
	// Encoding is that of a file of rules, as in [model.Options].
	Encoding string
	// Dictionary pronounces word transcripts, and is stored in the model. Without
	// one, that of From is used, or the English one.
	Dictionary *model.Dictionary
	// Input says whether the transcripts of unlabelled utterances are phones or words.
	Input annotation.Input
	// Noise names recordings without speech, an hour at most. With them the network
	// also learns speech under noise, music and babble, quiet turns and far voices.
	Noise []string
	// MostPhones, if not 0, stops giving IPA symbols units of their own at so many
	// in all. The rest are trained as the nearest that it keeps.
	MostPhones int
	// Effort multiplies the network's training time, which otherwise follows
	// the size of the corpus; 0 means 1.
	Effort float64
	Seed   uint64
	// Jobs is the number of cores to use; 0 means all.
	Jobs int
	// WorkDir is a folder for decoded audio, labels and checkpoints. A run that
	// was stopped resumes from it, and one that ends removes what it put there.
	// If it is empty, a temporary folder is used.
	WorkDir string
	// Progress, if not nil, is told of each stage's advance, one call at a time.
	Progress func(stage string, done, total int)
}

// ErrPoorFit is the reason for skipping an utterance that could be read, but
// not labelled with confidence. Most large corpora have a few.
var ErrPoorFit = errors.New("its transcript fits the audio poorly; check that the two belong together")

// Report says how training went.
type Report struct {
	// Skipped are the utterances that could not be used.
	Skipped []corpus.Problem
	// Notes are things that the user should know.
	Notes []string
	// Validation is nil if there was too little speech to hold any out.
	Validation *Validation
	// Certificate is nil unless Settings.Bound asked for it.
	Certificate *Certificate
}

// Certificate bounds the share of an utterance's boundaries that the randomised
// aligner puts more than 20 ms off, on average. That aligner holds to a phone
// transcript, draws weights around the model's for each utterance, and returns
// their best path. The bounds take the utterances to be independent, which
// those of one speaker are not.
type Certificate struct {
	learn.Certificate
	// Posterior is what the weights are drawn from.
	Posterior learn.Posterior
	Speakers  []string
	// UnseenSpeakers is false if there were too few speakers to set some aside whole.
	UnseenSpeakers bool
}

// Validation is the accuracy on speech that neither the network nor the weights had seen.
type Validation struct {
	Speakers               []string
	Utterances, Boundaries int
	// UnseenSpeakers is false if there were too few speakers to hold some out whole.
	UnseenSpeakers bool
	// ModelLabelled says that the reference was itself made from text alone.
	ModelLabelled bool
	// Before is with the frame scores alone, and After with the learnt weights.
	Before, After Accuracy
}

// Accuracy is the per cent of boundaries within 10, 20, 30 and 40 ms.
type Accuracy [4]float64
