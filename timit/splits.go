package timit

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/taualign/taualign/corpus"
)

// Split names a set of speakers.
type Split string

const (
	Core  Split = "core"  // the 24 speakers of the core test set
	Test  Split = "test"  // the 168 of the complete test set
	Dev   Split = "dev"   // the customary 50 development speakers, from the test set
	Train Split = "train" // the 462 training speakers
	All   Split = "all"   // whoever was found
)

const (
	coreSpeakers = `mdab0 mwbt0 felc0 mtas1 mwew0 fpas0 mjmp0 mlnt0 fpkt0 mlll0 mtls0 fjlm0
		mbpm0 mklt0 fnlp0 mcmj0 mjdh0 fmgd0 mgrt0 mnjm0 fdhc0 mjln0 mpam0 fmld0`
	devSpeakers = `faks0 fdac1 fjem0 mgwt0 mjar0 mmdb1 mmdm2 mpdf0 fcmh0 fkms0 mbdg0 mbwm0 mcsh0
		fadg0 fdms0 fedw0 mgjf0 mglb0 mrtk0 mtaa0 mtdt0 mthc0 mwjg0 fnmr0 frew0 fsem0 mbns0 mmjr0
		mdls0 mdlf0 mdvc0 mers0 fmah0 fdrw0 mrcs0 mrjm4 fcal1 mmwh0 fjsj0 majc0 mjsw0 mreb0 fgjd0
		fjmg0 mroa0 mteb0 mjfc0 mrjr0 fmml0 mrws1`

	sentencesEach   = 8 // besides the SA sentences
	saSentencesEach = 2
)

// standard describes a split of the full corpus. Where it has no list of
// speakers, the folders TRAIN and TEST decide.
func (s Split) standard() (name string, speakers int, listed []string) {
	switch s {
	case Core:
		return "TIMIT's core test set", 24, strings.Fields(coreSpeakers)
	case Dev:
		return "TIMIT's development set", 50, strings.Fields(devSpeakers)
	case Test:
		return "TIMIT's complete test set", 168, nil
	case Train:
		return "TIMIT's training set", 462, nil
	}
	return "the whole of TIMIT", 630, nil
}

// Selection is the utterances of a split.
type Selection struct {
	Split      Split
	Utterances []corpus.Utterance // sorted by ID
	// Standard says that these are exactly the split's utterances in the full
	// corpus, without SA, so that results can be compared with published ones.
	Standard bool
	// Description says what they are, to be printed with any result.
	Description string
}

// Select returns a split's utterances, or an error if any of its speakers is
// missing; only [All] takes whoever is there. The split "" is Core if all its
// speakers are there, and otherwise All. The two SA sentences, which everyone
// reads, are left out unless withSA is set.
func (c *Corpus) Select(split Split, withSA bool) (*Selection, error) {
	if !slices.Contains([]Split{"", Core, Test, Dev, Train, All}, split) {
		return nil, fmt.Errorf("unknown split %q; use core, test, dev, train or all", split)
	} else if split == "" {
		if core, err := c.Select(Core, withSA); err == nil {
			return core, nil
		}
		split = All
	}
	name, wanted, listed := split.standard()
	s := &Selection{Split: split}
	present := map[string]bool{}
	for _, e := range c.entries {
		if (withSA || !strings.HasPrefix(e.sentence, "sa")) && (split == All || e.section == split || slices.Contains(listed, e.code)) {
			s.Utterances, present[e.code] = append(s.Utterances, e.Utterance), true
		}
	}
	switch {
	case split != All && len(present) != wanted:
		return nil, c.missing(split, present)
	case len(present) == 0:
		return nil, fmt.Errorf("%s has only SA sentences, which are left out unless asked for", c.root)
	}

	expected, sa := wanted*sentencesEach, "without SA"
	if withSA {
		expected, sa = expected+wanted*saSentencesEach, "with SA"
	}
	switch {
	case len(present) != wanted:
		s.Description = fmt.Sprintf("a sample of TIMIT, %d of its %d speakers, not a standard test set, %s", len(present), wanted, sa)
	case len(s.Utterances) != expected:
		s.Description = fmt.Sprintf("an incomplete copy of %s, %d of its %d utterances, %s", name, len(s.Utterances), expected, sa)
	default:
		s.Description, s.Standard = name+", "+sa, !withSA
	}
	return s, nil
}

func (c *Corpus) missing(split Split, present map[string]bool) error {
	name, wanted, listed := split.standard()
	which := fmt.Sprintf("they are those in the folders %s/DR1 to DR8", strings.ToUpper(string(split)))
	if listed != nil {
		absent := slices.DeleteFunc(listed, func(code string) bool { return present[code] })
		which = "missing: " + strings.Join(absent[:min(len(absent), 4)], ", ")
		if len(absent) > 4 {
			which += ", ..."
		}
	}
	return fmt.Errorf("%s has %d of the %d speakers of %s (%s); get the full corpus from LDC, or use the split %q for what is there",
		c.root, len(present), wanted, name, which, All)
}

// bySpeaker groups utterances, and returns the speakers' names in order.
func bySpeaker(utterances []corpus.Utterance) ([]string, map[string][]corpus.Utterance) {
	groups := map[string][]corpus.Utterance{}
	for _, u := range utterances {
		groups[u.Speaker] = append(groups[u.Speaker], u)
	}
	return slices.Sorted(maps.Keys(groups)), groups
}

// Fold is one round of a cross-validation. No speaker is on both sides.
type Fold struct {
	Train, Test []corpus.Utterance
}

// Folds divides utterances by speaker. Fold i tests on every k-th of the sorted
// speakers, starting from the i-th, and trains on the others.
func Folds(utterances []corpus.Utterance, k int) ([]Fold, error) {
	speakers, groups := bySpeaker(utterances)
	if k < 2 || k > len(speakers) {
		return nil, fmt.Errorf("cannot make %d folds of %d speakers; there must be at least 2, and a speaker for each", k, len(speakers))
	}
	folds := make([]Fold, k)
	for i := range folds {
		for position, speaker := range speakers {
			side := &folds[i].Train
			if position%k == i {
				side = &folds[i].Test
			}
			*side = append(*side, groups[speaker]...)
		}
	}
	return folds, nil
}

// PaperSplit divides a training set as the paper's aligner did: of TIMIT's 3,696
// utterances, 1,500 for the frame classifier, 1,796 for the weights and 400 for
// validation. Any other number is divided in proportion. Which utterances went
// where is not published; here the speakers are shuffled by seed and dealt out
// whole, but for one at each cut.
func PaperSplit(utterances []corpus.Utterance, seed uint64) (classifier, weights, validation []corpus.Utterance) {
	const forClassifier, forWeights, total = 1500, 1796, 3696
	speakers, groups := bySpeaker(utterances)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(speakers), func(i, j int) {
		speakers[i], speakers[j] = speakers[j], speakers[i]
	})
	var all []corpus.Utterance
	for _, speaker := range speakers {
		all = append(all, groups[speaker]...)
	}
	first, second := len(all)*forClassifier/total, len(all)*(forClassifier+forWeights)/total
	return all[:first:first], all[first:second:second], all[second:]
}

// Overlap returns the speakers of utterances who are also in trainedOn. FVMH0
// and dr1-fvmh0 are one speaker.
func Overlap(utterances []corpus.Utterance, trainedOn []string) []string {
	seen := map[string]bool{}
	for _, speaker := range trainedOn {
		seen[speakerCode(speaker)] = true
	}
	speakers, _ := bySpeaker(utterances)
	return slices.DeleteFunc(speakers, func(speaker string) bool { return !seen[speakerCode(speaker)] })
}
