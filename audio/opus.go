// Opus in Ogg (RFC 7845): finding its packets and their times, which depend on
// the pre-skip, the last page's trim and any lost pages.

package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

const (
	// Ogg counts Opus time in ticks of 48 kHz, whatever the rate of decoding.
	opusTickRate       = 48000
	maxOpusPacketTicks = 5760
	// opusWarmUpTicks are decoded before a seek's target, for the decoder to settle.
	opusWarmUpTicks = opusTickRate / 2
	// opusJitterTicks of a timestamp are the rounding of another container's, and no hole.
	opusJitterTicks = opusTickRate * 15 / 1000
)

type opusDecoder struct {
	packetReader
	source        *source
	ticksPerFrame int64
	gap           int64 // frames that are missing before the next packet
	opusLink
}

// An opusLink is one stream. Files that were joined end to end hold several.
type opusLink struct {
	serial, sequence uint32
	preSkip          int64 // ticks
	gain             float32
	joiner           packetJoiner
	packets          [][]byte
	origin           int64 // the granule at which the stream starts
	tick             int64 // of the next packet, from the origin
	end              int64 // the frame at which to trim, or unknown
	hole             int64 // ticks that the page's granule has over its packets
	started, ended   bool
	opens            bool // no packet has been taken
	lost             bool // pages are missing before the next granule
}

func isOpusRate(rate int) bool {
	return rate == 8000 || rate == 12000 || rate == 16000 || rate == 24000 || rate == opusTickRate
}

func openOpus(s *source, head oggPage, wantRate int) (*track, error) {
	if len(head.body) < 19 {
		return nil, damaged("Opus", "it has %d bytes", len(head.body))
	}
	if head.body[9] > 2 || head.body[18] != 0 {
		return nil, foreign("multichannel Ogg Opus")
	}
	rate := int(binary.LittleEndian.Uint32(head.body[12:]))
	if !isOpusRate(rate) {
		rate = opusTickRate
	}
	t, err := newTrack("Ogg Opus", rate, int(head.body[9]))
	if err != nil {
		return nil, err
	}
	if isOpusRate(wantRate) {
		t.readRate = wantRate
	}
	d := &opusDecoder{source: s, ticksPerFrame: int64(opusTickRate / t.readRate)}
	d.start(t, d.nextPacket, func() codec { return &opusCodec{rate: t.readRate, channels: t.channels} })
	t.decoder = d
	if err := d.startLink(head); err != nil {
		return nil, err
	}
	if s.seeker != nil {
		d.findLength()
	}
	return t, nil
}

func (d *opusDecoder) startLink(head oggPage) error {
	if len(head.body) < 19 || !hasAt(head.body, 0, "OpusHead") || head.body[18] != 0 {
		return errors.New("it joins Ogg streams of different kinds; convert it to WAV")
	}
	decibels := float64(int16At(head.body, 8)) / 256
	d.opusLink = opusLink{
		serial: head.serial, sequence: head.sequence, end: unknown, opens: true,
		preSkip: int64(binary.LittleEndian.Uint16(head.body[10:])), gain: float32(math.Pow(10, decibels/20)),
	}
	return nil
}

// findLength reads the first granule and the last, and then goes back.
func (d *opusDecoder) findLength() {
	s, start, link := d.source, d.source.offset, d.opusLink
	for !d.started && !d.ended && d.nextPage() == nil {
	}
	link.origin = d.origin
	s.seek(max(start, s.size-2*maxOggPageBytes))
	for page, ok := nextOggPage(s); ok; page, ok = nextOggPage(s) {
		if page.serial != link.serial || page.first {
			d.track.frames = unknown // several streams
			break
		}
		if page.granule >= 0 {
			d.track.frames = max(page.granule-link.origin-link.preSkip, 0) / d.ticksPerFrame
		}
	}
	s.seek(start)
	d.opusLink, d.gap, d.truncated = link, 0, false
}

// nextPage queues the packets of the stream's next page.
func (d *opusDecoder) nextPage() error {
	page, ok := nextOggPage(d.source)
	switch {
	case !ok:
		d.truncated = d.truncated || !d.ended
		return io.EOF
	case page.first && (d.started || d.ended):
		return d.startLink(page)
	case page.serial != d.serial || d.ended:
		return nil
	}
	if page.sequence != d.sequence+1 {
		d.lost, d.joiner = true, packetJoiner{}
	}
	d.sequence, d.ended = page.sequence, page.last
	d.packets = d.joiner.split(nil, page)
	if !d.started && len(d.packets) > 0 && hasAt(d.packets[0], 0, "OpusTags") {
		d.packets = d.packets[1:]
	}
	if len(d.packets) == 0 || page.granule < 0 {
		return nil
	}
	begins := page.granule - opusTicks(d.packets...)
	if !d.started && !d.lost && !page.last {
		d.origin = max(begins, 0) // a recording of a broadcast starts late
	}
	if gap := begins - d.origin - d.tick; d.lost && gap > 0 {
		if gap > maxGapSeconds*opusTickRate {
			d.packets, d.ended, d.truncated = nil, true, true
			return io.EOF
		}
		from := max(d.frameAt(d.tick), 0)
		d.tick += gap
		d.gap = max(d.frameAt(d.tick), 0) - from
	} else if d.started && gap > opusJitterTicks {
		d.hole = min(gap, (maxSeconds+1)*opusTickRate)
	}
	if page.last {
		d.end = max(d.frameAt(page.granule-d.origin), 0)
	}
	d.started, d.lost = true, false
	return nil
}

func (d *opusDecoder) frameAt(tick int64) int64 {
	return tick/d.ticksPerFrame - d.preSkip/d.ticksPerFrame
}

func (d *opusDecoder) nextPacket() (packet, error) {
	for len(d.packets) == 0 {
		if err := d.nextPage(); err != nil {
			return packet{}, err
		}
	}
	ticks, hole := opusTicks(d.packets[0]), int64(0)
	if len(d.packets) == 1 { // writers end a page with the packet that leaps in time
		hole = d.frameAt(d.tick+d.hole) - d.frameAt(d.tick)
		d.tick, d.hole = d.tick+d.hole, 0
	}
	p := packet{
		data: bytes.Clone(d.packets[0]), frames: int(ticks / d.ticksPerFrame),
		first: d.frameAt(d.tick), end: d.end, gap: d.gap, hole: hole, gain: d.gain, opens: d.opens,
	}
	d.packets, d.tick, d.gap, d.opens = d.packets[1:], d.tick+ticks, 0, false
	return p, nil
}

// opusTicks is how long packets play, by their first bytes (RFC 6716, section 3.1).
func opusTicks(packets ...[]byte) (total int64) {
	for _, packet := range packets {
		if len(packet) == 0 {
			continue
		}
		var ticks int64
		switch config := packet[0] >> 3; {
		case config < 12:
			ticks = [4]int64{480, 960, 1920, 2880}[config&3]
		case config < 16:
			ticks = 480 << (config & 1)
		default:
			ticks = 120 << (config & 3)
		}
		if code := packet[0] & 3; code == 3 && len(packet) > 1 {
			ticks *= int64(packet[1] & 0x3f)
		} else if code != 0 {
			ticks *= 2
		}
		total += min(ticks, maxOpusPacketTicks)
	}
	return total
}

func (d *opusDecoder) seek(frame int64) (int64, error) {
	s, start := d.source, d.source.offset
	if d.track.frames == unknown {
		return 0, nil
	}
	latest := d.origin + frame*d.ticksPerFrame - opusWarmUpTicks
	var before oggPage // the last seen that ends early enough
	resume := start
	early := func() bool {
		page, ok := nextOggPage(s)
		for ok && page.granule < 0 {
			page, ok = nextOggPage(s)
		}
		// Resuming after a page that ends inside a packet would lose that packet's time.
		ok = ok && page.serial == d.serial && !page.last && page.granule <= latest
		if ok && page.granule > d.origin+d.preSkip && !hasAt(page.lacing, max(len(page.lacing)-1, 0), "\xff") {
			before, resume = page, s.offset
		}
		return ok
	}
	s.bisect(early)
	for early() {
	}
	if s.seek(resume); resume > start {
		d.sequence, d.tick, d.started = before.sequence, before.granule-d.origin, true
		d.yielded = d.frameAt(d.tick)
	}
	return d.yielded, nil
}
