// Benchmark measures the figures of docs/reference/accuracy.md, and prints
// them as Markdown tables. Run it from a clone:
//
//	go run ./tools/benchmark [flags] TIMIT_FOLDER
//
// The folder is all of TIMIT, whose core test set is then used, or a sample.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/model"
)

// bench is what the sections share.
type bench struct {
	ctx                       context.Context
	out                       io.Writer
	root                      string
	music, babble, songFolder string
	voiceFolders              []string
	modelName                 string
	effort                    float64
	seed                      uint64

	model *model.Model
	// speech is what is scored, and shared the SA sentences, which are only trained on.
	speech, shared []recording
	description    string
	// err is the first failure of a step that returns none.
	err error
}

type section struct {
	name, about string
	run         func(*bench) error
}

func sections() []section {
	return []section{
		{"accuracy", "boundaries from phones and from words", (*bench).accuracy},
		{"spoken", "the phones of words as spoken, against the labelled ones", (*bench).spoken},
		{"bursts", "which stops are given a burst, and their voice onset times", (*bench).bursts},
		{"conditions", "the utterances joined, in hard audio and with wrong text (needs -music and -babble)", (*bench).conditions},
		{"voices", "other voices and languages, joined (needs -voices)", (*bench).voices},
		{"songs", "lyrics with accompaniment (needs -songs)", (*bench).songs},
		{"trained", "adapting the model and training from scratch, in three folds of speakers", (*bench).trained},
		{"curve", "accuracy against minutes of labels", (*bench).curve},
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	b := &bench{ctx: ctx, out: out}
	chosen, err := b.parse(args)
	if err != nil {
		return err
	}
	if err := b.load(); err != nil {
		return err
	}
	b.note("Model: %s. Seed: %d. Data: %s", b.modelName, b.seed, b.description)
	for _, s := range chosen {
		if err := s.run(b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (b *bench) parse(args []string) (chosen []section, err error) {
	flags := flag.NewFlagSet("benchmark", flag.ExitOnError)
	names := flags.String("sections", "all", "the `sections` to run, with commas between")
	flags.StringVar(&b.modelName, "model", model.BuiltIn, "the `model` to measure, and to adapt")
	flags.StringVar(&b.music, "music", "", "a `folder` of music without voices")
	flags.StringVar(&b.babble, "babble", "", "a `folder` of speakers to mix babble from")
	flags.StringVar(&b.songFolder, "songs", "", "a `folder` of LANGUAGE/NAME.opus, each with a .txt and with its words' starts in a .words.tsv")
	flags.Func("voices", "a corpus with text, as `LANGUAGE=FOLDER`; may be repeated", func(value string) error {
		b.voiceFolders = append(b.voiceFolders, value)
		return nil
	})
	flags.Float64Var(&b.effort, "effort", 1, "train `X` times as long as usual")
	flags.Uint64Var(&b.seed, "seed", 0, "the seed of noise and of training")
	flags.Usage = func() {
		fmt.Fprintln(flags.Output(), "usage: go run ./tools/benchmark [flags] TIMIT_FOLDER")
		flags.PrintDefaults()
		fmt.Fprintln(flags.Output(), "sections:")
		for _, s := range sections() {
			fmt.Fprintf(flags.Output(), "  %-10s %s\n", s.name, s.about)
		}
	}
	if flags.Parse(args); flags.NArg() != 1 {
		return nil, fmt.Errorf("name one TIMIT folder; -h lists the flags")
	}
	all := sections()
	if b.root = flags.Arg(0); *names == "all" {
		return all, nil
	}
	for name := range strings.SplitSeq(*names, ",") {
		i := slices.IndexFunc(all, func(s section) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no section named %q; -h lists them", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b *bench) note(format string, args ...any) { fmt.Fprintf(b.out, format+"\n\n", args...) }

// fail keeps an error for print to return, so that a section need not check each step.
func (b *bench) fail(errs ...error) { b.err = cmp.Or(b.err, cmp.Or(errs...)) }

// print ends a section. It prints nothing after a failure or an interruption.
func (b *bench) print(tables ...eval.Table) error {
	if err := cmp.Or(b.err, b.ctx.Err()); err != nil {
		return err
	}
	err := eval.WriteTables(b.out, eval.Markdown, tables)
	fmt.Fprintln(b.out)
	return err
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1)))
}
