package corpus

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/testenv"
)

// grid makes a TextGrid from tiers of the form "name:label|label", whose intervals last a second each.
func grid(tiers ...string) string {
	text, longest := "", 0
	for _, tier := range tiers {
		name, list, _ := strings.Cut(tier, ":")
		labels := strings.Split(list, "|")
		longest = max(longest, len(labels))
		text += fmt.Sprintf("\"IntervalTier\" %q 0 %d %[2]d\n", name, len(labels))
		for i, label := range labels {
			text += fmt.Sprintf("%d %d %q\n", i, i+1, label)
		}
	}
	return fmt.Sprintf("File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n0 %d <exists> %d\n%s", longest, len(tiers), text)
}

var transcriptCases = []struct {
	name, content string
	ask           annotation.Input
	text          string
	input         annotation.Input
}{
	{"a.txt", "\uFEFFIt’s a café\r\n", annotation.Auto, "It’s a café", annotation.Auto},
	{"a.txt", "\xff\xfe\x83\x02 \x00i\x00", annotation.Phones, "ʃ i", annotation.Phones},
	{"a.txt", "cafe\u0301", annotation.Auto, "cafe\u0301", annotation.Auto},
	{"a.TXT", "0 54682 She had your suit.\n", annotation.Auto, "She had your suit.", annotation.Auto},
	{"a.txt", "1984 2001 were good years", annotation.Auto, "1984 2001 were good years", annotation.Auto},
	{"a.txt", "100 20000 or more", annotation.Auto, "100 20000 or more", annotation.Auto},
	{"a.txt", "0 1 2 3", annotation.Auto, "0 1 2 3", annotation.Auto},
	{"a.txt", "0.0\t0.5\thello\n0.5\t1.0\tthere\n", annotation.Auto, "hello there", annotation.Words},
	{"a.srt", "1\r\n00:00:00,100 --> 00:00:01,200\r\nHe was\r\n42\r\n\r\n2\r\n00:00:01,200 --> 00:00:02,900\r\n<i>ill</i>-disposed\r\n", annotation.Auto, "He was\n42\nill-disposed", annotation.Auto},
	{"a.vtt", "WEBVTT\n\nNOTE not said\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v Anna>R&amp;D < 3\n", annotation.Auto, "R&D < 3", annotation.Auto},
	{"a.txt", "1\n00:00:00,100 --> 00:00:01,200\nHe was\n", annotation.Auto, "He was", annotation.Auto},
	{"a.txt", "cause --> effect", annotation.Auto, "cause --> effect", annotation.Auto},
	{"a.phones", "E e | S s", annotation.Auto, "E e | S s", annotation.Phones},
	{"a.lab", "1984 2001 were good years", annotation.Auto, "1984 2001 were good years", annotation.Auto},
	{"a.lab", "she had your suit", annotation.Auto, "she had your suit", annotation.Auto},
	{"a.lab", "0 5000000 sil\n5000000 6000000 SH\n", annotation.Auto, "sil SH", annotation.Phones},
	{"a.lab", "0 5000000 sil\n5000000 6000000 a\n", annotation.Words, "a", annotation.Words},
	{"a.PHN", "100 800 h#\n800 900 sh\n2000 2100 iy\n", annotation.Auto, "h# sh sil iy", annotation.Phones},
	{"a.wrd", "800 900 she\n900 990 had\n", annotation.Auto, "she had", annotation.Words},
	{"a.ctm", "b 1 0 1 other\na 1 0 1 this\n", annotation.Auto, "this", annotation.Words},
	{"a.TextGrid", grid("words:|she|", "phones:||S|S|sil|sil|i|"), annotation.Auto, "sil S S sil i sil", annotation.Phones},
	{"a.TextGrid", grid("words:|in|sp|New York|now", "phones:|S|"), annotation.Words, "in New_York now", annotation.Words},
	{"a.textgrid", grid("word:|she|had"), annotation.Auto, "she had", annotation.Words},
	{"a.txt", grid("word:|she|had"), annotation.Auto, "she had", annotation.Words},
}

func TestTranscripts(t *testing.T) {
	for _, c := range transcriptCases {
		got, err := readFile(filepath.Join(tree(t, files{c.name: c.content}), c.name), c.ask)
		if err != nil || got.WholeText() != c.text || got.Input != c.input || got.Timed() {
			t.Errorf("%s %q: got %q as %v, %v", c.name, c.content, got.WholeText(), got.Input, err)
		}
	}
	root := tree(t, files{"a.txt": "120 54682 She had", "a.phn": ""})
	if got, err := readFile(filepath.Join(root, "a.txt"), annotation.Auto); got.Text != "She had" {
		t.Errorf("beside a .phn: got %q, %v", got.Text, err)
	}
}

func TestUnusableTranscriptsSayWhy(t *testing.T) {
	for _, c := range []struct {
		name, content string
		ask           annotation.Input
		want          string
	}{
		{"a.txt", " \n", annotation.Auto, "empty"},
		{"a.txt", "RIFF\x00\x00\x00\x00", annotation.Auto, "not plain text"},
		{"a.TextGrid", grid("phones:a|t S|i"), annotation.Auto, `"t S" at 1.000 s`},
		{"a.TextGrid", grid("phones:a|b"), annotation.Words, "no tier named words"},
		{"a.TextGrid", grid("words:a|b"), annotation.Phones, "no tier named phones"},
		{"a.TextGrid", grid("Ann:|"), annotation.Auto, "no labels"},
	} {
		path := filepath.Join(tree(t, files{c.name: c.content}), c.name)
		if _, err := readFile(path, c.ask); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestUtterancesBecomeTurns(t *testing.T) {
	for content, want := range map[string][]annotation.Turn{
		grid("Bo:|yes|", "notes:a door slams", "Ann:is it so||oh"): {{Speaker: "Ann", Text: "is it so", Start: 0, End: 1}, {Speaker: "Bo", Text: "yes", Start: 1, End: 2}, {Speaker: "Ann", Text: "oh", Start: 2, End: 3}},
		grid("words:|a whole line"):                                {{Speaker: "", Text: "a whole line", Start: 1, End: 2}},
		grid("Ann - words:is|it", "Bo - words:|yes"):               {{Speaker: "Ann", Text: "is it", Start: 0, End: 2}, {Speaker: "Bo", Text: "yes", Start: 1, End: 2}},
	} {
		got, err := readFile(filepath.Join(tree(t, files{"a.TextGrid": content}), "a.TextGrid"), annotation.Auto)
		if err != nil || said(got) != said(annotation.Annotation{Turns: want}) || got.Text != "" {
			t.Fatalf("got %+v, %v; want %v", got, err, want)
		}
		if source, _ := annotation.Read(strings.NewReader(content), annotation.TextGrid, annotation.Options{}); len(got.Tiers) != len(source.Tiers) {
			t.Errorf("the user's tiers became %+v", got.Tiers)
		}
	}
}

func TestChoiceOfTranscript(t *testing.T) {
	both := grid("words:she", "phones:S|i")
	for _, c := range []struct {
		beside              files
		auto, phones, words string
	}{
		{files{"a.txt": "she", "a.phn": "", "a.wrd": ""}, "a.txt", "a.phn", "a.txt"},
		{files{"a.txt": "she", "a.phones": "SH IY"}, "a.phones", "a.phones", "a.txt"},
		{files{"a.txt": "she had your suit", "a.TextGrid": both}, "a.txt", "a.TextGrid", "a.txt"},
		{files{"a.txt": "SH IY", "a.TextGrid": both}, "a.txt", "a.txt", "a.txt"},
		{files{"a.lab": "0 5000000 SH\n5000000 6000000 IY\n", "a.WRD": ""}, "a.lab", "a.lab", "a.WRD"},
		{files{"a.PHN": ""}, "a.PHN", "a.PHN", ""},
		{files{"A.txt": "", "a.b.txt": ""}, "A.txt", "A.txt", "A.txt"},
		{files{"a.wav.txt": ""}, "a.wav.txt", "a.wav.txt", "a.wav.txt"},
		{files{"b.txt": ""}, "", "", ""},
	} {
		root := tree(t, c.beside)
		for input, want := range map[annotation.Input]string{annotation.Auto: c.auto, annotation.Phones: c.phones, annotation.Words: c.words} {
			u, err := Find(filepath.Join(root, "a.wav"), Options{Input: input})
			got := u.TranscriptFile
			if want == "" && err == nil || want != "" && got != filepath.Join(root, want) {
				t.Errorf("%v for %v: got %q, %v; want %q", c.beside, input, got, err, want)
			}
		}
	}
}

func describe(a *annotation.Annotation) string {
	if a == nil {
		return "none"
	}
	text := fmt.Sprint(a.Duration, " s")
	for _, tier := range a.Tiers {
		text += "; " + tier.Name
		for _, i := range tier.Intervals {
			text += fmt.Sprintf(" %s:%g-%g", i.Label, i.Start, i.End)
		}
	}
	return text
}

func TestLabels(t *testing.T) {
	const withBursts = `{"duration": 3, "phones": [{"label": "t", "start": 1, "end": 2}], "bursts": [{"label": "", "start": 1.5, "end": 1.5}]}`
	for _, c := range []struct {
		beside files
		u      Utterance
		want   string
	}{
		{files{"a.PHN": "0 4000 sh\n4000 8000 iy\n", "a.wrd": "0 8000 she\n", "a.lab": "she", "a.TextGrid": grid("phones:x")}, Utterance{}, "1 s; words she:0-1; phones sh:0-0.5 iy:0.5-1"},
		{files{"a.TextGrid": grid("phones:a|b|c|d")}, Utterance{Start: 1.5, End: 3}, "1.5 s; phones b:0-0.5 c:0.5-1.5"},
		{files{"a.TextGrid": grid("A - phones:a|b", "B - phones:c|d")}, Utterance{Start: 1, Speaker: "B"}, "1 s; phones d:0-1"},
		{files{"a.json": withBursts}, Utterance{Start: 1}, "2 s; phones t:0-1; bursts :0.5-0.5"},
		{files{"a.TextGrid": grid("Ann:is it so|yes")}, Utterance{}, "none"},
		{files{"a.TextGrid": grid("words:is it so")}, Utterance{}, "none"},
		{files{"a.lab": "1984 2001 were good years", "a.json": `{"title": "x"}`}, Utterance{}, "none"},
	} {
		c.u.Audio = filepath.Join(tree(t, c.beside), "a.wav")
		if err := audio.WriteWAV(c.u.Audio, &audio.Clip{Samples: make([]float32, 8000), Rate: 8000}); err != nil {
			t.Fatal(err)
		}
		if got, err := c.u.Labels(); err != nil || describe(got) != c.want {
			t.Errorf("%v: got %q, %v; want %q", c.beside, describe(got), err, c.want)
		}
	}
	damaged := Utterance{Audio: filepath.Join(tree(t, files{"a.TextGrid": grid("phones:a|b")[:80]}), "a.wav")}
	if _, err := damaged.Labels(); err == nil {
		t.Error("a damaged TextGrid passed for no labels")
	}
}

func TestRealCorpora(t *testing.T) {
	for name, want := range map[string]struct{ phones, words, bursts bool }{
		"timit": {true, true, false}, "emodb": {true, false, true}, "librispeech": {},
	} {
		c := scan(t, testenv.Data(t, name), Options{})
		if len(c.Problems) > 0 || len(c.Utterances) < 100 {
			t.Fatalf("%s: %d utterances, and %v", name, len(c.Utterances), c.Problems)
		}
		got := want
		got.phones, got.words, got.bursts = false, false, false
		for _, u := range c.Utterances {
			if transcript, err := u.Transcript(annotation.Auto); err != nil || strings.ContainsAny(transcript.Text[:1], "0123456789") {
				t.Fatalf("%s: %q, %v", u.ID, transcript.Text, err)
			}
			if labels, err := u.Labels(); err != nil {
				t.Fatal(err)
			} else if labels != nil {
				got.phones, got.words, got.bursts = labels.Phones() != nil, labels.Words() != nil, got.bursts || labels.Bursts() != nil
				if err := annotation.Write(&strings.Builder{}, labels, annotation.TextGrid, annotation.Options{}); err != nil {
					t.Errorf("%s: %v", u.ID, err)
				}
			}
		}
		if got != want {
			t.Errorf("%s has %+v", name, got)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, c := range transcriptCases {
		f.Add(c.content, uint8(annotation.Rank(c.name)), uint8(c.ask))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, rank, input uint8) {
		name := "a" + annotation.Extensions()[int(rank)%len(annotation.Extensions())]
		fill(t, dir, files{name: content})
		if got, err := readFile(filepath.Join(dir, name), annotation.Input(input%3)); err == nil && (got.Text == "") == (len(got.Turns) == 0) {
			t.Errorf("got %+v", got)
		}
	})
}

func readFile(path string, input annotation.Input) (annotation.Annotation, error) {
	return Utterance{TranscriptFile: path}.Transcript(input)
}
