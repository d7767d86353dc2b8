// Decoding Opus and MP3, which takes longer than aligning, on several cores.
// Past its opening, a recording is cut into runs of packets, and each run gets a
// codec of its own that first settles on the end of the run before. The cuts
// depend on the recording alone, so the samples do not depend on the cores.

package audio

import (
	"io"
	"slices"

	"github.com/taualign/taualign/internal/system/parallel"
)

const (
	// openingSeconds are decoded only as they are read, so that a short part costs no more than its length.
	openingSeconds = 40
	runSeconds     = 6
	settleSeconds  = 0.3
	// A run of packets that hold no time ends all the same.
	mostRunPackets, mostRunBytes = 1 << 13, 1 << 20
	mostRunsAhead                = 3
)

// A packet is what a codec decodes at once, and its place in the recording.
type packet struct {
	data   []byte
	frames int
	// first and end say what to keep of it, as for trim.
	first, end int64
	// gap is the number of frames that are missing before it, and hole of those that were never recorded.
	gap, hole int64
	// bandwidth is the track's, when the packet was read.
	bandwidth int

	reservoir []byte  // MP3: the end of the earlier frames' data
	gain      float32 // Opus
	opens     bool    // Opus: it is the first of a stream

	samples []float32
	lost    bool
}

// A codec decodes packets in order, starting at any. It reports whether
// p.samples hold the packet's sound, and makes them silent if they do not.
type codec interface{ decode(p *packet) bool }

type packetRun struct {
	settling, packets []packet
	codec             codec
	samples           []float32
	done              chan struct{} // nil if it is to be decoded when it is read
}

// A packetReader is the decoder for a format that comes in packets.
type packetReader struct {
	blockReader
	track *track
	// next returns a packet that owns its bytes. It runs ahead of what is read, so
	// it must leave the track alone, and set truncated if the file is cut short.
	next      func() (packet, error)
	newCodec  func() codec
	truncated bool
	yielded   int64 // frames

	opening  packetRun  // of one packet at a time
	opened   int64      // frames
	current  *packetRun // the one that ready is the rest of
	ahead    []*packetRun
	settling []packet // the end of the last run that was cut
	ready    []packet
	spare    []float32
	err      error // what follows the last run
}

func (r *packetReader) start(t *track, next func() (packet, error), newCodec func() codec) {
	r.track, r.next, r.newCodec, r.decode = t, next, newCodec, r.nextBlock
}

func (r *packetReader) nextBlock() error {
	if len(r.ready) == 0 {
		r.current = r.nextRun()
		if r.current == nil || len(r.current.packets) == 0 {
			r.track.truncated = r.track.truncated || r.truncated && r.err == io.EOF
			return r.err
		}
		r.ready = r.current.packets
	}
	p, t := &r.ready[0], r.track
	if r.current.done == nil { // one at a time, so that the samples stay in the cache
		r.current.decode(r.ready[:1], t.channels)
	}
	r.ready = r.ready[1:]
	if p.gap > 0 {
		t.lose(r.yielded, p.gap)
	}
	r.yielded += p.hole
	r.silence, r.pending = (p.gap+p.hole)*int64(t.channels), trim(p.samples, t.channels, p.first, p.end)
	kept := int64(len(r.pending) / t.channels)
	if p.lost {
		t.lose(r.yielded+p.gap, kept)
	}
	r.yielded += p.gap + kept
	return nil
}

// nextRun returns a run that is decoded or, if its done is nil, settled; nil at the end.
func (r *packetReader) nextRun() *packetRun {
	t := r.track
	if r.opening.codec == nil {
		r.opening.codec = r.newCodec()
	}
	if r.opened < openingSeconds*int64(t.readRate) {
		r.opening.packets = r.gather(r.opening.packets[:0], 1)
		r.opened += int64(framesIn(r.opening.packets))
		return &r.opening
	}
	if r.current != nil {
		r.spare = r.current.samples
	}
	jobs := min(parallel.Jobs(t.jobs), mostRunsAhead)
	for r.err == nil && (len(r.ahead) == 0 || jobs > 1 && len(r.ahead) <= jobs) {
		run := r.cut()
		r.ahead = append(r.ahead, run)
		if jobs > 1 {
			run.done = make(chan struct{})
			go func() {
				defer close(run.done)
				run.settle(t.channels)
				run.decode(run.packets, t.channels)
			}()
		}
	}
	if len(r.ahead) == 0 {
		return nil
	}
	run := r.ahead[0]
	r.ahead = slices.Delete(r.ahead, 0, 1)
	if run.done != nil {
		<-run.done
	} else {
		run.settle(t.channels)
	}
	return run
}

// cut returns the next run, yet to be decoded.
func (r *packetReader) cut() *packetRun {
	rate := r.track.readRate
	run := &packetRun{packets: r.gather(nil, runSeconds*rate), codec: r.opening.codec, samples: r.spare}
	if r.settling != nil { // else it carries on from the opening
		run.codec = r.newCodec()
		run.settling = r.settling
	}
	from := len(run.packets)
	for frames := 0; from > 0 && frames < int(settleSeconds*float64(rate)); from-- {
		frames += run.packets[from-1].frames
	}
	r.settling = slices.Clone(run.packets[from:])
	r.spare = nil
	return run
}

// gather appends packets until they hold so many frames.
func (r *packetReader) gather(packets []packet, frames int) []packet {
	for size := 0; r.err == nil && frames > 0 && size < mostRunBytes && len(packets) < mostRunPackets; {
		p, err := r.next()
		if err != nil {
			r.err = err
			break
		}
		p.bandwidth = r.track.bandwidth
		packets = append(packets, p)
		frames -= p.frames
		size += len(p.data)
	}
	return packets
}

func framesIn(packets []packet) (frames int) {
	for i := range packets {
		frames += packets[i].frames
	}
	return frames
}

func (run *packetRun) settle(channels int) { run.decode(run.settling, channels) }

// decode fills in the samples of the run's next packets, which last until the next call.
func (run *packetRun) decode(packets []packet, channels int) {
	run.samples = resize(run.samples, framesIn(packets)*channels)
	rest := run.samples
	for i := range packets {
		p := &packets[i]
		p.samples, rest = rest[:p.frames*channels], rest[p.frames*channels:]
		p.lost = !run.codec.decode(p)
	}
}
