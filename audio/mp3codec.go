package audio

import (
	"bytes"
	"encoding/binary"
	"io"

	mp3 "github.com/hajimehoshi/go-mp3"
)

// An mp3Codec feeds the library one frame at a time.
type mp3Codec struct {
	format   mp3Header // of the file's first frame
	channels int
	library  *mp3.Decoder // nil until needed, and after it fails
	input    bytes.Buffer
	raw      []byte
}

func (c *mp3Codec) decode(p *packet) bool {
	if guard(func() error { return c.expand(p) }) != nil {
		c.library = nil
		clear(p.samples)
	}
	return c.library != nil
}

func (c *mp3Codec) expand(p *packet) error {
	c.raw = resize(c.raw, 4*p.frames) // always 16-bit stereo
	if c.library == nil {
		if err := c.restart(p.reservoir); err != nil {
			return err
		}
	}
	c.input.Reset()
	c.input.Write(p.data)
	if _, err := io.ReadFull(c.library, c.raw); err != nil {
		return err
	}
	step := 2 / c.channels
	for i := range p.samples {
		p.samples[i] = float32(int16At(c.raw, i*step)) / (1 << 15)
	}
	return nil
}

// restart makes a decoder and hands it the reservoir, at the end of a silent
// frame of the highest bit rate.
func (c *mp3Codec) restart(reservoir []byte) (err error) {
	const bitRate, highest, padded, noChecksum, emphasis = 15 << 12, 14 << 12, 1 << 9, 1 << 16, 3
	h := c.format&^(bitRate|padded|emphasis) | highest | noChecksum
	silent := make([]byte, h.size())
	binary.BigEndian.PutUint32(silent, uint32(h))
	copy(silent[len(silent)-len(reservoir):], reservoir)
	c.input.Reset()
	c.input.Write(silent)
	if c.library, err = mp3.NewDecoder(&c.input); err == nil {
		_, err = io.ReadFull(c.library, c.raw)
	}
	return err
}
