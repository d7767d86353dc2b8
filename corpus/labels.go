package corpus

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
)

// Labels returns the timed phones, words and bursts beside u's audio, in tiers
// with the standard names, or nil and nil if there are neither phones nor
// words. They may come from several files, as TIMIT's .phn and .wrd do, which
// are read at the audio's own sample rate. Plain text and whole utterances are
// not labels. For a segment, times are counted from its start.
func (u Utterance) Labels() (*annotation.Annotation, error) {
	var words, phones, bursts []annotation.Interval
	labels := &annotation.Annotation{}
	for _, path := range u.labelFiles() {
		if len(phones) > 0 && (len(words) > 0 || holds(path) != Words) {
			continue // words from elsewhere would not fit these phones
		}
		source, err := u.readTimed(path, Auto)
		if errors.Is(err, annotation.ErrUntimed) || err != nil && u.mayBeUnlabelled(path) {
			continue
		} else if err != nil {
			return nil, err
		}
		source = u.crop(source)
		ownPhones, ownWords := u.own(source.Phones()), u.own(source.Words())
		if len(phones) > 0 {
			ownPhones = nil
		}
		if len(ownPhones) > 0 {
			phones, bursts = ownPhones, u.own(source.Bursts())
		}
		if len(ownWords) > 0 && (len(words) == 0 || len(ownPhones) > 0) {
			words = ownWords
		}
		if len(ownPhones)+len(ownWords) > 0 {
			labels.Start, labels.Duration = source.Start, max(labels.Duration, source.Duration)
		}
	}
	if len(words)+len(phones) == 0 {
		return nil, nil
	}
	labels.Tiers = slices.DeleteFunc([]annotation.Tier{
		{Name: annotation.WordTier, Intervals: words},
		{Name: annotation.PhoneTier, Intervals: phones},
		{Name: annotation.BurstTier, Points: true, Intervals: bursts},
	}, func(t annotation.Tier) bool { return len(t.Intervals) == 0 })
	return labels, nil
}

// mayBeUnlabelled reports whether a file that cannot be read as labels is no fault.
func (u Utterance) mayBeUnlabelled(path string) bool {
	if path != u.TranscriptFile {
		return isGeneric(path)
	}
	_, err := u.Transcript(Auto) // Whisper's JSON is a transcript, but not labels
	return err == nil
}

// own returns the words or phones that belong to u. A segment of a
// conversation leaves out the other speakers.
func (u Utterance) own(intervals []annotation.Interval) []annotation.Interval {
	if areUtterances(intervals) {
		return nil
	}
	isOwn := func(i annotation.Interval) bool { return i.Speaker == u.Speaker }
	if u.isSegment() && u.Speaker != "" && slices.ContainsFunc(intervals, isOwn) {
		return slices.DeleteFunc(intervals, func(i annotation.Interval) bool { return !isOwn(i) })
	}
	return intervals
}

// labelFiles lists the files that may hold u's labels, in order of preference.
func (u Utterance) labelFiles() []string {
	var paths []string
	for _, extension := range walk.Extensions {
		if format, _ := annotation.FormatOf(extension); !format.Readable() {
			continue
		}
		path := u.TranscriptFile
		if extensionOf(path) != extension {
			path = sibling(u.Audio, extension)
		}
		if path == "" && u.TranscriptFile != "" && u.listed == nil && stemOf(u.TranscriptFile) != stemOf(u.Audio) {
			path = sibling(u.TranscriptFile, extension)
		}
		if path != "" {
			paths = append(paths, path)
		}
	}
	if extensionOf(u.TranscriptFile) == ".txt" { // Audacity's, perhaps
		paths = append(paths, u.TranscriptFile)
	}
	if u.listed != nil && !slices.Contains(paths, u.listed.path) {
		paths = append(paths, u.listed.path)
	}
	return paths
}

// readTimed reads the labels of u's whole recording from a file.
func (u Utterance) readTimed(path string, input Input) (*annotation.Annotation, error) {
	if u.listed != nil && path == u.listed.path {
		whole := *u.listed.labels
		whole.Tiers = slices.Clone(whole.Tiers)
		for i := range whole.Tiers {
			whole.Tiers[i].Intervals = slices.Clone(whole.Tiers[i].Intervals)
		}
		return &whole, nil
	}
	o := annotation.Options{Name: u.recordingName(), Tier: tierOf(input), Encoding: u.Encoding}
	if u.Audio == "" {
		return annotation.ReadFile(path, o)
	}
	if format, _ := annotation.FormatOf(path); format == annotation.PHN || format == annotation.WRD {
		info, err := audio.Probe(u.Audio)
		if err != nil {
			return nil, fmt.Errorf("%s counts samples of its audio: %w", path, err)
		}
		o.SampleRate = info.Rate
	}
	return annotation.ReadFile(path, o)
}

// crop cuts the labels of a whole recording to u's stretch of it.
func (u Utterance) crop(whole *annotation.Annotation) *annotation.Annotation {
	if !u.isSegment() {
		return whole
	}
	const sliverSeconds = 0.0005 // what rounded segment times cut off a neighbour
	end := u.End
	if end == 0 {
		end = math.Max(whole.Duration, u.Start)
	}
	part := &annotation.Annotation{Duration: end - u.Start}
	for _, tier := range whole.Tiers {
		kept := annotation.Tier{Name: tier.Name, Points: tier.Points, Parent: tier.Parent, Coded: tier.Coded}
		for _, i := range tier.Intervals {
			inside := i.Start >= u.Start && i.Start < end && i.End <= end
			i.Start, i.End = max(i.Start, u.Start)-u.Start, min(i.End, end)-u.Start
			if inside || i.End-i.Start > sliverSeconds {
				kept.Intervals = append(kept.Intervals, i)
			}
		}
		part.Tiers = append(part.Tiers, kept)
	}
	return part
}
