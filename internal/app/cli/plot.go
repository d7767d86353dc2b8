package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/plot"
)

var (
	startFlag = newOption("from", "start at `TIME`, as in 90.5 or 1:30.5", "", parsePosition)
	endFlag   = newOption("to", "stop at `TIME`", "", parsePosition)
)

var plotCommand = &cli.Command{
	Name:      "plot",
	Usage:     "draw an alignment under its waveform and spectrogram",
	UsageText: "taualign plot AUDIO ALIGNMENT -o FILE.png|FILE.svg",
	Description: `From JSON or CSV, doubtful boundaries and what fits poorly are marked.

Examples:
  taualign plot speech.wav speech.json -o speech.png
  taualign plot talk.wav talk.TextGrid --from 1:30 --to 1:34 -o part.svg
  taualign plot speech.wav speech.json --reference speech.phn -o both.png`,
	Flags: []cli.Flag{
		outputFlag, overwriteFlag, startFlag, endFlag, channelFlag, encodingFlag,
		&cli.StringFlag{Name: "reference", Usage: "draw the labels in `FILE` below"},
		numberFlag("width", "make it `N` pixels wide", "to suit its length", plot.MinWidth, plot.MaxWidth),
		&cli.StringFlag{Name: "title", Usage: "head it with `TEXT`"},
	},
	Action: action(2, 2, runPlot),
}

func runPlot(c *call) error {
	audioPath, output := c.args[0], c.String("output")
	options := plot.Options{
		View:  plot.View{Start: startFlag.of(c), End: endFlag.of(c), Channel: c.Int("channel")},
		Width: c.Int("width"), Title: c.String("title"),
		NoFont: func(characters string) {
			c.notef("warning: no font on this computer has %s, so some labels are blank; install one, or plot to a .svg, which the viewer letters", characters)
		},
	}
	format, err := plot.FormatOf(output)
	switch {
	case output == "":
		return usagef("name the picture with -o, as in -o speech.png")
	case err != nil:
		return usageError{err}
	case c.IsSet("to") && options.End <= options.Start:
		return usagef("--to must be later than --from")
	}
	labels, err := c.readLabels(c.args[1], audioPath)
	if err == nil && c.IsSet("reference") {
		options.Reference, err = c.readLabels(c.String("reference"), audioPath)
	}
	if err != nil {
		return err
	}
	return c.write(output, func(w io.Writer) error { return plot.Alignment(w, format, audioPath, labels, options) })
}

// readLabels reads a recording's alignment, whose times may count its samples.
func (c *call) readLabels(path, audioPath string) (*annotation.Annotation, error) {
	rate, err := sampleRate(audioPath)
	if err != nil {
		return nil, err
	}
	return annotation.ReadFile(path, annotation.Options{SampleRate: rate, Name: stem(audioPath), Encoding: c.String("encoding")})
}
