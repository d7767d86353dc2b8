// Grabcut repeats the experiment of Hazan, Maji, Keshet and Jaakkola (2013) with
// package learn: it cross-validates a foreground segmenter under each learner,
// and prints the losses beside the published ones.
//
//	go run ./examples/grabcut [-folds N] [-epochs N] [-seed N] FOLDER
//
// FOLDER holds images/NAME.jpg or .png, trimaps/NAME.png and truth/NAME.png,
// such as the 50 of Blake, Rother, Brown, Pérez and Torr (2004).
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/taualign/taualign/learn"
)

func main() {
	folds := flag.Int("folds", 5, "parts to cross-validate on")
	epochs := flag.Int("epochs", 4, "passes over the training pictures")
	seed := flag.Uint64("seed", 0, "for the learners")
	flag.Parse()
	if flag.NArg() != 1 || *folds < 2 || *epochs < 1 {
		fmt.Fprintln(os.Stderr, "usage: grabcut [-folds N] [-epochs N] [-seed N] FOLDER, with at least 2 folds and 1 epoch")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, flag.Arg(0), *folds, learn.Settings{Epochs: *epochs, Seed: *seed}); err != nil {
		fmt.Fprintln(os.Stderr, "grabcut:", err)
		os.Exit(1)
	}
}

// run prints the table in Markdown, each row as it is ready.
func run(ctx context.Context, out io.Writer, folder string, folds int, s learn.Settings) error {
	pictures, err := readFolder(folder)
	if err != nil {
		return err
	}
	if len(pictures) < folds {
		return fmt.Errorf("%s has %d pictures, too few for %d folds", folder, len(pictures), folds)
	}
	fmt.Fprintf(out, "Mean loss in per cent on %d pictures, in %d folds. ± is the standard error of the paired difference.\n\n", len(pictures), folds)
	fmt.Fprintln(out, "| Method | GrabCut | less the first row | PASCAL | GrabCut, published | PASCAL, published |")
	fmt.Fprintln(out, "|---"+strings.Repeat("|--:", 5)+"|")
	var first []float64
	for _, m := range methods() {
		grabCut, pascal, err := crossValidate(ctx, pictures, folds, m.train, s)
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		difference := ""
		if first == nil {
			first = grabCut
		} else {
			mean, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(first)), grabCut, first), nil)
			difference = fmt.Sprintf("%+.2f ± %.2f", mean, deviation/math.Sqrt(float64(len(first))))
		}
		fmt.Fprintf(out, "| %s | %.2f | %s | %.2f | %s | %s |\n", m.name,
			stat.Mean(grabCut, nil), difference, stat.Mean(pascal, nil), cell(m.published[0]), cell(m.published[1]))
	}
	_, err = fmt.Fprintln(out, "| GMMRF (Blake and others), not run here | | | | 7.88 | 5.85 |")
	return err
}

func cell(published float64) string {
	if published == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", published)
}

// crossValidate returns each picture's losses in per cent, under weights learnt on the other folds.
func crossValidate(ctx context.Context, pictures []*segmenter, folds int, train trainer, s learn.Settings) (grabCut, pascal []float64, err error) {
	grabCut, pascal = make([]float64, len(pictures)), make([]float64, len(pictures))
	for fold := range folds {
		var others []*segmenter
		for i, p := range pictures {
			if i%folds != fold {
				others = append(others, p)
			}
		}
		w, err := train(ctx, others, s)
		if err != nil {
			return nil, nil, err
		}
		for i := fold; i < len(pictures); i += folds {
			y := pictures[i].Predict(w)
			grabCut[i], pascal[i] = 100*pictures[i].grabCutLoss(y), 100*pictures[i].pascalLoss(y)
		}
	}
	return grabCut, pascal, nil
}
