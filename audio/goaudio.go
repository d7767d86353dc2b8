// The work that github.com/go-audio/wav does: writing clips, and decoding 8-
// and 32-bit integer WAV. It trusts a file's chunk sizes and misreads other
// codings, so it only ever sees a header of ours. The 16- and 24-bit samples
// that corpora come in take the faster loops of pcm.go.

package audio

import (
	"bytes"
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
	file, err := encodeWAV(c, 16)
	if err = cmp.Or(checkRate(c.Rate), err); err != nil {
		return fault.In(path, err)
	}
	return atomicfile.WriteBytes(path, file)
}

func encodeWAV(c *Clip, bits int) ([]byte, error) {
	file := &memoryFile{data: make([]byte, 0, 44+bits/8*len(c.Samples))}
	// The encoder sets aside a minute of audio at the rate it is made with.
	encoder := wav.NewEncoder(file, 1, bits, 1, tagPCM)
	encoder.SampleRate = c.Rate
	block := &goaudio.IntBuffer{Format: &goaudio.Format{NumChannels: 1, SampleRate: c.Rate}}
	fullScale := math.Ldexp(1, bits-1)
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

// libraryConverter returns a function that converts little-endian integer
// samples of the given size.
func libraryConverter(sampleBytes int) (func(dst []float32, raw []byte), error) {
	header, err := encodeWAV(&Clip{Rate: minRate}, 8*sampleBytes)
	if err != nil {
		return nil, err
	}
	input := bytes.NewReader(header)
	decoder := wav.NewDecoder(input)
	if err := decoder.FwdToPCM(); err != nil {
		return nil, err
	}
	decoder.PCMChunk.R = input // unbounded, and refilled for each block
	zero, scale := 0, float32(math.Ldexp(1, 1-8*sampleBytes))
	if sampleBytes == 1 {
		zero = 128
	}
	var block goaudio.IntBuffer
	return func(dst []float32, raw []byte) {
		input.Reset(raw)
		block.Data = resize(block.Data, len(dst))
		_, _ = decoder.PCMBuffer(&block) // whole samples, from memory: it cannot fall short
		for i, level := range block.Data {
			dst[i] = float32(level-zero) * scale
		}
	}, nil
}
