package audio

// openJoined goes on to an MP3 that was joined on at another rate, and brings it to the first one's.
func (s *Stream) openJoined() error {
	now := s.track.seconds(s.frame)
	if s.joined != nil {
		s.track.warnings = append(s.track.warnings, s.joined.report(now)...)
	}
	t, err := openMP3(s.source)
	if err != nil {
		return err
	}
	t.jobs, t.origin = s.track.jobs, now
	part := trackReader{newMono(t, min(s.options.Channel, t.channels)), t.rate}
	s.joined, s.mono = t, readerDecoder{Resample(part, s.track.readRate)}
	return nil
}

type trackReader struct {
	mono decoder
	rate int
}

func (r trackReader) Read(dst []float32) (int, error) { return r.mono.read(dst) }
func (r trackReader) Rate() int                       { return r.rate }

type readerDecoder struct{ Reader }

func (r readerDecoder) read(dst []float32) (int, error) { return r.Read(dst) }
