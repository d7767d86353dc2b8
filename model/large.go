package model

import (
	"context"

	"github.com/taualign/taualign/internal/acoustic/whisper"
)

// Large is the name under which [Load] gives the model that also hears through
// the encoder of OpenAI's whisper-base. It is far slower than the [English] model,
// and better in noise and music. Its first alignment loads the [Encoder].
const Large = "large"

// Encoder says where to find the 82 MB of Whisper's weights that the [Large] model,
// and any trained from it, needs. Downloads obey HF_ENDPOINT and HF_HUB_OFFLINE.
type Encoder struct {
	// Folder holds what Fetch put there, or whisper-base's model.safetensors. If it is
	// empty, the one that TAUALIGN_WHISPER names is used, or else the user's cache.
	Folder string
	// Progress, if not nil, is told how many megabytes of a download have come.
	Progress func(done, total int)
}

// Fetch downloads the weights, unless a sound copy is there, and returns its path.
func (e Encoder) Fetch(ctx context.Context) (string, error) { return whisper.Source(e).Fetch(ctx) }

// Load reads the weights for every model of this process. It downloads them only if no folder is named and the cache lacks them.
func (e Encoder) Load(ctx context.Context) error {
	_, err := whisper.Source(e).Open(ctx)
	return err
}
