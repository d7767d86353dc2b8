package mp3

import "encoding/binary"

const (
	// MaxFrameBytes is the size of a frame of 320 kbit/s at 32 kHz, or of 160 kbit/s at 8 kHz.
	MaxFrameBytes = 1441
	// ReservoirBytes is how far back a frame's main data may start, in that of earlier frames.
	ReservoirBytes = 511

	headerBytes, checksumBytes = 4, 2
)

// sampleRates are those of MPEG-1, MPEG-2 and MPEG-2.5.
var sampleRates = [...]int{44100, 48000, 32000, 22050, 24000, 16000, 11025, 12000, 8000}

var (
	mpeg1Kilobits = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	mpeg2Kilobits = [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

// A Header is the four bytes that open a frame. Only Valid may be asked of one that is not valid.
type Header uint32

// HeaderOf returns the header that b starts with, which is not valid if b is too short.
func HeaderOf(b []byte) Header {
	if len(b) < headerBytes {
		return 0
	}
	return Header(binary.BigEndian.Uint32(b))
}

func (h Header) version() int      { return int(h >> 19 & 3) } // 3 is MPEG-1, 2 MPEG-2, 0 MPEG-2.5
func (h Header) mpeg1() bool       { return h.version() == 3 }
func (h Header) checksummed() bool { return h>>16&1 == 0 }
func (h Header) bitRateIndex() int { return int(h >> 12 & 15) }
func (h Header) rateIndex() int    { return 3*min(3-h.version(), 2) + int(h>>10&3) }
func (h Header) jointStereo() bool { return h>>6&3 == 1 }
func (h Header) midSide() bool     { return h.jointStereo() && h>>5&1 != 0 }
func (h Header) intensity() bool   { return h.jointStereo() && h>>4&1 != 0 }

// Valid reports whether h is of layer III, with a stated bit rate.
func (h Header) Valid() bool {
	synced, layer3 := h>>21 == 0x7ff, h>>17&3 == 1
	return synced && layer3 && h.version() != 1 && h.bitRateIndex() != 0 && h.bitRateIndex() != 15 && h>>10&3 != 3
}

// Matches reports whether other may be a frame of the same stream.
func (h Header) Matches(other Header) bool { return other.Valid() && other.Rate() == h.Rate() }

// Rate is the number of samples a second.
func (h Header) Rate() int { return sampleRates[h.rateIndex()] }

// Channels is 1 or 2.
func (h Header) Channels() int {
	if h>>6&3 == 3 {
		return 1
	}
	return 2
}

func (h Header) granules() int {
	if h.mpeg1() {
		return 2
	}
	return 1
}

// Samples is how many the frame holds of each channel.
func (h Header) Samples() int { return h.granules() * granuleLines }

// Size is the frame's, in bytes.
func (h Header) Size() int {
	kilobits := &mpeg2Kilobits
	if h.mpeg1() {
		kilobits = &mpeg1Kilobits
	}
	padding := int(h >> 9 & 1)
	return h.Samples()*125*kilobits[h.bitRateIndex()]/h.Rate() + padding
}

// TagOffset is where a frame that holds a Xing tag has it: after the side
// information, counted as if there were no checksum.
func (h Header) TagOffset() int {
	if h.mpeg1() {
		return headerBytes + 2 + 15*h.Channels()
	}
	return headerBytes + 1 + 8*h.Channels()
}

func (h Header) sideInfoOffset() int {
	if h.checksummed() {
		return headerBytes + checksumBytes
	}
	return headerBytes
}

// MainData returns what follows a frame's side information.
func MainData(frame []byte) []byte {
	h := HeaderOf(frame)
	return frame[min(h.TagOffset()-headerBytes+h.sideInfoOffset(), len(frame)):]
}
