package corpus

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

func TestInACorpusOneSpeechTierIsEnough(t *testing.T) {
	root := tree(t, files{"a.wav": "", "a.txt": "other", "a.TextGrid": grid("Ann:he was", "coding:topic shift", "notes:said so", "a, b:both")})
	got, err := scan(t, root, Options{SpeechTiers: "Ann,Bo"}).Utterances[0].Transcript(annotation.Auto)
	if said(got) != "Ann 0-1 he was" || len(got.Tiers) != 4 {
		t.Errorf("in a corpus: got %q, %v", said(got), err)
	}
}

func TestSTMGivesChannels(t *testing.T) {
	for content, want := range map[string]map[string]int{
		"a A Ann 0 1.0 he\na B Bo 0 1.0 no":   {"Ann": 1, "Bo": 2},
		"a 2 Ann 0 1.0 he":                    {"Ann": 2},
		"a 1 any 0 1.0 he\na 2 any 0 1.0 no":  {"any-1": 1, "any-2": 2},
		"a 1 Ann 0 1.0 he\na 1 Bo 1.0 2.0 no": nil,
		"a NA Ann 0 1.0 he":                   nil,
	} {
		for _, name := range []string{"a.stm", "all.stm"} {
			got, err := scan(t, tree(t, files{"a.wav": "", name: content}), Options{}).Utterances[0].Transcript(annotation.Auto)
			channels := map[string]int{}
			for _, turn := range got.Turns {
				if turn.Channel != 0 {
					channels[turn.Speaker] = turn.Channel
				}
			}
			if err != nil || !maps.Equal(channels, want) {
				t.Errorf("%s %q: got %v, %v", name, content, channels, err)
			}
		}
	}
}

func TestARivalLabFileIsMentionedOnlyIfItDiffers(t *testing.T) {
	for lab, want := range map[string]int{"HE WAS\n": 0, "he was not": 1, "WEBVTT\n\n0:01 --> 0:02\nhe was\n": 0, "0 5000000 HH\n": 0} {
		root := tree(t, files{"a.wav": "", "a.txt": "He was.", "a.lab": lab})
		alone, _ := Find(filepath.Join(root, "a.wav"), Options{})
		for _, u := range []Utterance{alone, scan(t, root, Options{}).Utterances[0]} {
			if got, err := u.Transcript(annotation.Auto); err != nil || len(got.Warnings) != want {
				t.Errorf("%q: got %v, %v", lab, got.Warnings, err)
			}
		}
	}
}

func TestJSONLines(t *testing.T) {
	root := tree(t, files{"a.wav": "", "b.wav": "", "c.wav": "", "metadata.jsonl": `{"audio_filepath": "a.wav", "duration": NaN, "text": "he", "source_lang": "de"}

{"audio": {"path": "b.wav"}, "offset": 1, "duration": 0.5, "transcription": "'-x", "speaker": 12345678}
{"audio_filepath": "c.wav", "text": null}
{"audio_filepath": "c.wav", "te
`, "list.json": "[\n{\"file_name\": \"a.wav\", \"text\": \"he\"},\n{\"file_name\": \"d.wav\",\n\"text\": \"x\"}]"})
	c := scan(t, root, Options{})
	expect(t, root, c, []string{"a|root|a.wav|he", "b_00001000-00001500|12345678|b.wav|'-x|1-1.5/0"}, "metadata.jsonl: line 4", "metadata.jsonl: line 5")
	if got, _ := c.Utterances[0].Transcript(annotation.Auto); got.Language != "de" {
		t.Errorf("the language is %q", got.Language)
	}
	expect(t, root, scan(t, filepath.Join(root, "list.json"), Options{}), []string{"a|root|a.wav|he"}, "list.json: line 3")
}

func TestLayoutsOfWellKnownCorpora(t *testing.T) {
	root := tree(t, empty("19/198/19_198_0_1.wav", "19/198/19_198_0_1.normalized.txt", "19/198/19_198_0_1.original.txt", "19/198/19_198.trans.tsv", "SPEAKERS.txt"))
	expect(t, root, scan(t, root, Options{}), []string{"19/198/19_198_0_1|19|19/198/19_198_0_1.wav|19/198/19_198_0_1.normalized.txt"})

	root = tree(t, empty("wav48_trimmed/p1/p1_1_mic1.flac", "wav48_trimmed/p1/p1_1_mic2.flac", "wav48_trimmed/p2/p2_1_mic1.flac", "txt/p1/p1_1.txt", "txt/p1/p1_2.txt", "speaker-info.txt"))
	expect(t, root, scan(t, root, Options{}), []string{
		"wav48_trimmed/p1/p1_1_mic1|p1|wav48_trimmed/p1/p1_1_mic1.flac|txt/p1/p1_1.txt", "wav48_trimmed/p1/p1_1_mic2|p1|wav48_trimmed/p1/p1_1_mic2.flac|txt/p1/p1_1.txt",
	}, "txt/p1/p1_2.txt: it has no audio", "wav48_trimmed/p2/p2_1_mic1.flac: it has no transcript")

	root = tree(t, files{"sph/a.sph": "", "stm/a.stm": "a 1 A 0 1.0 he", "b.wav": "", "all.stm": "b.wav 1 B 0 1.0 she was", "c.wav": "", "c.json": `{"id": 1}`, "c.html": "<p>he</p>"})
	c := scan(t, root, Options{})
	expect(t, root, c, []string{"b|root|b.wav|all.stm", "c|root|c.wav|c.html", "sph/a|sph|sph/a.sph|stm/a.stm"})
	if got, err := c.Utterances[0].Transcript(annotation.Auto); said(got) != "B 0-1 she was" {
		t.Errorf("from the folder's STM: %q, %v", said(got), err)
	}
}

func FuzzJSONLines(f *testing.F) {
	f.Add(`{"audio_filepath": "a.wav", "offset": 1, "duration": 3, "text": "he"}`)
	f.Add(`[{"audio": {"path": "a.wav"}, "text": "he", "id": "../x"}]`)
	root := tree(f, empty("a.wav"))
	f.Fuzz(func(t *testing.T, content string) {
		fill(t, root, files{"manifest.jsonl": content})
		for _, u := range scan(t, root, Options{}).Utterances {
			if !filepath.IsLocal(u.ID) || u.Start < 0 {
				t.Errorf("got %+v", u)
			}
		}
	})
}

// said gives a transcript's text, or its turns, after its language.
func said(t annotation.Annotation) string {
	var parts []string
	for _, turn := range t.Turns {
		parts = append(parts, fmt.Sprintf("%s %g-%g %s", turn.Speaker, turn.Start, turn.End, turn.Text))
	}
	return t.Text + strings.Join(parts, "|")
}
