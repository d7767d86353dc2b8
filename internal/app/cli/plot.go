package cli

import (
	"cmp"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/plot"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

func plotCommand() *cli.Command {
	return &cli.Command{
		Name:      "plot",
		Usage:     "draw an alignment under its waveform and spectrogram",
		UsageText: "taualign plot AUDIO ALIGNMENT -o FILE.png|FILE.svg [OPTIONS]",
		Description: `ALIGNMENT is in any format that eval reads. Doubtful boundaries are marked if it
holds confidences, as JSON and CSV do. JSON also shows what fits poorly.

Examples:
  taualign plot speech.wav speech.json -o speech.png
  taualign plot talk.wav talk.TextGrid --from 1:30 --to 1:34 -o part.svg
  taualign plot speech.wav speech.json --reference speech.phn -o both.png`,
		Flags: []cli.Flag{
			outputFlag("write the picture to `FILE`"),
			&cli.StringFlag{Name: "from", Usage: "start at `TIME`, as in 90.5 or 1:30.5", DefaultText: "the start"},
			&cli.StringFlag{Name: "to", Usage: "stop at `TIME`", DefaultText: "the end"},
			&cli.StringFlag{Name: "reference", Usage: "draw the labels in `FILE` below, to compare", TakesFile: true},
			&cli.IntFlag{Name: "width", Usage: "make the picture `N` pixels wide", DefaultText: "to suit its length"},
			&cli.StringFlag{Name: "title", Usage: "head it with `TEXT`", DefaultText: "the recording's name"},
			channelFlag(),
			switchFlag("overwrite", "replace the picture if it is there already"),
			encodingFlag(),
		},
		Action: withOperands(2, 2, runPlot),
	}
}

func runPlot(c *cli.Context, args []string) error {
	audioPath, output, reference := args[0], c.String("output"), c.String("reference")
	p := &flagParser{c: c}
	options := plot.Options{
		View:  plot.View{Start: parsed(p, "from", parsePosition), End: parsed(p, "to", parsePosition), Channel: c.Int("channel")},
		Width: c.Int("width"), Title: c.String("title"),
	}
	format, err := plot.FormatOf(output)
	switch {
	case p.err != nil:
		return p.err
	case output == "":
		return usagef(c, "name the picture with -o, as in -o speech.png")
	case err != nil:
		return usagef(c, "%w", err)
	case c.IsSet("to") && options.End <= options.Start:
		return usagef(c, "--to must be later than --from")
	}
	rate, err := sampleRate(audioPath)
	if err != nil {
		return err
	}
	reading := annotation.Options{SampleRate: rate, Name: stem(audioPath), Encoding: c.String("encoding")}
	labels, err := annotation.ReadFile(args[1], reading)
	if err == nil && reference != "" {
		options.Reference, err = annotation.ReadFile(reference, reading)
	}
	if err == nil {
		err = prepareOutput(c, output, append(args, reference)...)
	}
	if err != nil {
		return err
	}
	options.NoFont = func(characters string) {
		notef(c, "warning: no font on this computer has %s, so some labels are blank; install one, or plot to a .svg, which the viewer letters", characters)
	}
	var drawErr error
	err = atomicfile.Write(output, func(w io.Writer) error {
		drawErr = plot.Alignment(w, format, audioPath, labels, options)
		return drawErr
	})
	return cmp.Or(drawErr, err)
}
