package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Pairs is the result of [Pair].
type Pairs struct {
	Cases []Case // one for each reference, sorted by ID
	// Extra lists the hypotheses that no reference goes with. They are not scored.
	Extra []string
}

// Pair reads references and hypotheses and pairs them by name. Each side is a
// file or a folder tree, in any format that package annotation reads; a CTM,
// MLF or CSV file may hold many recordings.
//
// Two recordings pair if they have the same path below their folders, without
// the extension. Failing that, letter case is ignored, "/", "_" and "-" count
// alike, and one name may be the end of the other's path, if that is
// unambiguous. Two files of one recording each pair whatever their names.
//
// A reference without a hypothesis becomes a failed case. The speaker is the
// folder that holds the reference. Times in .phn and .wrd files count samples of
// the audio beside either file, or at 16 kHz if there is none. The encoding is
// that of [annotation.Options], and nearly always empty.
func Pair(reference, hypothesis, encoding string) (*Pairs, error) {
	refs, oneRef, refErr := findRecordings(reference, hypothesis, encoding)
	hyps, oneHyp, hypErr := findRecordings(hypothesis, reference, encoding)
	if err := cmp.Or(refErr, hypErr); err != nil {
		return nil, err
	}
	refIDs, hypIDs := slices.Sorted(maps.Keys(refs)), slices.Sorted(maps.Keys(hyps))
	partners := pairNames(refIDs, hypIDs)
	twoFiles := oneRef && oneHyp
	if twoFiles {
		partners[refIDs[0]] = hypIDs[0]
	}

	pairs := &Pairs{}
	used := map[string]bool{}
	for _, id := range refIDs {
		partner, paired := partners[id]
		c, isReference := newCase(id, refs[id], hyps[partner])
		if twoFiles && c.Err != nil {
			return nil, c.Err
		}
		if !isReference {
			continue
		}
		if c.Speaker = cmp.Or(folderOf(id), folderOf(partner)); paired {
			used[partner] = true
		}
		pairs.Cases = append(pairs.Cases, c)
	}
	switch {
	case len(pairs.Cases) == 0:
		return nil, fmt.Errorf("%s holds transcripts but no labels with times", reference)
	case len(used) == 0:
		return nil, fmt.Errorf("no name in %s (such as %q) goes with one in %s (such as %q); give the files the same names",
			hypothesis, hypIDs[0], reference, pairs.Cases[0].ID)
	}
	pairs.Extra = slices.DeleteFunc(hypIDs, func(id string) bool { return used[id] })
	return pairs, nil
}

// newCase reads both sides; hyp may be nil. A plain transcript is no reference.
func newCase(id string, ref, hyp *recording) (c Case, isReference bool) {
	c.ID = id
	if c.Reference, c.Err = ref.read(hyp); c.Err != nil {
		return c, !isTranscript(c.Err)
	}
	if hyp == nil {
		c.Err = errors.New("there is no hypothesis with this name")
	} else {
		c.Hypothesis, c.Err = hyp.read(ref)
	}
	return c, true
}

func folderOf(id string) string {
	if dir := path.Dir(id); dir != "." {
		return dir
	}
	return ""
}

// looseNames returns a name without regard to case and separators, and then
// each shorter end of its path.
func looseNames(id string) []string {
	parts := strings.Split(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(norm.NFC.String(id))), "/")
	names := make([]string, len(parts))
	for i := range parts {
		names[i] = strings.Join(parts[i:], "_")
	}
	return names
}

// pairNames maps reference names, which are sorted, to hypothesis names, one to one.
func pairNames(refs, hyps []string) map[string]string {
	partners, byWhole, byEnd := map[string]string{}, map[string][]string{}, map[string][]string{}
	for _, id := range hyps {
		if _, same := slices.BinarySearch(refs, id); same {
			partners[id] = id
			continue
		}
		names := looseNames(id)
		byWhole[names[0]] = append(byWhole[names[0]], id)
		for _, name := range names {
			byEnd[name] = append(byEnd[name], id)
		}
	}
	suitors := map[string][]string{}
	for _, id := range refs {
		if _, paired := partners[id]; paired {
			continue
		}
		names := looseNames(id)
		found := byWhole[names[0]]
		if len(found) == 0 {
			found = byEnd[names[0]]
		}
		for i := 1; len(found) == 0 && i < len(names); i++ {
			found = byWhole[names[i]]
		}
		if len(found) == 1 {
			suitors[found[0]] = append(suitors[found[0]], id)
		}
	}
	for hyp, ids := range suitors {
		if len(ids) == 1 {
			partners[ids[0]] = hyp
		}
	}
	return partners
}
