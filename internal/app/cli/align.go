package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/app/clips"
	"github.com/taualign/taualign/internal/pronounce/languages"
)

var shardFlag = newOption("shard", "align only part `I/N` of a corpus", "", batch.ParseShard)

var alignCommand = &cli.Command{
	Name:      "align",
	Usage:     "align a recording, or a whole corpus, with what was said",
	UsageText: "taualign align AUDIO [TRANSCRIPT] [-o FILE]\ntaualign align DIR|MANIFEST -o OUTDIR\ntaualign align TRACKS BOOK -o OUTDIR|OUT.epub",
	Description: `A transcript that is not named is found beside the audio. Either may be - for
standard input. If a corpus's run is stopped, the same command carries on.

Examples:
  taualign align speech.wav speech.txt
  taualign align speech.mp3 --text "what was said" -o speech.TextGrid
  taualign align speech.wav --text "HH AH L OW" --input phones --format json
  taualign align speech.wav --clips vowels/ --tier phones
  taualign align tracks/ book.epub -o aligned/ --clips set/ --clip-length 2-15
  taualign align tracks/ book.epub -o aloud.epub
  taualign align film.mkv late.srt --retime -o film.srt
  taualign align corpus/ -o aligned/ --dict names.dict`,
	Flags: slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "text", Usage: "take `TEXT` as the transcript"},
		inputFlag, speechTiersFlag, encodingFlag, languageFlag, dictFlag, strictFlag, trustFlag,
		modelFlag, whisperFlag, channelFlag, ipaFlag, asSpokenFlag, rulesFlag, shortestPauseFlag,
		switchFlag("bursts", "add a tier of the times at which stops are released"),
		switchFlag("retime", "write the transcript's subtitles again, with new times"),
		&cli.BoolFlag{Name: "with-inputs", Hidden: true}, // prints one recording as a corpus's line, which names the transcript that was found
	}, outputFlags, clipFlags, []cli.Flag{jobsFlag, shardFlag, sortFlag}),
	Action: action(1, 2, runAlign),
}

// aligning is a call of align.
type aligning struct {
	*call
	source, transcript string // the operands
	out                output
	clips              *clips.Folder // nil without --clips
}

func runAlign(call *call) (err error) {
	c := &aligning{call: call, source: call.args[0], transcript: call.Args().Get(1), out: call.output()}
	if c.clips, err = c.openClips(); err != nil {
		return err
	} else if c.clips != nil {
		defer func() { err = cmp.Or(c.closeClips(), err) }()
	}
	defer collectLess()()
	switch source, transcript, whole := c.source, c.transcript, isCorpus(c.source); {
	case audio.HasExtension(transcript) && audio.HasExtension(source):
		return usagef("%s is a second recording; to align several, name their folder and add -o OUTDIR", transcript)
	case audio.HasExtension(transcript):
		return usagef("the recording comes first: taualign align %s %s", transcript, source)
	case isMissing(source) && !audio.HasExtension(source):
		return fmt.Errorf("%s: there is no such file or folder", source)
	case strings.EqualFold(filepath.Ext(c.out.path), ".epub"):
		return c.readAlong()
	case whole && (transcript != "" && (!isDir(source) || namesFolder(transcript) || isMissing(transcript) && c.out.path == "") || c.IsSet("text")):
		return usagef("%s is a corpus, which brings its own transcripts; name the folder for its outputs with -o", source)
	case whole && transcript != "" && (c.out.retime || c.IsSet("shard")):
		return usagef("--retime and --shard are not for the tracks of a book")
	case whole && c.out.path == standardStream && c.out.format == annotation.JSON && !c.out.retime:
		return c.streamCorpus()
	case whole && isStandard(c.out.path):
		return usagef("%s is taken for a corpus, which needs a folder for its outputs; add -o OUTDIR, or name a recording", source)
	case whole:
		return c.alignCorpus()
	case c.IsSet("shard"):
		return usagef("--shard divides a corpus, and %s is not a folder or a manifest", source)
	case strings.Contains(transcript, " ") && len(filepath.Ext(transcript)) < 2 && isMissing(transcript):
		return fmt.Errorf("there is no file named %.60q; to type the transcript itself, put --text before it", transcript)
	case transcript != "" && c.IsSet("text"):
		return usagef("give a transcript file or --text, not both")
	case source == standardStream && isStandard(transcript) && !c.IsSet("text"):
		return usagef("audio from standard input needs a transcript file or --text")
	}
	return c.alignOne()
}

func (c *call) remarkGuessed(words []string, limit int) {
	if len(words) > 0 {
		c.remarkf("Guessed how to say %s that no dictionary has (--dict adds your own): %s.", counted(len(words), "word"), firstFew(words, limit))
	}
}

// remarkLanguage says which language was taken for one that nobody named.
func (c *call) remarkLanguage(what, code string) {
	c.remarkf("Read %sas %s (%s); --language names another.", what, languages.Name(code), code)
}
