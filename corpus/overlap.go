// Square brackets around speech that overlaps another speaker's, as in CORAAL
// and the Santa Barbara corpus. Elsewhere they hold notes; the times tell which.

package corpus

import (
	"slices"

	"github.com/taualign/taualign/internal/text/transcript"
)

var bracketed = pattern(`\[\d?([^\[\]]*?)\d?\]`) // [2 and 2] number an overlap

// markOverlaps gives such speech CHAT's corners in place of its brackets, if at
// least half the turns that have any run into another speaker's that does.
func markOverlaps(turns []Turn) {
	const lookBack = 8 // turns
	isSpeech := func(brackets []string) bool { return !transcript.IsNote(brackets[1]) }
	var found []int
	paired := map[int]bool{}
	for i, turn := range turns {
		if !slices.ContainsFunc(bracketed().FindAllStringSubmatch(turn.Text, -1), isSpeech) {
			continue
		}
		for _, j := range found[max(0, len(found)-lookBack):] {
			if other := turns[j]; other.Speaker != turn.Speaker && other.End > turn.Start && other.Text != turn.Text {
				paired[i], paired[j] = true, true
			}
		}
		found = append(found, i)
	}
	if 2*len(paired) < len(found) {
		return
	}
	for _, i := range found {
		turns[i].Text = bracketed().ReplaceAllStringFunc(turns[i].Text, func(typed string) string {
			if brackets := bracketed().FindStringSubmatch(typed); isSpeech(brackets) {
				return "⌈" + brackets[1] + "⌉"
			}
			return typed
		})
	}
}
