// A TextGrid is the same sequence of numbers and strings in Praat's long, short
// and binary forms, and the chronological form has them in another order. Counts
// in the file are checked against its content and never used to allocate.

package annotation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	binaryMagic   = "ooBinaryFile"
	intervalClass = "IntervalTier"
	pointClass    = "TextTier"
)

func opensAsTextGrid(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.Contains(first, `"ooTextFile`) || strings.HasPrefix(text, `"Praat chronological`) || strings.HasPrefix(text, binaryMagic)
}

func readTextGrid(text string, _ Options) (recordings, error) {
	r, fileType := &praatReader{all: text}, "ooTextFile"
	if r.rest, r.isBinary = strings.CutPrefix(text, binaryMagic); !r.isBinary {
		fileType = r.text(0, "the file type")
	}
	isChronological := strings.HasPrefix(fileType, "Praat chronological TextGrid")
	if !isChronological {
		if !strings.HasPrefix(fileType, "ooTextFile") {
			return nil, errors.New(`it is not a TextGrid, which begins with File type = "ooTextFile"; save it from Praat as a text file`)
		} else if class, _, _ := strings.Cut(r.text(1, "a class name"), " "); class != "TextGrid" {
			return nil, cmp.Or(r.err, fmt.Errorf("it is a Praat %.40q; select just the TextGrid in Praat and save that", class))
		}
	}
	a := &Annotation{}
	a.Start, a.Duration = r.span()
	if isChronological || r.hasTiers() {
		for left := r.count("the number of tiers"); left > 0 && r.err == nil; left-- {
			a.Tiers = append(a.Tiers, r.tier(!isChronological))
		}
	}
	for r.err == nil && !r.atEnd() {
		if !isChronological {
			r.fail("there is more here than the file's counts announce; correct the number of intervals or tiers")
		} else if number := r.count("a tier's number"); number < 1 || number > len(a.Tiers) {
			r.fail("there is no tier %d", number)
		} else {
			r.addInterval(&a.Tiers[number-1])
		}
	}
	for _, tier := range a.Tiers {
		sortByStart(tier.Intervals)
	}
	return one(a, r.err)
}

// A praatReader hands out a file's values in order, and zeros after its first failure.
type praatReader struct {
	all, rest string
	isBinary  bool
	err       error
}

func (r *praatReader) fail(format string, args ...any) {
	read := r.all[:len(r.all)-len(r.rest)]
	if r.err == nil && r.isBinary {
		r.err = fmt.Errorf("byte %d: %w", len(read), fmt.Errorf(format, args...))
	} else if r.err == nil {
		r.err = atLine(1+strings.Count(read, "\n"), format, args...)
	}
}

func (r *praatReader) tier(withIntervals bool) Tier {
	class := r.text(1, "a class name")
	if class != intervalClass && class != pointClass {
		r.fail("%.40q is not a kind of tier; a TextGrid has %s and %s", class, intervalClass, pointClass)
	}
	tier := Tier{Name: r.text(2, "the tier's name"), Points: class == pointClass}
	start, end := r.span()
	if !withIntervals {
		return tier
	}
	for left := r.count("the number of intervals"); left > 0 && r.err == nil; left-- {
		r.addInterval(&tier)
	}
	if len(tier.Intervals) == 0 && !tier.Points { // as Praat does
		tier.Intervals = []Interval{{Start: start, End: end}}
	}
	return tier
}

func (r *praatReader) addInterval(tier *Tier) {
	var i Interval
	if tier.Points {
		i.Start = r.number("a point's time")
		i.End = r.after(i.Start, i.Start)
	} else {
		i.Start, i.End = r.span()
	}
	i.Label = r.text(2, "a label")
	tier.Intervals = append(tier.Intervals, i)
}

func (r *praatReader) span() (start, end float64) {
	start = r.number("a start time")
	return start, r.after(start, r.number("an end time"))
}

// after returns an end, having checked it against its start.
func (r *praatReader) after(start, end float64) float64 {
	if err := checkTimes(start, end); err != nil {
		r.fail("%w", err)
	}
	return end
}

// atEnd moves to the next value, and reports whether there is none. In text only numbers,
// "strings" and <flags> count: names, [indices] and ! comments are there for people.
func (r *praatReader) atEnd() bool {
	for r.rest != "" && !r.isBinary {
		switch first, size := utf8.DecodeRuneInString(r.rest); {
		case strings.ContainsRune(digits+`"<-+.−`, first):
			return false
		case first == '!':
			_, r.rest, _ = strings.Cut(r.rest, "\n")
		case first == '[':
			r.rest = strings.TrimLeft(r.rest[1:], " "+digits)
		default:
			r.rest = r.rest[max(size, len(firstWord(r.rest))):]
		}
	}
	return r.rest == ""
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return r == '=' || r == '"' || r == '[' || unicode.IsSpace(r) }); end >= 0 {
		return text[:end]
	}
	return text
}

// expect fails unless what lies ahead fits.
func (r *praatReader) expect(fits bool, what string) bool {
	if !fits && (r.rest == "" || r.isBinary) {
		r.fail("the file ends where %s should be; it is cut off, or a count of intervals is too high", what)
	} else if !fits {
		found, _, _ := strings.Cut(r.rest, "\n")
		r.fail("found %.40s where %s should be; check this line and the count of intervals above it", strings.TrimSpace(found), what)
	}
	return r.err == nil
}

// unsigned reads a big-endian integer of size bytes.
func (r *praatReader) unsigned(size int, what string) (value uint64) {
	for ; size > 0 && r.expect(r.rest != "", what); size-- {
		value, r.rest = value<<8|uint64(r.rest[0]), r.rest[1:]
	}
	return value
}

func (r *praatReader) number(what string) float64 {
	if r.isBinary {
		return math.Float64frombits(r.unsigned(8, what)) + 0 // the sum is never −0
	}
	r.atEnd()
	word := firstWord(r.rest)
	value, ok := textfile.Number(word)
	if r.expect(ok, what) {
		r.rest = r.rest[len(word):]
	}
	return value
}

func (r *praatReader) count(what string) int {
	if r.isBinary {
		return int(min(r.unsigned(4, what), math.MaxInt32))
	}
	value := r.number(what)
	if value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
		r.fail("%g cannot be %s", value, what)
	}
	return int(value)
}

func (r *praatReader) hasTiers() bool {
	if r.isBinary {
		return r.unsigned(1, "the tiers") != 0
	}
	r.atEnd()
	word := firstWord(r.rest)
	if r.expect(word == "<exists>" || word == "<absent>", "<exists>") {
		r.rest = r.rest[len(word):]
	}
	return word == "<exists>"
}

// text reads a string, whose length takes size bytes in the binary form.
func (r *praatReader) text(size int, what string) string {
	const wideMark, reach = 0xffff, 400
	if r.isBinary {
		length, width := r.unsigned(size, what), 1 // of Latin-1
		if length == wideMark {
			length, width = r.unsigned(size, what), 2
		}
		var units []uint16
		for ; length > 0 && r.err == nil; length-- {
			units = append(units, uint16(r.unsigned(width, what)))
			if units[len(units)-1]&0xfc00 == 0xd800 { // a surrogate pair counts as one
				length++
			}
		}
		return string(utf16.Decode(units))
	}
	if !r.expect(!r.atEnd() && r.rest[0] == '"', what) {
		return ""
	}
	rest, closed := r.rest, true
	for closed && strings.HasPrefix(rest, `"`) { // a quote within it is doubled
		_, rest, closed = strings.Cut(rest[1:], `"`)
	}
	// What follows a stray quote would otherwise be skipped as if it were a name.
	line, _, _ := strings.Cut(rest[:min(len(rest), reach)], "\n")
	after := strings.TrimLeft(line, " \t\u00a0")
	if !closed || after != "" && (after == line || len(line) < reach && after[0] != '!' && strings.Count(after, `"`)%2 == 1) {
		r.fail(`the quotes here do not match; write a quote inside a label twice, as ""`)
		return ""
	}
	content := r.rest[1 : len(r.rest)-len(rest)-1]
	r.rest = rest
	return strings.ReplaceAll(content, `""`, `"`)
}
