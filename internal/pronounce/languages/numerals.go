package languages

// A whole number in words, by Unicode's rules and the language's own.

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/numbers"
	"github.com/taualign/taualign/internal/text/spelling"
)

const maxNumberDigits = 15

//go:embed data/numbers/*.txt
var numberFiles embed.FS

// readNumbers joins Unicode's rules for the language to those of its own page.
func (l *Language) readNumbers() *numbers.Rules {
	code := l.rules.Settings["numbers"]
	text, _ := numberFiles.ReadFile(numberFile(code))
	var own strings.Builder
	for _, line := range l.rules.Numbers {
		own.WriteString(line.Text + "\n")
	}
	return numbers.New(code, string(text), own.String())
}

func numberFile(code string) string { return "data/numbers/" + code + ".txt" }

func (l *Language) checkNumbers() error {
	code := l.rules.Settings["numbers"]
	if _, err := fs.Stat(numberFiles, numberFile(code)); code != "" && err != nil {
		return fmt.Errorf("there are no built-in numbers for %.40q; describe them under [numbers]", code)
	}
	for _, line := range l.rules.Numbers {
		if err := numbers.New(code, line.Text).Check(); err != nil {
			return fmt.Errorf("line %d: %w", line.Number, err)
		}
	}
	return nil
}

func value(digits string) (int64, bool) {
	n, err := strconv.ParseInt(digits, 10, 64)
	return n, err == nil && len(digits) <= maxNumberDigits && spelling.IsDigits(digits)
}

func (l *Language) cardinals(digits string) []string {
	if n, ok := value(digits); ok {
		return l.numbers().Cardinals(n)
	}
	return nil
}

func (l *Language) ordinals(digits string) []string {
	if n, ok := value(digits); ok {
		return l.numbers().Ordinals(n)
	}
	return nil
}

// inGroups reads digits one at a time, or in twos.
func (l *Language) inGroups(digits string, size int) []string {
	var slots [][]string
	for group := range slices.Chunk([]byte(digits), size) {
		if len(group) > 1 && group[0] == '0' {
			slots = append(slots, l.inGroups(string(group), 1))
		} else {
			slots = append(slots, first(l.cardinals(string(group)), 1))
		}
	}
	return pronounce.Phrase(slots...)
}

func (l *Language) marksOrdinals(mark string) bool {
	return slices.Contains(strings.Fields(l.rules.Settings["ordinal"]), mark)
}
