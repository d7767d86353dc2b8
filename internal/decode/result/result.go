// Package result turns what the engine placed into tiers, confidences and warnings.
package result

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/engine"
	"github.com/taualign/taualign/internal/decode/script"
	"github.com/taualign/taualign/internal/judge"
)

// segment is a placed phone or gap, and what the speech around it says of it.
type segment struct {
	*engine.Placed
	// label, if set, is what the rules of running speech make of its own.
	label   string
	verdict judge.Verdict
}

// span is a range of a script's entries.
type span struct{ from, to int }

// result gathers an annotation.
type result struct {
	*engine.Decoding
	*page
	words, phones, bursts []annotation.Interval
	warnings              []annotation.Warning
	rules                 []annotation.Interval
	extents               []extent // of the entries
	placed                []judge.Word
	found                 int // entries placed, silences aside
}

func newResult(d *engine.Decoding) (*result, []segment) {
	r := &result{Decoding: d, page: settle(d)}
	return r, r.judged()
}

// Bare returns a decoding's tiers with no warning about the match. What has no segment is skipped.
func Bare(d *engine.Decoding) *annotation.Annotation {
	r, segments := newResult(d)
	r.gather(segments)
	return r.annotation()
}

// Annotate returns a decoding's tiers and warnings. It refuses one that placed under half of the text.
func Annotate(d *engine.Decoding) (*annotation.Annotation, error) {
	duration := d.Duration
	if len(d.Segments) == 0 {
		return nil, fmt.Errorf("no speech was found in %.1f s of audio, for %d %s; check the recording and its channel", duration, d.Spoken(), d.Input)
	}
	r, segments := newResult(d)
	r.gather(r.applyRules(segments))
	if 2*r.found < d.Spoken() {
		return nil, fmt.Errorf("only %d of the transcript's %d %s could be placed in %.1f s of audio; %s",
			r.found, d.Spoken(), d.Input, duration, r.refusalAdvice())
	}
	if d.Narrow {
		r.warn(annotation.NarrowBand, 0, duration, "the audio has nothing above 3 kHz, so the times are less exact; use the original recording if there is one")
	}
	for _, guess := range d.Guessed {
		r.warn(annotation.Mismatch, r.Seconds(float64(guess.Start)), r.Seconds(float64(guess.End)), "some of the trusted text could not be found here, so its times are only a guess")
	}
	r.warnings = append(r.warnings, judge.Warnings(r.placed, duration, d.Model.Better)...)
	for _, pause := range d.Covered {
		start, end := r.Seconds(float64(pause.Start)), r.Seconds(float64(pause.End))
		r.warn(annotation.UnmarkedPause, start, end, fmt.Sprintf("a pause of %.1f s falls where the transcript allows none, so the phone before it covers it; write sil there", end-start))
	}
	return r.annotation(), nil
}

// refusalAdvice offers trust only where the text could fit.
func (r *result) refusalAdvice() string {
	const check = "check that the two belong together"
	if r.Trust || r.FewestPhones(0, len(r.Entries)) > r.Frames {
		return check
	}
	return check + ", or, if they do, have the text trusted (--trust)"
}

// gather takes segments that tile the recording's whole frames.
func (r *result) gather(segments []segment) {
	duration := r.Duration
	if len(segments) > 0 {
		segments[len(segments)-1].Offset = math.Inf(1) // so as to reach the duration
	}
	r.phones = make([]annotation.Interval, 0, len(segments))
	r.extents = make([]extent, len(r.Entries))
	for _, w := range r.Warnings {
		r.warn(w.Kind, 0, duration, w.Message)
	}
	next, now := 0, 0.0
	for len(segments) > 0 {
		first, count := segments[0], 1
		for count < len(segments) && segments[count].InWord() == first.InWord() && (!first.InWord() || segments[count].Word == first.Word) {
			count++
		}
		if first.InWord() {
			r.skip(span{next, first.Word}, now, r.Seconds(first.Onset))
			r.word(segments[:count], r.endOfWord(segments[count-1], segments[count:]))
			next = first.Word + 1
			now = r.extents[first.Word].end
		} else {
			following := len(r.Entries)
			if count < len(segments) {
				following = segments[count].Word
			}
			r.gap(segments[:count], span{next, following})
		}
		segments = segments[count:]
	}
	r.skip(span{next, len(r.Entries)}, now, duration)
}

func (r *result) warn(kind string, start, end float64, message string) {
	r.warnings = append(r.warnings, annotation.Warning{Kind: kind, Message: message, Start: start, End: end})
}

// endOfWord is its last segment's, or that of a pause after it that is shorter than the user allows.
func (r *result) endOfWord(last segment, after []segment) float64 {
	end := r.Seconds(last.Offset)
	if r.ShortestPause == 0 {
		return end
	}
	at := slices.IndexFunc(after, func(p segment) bool { return p.InWord() || p.SpeechFrom != p.SpeechTo })
	if at < 0 || !after[at].InWord() {
		return end
	}
	next := after[at]
	typed := slices.ContainsFunc(r.Entries[last.Word+1:next.Word+1], func(e script.Entry) bool { return e.Pause.Cost == 0 })
	if start := r.Seconds(next.Onset); start-end < r.ShortestPause && r.OnlyMarks(last.Word+1, next.Word) && !typed {
		return start
	}
	return end
}

func (r *result) word(segments []segment, end float64) {
	first := segments[0]
	e, own := r.Entries[first.Word], &r.extents[first.Word]
	if own.end == own.start { // a mark may have taken the sound before it
		own.start = r.Seconds(first.Onset)
	}
	own.end = end
	if e.Kind.IsMark() && first.Phone == r.Graph.Noise {
		return
	}
	word := r.wordOf(first.Word)
	word.Start, word.End = own.start, end
	placed := judge.Word{Label: word.Label, Start: word.Start, End: end, Verdicts: make([]judge.Verdict, len(segments)), IsPhone: r.text == nil}
	for i, p := range segments {
		placed.Verdicts[i] = p.verdict
	}
	placed.Rate(&word)
	if e.Readings != nil {
		word.Said = e.Readings[first.Pronunciation]
	}
	if r.isWord(first.Word) {
		r.words = append(r.words, word)
	}
	for _, p := range segments {
		own.phones++
		own.confidence += p.verdict[judge.StartRight]
		phone := annotation.Interval{
			Label: cmp.Or(p.label, e.Labels[p.Pronunciation][p.Position]), Start: r.Seconds(p.Onset), End: r.Seconds(p.Offset),
			Speaker: word.Speaker, Place: word.Place,
		}
		p.verdict.RatePhone(&phone, p.Sound, r.Model.Phones)
		if !math.IsNaN(p.Burst) {
			burst, release := r.Seconds(p.Burst), r.Model.Judge.Burst(p.Stop)
			if e.Release != "" || release.Marked(phone.Label) {
				r.bursts = append(r.bursts, annotation.Interval{
					Label: cmp.Or(e.Release, phone.Label), Start: burst, End: burst, Speaker: word.Speaker, Place: word.Place, Confidence: float64(release.Probability),
				})
			}
			if e.Release != "" {
				closure := phone
				closure.End, phone.Start = burst, burst
				phone.Label = e.Release
				phone.Confidence = p.BurstConfidence * p.verdict[judge.TextRight]
				closure.EndConfidence = phone.Confidence
				r.phones = append(r.phones, closure)
			}
		}
		r.phones = append(r.phones, phone)
	}
	r.phones[len(r.phones)-1].End = end
	if r.IsSpoken(first.Word) {
		r.found++
	}
	if !r.Quiet(first.Word) && !e.Kind.IsMark() {
		r.placed = append(r.placed, placed)
	}
}

// gap reports the speech, if any, in a run of pauses and noise, where some
// entries were left out. A mark there or beside it takes the speech.
func (r *result) gap(segments []segment, left span) {
	segments = slices.DeleteFunc(segments, func(p segment) bool { return p.SpeechFrom == p.SpeechTo })
	if len(segments) == 0 {
		return
	}
	start, end := r.Seconds(float64(segments[0].SpeechFrom)), r.Seconds(float64(segments[len(segments)-1].SpeechTo))
	for w := max(left.from-1, 0); w <= left.to && w < len(r.extents) && r.OnlyMarks(left.from, left.to); w++ {
		if own := &r.extents[w]; r.takesSound(w) {
			if own.end == own.start {
				own.start = start
			}
			own.end = end
			return
		}
	}
	r.warnings = append(r.warnings, UntranscribedWarning(start, end))
}

// UntranscribedWarning is for speech that the text lacks.
func UntranscribedWarning(start, end float64) annotation.Warning {
	message := fmt.Sprintf("%.1f s of speech or noise is not in the transcript, and was stepped over", end-start)
	return annotation.Warning{Kind: annotation.Untranscribed, Message: message, Start: start, End: end}
}

// skip returns entries that were not found with no length, in the gap where they belong.
func (r *result) skip(words span, start, end float64) {
	var texts []string
	for w := words.from; w < words.to; w++ {
		e := r.Entries[w]
		if r.text != nil && !r.isWord(w) {
			continue
		}
		skipped := r.wordOf(w)
		skipped.Start, skipped.End, skipped.Skipped = start, start, true
		if r.text != nil {
			r.words = append(r.words, skipped)
		} else {
			if e.Release != "" {
				r.phones = append(r.phones, annotation.Interval{Label: e.Labels[0][0], Start: start, End: start, Skipped: true})
			}
			r.phones = append(r.phones, skipped)
		}
		if !r.Quiet(w) {
			texts = append(texts, e.Text)
		}
	}
	if count := len(texts); count > 0 {
		if count > 8 {
			texts = slices.Concat(texts[:4], []string{"…"}, texts[count-3:])
		}
		r.warn(annotation.Unspoken, start, end, fmt.Sprintf("%d of the transcript's %s could not be found in the audio: %s", count, r.Input, strings.Join(texts, " ")))
	}
}

func (r *result) annotation() *annotation.Annotation {
	slices.SortStableFunc(r.warnings, func(a, b annotation.Warning) int { return cmp.Compare(a.Start, b.Start) })
	a := &annotation.Annotation{Input: r.Input, Duration: r.Duration, Warnings: r.warnings}
	judge.SetMatch(a, r.placed, len(r.placed)+r.Spoken()-r.found)
	add := func(level string, intervals []annotation.Interval, wanted bool) {
		if tier := annotation.NewTier(level, ""); wanted {
			tier.Intervals = intervals
			a.Tiers = append(a.Tiers, tier)
		}
	}
	add(annotation.WordTier, r.words, r.text != nil)
	add(annotation.PhoneTier, r.phones, true)
	add(annotation.BurstTier, r.bursts, r.Bursts)
	add(annotation.RuleTier, r.rules, r.Variation != nil)
	if r.text != nil {
		ofTokens := make([]extent, len(r.text.Tokens))
		for w, e := range r.extents {
			if e.end > e.start && (r.isWord(w) || r.takesSound(w)) {
				ofTokens[r.tokens[w]] = e
			}
		}
		a.TextTiers = r.textTiers(ofTokens)
	}
	a.Confidence = judge.Confidence(a)
	return a
}

// judged returns the decoding's segments with their verdicts.
func (r *result) judged() []segment {
	phones := r.Phones()
	for i := range phones {
		if r.Segments[i].InWord() {
			phones[i].Speaker = r.speakerOf(r.Segments[i].Word)
		} else if i > 0 {
			phones[i].Speaker = phones[i-1].Speaker
		}
	}
	segments := make([]segment, len(phones))
	for i, verdict := range r.Model.Judge.Rate(phones) {
		segments[i] = segment{Placed: &r.Segments[i], verdict: verdict}
	}
	return segments
}
