package batch

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/decode/passage"
	"github.com/taualign/taualign/internal/pronounce/phone"
	"github.com/taualign/taualign/internal/system/fault"
)

// Status is what became of an input.
type Status string

// The statuses, worst first.
const (
	Failed       Status = "failed"
	NoTranscript Status = "no transcript"
	NoAudio      Status = "no audio"
	Warned       Status = "warned"
	Done         Status = "done"
	Kept         Status = "kept"
	Unread       Status = "unread" // a part of a book
)

var statuses = [...]Status{Failed, NoTranscript, NoAudio, Warned, Done, Kept, Unread}

// IsFailure reports whether an input with this status was left without an output.
func (s Status) IsFailure() bool { return s == Failed || s == NoTranscript || s == NoAudio }

// isAligned reports whether a row with this status has a confidence and a length.
func (s Status) isAligned() bool { return s == Warned || s == Done }

// Row is one line of a report. Its figures are rounded as the report prints
// them, so that rows sort alike before and after a merge.
type Row struct {
	Status     Status  `json:"status"`
	Confidence float64 `json:"confidence"`
	Seconds    float64 `json:"seconds"`
	// Input counts from the corpus's folder, and Output from that of the outputs.
	Input    string   `json:"input"`
	Output   string   `json:"output"`
	Warnings []string `json:"warnings,omitempty"` // their kinds
	Details  string   `json:"details,omitempty"`
	Guessed  []string `json:"guessed,omitempty"`
	// Worst is the word, or the phone if there are none, that is least likely to
	// be what was said. It is nil in the rows of journals from before it was kept.
	Worst *Worst `json:"worst,omitempty"`
	// Language is the one that it was read in, if nobody named that.
	Language string `json:"language,omitempty"`
	// Passage is the part of a longer text that the recording reads.
	Passage *passage.Span `json:"passage,omitempty"`
}

// Worst is a label with its fit and its start in seconds.
type Worst struct {
	Label string  `json:"label"`
	Fit   float64 `json:"fit"`
	Start float64 `json:"start"`
}

func worstOf(a *annotation.Annotation) *Worst {
	labels := a.Words()
	if len(labels) == 0 {
		labels = slices.DeleteFunc(a.Phones(), func(p annotation.Interval) bool { return phone.IsSilence(p.Label) })
	}
	if !slices.ContainsFunc(labels, func(i annotation.Interval) bool { return i.Fit > 0 }) {
		return nil
	}
	worst := slices.MinFunc(labels, func(a, b annotation.Interval) int { return cmp.Compare(a.Fit, b.Fit) })
	return &Worst{strings.Clone(worst.Label), math.Round(worst.Fit*1000) / 1000, math.Round(worst.Start*100) / 100}
}

// maxDetails is how many of a recording's warnings a row spells out. A cell of a
// spreadsheet holds 32,767 characters.
const maxDetails = 50

func (r *Row) describe(a *annotation.Annotation) {
	r.Status, r.Confidence, r.Seconds = Done, math.Round(a.Confidence*1000)/1000, math.Round(a.Duration*100)/100
	r.Guessed = GuessedWords(a)
	r.Worst = worstOf(a)
	if a.LanguageGuessed {
		r.Language = a.Language
	}
	var details []string
	for i, w := range a.Warnings {
		if r.Status = Warned; !slices.Contains(r.Warnings, w.Kind) {
			r.Warnings = append(r.Warnings, w.Kind)
		}
		if w.Kind == annotation.Excerpt {
			r.Passage = &passage.Span{From: a.Offset, To: a.Offset + len(a.Text)}
		}
		if i < maxDetails {
			details = append(details, DescribeWarning(a, w))
		} else if i == maxDetails {
			details = append(details, fmt.Sprintf("and %d more", len(a.Warnings)-i))
		}
	}
	r.Details = oneLine(strings.Join(details, " | "))
}

// DescribeWarning gives a warning's message, after its times unless it is about the whole of a.
func DescribeWarning(a *annotation.Annotation, w annotation.Warning) string {
	if w.Start <= 0 && (w.End <= 0 || w.End >= a.Duration) {
		return w.Message
	} else if w.End <= w.Start {
		return fmt.Sprintf("at %.2f s: %s", w.Start, w.Message)
	}
	return fmt.Sprintf("%.2f to %.2f s: %s", w.Start, w.End, w.Message)
}

// GuessedWords lists, once each, the words whose pronunciation was guessed.
func GuessedWords(a *annotation.Annotation) (words []string) {
	seen := map[string]bool{}
	for _, tier := range a.Tiers {
		for _, word := range tier.Intervals {
			if word.Guessed && !seen[strings.ToLower(word.Label)] {
				seen[strings.ToLower(word.Label)] = true
				// A copy, lest one word keep its whole transcript in memory.
				words = append(words, strings.Clone(word.Label))
			}
		}
	}
	return words
}

// FirstWarning passes over a track's place in its book, which is no news.
func (r Row) FirstWarning() string {
	details := strings.Split(r.Details, " | ")
	if r.Passage != nil {
		return details[min(1, len(details)-1)]
	}
	return details[0]
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
func explain(err error) string   { return oneLine(fault.Explain(err)) }

// Order says which of the aligned rows of a report count as worst.
type Order string

// The orders.
const (
	ByConfidence Order = "confidence" // the warned and then the rest, least confident first
	ByFit        Order = "fit"        // by the fit of the worst word
)

func sortWorstFirst(rows []Row, order Order) {
	rank := func(r *Row) int {
		if order == ByFit && r.Status.isAligned() {
			return 2 * slices.Index(statuses[:], Done)
		}
		place := 2 * slices.Index(statuses[:], r.Status)
		if slices.Contains(r.Warnings, annotation.Mismatch) {
			place--
		}
		return place
	}
	fit := func(r *Row) float64 {
		if order != ByFit || r.Worst == nil {
			return math.Inf(1)
		}
		return r.Worst.Fit
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(rank(&a)-rank(&b), cmp.Compare(fit(&a), fit(&b)), cmp.Compare(a.Confidence, b.Confidence),
			strings.Compare(a.Input, b.Input), strings.Compare(a.Output, b.Output), strings.Compare(a.Details, b.Details))
	})
}
