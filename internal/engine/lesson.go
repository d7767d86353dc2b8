package engine

// Labelled speech, scored once, for learning the weights and the calibration.

import (
	"math"
	"slices"

	"github.com/taualign/taualign/alignment"
	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/learn"
)

// Lesson is an utterance whose true boundaries are known.
type Lesson struct {
	// Chain has a band that covers the truth, as learning needs.
	Chain *alignment.Chain
	// Truth is in frames, and NaN where it is unknown or not to be counted.
	Truth []float64
	// Fit is the mean frame score of its phones.
	Fit float64

	learnable []float64 // Truth without the boundaries that are beyond reach
	model     *Model
	path      []alignment.Segment
	shares    []float64        // as of usualShares
	blind     *alignment.Chain // with the band that aligning would use
	// readings are the likely pronunciations, if only the words' times are known.
	readings []reading
}

// Label is a phone and its times, in a tiling of an utterance.
type Label struct {
	Unit       int
	Start, End float64 // seconds
}

// labelScript is the script of a phone transcript that names its silences.
func (m *Model) labelScript(labels []Label) *script {
	s := m.newScript()
	for _, label := range labels {
		s.add(entry{}, alignment.Word{Pronunciations: [][]int{{s.phoneOf(label.Unit, asTrained)}}, PauseCost: forbidden})
	}
	s.graph.LastPauseCost = forbidden
	return s
}

// Lesson scores an utterance. If wrong is not empty, it also returns the fit of
// those labels, which are another utterance's; that is NaN if there is none.
func (m *Model) Lesson(samples []float32, labels, wrong []Label) (lesson *Lesson, wrongFit float64, err error) {
	f, s := m.scoreAll(samples), m.labelScript(labels)
	path := s.force(span{0, len(labels)}, f)
	if path == nil {
		return nil, 0, alignment.ErrNoRoom
	}
	truth := make([]float64, len(path)+1)
	for i, label := range labels {
		truth[i] = m.FrontEnd.Frames(label.Start)
	}
	if lesson, err = s.lesson(path, truth, f); err != nil {
		return nil, 0, err
	}
	other := m.labelScript(wrong)
	return lesson, other.meanFit(other.force(span{0, len(wrong)}, f)), nil
}

// lesson pairs a path with the true times of all its boundaries.
func (s *script) lesson(path []alignment.Segment, truth []float64, f frames) (*Lesson, error) {
	truth[0], truth[len(path)] = math.NaN(), math.NaN()
	covering, learnable := s.model.learningBand(path), slices.Clone(truth)
	for i := 1; i < len(path); i++ {
		if math.Abs(truth[i]-float64(path[i].Start)) > s.model.FrontEnd.Frames(s.model.lostSeconds()) {
			learnable[i] = math.NaN()
			continue
		}
		covering[i].First = min(covering[i].First, max(int(truth[i])-2, 1))
		covering[i].Last = max(covering[i].Last, min(int(truth[i])+3, f.len()-1))
	}
	l, err := s.lessonWithin(covering, path, truth, f)
	if err == nil {
		l.learnable = learnable
	}
	return l, err
}

// lostSeconds is the error at which the first pass, or the label, is simply
// wrong. No weights could mend that, and it would drown the other boundaries.
func (m *Model) lostSeconds() float64 {
	if m.IsPaper() {
		return 0.25
	}
	return bandSeconds
}

func (s *script) lessonWithin(band []alignment.Boundary, path []alignment.Segment, truth []float64, f frames) (l *Lesson, err error) {
	l = &Lesson{model: s.model, path: path, shares: s.usualShares(path), Fit: s.meanFit(path), Truth: truth, learnable: truth}
	if l.Chain, err = s.chain(path, band, f); err != nil {
		return nil, err
	}
	if l.blind, err = s.chain(path, s.model.band(path), f); err != nil {
		return nil, err
	}
	return l, nil
}

func (m *Model) learningBand(path []alignment.Segment) []alignment.Boundary {
	if m.IsPaper() {
		return m.windows(path, paperLearningSeconds)
	}
	return m.band(path)
}

// Example offers the lesson to package learn.
func (l *Lesson) Example(loss alignment.Loss) learn.Example[[]int] {
	if l.readings != nil {
		return newHiddenExample(l.readings, loss)
	}
	return alignment.NewExample(l.Chain, l.learnable, loss)
}

// Ignore keeps a boundary out of Example. It still has an outcome.
func (l *Lesson) Ignore(boundary int) { l.learnable[boundary] = math.NaN() }

// BlindExample is the lesson as a test: nothing but the loss depends on the true times.
func (l *Lesson) BlindExample(loss alignment.Loss) learn.Example[[]int] {
	return alignment.NewExample(l.blind, l.Truth, loss)
}

// Lighten frees all that Example does not need. The lesson then has no outcomes.
func (l *Lesson) Lighten() { l.blind, l.path, l.shares = nil, nil, nil }

// meanFit is a path's score for each frame that it takes for speech.
func (s *script) meanFit(path []alignment.Segment) float64 {
	var score, frames float64
	for _, segment := range path {
		if score += float64(segment.Score); !s.roles[segment.Phone].quiet {
			frames += float64(segment.End - segment.Start)
		}
	}
	if frames == 0 {
		return math.NaN()
	}
	return score / frames
}

// Outcome is what the aligner makes of one known boundary.
type Outcome struct {
	Error    float64 // seconds late
	Evidence Evidence
}

// Outcomes aligns the lesson with these weights, as Align would.
func (l *Lesson) Outcomes(w []float64, c Calibration) (outcomes []Outcome) {
	if l.blind == nil {
		return nil
	}
	times, evidence := l.model.solve(l.blind, l.path, l.shares, w, c)
	for i, truth := range l.Truth {
		if !math.IsNaN(truth) {
			outcomes = append(outcomes, Outcome{l.model.FrontEnd.Seconds(times[i] - truth), evidence[i]})
		}
	}
	return outcomes
}

// MedianErrors returns how many seconds late each known boundary's posterior median is.
func (l *Lesson) MedianErrors(w []float64, temperature float64) (errors []float64) {
	if l.blind == nil {
		return nil
	}
	for i, p := range l.blind.Posteriors(w, temperature) {
		if !math.IsNaN(l.Truth[i]) {
			errors = append(errors, l.model.FrontEnd.Seconds(p.Median()-l.Truth[i]))
		}
	}
	return errors
}

// FrameWeights returns the weights that use the frame scores alone.
func FrameWeights() []float64 {
	w := make([]float64, alignment.FirstCue+numCues)
	w[alignment.FrameFeature] = 1
	return w
}

// Tile turns a tier's intervals into labels that tile the duration: gaps become
// silence, and neighbouring silences join. unit gives each symbol's unit.
func Tile(intervals []annotation.Interval, duration float64, unit func(symbol string) int) (labels []Label) {
	const slack = 0.001 // gaps this small are rounding
	now := 0.0
	extend := func(u int, end float64) { labels, now = AppendLabel(labels, u, end), end }
	for _, interval := range intervals {
		if end := min(interval.End, duration); end > max(now, interval.Start) {
			if interval.Start > now+slack {
				extend(Silence, interval.Start)
			}
			extend(unit(interval.Label), end)
		}
	}
	if duration > now+slack {
		extend(Silence, duration)
	}
	return labels
}

// AppendLabel continues a tiling up to end, joining silence to silence.
func AppendLabel(labels []Label, unit int, end float64) []Label {
	if len(labels) == 0 {
		return []Label{{unit, 0, end}}
	}
	last := &labels[len(labels)-1]
	if unit == Silence && last.Unit == Silence {
		last.End = end
		return labels
	}
	return append(labels, Label{unit, last.End, end})
}

// AddLikeness scores the samples, and adds to likeness[label.Unit], if that is
// not nil, how well each of the model's own units fits the label's frames.
func (m *Model) AddLikeness(likeness [][]float64, samples []float32, labels []Label) {
	f := m.scoreAll(samples)
	for _, label := range labels {
		from, to := min(m.FrontEnd.wholeFrames(label.Start), f.len()), min(m.FrontEnd.wholeFrames(label.End), f.len())
		for unit := range likeness[label.Unit] {
			for t := from; t < to; t++ {
				likeness[label.Unit][unit] += float64(f.sum(m.Column(unit, 3*(t-from)/(to-from)), t, t+1))
			}
		}
	}
}
