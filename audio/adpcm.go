// IMA and Microsoft ADPCM in WAV: four bits a sample, in blocks that each
// restart the predictor.

package audio

import (
	"encoding/binary"
	"io"
)

type adpcmDecoder struct {
	blockReader
	payload
	ima          bool
	coefficients [][2]int // Microsoft's predictors
	frame        int64
	block        []float32
}

func startADPCM(t *track, s *source, h *wavHeader) error {
	d := &adpcmDecoder{payload: payload{s, t, h.blockBytes, h.dataBytes}, ima: h.tag == tagIMAADPCM}
	for rest := h.extension[min(4, len(h.extension)):]; len(rest) >= 4; rest = rest[4:] {
		d.coefficients = append(d.coefficients, [2]int{int16At(rest, 0), int16At(rest, 1)})
	}
	if len(d.coefficients) == 0 {
		d.coefficients = [][2]int{{256, 0}, {512, -256}, {0, 0}, {192, 64}, {240, 0}, {460, -208}, {392, -232}}
	}
	perBlock := int64(d.framesIn(h.blockBytes))
	switch {
	case h.bits != 4 || h.order != binary.LittleEndian || !d.ima && t.channels > 2:
		return foreign("a rare kind of ADPCM")
	case perBlock == 0:
		return damaged("WAV", "ADPCM blocks of %d bytes", h.blockBytes)
	}
	if size := d.available(); size != unknown {
		size = min(size, 1<<50)
		t.frames = size/int64(h.blockBytes)*perBlock + int64(d.framesIn(int(size%int64(h.blockBytes))))
		if h.factCount > max(t.frames-perBlock, 0) && h.factCount < t.frames {
			t.frames = h.factCount // the rest pads the last block
		}
	}
	d.decode, t.decoder = d.nextBlock, d
	return nil
}

func int16At(b []byte, index int) int { return int(int16(binary.LittleEndian.Uint16(b[2*index:]))) }

// framesIn counts the frames in a block, whole or cut, of the given size.
func (d *adpcmDecoder) framesIn(size int) int {
	channels := d.track.channels
	switch {
	case d.ima && size >= 4*channels:
		return 1 + (size/(4*channels)-1)*8
	case !d.ima && size >= 7*channels:
		return 2 + (size-7*channels)*2/channels
	}
	return 0
}

func (d *adpcmDecoder) seek(frame int64) (int64, error) {
	perBlock := int64(d.framesIn(d.blockBytes))
	d.frame = d.skip(frame/perBlock) * perBlock
	return d.frame, nil
}

func (d *adpcmDecoder) nextBlock() error {
	raw, channels := d.take(1), d.track.channels
	frames := d.framesIn(len(raw))
	if frames == 0 {
		return io.EOF
	}
	d.block = resize(d.block, frames*channels)
	expand := d.expandMicrosoft
	if d.ima {
		expand = d.expandIMA
	}
	for c := range channels {
		if !expand(raw, c, channels) {
			clear(d.block)
			d.track.lose(d.frame, int64(frames))
			break
		}
	}
	d.pending = trim(d.block, channels, d.frame, d.track.frames)
	d.frame += int64(frames)
	return nil
}

func clamp16(level int) int { return min(max(level, -1<<15), 1<<15-1) }

var imaSteps = [89]int{
	7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97,
	107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796,
	876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428,
	4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350,
	22385, 24623, 27086, 29794, 32767,
}

// expandIMA decodes channel c. The channels take turns, four bytes each.
func (d *adpcmDecoder) expandIMA(raw []byte, c, channels int) bool {
	level, index := int16At(raw, 2*c), int(raw[4*c+2])
	if index >= len(imaSteps) {
		return false
	}
	d.block[c] = float32(level) / (1 << 15)
	for i := range len(d.block)/channels - 1 {
		code := int(raw[4*((1+i/8)*channels+c)+i%8/2] >> (i % 2 * 4))
		step := imaSteps[index]
		change := step>>3 + code&1*(step>>2) + code>>1&1*(step>>1) + code>>2&1*step
		if code&8 != 0 {
			change = -change
		}
		level = clamp16(level + change)
		index = min(max(index+[8]int{-1, -1, -1, -1, 2, 4, 6, 8}[code&7], 0), len(imaSteps)-1)
		d.block[(i+1)*channels+c] = float32(level) / (1 << 15)
	}
	return true
}

var microsoftAdaptation = [16]int{230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230}

// expandMicrosoft decodes channel c. The channels take turns, four bits each.
func (d *adpcmDecoder) expandMicrosoft(raw []byte, c, channels int) bool {
	if int(raw[c]) >= len(d.coefficients) {
		return false
	}
	weights, state := d.coefficients[raw[c]], raw[channels:]
	step, last, older := int16At(state, c), int16At(state, channels+c), int16At(state, 2*channels+c)
	d.block[c], d.block[channels+c] = float32(older)/(1<<15), float32(last)/(1<<15)
	for i := c; i < len(d.block)-2*channels; i += channels {
		code := raw[7*channels+i/2] >> (4 - i%2*4) & 15
		last, older = clamp16((last*weights[0]+older*weights[1])/256+int(int8(code<<4)>>4)*step), last
		step = min(max(microsoftAdaptation[code]*step>>8, 16), 1<<21)
		d.block[2*channels+i] = float32(last) / (1 << 15)
	}
	return true
}
