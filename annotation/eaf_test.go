package annotation

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// interlinear has each kind of dependent tier, a slot without a time, and a time origin.
const interlinear = `<?xml version="1.0" encoding="ISO-8859-1"?>
<ANNOTATION_DOCUMENT AUTHOR="Zoë">
<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="a.wav" TIME_ORIGIN="1000"/><PROPERTY NAME="lastUsedAnnotationId">5</PROPERTY></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="ts2"/><TIME_SLOT TIME_SLOT_ID="ts3" TIME_VALUE="2000"/></TIME_ORDER>
<TIER TIER_ID="parts" PARENT_REF="words"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a5" ANNOTATION_REF="a3" PREVIOUS_ANNOTATION="a4"><ANNOTATION_VALUE>s</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a4" ANNOTATION_REF="a3"><ANNOTATION_VALUE>run</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="Ann"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts3"><ANNOTATION_VALUE>he runs</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="words" PARENT_REF="Ann"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2"><ANNOTATION_VALUE>he</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a3" TIME_SLOT_REF1="ts2" TIME_SLOT_REF2="ts3"><ANNOTATION_VALUE>runs</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="aligned"/><CONTROLLED_VOCABULARY CV_ID="mine"/>
</ANNOTATION_DOCUMENT>`

func TestAnELANFileIsAddedToAndKept(t *testing.T) {
	a := read(t, interlinear, EAF)
	if got := summary(a); got != "parts: run 2 2.5, s 2.5 3; Ann: he runs 1 3; words: he 1 2, runs 2 3" {
		t.Fatalf("got %q", got)
	}
	a.Tiers[2].Name = "words (given)"
	a.Tiers = append(a.Tiers, Tier{Name: WordTier, Intervals: []Interval{span("<he>", 1.25, 1.5)}})
	text := written(t, a, EAF)
	again := read(t, text, EAF)
	if summary(again) != summary(a) || again.Tiers[0].Parent != "words (given)" {
		t.Errorf("got %q", summary(again))
	}
	for _, kept := range []string{`encoding="UTF-8"`, "Zoë", `CV_ID="mine"`, `PREVIOUS_ANNOTATION="a4"`, `Id">6<`, `ID="a6"`, `ID="ts4" TIME_VALUE="250"`, `PARENT_REF="Ann" TIER_ID="words">`} {
		if strings.Count(text, kept) != 1 {
			t.Errorf("%s is not there once in\n%s", kept, text)
		}
	}

	a.Tiers[1].Intervals[0].Label = "she runs"
	if text = written(t, a, EAF); !strings.HasPrefix(summary(read(t, text, EAF)), "Ann: she runs 1 3; words (given): he 1 2") || !strings.Contains(text, `CV_ID="mine"`) {
		t.Errorf("after an edit: got %s", text)
	}
}

func TestANewELANFile(t *testing.T) {
	a := alignment()
	a.Tiers[0].Name, a.Warnings = PhoneTier+"!", nil
	a.Tiers = append(a.Tiers, a.Tiers[0])
	text := writtenWith(t, a, EAF, Options{Media: `a "1".wav`})
	const want = "phones!: a, \"b\"\nc 0 2; phones! (2): a, \"b\"\nc 0 2; words: Hello 0.25 0.75, 'em 1 1.5; phones: HH 0.25 0.5, OW1 0.5 0.75, M 1 1.5; " +
		"bursts:  0.3 0.301; warnings: skipped: lost 1 1.1"
	if got := summary(read(t, text, EAF)); got != want || !strings.Contains(text, `RELATIVE_MEDIA_URL="./a &#34;1&#34;.wav"`) {
		t.Errorf("got %q from\n%s", got, text)
	}
}

func TestELANFilesThatCannotBeTrusted(t *testing.T) {
	for _, c := range [][3]string{
		{"milliseconds", "PAL-frames", "PAL-frames"},
		{` TIME_VALUE="2000"`, "", "no times"},
		{`PARENT_REF="Ann"`, `PARENT_REF="parts"`, "depends on"},
		{`TIME_VALUE="0"`, `TIME_VALUE="9000"`, "before it starts"},
		{`TIER_ID="parts"`, `TIER_ID="Ann"`, "no name of its own"},
		{"</ANNOTATION_DOCUMENT>", "", "cut off"},
	} {
		if _, err := Read(strings.NewReader(strings.Replace(interlinear, c[0], c[1], 1)), EAF, Options{}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q for %q: got %v", c[1], c[0], err)
		}
	}
}

func TestTextTiersAreShownOnRequest(t *testing.T) {
	a := alignment()
	a.Language, a.Tiers, a.Warnings = "en", a.Tiers[1:3], nil
	a.Tiers[0].Intervals[1].Skipped = false
	a.Tiers[0].Intervals[0].Text, a.Tiers[1].Intervals[0].Fit, a.Tiers[1].Intervals[1].Heard = "“Hello,", 0.5, "AA1"
	a.TextTiers = []Tier{
		{Name: SentenceTier, Intervals: []Interval{span("Hello 'em.", 0.25, 1.5)}},
		{Name: LineTier, Intervals: []Interval{span("Hello", 0.25, 0.75)}},
		{Name: MarkTier},
	}
	a.Link()
	if got := read(t, written(t, a, JSON), JSON); !reflect.DeepEqual(got, a) {
		t.Errorf("JSON: got %+v", got)
	}
	names := func(f Format, tier string) (names []string) {
		for _, tier := range read(t, writtenWith(t, a, f, Options{Tier: tier}), f).Tiers {
			names = append(names, tier.Name)
		}
		return names
	}
	for _, f := range []Format{TextGrid, CSV} {
		a.TextTiers[2].Intervals = nil
		plain := names(f, "")
		a.TextTiers[2].Intervals = []Interval{span("[laughs]", 1.5, 2)}
		if full := names(f, "syllables,sentences"); len(plain) != 2 || !slices.Equal(full[2:], []string{SentenceTier, MarkTier}) {
			t.Errorf("%s: got %q, and then %q", f, plain, full)
		}
	}
}

func FuzzEAF(f *testing.F) { fuzz(f, []Format{EAF}, interlinear) }
