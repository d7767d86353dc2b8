package transcript

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
)

// testOrthography knows "Mr.", "etc." and 'tis, and parts words after 的.
type testOrthography struct{}

func (testOrthography) Part(run string) []string {
	if at := strings.Index(run, "的") + len("的"); strings.Contains(run, "的") && at < len(run) {
		return []string{run[:at], run[at:]}
	}
	return nil
}
func (testOrthography) OwnsApostrophe(key string) bool { return key == "tis" }
func (testOrthography) OwnsFullStop(word, _ Token) bool {
	return word.Key() == "mr" || word.Key() == "etc"
}

func parse(text string) *Transcript { return read(annotation.Turn{Text: text}).Presumed() }

// outline writes each token but punctuation, after a sign for its kind.
func outline(t *Transcript) string {
	signs := map[Kind]string{Time: "T=", Layout: "Y=", Label: "L=", Placeholder: "X=", Sound: "S=", Pause: "P=", Comment: "C="}
	var parts []string
	for _, token := range t.Tokens {
		if said, meant, ok := token.Fragment(); ok {
			parts = append(parts, "F="+token.Text()+"/"+said+"/"+meant)
		} else if token.Kind != Punctuation {
			parts = append(parts, signs[token.Kind]+token.Text())
		}
	}
	return strings.Join(parts, " ")
}

func checkOutlines(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := outline(parse(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestEverythingTypedKeepsItsPlace(t *testing.T) {
	transcript := parse("ANNA: “<i>H</i>i,” [laughs]\n\n[01:02.5] 我的书。")
	type place struct {
		typed, speaker string
		line           int
	}
	var got []place
	for _, token := range transcript.Tokens {
		got = append(got, place{transcript.Text[token.Start:token.End], token.Speaker, token.Line})
	}
	want := []place{{"ANNA:", "ANNA", 0}, {"“Hi,”", "ANNA", 0}, {"[laughs]", "ANNA", 0}, {"[01:02.5]", "ANNA", 2}, {"我的", "ANNA", 2}, {"书。", "ANNA", 2}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMarks(t *testing.T) {
	checkOutlines(t, map[string]string{
		"a [inaudible 00:12] ((unclear)) <unk> xxx, yyy (( )) ((a guess))": "a X=[inaudible 00:12] X=((unclear)) X=<unk> X=xxx X=yyy X=(( )) X=((a guess))",
		"a (inaudible 01:12) (   ) [?] ??? XXX (unverständlich)":           "a X=(inaudible 01:12) X=(   ) X=[?] X=??? X=XXX X=(unverständlich)",
		"a {LG} (laughs) (SIGHS) (clears throat) (both laughing softly)":   "a S={LG} S=(laughs) S=(SIGHS) S=(clears throat) S=(both laughing softly)",
		"a &=coughs *sighs* *so* [door] (DOOR SLAMS) ((laughs)) 好（笑）好":     "a S=&=coughs S=*sighs* so S=[door] S=(DOOR SLAMS) S=((laughs)) 好 S=（笑） 好",
		"a (0.5) (.) (...) (1,2) (.5) (2 sec) (long pause) <sil> (1:05.2)": "a P=(0.5) P=(.) P=(...) P=(1,2) P=(.5) P=(2 sec) P=(long pause) P=<sil> P=(1:05.2)",
		"a [sic] b[12] (?)": "a C=[sic] b C=[12] C=(?)",
		"it (he laughs at it) (UNESCO) (AIDS) (1984) (2) (1,000) (1990s) (3:16) x": "it he laughs at it UNESCO AIDS 1984 2 1,000 1990s 3:16 x",
		"IT WAS (AS THEY SAY) SO (SIGHS)":                                          "IT WAS AS THEY SAY SO S=(SIGHS)",
		"Chapter XXX {\\an8}<font color=\"red\">is</font>":                         "Chapter XXX is",
	})
}

func TestFragments(t *testing.T) {
	checkOutlines(t, map[string]string{
		"f- Th-, well-known":                         "F=f-/f/ F=Th-/th/ well-known",
		"(dis-_disposed) &+dis <cutoff-disposed>":    "F=(dis-_disposed)/dis/disposed F=&+dis/dis/ F=<cutoff-disposed>//disposed",
		"dis[posed]- wa[s]-":                         "F=dis[posed]-/dis/disposed F=wa[s]-/wa/was",
		"th—the w-- I dis... disposed yes--no B—and": "F=th/th/ the F=w/w/ I F=dis/dis/ disposed yes no B and",
		"5- <cutoff>":                                "5 X=<cutoff>",
	})
}

func TestStampsAndLabelsAreNotSpeech(t *testing.T) {
	checkOutlines(t, map[string]string{
		"Speaker 1  0:03\nhi\n\nUnknown Speaker  12:10\nno":           "L=Speaker 1 T=0:03 hi L=Unknown Speaker T=12:10 no",
		"Ann Lee  1:03\nhi\n\nBob  1:10\nno":                          "L=Ann Lee T=1:03 hi L=Bob T=1:10 no",
		"Ann 0:03\nhi\nBob 1:10\nno":                                  "L=Ann T=0:03 hi L=Bob T=1:10 no",
		"Ann Lee (12:03):\nhi":                                        "L=Ann Lee hi",
		"Ann Lee (00:03)\nhi":                                         "L=Ann Lee T=(00:03) hi",
		"[00:00:03] Ann: hi":                                          "T=[00:00:03] L=Ann hi",
		"Speaker 1: 00:03 hi":                                         "L=Speaker 1 T=00:03 hi",
		"00:00:01 Speaker 1\nhi":                                      "T=00:00:01 L=Speaker 1 hi",
		"00:00:01 Ann\nhi\n00:00:04 Bob\nno":                          "T=00:00:01 L=Ann hi T=00:00:04 L=Bob no",
		"S1 00:03 hi\nS2 01:05 no":                                    "L=S1 T=00:03 hi L=S2 T=01:05 no",
		"0:00\nhi\n1:04\nno":                                          "T=0:00 hi T=1:04 no",
		"1:00 hi\n1:04 so\n1:09 no":                                   "T=1:00 hi T=1:04 so T=1:09 no",
		"[00:00.000 --> 00:04.000]  [SPEAKER_00]: hi":                 "T=[00:00.000 --> 00:04.000] L=SPEAKER_00 hi",
		"[0.00s -> 4.00s] hi <00:00:01.5> no (00:12) so":              "T=[0.00s -> 4.00s] hi T=<00:00:01.5> no T=(00:12) so",
		"[Ann Lee] 14:03:22\nhi":                                      "L=Ann Lee T=14:03:22 hi",
		"[Speaker 2] hi #00:00:12-3# no 00:01:02 so":                  "L=Speaker 2 hi T=#00:00:12-3# no T=00:01:02 so",
		"**Speaker 1:** hi":                                           "L=Speaker 1 hi",
		"Ann Lee:\nhi\n\nBob:\nno":                                    "L=Ann Lee hi L=Bob no",
		"0:0:0.0 --> 0:0:3.0\nAnn\nYes\n0:0:3.0 --> 0:0:6.0\nBob\nNo": "T=0:0:0.0 --> 0:0:3.0 L=Ann Yes T=0:0:3.0 --> 0:0:6.0 L=Bob No",
		"Ann\n0:00\nYes\nBob\n0:03\nNo":                               "L=Ann T=0:00 Yes L=Bob T=0:03 No",
		"Speaker 1\nhi. Speaker B: no. SPEAKER_02: so":                "L=Speaker 1 hi L=Speaker B no L=SPEAKER_02 so",
		"Ann: [00:00:00] hi":                                          "L=Ann T=[00:00:00] hi",
		"Ann Lee, 0:00\nhi":                                           "L=Ann Lee T=0:00 hi",
		"María de la Cruz: sí\nJan van Dijk: ja":                      "L=María de la Cruz sí L=Jan van Dijk ja",

		"0:00\nYes\n0:02\nNo\n0:04\nWell":    "T=0:00 Yes T=0:02 No T=0:04 Well",
		"0:00\n你好\n世界\n0:04\n再见\n朋友":         "T=0:00 你好 世界 T=0:04 再见 朋友",
		"Speaker Lee\nsaid to speaker 2: go": "Speaker Lee said to speaker 2 go",
		"10:30":                              "10:30",
		"0:30":                               "0:30",
		"10:30 is late\nAt 11:00 we go":      "10:30 is late At 11:00 we go",
		"ANN: 10:30 then\nBOB: 11:00":        "L=ANN 10:30 then L=BOB 11:00",
		"he ran 2:03:59 flat":                "he ran 2:03:59 flat",
		"[00:01] Yes\n[00:02] No":            "T=[00:01] Yes T=[00:02] No",
		"[00:01] Chapter One: Home":          "T=[00:01] Chapter One Home",
		"[00:01] it was\nso\n[00:09] Fine":   "T=[00:01] it was so T=[00:09] Fine",
	})
}

func TestADictionaryDefinesMarks(t *testing.T) {
	transcript := parse("so (ahem), %hes “so” (so)")
	transcript.DefineMarks(func(key string) bool { return key == "(ahem)" || key == "%hes" || key == "so" })
	if got, want := outline(transcript), "so S=(ahem) S=%hes so so"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func texts(passages []Passage) string {
	var list []string
	for _, p := range passages {
		list = append(list, p.Text)
	}
	return strings.Join(list, "|")
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"Mr. Lee came.  “Why?” he\nsaid. “Go!” No.":                      "Mr. Lee came.|“Why?” he said.|“Go!”|No.",
		"In the U.S. Army, etc. Then J. Lee left.":                       "In the U.S. Army, etc.|Then J. Lee left.",
		"Well... maybe... I do… No.":                                     "Well... maybe... I do…|No.",
		"yes. i did. ok":                                                 "yes.|i did.|ok",
		"Title\n\n1. It is\nso.":                                         "Title|1. It is so.",
		"ANN: It is [00:02] so\nBOB: No. [laughs] Go [coughs]. xxx now.": "It is so|No.|Go [coughs].|xxx now.",
		"ONE LINE\nAND ANOTHER":                                          "ONE LINE|AND ANOTHER",
		"« Quoi ? » Rien. - Ah ! ¿Sí?":                                   "« Quoi ? »|Rien.|- Ah !|¿Sí?",
		"他说“好。”我的书！对吗？":                                                  "他说“好。”|我的书！|对吗？",
		"वह आया। ठीक है।":                                                "वह आया।|ठीक है।",
		"هل أنت؟ نعم.":                                                   "هل أنت؟|نعم.",
		"Τι λες; Ναι.":                                                   "Τι λες;|Ναι.",
	} {
		if got := texts(parse(text).Sentences()); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLinesAndWordsAsTyped(t *testing.T) {
	transcript := parse("[00:01] ANN:  « Quoi ? »  <i>dit</i>-il\n* * *\n[door]\n- Yes—“no.”")
	lines := transcript.Lines()
	if got, want := texts(lines), "« Quoi ? » dit-il|[door]|- Yes—“no.”"; got != want || lines[0].Labelled != "ANN: « Quoi ? » dit-il" {
		t.Errorf("got %+v, want %s", lines, want)
	}
	var typed []string
	for i, token := range transcript.Tokens {
		if token.Kind == Word {
			typed = append(typed, transcript.Typed(i).Text)
		}
	}
	if want := []string{"« Quoi ? »", "dit-il", "- Yes—", "“no.”"}; !slices.Equal(typed, want) {
		t.Errorf("got %q, want %q", typed, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Ann Lee (00:03):\n“Mr. O’B-” [laughs] (0.5) xxx &+dis <i>x</i>.\n\nS1 1:03 « 我的书。» (a-_ab) （笑）")
	f.Fuzz(checkParse)
}

func TestJumbledText(t *testing.T) {
	pieces := strings.Split("ANN|Ann|S1|Speaker 1|,|:|: |0:03|12:10|00:00:01|-->|#|[|]|(|)|<|>|{|}|（|）|<i>|xxx|???|laughs|a|th|-|-_|—|&+|&=|*|.|?|«|»|的|。|'| | | |\n|\n|cutoff-|::|↑|=|(.)|.hh|\t|1|2|Q.|+|/|Transcript|00:10|<<|\xff", "|")
	random := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		text := ""
		for range 1 + random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkParse(t, text)
	}
}

// checkParse holds for any text: nothing is lost, and each word is in one line and one sentence.
func checkParse(t *testing.T, text string) {
	transcript := parse(text)
	transcript.DefineMarks(func(key string) bool { return len(key) == 3 })
	end := 0
	for _, token := range transcript.Tokens {
		if token.Start < end || strings.TrimSpace(transcript.Text[end:token.Start]) != "" || transcript.Text[token.Start:token.End] != token.Before()+token.raw[token.from:token.to]+token.After() {
			t.Fatalf("%q: %+v is out of place", text, token)
		}
		token.Fragment()
		end = token.End
	}
	if strings.TrimSpace(transcript.Text[end:]) != "" {
		t.Fatalf("%q: its end is lost", text)
	}
	for _, passages := range [][]Passage{transcript.Lines(), transcript.Sentences()} {
		words := 0
		for _, p := range passages {
			for i := p.From; i < p.To; i++ {
				if transcript.Tokens[i].Kind != Word {
					continue
				}
				words++
				if word := transcript.Tokens[i]; !strings.Contains(p.Text, singleSpaced(word.raw[word.from:word.to])) || transcript.Typed(i).Text == "" {
					t.Fatalf("%q: %q lacks %q", text, p.Text, transcript.Typed(i).Text)
				}
			}
		}
		if words != len(transcript.Words()) {
			t.Fatalf("%q: %d words are in %+v", text, words, passages)
		}
	}
}
