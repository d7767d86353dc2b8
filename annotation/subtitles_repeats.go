// Captions that show a line again: to roll it up, to add words to it, or to pick
// out each word in turn. The same happens by chance when a line is said twice,
// so it is the file as a whole that is judged to do so or not.

package annotation

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	// flashSeconds is too short to say anything in: such a cue only scrolls.
	flashSeconds = 0.05
	// rollGapSeconds is the longest that the screen is empty while lines roll.
	rollGapSeconds = 0.25
)

func (f *captions) markCarried() {
	highlighted, grown := f.ifUsual(f.highlighted()), f.ifUsual(f.grown())
	rolled := make([]int, len(f.cues))
	chances, rolls := 0, 0
	for i := 1; i < len(f.cues); i++ {
		before, c := f.cues[i-1], f.cues[i]
		if grown[i] == "" && highlighted[i] == "" {
			rolled[i] = c.overlap(before)
			if c.isFlash() || len(c.lines) > 1 && !slices.EqualFunc(before.lines, c.lines, captionLine.hasSameText) {
				chances++
				if rolled[i] > 0 && c.follows(before) {
					rolls++
				}
			}
		}
	}
	for i := range f.cues {
		c, carried := &f.cues[i], 0
		switch {
		case highlighted[i] != "":
			c.repeats, carried = true, len(c.lines)
		case grown[i] != "":
			carried = len(f.cues[i-1].lines) - 1
			c.lines[carried].text = grown[i]
		case 2*rolls > chances:
			carried = rolled[i]
		}
		for line := range carried {
			c.lines[line].carried = true
		}
	}
}

// ifUsual returns what was found for some captions, if they are a third of all.
func (f *captions) ifUsual(found map[int]string) map[int]string {
	if len(found) < 2 || 3*len(found) < len(f.cues) {
		return nil
	}
	return found
}

// highlighted returns the markup of the captions that differ from the one before
// in that alone. If it is as at the start, the line is being said again.
func (f *captions) highlighted() map[int]string {
	found, first, latest := map[int]string{}, "", ""
	for i, c := range f.cues {
		raw := c.raw()
		if i > 0 && raw != latest && raw != first && slices.EqualFunc(f.cues[i-1].lines, c.lines, captionLine.hasSameText) {
			found[i] = raw
		} else {
			first = ""
		}
		if latest = raw; first == "" && strings.ContainsAny(raw, "<{") {
			first = raw
		}
	}
	return found
}

// grown returns the words that each caption adds to the last line of the one before, as live captions do.
func (f *captions) grown() map[int]string {
	found := map[int]string{}
	for i := 1; i < len(f.cues); i++ {
		before, c := f.cues[i-1], f.cues[i]
		if last := len(before.lines) - 1; last >= 0 && last < len(c.lines) && c.follows(before) {
			added, grew := strings.CutPrefix(c.lines[last].text, before.lines[last].text+" ")
			if grew && slices.EqualFunc(before.lines[:last], c.lines[:last], captionLine.hasSameText) {
				found[i] = added
			}
		}
	}
	return found
}

func (l captionLine) hasSameText(other captionLine) bool {
	return norm.NFC.String(l.text) == norm.NFC.String(other.text)
}

func (c caption) isFlash() bool { return c.end-c.start <= flashSeconds }

func (c caption) follows(before caption) bool { return c.start-before.end <= rollGapSeconds }

func (c caption) raw() (all string) {
	for _, line := range c.lines {
		all += line.raw + " "
	}
	return all
}

// overlap counts the lines that c would have from before, if the captions roll.
// One brings a new line, unless it only scrolls the old ones away.
func (c caption) overlap(before caption) int {
	most := min(len(before.lines), len(c.lines))
	if scrolls := c.isFlash() || len(c.lines) < len(before.lines) && c.follows(before); most == len(c.lines) && !scrolls {
		most--
	}
	// Words that have times of their own are being said.
	isCopy := func(old, line captionLine) bool {
		return old.hasSameText(line) && (old.raw == line.raw || !cueStamp().MatchString(line.raw))
	}
	for count := most; count > 0; count-- {
		if slices.EqualFunc(before.lines[len(before.lines)-count:], c.lines[:count], isCopy) {
			return count
		}
	}
	return 0
}
