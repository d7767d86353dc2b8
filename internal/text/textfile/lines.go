package textfile

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Lines yields the lines that are not blank, trimmed, with their numbers.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// CutField parts a line at its first space.
func CutField(line string) (field, rest string) {
	if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

// Pattern puts off compiling a regular expression until a file needs it.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// AtLine is fmt.Errorf for a fault in one line of a file.
func AtLine(number int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", number, fmt.Errorf(format, args...))
}
