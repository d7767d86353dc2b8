package cli

// Flags whose values are parsed, and their parsers.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

// An option is a flag whose value is checked before the command runs.
type option[T any] struct {
	*cli.StringFlag
	parse   func(string) (T, error)
	choices []string // which the help lists, and the shells complete
}

// newOption has the zero value unless it is given; usual only describes that case.
func newOption[T any](name, usage, usual string, parse func(string) (T, error), choices ...string) option[T] {
	if len(choices) > 0 {
		usage += ": " + orList(choices)
	}
	check := func(_ *cli.Context, text string) error {
		if _, err := parse(text); err != nil {
			return usagef("--%s: %w", name, err)
		}
		return nil
	}
	return option[T]{&cli.StringFlag{Name: name, Usage: usage, DefaultText: usual, Action: check}, parse, choices}
}

func (o option[T]) offers() []string { return o.choices }

func (o option[T]) of(c *call) (value T) {
	if c.IsSet(o.Name) {
		value, _ = o.parse(c.String(o.Name))
	}
	return value
}

// oneOf is an option that takes one of some names, in any letter case.
func oneOf[Name ~string](name, usage, usual string, choices ...Name) option[Name] {
	names := namesOf(choices)
	return newOption(name, usage, usual, func(text string) (Name, error) {
		if !slices.Contains(names, strings.ToLower(text)) {
			return "", fmt.Errorf("there is no %s %q; choose %s", name, text, orList(names))
		}
		return Name(strings.ToLower(text)), nil
	}, names...)
}

// someOf is oneOf for several, with commas between them.
func someOf[Name ~string](name, usage, usual string, choices ...Name) option[[]Name] {
	return newOption(name, usage, usual, listOf(oneOf(name, usage, usual, choices...).parse), namesOf(choices)...)
}

func namesOf[Name ~string](choices []Name) (names []string) {
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return names
}

// listOf makes a parser of one value take several, with commas between them.
func listOf[T comparable](parse func(string) (T, error)) func(string) ([]T, error) {
	return func(text string) (values []T, err error) {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return values, nil
	}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// numberFlag is 0 unless it is given.
func numberFlag(name, usage, usual string, least, most int, aliases ...string) cli.Flag {
	return &cli.IntFlag{Name: name, Aliases: aliases, Usage: usage, DefaultText: usual, Action: func(_ *cli.Context, value int) error {
		if value < least || value > most {
			return usagef("--%s cannot be %d; it is from %d to %d", name, value, least, most)
		}
		return nil
	}}
}

// parseTime reads a time that is not negative. A bare number counts in unit, such as "ms".
func parseTime(text, unit string) (time.Duration, bool) {
	text = strings.ReplaceAll(text, " ", "")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += unit
	}
	t, err := time.ParseDuration(text)
	return t, err == nil && t >= 0
}

// parseMilliseconds reads a tolerance, as 20, 20ms or 0.02s.
func parseMilliseconds(text string) (float64, error) {
	tolerance, ok := parseTime(text, "ms")
	if !ok || tolerance > time.Second {
		return 0, fmt.Errorf("%q is not a time from 0 to 1s; write it as in 20ms", text)
	}
	return float64(tolerance) / float64(time.Millisecond), nil
}

// parseShortestPause reads 150, 150ms, 0.15s or none, and returns seconds.
func parseShortestPause(text string) (float64, error) {
	if strings.EqualFold(text, "none") {
		return math.Inf(1), nil
	}
	pause, ok := parseTime(text, "ms")
	if !ok || 0 < pause && pause < time.Millisecond {
		return 0, fmt.Errorf("%q is not the length of a pause; write it as in 150ms or 0.15s, or none", text)
	}
	return max(pause, time.Millisecond).Seconds(), nil
}

// parsePosition reads a place in a recording, as 90.5, 1m30.5s or 1:30.5, and returns seconds.
func parsePosition(text string) (float64, error) {
	spelled := text
	switch parts := strings.Split(text, ":"); len(parts) {
	case 2:
		spelled = parts[0] + "m" + parts[1] + "s"
	case 3:
		spelled = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	}
	position, ok := parseTime(spelled, "s")
	if !ok || strings.HasSuffix(text, ":") {
		return 0, fmt.Errorf("%q is not a time; write seconds as in 90.5, or 1:30.5", text)
	}
	return position.Seconds(), nil
}
