package corpus

import (
	"strings"

	"github.com/taualign/taualign/annotation"
)

func isELAN(text string) bool {
	return strings.HasPrefix(text, "<") && strings.Contains(head(text), "<ANNOTATION_DOCUMENT")
}

// readELAN always gives turns, since the result then keeps the file's tiers, and
// since an ELAN file often covers only a part of its recording.
func readELAN(d document) (Transcript, error) {
	const marginSeconds = 1
	t, err := d.readAs(annotation.EAF)
	if err != nil || t.Turns != nil {
		return t, err
	}
	start := t.Duration
	for _, tier := range t.Tiers {
		if len(tier.Intervals) > 0 {
			start = min(start, tier.Intervals[0].Start)
		}
	}
	t.Turns = []Turn{{Text: t.Text, Start: max(0, start-marginSeconds), End: t.Duration + marginSeconds}}
	t.Text = ""
	return t, nil
}
