package annotation_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/annotation"
	_ "github.com/taualign/taualign/internal/text/pages"
)

type files = map[string]string

func transcript(content, name, speechTiers string) (*annotation.Annotation, error) {
	return annotation.ReadTranscript(strings.NewReader(content), name, annotation.Options{Name: "a", SpeechTiers: speechTiers})
}

// said gives a transcript's text after its language. Timed turns have bars
// between them, and the others line breaks. Tokens are shown as ‹language:text›.
func said(t *annotation.Annotation) string {
	if t == nil {
		return ""
	}
	parts, separator := []string{}, "\n"
	for _, turn := range t.Turns {
		text := turn.Text
		for _, token := range slices.Backward(turn.Tokens) {
			kind := map[annotation.TokenKind]string{annotation.Optional: "optional", annotation.Markup: "markup"}[token.Kind]
			text = fmt.Sprintf("%s‹%s%s:%s›%s", text[:token.From], token.Language, kind, text[token.From:token.To], text[token.To:])
		}
		if turn.Language != "" {
			text = fmt.Sprintf("‹%s:%s›", turn.Language, text)
		}
		if t.Timed() {
			text, separator = fmt.Sprintf("%s %g-%g %s", turn.Speaker, turn.Start, turn.End, text), "|"
		} else if turn.Speaker != "" {
			text = fmt.Sprintf("[%s]: %s", turn.Speaker, text)
		}
		parts = append(parts, text)
	}
	return strings.TrimPrefix(t.Language+": ", ": ") + t.Text + strings.Join(parts, separator)
}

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

func zipped(parts files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, _ := w.Create(name)
		part.Write([]byte(parts[name]))
	}
	w.Close()
	return out.String()
}

func docx(body string) string {
	return zipped(files{"word/document.xml": `<?xml version="1.0"?><w:document xmlns:w="w"><w:body>` + body + `</w:body></w:document>`})
}

func run(text string) string { return `<w:r><w:t xml:space="preserve">` + text + `</w:t></w:r>` }

func epub(first string) string {
	return zipped(files{
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>`,
		"OPS/book.opf": `<package xmlns:dc="dc"><metadata><dc:language>en-GB</dc:language></metadata><manifest>
			<item id="n" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
			<item id="1" href="z%201.xhtml" media-type="application/xhtml+xml"/><item id="2" href="a.xhtml" media-type="application/xhtml+xml"/>
			</manifest><spine><itemref idref="n"/><itemref idref="2" linear="no"/><itemref idref="1"/><itemref idref="2"/></spine></package>`,
		"OPS/nav.xhtml": "<p>Contents</p>", "OPS/z 1.xhtml": first, "OPS/a.xhtml": "<p>Two.</p>",
	})
}

func elan(media, tiers string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds">` + media + `</HEADER><TIME_ORDER>
		<TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="2000"/><TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="3500"/></TIME_ORDER>` + tiers + `</ANNOTATION_DOCUMENT>`
}

func elanTier(attributes, text string) string {
	annotation := `ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2"`
	if strings.Contains(attributes, "PARENT_REF") {
		annotation = `REF_ANNOTATION ANNOTATION_ID="a2" ANNOTATION_REF="a1"`
	}
	return fmt.Sprintf("<TIER %s><ANNOTATION><%s><ANNOTATION_VALUE>%s</ANNOTATION_VALUE></%s></ANNOTATION></TIER>",
		attributes, annotation, text, strings.Fields(annotation)[0])
}

func highlights(texts ...string) (srt string) {
	for i, text := range texts {
		srt += fmt.Sprintf("%d\n00:00:0%[1]d,000 --> 00:00:0%d,000\n%s\n\n", i+1, i+2, text)
	}
	return srt
}

func subStation(events ...string) string {
	return "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\nFormat: Name, Fontname\n\n[Events]\n" +
		"Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\nDialogue: 0," + strings.Join(events, "\nDialogue: 0,")
}

func chat(lines string) string { return "@UTF8\n@Begin\n@Languages:\teng, spa\n" + lines + "\n@End\n" }

var (
	withTranslation = elan("", elanTier(`TIER_ID="Ann"`, "he was")+elanTier(`TIER_ID="words" PARENT_REF="Ann"`, "er"))
	fromToolbox     = elan("", elanTier(`TIER_ID="ref@A"`, "story.001")+elanTier(`TIER_ID="tx@A" PARENT_REF="ref@A" PARTICIPANT="A"`, "he was"))
)

var documents = []struct{ extension, content, want string }{
	{".eaf", withTranslation, "Ann 2-3.5 he was"},
	{".eaf", elan(`<MEDIA_DESCRIPTOR MEDIA_URL="file:///x/a.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="9"/><MEDIA_DESCRIPTOR MEDIA_URL="file:///x/a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="500"/>`,
		elanTier(`TIER_ID="u" PARTICIPANT="Ann"`, "R&amp;D was")), "Ann 2.5-4 R&D was"},
	{".eaf", elan("", elanTier(`TIER_ID="words"`, "he")), " 1-4.5 he"},

	{".cha", chat("*MOT:\the (.) <an ill> [!] young\n\tman . \x15100_2950\x15\n%com:\tlooks\n\tup\n*MAU:\tno ! \x15%snd:\"a\"_3000_3500\x15\n*CHI:\t0 [=! cries] ."),
		"en: MOT 0.1-2.95 he (.) an ill young man.|MAU 3-3.5 no!"},
	{".cha", chat("*CHI:\t+< &-um &+fr <I wan> [//] I 0am wanna [: want to] [* s] (be)cause bana:nas@c +...\n*MOT:\t&=laughs xxx ice+cream „ Mr_Bun +/? [+ bch] \x151_9\x15"),
		"en: [CHI]: um fr- I wan I wanna cause bananas...\n[MOT]: [laughs] xxx ice-cream, Mr Bun?"},
	{".cha", chat("*CHI:\t⌈no⌉\u00a0[x 2] <go ↑on> [x 2] (1.5) www &*MOT:mhm ."), "en: [CHI]: no no go on go on (.) [www] [MOT mhm]."},

	{".cha", chat("*A:\the \x15100_200\x15 was ."), "en: [A]: he was."},
	{".cha", chat("*A:\t⁑he Ἡwas ⤇not ‹an \x02\x01ill\x02\x02› abc@k wɛk@u &+ʃ ."), "en: [A]: he was not an ill A B C ((wɛk)) ((ʃ))."},
	{".cha", chat("*A:\ta . \x150_1000\x15\n*B:\tb .\n*A:\tc . \x152000_3000\x15\n*A:\td .\n*B:\te . \x153000_4000\x15\n" + strings.Repeat("*C:\tf . \x155000_6000\x15\n", 3)),
		"en: A 0-1 a.|B 1-2 b.|A 2-3 c.\nd.|B 3-4 e." + strings.Repeat("|C 5-6 f.", 3)},

	{".txt", "A\tAnn\t0\t3.5\the ((was not)) ((unclear)) (( ))\nSTYLE\tStyle\t0\t3.5\tR\nft@A\tAnn\t0\t3.5\ter war\n", "Ann 0-3.5 he ‹markup:((›‹optional:was not›‹markup:))› ((unclear)) (( ))"},
	{".txt", "A\tWoman\t0\t1.5\the was\nB\tWoman\t2\t3.5\tnot\n", "A 0-1.5 he was|B 2-3.5 not"},
	{".txt", "Ann\t\t100\t3000\t2900\the was\ta.eaf\n", "Ann 0.1-3 he was"},
	{".txt", "Ann\t\t100\t3,000\the was\nBo\t\t3,000\t4,500\tno\n", "Ann 0.1-3 he was|Bo 3-4.5 no"},
	{".txt", "Speaker ID\tName\tStart\tEnd\tText\nA\tAnn\t0.5\t2\the was\n", "A 0.5-2 he was"},
	{".txt", "A\tAnn\t0\t1.5\the [door]\nB\tBo\t2\t3.5\t[phone] so\n", "Ann 0-1.5 he [door]|Bo 2-3.5 [phone] so"},
	{".txt", "AB\tAnn\t0.10\t3.00\the {LG} was\nCD\tCarl\t3\t6.2\t1984\nCD\tCarl\t7\t8\t\n", "Ann 0.1-3 he {LG} was|Carl 3-6.2 1984"},
	{".tsv", "Interview\n1\t\t0,5\t1,5\t\"yes, \"\"so\"\"\"\t\n", `1 0.5-1.5 yes, "so"`},
	{".csv", "AB,Ann,0.1,3.0,\"yes, so\"\n", "Ann 0.1-3 yes, so"},
	{".txt", "Ann\t\t00:00:01.000\t1.0\t00:00:02.500\t2.5\t00:00:01.500\t1.5\the was\n", "Ann 1-2.5 he was"},
	{".txt", "S\t1\t2.5\t3.0\the was\nS\t1\t4\t5\tnot\n", "1 2.5-3 he was|1 4-5 not"},
	{".txt", "a\t1\t0.1\t0.2\thello\na\t1\t0.3\t0.4\tthere\n", "hello there"},
	{".txt", "Ann\t1.0\t2.5\the was\n", "Ann 1-2.5 he was"},
	{".txt", "Line\tSpkr\tStTime\tContent\tEnTime\n1\tAnn\t0.5\the was\t2\n", "Ann 0.5-2 he was"},

	{".stm", ";; note\na 1 Ann 0.5 2.0 <o,f0,female> he(2) <sil> { was / is } (%HESITATION) {LG}\na 1 gap 2 3.0 <o,,> IGNORE_TIME_SEGMENT_IN_SCORING\nb 1 Bo 0 1.0 other\n",
		"Ann 0.5-2 he was [HESITATION] {LG}"},

	{".stm", "a left 1001 0 3 he { { was / is } / @ }\na right 1002 3.1 6.2 not\n", "1001 0-3 he was|1002 3.1-6.2 not"},

	{".json", `[{"start": 0, "text": " He was"}, {"start": 1, "text": " not NaN", "score": NaN}]`, "He was\nnot NaN"},
	{".jsonl", `{"start": 0, "text": "He was"}` + "\n" + `{"start": 1, "text": "not"}`, "He was\nnot"},
	{".json", `{"text": "He was", "language": "en"}`, "en: He was"},
	{".json", `{"speakers": [{"speaker": "Lee, [Ann]", "text": "He was"}], "chunks": [{"text": "He was"}]}`, "[Lee, [Ann]]: He was"},
	{".json", `{"transcription": [{"text": ""}, {"text": " ill"}, {"text": " dis"}, {"text": "posed"}, {"text": "."}]}`, "ill disposed."},
	{".tsv", "start\tend\ttext\n0\t860\tHe was\n860\t2,900\tnot\n2,900\t1,002,900\tso", "He was\nnot\nso"},
	{".tsv", "start\tend\ttext\n0,000\t2,900\tHe was\n", " 0-2.9 He was"},
	{".csv", "start,end,speaker,text\n0,2900,0,\" He was\"\n", "[Speaker 0]: He was"},
	{".csv", "Speaker,Timestamp,Text\nAnn,0:00,He was\n", "[Ann]: He was"},
	{".csv", "Speaker Name,Start Time,End Time,Text\nAnn,00:00:00:02,00:00:02:28,He was\n", "[Ann]: He was"},
	{".otr", `{"text": "<p><span class=\"timestamp\" data-timestamp=\"1\">00:01</span> He was</p>", "media": "a.mp3"}`, "He was"},
	{".lrc", "[ti:Song]\n[00:01.00][00:09.5]la <00:01.50>la\n[00:05:20]F: so\n[00:12]\n", "la la\nso\nla la"},
	{".json", `{"text": " He was. No.", "segments": [{"start": 0, "end": 1, "text": " He was."}, {"text": " No."}], "language": "en"}`, "en: He was.\nNo."},
	{".json", `{"segments": [{"text": "He was", "speaker": "SPEAKER_00"}, {"text": "No", "speaker": 1}]}`, "[SPEAKER_00]: He was\n[Speaker 1]: No"},
	{".json", `{"result": {"language": "de"}, "transcription": [{"offsets": {"from": 0}, "text": " Er war"}]}`, "de: Er war"},
	{".json", `{"task": "transcribe", "language": "english", "duration": 1, "text": "He was", "words": [{"word": "He"}]}`, "english: He was"},
	{".json", `{"words": [{"label": "he", "start": 0, "end": 1}]}`, "he"},
	{".tsv", "start\tend\ttext\n0\t2900\tHe was\n2900\t3200\tnot\n", "He was\nnot"},
	{".csv", "Talk\nText;Start;End\nHe was;0.0;2900.0\n", "He was"},
	{".tsv", "start\tend\ttext\n0\t2\tHe was\n", " 0-2 He was"},

	{".html", "<html lang=en><head><title>T</title><style>p{}</style></head><nav>Home</nav><h1>One</h1><p>He <em>wa</em>s\nan&nbsp;ill&#32;dis&shy;posed<br>man<!-- x --><p hidden>no<p>Two<script>x()</script>",
		"en: One\n\nHe was an ill disposed\nman\n\nTwo"},
	{".xhtml", `<?xml version="1.0"?><html xmlns="x"><head><title/></head><body><p>He<a epub:type="noteref">1</a> <span epub:type="pagebreak"/>was <ruby>猫<rt>ねこ</rt></ruby></p><aside epub:type="footnote">No</aside></body></html>`,
		"He was 猫"},
	{".html", `<html lang=fr><header>Home</header><main lang=en><p><img alt="H">e<a class="fnanchor">[1]</a> <del>is</del> was<sup>2</sup> <span class="pageno">12</span>` +
		`<a class="reference">not</a><sup class="reference">3</sup></p><div class="footnote">No</div></main><footer>Legal</footer>`, "en: He was² not"},
	{".xhtml", `<html><p><s/>He <![CDATA[was < 3]]><br/>so</p></html>`, "He was < 3\nso"},
	{".htm", "He was <p>not</p>", "He was\n\nnot"},
	{".epub", epub("<p>One.</p>"), "en-GB: One.\n\nTwo."},
	{".docx", docx(`<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>` + run("He wa") + `<w:ins>` + run("s ill") + `</w:ins><w:del><w:r><w:delText>not</w:delText></w:r></w:del>` +
		`<w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:noBreakHyphen/><w:instrText>PAGE</w:instrText></w:r>` + run("fed") + `</w:p><w:p>` + run("Two") + `</w:p>`), "He was ill-fed\nTwo"},
	{".docx", docx(`<w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr>` + run("One 1") + `</w:p><w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>` + run("dis") + `</w:p><w:p>` + run("posed") +
		`<w:r><w:footnoteReference/><w:t>*</w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>no</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>12</w:t></w:r></w:p>`), "disposed¹²"},
	{".docx", docx(`<w:tbl><w:tr><w:tc><w:p>` + strings.Join([]string{run("A"), run("Ann"), run("0.5"), run("2"), run("he was")}, `</w:p></w:tc><w:tc><w:p>`) + `</w:p></w:tc></w:tr></w:tbl>`), "Ann 0.5-2 he was"},

	{".vtt", "WEBVTT\n\n00:00.2 --> 00:03.190\n \nno<00:00:00.400><c> way</c>\n\n00:03.190 --> 00:03.200\nno way\n \n\n00:03.200 --> 00:06.0\nno way\nno<00:00:03.400><c> way</c>\n\n" +
		"00:06.0 --> 00:06.01\nno way\n \n\n00:06.01 --> 00:07.0\nno way\nyes\n\n00:07.0 --> 00:07.01\nyes\n \n\n00:09.0 --> 00:10.0\n \nyes\n", "no way\nno way\nyes\nyes"},
	{".srt", "1\n0:01 --> 0:02\na\n\n2\n0:02 --> 0:03\na\nb\n\n3\n0:03 --> 0:04\nb\nb\n\n4\n0:04 --> 0:05\nb\nc\n\n5\n0:05 --> 0:06\nc\n", "a\nb\nb\nc"},
	{".vtt", "WEBVTT\nLanguage: de\n\nx/1\n0:01 --> 0:02\n<v Lee, Ann>a\nb</v>\n\n0:02 --> 0:03\n<v Lee, Ann>c\n\n0:03 --> 0:04\n<v.loud BO>BO: d\n", "de: [Lee, Ann]: a\nb\n[Lee, Ann]: c\n[BO]: BO: d"},
	{".vtt", "WEBVTT\n\n0:01 --> 0:02\na\n\n0:02 --> 0:03\na b\n\n0:03 --> 0:04\na b\nc\n\n0:04 --> 0:05\na b\nc d\n", "a\nb\nc\nd"},
	{".srt", "1\n0:01 --> 0:02\nNo.\n\n2\n0:02 --> 0:03\nNo.\n\n3\n0:03 --> 0:04\nla\nla\n\n4\n0:04 --> 0:05\nla\nla\n", "No.\nNo.\nla\nla\nla\nla"},
	{".srt", "1\n0:01 --> 0:02\n\n{\\an8}He <unk>\n \nwas\n \n2\n0:02 --> 0:03\n<font color=\"red\">42</font>\n", "He <unk>\nwas\n42"},

	{".srt", highlights("<u>no</u> way", "no way", "no <u>way</u>", "<u>no</u> way", "no <u>way</u>", "<u>so</u>"), "no way\nno way\nso"},
	{".srt", highlights("<font color=red>a</font> b c", "<font color=red>a b</font> c", "<font color=red>a b c</font>"), "a b c"},
	{".srt", highlights("NO way out", "no WAY out", "no way OUT"), "NO way out"},
	{".srt", highlights("Go away.", "<i>Go away.</i>"), "Go away.\nGo away."},
	{".ass", subStation("0:00:05.00,0:00:07.00,Default,,0,0,0,,young{a note} m{\\k20}an.", "0:00:01.00,0:00:03.00,Default,Ann,0,0,0,,He was, not\\Nan\\h{\\i1}ill{\\i0}",
		"0:00:01.00,0:00:03.00,Shadow,Ann,0,0,0,,He was, not", "0:00:04.00,0:00:05.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}"), "[Ann]: He was, not\nan ill\n[Ann]: young man."},
	{".ass", subStation(`0:00:01.00,0:00:02.00,D,,0,0,0,,{\u1}a{\u0} b c`, `0:00:02.00,0:00:03.00,D,,0,0,0,,a {\u1}b{\u0} c`, `0:00:03.00,0:00:04.00,D,,0,0,0,,a b {\u1}c`), "a b c"},
	{".ssa", "[Events]\nFormat: Marked, Start, End, Text\nDialogue: Marked=0,0:00:01.00,0:00:02.00,Yes, so\nComment: 0,0:00:01.00,0:00:02.00,no\n", "Yes, so"},
	{".words", "signal s01.sd\ntype 0\nseparator ;\nnfields 3\n#\n 0.1 121 {B_TRANS}; B; B; null\n 0.4 121 <SIL>; S; S; null\n 0.9 122 young; y ah ng; y ah ng; JJ\n" +
		" 1.2 122 <VOCNOISE>; U; U; null\n 1.5 122 <LAUGH-people>; U; U; null\n 1.6 121 {E_TRANS}; B; B; null\n", "young <VOCNOISE> people"},
	{".ctm", ";; x\na A * * <ALT_BEGIN>\na A 0.1 0.2 that's\na A * * <ALT>\na A * * <ALT_BEGIN>\na A 0.1 0.1 that\na A * * <ALT_END>\na A 0.2 0.1 is\na A * * <ALT_END>\n" +
		"a A * * <ALT_BEGIN>\na A * * @\na A * * <ALT>\na A 0.3 0.1 uh\na A * * <ALT_END>\na A 0.4 0.2 right\n", "that's right"},
	{".json", `{"language": "French", "segments": [{"text": "oiseau"}]}`, "french: oiseau"},
	{".json", `{"language": "haitian creole", "text": "zwazo"}`, "haitian creole: zwazo"},
	{".html", `<html lang="en"><body><nav>Home and away</nav><p>Ein</p><div lang="de-AT"><p>junger Mann`, "de-AT: Ein\n\njunger Mann"},
	{".html", "<p>" + strings.Repeat("<b>", 400) + "a</p>" + strings.Repeat("<li>b", 600), "a" + strings.Repeat("\n\nb", 600)},
	{".cha", chat("*A:\the gato@s and chat@s:fra$n .\n*B:\t[- spa] el cat@s ."), "en: [A]: he ‹es:gato› and ‹fr:chat›.\n[B]: ‹es:el ‹en:cat›.›"},
	{".cha", chat("*A:\ta . \x150_1000\x15\n*A:\t[- spa] el cat@s .\n" + strings.Repeat("*B:\tb . \x151000_2000\x15\n", 2)), "en: A 0-1 a.\n‹es:el ›‹en:cat›‹es:.›|B 1-2 b.|B 1-2 b."},

	{".txt", "0.000000\t3.000000\tHe was\n\\\t100.0\t200.0\n", " 0-3 He was"},
	{".txt", "0.1 0.2 hello\n0.2 0.5 there\n0.5 0.9 again\n", "hello there again"},
	{".Table", "tmin\ttier\ttext\ttmax\n0\tphones\t?\t0.2\n0.2\tphones\tHH\t0.3\n", "sil HH"},
	{".txt", "1.5\t1.5\tHe was\n3\t3\tnot so\n", "He was\nnot so"},
	{".ctm", "a 1 0.1 0.2 hello\na 1 0.3 0.2 there\n", "hello there"},
}

func TestDocumentsAreToldByContent(t *testing.T) {
	for _, c := range documents {
		for _, name := range []string{"a" + c.extension, "a.txt"} {
			got, err := transcript(c.content, name, "")
			if err != nil || said(got) != c.want {
				t.Errorf("%s %.300q:\ngot  %q, %v\nwant %q", name, c.content, said(got), err, c.want)
			}
		}
	}
}

func TestProseIsNotTakenForAFormat(t *testing.T) {
	for _, text := range []string{
		"<unk> he was <unk>", "<laugh> he was </laugh>", "[1] He was", "{LG} he was", `["laughs"] he said`, "[00:01.20] He was\n[00:02.00] not",
		"Well, then, 1, 2, three", "@home he was", "*sighs* he was", "Take A number 4 2.5 times", "start, end, text\nand so on", "10 20 or more\n30 40 or less\n50 60 at most",
		"00:01\tANN\tHe was", "ANN:\tHe was\nBOB:\tNo", "---\nHe was", "1,200,300 men\n2,400,500 men", "1,2,3, go\n4,5,6, stop", "0:0:0.0 --> 0:0:3.0\nAnn\nHe was", "1\tAnn\the was\n2\tBo\tno",
		"2|255|he was\n2|256|not",
	} {
		if got, err := transcript(text, "", ""); err != nil || said(got) != text {
			t.Errorf("%q: got %q, %v", text, said(got), err)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		`<?xml version="1.0"?><!DOCTYPE Trans SYSTEM "t.dtd"><Trans><Turn>he</Turn></Trans>`: "Transcriber",
		`<tt xmlns="x"><body><p begin="1s">he</p></body></tt>`:                               "TTML",
		`<talk><u>he</u></talk>`:                                         "<talk>",
		`{"results": {"transcripts": []}}`:                               "JSON",
		`[{"word": "he"}]`:                                               "JSON",
		`{"segments": [{"words": "he"}]}`:                                `no "text"`,
		`{"text": "he", "segments": [{"text": "he`:                       "not valid JSON",
		"{\"a\": 1}\n{\"a\": 2}":                                         `no "text"`,
		subStation("0:00:01.00,soon,D,,0,0,0,,he"):                       "line 9",
		"a 1 0.1 0.2 he\na 1 * * <ALT_BEGIN>":                            "not closed",
		docx(strings.Repeat("<w:del>", 600)):                             "limit of 512",
		"0:00:00.100,0:00:02.000\nhe":                                    "SubViewer",
		"{10}{50}he":                                                     "MicroDVD",
		"SPEAKER a 1 0.5 1.0 <NA> <NA> A <NA> <NA>":                      "RTTM",
		"\\ref 1\n\\tx he":                                               "Toolbox",
		"\\documentclass{book}":                                          "LaTeX",
		"a.wav|he was\nb.wav|not":                                        "manifest",
		"he\t0.1\t0.2\nwas\t0.2\t0.4":                                    "a table",
		"0.1,0.2,he\n0.2,0.4,was":                                        "a table",
		"#REF!\t0.2\the\n0.2\t0.4\twas\n0.4\t0.6\tnot":                   "line 1",
		"Begin\tEnd\tAnn\tBo\n100\t900\the\t\n900\t1500\t\tno":           "a table",
		`{"audio_filepath": "a.wav", "start": 0, "text": "he"}` + "\n{}": "manifest",
		"[ar:Ann]\n" + strings.Repeat("[00:01]", 101):                    "at most 100",
		"Ann;;100;3000;he was\nBo;;3100;6200;no":                         "a table",
		"tmin\ttext\ttmax\ns\t-\ts\n0\the\t1":                            "line 2",
		`{"text": "<p>he`:                                                "not valid JSON",
		"%PDF-1.4":                                                       "PDF",
		`{\rtf1 he}`:                                                     "RTF",
		"\xd0\xcf\x11\xe0":                                               "Word",
		zipped(files{"content.xml": ""}):                                 "OpenDocument",
		zipped(files{"xl/workbook.xml": ""}):                             "Excel",
		docx(run("he"))[:60]:                                             "cut off",
		docx("<w:p>"):                                                    "damaged",
		epub("\x00\x01\x02"):                                             "locked",
		withTranslation[:400]:                                            "cut off",
		fromToolbox:                                                      `"tx@A"`,
		chat("*CHI:\the\nwas ."):                                         "line 5",
		chat("*CHI:\the [x 999] ."):                                      "repetition",
		"A\tAnn\t0.1\t1.0\the\nA\tAnn\t2.0\tsoon\tx":                     "line 2",
		"A\tAnn\t0.1\t1.0\the\nA\tAnn\t3.0\t2.0\tx":                      "line 2",
		"a 1 Ann 0.1 1.0 he\na 1 Ann 2.0 x was":                          "line 2",
		"1\n0:01 --> 0:02\nhe\n\n2\n0:02 -> 0:03\nx":                     "line 6",
		strings.Repeat("<div>", 1000):                                    "limit of 512",
	} {
		if got, err := transcript(content, "a.txt", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %q, %v; want %q", content, said(got), err, want)
		}
	}
}

func TestSpeechTiers(t *testing.T) {
	talk := grid("Ann:he was", "coding:topic shift", "notes:said so", "a, b:both")
	for _, c := range []struct{ content, tiers, want string }{
		{talk, "Ann", "Ann 0-1 he was"},
		{talk, "ann, notes", "Ann 0-1 he was|notes 0-1 said so"},
		{talk, "a, b", "a, b 0-1 both"},
		{talk, "Ann,Bo", `no tier named "Bo"`},
		{fromToolbox, "tx@*", "A 2-3.5 he was"},
		{chat("*MOT:\tno .\n*CHI:\tyes ."), "CHI", "en: [CHI]: yes."},
		{"he was", "Ann", "no tiers"},
	} {
		got, err := transcript(c.content, "", c.tiers)
		if said(got) != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v; want %q", c.tiers, said(got), err, c.want)
		}
	}
}

func TestCodedAndTranslatedTiersAreNotSpeech(t *testing.T) {
	content := elan("", elanTier(`TIER_ID="Ann"`, "he was")+elanTier(`TIER_ID="act" LINGUISTIC_TYPE_REF="acts"`, "a question")+
		elanTier(`TIER_ID="Ann_free translation"`, "er war")+`<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="acts" CONTROLLED_VOCABULARY_REF="list"/>`)
	if got, err := transcript(content, "", ""); said(got) != "Ann 2-3.5 he was" {
		t.Errorf("got %q, %v", said(got), err)
	}
}

func FuzzTranscript(f *testing.F) {
	for _, c := range documents {
		f.Add(c.content, c.extension)
	}
	f.Fuzz(func(t *testing.T, content, extension string) {
		if got, err := transcript(content, extension, ""); err == nil {
			said(got) // its tokens lie in its text
			if slices.ContainsFunc(got.Turns, func(turn annotation.Turn) bool { return !(turn.Start <= turn.End) || turn.Text == "" }) {
				t.Errorf("got %+v", got.Turns)
			}
		}
	})
}
