package recipe

import (
	"time"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/learn"
	"github.com/taualign/taualign/model"
)

// Settings steer Train. The zero value trains from scratch by direct loss.
type Settings struct {
	Method learn.Method
	Loss   alignment.LossKind
	// Tau is the loss's tolerance; 0 means 10 ms.
	Tau time.Duration
	// From, if not nil, is the model to start from. It is not changed.
	From *model.Model
	// Dictionary pronounces word transcripts, and is stored in the model. Without
	// one, that of From is used, or the English one.
	Dictionary *model.Dictionary
	// Input says whether the transcripts of unlabelled utterances are phones or words.
	Input corpus.Input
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

// Report says how training went.
type Report struct {
	// Skipped are the utterances that could not be used.
	Skipped []corpus.Problem
	// Notes are things that the user should know.
	Notes []string
	// Validation is nil if there was too little speech to hold any out.
	Validation *Validation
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
