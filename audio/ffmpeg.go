// Every other format, through an ffmpeg process that writes float WAV to a pipe.

package audio

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	// ffmpegFormats are the containers that ffmpeg may take a file for. None of
	// them names other files or addresses, as a playlist does.
	ffmpegFormats = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dts,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts," +
		"mxf,nistsphere,ogg,shn,tta,voc,w64,wav,wv"
	// ffmpegSeekSeconds is from where on a restart is cheaper than decoding.
	ffmpegSeekSeconds = 30
)

type ffmpegDecoder struct {
	format  foreign
	input   *source
	path    string // empty if the input is piped
	spooled bool   // path is a temporary copy
	track   *track

	// Of the process that runs now.
	command  *exec.Cmd
	output   *track
	log      *ffmpegLog
	inputErr chan error
}

func openFFmpeg(s *source, format foreign) (*track, error) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return nil, fmt.Errorf("it is %s, which needs ffmpeg; put ffmpeg on PATH, or %s", string(format), format.remedy())
	} else if !s.seek(0) {
		return nil, fmt.Errorf("it is %s with a header too long for a pipe; save it to a file first", string(format))
	}
	s.replay = false
	d := &ffmpegDecoder{format: format, input: s, inputErr: make(chan error, 1)}
	err := d.locate()
	if err == nil {
		err = d.start(0)
	}
	if err != nil {
		d.close()
		return nil, err
	}
	d.track, _ = newTrack(string(format), d.output.rate, d.output.channels) // as the output's was
	d.track.decoder, d.track.close = d, d.close
	if format == formatUnknown {
		d.track.format = d.log.container
	}
	if d.log.seconds > 0 {
		d.track.frames = int64(d.log.seconds*float64(d.track.rate) + 0.5)
	}
	return d.track, nil
}

// locate finds a path for ffmpeg to open. A pipe will do, except for MP4, whose
// index may come last.
func (d *ffmpegDecoder) locate() error {
	// A name such as /dev/stdin would mean something else to another process.
	if path, err := filepath.EvalSymlinks(d.input.path); d.input.path != "" && err == nil && !strings.HasPrefix(path, "/dev/fd/") {
		d.path, err = filepath.Abs(path)
		return err
	} else if d.format != formatMP4 {
		return nil
	}
	file, err := os.CreateTemp("", "taualign-*.mp4")
	if err != nil {
		return err
	}
	d.path, d.spooled = file.Name(), true
	_, err = io.Copy(file, d.input)
	return errors.Join(err, file.Close())
}

func (d *ffmpegDecoder) arguments(fromSecond int64) []string {
	protocol, input := "pipe", "pipe:0"
	if d.path != "" {
		protocol, input = "file", "file:"+d.path
	}
	args := []string{"-nostdin", "-hide_banner", "-nostats", "-loglevel", "level+info",
		"-protocol_whitelist", protocol, "-format_whitelist", ffmpegFormats, "-threads", "1"}
	if fromSecond > 0 {
		args = append(args, "-ss", strconv.FormatInt(fromSecond, 10))
	}
	// Sound that starts after the picture, or has holes, is padded, so that times
	// are a player's. 15 ms pass: WebM counts Opus's delay as a late start.
	filter := "aresample=async=1:first_pts=0:min_comp=0.015:min_hard_comp=0.015"
	if d.format == formatWindowsMedia {
		// ffmpeg drops WMA's delay of two frames, but not from the timestamps, where it looks like a late start.
		filter = "asetpts='PTS-clip(STARTPTS,0,2*if(lte(SR,16000),512,if(lte(SR,22050),1024,2048))/SR/TB)'," + filter
	}
	return append(args, "-i", input, "-map", "0:a:0", "-map_metadata", "-1", "-af", filter, "-codec:a", "pcm_f32le", "-f", "wav", "pipe:1")
}

// start runs ffmpeg and reads the header of its output.
func (d *ffmpegDecoder) start(fromSecond int64) (err error) {
	command := exec.Command("ffmpeg", d.arguments(fromSecond)...)
	command.Env = append(os.Environ(), "AV_LOG_FORCE_NOCOLOR=1")
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	stderr, logErr := command.StderrPipe()
	if err = cmp.Or(inErr, outErr, logErr); err == nil {
		err = command.Start()
	}
	if err != nil {
		return fmt.Errorf("it is %s, and ffmpeg does not start: %w", string(d.format), err)
	}
	if d.path == "" {
		// This is not waited for, as it may be blocked on a reader that only the caller can close.
		go func() {
			_, _ = io.Copy(stdin, d.input) // a write fails when ffmpeg has ended, which its status explains
			d.inputErr <- d.input.failure()
			stdin.Close()
		}()
	}
	d.command, d.log = command, followLog(stderr)
	output := newSource(struct{ io.Reader }{stdout})
	if len(output.peek(1)) == 0 {
		return cmp.Or(d.finish(), errCutHeader)
	}
	d.output, err = openWAV(output)
	output.replay = false
	return err
}

// finish reaps a process whose output has ended, and returns why it failed.
func (d *ffmpegDecoder) finish() error {
	<-d.log.done
	exit := d.command.Wait()
	if len(d.inputErr) > 0 {
		if err := <-d.inputErr; err != nil {
			return err
		}
	}
	switch {
	case exit == nil:
		return nil
	case strings.Contains(d.log.complaint, "matches no streams"):
		return fmt.Errorf("it is %s without a sound track, or is cut short; name a whole recording", string(d.format))
	}
	return fmt.Errorf("it is %s, and ffmpeg cannot read it (%s); %s", string(d.format), cmp.Or(d.log.complaint, exit.Error()), d.format.remedy())
}

func (d *ffmpegDecoder) kill() {
	if d.command != nil && d.command.ProcessState == nil {
		_ = d.command.Process.Kill() // it may have ended already
		_ = d.command.Wait()
	}
}

func (d *ffmpegDecoder) read(dst []float32) (int, error) {
	if d.command.ProcessState != nil {
		return 0, io.EOF
	} else if n, err := d.output.read(dst); err != io.EOF {
		return n, err
	}
	err := d.finish()
	d.track.wrongSamples = d.output.wrongSamples
	if d.log.complaint != "" {
		d.track.warnings = append(d.track.warnings, "the file is truncated or damaged; ffmpeg says: "+d.log.complaint)
	}
	return 0, cmp.Or(err, io.EOF)
}

// seek restarts ffmpeg a whole second or more early, for its codec to settle.
// Only MP4 has an index that is exact to the sample.
func (d *ffmpegDecoder) seek(frame int64) (int64, error) {
	rate := int64(d.track.rate)
	second := min(frame, d.track.frames)/rate - 1
	if d.format != formatMP4 || second < ffmpegSeekSeconds {
		return 0, nil
	}
	d.kill()
	return second * rate, d.start(second)
}

func (d *ffmpegDecoder) close() {
	d.kill()
	if d.spooled {
		os.Remove(d.path)
	}
}

// An ffmpegLog is what ffmpeg says on standard error.
type ffmpegLog struct {
	container string
	seconds   float64       // 0 if not known
	complaint string        // the first
	done      chan struct{} // closed once that is final
}

// followLog returns once ffmpeg has described its input, which it does before it writes anything.
func followLog(stderr io.Reader) *ffmpegLog {
	l, lines, estimated := &ffmpegLog{done: make(chan struct{})}, bufio.NewScanner(stderr), false
	for l.next(lines) {
		line := lines.Text()
		estimated = estimated || !strings.HasPrefix(line, "[info]") && strings.Contains(line, "Estimating duration")
		if name, ok := strings.CutPrefix(line, "[info] Input #0, "); ok {
			l.container, _, _ = strings.Cut(name, ",")
		} else if clock, ok := strings.CutPrefix(line, "[info]   Duration: "); ok {
			var hours, minutes, seconds float64
			if _, err := fmt.Sscanf(clock, "%f:%f:%f,", &hours, &minutes, &seconds); err == nil && !estimated {
				l.seconds = min(hours*3600+minutes*60+seconds, 2*maxSeconds)
			}
			break
		}
	}
	go func() {
		defer close(l.done)
		for l.next(lines) {
		}
		_, _ = io.Copy(io.Discard, stderr) // after an overlong line; ffmpeg must not block on its log
	}()
	return l
}

// next reads a line, and notes any complaint in it.
func (l *ffmpegLog) next(lines *bufio.Scanner) bool {
	more := lines.Scan()
	line := lines.Text()
	for _, level := range []string{"[error] ", "[fatal] "} {
		if _, text, ok := strings.Cut(line, level); ok && l.complaint == "" && !strings.HasPrefix(line, "[info]") {
			l.complaint = strings.ToValidUTF8(text[:min(len(text), 200)], "")
		}
	}
	return more
}
