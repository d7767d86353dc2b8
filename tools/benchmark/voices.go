package main

// Songs, and speech that has text and no times.

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/eval"
	"github.com/taualign/taualign/features"
)

// The built-in model must start songFloor per cent of the words within songToleranceMs.
const songToleranceMs, songFloor = 300, 76

func (b *bench) songs() error {
	if b.songFolder == "" {
		b.note("Songs are left out: they need -songs.")
		return nil
	}
	t := startsTable("Songs", songToleranceMs)
	_, err := b.countSongs(&t)
	b.fail(err)
	return b.print(t)
}

func (b *bench) countSongs(t *eval.Table) (total starts, err error) {
	tables, _ := filepath.Glob(filepath.Join(b.songFolder, "*", "*.words.tsv"))
	if len(tables) == 0 {
		return total, fmt.Errorf("%s has no LANGUAGE/NAME.words.tsv", b.songFolder)
	}
	for _, table := range tables {
		stem := strings.TrimSuffix(table, ".words.tsv")
		song, err := readSong(stem)
		if err != nil {
			return total, err
		}
		n := b.countStarts(song, filepath.Base(filepath.Dir(stem)), songToleranceMs)
		t.Rows = append(t.Rows, n.row(filepath.Base(stem)))
		total = starts{total.all + n.all, total.right + n.right, total.sure + n.sure, total.sureAndRight + n.sureAndRight, total.hidden + n.hidden}
	}
	t.Rows = append(t.Rows, total.row("all"))
	return total, nil
}

// readSong reads STEM.opus, its lines from STEM.txt, and their words' starts
// from the first column of STEM.words.tsv, which has a header.
func readSong(stem string) (song scene, err error) {
	clip, err := audio.ReadFile(stem+".opus", audio.Options{Rate: features.Rate})
	if err != nil {
		return song, err
	}
	lyrics, err := os.ReadFile(stem + ".txt")
	if err != nil {
		return song, err
	}
	table, err := os.ReadFile(stem + ".words.tsv")
	if err != nil {
		return song, err
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if count := len(strings.Fields(string(lyrics))); count != len(rows) {
		return song, fmt.Errorf("%s has %d words and %d times", stem, count, len(rows))
	}
	song.samples = clip.Samples
	for line := range strings.Lines(string(lyrics)) {
		var timed []annotation.Interval
		for word := range strings.FieldsSeq(line) {
			first, _, _ := strings.Cut(rows[0], "\t")
			start, err := strconv.ParseFloat(first, 64)
			if err != nil {
				return song, fmt.Errorf("%s.words.tsv: %w", stem, err)
			}
			timed = append(timed, annotation.Interval{Label: word, Start: start})
			rows = rows[1:]
		}
		song.lines = append(song.lines, timed)
	}
	return song, nil
}

func (b *bench) voices() error {
	const slack = 0.05
	if len(b.voiceFolders) == 0 {
		b.note("Other voices are left out: they need -voices.")
		return nil
	}
	t := eval.Table{
		Title: "Other voices", Caption: "Each corpus joined into one recording. Per cent of the letters whose word lands in its own clip.",
		Header: []string{"Corpus", "Clips", "Per cent"},
	}
	for _, given := range b.voiceFolders {
		language, folder, _ := strings.Cut(given, "=")
		clips, err := readClips(folder)
		if err != nil {
			return err
		}
		all, inPlace := 0, 0
		b.alignScene(joinScenes(clips...), language, func(clip annotation.Interval, byLetter []annotation.Interval, _ []annotation.Warning) {
			all += len(byLetter)
			for _, w := range byLetter {
				if !w.Skipped && clip.Start-slack <= w.Start && w.End <= clip.End+slack {
					inPlace++
				}
			}
		})
		t.Rows = append(t.Rows, []string{filepath.Base(folder), fmt.Sprint(len(clips)), percent(inPlace, all)})
	}
	return b.print(t)
}

// readClips gives each recording of a corpus its whole text as one interval.
func readClips(folder string) (clips []scene, err error) {
	found, err := corpus.Scan(folder, corpus.Options{})
	if err != nil {
		return nil, err
	}
	for _, u := range found.Utterances {
		clip, err := audio.ReadFile(u.Audio, audio.Options{Rate: features.Rate})
		if err != nil {
			return nil, err
		}
		t, err := u.Transcript(annotation.Words)
		if err != nil {
			return nil, err
		}
		clips = append(clips, scene{clip.Samples, [][]annotation.Interval{{{Label: strings.TrimSpace(t.Text), End: clip.Duration()}}}})
	}
	return clips, nil
}
