package audio

import "errors"

// Channels is the number of channels that the stream mixes: 1 if it reads one of several.
func (s *Stream) Channels() int {
	if s.options.Channel > 0 {
		return 1
	}
	return s.track.channels
}

// Repeatable reports whether the recording can be opened again, as a file can and a pipe cannot.
func (s *Stream) Repeatable() bool { return s.source != nil && s.source.path != "" }

// OpenChannel starts another reading of the same part of the same file, with a
// channel as in [Options], and any limit of [Stream.LimitBand]. The caller closes it.
func (s *Stream) OpenChannel(channel int) (*Stream, error) {
	o := s.options
	o.Channel = channel
	return s.openAgain(o)
}

// OpenPart is like [Stream.OpenChannel], for the seconds between two times of
// what the stream reads. An end of 0 is the stream's own.
func (s *Stream) OpenPart(start, end float64) (*Stream, error) {
	o := s.options
	if end > 0 {
		o.End = o.Start + end
	}
	o.Start += start
	return s.openAgain(o)
}

func (s *Stream) openAgain(o Options) (*Stream, error) {
	if !s.Repeatable() {
		return nil, describe(s.name, errors.New("it can be read only once; save it as a file"))
	}
	again, err := Open(s.source.path, o)
	if err == nil {
		again.track.bandwidth = s.track.bandwidth
	}
	return again, err
}

// Duration is the length in seconds of the part that the stream reads, as
// [Probe] finds it. It is not known for a pipe whose header does not give it.
func (s *Stream) Duration() (seconds float64, known bool) {
	if s.track.frames > 0 {
		seconds = s.track.seconds(s.track.frames)
	} else if !s.Repeatable() {
		return 0, false
	} else if info, err := Probe(s.source.path); err == nil {
		seconds = info.Duration
	} else {
		return 0, false
	}
	if s.options.End > 0 {
		seconds = min(seconds, s.options.End)
	}
	return max(seconds-s.options.Start, 0), true
}
