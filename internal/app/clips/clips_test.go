package clips

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/corpus"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// spoken aligns a script in which a word takes half a second. "_" is a pause as long, "#" is speech
// that the text lacks, "-word" was not spoken, "!word" is warned of, "Ben:" names the speaker, and "5=five" was said so.
func spoken(script string) *annotation.Annotation {
	a, words, sentences := &annotation.Annotation{Language: "en"}, annotation.NewTier(annotation.WordTier, ""), annotation.NewTier(annotation.SentenceTier, "")
	speaker, opens := "", true
	for field := range strings.FieldsSeq(script) {
		start := a.Duration
		if name, isLabel := strings.CutSuffix(field, ":"); isLabel {
			speaker = name
			continue
		} else if field[0] != '-' {
			a.Duration += 0.5
		}
		if kind := map[byte]string{'#': annotation.Untranscribed, '!': annotation.WrongWord}[field[0]]; kind != "" {
			a.Warnings = append(a.Warnings, annotation.Warning{Kind: kind, Start: start, End: a.Duration})
		}
		if field == "_" || field == "#" {
			continue
		}
		text, said, _ := strings.Cut(strings.TrimLeft(field, "-!"), "=")
		if opens {
			sentences.Intervals = append(sentences.Intervals, annotation.Interval{Start: start, Place: annotation.Place{Sentence: len(sentences.Intervals) + 1}})
		}
		sentence := &sentences.Intervals[len(sentences.Intervals)-1]
		sentence.Label, sentence.End = strings.TrimSpace(sentence.Label+" "+text), a.Duration
		words.Intervals = append(words.Intervals, annotation.Interval{
			Label: strings.TrimRight(text, ".,"), Text: text, Said: said, Start: start, End: a.Duration, Skipped: field[0] == '-', Fit: 0.9, Speaker: speaker,
			From: len(a.Text), To: len(a.Text) + len(text), Place: annotation.Place{Word: len(words.Intervals) + 1, Sentence: sentence.Sentence},
		})
		a.Text, opens = a.Text+text+" ", strings.HasSuffix(text, ".") && said == ""
	}
	a.Tiers, a.TextTiers = []annotation.Tier{words}, []annotation.Tier{sentences}
	return a
}

func TestWhatIsCut(t *testing.T) {
	for _, c := range []struct {
		script string
		length Length
		want   string
	}{
		{"a. _ b. _ _ _ # c.", Length{}, "0-0.75 a. [] | 0.75-1.75 b. [] | 3.5-4 c. []"},
		{"a b -c -d. _ e f.", Length{}, "0-1.25 a b [unspoken] | 1.25-2.5 e f. []"},
		{"a. -b -c. d # e.", Length{}, "0-0.5 a. [] | 0.5-2 d e. [untranscribed]"},
		{"Mr.=mister B paid 5,=five !then.", Length{}, "0-2.5 mister B paid five, then. [wrong-word]"},
		{"a. _ b. _ c d e. _ f g h.", Length{1.5, 9}, "0-1.75 a. b. [] | 1.75-3.75 c d e. [] | 3.75-5.5 f g h. []"},
		{"a b _ c, _ d e _ f.", Length{1, 3.6}, "0-2.25 a b c, [] | 2.25-4.5 d e f. []"},
		{"a b c _ # _ d e f.", Length{1, 9}, "0-1.75 a b c [] | 2.75-4.5 d e f. []"},
		{"Ann: a. _ Ben: b. _ c d e.", Length{1.5, 9}, "0.75-3.5 b. c d e. []"},
		{"a b c, _ d !e f, _ g h i.", Length{1, 9}, "0-1.75 a b c, [] | 1.75-3.75 d e f, [wrong-word] | 3.75-5.5 g h i. []"},
	} {
		var got []string
		for _, clip := range must(Settings{Tier: annotation.SentenceTier, Length: c.length}.plan(spoken(c.script))) {
			got = append(got, fmt.Sprintf("%g-%g %s %v", clip.Start, clip.End, clip.Said, clip.Warnings))
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.script, strings.Join(got, " | "), c.want)
		}
	}
}

func cut(t *testing.T, s Settings, recording, script string) *Summary {
	s.Tier = annotation.SentenceTier
	f := must(Open(s))
	must(0, f.Cut(t.Context(), corpus.Utterance{ID: "talk", Audio: recording}, spoken(script)))
	return must(f.Close())
}

func wantListed(t *testing.T, dir, want string) {
	t.Helper()
	var got, names []string
	for _, r := range must(readList(dir)).rows {
		got, names = append(got, r["file_name"]+" "+r["text"]), append(names, filepath.Join(dir, r.name()))
	}
	if files := must(filepath.Glob(filepath.Join(dir, "*.wav"))); strings.Join(got, " | ") != want || !slices.Equal(files, names) {
		t.Errorf("the list is %q and the files %q, want %s", got, files, want)
	}
}

const one, other = "../../../testdata/austen.wav", "../../../testdata/clips/amiable.flac"

func TestAFolderHoldsEachRecordingsLatestClips(t *testing.T) {
	dir := t.TempDir()
	cut(t, Settings{Dir: dir}, one, "a. b. c.")
	cut(t, Settings{Dir: dir}, one, "a b. c. d. e.")
	wantListed(t, dir, "talk_001.wav a. | talk_002.wav b. | talk_003.wav c.")
	cut(t, Settings{Dir: dir, Overwrite: true}, one, "a b c.")
	wantListed(t, dir, "talk_001.wav a b c.")
	for range 2 {
		cut(t, Settings{Dir: dir}, other, "x y.")
		wantListed(t, dir, "talk-2_001.wav x y. | talk_001.wav a b c.")
	}
}

func TestAListFromAnEarlierReleaseIsAddedTo(t *testing.T) {
	dir := t.TempDir()
	const old = "file_name,text,confidence,speaker,warnings,source,source_start,source_end,language,mine\nz_001.wav,Hi.,0.900,,,z,0.000,1.000,en,good\n"
	must(0, os.WriteFile(filepath.Join(dir, listName), []byte(old), 0o666))
	cut(t, Settings{Dir: dir}, one, "a.")
	const want = "language,mine,normalized_text,least_fit\ntalk_001.wav,a.,0.000,,,talk,0.000,0.500,en,,a.,0.900\nz_001.wav,Hi.,0.900,,,z,0.000,1.000,en,good,,\n"
	if got := string(must(os.ReadFile(filepath.Join(dir, listName)))); !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestManifestsHoldTheClipsWithoutWarnings(t *testing.T) {
	dir := t.TempDir()
	summary := cut(t, Settings{Dir: dir, Rate: 8000, Manifests: Manifests}, one, "Ann: 5=five a. # !b.")
	if summary.Clips != 1 || summary.Kept != 1 || summary.LeftOut["clips warned of wrong-word"] != 0.5 || summary.LeftOut["speech that the text lacks"] != 0.5 {
		t.Errorf("got %+v", summary)
	}
	if info := must(audio.Probe(filepath.Join(dir, "talk_001.wav"))); info.Rate != 8000 || info.Duration != 1 {
		t.Errorf("got %+v", info)
	}
	want := func(name, content string) {
		if got := string(must(os.ReadFile(filepath.Join(dir, name)))); got != content {
			t.Errorf("%s is %q, want %q", name, got, content)
		}
	}
	want("text", "Ann-talk_001 five a.\n")
	want("manifest.jsonl", `{"audio_filepath":"talk_001.wav","duration":1,"normalized_text":"five a.","text":"five a.","text_no_preprocessing":"5 a."}`+"\n")
	cut(t, Settings{Dir: dir, Overwrite: true}, one, "Ben: c.") // the lists are kept up, though nobody asks again
	want("spk2utt", "Ben Ben-talk_001\n")
}

func TestSafeLabel(t *testing.T) {
	for label, want := range map[string]string{"../x": "___x", "don't": "don_t", "t͡ʃʰ": "t͡ʃʰ", `a:b\c`: "a_b_c", strings.Repeat("é", 200): strings.Repeat("é", 24)} {
		if got := safeLabel(label); got != want {
			t.Errorf("%q: got %q, want %q", label, got, want)
		}
	}
}
