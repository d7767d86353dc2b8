package review

// Windows of audio and of the spectrogram.

import (
	"encoding/binary"
	"image/png"
	"io"
	"math"
	"net/http"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/app/plot"
)

// maxServedRate keeps all that can be heard.
const maxServedRate = 48000

func serveAudio(w http.ResponseWriter, _ *http.Request, f *file, start, end float64) error {
	stream, err := f.stream(start, end)
	if err != nil {
		return err
	}
	defer stream.Close()
	source := audio.Resample(stream, min(stream.Rate(), maxServedRate))
	const header = "RIFF....WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00........\x02\x00\x10\x00data...."
	wav, block := []byte(header), make([]float32, 1<<14)
	for count := 0; err == nil; {
		count, err = source.Read(block)
		for _, sample := range block[:count] {
			wav = binary.LittleEndian.AppendUint16(wav, uint16(int16(min(max(math.Round(float64(sample)*32768), -32768), 32767))))
		}
	}
	if err != io.EOF {
		return err
	}
	for at, value := range map[int]int{4: len(wav) - 8, 24: source.Rate(), 28: 2 * source.Rate(), 40: len(wav) - len(header)} {
		binary.LittleEndian.PutUint32(wav[at:], uint32(value))
	}
	w.Header().Set("Content-Type", "audio/wav")
	w.Write(wav)
	return nil
}

func serveSpectrogram(w http.ResponseWriter, r *http.Request, f *file, start, end float64) error {
	width, topHz := number(r, "width", 1000), number(r, "top", 8000)
	if !(width >= 1 && width <= 4000 && topHz >= 100 && topHz <= maxServedRate/2) {
		return refusal{http.StatusBadRequest, "width is from 1 to 4000 pixels, and top from 100 to 24000 Hz"}
	}
	sound, err := onAudio(f, start, end, func(path string, part audio.Options) (*plot.Sound, error) {
		return plot.ReadSound(path, plot.View{Start: part.Start, End: part.End, Channel: part.Channel, TopHz: topHz}, int(width))
	})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/png")
	// On loopback, compressing takes longer than sending.
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	encoder.Encode(w, sound.Spectrogram())
	return nil
}
