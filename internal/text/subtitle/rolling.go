package subtitle

// In rolling captions a cue opens with the last lines of the one before. The
// same happens by chance in other subtitles, when a line is said twice, so it
// is the file as a whole that is judged to roll or not.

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

func (f *File) markCarried() {
	carried := make([]int, len(f.Cues))
	grown := f.grown()
	chances, rolls := 0, 0
	for i := 1; i < len(f.Cues); i++ {
		before, cue := f.Cues[i-1], f.Cues[i]
		if grown[i] != nil {
			continue
		}
		carried[i] = f.overlap(before, cue)
		isRepeat := slices.EqualFunc(before.Lines, cue.Lines, hasSameText)
		if cue.isFlash() || len(cue.Lines) > 1 && !isRepeat {
			chances++
			if carried[i] > 0 && cue.Start-before.End <= rollGapSeconds {
				rolls++
			}
		}
	}
	for i, growth := range grown {
		for line := range growth.line {
			f.Cues[i].Lines[line].Carried = true
		}
		f.Cues[i].Lines[growth.line].Text = growth.added
	}
	if 2*rolls <= chances {
		return
	}
	for i, count := range carried {
		for line := range count {
			f.Cues[i].Lines[line].Carried = true
		}
	}
}

// A growth is the words that a cue adds to the last line of the one before.
type growth struct {
	line  int
	added string
}

// grown returns the growth of each cue, if these are live captions that come a few words at a time.
func (f *File) grown() map[int]*growth {
	grown := map[int]*growth{}
	for i := 1; i < len(f.Cues); i++ {
		before, cue := f.Cues[i-1], f.Cues[i]
		line := len(before.Lines) - 1
		if line < 0 || line >= len(cue.Lines) || cue.Start-before.End > rollGapSeconds {
			continue
		}
		added, found := strings.CutPrefix(cue.Lines[line].Text, before.Lines[line].Text+" ")
		if found && slices.EqualFunc(before.Lines[:line], cue.Lines[:line], hasSameText) {
			grown[i] = &growth{line, added}
		}
	}
	if len(grown) < 2 || 3*len(grown) < len(f.Cues) {
		return nil
	}
	return grown
}

func hasSameText(a, b Line) bool { return a.Text == b.Text }

func (c Cue) isFlash() bool { return c.End-c.Start <= flashSeconds }

// overlap counts the lines that cue would have from before, if the captions
// roll. A cue brings a new line, unless it only scrolls the old ones away.
func (f *File) overlap(before, cue Cue) int {
	most := min(len(before.Lines), len(cue.Lines))
	scrolls := cue.isFlash() || len(cue.Lines) < len(before.Lines) && cue.Start-before.End <= rollGapSeconds
	if most == len(cue.Lines) && !scrolls {
		most--
	}
	// Words that have times of their own are being said.
	isCopy := func(old, line Line) bool {
		return norm.NFC.String(old.Text) == norm.NFC.String(line.Text) && (f.Lines[old.At] == f.Lines[line.At] || !Stamp().MatchString(f.Lines[line.At]))
	}
	for count := most; count > 0; count-- {
		if slices.EqualFunc(before.Lines[len(before.Lines)-count:], cue.Lines[:count], isCopy) {
			return count
		}
	}
	return 0
}
