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
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/app/clips"
	"github.com/taualign/taualign/model"
)

func alignCommand() *cli.Command {
	return &cli.Command{
		Name:      "align",
		Usage:     "align a recording, or a whole corpus, with what was said",
		UsageText: "taualign align AUDIO [TRANSCRIPT] [-o FILE] [OPTIONS]\ntaualign align DIR|MANIFEST -o OUTDIR [OPTIONS]\ntaualign align TRACKS BOOK -o OUTDIR|OUT.epub [OPTIONS]",
		Description: `A transcript is words or phones. If it is not named, it is found beside the audio
under the same name. Either may be - for standard input.

A corpus is mirrored in OUTDIR, with a report that lists every input, worst first.
If a run is stopped, the same command carries on. A recording that reads only a
passage of its text is looked for in it, and so is each of a book's tracks.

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
			outputFlag("write to `PATH`: a file, or a folder for a corpus"),
			newChoiceFlag("format", "the output's `FORMAT`", "by the extension of -o; textgrid in a folder; table without -o", annotation.Formats()...),
			&cli.StringFlag{Name: "text", Usage: "take `TEXT` as the transcript"},
			inputFlag(),
			speechTiersFlag(),
			modelFlag(), whisperFlag(),
			languageFlag(),
			dictionariesFlag(), encodingFlag(),
			strictFlag(),
			trustFlag(),
			switchFlag("ipa", "spell the phones of words in IPA"),
			asSpokenFlag(),
			rulesFlag(),
			switchFlag("bursts", "add a tier of the times at which stops are released"),
			channelFlag(),
			shortestPauseFlag(),
			switchFlag("retime", "write the subtitles that are the transcript again, with new times"),
			jobsFlag(),
			&cli.BoolFlag{Name: "with-inputs", Hidden: true}, // prints one recording as a corpus's line, which names the transcript that was found
			&cli.StringFlag{Name: "shard", Usage: "align only part `I/N` of a corpus, with I from 1 to N"},
			sortFlag(),
			switchFlag("overwrite", "replace outputs that are there already"),
		}, writingFlags(), clipFlags()),
		Action: withOperands(1, 2, runAlign),
	}
}

func trustFlag() cli.Flag {
	return switchFlag("trust", "the text is right: place every word, in order, and only warn")
}

func shortestPauseFlag() cli.Flag {
	return &cli.StringFlag{Name: "shortest-pause", Usage: "return a silence between words as a pause only if it lasts `TIME`, as in 150ms; none allows none", DefaultText: "50ms"}
}

// alignSettings are what one recording and a corpus have in common.
type alignSettings struct {
	options   model.Options
	output    string
	format    annotation.Format
	writing   annotation.Options
	finding   corpus.Options
	order     batch.Order
	retime    bool
	overwrite bool
	clips     *clips.Folder // nil without --clips
	book      string        // the text that all the tracks of a folder read
}

func runAlign(c *cli.Context, args []string) (err error) {
	p := &flagParser{c: c}
	s := alignSettings{
		options: transcriptOptions(p), output: c.String("output"), overwrite: c.Bool("overwrite"),
		format: parsed(p, "format", annotation.ParseFormat), writing: writingOptions(p), order: parsed(p, "sort", oneOf("order", orders)), retime: c.Bool("retime"),
	}
	s.finding = corpus.Options{Input: s.options.Input, SpeechTiers: c.String("speech-tiers"), Encoding: s.options.Encoding}
	shard := parsed(p, "shard", batch.ParseShard)
	if p.err != nil {
		return p.err
	}
	if s.clips, err = openClips(c, s.writing.Tier); err != nil {
		return err
	} else if s.clips != nil {
		defer func() { err = cmp.Or(closeClips(c, s.clips), err) }()
	}
	defer collectLess()()
	source, transcript := args[0], ""
	if len(args) == 2 {
		transcript, s.book = args[1], args[1]
	}
	switch whole := isCorpus(source); {
	case audio.HasExtension(transcript) && audio.HasExtension(source):
		return usagef(c, "%s is a second recording; to align several, name their folder and add -o OUTDIR", transcript)
	case audio.HasExtension(transcript):
		return usagef(c, "the recording comes first: taualign align %s %s", transcript, source)
	case isMissing(source) && !audio.HasExtension(source):
		return fmt.Errorf("%s: there is no such file or folder", source)
	case isEPUB(s.output):
		return writeReadAlong(c, source, s)
	case whole && (transcript != "" && (!isDir(source) || namesFolder(transcript) || isMissing(transcript) && s.output == "") || c.IsSet("text")):
		return usagef(c, "%s is a corpus, which brings its own transcripts; name the folder for its outputs with -o", source)
	case whole && transcript != "" && (s.retime || c.IsSet("shard")):
		return usagef(c, "--retime and --shard are not for the tracks of a book")
	case whole && s.output == standardStream && s.format == annotation.JSON:
		return streamCorpus(c, source, shard, s)
	case whole && (s.output == "" || s.output == standardStream):
		return usagef(c, "%s is taken for a corpus, which needs a folder for its outputs; add -o OUTDIR, or name a recording", source)
	case whole:
		if _, known := annotation.FormatOf(s.output); known && !namesFolder(s.output) {
			notef(c, "warning: %s will be a folder, with a file for each recording; --format chooses their format", s.output)
		}
		if s.retime {
			s.format = cmp.Or(s.format, annotation.SRT)
			s.finding.Prefer = []string{s.format.Extension()}
		}
		s.format = cmp.Or(s.format, annotation.TextGrid)
		if err := checkWriting(c, s.format); err != nil {
			return err
		}
		return alignCorpus(c, source, shard, s)
	case c.IsSet("shard"):
		return usagef(c, "--shard divides a corpus, and %s is not a folder or a manifest", source)
	case strings.Contains(transcript, " ") && len(filepath.Ext(transcript)) < 2 && isMissing(transcript):
		return fmt.Errorf("there is no file named %.60q; to type the transcript itself, put --text before it", transcript)
	}
	return alignOne(c, source, transcript, s)
}

func isCorpus(path string) bool {
	return namesFolder(path) || slices.Contains([]string{".csv", ".tsv", ".scp", ".txt", ".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path)))
}

func sampleRate(audioPath string) (int, error) {
	stream, err := audio.Open(audioPath, audio.Options{})
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	return stream.SourceRate(), nil
}
