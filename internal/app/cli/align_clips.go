package cli

// The flags for clips, and what is said of them afterwards.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/clips"
)

func clipFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "clips", Usage: "also save each word, or each part of --tier, as a WAV file in `DIR`", TakesFile: true},
		&cli.StringFlag{Name: "clip-length", Usage: "join and part sentences into clips of `MIN-MAX` seconds, as in 2-15"},
		newChoiceFlag("manifest", "also list the clips that have no warning for some `TOOLS`, with commas between", "", clips.Manifests...),
	}
}

// openClips returns nil without --clips.
func openClips(c *cli.Context, tiers string) (*clips.Folder, error) {
	p := &flagParser{c: c}
	s := clips.Settings{
		Dir: c.String("clips"), Rate: c.Int("rate"), Overwrite: c.Bool("overwrite"),
		Length: parsed(p, "clip-length", clips.ParseLength), Manifests: parsed(p, "manifest", listOf(oneOf("tool", clips.Manifests))),
	}
	// Of several tiers, the one with the longest parts is cut.
	for _, tier := range []string{annotation.PhoneTier, annotation.SyllableTier, annotation.WordTier, annotation.SentenceTier, annotation.LineTier} {
		if slices.Contains(strings.Split(tiers, ","), tier) {
			s.Tier = tier
		}
	}
	if c.IsSet("clip-length") || c.IsSet("manifest") {
		if s.Tier = cmp.Or(s.Tier, annotation.SentenceTier); s.Dir == "" || s.Tier != annotation.SentenceTier && s.Tier != annotation.LineTier {
			return nil, usagef(c, "--clip-length and --manifest are for clips of sentences or lines; add --clips DIR --tier sentences")
		}
	}
	if p.err != nil || s.Dir == "" {
		return nil, p.err
	}
	return clips.Open(s)
}

func closeClips(c *cli.Context, folder *clips.Folder) error {
	summary, err := folder.Close()
	if folder.Kept > 0 {
		notef(c, "Kept %s that %s had already; --overwrite replaces them.", counted(folder.Kept, "clip"), folder.Dir)
	}
	if folder.Saved == 0 && summary == nil {
		return err
	}
	line := fmt.Sprintf("Saved %s in %s.", counted(folder.Saved, "clip"), folder.Dir)
	if summary != nil {
		var reasons []string
		leftOut := 0.0
		for _, reason := range slices.Sorted(maps.Keys(summary.LeftOut)) {
			if seconds := summary.LeftOut[reason]; seconds >= 0.05 {
				reasons, leftOut = append(reasons, lengthOfTime(seconds)+" of "+reason), leftOut+seconds
			}
		}
		line += fmt.Sprintf(" It keeps %s in %s without a warning", lengthOfTime(summary.Kept), counted(summary.Clips, "clip"))
		if len(reasons) > 0 {
			line += fmt.Sprintf(", and leaves out %s: %s", lengthOfTime(leftOut), strings.Join(reasons, ", "))
		}
		line += "."
	}
	notef(c, "%s", line)
	return err
}
