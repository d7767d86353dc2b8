package cli

// The flags that say how an alignment is written.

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
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

var (
	tiers    = []string{annotation.WordTier, annotation.SyllableTier, annotation.PhoneTier, annotation.SentenceTier, annotation.LineTier}
	framings = []annotation.Framing{annotation.Centred, annotation.Floor, annotation.Ceiling}
)

func writingFlags() []cli.Flag {
	return []cli.Flag{
		newChoiceFlag("tier", "the `TIERS` to add, with commas between them; the first is cut into clips, or written in a format that holds only one", "", tiers...),
		&cli.IntFlag{Name: "line-length", Usage: "put at most `N` characters on a line of subtitles", DefaultText: "42", Action: atLeast("line-length", 1)},
		switchFlag("word-times", "give each word its time in vtt and lrc"),
		&cli.IntFlag{Name: "hop", Usage: "count durations in frames of `N` samples", DefaultText: "none", Action: atLeast("hop", 1)},
		&cli.IntFlag{Name: "rate", Usage: "count samples at `HZ`, for clips, durations, phn and wrd", DefaultText: "the audio's", Action: atLeast("rate", 1)},
		newChoiceFlag("framing", "the `WAY` in which a recording's frames are counted", string(annotation.Centred), framings...),
	}
}

// oneOf returns a parser of a choice, in any letter case.
func oneOf[Name ~string](noun string, choices []Name) func(string) (Name, error) {
	return func(name string) (Name, error) {
		var names []string
		for _, choice := range choices {
			if strings.EqualFold(name, string(choice)) {
				return choice, nil
			}
			names = append(names, string(choice))
		}
		return "", fmt.Errorf("there is no %s %q; choose %s", noun, name, orList(names))
	}
}

func parseTiers(list string) (string, error) {
	names := strings.Split(list, ",")
	for i, name := range names {
		var err error
		if names[i], err = oneOf("tier", tiers)(strings.TrimSpace(name)); err != nil {
			return "", err
		}
	}
	return strings.Join(names, ","), nil
}

// writingOptions reads [writingFlags]. SampleRate is 0 without --rate.
func writingOptions(p *flagParser) annotation.Options {
	c := p.c
	return annotation.Options{
		Tier: parsed(p, "tier", parseTiers), LineLength: c.Int("line-length"), WordTimes: c.Bool("word-times"),
		Hop: c.Int("hop"), SampleRate: c.Int("rate"), Framing: parsed(p, "framing", oneOf("framing", framings)),
	}
}

// checkWriting refuses, before any long work, flags that would do nothing for a format.
func checkWriting(c *cli.Context, format annotation.Format) error {
	for _, use := range []struct {
		flag    string
		formats []string
	}{
		{"line-length", []string{"srt", "vtt", "lrc"}},
		{"word-times", []string{"vtt", "lrc"}},
		{"hop", []string{"durations"}},
		{"framing", []string{"durations"}},
		{"rate", []string{"durations", "phn", "wrd"}},
		{"retime", []string{"srt", "vtt"}},
	} {
		if c.IsSet(use.flag) && !(use.flag == "rate" && c.IsSet("clips")) && !slices.Contains(use.formats, string(format)) {
			return usagef(c, "--%s is for --format %s, and the output is %s", use.flag, orList(use.formats), format)
		}
	}
	switch {
	case format == annotation.Durations && !c.IsSet("hop"):
		return usagef(c, "durations are counted in frames; add --hop, and --rate if it is not the audio's: --hop 256 --rate 22050")
	case c.Int("line-length") > annotation.MaxLineLength:
		return usagef(c, "--line-length is at most %d", annotation.MaxLineLength)
	case c.Bool("retime") && (c.IsSet("line-length") || c.Bool("word-times")):
		return usagef(c, "--retime changes only times; leave it out to have the cues cut anew")
	}
	return nil
}

// countsSamples reports whether a format's times depend on the audio's rate.
func countsSamples(f annotation.Format) bool {
	return f == annotation.PHN || f == annotation.WRD || f == annotation.Durations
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
func subtitlesOf(u corpus.Utterance) ([]byte, annotation.Format, error) {
	raw, name := []byte(u.Text), cmp.Or(u.TranscriptFile, u.ID)
	if u.TranscriptFile != "" {
		var err error
		raw, err = textfile.ReadBytes(u.TranscriptFile)
		if err != nil {
			return nil, "", err
		}
	}
	format, err := annotation.SubtitleFormat(raw, annotation.Options{Encoding: u.Encoding})
	return raw, format, fault.In(name, err)
}

// writeTo writes the content of the file output, which is the alignment of u,
// whose audio has a sample rate.
func (s alignSettings) writeTo(w io.Writer, output string, u corpus.Utterance, a *annotation.Annotation, rate int) error {
	if s.retime {
		subtitles, format, err := subtitlesOf(u)
		if err != nil {
			return err
		} else if format != s.format {
			return fmt.Errorf("%s is %s, and --retime keeps the format; add --format %[2]s", cmp.Or(u.TranscriptFile, u.ID), format)
		}
		return fault.In(cmp.Or(u.TranscriptFile, u.ID), annotation.Retime(w, subtitles, a, annotation.Options{Encoding: u.Encoding}))
	}
	o := s.writing
	o.Name, o.SampleRate = path.Base(u.ID), cmp.Or(o.SampleRate, rate)
	if u.Audio != "" && u.Start == 0 { // a segment's times are not its recording's
		o.Media = mediaLink(u.Audio, output)
	}
	return annotation.Write(w, a, s.format, o)
}
