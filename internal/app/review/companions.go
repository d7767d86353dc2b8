package review

// The tiers that go with a lane's words: sentences, lines, marks and the rules of
// running speech. They are not edited themselves, but follow what is.

import (
	"slices"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/model"
)

// role returns which companion of words a tier is by its name, or "".
func (t tier) role() string {
	for _, role := range []string{annotation.SentenceTier, annotation.LineTier, annotation.MarkTier, annotation.RuleTier} {
		if t.Kind == otherKind && (t.Name == role || strings.HasSuffix(t.Name, " - "+role)) {
			return role
		}
	}
	return ""
}

// companions returns the positions of the tiers that go with a lane's words.
func (s *sheet) companions(l lane) (tiers []int) {
	for i, t := range s.Tiers {
		if l.words >= 0 && t.role() != "" && t.speaker() == s.Tiers[l.words].speaker() {
			tiers = append(tiers, i)
		}
	}
	return tiers
}

// companion returns the labelled spans of a lane's first tier with a role.
func (s *sheet) companion(l lane, role string) []span {
	for _, i := range s.companions(l) {
		if s.Tiers[i].role() == role {
			return labelledOnly(s.Tiers[i].Spans)
		}
	}
	return nil
}

// isRule tells a label such as "flap=1" from the user's own in a tier named rules.
func isRule(p span) bool { return strings.Contains(p.Label, "=") }

// optionsFor returns the options with which to align a sheet's text again: as spoken, if it was.
func (s *Server) optionsFor(labels *sheet) model.Options {
	o := s.settings.Options
	for _, l := range labels.lanes() {
		o.AsSpoken = o.AsSpoken || slices.ContainsFunc(labels.companion(l, annotation.RuleTier), isRule)
	}
	return o
}

func labelledOnly(spans []span) []span {
	return slices.DeleteFunc(slices.Clone(spans), func(p span) bool { return strings.TrimSpace(p.Label) == "" })
}

func spokenOnly(spans []span) []span { return slices.DeleteFunc(slices.Clone(spans), span.quiet) }

// withTextTiers adds to an alignment's tiers those that align would write: the
// marks, if there are any, and the sentences or lines if they are wanted.
func withTextTiers(a *annotation.Annotation, wanted string) *annotation.Annotation {
	var speakers []string
	for _, t := range a.Tiers {
		if t.Kind() == annotation.WordTier {
			speakers = append(speakers, tier{Name: t.Name}.speaker())
		}
	}
	for _, t := range a.TextTiers {
		if t.Name != wanted && t.Name != annotation.MarkTier {
			continue
		}
		for _, speaker := range speakers {
			own := annotation.Tier{Name: strings.TrimPrefix(speaker+" - "+t.Name, " - ")}
			for _, i := range t.Intervals {
				if i.End > i.Start && (len(speakers) == 1 || i.Speaker == speaker) {
					own.Intervals = append(own.Intervals, i)
				}
			}
			if len(own.Intervals) > 0 {
				a.Tiers = append(a.Tiers, own)
			}
		}
	}
	return a
}

// followWords moves each edge of a lane's companions that was a word's edge to
// where that is now. The words are the same as before, at other times.
func (s *sheet) followWords(l lane, before *sheet) {
	tiers := s.companions(l)
	if len(tiers) == 0 {
		return
	}
	was, now := spokenOnly(before.wordsOf(l)), spokenOnly(s.wordsOf(l))
	if len(was) != len(now) {
		return
	}
	moved := func(time float64) float64 {
		if i := boundaryAt(was, time); i >= 0 {
			return now[i].Start
		} else if i := endingAt(was, time); i >= 0 {
			return now[i].End
		}
		return time
	}
	for _, at := range tiers {
		spans := labelledOnly(s.Tiers[at].Spans)
		for i, p := range spans {
			if start, end := moved(p.Start), moved(p.End); start < end {
				spans[i].Start, spans[i].End = start, end
			}
		}
		s.setCompanion(at, spans)
	}
}

// setCompanion gives a tier new labelled spans. Two that have come to overlap part
// at the later's start. Boundaries that someone left between empty intervals stay.
func (s *sheet) setCompanion(at int, spans []span) {
	slices.SortStableFunc(spans, byStart)
	spans = tiled(spans, s.Start, s.Duration)
	old := s.Tiers[at].Spans
	for k := 1; k < len(old); k++ {
		time := old[k].Start
		i := spanAt(spans, time)
		if old[k-1].Label+old[k].Label == "" && i < len(spans) && spans[i].Label == "" && spans[i].Start < time {
			spans = slices.Insert(spans, i+1, span{Start: time, End: spans[i].End})
			spans[i].End = time
		}
	}
	s.Tiers[at].Spans = spans
}

// followText brings a lane's companions in line with a corrected text. before is
// the sheet without the correction, and fresh the passage aligned by itself.
func (s *sheet) followText(l lane, before, fresh *sheet, c *comparison, changes []change) {
	if l.words < 0 {
		return
	}
	words, freshLane := spokenOnly(cut(s.wordsOf(l), c.At, c.To)), fresh.lanes()[0]
	hasMarks := slices.ContainsFunc(s.companions(l), func(at int) bool { return s.Tiers[at].role() == annotation.MarkTier })
	if !hasMarks && len(c.newMarks) > 0 {
		name := strings.TrimPrefix(s.Tiers[l.words].speaker()+" - "+annotation.MarkTier, " - ")
		s.Tiers = append(s.Tiers, tier{Name: name, Kind: otherKind})
	}
	for _, at := range s.companions(l) {
		spans := labelledOnly(s.Tiers[at].Spans)
		switch s.Tiers[at].role() {
		case annotation.MarkTier:
			spans = c.marksAfter(spans, words)
		case annotation.RuleTier:
			spans = c.rulesAfter(spans, fresh.companion(freshLane, annotation.RuleTier), words, changes)
		default:
			spans = c.sentencesAfter(spans, spokenOnly(before.wordsOf(l)), spokenOnly(s.wordsOf(l)))
		}
		s.setCompanion(at, spans)
	}
}

// findNewMarks notes the marks of a fresh alignment that the user has just typed.
func (c *comparison) findNewMarks(old, fresh []span) {
	for _, mark := range fresh {
		isKnown := slices.ContainsFunc(old, func(p span) bool { return p.Label == mark.Label && overlap(p, mark) > 0 })
		if !isKnown && strings.Count(c.Text, mark.Label) > strings.Count(c.oldText, mark.Label) {
			c.newMarks = append(c.newMarks, mark)
		}
	}
	c.freshMarks = fresh
}

// unplacedMark returns a mark that the user has just typed and that is not among some, or "".
func (c *comparison) unplacedMark(marks []span) string {
	for _, typed := range c.typedMarks {
		isPlaced := slices.ContainsFunc(marks, func(p span) bool {
			return p.Label == typed.Label && overlap(p, span{Start: typed.Start, End: typed.End}) > 0
		})
		if !isPlaced && strings.Count(c.Text, typed.Label) > strings.Count(c.oldText, typed.Label) {
			return typed.Label
		}
	}
	return ""
}

// marksAfter drops the marks that the user deleted and adds those that they typed.
// Each keeps out of the words, which may have grown into it.
func (c *comparison) marksAfter(marks, words []span) []span {
	marks = slices.DeleteFunc(marks, func(mark span) bool {
		isStill := slices.ContainsFunc(c.freshMarks, func(p span) bool { return p.Label == mark.Label && overlap(p, mark) > 0 })
		return c.holds(mark) && !isStill && strings.Count(c.Text, mark.Label) < strings.Count(c.oldText, mark.Label)
	})
	marks = append(marks, c.newMarks...)
	for i, mark := range marks {
		if slices.ContainsFunc(c.old, func(word span) bool { return overlap(word, mark) > sameSeconds }) && i < len(marks)-len(c.newMarks) {
			continue // someone put it over a word
		}
		for _, word := range words {
			if word.Start <= mark.Start && mark.Start < word.End && word.End < mark.End {
				marks[i].Start = word.End
			} else if marks[i].Start < word.Start && word.Start < marks[i].End {
				marks[i].End = word.Start
			}
		}
	}
	return marks
}

// rulesAfter gives each of the passage's words the rules of the alignment that its phones are from.
func (c *comparison) rulesAfter(rules, freshRules, words []span, changes []change) []span {
	var added []span
	for _, g := range changes {
		added = append(added, g.added...)
	}
	result := slices.DeleteFunc(slices.Clone(rules), func(p span) bool { return c.holds(p) && isRule(p) })
	taken := map[int]bool{}
	give := func(from, source []span) {
		for _, p := range commonSubsequence(from, words, wordKey) {
			was, word := from[p.old], words[p.fresh]
			if rule := mostOf(source, was); !taken[p.fresh] && isRule(rule) && 2*overlap(rule, was) > was.End-was.Start {
				result = append(result, span{Label: rule.Label, Start: word.Start, End: word.End})
			}
			taken[p.fresh] = true
		}
	}
	give(added, freshRules)
	give(c.old, rules)
	return result
}
