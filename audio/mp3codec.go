package audio

import (
	"github.com/taualign/taualign/audio/internal/mp3"
	"github.com/taualign/taualign/internal/kernel"
)

// maxMP3Power is a mean square, 12 dB over full scale, that only a damaged frame reaches.
const maxMP3Power = 16

type mp3Codec struct{ decoder mp3.Decoder }

// decode gives the file's number of channels, whatever the frame's.
func (c *mp3Codec) decode(p *packet) bool {
	left, right, ok := c.decoder.Decode(p.data, p.reservoir, p.bandwidth)
	switch {
	case !ok || kernel.Dot(left, left)+kernel.Dot(right, right) > 2*maxMP3Power*float32(p.frames):
		c.decoder = mp3.Decoder{}
		clear(p.samples)
		return false
	case len(p.samples) == p.frames:
		kernel.Add(p.samples, left, right)
		kernel.Affine(p.samples, p.samples, 0.5, 0)
	default:
		kernel.Interleave(p.samples, left, right)
	}
	return true
}
