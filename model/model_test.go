package model_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/acoustic"
	"github.com/taualign/taualign/internal/acoustic/inventory"
	"github.com/taualign/taualign/internal/acoustic/modelfile"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/model"
)

func englishFile() []byte { return must(os.ReadFile("english.tau")) }

func TestSaveAndLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "copy.tau")
	if err := english().Save(path); err != nil {
		t.Fatal(err)
	}
	m := must(model.Load(path))
	a := must(m.Align(t.Context(), austen().reader(), annotation.Annotation{Text: austen().text}, model.Options{}))
	if !bytes.Equal(written(a, annotation.JSON), written(clean(t, austen()), annotation.JSON)) {
		t.Error("the copy aligns otherwise")
	}
	if info := m.Info(); !slices.Contains(info.Phones, "ae") || info.Parameters == 0 || info.MFLOP == 0 {
		t.Errorf("got %+v", info)
	}
}

// sealed corrects a model file's checksum.
func sealed(file []byte) []byte {
	body := slices.Clone(file[:max(len(file)-4, 0)])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func TestFilesThatAreNoModel(t *testing.T) {
	file := englishFile()
	changed := func(at int, to byte) []byte { return slices.Replace(slices.Clone(file), at, at+1, to) }
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":          {nil, "not a taualign model"},
		"text":           {[]byte("hello"), "not a taualign model"},
		"cut short":      {file[:len(file)/2], "damaged"},
		"a flipped byte": {changed(len(file)/2, ^file[len(file)/2]), "checksum"},
		"a huge section": {sealed(changed(15, 0xff)), "cut short"},
		"newer":          {changed(8, modelfile.Version+1), "install a newer"},
	} {
		path := writeFile(t, name, c.file)
		_, err := model.Load(path)
		checkError(t, err, path, c.want)
	}
	if _, err := model.Load(filepath.Join(t.TempDir(), "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	_, err := model.Load(t.TempDir())
	checkError(t, err, "a model is a file")
}

func TestOwnPhoneSetKeepsCase(t *testing.T) {
	e := must(modelfile.Unmarshal(englishFile()))
	renamed := map[string]string{"s": "k#", "aa": "K#"}
	for i := range e.Units[1:] {
		u := &e.Units[1+i]
		u.Spelling = inventory.Spelling{Symbol: cmp.Or(renamed[u.Symbol], fmt.Sprint("#", i))}
	}
	var symbols []string
	for _, symbol := range strings.Fields(austenPhones) {
		unit, _ := engine.New(*must(modelfile.Unmarshal(englishFile()))).Phones.Unit(symbol, phone.ARPAbet)
		symbols = append(symbols, e.Units[unit].Symbol)
	}
	m, text := must(model.Read(bytes.NewReader(must(e.Marshal())))), strings.Join(symbols, " ")
	a := must(m.Align(t.Context(), austen().reader(), annotation.Annotation{Text: text}, model.Options{}))
	checkLabels(t, a.Phones(), text)
	if shareWithin(t, a.Phones(), clean(t, austen().saying(austenPhones)).Phones(), 0, 0.05) < 0.85 || len(a.Warnings) > 0 {
		t.Errorf("got %+v", a)
	}
	_, err := m.Read(annotation.Annotation{Text: "k# K# Q", Input: annotation.Phones}, model.Options{})
	checkError(t, err, `"Q"`)
}

// tinyFile is a model small enough to fuzz, with random parameters.
func tinyFile(recipe modelfile.Recipe) []byte {
	e := must(modelfile.Unmarshal(englishFile()))
	e.Recipe, e.Units, e.Training = recipe, e.Units[:4], modelfile.Training{}
	shape := acoustic.Shape{Inputs: recipe.FrontEnd().Width(), InputTaps: 1, Fine: 16, Units: len(e.Units), States: 3, Classes: phone.NumClasses}
	random := rand.New(rand.NewPCG(1, 1))
	e.Network = must(acoustic.New(shape, random))
	for i := range e.Network.Params {
		e.Network.Params[i] = float32(random.NormFloat64()) / 2 // so that many frames are plainly not silence
	}
	return must(e.Marshal())
}

// Values that a model file may hold must give a sound result or an error.
func TestExtremeModels(t *testing.T) {
	for name, change := range map[string]func(*modelfile.Contents){
		"huge weights":  func(e *modelfile.Contents) { e.Weights = slices.Repeat([]float64{-9e5}, len(e.Weights)) },
		"no weights":    func(e *modelfile.Contents) { clear(e.Weights) },
		"frozen":        func(e *modelfile.Contents) { e.Calibration.Temperature, e.Weights[0] = 1e-6, 9e5 },
		"rigid lengths": func(e *modelfile.Contents) { e.Units[1].Mean, e.Units[1].Deviation = 9e3, 2e-3 },
		"huge parameters": func(e *modelfile.Contents) {
			for i := range e.Network.Params {
				e.Network.Params[i] *= 1e4
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := must(modelfile.Unmarshal(englishFile()))
			change(e)
			file, want := must(e.Marshal()), 2
			if name == "huge parameters" {
				want = 0 // its output is refused
			}
			if _, err := model.Read(bytes.NewReader(file)); err != nil {
				t.Fatal(err)
			}
			if aligned := alignIfItLoads(t, file, austen(), austen().text, austenTIMIT); aligned != want {
				t.Errorf("%d of the 2 texts were aligned, want %d", aligned, want)
			}
		})
	}
}

// alignIfItLoads returns how many of the texts could be aligned.
func alignIfItLoads(t testing.TB, file []byte, s speech, texts ...string) (aligned int) {
	m, err := model.Read(bytes.NewReader(sealed(file)))
	if err != nil {
		return 0
	}
	m.Info()
	for _, text := range texts {
		if a, err := m.Align(t.Context(), s.reader(), annotation.Annotation{Text: text}, model.Options{Bursts: true}); err == nil {
			checkSound(t, a)
			checkLabels(t, tierOf(a), strings.TrimSuffix(text, "."))
			aligned++
		} else {
			t.Log(err)
		}
	}
	return aligned
}

func FuzzLoad(f *testing.F) {
	s, texts := austen().cut(2.2, 2.7), []string{"a man", "sil m tcl t ae n"}
	for _, recipe := range []modelfile.Recipe{modelfile.Neural, modelfile.Paper} {
		file := tinyFile(recipe)
		if f.Add(file); alignIfItLoads(f, file, s, texts...) == 0 {
			f.Fatalf("the seed with %s does not reach the search", recipe)
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) { alignIfItLoads(t, file, s, texts...) })
}
