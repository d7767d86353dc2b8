package transcript

import "testing"

func TestWhatServicesExport(t *testing.T) {
	checkOutlines(t, map[string]string{
		"Ann  0:00  \nhi\n\nTranscribed by https://otter.ai":                                                      "L=Ann T=0:00 hi Y=Transcribed by https://otter.ai",
		"Plans\nMay 4, 7:17AM\n\nLee, Ann started transcription\nLee, Ann   0:04\nhi\nBo Ray (He/Him)   1:10\nno": "Y=Plans Y=May Y=4, Y=7:17AM Y=Lee, Ann started transcription L=Lee, Ann T=0:04 hi L=Bo Ray T=1:10 no",
		"talk.mp3\n\nSpeaker1: [00:00:00] hi":                                                                     "Y=talk.mp3 L=Speaker1 T=[00:00:00] hi",
		"Attendees\nAnn, Bo\nTranscript\nANN: hi":                                                                 "Y=Attendees Y=Ann, Bo Y=Transcript L=ANN hi",
		"Ann Lee [00:00:00] hi\nBo [00:00:03] no":                                                                 "L=Ann Lee T=[00:00:00] hi L=Bo T=[00:00:03] no",
		"Lee, Ann (she/her): hi\nbo's iPhone: no":                                                                 "L=Lee, Ann hi L=bo's iPhone no",
		"ann lee: a\n2: b\nann lee: c\n2: d":                                                                      "L=ann lee a L=2 b L=ann lee c L=2 d",
		"Talk\n\nAnn: a\nBo: b\nAnn: c\nBo: d":                                                                    "Y=Talk L=Ann a L=Bo b L=Ann c L=Bo d",
		"Ann\t00:00\thi\nBo\t01:03\tno":                                                                           "L=Ann T=00:00 hi L=Bo T=01:03 no",
		"Ann\thi\nBo\tno":                                                                                         "L=Ann hi L=Bo no",
		"Ann Lee | 00:03\nhi\nBo | 00:09\nno":                                                                     "L=Ann Lee T=00:03 hi L=Bo T=00:09 no",
		"Q. Why?\nA. So.":                                                                                         "L=Q Why L=A So",
		"[Ray, Bo (he/him)] 14:03:25\nhi":                                                                         "L=Ray, Bo (he/him) T=14:03:25 hi",
		"14:03:22 hi\n14:03:25 no":                                                                                "T=14:03:22 hi T=14:03:25 no",
		"00;00;00;05 - 00;00;02;20\nSpeaker 1\nhi":                                                                "T=00;00;00;05 - 00;00;02;20 L=Speaker 1 hi",
		"0:00\n0 seconds\nhi\n1:03\n1 minute, 3 seconds\nno":                                                      "T=0:00 Y=0 seconds hi T=1:03 Y=1 minute, 3 seconds no",
		"hi 00:03 at 10:30 so 01:06":                                                                              "hi T=00:03 at 10:30 so T=01:06",
		"0.00s - 3.00s: hi <|3.00|> [0m4s]":                                                                       "T=0.00s - 3.00s: hi T=<|3.00|> T=[0m4s]",
		"[0:01 --> 0:03] (speaker 0) hi [SPEAKER_TURN]":                                                           "T=[0:01 --> 0:03] L=speaker 0 hi C=[SPEAKER_TURN]",

		"We begin.\nAnn  0:04\nhi\nBo  0:09\nno":    "We begin L=Ann T=0:04 hi L=Bo T=0:09 no",
		"He said: go\nShe said: no\nHe said: so":    "He said go She said no He said so",
		"first thing: a\nsecond thing: b":           "first thing a second thing b",
		"A. Smith came.\nB. Jones left.":            "A. Smith came B. Jones left",
		"from 09:30 to 10:15, or at 00:30":          "from 09:30 to 10:15 or at 00:30",
		"1 potato\n2 potatoes\nhe left the meeting": "1 potato 2 potatoes he left the meeting",
	})
}

func TestConversationAnalysis(t *testing.T) {
	checkOutlines(t, map[string]string{
		"01 Ann: .hhh no::t (0.4) dis°posed° [young ma:n.]=\n02 Bo:  =[He] >is< <so> fi(h)ne [laughs]\n03  we:ll =": "Y=01 L=Ann S=.hhh not P=(0.4) disposed young man Y=02 L=Bo He is so fine S=[laughs] Y=03 well",
		"A: I went [there]\nB:        [yeah]": "L=A I went there L=B yeah",
		"it (-) was <<p> so> °h a↑mia↓ble":    "it P=(-) was C=<<p> so S=°h amiable",
		"so::o":                               "soo",
		"(0.5) [door] x = y":                  "P=(0.5) S=[door] x = y",
		"S:t Erik och EU:s flagga":            "S:t Erik och EU:s flagga",
		"A: hi [coughs]\nB: [on phone] no":    "L=A hi S=[coughs] L=B S=[on phone] no",
	})
	if got := parse("ANN: no::t (.) [ma:n]").Lines()[0].Text; got != "no::t (.) [ma:n]" {
		t.Errorf("the line is %q", got)
	}
}

func TestOtherConventionsOfMarks(t *testing.T) {
	checkOutlines(t, map[string]string{
		"（田中）猫（ねこ） 好（也许）\n【音乐】对\n（ドア）": "S=（田中） 猫 C=（ねこ） 好 也许 S=【音乐】 对 S=（ドア）",
		"♪ ♪\n♪ la ♪":                                                "S=♪ la",
		"a dis- +disposed C +x":                                      "a F=dis-/dis/disposed C=+disposed C x",
		"a /unintelligible/ /RD-NAME-2/ /??/ /so/ ___":               "a X=/unintelligible/ X=/RD-NAME-2/ X=/??/ so X=___",
		"(woman) a (door closes) (speaking French) (coughs twice)":   "S=(woman) a door closes X=(speaking French) S=(coughs twice)",
		"a (pause 3 seconds) (ph) (woman) (speaking freely) (twice)": "a P=(pause 3 seconds) C=(ph) woman speaking freely twice",
	})
}
