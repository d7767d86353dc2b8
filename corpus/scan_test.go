package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

// files maps paths to contents. Audio is empty, since Scan must not open it.
type files map[string]string

func fill(t testing.TB, root string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func tree(t testing.TB, content files) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "root")
	fill(t, root, content)
	return root
}

func empty(names ...string) files {
	content := files{}
	for _, name := range names {
		content[name] = ""
	}
	return content
}

func scan(t testing.TB, root string, o Options) *Corpus {
	t.Helper()
	c, err := Scan(root, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// expect compares utterances, as "ID|speaker|audio|transcript", and then the
// problems, each as the start of "path: error".
func expect(t *testing.T, root string, c *Corpus, utterances []string, problems ...string) {
	t.Helper()
	relative := func(path string) string {
		return filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
	}
	var got []string
	for _, u := range c.Utterances {
		line := strings.Join([]string{u.ID, u.Speaker, relative(u.Audio), relative(u.TranscriptFile) + u.Text}, "|")
		if u.isSegment() || u.Channel != 0 {
			line += fmt.Sprintf("|%g-%g/%d", u.Start, u.End, u.Channel)
		}
		got = append(got, line)
	}
	if !slices.Equal(got, utterances) {
		t.Errorf("utterances:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(utterances, "\n"))
	}
	got = nil
	for _, p := range c.Problems {
		got = append(got, relative(p.Path)+": "+p.Err.Error())
	}
	if !slices.EqualFunc(got, problems, strings.HasPrefix) {
		t.Errorf("problems:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(problems, "\n"))
	}
}

func TestFoldersAreMirroredAndLitterIsPassedOver(t *testing.T) {
	root := tree(t, empty(
		"ann/take 1.2.wav", "ann/take 1.2.lab", "zoë/take 1.2.flac", "zoë/take 1.2.TextGrid", "cafe\u0301.wav", "café.txt",
		"ann/._take 1.2.wav", "ann/.DS_Store", ".git/a.wav", "__MACOSX/ann/a.wav",
		"README.txt", "LICENSE.TXT", "SPEAKERS.TXT", "docs/setup.txt", "ann/photo.jpg", "results.csv", "dictionary.txt", "other.dict",
		"ann/mute.wav", "ann/gone.txt", "ann/gone.phn", "out/ann/take 1.2.TextGrid",
	))
	c := scan(t, root, Options{Exclude: []string{filepath.Join(root, "out"), root}})
	expect(t, root, c, []string{
		"ann/take 1.2|ann|ann/take 1.2.wav|ann/take 1.2.lab",
		"cafe\u0301|root|cafe\u0301.wav|café.txt",
		"zoë/take 1.2|zoë|zoë/take 1.2.flac|zoë/take 1.2.TextGrid",
	}, "ann/gone.phn: it has no audio", "ann/mute.wav: it has no transcript")
	if c.Dictionary != filepath.Join(root, "dictionary.txt") {
		t.Errorf("the dictionary is %q", c.Dictionary)
	}
}

func TestTIMITsLayout(t *testing.T) {
	const dir = "TRAIN/DR1/FVMH0/"
	root := tree(t, empty(dir+"SA1.WAV", dir+"SA1.WAV.wav", dir+"SA1.TXT", dir+"SA1.PHN", dir+"SA1.WRD", dir+"SA2.WAV.wav", dir+"SA2.PHN", "DOC/TIMITDIC.TXT"))
	first, second := dir+"SA1|FVMH0|"+dir+"SA1.WAV|"+dir, dir+"SA2|FVMH0|"+dir+"SA2.WAV.wav|"+dir+"SA2.PHN"
	expect(t, root, scan(t, root, Options{}), []string{first + "SA1.TXT", second})
	expect(t, root, scan(t, root, Options{Input: annotation.Phones}), []string{first + "SA1.PHN", second})
	expect(t, root, scan(t, root, Options{Input: annotation.Words}), []string{first + "SA1.TXT"}, dir+"SA2.WAV.wav: its transcript SA2.PHN holds phones")
}

func TestNoTwoUtterancesShareAnOutput(t *testing.T) {
	root := tree(t, empty("a.wav", "a.flac", "a.txt"))
	expect(t, root, scan(t, root, Options{}), []string{"a.flac|root|a.flac|a.txt", "a.wav|root|a.wav|a.txt"})

	utterances := []Utterance{{ID: "b"}, {ID: "B"}, {ID: "b~2"}, {ID: "é"}, {ID: "e\u0301"}}
	sortAndSeparate(utterances)
	var got []string
	for _, u := range utterances {
		got = append(got, u.ID)
	}
	if want := []string{"B", "b~2", "b~3", "e\u0301", "é~2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinksAreFollowedOnce(t *testing.T) {
	root := tree(t, empty("z/a.wav", "z/a.txt", "../outside/b.wav", "../outside/b.txt", "../unrelated/c.wav"))
	for link, target := range map[string]string{"z/loop": "..", "alias": "z", "up": "..", "linked": "../outside", "../outside/back": "../root/linked", "broken.wav": "nowhere"} {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(root, link)); err != nil {
			t.Skip("needs symbolic links: ", err)
		}
	}
	expect(t, root, scan(t, root, Options{}), []string{"linked/b|linked|linked/b.wav|linked/b.txt", "z/a|z|z/a.wav|z/a.txt"}, "broken.wav: it is a broken link")
}

func TestLibriSpeech(t *testing.T) {
	root := tree(t, files{
		"19/198/19-198.trans.txt": "19-198-0000 NORTHANGER ABBEY\n19-198-0001 GONE\n",
		"19/198/19-198-0000.flac": "", "19/198/19-198-0002.flac": "", "CHAPTERS.TXT": "",
	})
	expect(t, root, scan(t, root, Options{}), []string{"19/198/19-198-0000|19|19/198/19-198-0000.flac|NORTHANGER ABBEY"},
		"19/198/19-198-0002.flac: it has no transcript", "19/198/19-198.trans.txt: line 2: there is no audio")
}

func TestKaldi(t *testing.T) {
	root := tree(t, files{
		"sound/one take.wav":  "",
		"data/train/wav.scp":  "r1 sound/one take.wav\nr2 sox a.sph -t wav - |\nr3 gone.wav\n",
		"data/train/segments": "u1 r1 0.5 2\n../u2 r1 2 -1 1\nu3 r2 0 1\nu4 r1 3 2\nu5 r1 4 5\n",
		"data/train/text":     "u1 hello there\n../u2 yes\nu3 piped\nu4 backwards\nu6 stray\n",
		"data/train/utt2spk":  "u1 ann\n../u2 bo\n",
	})
	problems := []string{
		`data/train/segments: line 3: "u3" is given by a command, which is never run`, `data/train/segments: line 4: 3 s to 2 s`, `data/train/segments: line 5: "u5" has no text`,
		`data/train/text: line 5: "u6" has no audio`, `data/train/wav.scp: line 3: "r3" has no utterance`,
	}
	for start, prefix := range map[string]string{"": "data/train/", "data/train": "", "data/train/wav.scp": ""} {
		expect(t, root, scan(t, filepath.Join(root, start), Options{}), []string{
			prefix + "u1|ann|sound/one take.wav|hello there|0.5-2/0", prefix + "u2|bo|sound/one take.wav|yes|2-0/2",
		}, problems...)
	}
}

var manifestCases = []struct {
	name, content string
	want          []string
	problems      []string
}{
	{"metadata.csv", "a|\"In 1912, he|\"In nineteen twelve, he\nb|said so\"|said so\"\n", []string{"a|wavs|wavs/a.wav|\"In nineteen twelve, he", "b|wavs|wavs/b.wav|said so\""}, nil},
	{"list.txt", "wavs/a.wav|7|one two\n", []string{"wavs/a|7|wavs/a.wav|one two"}, nil},
	{"list.txt", "a|你好|7\n", []string{"a|7|wavs/a.wav|你好"}, nil},
	{"m.tsv", "a.wav\tone, two\n", []string{"a|wavs|wavs/a.wav|one, two"}, nil},
	{"m.csv", "audio,text,start,end\na.wav,one,,2\n", nil, []string{"m.csv: line 2: it has an end but no start"}},
	{"m.tsv", "client_id\tpath\tsentence\nann\ta.wav\t\"Go\nbo\tb.wav\ton\"\n", []string{"a|ann|wavs/a.wav|\"Go", "b|bo|wavs/b.wav|on\""}, nil},
	{"m.csv", "\uFEFFMy corpus\r\nFile name;Text;Start;End\r\nwavs\\a.wav;\"one; two\";0,5;1\r\n;;;\r\nwavs/a.wav;three;1;\r\n", []string{
		"wavs/a_00000500-00001000|wavs|wavs/a.wav|one; two|0.5-1/0", "wavs/a_00001000-00000000|wavs|wavs/a.wav|three|1-0/0"}, nil},
	{"m.csv", "id,audio,text\n../../x,a.wav,one\nC:\\nul,b.wav,b.txt\n", []string{"C_/_nul|wavs|wavs/b.wav|b.txt", "x|wavs|wavs/a.wav|one"}, nil},
	{"m.csv", "audio,text\na.wav,one, two\nb.wav,\nc.wav,gone\na.wav,ok\na.wav,again\n", []string{"a|wavs|wavs/a.wav|ok"},
		[]string{"m.csv: line 2: it has 3 cells", `m.csv: line 3: "b.wav" has no text`, "m.csv: line 4: there is no audio", "m.csv: line 6: line 5 lists the same"}},
	{"m.csv", "audio,text\na.wav,gone.srt\n", nil, []string{"m.csv: line 2: there is no transcript file"}},
	{"wav.scp", "u1 wavs/a.wav\nu1 wavs/b.wav\n", []string{"u1|wavs|wavs/a.wav|hello"}, []string{`wav.scp: line 2: "u1" comes a second time`}},
}

func manifestTree(t testing.TB) string {
	return tree(t, files{"wavs/a.wav": "", "wavs/b.wav": "", "b.txt": "", "text": "u1 hello\n"})
}

func TestManifests(t *testing.T) {
	for _, c := range manifestCases {
		root := manifestTree(t)
		fill(t, root, files{c.name: c.content})
		expect(t, root, scan(t, filepath.Join(root, c.name), Options{}), c.want, c.problems...)
	}
	root := tree(t, files{"metadata.csv": "a|one|one\n", "wavs/a.wav": "", "wavs/b.wav": "", "people/metadata.csv": "name,age\nann,30\n"})
	expect(t, root, scan(t, root, Options{}), []string{"a|wavs|wavs/a.wav|one"}, "wavs/b.wav: it has no transcript")
	for _, name := range []string{"people/metadata.csv", "wavs/a.wav", "absent"} {
		if _, err := Scan(filepath.Join(root, name), Options{}); err == nil || !strings.Contains(err.Error(), filepath.Base(name)) {
			t.Errorf("Scan(%s) = %v", name, err)
		}
	}
}

func TestOneMLFLabelsAFolder(t *testing.T) {
	root := tree(t, files{
		"all.mlf": "#!MLF!#\n\"/old/x/a.lab\"\n0 10000000 k\n.\n\"*/y/a.lab\"\n0 20000000 t\n.\n\"*/c.lab\"\n.\n",
		"x/a.wav": "", "y/a.wav": "", "y/a.txt": "tea",
	})
	c := scan(t, root, Options{})
	expect(t, root, c, []string{"x/a|x|x/a.wav|all.mlf", "y/a|y|y/a.wav|y/a.txt"}, `all.mlf: the recording "c"`)
	if got, err := c.Utterances[0].Transcript(annotation.Auto); got.Text != "k" {
		t.Errorf("got %q, %v", got.Text, err)
	}
	if got, err := c.Utterances[1].Labels(); describe(got) != "2 s; phones t:0-2" {
		t.Errorf("got %q, %v", describe(got), err)
	}
}

func TestShardsAreStableAndEven(t *testing.T) {
	// SHA-256 of "abc" begins ba7816bf8f01cfea.
	if !(Utterance{ID: "abc"}).InShard(0xba7816bf8f01cfea%1000, 1000) {
		t.Error("the hash has changed, so shards of two versions would not fit together")
	}
	var sizes [4]int
	for i := range 2000 {
		for shard := range sizes {
			if (Utterance{ID: fmt.Sprint("speaker/", i)}).InShard(shard, len(sizes)) {
				sizes[shard]++
			}
		}
	}
	if sizes[0]+sizes[1]+sizes[2]+sizes[3] != 2000 || slices.Min(sizes[:]) < 440 {
		t.Errorf("the shards have %v", sizes)
	}
}

func FuzzManifest(f *testing.F) {
	for _, c := range manifestCases {
		f.Add(c.content, "u1 hello\n", "u1 u1 0 1\n")
	}
	root := manifestTree(f)
	f.Fuzz(func(t *testing.T, manifest, text, segments string) {
		fill(t, root, files{"metadata.csv": manifest, "wav.scp": manifest, "wavs/a.trans.txt": manifest, "text": text, "segments": segments})
		seen := map[string]bool{}
		for _, u := range scan(t, root, Options{}).Utterances {
			if !filepath.IsLocal(u.ID) || strings.Contains(u.ID, `\`) || seen[fold(u.ID)] || u.Start < 0 || u.End != 0 && u.End <= u.Start {
				t.Errorf("got %+v", u)
			}
			seen[fold(u.ID)] = true
		}
	})
}

func BenchmarkScan100000Files(b *testing.B) {
	root := b.TempDir()
	for i := range 50000 {
		name := fmt.Sprintf("speaker%03d/utterance%06d", i%100, i)
		fill(b, root, empty(name+".wav", name+".txt"))
	}
	b.ReportAllocs()
	for b.Loop() {
		if c := scan(b, root, Options{}); len(c.Utterances) != 50000 {
			b.Fatalf("found %d utterances", len(c.Utterances))
		}
	}
}
