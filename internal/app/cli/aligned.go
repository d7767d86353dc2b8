package cli

// Finding recordings that have been aligned, for the commands that make tables of them.

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/app/tokens"
)

// alignmentEndings are tried in order: a TextGrid is what people correct.
var alignmentEndings = []string{".TextGrid", ".textgrid", ".eaf", ".json", ".csv", ".tsv"}

type alignedRecording struct {
	corpus.Utterance
	path string // of the alignment; "" for the labels that the corpus itself finds
}

// read returns the alignment, with what it has lost of the recording's transcript, if that can be had.
func (r alignedRecording) read() (*annotation.Annotation, error) {
	a, err := r.readLabels()
	if err != nil {
		return nil, err
	}
	if t, err := r.Transcript(corpus.Words); err == nil && t.Tiers == nil {
		tokens.Restore(a, t)
	}
	return a, nil
}

func (r alignedRecording) readLabels() (*annotation.Annotation, error) {
	if r.path == "" {
		labels, err := r.Labels()
		if err == nil && labels == nil {
			err = errors.New("it has no alignment beside it; align it, and name the folder of alignments after the corpus")
		}
		return labels, err
	}
	rate, err := sampleRate(r.Audio)
	if err != nil {
		return nil, err
	}
	return annotation.ReadFile(r.path, annotation.Options{SampleRate: rate, Name: stem(r.Audio), Encoding: r.Encoding})
}

// findAligned reads the operands AUDIO [ALIGNMENT] or DIR [ALIGNMENTS].
func findAligned(c *cli.Context) ([]alignedRecording, []corpus.Problem, error) {
	args, err := operands(c, 1, 2)
	if err != nil {
		return nil, nil, err
	}
	source, alignments := args[0], c.Args().Get(1)
	switch {
	case isMissing(source):
		return nil, nil, fmt.Errorf("%s: there is no such file or folder", source)
	case audio.HasExtension(alignments):
		return nil, nil, usagef(c, "the recording comes first, and then its alignment")
	case isCorpus(source) && alignments != "" && !isDir(alignments):
		return nil, nil, usagef(c, "%s is a corpus, so its alignments are a folder, and %s is not one", source, alignments)
	case isCorpus(source):
		return findAlignedCorpus(source, alignments, c.String("encoding"))
	case alignments == "":
		return nil, nil, usagef(c, "name a recording and then its alignment, or a folder")
	}
	u, _ := corpus.Find(source, corpus.Options{Input: corpus.Words, Encoding: c.String("encoding")}) // it may have no transcript
	u.ID, u.Audio, u.Encoding = stem(source), source, c.String("encoding")
	return []alignedRecording{{u, alignments}}, nil, nil
}

func findAlignedCorpus(root, folder, encoding string) (found []alignedRecording, problems []corpus.Problem, err error) {
	scanned, err := batch.Scan(root, folder, corpus.Options{Encoding: encoding})
	if err != nil {
		return nil, nil, err
	}
	for _, p := range scanned.Problems {
		switch relative, err := filepath.Rel(root, p.Path); {
		case batch.StatusOf(p) == batch.NoTranscript && err == nil && filepath.IsLocal(relative): // an alignment needs none
			u := corpus.Utterance{ID: filepath.ToSlash(strings.TrimSuffix(relative, filepath.Ext(relative))), Audio: p.Path, Encoding: encoding}
			if dir := filepath.Dir(relative); dir != "." {
				u.Speaker = filepath.Base(dir)
			}
			scanned.Utterances = append(scanned.Utterances, u)
		case batch.StatusOf(p) != batch.NoAudio || audio.HasExtension(p.Path):
			problems = append(problems, p)
		}
	}
	if len(scanned.Utterances) == 0 {
		return nil, nil, fmt.Errorf("%s has no recordings; name the corpus first, and then the folder of its alignments", root)
	}
	slices.SortStableFunc(scanned.Utterances, func(a, b corpus.Utterance) int { return strings.Compare(a.ID, b.ID) })
	for _, u := range scanned.Utterances {
		base := filepath.Join(folder, filepath.FromSlash(u.ID))
		if folder == "" {
			base = strings.TrimSuffix(u.Audio, filepath.Ext(u.Audio))
		}
		isSegment := u.Start > 0 || u.End > 0
		switch i := slices.IndexFunc(alignmentEndings, func(ending string) bool { return !isMissing(base + ending) }); {
		case folder == "" && (i < 0 || isSegment):
			found = append(found, alignedRecording{u, ""})
		case i >= 0:
			found = append(found, alignedRecording{u, base + alignmentEndings[i]})
		default:
			problems = append(problems, corpus.Problem{Path: u.Audio, Err: fmt.Errorf("there is no %s.TextGrid, .eaf, .json or .csv; align it first", base)})
		}
	}
	if len(found) == 0 {
		return nil, nil, fmt.Errorf("%s has no alignment of any recording in %s; make them with `taualign align %s -o %s`", folder, root, root, folder)
	}
	return found, problems, nil
}
