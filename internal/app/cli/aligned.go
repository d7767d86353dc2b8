package cli

// Finding recordings that have been aligned, for the commands that make tables of them.

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

// readAligned returns the alignment, with what it has lost of the recording's transcript, if that can be had.
func (c *call) readAligned(r alignedRecording) (a *annotation.Annotation, err error) {
	if r.path != "" {
		a, err = c.readLabels(r.path, r.Audio)
	} else if a, err = r.Labels(); err == nil && a == nil {
		err = errors.New("it has no alignment beside it; align it, and name the folder of alignments after the corpus")
	}
	if err != nil {
		return nil, err
	}
	if t, err := r.Transcript(annotation.Words); err == nil && t.Tiers == nil {
		tokens.Restore(a, t)
	}
	return a, nil
}

// findAligned reads the operands AUDIO ALIGNMENT or DIR [ALIGNMENTS], and also lists the files that they lead to.
func (c *call) findAligned() (found []alignedRecording, inputs []string, err error) {
	switch source, alignments := c.args[0], c.Args().Get(1); {
	case isMissing(source):
		err = fmt.Errorf("%s: there is no such file or folder", source)
	case audio.HasExtension(alignments):
		err = usagef("the recording comes first, and then its alignment")
	case isCorpus(source) && alignments != "" && !isDir(alignments):
		err = usagef("%s is a corpus, so its alignments are a folder, and %s is not one", source, alignments)
	case isCorpus(source):
		found, err = c.findAlignedCorpus(source, alignments)
	case alignments == "":
		err = usagef("name a recording and then its alignment, or a folder")
	default:
		u, _ := corpus.Find(source, corpus.Options{Input: annotation.Words, Encoding: c.String("encoding")}) // it may have no transcript
		u.ID, u.Audio = stem(source), source
		found = []alignedRecording{{u, alignments}}
	}
	for _, r := range found {
		inputs = append(inputs, r.Audio, r.path, r.TranscriptFile)
	}
	return found, inputs, err
}

func (c *call) findAlignedCorpus(root, folder string) (found []alignedRecording, err error) {
	scanned, err := batch.Scan(root, folder, c.finding())
	if err != nil {
		return nil, err
	}
	var problems []corpus.Problem
	for _, p := range scanned.Problems {
		switch relative, err := filepath.Rel(root, p.Path); {
		case errors.Is(p.Err, corpus.ErrNoTranscript) && err == nil && filepath.IsLocal(relative): // an alignment needs none
			u := corpus.Utterance{ID: filepath.ToSlash(strings.TrimSuffix(relative, filepath.Ext(relative))), Audio: p.Path, Encoding: c.String("encoding")}
			if dir := filepath.Dir(relative); dir != "." {
				u.Speaker = filepath.Base(dir)
			}
			scanned.Utterances = append(scanned.Utterances, u)
		case !errors.Is(p.Err, corpus.ErrNoAudio) || audio.HasExtension(p.Path):
			problems = append(problems, p)
		}
	}
	if len(scanned.Utterances) == 0 {
		return nil, fmt.Errorf("%s has no recordings; name the corpus first, and then the folder of its alignments", root)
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
		return nil, fmt.Errorf("%s has no alignment of any recording in %s; make them with `taualign align %[2]s -o %[1]s`", folder, root)
	}
	c.listSkipped(problems)
	return found, nil
}
