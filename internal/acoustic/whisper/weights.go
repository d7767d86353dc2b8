package whisper

// The encoder's weights are the end of the hub's model.safetensors: floats, tensor
// after tensor in the order of their names. The checksum vouches for that layout.

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"os"
	"slices"

	"github.com/taualign/taualign/internal/kernel"
)

// release is a revision of the hub's file, and its last bytes.
type release struct {
	revision        string
	fileSize, bytes int64
	sha256          string
}

var pinned = release{
	"e37978b90ca9030d5170a5c07aadb050351a65bb", 290403936, 82362368,
	"8b102503cb59a289da2992a8dad50eac9b648f5ce2558aafead2f99747845ce7",
}

var errDamaged = errors.New("it is cut short or damaged, or is not of whisper-base")

// check passes the weights that end a file through use, and then says whether they were the right ones.
func (r release) check(path string, use func(io.Reader)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(-r.bytes, io.SeekEnd); err != nil {
		return errDamaged
	}
	hash := sha256.New()
	use(io.TeeReader(file, hash))
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != r.sha256 {
		return errDamaged
	}
	return nil
}

type tensors struct {
	io.Reader
	raw    []byte
	values []float32
}

// next returns so many floats, until the next call. A failure to read shows in the checksum.
func (t *tensors) next(count int) []float32 {
	t.raw = slices.Grow(t.raw[:0], 4*count)[:4*count]
	io.ReadFull(t, t.raw)
	values, raw := sized(&t.values, count), t.raw
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4]))
	}
	return values
}

func (t *tensors) norm() norm {
	return norm{slices.Clone(t.next(channels)), slices.Clone(t.next(channels))}
}

// layer reads a bias, and then each output's weights, which are stored tap by tap within each input.
func (t *tensors) layer(p kernel.Precision, outputs, inputs, taps int) *kernel.Layer {
	return t.weights(p, slices.Clone(t.next(outputs)), inputs, taps)
}

func (t *tensors) weights(p kernel.Precision, bias []float32, inputs, taps int) *kernel.Layer {
	return kernel.NewLayer(p, taps*inputs, bias, func(dst []float32, _ int) {
		stored := t.next(len(dst))
		copy(dst, stored)
		for i := 0; taps > 1 && i < len(dst); i++ {
			dst[i%taps*inputs+i/taps] = stored[i]
		}
	})
}

func read(r io.Reader, p kernel.Precision) *Encoder {
	const storedPositions = 1500
	t, e := &tensors{Reader: r}, &Encoder{transform: newTransform(), filters: newFilters()}
	e.conv1, e.conv2 = t.layer(kernel.Floats, channels, bands, 3), t.layer(p, channels, channels, 3)
	e.positions = slices.Clone(t.next(storedPositions * channels)[:WindowFrames*channels])
	t.norm() // the last layer's, whose gain and bias our own weights make needless
	for i := range e.blocks {
		b := &e.blocks[i]
		b.widen, b.feed, b.feedNorm = t.layer(p, hiddenWidth, channels, 1), t.layer(p, channels, hiddenWidth, 1), t.norm()
		b.key, b.mix = t.weights(p, make([]float32, channels), channels, 1), t.layer(p, channels, channels, 1)
		b.query, b.value, b.attentionNorm = t.layer(p, channels, channels, 1), t.layer(p, channels, channels, 1), t.norm()
	}
	return e
}
