package engine

import (
	"sync"

	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/script"
)

// Model is a model file's contents, ready to align. Its phones' spellings must
// not change, nor its network once it has aligned something.
type Model struct {
	modelfile.Contents
	FrontEnd acoustic.FrontEnd
	Phones   *inventory.Inventory
	// boosts, added to the network's log posteriors, give likelihoods. shares are of the frames of speech.
	boosts, shares []float32
	// Frozen returns the network as aligning runs it.
	Frozen func() *acoustic.Frozen
	// Better, if set, names a model for warnings to recommend where the audio is hard.
	Better string
}

// New prepares a model.
func New(c modelfile.Contents) *Model {
	phones := inventory.New(c.Units, c.Network.Shape.States, c.Recipe != modelfile.Paper)
	m := &Model{
		Contents: c, FrontEnd: c.Recipe.FrontEnd(), Frozen: sync.OnceValue(c.Network.Freeze),
		Phones: phones,
	}
	m.setPriors()
	return m
}

// Compiler returns the compiler for the model's phones, with its dictionary behind the user's.
func (m *Model) Compiler(o script.Options) script.Compiler {
	return script.NewCompiler(m.Phones, m.Dictionary, o)
}

// Aligner runs a model's two passes over one script.
type Aligner struct {
	*script.Script
	Model *Model
}
