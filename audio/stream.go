package audio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/taualign/taualign/internal/system/fault"
)

// Options say what to read of a recording. The zero value reads all of it, at
// its own rate.
type Options struct {
	// Rate is the sample rate wanted, in Hz; 0 keeps the recording's.
	Rate int
	// Channel picks one channel, counting from 1. With 0 all are mixed, in a
	// way that survives opposite phase and silent channels.
	Channel int
	// Start and End, in seconds, pick a part. An End of 0 is the recording's end.
	Start, End float64
	// Jobs is how many cores may decode a long Opus or MP3 recording; 0 means all.
	// The samples are the same for any number.
	Jobs int
}

func (o Options) check() error {
	switch {
	case o.Channel < 0:
		return fmt.Errorf("there is no channel %d; channels count from 1", o.Channel)
	case !(o.Start >= 0 && o.Start <= maxSeconds) || !(o.End == 0 || o.End > o.Start):
		return fmt.Errorf("%g s to %g s is not a part of a recording; give a start within 24 hours and an end after it", o.Start, o.End)
	case o.Rate != 0:
		return checkRate(o.Rate)
	}
	return nil
}

// A Reader yields one channel of samples.
type Reader interface {
	// Read works like that of [io.Reader], with io.EOF at the end.
	Read(dst []float32) (int, error)
	// Rate is the number of samples a second.
	Rate() int
}

// A Stream is a [Reader] that decodes a recording as it goes. It is not safe
// for concurrent use.
type Stream struct {
	name    string
	file    *os.File // set if the stream opened it
	source  *source
	track   *track
	options Options

	output   Reader
	mono     decoder
	joined   *track // the one that mono reads, if it is not the first
	frame    int64  // the next that mono yields
	position int64  // the next sample that output yields
	first    int64  // the samples wanted of output
	end      int64
	err      error
}

// Open starts to read the recording in a file. The caller closes the stream.
func Open(path string, o Options) (*Stream, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, describe(path, err)
	}
	s := &Stream{name: path, file: file, source: newSource(file), options: o}
	if s.source.seeker != nil {
		s.source.path = path
	}
	return s.start()
}

// NewStream starts to read the recording in r, which need not be able to seek.
// The caller closes the stream, which leaves r open.
func NewStream(r io.Reader, o Options) (*Stream, error) {
	s := &Stream{name: "the audio input", source: newSource(r), options: o}
	return s.start()
}

// describe names the file in an error, once.
func describe(name string, err error) error {
	return &fs.PathError{Op: "cannot read", Path: name, Err: fault.Bare(err, name)}
}

func (s *Stream) start() (*Stream, error) {
	if err := guard(s.prepare); err != nil {
		if info, statErr := s.file.Stat(); statErr == nil && info.IsDir() {
			err = errors.New("it is a folder; name an audio file")
		}
		s.Close()
		return nil, describe(s.name, err)
	}
	return s, nil
}

func (s *Stream) prepare() (err error) {
	o := s.options
	if err := o.check(); err != nil {
		return err
	}
	if s.track, err = openTrack(s.source, o.Rate); err != nil {
		return err
	}
	t := s.track
	t.jobs = o.Jobs
	if err := t.checkLength(t.frames); err != nil {
		return err
	}
	if o.Channel > t.channels {
		return fmt.Errorf("there is no channel %d: it has %d", o.Channel, t.channels)
	}
	s.mono = newMono(t, o.Channel)
	rate := cmp.Or(o.Rate, t.rate)
	s.output = Resample(monoReader{s}, rate)
	s.LimitBand(rate)
	s.first, s.end = int64(math.Round(o.Start*float64(rate))), math.MaxInt64
	if o.End != 0 && o.End <= maxSeconds {
		s.end = int64(math.Round(o.End * float64(rate)))
	}
	if s.first == 0 {
		return nil
	}
	var frame int64
	frame, s.position = restartPoint(t.readRate, rate, s.first)
	return s.advance(frame)
}

// advance moves the decoder to a frame, or to the end if that comes first.
func (s *Stream) advance(frame int64) (err error) {
	if decoder, ok := s.track.decoder.(seeker); ok && frame > 0 {
		if s.frame, err = decoder.seek(frame); err != nil {
			return err
		}
	}
	scratch := make([]float32, min(frame-s.frame, 4096))
	for s.frame < frame && err == nil {
		_, err = monoReader{s}.Read(scratch[:min(frame-s.frame, int64(len(scratch)))])
	}
	if err == io.EOF {
		return s.errEmpty()
	}
	s.track.lostFrames, s.track.wrongSamples = 0, 0 // damage before the part does not concern it
	return err
}

// A monoReader is a stream before resampling.
type monoReader struct{ *Stream }

func (m monoReader) Rate() int { return m.track.readRate }

func (m monoReader) Read(dst []float32) (int, error) {
	n, err := m.mono.read(dst)
	for err == io.EOF && cmp.Or(m.joined, m.track).followed {
		if err = m.openJoined(); err == nil {
			n, err = m.mono.read(dst)
		}
	}
	m.frame += int64(n)
	if err == nil {
		return n, m.track.checkLength(m.frame)
	}
	if m.track.close == nil { // else the source is ffmpeg's to read
		err = cmp.Or(m.source.failure(), err)
	}
	return n, err
}

// Read fills dst with the next samples, and returns io.EOF after the last. A
// recording without a single sample is an error.
func (s *Stream) Read(dst []float32) (n int, err error) {
	if s.err != nil || len(dst) == 0 {
		return 0, s.err
	}
	err = guard(func() (err error) {
		n, err = s.read(dst)
		return err
	})
	switch {
	case err == io.EOF && s.position <= s.first && s.first < s.end:
		err = s.errEmpty()
	case err == io.EOF && s.track.lostFrames >= s.frame && s.frame > 0:
		err = errors.New("all of its audio is damaged; export it again")
	}
	if s.err = err; err != nil && err != io.EOF {
		s.err = describe(s.name, err)
	}
	if n > 0 {
		return n, nil
	}
	return 0, s.err
}

func (s *Stream) read(dst []float32) (int, error) {
	for s.position < s.first {
		n, err := s.output.Read(dst[:min(int64(len(dst)), s.first-s.position)])
		if s.position += int64(n); err != nil {
			return 0, err
		}
	}
	if s.position >= s.end {
		return 0, io.EOF
	}
	n, err := readFull(s.output.Read, dst[:min(int64(len(dst)), s.end-s.position)])
	s.position += int64(n)
	return n, err
}

func (s *Stream) errEmpty() error {
	switch {
	case s.frame > 0:
		return fmt.Errorf("it ends at %.2f s, before the part that starts at %g s", s.track.seconds(s.frame), s.options.Start)
	case s.track.truncated:
		return errCutHeader
	}
	return errors.New("it holds no audio; export the recording again")
}

// LimitBand tells the stream that its samples are going to be resampled to rate.
// From then on it may leave out the frequencies that [Resample] would remove,
// which makes MP3 and Opus faster to decode. [Options.Rate] implies it.
func (s *Stream) LimitBand(rate int) {
	t := s.track
	if rate < minRate || rate >= t.readRate {
		return
	}
	bandwidth := int(filterStopBand * float64(rate) / 2)
	if t.bandwidth == 0 || bandwidth < t.bandwidth {
		t.bandwidth = bandwidth
	}
}

// Rate is the sample rate of what Read yields.
func (s *Stream) Rate() int { return s.output.Rate() }

// SourceRate is the recording's own sample rate.
func (s *Stream) SourceRate() int { return s.track.rate }

// Warnings tell what is wrong with the recording, though it could be read.
// They are complete once Read has returned io.EOF.
func (s *Stream) Warnings() []string {
	warnings := s.track.report(s.track.seconds(s.frame))
	if s.joined != nil {
		warnings = append(warnings, s.joined.report(s.track.seconds(s.frame))...)
	}
	return warnings
}

// Close frees the stream's file, and ends ffmpeg if that is running.
func (s *Stream) Close() error {
	if s.source == nil {
		return nil
	}
	if s.track != nil && s.track.close != nil {
		s.track.close() // and the buffer stays, since ffmpeg's feeder might still be reading into it
	} else if s.track != nil {
		s.source.release()
	}
	s.source, s.err = nil, fs.ErrClosed
	if s.file != nil {
		return s.file.Close()
	}
	return nil
}
