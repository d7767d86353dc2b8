package audio

import (
	"io"
	"sync"
)

const (
	bufferBytes = 32 << 10
	// maxReplayBytes bounds how much of a pipe is kept while its header is read.
	maxReplayBytes = 32 << 20
)

var buffers = sync.Pool{New: func() any { return new([bufferBytes]byte) }}

// A source is buffered input that parsers look into without copying. It hides
// whether the bytes come from a file or a pipe.
type source struct {
	reader io.Reader
	seeker io.Seeker // nil for a pipe
	origin int64     // the seeker's position at offset 0
	size   int64     // unknown for a pipe
	path   string    // set if another program can open the same bytes

	pooled *[bufferBytes]byte
	buffer []byte
	next   int   // index in buffer of the first unread byte
	offset int64 // of that byte in the input
	replay bool  // keep what was read, so that a pipe can be rewound
	err    error // what ended reading; io.EOF if all is well
}

func newSource(r io.Reader) *source {
	s := &source{reader: r, size: unknown, pooled: buffers.Get().(*[bufferBytes]byte)}
	s.buffer = s.pooled[:0]
	if seeker, ok := r.(io.Seeker); ok {
		s.measure(seeker)
	}
	s.replay = s.seeker == nil
	return s
}

// measure finds out whether seeking works: on a pipe or a terminal it does not.
func (s *source) measure(seeker io.Seeker) {
	origin, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return
	}
	end, err := seeker.Seek(0, io.SeekEnd)
	if err != nil || end == origin {
		return
	}
	if _, s.err = seeker.Seek(origin, io.SeekStart); end > origin {
		s.seeker, s.origin, s.size = seeker, origin, end-origin
	}
}

func (s *source) release() {
	if s.pooled != nil {
		buffers.Put(s.pooled)
		s.pooled, s.buffer, s.next = nil, nil, 0
	}
}

// failure is the error of the underlying reader, if it had one.
func (s *source) failure() error {
	if s.err == io.EOF {
		return nil
	}
	return s.err
}

// peek returns the next n bytes, or fewer at the end. They stay valid until
// the source is next used.
func (s *source) peek(n int) []byte {
	if len(s.buffer)-s.next < n && s.err == nil {
		s.fill(n)
	}
	return s.buffer[s.next:min(s.next+n, len(s.buffer))]
}

func (s *source) fill(n int) {
	if s.offset > maxReplayBytes {
		s.replay = false
	}
	if !s.replay {
		s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.next:])]
		s.next = 0
	}
	if need := s.next + n; need > cap(s.buffer) {
		s.buffer = append(make([]byte, 0, 2*need), s.buffer...)
	}
	got, err := io.ReadAtLeast(s.reader, s.buffer[len(s.buffer):cap(s.buffer)], s.next+n-len(s.buffer))
	s.buffer = s.buffer[:len(s.buffer)+got]
	if s.err = err; err == io.ErrUnexpectedEOF {
		s.err = io.EOF
	}
}

// take is peek, and moves past the bytes.
func (s *source) take(n int) []byte {
	b := s.peek(n)
	s.next += len(b)
	s.offset += int64(len(b))
	return b
}

func (s *source) hasPrefix(prefix string) bool { return string(s.peek(len(prefix))) == prefix }

func (s *source) skip(n int64) { s.seek(s.offset + n) }

// seek moves to an offset, or to the end if that comes first. It fails only
// where a pipe would have to go back further than was kept.
func (s *source) seek(offset int64) bool {
	if s.seeker != nil {
		offset = min(offset, s.size)
	}
	step := offset - s.offset
	switch {
	case step >= -int64(s.next) && step <= int64(len(s.buffer)-s.next):
		s.next += int(step)
		s.offset = offset
	case s.seeker != nil:
		s.buffer, s.next, s.offset = s.buffer[:0], 0, offset
		if s.failure() == nil {
			_, s.err = s.seeker.Seek(s.origin+offset, io.SeekStart)
		}
	case step < 0:
		return false
	default:
		for s.offset < offset && len(s.peek(1)) > 0 {
			s.take(int(min(offset-s.offset, bufferBytes)))
		}
	}
	return true
}

// remaining is the number of unread bytes, if that is known.
func (s *source) remaining() int64 {
	if s.seeker == nil {
		return unknown
	}
	return s.size - s.offset
}

// Read lets the rest of the input be copied elsewhere.
func (s *source) Read(p []byte) (int, error) {
	if len(s.peek(1)) == 0 {
		return 0, s.err
	}
	return copy(p, s.take(min(len(p), len(s.buffer)-s.next))), nil
}

// bisect moves to a late offset, from the present one on, at which early holds.
// early is called with the source at the offset to judge, and may read on.
func (s *source) bisect(early func() bool) {
	low, high := s.offset, s.size
	for high-low > 8<<10 {
		middle := low + (high-low)/2
		if s.seek(middle); early() {
			low = middle
		} else {
			high = middle
		}
	}
	s.seek(low)
}
