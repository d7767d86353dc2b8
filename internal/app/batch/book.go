package batch

// A folder of tracks that all read one text.

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/decode/passage"
	"github.com/taualign/taualign/internal/system/fault"
)

// ScanTracks returns a recording, or those in a folder but for those in exclude, with 2 before 10.
func ScanTracks(root string, exclude ...string) (*corpus.Corpus, error) {
	paths, err := Recordings(root, exclude...)
	if err != nil {
		return nil, fault.Remedy(err, "name the folder of the book's tracks", "")
	}
	digits := regexp.MustCompile(`\d+`)
	padded := func(path string) string {
		return digits.ReplaceAllStringFunc(path, func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(padded(a), padded(b)) })
	c, taken := &corpus.Corpus{}, map[string]bool{}
	for _, path := range paths {
		id := strings.TrimSuffix(relative(folderOf(root), path), filepath.Ext(path))
		if taken[id] {
			c.Problems = append(c.Problems, corpus.Problem{Path: path, Err: fmt.Errorf("another track is named %s too; keep one of them", id)})
		} else {
			c.Utterances = append(c.Utterances, corpus.Utterance{ID: id, Audio: path})
		}
		taken[id] = true
	}
	return c, nil
}

// Book is the text that tracks read.
type Book struct{ Path, Text string }

// Unread describes each part of the book that has a word and lies in none of the passages.
func (b Book) Unread(passages []passage.Span) (parts []string) {
	passages = append(slices.SortedFunc(slices.Values(passages), func(a, b passage.Span) int { return cmp.Compare(a.From, b.From) }),
		passage.Span{From: len(b.Text), To: len(b.Text)})
	at := 0
	for _, p := range passages {
		if p.To > len(b.Text) { // of a track that was aligned with another edition
			continue
		}
		if gap := b.Text[at:max(at, p.From)]; strings.ContainsFunc(gap, unicode.IsLetter) {
			blank := len(gap) - len(strings.TrimLeftFunc(gap, unicode.IsSpace))
			parts = append(parts, "no track reads "+passage.Describe(b.Text, passage.Span{From: at + blank, To: p.From}))
		}
		at = max(at, p.To)
	}
	return parts
}

// completeRows takes it as usual that a track is an excerpt, and adds a row for each part that none reads.
func (b Book) completeRows(rows []Row) []Row {
	var passages []passage.Span
	for i, row := range rows {
		if row.Passage != nil {
			passages = append(passages, *row.Passage)
		}
		if row.Status == Warned && len(row.Warnings) == 1 && row.Passage != nil {
			rows[i].Status = Done
		}
	}
	if slices.ContainsFunc(rows, func(r Row) bool { return r.Status == Kept }) {
		return rows // what those tracks read is not known
	}
	for _, part := range b.Unread(passages) {
		rows = append(rows, Row{Status: Unread, Input: filepath.Base(b.Path), Details: part})
	}
	return rows
}
