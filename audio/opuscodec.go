// Opus packets are decoded by audio/internal/celt for as long as it takes them, which
// at high bit rates is always. From the first that it declines, they go to
// github.com/pion/opus, which is complete but slower.

package audio

import (
	"io"
	"math"

	"github.com/pion/opus"

	"github.com/taualign/taualign/audio/internal/celt"
	"github.com/taualign/taualign/internal/kernel"
)

type opusCodec struct {
	rate, channels int

	fast *celt.Decoder
	// recent are the last packets that fast decoded, for library to settle on.
	recent       [][]byte
	recentFrames int
	library      *opus.Decoder // nil until it takes over
}

func (c *opusCodec) restart() { *c = opusCodec{rate: c.rate, channels: c.channels} }

func (c *opusCodec) decode(p *packet) bool {
	if p.opens {
		c.restart()
	}
	var err error
	if c.library != nil || !c.decodeFast(p) {
		err = guard(func() error { return c.decodeByLibrary(p) })
	}
	if p.gain != 1 {
		kernel.Affine(p.samples, p.samples, p.gain, 0)
	}
	if energy := float64(kernel.Dot(p.samples, p.samples)); err == nil && !math.IsNaN(energy) && !math.IsInf(energy, 0) {
		return true
	}
	clear(p.samples)
	if len(p.data) <= 2 { // it marks a pause in transmission
		return true
	}
	c.restart()
	return false
}

func (c *opusCodec) decodeFast(p *packet) bool {
	if c.fast == nil {
		if !celt.Holds(p.data) {
			return false
		}
		c.fast = celt.NewDecoder(c.rate, c.channels)
	}
	if !c.fast.Decode(p.samples, p.data, p.bandwidth) {
		return false
	}
	c.recent = append(c.recent, p.data)
	c.recentFrames += p.frames
	for float64(c.recentFrames-c.framesOf(c.recent[0])) >= settleSeconds*float64(c.rate) {
		c.recentFrames -= c.framesOf(c.recent[0])
		c.recent = c.recent[1:]
	}
	return true
}

func (c *opusCodec) framesOf(data []byte) int { return int(opusTicks(data)) * c.rate / opusTickRate }

func (c *opusCodec) decodeByLibrary(p *packet) error {
	if c.library == nil {
		c.library = new(opus.Decoder)
		if err := c.library.Init(c.rate, c.channels); err != nil {
			return err
		}
		var unheard []float32
		for _, data := range c.recent {
			unheard = resize(unheard, c.framesOf(data)*c.channels)
			if _, err := c.library.DecodeToFloat32(data, unheard); err != nil {
				return err
			}
		}
	}
	n, err := c.library.DecodeToFloat32(p.data, p.samples)
	if err == nil && n != p.frames {
		return io.ErrUnexpectedEOF
	}
	return err
}
