package cli

// Where and how an alignment is written.

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

// tiers are in order of the length of their parts.
var tiers = []string{annotation.PhoneTier, annotation.SyllableTier, annotation.WordTier, annotation.SentenceTier, annotation.LineTier}

var (
	formatFlag  = newOption("format", "the output's `FORMAT`", "by the name of -o; textgrid in a folder", annotation.ParseFormat, namesOf(annotation.Formats())...)
	tierFlag    = someOf("tier", "the `TIERS` to add, with commas between; a format that holds one takes the first", "", tiers...)
	framingFlag = oneOf("framing", "the `WAY` to count frames", "centred", annotation.Centred, annotation.Floor, annotation.Ceiling)
	outputFlags = []cli.Flag{
		outputFlag, overwriteFlag, formatFlag, tierFlag,
		numberFlag("line-length", "put at most `N` characters on a line of subtitles", "42", 1, annotation.MaxLineLength),
		switchFlag("word-times", "time each word in vtt and lrc"),
		numberFlag("hop", "count durations in frames of `N` samples", "none", 1, 1<<30),
		numberFlag("rate", "count samples at `HZ`, for clips, durations, phn and wrd", "the audio's", 1, 1<<30),
		framingFlag,
	}
)

type output struct {
	annotation.Options // SampleRate is 0 without --rate
	path               string
	format             annotation.Format
	retime             bool
}

func (c *call) output() output {
	return output{path: c.String("output"), format: formatFlag.of(c), retime: c.Bool("retime"), Options: annotation.Options{
		Tier: strings.Join(tierFlag.of(c), ","), LineLength: c.Int("line-length"), WordTimes: c.Bool("word-times"),
		Hop: c.Int("hop"), SampleRate: c.Int("rate"), Framing: framingFlag.of(c),
	}}
}

// settle decides the format and the file for one alignment.
func (o *output) settle(c *call, name string) error {
	switch byName, known := annotation.FormatOf(o.path); {
	case isStandard(o.path):
		o.format = cmp.Or(o.format, annotation.Table)
	case namesFolder(o.path):
		o.format = cmp.Or(o.format, annotation.TextGrid)
		o.path = filepath.Join(o.path, name+o.format.Extension())
	case o.format == "" && !known:
		return usagef("the name %s does not tell the format; end it in .TextGrid, .json or .csv, say, or add --format", o.path)
	default:
		o.format = cmp.Or(o.format, byName)
	}
	return c.checkFormat(o.format)
}

// checkFormat refuses, before any long work, flags that would do nothing for a format.
func (c *call) checkFormat(format annotation.Format) error {
	for _, use := range [][]string{
		{"line-length", "srt", "vtt", "lrc"}, {"word-times", "vtt", "lrc"}, {"retime", "srt", "vtt"},
		{"hop", "durations"}, {"framing", "durations"}, {"rate", "durations", "phn", "wrd"},
	} {
		if flag, formats := use[0], use[1:]; c.IsSet(flag) && !(flag == "rate" && c.IsSet("clips")) && !slices.Contains(formats, string(format)) {
			return usagef("--%s is for --format %s, and the output is %s", flag, orList(formats), format)
		}
	}
	switch {
	case format == annotation.Durations && !c.IsSet("hop"):
		return usagef("durations are counted in frames; add --hop, and --rate if it is not the audio's: --hop 256 --rate 22050")
	case c.Bool("retime") && (c.IsSet("line-length") || c.Bool("word-times")):
		return usagef("--retime changes only times; leave it out to have the cues cut anew")
	}
	return nil
}

// countsSamples reports whether a format's times depend on the audio's rate.
func countsSamples(f annotation.Format) bool {
	return f == annotation.PHN || f == annotation.WRD || f == annotation.Durations
}

func sampleRate(audioPath string) (int, error) {
	stream, err := audio.Open(audioPath, audio.Options{})
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	return stream.SourceRate(), nil
}

// mediaLink returns a recording's path from the folder of its output, or else in full.
func mediaLink(audioPath, output string) string {
	recording, _ := filepath.Abs(audioPath)
	dir, _ := filepath.Abs(filepath.Dir(output))
	if link, err := filepath.Rel(dir, recording); err == nil {
		return link
	}
	return recording
}

// subtitlesOf returns the content and the format of a transcript that is to be retimed.
func subtitlesOf(u corpus.Utterance) (raw []byte, format annotation.Format, err error) {
	raw = []byte(u.Text)
	if u.TranscriptFile != "" {
		raw, err = textfile.ReadBytes(u.TranscriptFile)
	}
	if err == nil {
		format, err = annotation.SubtitleFormat(raw, annotation.Options{Encoding: u.Encoding})
	}
	return raw, format, fault.In(cmp.Or(u.TranscriptFile, u.ID), err)
}

// encode writes a, which is the alignment of u.
func (o output) encode(w io.Writer, u corpus.Utterance, a *annotation.Annotation) (err error) {
	if o.retime {
		subtitles, format, err := subtitlesOf(u)
		if err == nil && format != o.format {
			err = fmt.Errorf("it is %s, and --retime keeps the format; add --format %[1]s", format)
		} else if err == nil {
			err = annotation.Retime(w, subtitles, a, annotation.Options{Encoding: u.Encoding})
		}
		return fault.In(cmp.Or(u.TranscriptFile, u.ID), err)
	}
	if o.SampleRate == 0 && countsSamples(o.format) {
		if o.SampleRate, err = sampleRate(u.Audio); err != nil {
			return err
		}
	}
	o.Name = path.Base(u.ID)
	if u.Audio != "" && u.Start == 0 { // a segment's times are not its recording's
		o.Media = mediaLink(u.Audio, o.path)
	}
	return annotation.Write(w, a, o.format, o.Options)
}
