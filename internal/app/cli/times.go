package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// parseTime reads a time that is not negative. A bare number counts in unit, such as "ms".
func parseTime(text, unit string) (time.Duration, bool) {
	text = strings.ReplaceAll(text, " ", "")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += unit
	}
	t, err := time.ParseDuration(text)
	return t, err == nil && t >= 0
}

// parseTolerance reads 20, 20ms or 0.02s.
func parseTolerance(text string) (time.Duration, error) {
	tolerance, ok := parseTime(text, "ms")
	if !ok || tolerance > time.Second {
		return 0, fmt.Errorf("%q is not a time from 0 to 1s; write it as in 20ms", text)
	}
	return tolerance, nil
}

// parseMilliseconds is parseTolerance for package eval.
func parseMilliseconds(text string) (float64, error) {
	tolerance, err := parseTolerance(text)
	return float64(tolerance) / float64(time.Millisecond), err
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
