package corpus

import (
	"errors"
	"slices"

	"github.com/taualign/taualign/annotation"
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
		if len(phones) > 0 && (len(words) > 0 || holds(path) != annotation.Words) {
			continue // words from elsewhere would not fit these phones
		}
		source, err := u.readLabels(path)
		if errors.Is(err, annotation.ErrUntimed) || err != nil && u.mayBeUnlabelled(path) {
			continue
		} else if err != nil {
			return nil, err
		}
		source = source.Crop(u.Start, u.End)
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
	_, err := u.Transcript(annotation.Auto) // Whisper's JSON is a transcript, but not labels
	return err == nil
}

// own returns the words or phones that belong to u. A segment of a
// conversation leaves out the other speakers.
func (u Utterance) own(intervals []annotation.Interval) []annotation.Interval {
	if annotation.AreUtterances(intervals) {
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
	for _, extension := range annotation.Extensions() {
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

// readLabels reads those of u's whole recording from a file.
func (u Utterance) readLabels(path string) (*annotation.Annotation, error) {
	if u.listed != nil && path == u.listed.path {
		return u.listed.labels, nil
	}
	o, err := u.options(path)
	if err != nil {
		return nil, err
	}
	o.Input = holds(path)
	return annotation.ReadFile(path, o)
}
