package recipe

// The corpus's audio, decoded once to 16-bit samples on disk, so that memory
// does not grow with it.

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/kernel"
)

// longestRecording is the most seconds that training takes in one utterance.
const longestRecording = 2 * 3600

type store struct{ file *os.File }

// extent is a range of the store's samples.
type extent struct{ Offset, Length int }

func (e extent) seconds() float64 { return float64(e.Length) / features.Rate }

// between returns the part of e from one of its seconds to another.
func (e extent) between(start, end float64) extent {
	first := int(start * features.Rate)
	return extent{e.Offset + first, min(int(end*features.Rate), e.Length) - first}
}

// decoded is what became of one source's audio.
type decoded struct {
	Extent  extent
	Failure string
}

// fillStore decodes every source, unless the work folder has them already.
func (r *run) fillStore(ctx context.Context, sources []*source) (index []decoded, err error) {
	for _, s := range sources {
		r.key = r.key.with(s.Audio, s.Start, s.End, s.Channel)
		if info, err := os.Stat(s.Audio); err == nil {
			r.key = r.key.with(info.Size(), info.ModTime().UnixNano())
		}
	}
	if r.store.file, err = os.OpenFile(r.work.file(samplesFile), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return nil, err
	}
	if r.work.load(indexFile, r.key, &index) {
		end := 0
		for _, d := range index {
			end = max(end, d.Extent.Offset+d.Extent.Length)
		}
		if info, err := r.store.file.Stat(); err == nil && info.Size() >= int64(2*end) {
			return index, nil
		}
	}
	os.Remove(r.work.file(indexFile))
	index = make([]decoded, len(sources))
	var (
		mutex sync.Mutex
		end   int
	)
	err = r.each(ctx, "reading audio", len(sources), func(i int) error {
		raw, err := decode(sources[i])
		if err != nil {
			index[i].Failure = err.Error()
			return nil
		}
		mutex.Lock()
		index[i].Extent = extent{end, len(raw) / 2}
		end += len(raw) / 2
		mutex.Unlock()
		if _, err := r.store.file.WriteAt(raw, int64(2*index[i].Extent.Offset)); err != nil {
			return fmt.Errorf("cannot keep the decoded audio, which takes 115 MB an hour: %w", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return index, r.work.save(indexFile, r.key, index)
}

// decode returns a source's samples at full scale, as little-endian 16-bit.
func decode(s *source) ([]byte, error) {
	if info, err := audio.Probe(s.Audio); err == nil && s.End == 0 && info.Duration-s.Start > longestRecording {
		return nil, fmt.Errorf("training takes at most %d hours in one utterance; divide it, with a TextGrid of utterances", longestRecording/3600)
	}
	clip, err := audio.ReadFile(s.Audio, audio.Options{Rate: features.Rate, Channel: s.Channel, Start: s.Start, End: s.End, Jobs: 1})
	if err != nil {
		return nil, err
	}
	var peak float32
	for _, sample := range clip.Samples {
		if size := float32(math.Abs(float64(sample))); size > peak {
			peak = size
		}
	}
	if peak == 0 || len(clip.Samples) < features.Rate/20 {
		return nil, errors.New("the audio is silent, or shorter than 50 ms")
	}
	raw := make([]byte, 2*len(clip.Samples))
	for i, sample := range clip.Samples {
		binary.LittleEndian.PutUint16(raw[2*i:], uint16(int16(sample/peak*math.MaxInt16)))
	}
	return raw, nil
}

var rawPool = sync.Pool{New: func() any { return new([]byte) }}

// read sets dst to e's samples from one on; those outside e are zero.
func (s store) read(dst []float32, e extent, from int) error {
	clear(dst)
	first, last := max(from, 0), min(from+len(dst), e.Length)
	if first >= last {
		return nil
	}
	buffer := rawPool.Get().(*[]byte)
	defer rawPool.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], 2*(last-first))[:2*(last-first)]
	raw := *buffer
	if _, err := s.file.ReadAt(raw, int64(2*(e.Offset+first))); err != nil {
		return fmt.Errorf("cannot read the decoded audio back: %w", err)
	}
	kernel.Widen(dst[first-from:last-from], raw)
	return nil
}

func (s store) samples(e extent) ([]float32, error) {
	samples := make([]float32, e.Length)
	return samples, s.read(samples, e, 0)
}
