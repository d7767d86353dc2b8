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

func (s *Server) serveAudio(w http.ResponseWriter, r *http.Request) error {
	f, start, end, err := s.windowOf(r)
	if err != nil {
		return err
	}
	stream, err := f.stream(start, end)
	if err != nil {
		return err
	}
	defer stream.Close()
	source := audio.Resample(stream, min(stream.Rate(), maxServedRate))
	const headerBytes = 44
	wav, block := make([]byte, headerBytes), make([]float32, 1<<14)
	for err == nil {
		var count int
		count, err = source.Read(block)
		for _, sample := range block[:count] {
			wav = binary.LittleEndian.AppendUint16(wav, uint16(int16(min(max(math.Round(float64(sample)*32768), -32768), 32767))))
		}
	}
	if err != io.EOF {
		return err
	}
	// audio.WriteWAV wants a file.
	size, rate := uint32(len(wav)), uint32(source.Rate())
	copy(wav, "RIFF....WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00........\x02\x00\x10\x00data")
	for at, value := range map[int]uint32{4: size - 8, 24: rate, 28: 2 * rate, 40: size - headerBytes} {
		binary.LittleEndian.PutUint32(wav[at:], value)
	}
	w.Header().Set("Content-Type", "audio/wav")
	w.Write(wav)
	return nil
}

func (s *Server) serveSpectrogram(w http.ResponseWriter, r *http.Request) error {
	f, start, end, err := s.windowOf(r)
	if err != nil {
		return err
	}
	width, topHz := number(r, "width", 1000), number(r, "top", 8000)
	if !(width >= 1 && width <= 4000 && topHz >= 100 && topHz <= maxServedRate/2) {
		return refusal{http.StatusBadRequest, "width is from 1 to 4000 pixels, and top from 100 to 24000 Hz"}
	}
	path, err := f.audioPath()
	if err != nil {
		return err
	}
	part := f.part(start, end, 0)
	sound, err := plot.ReadSound(path, plot.View{Start: part.Start, End: part.End, Channel: part.Channel, TopHz: topHz}, int(width))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/png")
	// On loopback, compressing takes longer than sending.
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	encoder.Encode(w, sound.Spectrogram())
	return nil
}
