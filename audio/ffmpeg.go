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
	"sync/atomic"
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
	program string
	format  foreign
	input   *source
	path    string // empty if the input is piped
	spooled bool   // path is a temporary copy
	track   *track
	run     *ffmpegRun
}

// An ffmpegRun is one process.
type ffmpegRun struct {
	command  *exec.Cmd
	output   *track
	log      ffmpegLog
	inputErr atomic.Pointer[error]
	reaped   bool
}

func openFFmpeg(s *source, format foreign) (*track, error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, fmt.Errorf("it is %s, which needs ffmpeg; put ffmpeg on PATH, or %s", string(format), format.remedy())
	}
	if !s.seek(0) {
		return nil, fmt.Errorf("it is %s with a header too long for a pipe; save it to a file first", string(format))
	}
	s.replay = false
	d := &ffmpegDecoder{program: program, format: format, input: s}
	if err = d.locate(); err == nil {
		err = d.start(0)
	}
	if err != nil {
		d.close()
		return nil, err
	}
	output := d.run.output
	d.track = &track{
		decoder: d, close: d.close, format: string(format),
		channels: output.channels, rate: output.rate, readRate: output.rate, frames: unknown,
	}
	if format == formatUnknown {
		d.track.format = d.run.log.container
	}
	if seconds := d.run.log.seconds; seconds > 0 {
		d.track.frames = int64(seconds*float64(output.rate) + 0.5)
	}
	return d.track, nil
}

// locate finds a path for ffmpeg to open. A pipe will do, except for MP4, whose
// index may come last.
func (d *ffmpegDecoder) locate() (err error) {
	if d.input.path != "" {
		// A name such as /dev/stdin would mean something else to another process.
		path, err := filepath.EvalSymlinks(d.input.path)
		if err == nil && !strings.HasPrefix(path, "/dev/fd/") {
			d.path, err = filepath.Abs(path)
			return err
		}
	}
	if d.format != formatMP4 {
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
	return append(args, "-i", input, "-map", "0:a:0", "-map_metadata", "-1", "-af", d.timingFilter(),
		"-codec:a", "pcm_f32le", "-f", "wav", "pipe:1")
}

// timingFilter pads sound that starts after the picture, or has holes, so that
// times are a player's. It lets 15 ms pass: WebM counts Opus's delay as a late start.
func (d *ffmpegDecoder) timingFilter() string {
	const pad = "aresample=async=1:first_pts=0:min_comp=0.015:min_hard_comp=0.015"
	if d.format != formatWindowsMedia {
		return pad
	}
	// ffmpeg drops WMA's delay of two frames, but not from the timestamps, where it looks like a late start.
	const delaySamples = "2*if(lte(SR,16000),512,if(lte(SR,22050),1024,2048))"
	return "asetpts='PTS-clip(STARTPTS,0," + delaySamples + "/SR/TB)'," + pad
}

// start runs ffmpeg and reads the header of its output.
func (d *ffmpegDecoder) start(fromSecond int64) error {
	run := &ffmpegRun{command: exec.Command(d.program, d.arguments(fromSecond)...)}
	run.command.Env = append(os.Environ(), "AV_LOG_FORCE_NOCOLOR=1")
	stdout, outErr := run.command.StdoutPipe()
	stderr, logErr := run.command.StderrPipe()
	var stdin io.WriteCloser
	var inErr error
	if d.path == "" {
		stdin, inErr = run.command.StdinPipe()
	}
	if err := cmp.Or(outErr, logErr, inErr); err != nil {
		return err
	}
	if err := run.command.Start(); err != nil {
		return fmt.Errorf("it is %s, and ffmpeg does not start: %w", string(d.format), err)
	}
	d.run = run
	run.log.opened, run.log.done = make(chan struct{}), make(chan struct{})
	go run.log.follow(stderr)
	if stdin != nil {
		go run.feed(stdin, d.input)
	}
	output := newSource(struct{ io.Reader }{stdout})
	if !output.hasPrefix("RIFF") {
		run.stop(len(output.peek(1)) > 0)
		return d.failure()
	}
	var err error
	if run.output, err = openWAV(output); err != nil {
		return err
	}
	output.replay = false
	<-run.log.opened
	return nil
}

// feed copies the input to ffmpeg. It is not waited for, as it may be blocked
// on a reader that only the caller can close.
func (r *ffmpegRun) feed(stdin io.WriteCloser, input *source) {
	_, _ = io.Copy(stdin, input) // a write fails when ffmpeg has ended, which its status explains
	if err := input.failure(); err != nil {
		r.inputErr.Store(&err)
	}
	stdin.Close()
}

// stop reaps the process, and reports whether it succeeded.
func (r *ffmpegRun) stop(kill bool) bool {
	if !r.reaped {
		r.reaped = true
		if kill {
			_ = r.command.Process.Kill() // it may have ended already
		} else {
			<-r.log.done
		}
		_ = r.command.Wait() // ProcessState has the outcome
		<-r.log.done
	}
	return r.command.ProcessState != nil && r.command.ProcessState.Success()
}

func (d *ffmpegDecoder) failure() error {
	if err := d.run.inputErr.Load(); err != nil {
		return *err
	}
	complaint := cmp.Or(d.run.log.complaint, d.run.command.ProcessState.String())
	if strings.Contains(complaint, "matches no streams") {
		return fmt.Errorf("it is %s without a sound track, or is cut short; name a whole recording", string(d.format))
	}
	return fmt.Errorf("it is %s, and ffmpeg cannot read it (%s); %s", string(d.format), complaint, d.format.remedy())
}

func (d *ffmpegDecoder) read(dst []float32) (int, error) {
	run := d.run
	if run.reaped {
		return 0, io.EOF
	}
	n, err := run.output.read(dst)
	if err != io.EOF {
		return n, err
	}
	if !run.stop(false) || run.inputErr.Load() != nil {
		return 0, d.failure()
	}
	d.track.wrongSamples = run.output.wrongSamples
	if run.log.complaint != "" {
		d.track.warnings = append(d.track.warnings, "the file is truncated or damaged; ffmpeg says: "+run.log.complaint)
	}
	return 0, io.EOF
}

// seek restarts ffmpeg a whole second or more early, for its codec to settle.
// Only MP4 has an index that is exact to the sample.
func (d *ffmpegDecoder) seek(frame int64) (int64, error) {
	rate := int64(d.track.rate)
	second := min(frame, d.track.frames)/rate - 1
	if d.format != formatMP4 || second < ffmpegSeekSeconds {
		return 0, nil
	}
	d.run.stop(true)
	return second * rate, d.start(second)
}

func (d *ffmpegDecoder) close() {
	if d.run != nil {
		d.run.stop(true)
	}
	if d.spooled {
		os.Remove(d.path)
	}
}

// An ffmpegLog is what ffmpeg says on standard error.
type ffmpegLog struct {
	opened    chan struct{} // closed once container and seconds are final
	container string
	seconds   float64 // 0 if not known

	done      chan struct{} // closed once complaint is
	complaint string        // the first
}

func (l *ffmpegLog) follow(stderr io.Reader) {
	defer close(l.done)
	opening, estimated := true, false
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		line := lines.Text()
		if strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "[info]") {
			l.noteComplaint(line)
			estimated = estimated || strings.Contains(line, "Estimating duration")
		}
		if !opening {
			continue
		}
		var hours, minutes, seconds float64
		if name, ok := strings.CutPrefix(line, "[info] Input #0, "); ok {
			l.container, _, _ = strings.Cut(name, ",")
		} else if strings.HasPrefix(line, "[info]   Duration: ") {
			if _, err := fmt.Sscanf(line, "[info] Duration: %f:%f:%f,", &hours, &minutes, &seconds); err == nil && !estimated {
				l.seconds = min(hours*3600+minutes*60+seconds, 2*maxSeconds)
			}
			opening = false
			close(l.opened)
		}
	}
	if opening {
		close(l.opened)
	}
	_, _ = io.Copy(io.Discard, stderr) // after an overlong line; ffmpeg must not block on its log
}

func (l *ffmpegLog) noteComplaint(line string) {
	for _, level := range []string{"[error] ", "[fatal] "} {
		if _, text, ok := strings.Cut(line, level); ok && l.complaint == "" {
			l.complaint = strings.ToValidUTF8(text[:min(len(text), 200)], "")
		}
	}
}
