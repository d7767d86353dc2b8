package cli

// The flags for clips, and what is said of them afterwards.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/app/clips"
)

var (
	clipLengthFlag = newOption("clip-length", "join and part sentences into clips of `MIN-MAX` seconds", "", clips.ParseLength)
	manifestFlag   = someOf("manifest", "also list the unwarned clips for some `TOOLS`", "", clips.Manifests...)
	clipFlags      = []cli.Flag{&cli.StringFlag{Name: "clips", Usage: "also save each word, or part of the coarsest --tier, as a WAV in `DIR`"}, clipLengthFlag, manifestFlag}
)

// openClips returns nil without --clips.
func (c *call) openClips() (*clips.Folder, error) {
	s := clips.Settings{Dir: c.String("clips"), Rate: c.Int("rate"), Overwrite: c.Bool("overwrite"), Length: clipLengthFlag.of(c), Manifests: manifestFlag.of(c)}
	for _, tier := range tiers {
		if slices.Contains(tierFlag.of(c), tier) {
			s.Tier = tier
		}
	}
	if c.IsSet("clip-length") || c.IsSet("manifest") {
		if s.Tier = cmp.Or(s.Tier, annotation.SentenceTier); s.Dir == "" || s.Tier != annotation.SentenceTier && s.Tier != annotation.LineTier {
			return nil, usagef("--clip-length and --manifest are for clips of sentences or lines; add --clips DIR --tier sentences")
		}
	}
	if s.Dir == "" {
		return nil, nil
	}
	return clips.Open(s)
}

func (c *aligning) closeClips() error {
	summary, err := c.clips.Close()
	if c.clips.Kept > 0 {
		c.remarkf("Kept %s that %s had already; --overwrite replaces them.", counted(c.clips.Kept, "clip"), c.clips.Dir)
	}
	if c.clips.Saved > 0 {
		c.remarkf("Saved %s in %s.", counted(c.clips.Saved, "clip"), c.clips.Dir)
	}
	if summary == nil {
		return err
	}
	c.remarkf("The data set keeps %s in %s without a warning.", lengthOfTime(summary.Kept), counted(summary.Clips, "clip"))
	var reasons []string
	leftOut := 0.0
	for _, reason := range slices.Sorted(maps.Keys(summary.LeftOut)) {
		if seconds := summary.LeftOut[reason]; seconds >= 0.05 {
			reasons, leftOut = append(reasons, lengthOfTime(seconds)+" of "+reason), leftOut+seconds
		}
	}
	if len(reasons) > 0 {
		c.remarkf("It leaves out %s: %s.", lengthOfTime(leftOut), strings.Join(reasons, ", "))
	}
	return err
}
