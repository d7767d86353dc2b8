package clips

// The lists that NeMo, Kaldi and Lhotse train from. They are made from
// metadata.csv, and hold its clips that have no warning.

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

// Manifest names a tool whose lists can be written.
type Manifest string

// Manifests lists them all.
var Manifests = []Manifest{"nemo", "kaldi", "lhotse"}

var manifestFiles = map[Manifest][]string{
	"nemo":   {"manifest.jsonl"},
	"kaldi":  {"wav.scp", "text", "utt2spk", "spk2utt"},
	"lhotse": {"recordings.jsonl.gz", "supervisions.jsonl.gz"},
}

// An entry is a clip as trainers know it.
type entry struct {
	row
	audio.Info
	id, speaker, said string
	path              string // in full, since Kaldi and Lhotse count from the working folder
	words             []timedWord
}

type object = map[string]any

func writeManifests(dir string, l list, j journal) error {
	if len(j.manifests) == 0 {
		return nil
	}
	entries, err := entriesOf(dir, l, j)
	if err != nil {
		return err
	}
	for _, m := range j.manifests {
		files := make([]bytes.Buffer, len(manifestFiles[m]))
		switch m {
		case "nemo":
			err = listForNeMo(&files[0], entries)
		case "kaldi":
			listForKaldi(files, entries)
		case "lhotse":
			err = listForLhotse(files, entries)
		}
		for i, name := range manifestFiles[m] {
			if err = cmp.Or(err, atomicfile.WriteBytes(filepath.Join(dir, name), files[i].Bytes())); err != nil {
				return err
			}
		}
	}
	return nil
}

func entriesOf(dir string, l list, j journal) (entries []entry, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	cut := map[string]clip{}
	for _, s := range j.sources {
		for _, c := range s.Clips {
			cut[c.Name] = c
		}
	}
	for _, r := range l.rows {
		e := entry{row: r, said: oneLine(cmp.Or(r.text("normalized_text"), r.text("text"))), path: filepath.Join(dir, filepath.FromSlash(r.name()))}
		if r["warnings"] != "" || !exists(e.path) {
			continue
		} else if e.Info, err = audio.Probe(e.path); err != nil {
			return nil, err
		}
		// Kaldi needs ids that sort as their speakers do, and have no spaces.
		e.speaker = strings.ReplaceAll(safeLabel(cmp.Or(r.text("speaker"), r.text("source"))), "-", "_")
		e.id = e.speaker + "-" + url.PathEscape(strings.TrimSuffix(r.name(), ".wav"))
		if c := cut[r.name()]; c.Said == e.said { // else the user has corrected it
			e.words = c.Words
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.id, b.id) })
	return entries, nil
}

func listForNeMo(file *bytes.Buffer, entries []entry) error {
	var lines []object
	for _, e := range entries {
		lines = append(lines, object{
			"audio_filepath": e.name(), "duration": e.Duration, "text": e.said, "normalized_text": e.said, "text_no_preprocessing": e.text("text"),
		})
	}
	return writeLines(file, lines)
}

func listForKaldi(files []bytes.Buffer, entries []entry) {
	bySpeaker := map[string][]string{}
	for _, e := range entries {
		for i, value := range []string{e.path, e.said, e.speaker} {
			fmt.Fprintln(&files[i], e.id, value)
		}
		bySpeaker[e.speaker] = append(bySpeaker[e.speaker], e.id)
	}
	for _, speaker := range slices.Sorted(maps.Keys(bySpeaker)) {
		fmt.Fprintln(&files[3], speaker, strings.Join(bySpeaker[speaker], " "))
	}
}

func listForLhotse(files []bytes.Buffer, entries []entry) error {
	var recordings, supervisions []object
	milliseconds := func(seconds float64) float64 { return math.Floor(seconds*1000+1e-6) / 1000 }
	for _, e := range entries {
		recordings = append(recordings, object{
			"id": e.id, "sources": []object{{"type": "file", "channels": []int{0}, "source": e.path}}, "channel_ids": []int{0},
			"sampling_rate": e.Rate, "num_samples": int(math.Round(e.Duration * float64(e.Rate))), "duration": e.Duration,
		})
		words := [][]any{}
		for _, w := range e.words {
			start := milliseconds(w.Start)
			words = append(words, []any{w.Said, start, milliseconds(milliseconds(min(w.End, e.Duration)) - start)})
		}
		supervisions = append(supervisions, object{
			"id": e.id, "recording_id": e.id, "start": 0, "duration": e.Duration, "channel": 0, "text": e.text("text"), "speaker": e.speaker,
			"language": e.text("language"), "custom": object{"normalized_text": e.said}, "alignment": object{"word": words},
		})
	}
	for i, lines := range [][]object{recordings, supervisions} {
		packed := gzip.NewWriter(&files[i])
		if err := errors.Join(writeLines(packed, lines), packed.Close()); err != nil {
			return err
		}
	}
	return nil
}
