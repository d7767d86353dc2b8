package result

// The text as it was said: which offers were taken, who spoke, and the sentences, lines and marks.

import (
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/text/transcript"
)

// A page is a script's transcript, once the audio has settled its offers.
type page struct {
	entries []script.Entry
	text    *transcript.Transcript // nil for phones
	tokens  []int                  // each entry's, in text
	places  []annotation.Place     // each token's

	lines, sentences []transcript.Passage
}

// settle keeps as words the offers that were placed, and those that are likely
// or lie in text that was skipped, where the audio says nothing against them.
func settle(d *engine.Decoding) *page {
	if d.Transcript == nil {
		return &page{entries: d.Entries}
	}
	dismissStrayLabels(d)
	kept := map[*transcript.Offer]bool{}
	next := 0
	passOver := func(to int) {
		skipped := !d.OnlyMarks(next, to) || len(d.Segments) == 0
		for _, e := range d.Entries[next:to] {
			if e.Offer != nil && (e.Offer.Odds == transcript.Likely || skipped && e.Offer.Presumed()) {
				kept[e.Offer] = true
			}
		}
	}
	for _, segment := range d.Segments {
		if segment.InWord() && segment.Word >= next {
			passOver(segment.Word)
			kept[d.Entries[segment.Word].Offer], next = true, segment.Word+1
		}
	}
	passOver(len(d.Entries))
	text, tokens := d.Transcript.Settle(func(o *transcript.Offer) bool { return !kept[o] })
	p := newPage(text)
	p.entries = d.Entries
	for _, e := range d.Entries {
		p.tokens = append(p.tokens, tokens[e.Token])
	}
	return p
}

// dismissStrayLabels makes a gap of each label that was placed, if most of its
// name's were not. It took some other sound by chance, and its speaker must not be lost.
func dismissStrayLabels(d *engine.Decoding) {
	placed, balance := map[*transcript.Offer]bool{}, map[string]int{}
	for _, segment := range d.Segments {
		if segment.InWord() {
			placed[d.Entries[segment.Word].Offer] = true
		}
	}
	for w, e := range d.Entries {
		switch {
		case e.Offer.Name() == "" || w > 0 && d.Entries[w-1].Offer == e.Offer:
		case placed[e.Offer]:
			balance[e.Offer.Name()]++
		default:
			balance[e.Offer.Name()]--
		}
	}
	for i := range d.Segments {
		if s := &d.Segments[i]; s.InWord() && balance[d.Entries[s.Word].Offer.Name()] < 0 {
			s.Phone, s.Pronunciation, s.Position = d.Graph.Noise, -1, -1
		}
	}
}

func newPage(t *transcript.Transcript) *page {
	p := &page{text: t, places: make([]annotation.Place, len(t.Tokens)), lines: t.Lines(), sentences: t.Sentences()}
	words := 0
	for i, token := range t.Tokens {
		p.places[i].Turn = t.TurnOf(token) + 1
		if token.Kind == transcript.Word {
			words++
			p.places[i].Word = words
		}
	}
	for n, line := range p.lines {
		for i := line.From; i < line.To; i++ {
			p.places[i].Line = n + 1
		}
	}
	for n, sentence := range p.sentences {
		for i := sentence.From; i < sentence.To; i++ {
			p.places[i].Sentence = n + 1
		}
	}
	return p
}

func (p *page) isWord(entry int) bool {
	return p.text != nil && p.entries[entry].Kind == transcript.Word && p.text.Tokens[p.tokens[entry]].Kind == transcript.Word
}

// takesSound reports a mark that may be heard, which is also what words in brackets are if nobody said them.
func (p *page) takesSound(entry int) bool {
	if p.text == nil {
		return false
	}
	kind := p.text.Tokens[p.tokens[entry]].Kind
	return kind == transcript.Sound || kind.IsMark() && p.entries[entry].Kind.IsMark()
}

func (p *page) speakerOf(entry int) string {
	if p.text == nil {
		return ""
	}
	return p.text.Tokens[p.tokens[entry]].Speaker
}

// wordOf returns what the text says of an entry.
func (p *page) wordOf(entry int) annotation.Interval {
	e := p.entries[entry]
	var word annotation.Interval
	if p.text != nil {
		typed := p.text.Typed(p.tokens[entry])
		word = p.interval(typed, p.tokens[entry])
		word.Text = typed.Text
	}
	word.Label, word.Guessed, word.Language = e.Text, e.Guessed, e.Language
	return word
}

// interval returns a passage, with the speaker and the place of one of its tokens.
func (p *page) interval(passage transcript.Passage, token int) annotation.Interval {
	from, to := p.text.Span(passage)
	return annotation.Interval{Label: passage.Text, From: from, To: to, Speaker: p.text.Tokens[token].Speaker, Place: p.places[token]}
}

// extent is what became of one entry or token.
type extent struct {
	start, end float64
	phones     int     // 0 if it was skipped, or is a mark for any sound
	confidence float64 // the sum over its phones
}

// MarksAlone returns an utterance such as [laughs], whose first mark lasts all its seconds.
func MarksAlone(t *transcript.Transcript, seconds float64) *annotation.Annotation {
	extents := make([]extent, len(t.Tokens))
	if at := slices.IndexFunc(t.Tokens, func(t transcript.Token) bool { return t.Kind.IsMark() }); at >= 0 {
		extents[at].end = seconds
	}
	return &annotation.Annotation{TextTiers: newPage(t).textTiers(extents)}
}

// textTiers takes an extent for each of a transcript's tokens. One that has no
// length stands where the one before it ends.
func (p *page) textTiers(extents []extent) []annotation.Tier {
	sentences, lines, marks := annotation.NewTier(annotation.SentenceTier, ""), annotation.NewTier(annotation.LineTier, ""), annotation.NewTier(annotation.MarkTier, "")
	now := 0.0
	for i, token := range p.text.Tokens {
		if extents[i].end <= extents[i].start {
			extents[i].start, extents[i].end = now, now
		}
		now = extents[i].end
		if token.Kind.IsMark() {
			mark := p.interval(transcript.Passage{From: i, To: i + 1, Text: token.Text()}, i)
			mark.Start, mark.End = extents[i].start, now
			marks.Intervals = append(marks.Intervals, mark)
		}
	}
	for n, sentence := range p.sentences {
		sentences.Intervals = append(sentences.Intervals, p.timed(sentence, extents, annotation.Place{Sentence: n + 1}))
	}
	for n, line := range p.lines {
		lines.Intervals = append(lines.Intervals, p.timed(line, extents, annotation.Place{Line: n + 1}))
	}
	return []annotation.Tier{sentences, lines, marks}
}

// timed returns a sentence or a line. It has the phones' mean confidence, times the share of the words that were placed.
func (p *page) timed(passage transcript.Passage, extents []extent, place annotation.Place) annotation.Interval {
	tokens, extents := p.text.Tokens[passage.From:passage.To], extents[passage.From:passage.To]
	interval := p.interval(passage, passage.To-1)
	place.Turn = p.places[passage.From].Turn
	interval.Text, interval.Place = passage.Labelled, place
	interval.Start, interval.End = extents[0].start, extents[0].start
	var words, found, phones, confidence float64
	for i, e := range extents {
		if tokens[i].Kind == transcript.Word {
			words++
			found += float64(min(e.phones, 1))
			phones += float64(e.phones)
			confidence += e.confidence
		}
		if e.end > e.start {
			if interval.End == interval.Start {
				interval.Start = e.start
			}
			interval.End = e.end
		}
	}
	if found > 0 {
		interval.Confidence = confidence / phones * found / words
	}
	interval.Skipped = words > 0 && interval.End == interval.Start
	return interval
}
