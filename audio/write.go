// Writing clips, by github.com/go-audio/wav. It trusts a file's chunk sizes and
// misreads several codings, so it reads nothing.

package audio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	goaudio "github.com/go-audio/audio"
	"github.com/go-audio/wav"

	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
)

// WriteWAV saves a clip as 16-bit PCM, replacing path atomically. Samples
// beyond full scale are clipped.
func WriteWAV(path string, c *Clip) error {
	if int64(len(c.Samples)) > math.MaxUint32/2-64 {
		return fault.In(path, errors.New("a WAV file holds at most 4 GB; split the clip"))
	}
	file, err := encodeWAV(c)
	if err = cmp.Or(checkRate(c.Rate), err); err != nil {
		return fault.In(path, err)
	}
	return atomicfile.WriteBytes(path, file)
}

func encodeWAV(c *Clip) ([]byte, error) {
	const bits, fullScale = 16, 1 << 15
	file := &memoryFile{data: make([]byte, 0, 44+bits/8*len(c.Samples))}
	// The encoder sets aside a minute of audio at the rate it is made with.
	encoder := wav.NewEncoder(file, 1, bits, 1, tagPCM)
	encoder.SampleRate = c.Rate
	block := &goaudio.IntBuffer{Format: &goaudio.Format{NumChannels: 1, SampleRate: c.Rate}}
	for rest, first := c.Samples, true; first || len(rest) > 0; rest, first = rest[len(block.Data):], false {
		block.Data = resize(block.Data, min(len(rest), 4096))
		for i := range block.Data {
			level := math.Round(float64(rest[i]) * fullScale)
			if math.IsNaN(level) {
				level = 0
			}
			block.Data[i] = int(min(max(level, -fullScale), fullScale-1))
		}
		if err := encoder.Write(block); err != nil {
			return nil, err
		}
	}
	err := encoder.Close()
	return file.data, err
}

// A memoryFile lets the encoder go back to fill in the sizes.
type memoryFile struct {
	data []byte
	at   int
}

func (f *memoryFile) Write(p []byte) (int, error) {
	f.data = append(f.data, p[copy(f.data[f.at:], p):]...)
	f.at += len(p)
	return len(p), nil
}

func (f *memoryFile) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += int64(f.at)
	case io.SeekEnd:
		offset += int64(len(f.data))
	}
	if offset < 0 || offset > int64(len(f.data)) {
		return 0, fmt.Errorf("offset %d is outside the file", offset)
	}
	f.at = int(offset)
	return offset, nil
}
