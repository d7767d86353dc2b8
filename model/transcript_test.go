package model_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

const austenTIMIT = "h# hh iy w ax z n aa tcl ax n ih l dcl d ih s pcl p ow z dcl y ah ng m ae n h#"

func TestSpellingsGiveTheSameTimes(t *testing.T) {
	want := clean(t, austen().saying(austenPhones)).Phones()
	for _, text := range []string{
		austenPhones,
		"hh iy w ah z n aa t ah n ih l d ih s p ow z d y ah ng m ae n",
		"hv iy w ax z n aa t ax n ih l d ix s p ow z d y ah ng m ae n",
		"h i w ə z n ɑ t ə n ɪ l d ɪ s p oʊ z d j ʌ ŋ m æ n",
		"h ˈiː w ə z n ˈɑː tʰ ə n ˌɪ ɫ d ɪ s p ˈo͡ʊ z d j ʌ ŋ m æ\u0303 n",
	} {
		a := clean(t, austen().saying(text))
		checkLabels(t, a.Phones(), text)
		if len(a.Words()) > 0 || shareWithin(t, a.Phones(), want, 0, 0) < 1 {
			t.Errorf("%s: got %v, want %v", text, a.Tiers, want)
		}
	}
}

func TestClosuresPartAtTheBurst(t *testing.T) {
	a := align(t, austen().saying(austenTIMIT), model.Options{Bursts: true})
	checkLabels(t, a.Phones(), austenTIMIT)
	var merged []annotation.Interval
	for _, p := range a.Phones() {
		if last := len(merged) - 1; last >= 0 && merged[last].Label == p.Label+"cl" {
			if !slices.ContainsFunc(a.Bursts(), func(b annotation.Interval) bool { return b.Start == p.Start && b.Label == p.Label }) {
				t.Errorf("%v does not start at a burst: %v", p, a.Bursts())
			}
			merged[last].End = p.End
		} else {
			merged = append(merged, p)
		}
	}
	checkSameTimes(t, merged, clean(t, austen().saying("sil "+austenPhones+" sil")).Phones(), 0)
}

func TestBurstsLieInsideTheirStops(t *testing.T) {
	a := align(t, austen().saying(austenPhones), model.Options{Bursts: true})
	checkLabels(t, a.Bursts()[:3], "T D P") // the last D runs into Y, with no clear burst
	for _, b := range a.Bursts() {
		if !slices.ContainsFunc(a.Phones(), func(p annotation.Interval) bool { return p.Label == b.Label && p.Start < b.Start && b.Start < p.End }) {
			t.Errorf("%v is in no stop", b)
		}
	}
}

func TestPhonesThatEnglishLacks(t *testing.T) {
	const text = "ç y ʋ ɐ z n ɒ ʈ ɐ ɳ ɨ ɭ ɖ ɨ s p oː z d j ɐ ŋ m a n"
	a := align(t, austen().saying(text), model.Options{})
	checkLabels(t, a.Phones(), text)
	if shareWithin(t, a.Phones(), clean(t, austen().saying(austenPhones)).Phones(), 0, 0.05) < 0.7 {
		t.Errorf("got %v", a.Phones())
	}
}

func TestUnknownPhone(t *testing.T) {
	_, err := austen().saying("HH IY | W AH Z N AAH T AH N IH L").try(model.Options{})
	checkError(t, err, "phone 7 ", `"AAH"`, "nearest are", "aa")
}

func TestIPAAsItIsPrintedGetsAdvice(t *testing.T) {
	const advice = "a space between phones"
	for _, text := range []string{"/h i w ə z n ɑ t/", "[h i w ə z n ɑ t]", "h i wəz n ɑ t"} {
		_, err := austen().saying(text).try(model.Options{Input: annotation.Phones})
		checkError(t, err, advice)
	}
	_, err := austen().saying("nɑt ɪl dɪspoʊzd").try(model.Options{})
	checkError(t, err, advice)
}

// gaps returns the stretches between intervals, the edges aside.
func gaps(intervals []annotation.Interval) (all []annotation.Interval) {
	for i := 1; i < len(intervals); i++ {
		if intervals[i].Start > intervals[i-1].End {
			all = append(all, annotation.Interval{Label: intervals[i].Label, Start: intervals[i-1].End, End: intervals[i].Start})
		}
	}
	return all
}

func TestRulesOnSilence(t *testing.T) {
	words := clean(t, austen()).Words()
	young, man := austen().cut(words[6].Start, words[6].End), austen().cut(words[7].Start, words[7].End)
	for name, c := range map[string]struct {
		pauseSeconds float64
		text         string
		gapBefore    string
		warning      string
	}{
		"between words":                {0.15, "young man", "M", ""},
		"at a word mark":               {0.15, "Y AH NG | M AE N", "M", ""},
		"short, with no marks":         {0.1, "Y AH NG M AE N", "", ""},
		"long, with no marks":          {1, "Y AH NG M AE N", "M", ""},
		"inside a marked word":         {1, "Y | AH NG M AE N", "", annotation.UnmarkedPause},
		"named":                        {1, "Y AH NG sp M AE N", "", ""},
		"named, for minutes":           {130, "Y AH NG pau M AE N", "", ""},
		"named twice":                  {1, "Y AH NG sil SIL M AE N", "", ""},
		"named, and not there":         {0, "h# Y AH NG sil M AE N sil", "", ""},
		"unnamed, beside named ones":   {1, "sil Y AH NG | M AE N sil", "", annotation.UnmarkedPause},
		"inside a word, as a stop has": {0.12, "young-man", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := join(roomNoise(0.5), young, roomNoise(c.pauseSeconds), man, roomNoise(0.5)).saying(c.text)
			a := align(t, s, model.Options{})
			phones := a.Phones()
			if len(a.Words()) == 0 {
				checkLabels(t, phones, strings.ReplaceAll(c.text, "|", ""))
			}
			checkLabels(t, gaps(phones), c.gapBefore)
			if len(a.Warnings) != len(warningsOf(a, c.warning)) || (c.warning != "") != (len(a.Warnings) > 0) {
				t.Errorf("warnings: %+v", a.Warnings)
			}
			first, last := phones[0], phones[len(phones)-1]
			if named := first.Label != "Y"; named != (first.Start == 0) || named != (last.End == a.Duration) {
				t.Errorf("the edges are %v and %v", first, last)
			}
		})
	}
}

func TestOneWordCutTightly(t *testing.T) {
	word := clean(t, austen()).Words()[5]
	a := clean(t, austen().cut(word.Start+0.03, word.End-0.05).saying(word.Label))
	if got := a.Words()[0]; got.Start > 0.03 || got.End < a.Duration-0.05 {
		t.Errorf("got %v in %g s", got, a.Duration)
	}
}

func TestInputIsGuessed(t *testing.T) {
	for text, want := range map[string]annotation.Input{
		austen().text: annotation.Words, austenPhones: annotation.Phones, austenTIMIT: annotation.Phones,
		"h i w ə z": annotation.Phones, "K AE1 T": annotation.Phones, "k ae t": annotation.Phones, "sil m ae n sil": annotation.Phones,
		"he": annotation.Words, "I": annotation.Words, "oh no": annotation.Words, "we do": annotation.Words, "it is a pie": annotation.Words,
		"WE ARE A": annotation.Words, "I am a boy": annotation.Words, "1 2 3": annotation.Words, "Ah, er, uh...": annotation.Words,
	} {
		if got, err := english().Read(annotation.Annotation{Text: text}, model.Options{}); err != nil || got.Input != want {
			t.Errorf("%q is read as %v (%v), want %v", text, got.Input, err, want)
		}
	}
	word := clean(t, austen()).Words()[0]
	s := austen().cut(0, word.End).saying("e")
	if a := align(t, s, model.Options{}); len(warningsOf(a, annotation.GuessedInput)) != 1 {
		t.Errorf("a guess goes untold: %+v", a.Warnings)
	}
	if a := align(t, s, model.Options{Input: annotation.Phones}); len(a.Words()) > 0 || len(warningsOf(a, annotation.GuessedInput)) > 0 {
		t.Errorf("phones give %+v", a)
	}
}

func TestTranscriptFilesGiveTheSameResult(t *testing.T) {
	s, text := austen(), "“He was not an ill disposed young man.”\r\n"
	want := written(clean(t, s), annotation.PHN)
	recording := writeFile(t, "a.wav", wav(rate, s.samples))
	for name, content := range map[string][]byte{
		"mark.txt":  []byte("\ufeff" + text),
		"utf16.txt": must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))),
		"timit.txt": []byte("0 47840 " + s.text),
		"plain.lab": []byte(s.text),
		"notes.txt": []byte("[laughs] He was not <noise> an ill -- disposed young man"),
	} {
		a, err := english().AlignFile(t.Context(), recording, writeFile(t, name, content), model.Options{})
		if err != nil || !bytes.Equal(written(a, annotation.PHN), want) {
			t.Errorf("%s: got %+v, %v", name, a, err)
		}
	}
}

func TestWordsComeBackAsTyped(t *testing.T) {
	a := clean(t, austen().saying("ANNA: He wasn’t an ill‑disposed young_man"))
	checkLabels(t, a.Words(), "He wasn’t an ill‑disposed young_man")
	if a.Words()[0].Speaker != "ANNA" {
		t.Errorf("got %+v", a.Words()[0])
	}
}

// phonesOf returns the phones of the word with a label.
func phonesOf(a *annotation.Annotation, label string) []annotation.Interval {
	word := a.Words()[slices.Index(labels(a.Words()), label)]
	return slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return p.Start < word.Start || p.End > word.End })
}

func TestTheAudioChoosesAReading(t *testing.T) {
	s := clips()[2]
	a := clean(t, s.saying(strings.Replace(s.text, "to do for", "2 do 4", 1)))
	checkSameTimes(t, a.Words(), clean(t, s).Words(), 0)
	checkLabels(t, phonesOf(a, "Mr."), "M IH1 S T ER0")

	dictionary := must(model.ReadDictionary(writeFile(t, "a.dict", []byte("de\u0301 K UW1 K IY0\r\nde\u0301 M AE1 N\r\nde\u0301 SH IY1 P\r\n")), ""))
	o := model.Options{Dictionaries: []*model.Dictionary{dictionary}, Strict: true, IPA: true}
	checkLabels(t, phonesOf(align(t, austen().saying("he was not an ill disposed young dé"), o), "dé"), "m æ n")
}

func TestWordsThatNoDictionaryHas(t *testing.T) {
	want := clean(t, austen()).Words()
	s := austen().saying("he was not an ill dispozed young man")
	words := clean(t, s).Words()
	checkSameTimes(t, words, want, 0)
	if !words[5].Guessed || words[4].Guessed {
		t.Errorf("got %+v", words)
	}
	_, err := s.try(model.Options{Strict: true})
	checkError(t, err, `"dispozed"`, "in a dictionary")

	a := align(t, join(austen(), roomNoise(2)).saying("he was not an ill disposed young 男"), model.Options{})
	if last := a.Words()[7]; len(warningsOf(a, annotation.UnknownWords)) != 1 || !last.Guessed || last.End > austen().seconds()+0.1 {
		t.Errorf("got %+v with %+v", last, a.Warnings)
	}
	_, err = s.saying("彼 は 若い 男").try(model.Options{Language: "en"})
	checkError(t, err, "4 of the 4 words")
}

func TestTranscriptsWithNothingSaid(t *testing.T) {
	for _, text := range []string{"", " \n", "[laughs]", "...", "sil sp", "|"} {
		_, err := austen().saying(text).try(model.Options{})
		checkError(t, err, "no words or phones")
	}
}
