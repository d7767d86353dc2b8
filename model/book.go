package model

// Recordings that read one passage of a long text.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/decode/passage"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/judge"
	"github.com/taualign/taualign/internal/text/textfile"
)

// A Book is a long text, indexed once for all the recordings that read parts of
// it. It is safe for concurrent use. [Model.Align] needs none for one recording.
type Book struct {
	model   *Model
	text    annotation.Annotation
	options Options
	index   *passage.Book
}

// NewBook indexes a transcript of words.
func (m *Model) NewBook(t annotation.Annotation, o Options) (*Book, error) {
	t.Input = annotation.Words
	request, _ := m.byText(t, o)
	if request.err != nil {
		return nil, request.err
	}
	index, err := passage.NewBook(m.engine, request.Script, turns.Of(t))
	if err != nil {
		return nil, request.explain(err)
	}
	return &Book{m, t, o, index}, nil
}

// Align finds the passage that a file reads, and aligns it on so many cores, or
// on all if jobs is 0. The result has that passage alone, and its place in the book.
func (b *Book) Align(ctx context.Context, file *audio.Stream, jobs int) (*annotation.Annotation, error) {
	o := b.options
	o.Jobs = jobs
	return b.model.align(ctx, file, b.text, o, func(ctx context.Context, r audio.Reader, _ annotation.Annotation, o Options) (*annotation.Annotation, error) {
		recording, r, err := samples.InParts(ctx, r)
		if err != nil {
			return nil, err
		} else if recording.Part == nil {
			return nil, errors.New("a long recording can be looked for in a book only as a file")
		}
		span, err := b.index.Find(ctx, recording, jobs)
		if err != nil {
			return nil, err
		}
		return b.alignPassage(ctx, r, span, o)
	})
}

func (b *Book) alignPassage(ctx context.Context, r audio.Reader, span passage.Span, o Options) (*annotation.Annotation, error) {
	whole := b.index.Text()
	place := passage.Describe(whole, span)
	a, err := b.model.alignInBestLanguage(ctx, r, annotation.Annotation{Turns: b.index.Turns(span), Input: annotation.Words, Language: b.text.Language}, o)
	if err != nil {
		return nil, fmt.Errorf("it seems to read %s, but %w", place, err)
	}
	if a.Match < judge.Even {
		return nil, passage.ErrNotFound
	}
	if count := strings.Count(whole, whole[span.From:span.To]); count > 1 {
		return nil, fmt.Errorf("the text is too long for the recording, and has what it says %d times, first in %s; give only the passage that was read", count, place)
	}
	a.Offset = span.From
	dropUnread(a)
	message := "the recording reads one passage of the text, and the result has that alone: " + place
	a.Warnings = slices.Insert(a.Warnings, 0, annotation.Warning{Kind: annotation.Excerpt, Message: message, End: a.Duration})
	return a, nil
}

// dropUnread leaves out the sentences that the reader did, such as footnotes. They are
// no more the recording's than the rest of the book is, and their warnings stay.
func dropUnread(a *annotation.Annotation) {
	sentences, keptLines := a.Sentences(), map[int]bool{}
	isUnread := func(i annotation.Interval) bool {
		return i.Sentence > 0 && sentences[i.Sentence-1].Skipped && i.End == i.Start
	}
	for _, w := range a.Words() {
		keptLines[w.Line] = keptLines[w.Line] || !isUnread(w)
	}
	for _, tiers := range [][]annotation.Tier{a.Tiers, a.TextTiers} {
		for i, tier := range tiers {
			tiers[i].Intervals = slices.DeleteFunc(tier.Intervals, func(part annotation.Interval) bool {
				if tier.Level == annotation.LineTier {
					return part.Skipped && !keptLines[part.Line]
				}
				return !tier.Points && isUnread(part)
			})
		}
	}
	a.Link()
}

// alignWholeOrPassage looks for a passage if the text is too long for the recording.
func (m *Model) alignWholeOrPassage(ctx context.Context, r audio.Reader, t annotation.Annotation, o Options) (*annotation.Annotation, error) {
	const (
		briskPace      = 20       // phones a second; a text that needs more may be longer than what was read,
		impossiblePace = 60       // and one that needs this is, even with words left out
		leastPhones    = 100      // hold a sentence and as much again
		mostShare      = 2 / 3.0  // of the text is a passage; with more, the rest is unspoken
		shortBytes     = 64 << 10 // take little memory, and get the search's more exact errors
	)
	text := t.WholeText()
	if len(text) > textfile.MaxTranscriptBytes {
		return nil, textfile.ErrTooLong
	}
	phones := roughPhones(text)
	if phones < leastPhones || t.Timed() && len(text) <= shortBytes {
		return m.alignInBestLanguage(ctx, r, t, o)
	}
	recording, r, err := samples.InParts(ctx, r)
	if err != nil {
		return nil, err
	}
	needs := func(pace float64) bool { return recording.Part != nil && phones > pace*recording.Seconds }
	if needs(briskPace) && !o.Trust && !t.Timed() && !m.engine.Compiler(o.forAligning().Script).IsPhones(text, t.Input) {
		book, err := m.NewBook(t, o)
		if err != nil {
			return nil, err
		}
		if phones = float64(book.index.Phones()); needs(briskPace) {
			span, err := book.index.Find(ctx, recording, o.Jobs)
			if err == nil && float64(span.To-span.From) < mostShare*float64(len(text)) {
				return book.alignPassage(ctx, r, span, o)
			} else if err != nil && (!errors.Is(err, passage.ErrNotFound) || needs(impossiblePace)) {
				return nil, err
			}
		}
	}
	if len(text) > shortBytes && needs(4*impossiblePace) { // phones take several letters each, and speakers may overlap
		return nil, fmt.Errorf("%d kB of text cannot be said in %.1f s of audio; check that the two belong together", len(text)/1000, recording.Seconds)
	}
	return m.alignInBestLanguage(ctx, r, t, o)
}

// roughPhones counts one for a letter, and three for a character that is a syllable.
func roughPhones(text string) (count float64) {
	const firstSyllabic = 0x2e80
	for _, r := range text {
		if r >= firstSyllabic && unicode.IsLetter(r) {
			count += 3
		} else if !unicode.IsSpace(r) {
			count++
		}
	}
	return count
}
