package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/system/fault"
)

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write an alignment in another format, without aligning it again",
		UsageText: "taualign convert ALIGNMENT [-o FILE] [OPTIONS]",
		Description: `The alignment may be - for standard input. JSON holds all that any format needs.
There is no audio to tell its rate, so formats that count samples need --rate.

Examples:
  taualign convert speech.json -o speech.TextGrid
  taualign convert corrected.TextGrid --format durations --hop 256 --rate 22050`,
		Flags: append([]cli.Flag{
			outputFlag("write to the file `PATH`"),
			newChoiceFlag("format", "the output's `FORMAT`", "by the extension of -o; table without -o", annotation.Formats()...),
			switchFlag("overwrite", "replace the output if it is there already"),
			encodingFlag(),
		}, writingFlags()...),
		Action: withOperands(1, 1, runConvert),
	}
}

func runConvert(c *cli.Context, args []string) error {
	p := &flagParser{c: c}
	s := alignSettings{output: c.String("output"), format: parsed(p, "format", annotation.ParseFormat), writing: writingOptions(p)}
	if p.err != nil {
		return p.err
	}
	source, name := args[0], stem(args[0])
	if source == standardStream {
		name = "stdin"
	}
	if err := s.settleOutput(c, name); err != nil {
		return err
	}
	if countsSamples(s.format) && !c.IsSet("rate") {
		return usagef(c, "the format %s counts samples; add --rate, as in --rate 16000", s.format)
	}
	a, err := readAlignment(c, source)
	if err != nil {
		return err
	}
	return writeOutput(c, s.output, []string{source}, func(w io.Writer) error { return s.writeTo(w, s.output, corpus.Utterance{ID: name}, a, 0) })
}

func readAlignment(c *cli.Context, path string) (*annotation.Annotation, error) {
	if format, _ := annotation.FormatOf(path); countsSamples(format) {
		return nil, usagef(c, "%s counts samples, at a rate that it does not state; convert a file whose times are seconds", path)
	}
	if path != standardStream {
		return annotation.ReadFile(path, annotation.Options{Encoding: c.String("encoding")})
	}
	a, err := annotation.Read(c.App.Reader, "", annotation.Options{Encoding: c.String("encoding")})
	return a, fault.In("standard input", err)
}
