package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/review"
)

const usualReviewPort = 8417

var reviewTiers = []string{annotation.SyllableTier, annotation.SentenceTier, annotation.LineTier}

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "correct alignments in a browser, and learn from the corrections",
		UsageText: "taualign review DIR [OPTIONS]",
		Description: `DIR holds recordings with transcripts, TextGrids or both, or is empty: they
can be added on the page. It is served to this computer only, until Ctrl-C, at
the address that is printed. That has a token, which is new at each start unless
TAUALIGN_TOKEN sets it.

Examples:
  taualign review corpus/
  taualign review corpus/ --alignments aligned/    after: align corpus/ -o aligned/`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "alignments", Usage: "read and write the TextGrids in `FOLDER`", DefaultText: "beside the audio", TakesFile: true},
			&cli.IntFlag{Name: "port", Usage: "listen on port `N`; 0 takes any free one", DefaultText: fmt.Sprint(usualReviewPort, ", or any if that is taken"), Value: usualReviewPort},
			modelFlag(), whisperFlag(),
			languageFlag(),
			dictionariesFlag(), encodingFlag(),
			inputFlag(),
			switchFlag("ipa", "spell the phones of words in IPA"),
			trustFlag(),
			asSpokenFlag(),
			rulesFlag(),
			channelFlag(),
			speechTiersFlag(),
			shortestPauseFlag(),
			newChoiceFlag("tier", "the `TIERS` to add to new alignments, with commas between them", "", reviewTiers...),
		},
		Action: withOperands(1, 1, runReview),
	}
}

func runReview(c *cli.Context, args []string) error {
	p, port := &flagParser{c: c}, c.Int("port")
	settings := review.Settings{Dir: args[0], Alignments: c.String("alignments"), Options: transcriptOptions(p)}
	settings.SpeechTiers = c.String("speech-tiers")
	settings.Tiers, settings.Token = strings.Split(parsed(p, "tier", parseTiers), ","), os.Getenv("TAUALIGN_TOKEN")
	if p.err != nil {
		return p.err
	} else if port < 0 || port > 65535 {
		return usagef(c, "--port cannot be %d", port)
	}
	m, err := loadModel(c, c.StringSlice("dict"), &settings.Options)
	if err != nil {
		return err
	}
	settings.Model = m
	if c.IsSet("model") {
		settings.ModelName = c.String("model")
	}
	listener, err := review.Listen(port)
	if err != nil && !c.IsSet("port") {
		listener, err = review.Listen(0)
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	server, err := review.New(settings)
	if err != nil {
		return err
	}
	defer server.Close()

	const mostNotes = 10
	notes := server.Notes()
	for _, note := range notes[:min(len(notes), mostNotes)] {
		notef(c, "%s", note)
	}
	if len(notes) > mostNotes {
		notef(c, "… and %d more; `taualign check` lists them all.", len(notes)-mostNotes)
	}
	notef(c, "Open this address in a browser. Ctrl-C stops the server.")
	fmt.Fprintln(c.App.Writer, server.Address(listener))
	err = server.Serve(c.Context, listener)
	if unsaved := server.Unsaved(); len(unsaved) > 0 {
		notef(c, "The edits to %s are kept for next time, but are not saved to the TextGrid yet.", firstFew(unsaved, 5))
	}
	return err
}
