package cli

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
)

var convertCommand = &cli.Command{
	Name:      "convert",
	Usage:     "write an alignment in another format",
	UsageText: "taualign convert ALIGNMENT [-o FILE]",
	Description: `ALIGNMENT may be - for standard input. JSON holds all that any format needs.

Examples:
  taualign convert speech.json -o speech.TextGrid
  taualign convert corrected.TextGrid --format durations --hop 256 --rate 22050`,
	Flags:  append([]cli.Flag{encodingFlag}, outputFlags...),
	Action: action(1, 1, runConvert),
}

func runConvert(c *call) (err error) {
	source, out, reading := c.args[0], c.output(), annotation.Options{Encoding: c.String("encoding")}
	if err := out.settle(c, stem(source)); err != nil {
		return err
	}
	var a *annotation.Annotation
	switch format, _ := annotation.FormatOf(source); {
	case countsSamples(out.format) && !c.IsSet("rate"):
		return usagef("the format %s counts samples; add --rate, as in --rate 16000", out.format)
	case countsSamples(format):
		return usagef("%s counts samples, at a rate that it does not state; convert a file whose times are seconds", source)
	case source == standardStream:
		a, err = annotation.Read(os.Stdin, "", reading)
		err = fault.In("standard input", err)
	default:
		a, err = annotation.ReadFile(source, reading)
	}
	if err != nil {
		return err
	}
	return c.write(out.path, func(w io.Writer) error { return out.encode(w, corpus.Utterance{ID: stem(source)}, a) })
}
