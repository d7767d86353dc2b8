package tokens

import (
	"cmp"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/turns"
	"github.com/taualign/taualign/internal/pronounce/languages"
	"github.com/taualign/taualign/internal/pronounce/lexicon"
	"github.com/taualign/taualign/internal/text/match"
	"github.com/taualign/taualign/internal/text/textfile"
	"github.com/taualign/taualign/internal/text/transcript"
)

// Restore gives an alignment that has no sentences, as a TextGrid may not, those
// of its transcript and their speakers. It does nothing unless most of the words match.
func Restore(a *annotation.Annotation, t annotation.Annotation) {
	const leastShare = 0.75
	words := a.Level(annotation.WordTier)
	if len(a.Sentences()) > 0 || len(t.WholeText()) > textfile.MaxTranscriptBytes {
		return
	}
	reader := lexicon.New(lexicon.English())
	if code, known := languages.Match(cmp.Or(a.Language, t.Language)); known && code != languages.English {
		if language, err := languages.Open(code); err == nil {
			reader = lexicon.For(language)
		}
	}
	typed := reader.Read(turns.Of(t), func(string) *lexicon.Lexicon { return reader }).Presumed()
	var labels, texts, punctuated []string
	var sentences []annotation.Interval // of each of texts
	for n, s := range typed.Sentences() {
		for i, token := range typed.Tokens[s.From:s.To] {
			if token.Kind == transcript.Word {
				texts, punctuated = append(texts, token.Text()), append(punctuated, typed.Typed(s.From+i).Text)
				sentences = append(sentences, annotation.Interval{Label: s.Text, Speaker: token.Speaker, Place: annotation.Place{Sentence: n + 1}})
			}
		}
	}
	for _, w := range words {
		labels = append(labels, w.Label)
	}
	partners, matched, at := match.Equal(labels, texts), 0, 0
	for i, partner := range partners {
		if partner >= 0 {
			at, matched, words[i].Text = partner, matched+1, cmp.Or(words[i].Text, punctuated[partner])
		} else if i > 0 && partners[i-1] == at && at+1 < len(texts) && (i+1 == len(partners) || partners[i+1] != at+1) {
			at++ // a word that was corrected stands for the next that was typed
		}
		partners[i] = at
	}
	if matched == 0 || float64(matched) < leastShare*float64(len(words)) {
		return
	}
	tier := annotation.NewTier(annotation.SentenceTier, "")
	for i, w := range words {
		sentence := sentences[partners[i]]
		w.Sentence, w.Speaker = sentence.Sentence, cmp.Or(w.Speaker, sentence.Speaker)
		if i == 0 || words[i-1].Sentence != w.Sentence {
			sentence.Start = w.Start
			tier.Intervals = append(tier.Intervals, sentence)
		}
		tier.Intervals[len(tier.Intervals)-1].End = w.End
	}
	a.TextTiers = append(a.TextTiers, tier)
	a.Link()
}
