package timit

import (
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/pronounce/phone"
)

// PhoneSet is a way of spelling TIMIT's transcriptions.
type PhoneSet string

const (
	// Set61 is the transcriptions as they are.
	Set61 PhoneSet = "61"
	// Set48 is Lee and Hon's 48 phones, with q as t and equal neighbours merged.
	Set48 PhoneSet = "48"
	// Set39 is the paper's folding: Lee and Hon's 39, in which closures and epi
	// are silence, with q as t and equal neighbours merged.
	Set39 PhoneSet = "39"
	// ARPAbet spells as a dictionary does, in the CMU phones and "sil". A closure
	// and its release are one stop, and q and epi join the next phone.
	ARPAbet PhoneSet = "arpabet"
)

// Fold returns a transcription in TIMIT's 61 phones respelled in the set.
func (s PhoneSet) Fold(phones []annotation.Interval) []annotation.Interval {
	switch s {
	case Set48:
		return foldAndMerge(phones, phone.Fold48)
	case Set39:
		return foldAndMerge(phones, phone.Fold39)
	case ARPAbet:
		return asDictionary(phones)
	}
	return append([]annotation.Interval(nil), phones...)
}

func foldAndMerge(phones []annotation.Interval, fold func(string) string) []annotation.Interval {
	var folded []annotation.Interval
	for _, p := range phones {
		p.Label = fold(p.Label)
		if last := len(folded) - 1; last >= 0 && folded[last].Label == p.Label {
			folded[last].End = p.End
		} else {
			folded = append(folded, p)
		}
	}
	return folded
}

func asDictionary(phones []annotation.Interval) []annotation.Interval {
	var folded []annotation.Interval
	first := 0 // of the labels that make up the next phone
	for i, p := range phones {
		if label := strings.ToLower(p.Label); label == "q" || label == "epi" {
			continue
		}
		released := i > 0 && phone.Releases(phones[i-1].Label, p.Label)
		if english, ok := phone.English(p.Label, phone.ARPAbet); ok {
			p.Label = english
		} else if phone.IsSilence(p.Label) {
			p.Label = "sil"
		}
		if released {
			stop := &folded[len(folded)-1]
			stop.Label, stop.End = p.Label, p.End
		} else {
			p.Start = phones[first].Start
			folded = append(folded, p)
		}
		first = i + 1
	}
	return folded
}
