package main

// Trying the built-in model on speech in each language: is right text believed,
// and wrong text doubted?

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/model"
)

const maxClips = 120

// corpora has the real speech of each language. Its folder is under -data or -debian.
var corpora = map[string]struct {
	source string
	root   *string
	folder string
}{
	"en": {"speechocean762 learners", data, "unheard/learners"}, "cs": {"Fish Fillets", debian, "test/cs"}, "ro": {"Tux Paint", debian, "test/ro"},
	"es": {"Asterisk, Mexican", debian, "test/es"}, "es-419": {"Asterisk, Mexican", debian, "test/es"}, "fr": {"Asterisk, Canadian", debian, "test/fr"},
	"it": {"Asterisk", debian, "train/it"}, "ru": {"Asterisk", debian, "train/ru/ivrvoice"},
	"de": {"Rhasspy", data, "voices/de"}, "nl": {"Rhasspy", data, "voices/nl"}, "sw": {"RoboTutor", data, "voices/sw"},
}

type clip struct{ path, text string }

func trySpeech(code string) {
	scratch := must(os.MkdirTemp("", "fit"))
	defer os.RemoveAll(scratch)
	var clips []clip
	trial := &languages.SpeechTrial{Source: "espeak-ng", Synthetic: true}
	if c, real := corpora[code]; real {
		trial = &languages.SpeechTrial{Source: c.source, Heard: strings.HasPrefix(c.folder, "train/") || strings.HasPrefix(c.folder, "voices/")}
		clips = sample(filepath.Join(*c.root, c.folder))
	} else if clips = synthesise(code, scratch); clips == nil {
		return
	}
	m, believed, doubted := must(model.English()), 0, 0
	for _, c := range clips {
		if believes(m, code, c.path, c.text) {
			believed++
		}
		if !believes(m, code, c.path, wrongText(c.text, clips)) {
			doubted++
		}
	}
	trial.Clips, trial.Believed, trial.Doubted = len(clips), percent(believed, len(clips), 0), percent(doubted, len(clips), 0)
	record(code, languages.Trials{Speech: trial})
}

func sample(folder string) []clip {
	all := must(corpus.Scan(folder, corpus.Options{})).Utterances
	clips := make([]clip, min(maxClips, len(all)))
	for i := range clips {
		u := all[i*len(all)/len(clips)]
		clips[i] = clip{u.Audio, must(u.Transcript(annotation.Words)).Text}
	}
	return clips
}

// synthesise has espeak-ng say a language's test sentences, if it has several.
func synthesise(code, scratch string) (clips []clip) {
	sentences := entries(filepath.Join(root, "languages/testdata/sentences.tsv"), `(?m)^`+code+`\t(.+)`)
	for i := 0; len(sentences) >= 5 && i < len(sentences); i++ {
		clips = append(clips, clip{filepath.Join(scratch, fmt.Sprint(i, ".wav")), sentences[i][1]})
		check(exec.Command("espeak-ng", "-v", code, "-s", "150", "-w", clips[i].path, clips[i].text).Run())
	}
	return clips
}

// wrongText is the nearest in length that shares under a third of the words.
func wrongText(text string, clips []clip) string {
	words := strings.Fields(strings.ToLower(text))
	unlike := slices.DeleteFunc(slices.Clone(clips), func(c clip) bool {
		others := strings.Fields(strings.ToLower(c.text))
		return 3*len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(others, word) })) >= len(words)
	})
	return pronounce.Least(unlike, func(c clip) int { return max(len(c.text)-len(text), len(text)-len(c.text)) }).text
}

func believes(m *model.Model, code, path, text string) bool {
	stream := must(audio.Open(path, audio.Options{}))
	defer stream.Close()
	a, err := m.Align(context.Background(), stream, annotation.Annotation{Text: text, Input: annotation.Words}, model.Options{Language: code, Jobs: 1})
	return err == nil && !slices.ContainsFunc(a.Warnings, func(w annotation.Warning) bool {
		return w.Kind == annotation.Mismatch || w.Kind == annotation.Unspoken
	})
}
