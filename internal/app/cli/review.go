package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/app/review"
)

const usualReviewPort = 8417

var reviewCommand = &cli.Command{
	Name:      "review",
	Usage:     "correct alignments in a browser, and learn from the corrections",
	UsageText: "taualign review DIR",
	Description: `DIR holds recordings with transcripts or TextGrids, or is empty. The page is served
to this computer only, until Ctrl-C, at the address that is printed. That has a
token, which is new at each start unless TAUALIGN_TOKEN sets it.

Examples:
  taualign review corpus/
  taualign review corpus/ --alignments aligned/    after: align corpus/ -o aligned/`,
	Flags: []cli.Flag{
		&cli.StringFlag{Name: "alignments", Usage: "keep the TextGrids in `FOLDER`", DefaultText: "beside the audio"},
		numberFlag("port", "listen on port `N`; 0 takes any", fmt.Sprint(usualReviewPort, ", if it is free"), 0, 65535),
		modelFlag, whisperFlag, languageFlag, dictFlag, encodingFlag, inputFlag, speechTiersFlag,
		ipaFlag, trustFlag, asSpokenFlag, rulesFlag, channelFlag, shortestPauseFlag, tierFlag,
	},
	Action: action(1, 1, runReview),
}

func runReview(c *call) (err error) {
	settings := review.Settings{
		Dir: c.args[0], Alignments: c.String("alignments"), SpeechTiers: c.String("speech-tiers"), Tiers: tierFlag.of(c), Token: os.Getenv("TAUALIGN_TOKEN"),
	}
	if settings.Model, settings.Options, err = c.load(""); err != nil {
		return err
	}
	if c.IsSet("model") {
		settings.ModelName = c.String("model")
	}
	port := usualReviewPort
	if c.IsSet("port") {
		port = c.Int("port")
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

	c.noteFew(server.Notes(), 10, "`taualign check`")
	c.notef("Open this address in a browser. Ctrl-C stops the server.")
	fmt.Println(server.Address(listener))
	err = server.Serve(c.ctx, listener)
	if unsaved := server.Unsaved(); len(unsaved) > 0 {
		c.remarkf("The edits to %s are kept for next time, but are not saved to the TextGrid yet.", firstFew(unsaved, 5))
	}
	return err
}
