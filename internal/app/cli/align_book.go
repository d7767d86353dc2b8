package cli

// Tracks that all read one book.

import (
	"context"
	"fmt"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/app/batch"
	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/model"
)

// scanTracks takes a folder of them, or one.
func scanTracks(root string, exclude []string) (*corpus.Corpus, error) {
	if !isDir(root) {
		return &corpus.Corpus{Utterances: []corpus.Utterance{{ID: stem(root), Audio: root}}}, nil
	}
	found, err := batch.ScanTracks(root, exclude...)
	if err == nil && len(found.Utterances) == 0 {
		err = fmt.Errorf("%s: there are no recordings here; name the folder of the book's tracks", root)
	}
	return found, err
}

// readBook has the work's utterances looked for in a book.
func (w *work) readBook(m *model.Model, path string, s alignSettings) error {
	text, err := corpus.Utterance{TranscriptFile: path, SpeechTiers: s.finding.SpeechTiers, Encoding: s.finding.Encoding}.Transcript(annotation.Words)
	if err != nil {
		return err
	}
	book, err := m.NewBook(text, s.options)
	w.book = &batch.Book{Path: path, Text: text.WholeText()}
	w.align = func(ctx context.Context, u corpus.Utterance, jobs int) (*annotation.Annotation, error) {
		stream, err := audio.Open(u.Audio, audio.Options{Channel: s.options.Channel, Jobs: jobs})
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		a, err := book.Align(ctx, stream, jobs)
		return a, fault.In(u.Audio, err)
	}
	return fault.In(path, err)
}
