package main

// Trying the built-in model on speech in each language: is right text believed,
// and wrong text doubted?

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/model"
)

const maxClips = 120

// A trial is a corpus of one language. Its folder is under -data, or under
// -debian if it starts with test/ or train/.
type trial struct {
	code, source, folder string
	heard                bool // by the built-in model, in training
}

var trials = []trial{
	{"en", "speechocean762 learners", "unheard/learners", false},
	{"cs", "Fish Fillets", "test/cs", false},
	{"es", "Asterisk, Mexican", "test/es", false},
	{"es-419", "Asterisk, Mexican", "test/es", false},
	{"fr", "Asterisk, Canadian", "test/fr", false},
	{"ro", "Tux Paint", "test/ro", false},
	{"it", "Asterisk", "train/it", true},
	{"ru", "Asterisk", "train/ru/ivrvoice", true},
	{"de", "Rhasspy", "voices/de", true},
	{"nl", "Rhasspy", "voices/nl", true},
	{"sw", "RoboTutor", "voices/sw", true},
}

type clip struct{ path, text string }

func (s sources) trySpeech(codes []string) error {
	m, err := model.English()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "fit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	figures := map[string]string{}
	for _, code := range codes {
		label, clips, err := s.clipsOf(code, scratch)
		if err != nil {
			return fmt.Errorf("%s: %w", code, err)
		}
		if len(clips) == 0 {
			continue
		}
		believed, doubted := 0, 0
		for _, c := range clips {
			if believes(m, code, c.path, c.text) {
				believed++
			} else if s.errors > 0 {
				fmt.Println(" ", c.path, c.text)
			}
			if !believes(m, code, c.path, wrongText(c.text, clips)) {
				doubted++
			}
		}
		total := float64(len(clips))
		figures[code] = fmt.Sprintf("%s\t%d\t%.0f\t%.0f", label, len(clips), 100*float64(believed)/total, 100*float64(doubted)/total)
		fmt.Printf("%s\t%s\n", code, figures[code])
	}
	return s.record("speech.tsv", figures)
}

// clipsOf returns real speech if there is any, with its source and its kind.
func (s sources) clipsOf(code, scratch string) (label string, clips []clip, err error) {
	at := slices.IndexFunc(trials, func(t trial) bool { return t.code == code })
	if at < 0 {
		clips, err = s.synthesise(code, scratch)
		return "espeak-ng\tsynthetic", clips, err
	}
	t := trials[at]
	root := s.data
	if strings.HasPrefix(t.folder, "test/") || strings.HasPrefix(t.folder, "train/") {
		root = s.debian
	}
	if root == "" {
		return "", nil, errors.New("set -data and -debian")
	}
	found, err := corpus.Scan(filepath.Join(root, t.folder), corpus.Options{})
	if err != nil {
		return "", nil, err
	}
	count := min(maxClips, len(found.Utterances))
	for i := range count {
		u := found.Utterances[i*len(found.Utterances)/count]
		text, err := u.Transcript(corpus.Words)
		if err != nil {
			return "", nil, err
		}
		clips = append(clips, clip{u.Audio, text.Text})
	}
	if t.heard {
		return t.source + "\theard", clips, nil
	}
	return t.source + "\tunheard", clips, nil
}

// synthesise has espeak-ng say a language's test sentences, if it has several.
func (s sources) synthesise(code, scratch string) ([]clip, error) {
	sentences, err := os.ReadFile(filepath.Join(s.output, "languages", "testdata", "sentences.tsv"))
	if err != nil {
		return nil, err
	}
	var clips []clip
	for line := range strings.Lines(string(sentences)) {
		if text, ok := strings.CutPrefix(line, code+"\t"); ok {
			clips = append(clips, clip{filepath.Join(scratch, fmt.Sprint(code, len(clips), ".wav")), text})
		}
	}
	if len(clips) < 5 {
		return nil, nil
	}
	for _, c := range clips {
		say := exec.Command("espeak-ng", "-v", code, "-s", "150", "-w", c.path)
		say.Stdin = strings.NewReader(c.text)
		if complaint, err := say.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("espeak-ng: %w: %s", err, complaint)
		}
	}
	return clips, nil
}

// wrongText is the nearest in length that shares under a third of the words.
func wrongText(text string, clips []clip) string {
	words := strings.Fields(strings.ToLower(text))
	gap := func(other string) int { return max(len(other)-len(text), len(text)-len(other)) }
	nearest := ""
	for _, c := range clips {
		others := strings.Fields(strings.ToLower(c.text))
		shared := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(others, word) })
		if 3*len(shared) < len(words) && (nearest == "" || gap(c.text) < gap(nearest)) {
			nearest = c.text
		}
	}
	return nearest
}

func believes(m *model.Model, code, path, text string) bool {
	stream, err := audio.Open(path, audio.Options{})
	if err != nil {
		return false
	}
	defer stream.Close()
	a, err := m.Align(context.Background(), stream, corpus.Transcript{Text: text, Input: corpus.Words}, model.Options{Language: code, Jobs: 1})
	return err == nil && !slices.ContainsFunc(a.Warnings, func(w annotation.Warning) bool {
		return w.Kind == annotation.Mismatch || w.Kind == annotation.Unspoken
	})
}
