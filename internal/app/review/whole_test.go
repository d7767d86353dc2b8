package review

// The whole job through the API: adding, choosing a language, and taking the results away.

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/testenv"
	"github.com/taualign/taualign/model"
)

func (c *client) download(query string) []byte {
	c.Helper()
	status, body := c.call("/api/download?"+query, nil)
	if status != http.StatusOK {
		c.Fatalf("%s: status %d: %s", query, status, body)
	}
	return body
}

func (c *client) result(id string) *annotation.Annotation {
	c.Helper()
	return must(annotation.Read(bytes.NewReader(c.download("format=json&id="+id)), annotation.JSON, annotation.Options{}))
}

// add posts pairs of a field and its value. A field may have a file's name after a colon.
func (c *client) add(fields ...string) (status int, answer struct {
	summary
	Field string
}) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for pair := range slices.Chunk(fields, 2) {
		field, name, _ := strings.Cut(pair[0], ":")
		must(must(form.CreateFormFile(field, name)).Write([]byte(pair[1])))
	}
	form.Close()
	r := must(http.NewRequest(http.MethodPost, c.address+"/api/files", &body))
	r.Header.Set("Content-Type", form.FormDataContentType())
	status, content := c.do(r)
	json.Unmarshal(content, &answer)
	return status, answer
}

func TestAddingTakesWhatAlignTakes(t *testing.T) {
	dir := t.TempDir()
	c, sound := serve(t, Settings{Dir: dir}), string(austenAudio())
	for i, format := range []annotation.Format{annotation.PHN, annotation.SRT, annotation.EAF, annotation.TextGrid} {
		var text bytes.Buffer
		if err := annotation.Write(&text, alignFixture("austen"), format, annotation.Options{}); err != nil {
			t.Fatal(err)
		}
		id := fmt.Sprint("a", i)
		for _, want := range []int{http.StatusCreated, http.StatusOK} {
			if status, got := c.add("audio:"+id+".wav", sound, "text:"+id+format.Extension(), text.String()); status != want || got.ID != id || got.State != ready {
				t.Errorf("%s: status %d, want %d: %+v", format, status, want, got)
			}
		}
	}

	western := []string{"audio:b.wav", sound, "text:b.txt", "He was not an ill dispos\xe9d young man."}
	if status, got := c.add(western...); status != http.StatusUnprocessableEntity || got.Field != "encoding" || !strings.Contains(got.Error, "b.txt") || strings.Contains(got.Error, stateFolder) {
		t.Errorf("without its encoding: status %d: %+v", status, got)
	}
	if c.add(append(western, "encoding", "windows-1252")...); !strings.Contains(string(must(os.ReadFile(filepath.Join(dir, "b.txt")))), "disposéd") {
		t.Error("it is not stored as UTF-8")
	}

	c.add("audio:c.wav", sound)
	if _, got := c.add("id", "c", "text:notes.txt", austenText, "language", "es"); got.State != ready || got.Language != "es" || got.Unsaved {
		t.Errorf("a text for a listed recording gives %+v", got)
	}
	c.add("id", "c", "text:c.srt", "1\n00:00:00,000 --> 00:00:02,990\nHe was not an ill disposed old man\n")
	backups := must(filepath.Glob(filepath.Join(dir, stateFolder, "review", "backups", "c", "*.txt")))
	if w := c.ready("c"); !strings.Contains(w.Text, "old") || len(backups) != 1 || len(c.files()) != 6 {
		t.Errorf("another text gives %q, with the backups %v, among %d files", w.Text, backups, len(c.files()))
	}
}

func TestChoosingALanguageReadsAllTheTextAgain(t *testing.T) {
	dir := newFolder(t, "austen", "amiable")
	c := serve(t, Settings{Dir: dir, Options: model.Options{Trust: true}})
	isSpanish := func(w window) bool {
		return w.Language == "es" && !slices.ContainsFunc(spokenLabels(w.phones()), func(label string) bool { return label != strings.ToLower(label) })
	}
	w := c.retype("austen", "He was not an ill disposed young men.")
	pin, _ := c.nudge("austen", boundaryAt(w.phones(), w.word("young").Start), 0.01)
	c.nudge("austen", boundaryAt(w.phones(), w.word("disposed").Start)+2, 0.01)
	w = c.edit("austen", edit{Action: "language", Text: "es"})
	if !isSpanish(w) || !strings.HasSuffix(w.said(), "men") || w.word("young").Start != pin || !slices.Equal(w.pins(), []float64{pin}) || !strings.Contains(w.Note, "1 of the 2") {
		t.Errorf("%+v says %q, with pins %v and the note %q", w.summary, w.said(), w.pins(), w.Note)
	}
	if w = c.edit("austen", edit{Action: "undo"}); w.Language != "en" {
		t.Errorf("undone, it is %q", w.Language)
	}
	c.edit("austen", edit{Action: "save"})
	c.edit("amiable", edit{Action: "language", Text: "es"})
	if c = c.restart(); !isSpanish(c.open("amiable")) || c.open("amiable").Unsaved {
		t.Errorf("a file without edits is %+v", c.open("amiable").summary)
	}

	c.settings.Options.Language = "es"
	if c = c.restart(); !isSpanish(c.open("austen")) || !c.open("austen").Unsaved {
		t.Errorf("a file saved as English is %+v", c.open("austen").summary)
	}
	c.edit("austen", edit{Action: "undo"})
	if w = c.restart().retype("austen", austenText); w.Language != "en" || indexOf(w.phones(), "AE1") < 0 {
		t.Errorf("back in English, a correction gives %v", spokenLabels(w.phones()))
	}
}

func TestDownloads(t *testing.T) {
	dir := newFolder(t, "austen", "amiable", "selfish")
	os.Remove(filepath.Join(dir, "selfish.txt"))
	c := serve(t, Settings{Dir: dir})
	c.retype("austen", "He was not an ill, disposed young men.")
	pin, _ := c.nudge("austen", 6, 0.01)
	for _, format := range annotation.Formats() {
		content := string(c.download("id=austen&format=" + string(format)))
		if !strings.Contains(content, "men") && !strings.Contains(content, "EH1") {
			t.Errorf("%s lacks the correction: %.300s", format, content)
		}
	}
	a := c.result("austen")
	if at := boundaryAt(a.Phones(), pin); at < 0 || a.Phones()[at].Confidence != 1 || a.Language != "en" || a.Sentences()[0].Label != "He was not an ill, disposed young men." {
		t.Errorf("the JSON has %+v", a)
	}
	content := c.download("format=ctm")
	var names []string
	for _, entry := range must(zip.NewReader(bytes.NewReader(content), int64(len(content)))).File {
		names = append(names, entry.Name)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"LEFT OUT.log", "amiable.ctm", "austen.ctm"}) {
		t.Errorf("the zip has %q", names)
	}
	for query, want := range map[string]int{"id=austen&format=doc": 400, "id=none&format=csv": 404, "id=selfish&format=csv": 422} {
		if status, _ := c.call("/api/download?"+query, nil); status != want {
			t.Errorf("%s gives %d, want %d", query, status, want)
		}
	}
}

func TestCorrectionsGoIntoTheELANFile(t *testing.T) {
	dir := newFolder(t, "austen")
	os.Remove(filepath.Join(dir, "austen.txt"))
	path := filepath.Join(dir, "austen.eaf")
	source := must(annotation.Read(strings.NewReader(`<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="me" FORMAT="3.0" VERSION="3.0"><HEADER TIME_UNITS="milliseconds"/>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="2990"/></TIME_ORDER>
<TIER LINGUISTIC_TYPE_REF="speech" TIER_ID="Anna"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">
<ANNOTATION_VALUE>`+austenText+`</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER LINGUISTIC_TYPE_REF="gloss" PARENT_REF="Anna" TIER_ID="German"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a2" ANNOTATION_REF="a1">
<ANNOTATION_VALUE>Er war kein übler junger Mann.</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="speech" TIME_ALIGNABLE="true"/>
<LINGUISTIC_TYPE CONSTRAINTS="Symbolic_Association" LINGUISTIC_TYPE_ID="gloss" TIME_ALIGNABLE="false"/>
</ANNOTATION_DOCUMENT>`), annotation.EAF, annotation.Options{}))
	if err := annotation.WriteFile(path, source, annotation.EAF, annotation.Options{}); err != nil {
		t.Fatal(err)
	}
	c := serve(t, Settings{Dir: dir})
	for i, label := range []string{"VOT", "CREAK"} {
		before := must(os.ReadFile(path))
		c.relabel("austen", 5+i, label)
		w := c.edit("austen", edit{Action: "eaf"})
		saved := must(annotation.ReadFile(path, annotation.Options{}))
		if german := saved.Tier("German"); german == nil || german.Parent != "Anna" || len(saved.Tiers) != 4 || indexOf(saved.Phones(), label) < 0 ||
			!strings.Contains(string(must(os.ReadFile(path))), `AUTHOR="me"`) {
			t.Errorf("it has %+v", saved.Tiers)
		}
		if c = c.restart(); w.EAF != "austen.eaf" || !bytes.Equal(must(os.ReadFile(filepath.Join(dir, w.Kept))), before) || c.open("austen").TranscriptChanged {
			t.Errorf("%+v, with the backup %q", c.open("austen").summary, w.Kept)
		}
	}
}

// Praat saves a TextGrid that has other letters than ASCII in UTF-16, with numbers of its own length.
func TestATextGridChangedAndSavedByPraat(t *testing.T) {
	praat, dir := testenv.Program(t, "praat"), newFolder(t, "austen")
	c := serve(t, Settings{Dir: dir})
	mine, _ := c.nudge("austen", 6, 0.01)
	w := c.edit("austen", edit{Action: "check"})
	c.edit("austen", typing(w, w.Text, "young", "old"))
	at := indexOf(w.phones(), "P")
	theirs := roundTime(w.phones()[at].Start + 0.008)
	script := filepath.Join(t.TempDir(), "edit.praat")
	writeFile(t, script, fmt.Appendf(nil, `Read from file: "%[1]s"
Remove left boundary: 2, %[2]d
Insert boundary: 2, %[3]g
Set interval text: 2, %[2]d - 1, "S"
Set interval text: 2, %[2]d, "pʰ"
Set interval text: 1, 2, "Hé"
Insert point tier: 3, "tones"
Insert point: 3, 0.7, "H*"
Save as text file: "%[1]s"
`, filepath.Join(dir, "austen.TextGrid"), at+1, theirs))
	command := exec.Command(praat, "--no-pref-files", "--run", script)
	command.Env = append(os.Environ(), "HOME="+t.TempDir())
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	w = c.ready("austen")
	if !slices.Equal(w.pins(), []float64{mine, theirs}) || w.phones()[at].Label != "pʰ" || !w.Checked || w.Foreign || w.Language != "en" || w.Tiers[2].Kind != pointKind {
		t.Fatalf("%+v, with pins %v, want %g and %g", w.summary, w.pins(), mine, theirs)
	}
	c.alignPending("austen")
	c.edit("austen", edit{Action: "save"})
	if a := readGrid(dir, "austen"); strings.Join(spokenLabels(a.Words()), " ") != "Hé was not an ill disposed old man" || indexOf(a.Phones(), "pʰ") < 0 || a.Tier("tones") == nil {
		t.Errorf("saved %+v", a.Tiers)
	}
}
