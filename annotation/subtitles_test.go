package annotation

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// typedOut aligns text at 0.25 s a word. A | ends a sentence, a _ is a pause of
// a second, and what is in square brackets is a mark that took no sound.
func typedOut(text string) *Annotation {
	var words, sentences, lines, marks []Interval
	now, at, place := 0.0, 0, Place{Sentence: 1}
	clean := strings.NewReplacer("|", "", "_ ", "").Replace
	for line := range strings.Lines(text) {
		place.Line++
		for field := range strings.FieldsSeq(line) {
			typed := strings.Trim(field, "|")
			token := Interval{Label: strings.Trim(typed, `“”.,?!`), Text: typed, Start: now, End: now, Place: place, From: at, To: at + len(typed)}
			switch {
			case typed == "_":
				now++
				continue
			case typed[0] == '[':
				marks = append(marks, token)
			case strings.ContainsFunc(typed, unicode.IsLetter):
				now += 0.25
				token.End = now
				words = append(words, token)
			}
			at, place.Sentence = token.To+1, place.Sentence+strings.Count(field, "|")
		}
		lines = append(lines, Interval{Label: oneLine(clean(line)), Place: Place{Line: place.Line}})
	}
	for n, sentence := range strings.Split(text, "|") {
		sentences = append(sentences, Interval{Label: oneLine(clean(sentence)), Place: Place{Sentence: n + 1}})
	}
	a := &Annotation{Text: clean(text), Duration: now, Tiers: []Tier{{Name: WordTier, Intervals: words}}, TextTiers: []Tier{
		{Name: SentenceTier, Intervals: sentences}, {Name: LineTier, Intervals: lines}, {Name: MarkTier, Intervals: marks},
	}}
	a.Link()
	return a
}

func writtenWith(t *testing.T, a *Annotation, f Format, o Options) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, a, f, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func cueTexts(srt string) (texts []string) {
	for block := range strings.SplitSeq(strings.TrimSpace(srt), "\n\n") {
		texts = append(texts, strings.SplitN(block, "\n", 3)[2])
	}
	return texts
}

func TestWhereCuesBreak(t *testing.T) {
	for _, c := range []struct {
		text   string
		length int
		want   string
	}{
		{"He was ill.| “Was he?”", 0, "He was ill.|“Was he?”"},
		{"Yes.| — No [sighs] (0.5) never ♪", 0, "Yes.|— No [sighs] (0.5) never ♪"},
		{"la la\nla la la\n[music]\nla", 0, "la la|la la la|[music]|la"},
		{"Had he married a more amiable woman, he might have been made still more respectable than he was: he might even have been made amiable himself", 0,
			"Had he married a more amiable woman,|he might have been made still\nmore respectable than he was:|he might even have been\nmade amiable himself"},
		{"And Mr. John Dashwood had then leisure", 30, "And Mr. John Dashwood\nhad then leisure"},
		{"he was _ not ill", 0, "he was|not ill"},
		{"he saw the _ man and Mr. _ Dashwood", 0, "he saw the man and Mr. Dashwood"},
		{"When the sun had set, the men went home to eat", 0, "When the sun had set,\nthe men went home to eat"},
		{"When it was dark at last, all the men went home to their beds", 20, "When it was dark\nat last,|all the men went\nhome to their beds"},
	} {
		if got := strings.Join(cueTexts(writtenWith(t, typedOut(c.text), SRT, Options{LineLength: c.length})), "|"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSubtitlesKeepAllTextWithinTheirLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := []string{"the man", "Mr. Smith", "ill-fed,", "and", "“Why?”|", "été", "—", "[cough]", "was", "_", "\n", "remarkable"}
	for range 200 {
		text := "So"
		for range random.IntN(80) {
			text += " " + vocabulary[random.IntN(len(vocabulary))]
		}
		a, length := typedOut(text+" end"), 16+random.IntN(40)
		shown := strings.Join(cueTexts(writtenWith(t, a, SRT, Options{LineLength: length})), "\n")
		if typed := strings.Join(labelsOf(a.Lines()), " "); oneLine(shown) != oneLine(typed) {
			t.Fatalf("%q became %q", typed, shown)
		}
		for line := range strings.SplitSeq(shown, "\n") {
			if utf8.RuneCountInString(line) > length || strings.HasSuffix(line, "the") || strings.HasSuffix(line, "Mr.") {
				t.Fatalf("with lines of %d: %q", length, line)
			}
		}
		reached := 0.0
		cues, _ := typeset(a, Options{LineLength: length}, false)
		for _, c := range cues {
			if c.start < reached-sliverSeconds || c.end <= c.start || c.end-c.start > cueSeconds {
				t.Fatalf("%q: a cue runs from %g to %g, after %g", text, c.start, c.end, reached)
			}
			reached = c.end
		}
	}
}

func TestWrappedProseIsNotCutAtItsMargin(t *testing.T) {
	text := strings.Repeat("and then they all went away together to look for water at the\n", 4) + "well"
	for _, shown := range cueTexts(written(t, typedOut(text), SRT)) {
		if strings.HasSuffix(shown, "the") {
			t.Errorf("a cue is %q", shown)
		}
	}
}

func TestEditedWordsWinOverTheTypedLines(t *testing.T) {
	a := typedOut("He was ill. Mr. Smith was not")
	a.Tiers[0].Intervals[1] = span("is", 0.25, 0.5)
	if got := cueTexts(written(t, a, SRT)); !slices.Equal(got, []string{"He is ill.", "Mr. Smith was not"}) {
		t.Errorf("got %q", got)
	}
}

func TestTextStaysTextInSubtitles(t *testing.T) {
	a := &Annotation{Duration: 3700, Tiers: []Tier{{Name: WordTier, Intervals: []Interval{
		span("<b>R&D", 0, 0.2), span(`--> {\an8} 1<2 [00:01]`, 0.2, 0.4), {Label: "Yes", Start: 3661.5, End: 3663, Speaker: "A>"},
	}}}}
	for f, want := range map[Format]string{
		WebVTT: "WEBVTT\n\n1\n00:00:00.000 --> 00:00:01.000\n&lt;b&gt;R&amp;D --&gt; {\\an8} 1&lt;2 [00:01]\n\n2\n01:01:01.500 --> 01:01:03.000\n<v A&gt;>Yes\n\n",
		SRT:    "1\n00:00:00,000 --> 00:00:01,000\n‹b›R&D --› (⧵an8) 1<2 [00:01]\n\n2\n01:01:01,500 --> 01:01:03,000\nYes\n\n",
		LRC:    "[00:00.00]<b>R&D --> {\\an8} 1<2 (00:01)\n[00:01.00]\n[61:01.50]Yes\n[61:03.00]\n",
	} {
		if got := written(t, a, f); got != want {
			t.Errorf("%s: got %q", f, got)
		}
	}
}

func TestWordTimes(t *testing.T) {
	for f, want := range map[Format]string{
		WebVTT: "WEBVTT\n\n1\n00:00:01.000 --> 00:00:01.500\nOh, — <00:00:01.250>yes!\n\n",
		LRC:    "[00:01.00]<00:01.00>Oh, — <00:01.25>yes! <00:01.50>\n[00:01.50]\n",
	} {
		if got := writtenWith(t, typedOut("_ Oh, — yes!"), f, Options{WordTimes: true}); got != want {
			t.Errorf("%s: got %q", f, got)
		}
	}
}

func TestRetimeChangesOnlyTimes(t *testing.T) {
	for _, c := range []struct{ said, before, after string }{
		{
			"He\nwas\n_ [door]\n_ - ill",
			"\uFEFF7\r\n00:00:09,000 --> 00:00:10,000 X1:4\r\n<i>He</i>\r\nwas\r\n\r\n8\r\n00:00:10,000 --> 00:00:11,000\r\n[door]\r\n\r\n9\r\n00:00:11,000 --> 00:00:12,000\r\n- ill\r\n",
			"\uFEFF7\r\n00:00:00,000 --> 00:00:00,500 X1:4\r\n<i>He</i>\r\nwas\r\n\r\n8\r\n00:00:00,500 --> 00:00:02,500\r\n[door]\r\n\r\n9\r\n00:00:02,500 --> 00:00:02,750\r\n- ill\r\n",
		},
		{
			"no way\nyes",
			"WEBVTT\n\nNOTE x\n\n00:05.0 --> 00:06.0 line:0\n \nno<00:05.5><c> way</c>\n\n00:06.0 --> 00:06.01\nno way\n \n\n00:06.01 --> 00:07.0\nno way\nyes\n",
			"WEBVTT\n\nNOTE x\n\n00:00:00.000 --> 00:00:00.490 line:0\n \nno<00:00:00.250><c> way</c>\n\n00:00:00.490 --> 00:00:00.500\nno way\n \n\n00:00:00.500 --> 00:00:00.750\nno way\nyes\n",
		},
		{
			"no way _ out",
			"1\n0:01 --> 0:02\n<u>no</u> way out\n\n2\n0:02 --> 0:03\nno <u>way</u> out\n\n3\n0:03 --> 0:04\nno way <u>out</u>\n",
			"1\n00:00:00,000 --> 00:00:00,250\n<u>no</u> way out\n\n2\n00:00:00,250 --> 00:00:01,250\nno <u>way</u> out\n\n3\n00:00:01,500 --> 00:00:01,750\nno way <u>out</u>\n",
		},
	} {
		var got strings.Builder
		if err := Retime(&got, []byte(c.before), typedOut(c.said), Options{}); err != nil || got.String() != c.after {
			t.Errorf("got %q, %v", got.String(), err)
		}
		if err := Retime(io.Discard, []byte(c.before), typedOut("other words"), Options{}); err == nil {
			t.Error("another text's alignment was accepted")
		}
	}
}

func TestSubtitlesThatAreNotWhatIsSaidAreNotRetimed(t *testing.T) {
	a := typedOut("kein Weg")
	a.Warnings = []Warning{{Kind: Mismatch}}
	var got strings.Builder
	if err := Retime(&got, []byte("1\n0:01 --> 0:02\nkein Weg\n"), a, Options{}); err == nil || !strings.Contains(err.Error(), "translated") || got.Len() > 0 {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

func FuzzRetime(f *testing.F) {
	f.Add("WEBVTT\n\n00:05.0 --> 00:06.0\nno<00:05.5> way\n\n00:06.0 --> 00:06.01\nno way\n")
	f.Fuzz(func(t *testing.T, subtitles string) {
		var out strings.Builder
		if Retime(&out, []byte(subtitles), typedOut("no way"), Options{}) == nil && !strings.Contains(out.String(), "-->") {
			t.Errorf("got %q", out.String())
		}
	})
}

func TestWideScriptsHaveShorterLines(t *testing.T) {
	a := typedOut("가나다라 마바사아 자차카타 파하가나 다라마바")
	a.Language = "ko"
	if got := cueTexts(writtenWith(t, a, SRT, Options{})); len(got) != 1 || !strings.Contains(got[0], "\n") {
		t.Errorf("got %q, want two lines", got)
	}
}

func TestAWordOfSubtitlesIsWhereItsLinkSays(t *testing.T) {
	a := typedOut("no no more")
	a.TextTiers[1].Intervals[0].To = len(a.Text)
	a.Tiers[0].Intervals = a.Tiers[0].Intervals[1:]
	if got := writtenWith(t, a, LRC, Options{WordTimes: true}); !strings.Contains(got, "]no <00:00.25>no <00:00.50>more") {
		t.Errorf("got %q", got)
	}
}
