package textfile

import (
	"encoding/json"
	"fmt"
	"strings"
)

var stringOrNonFinite = Pattern(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// WithoutNonFinite puts null for the numbers that Python writes and JSON lacks.
func WithoutNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	return stringOrNonFinite().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return "null"
	})
}

// Scalar returns a string or a number of JSON's as text, and "" for the rest.
func Scalar(value any) string {
	switch value.(type) {
	case string, json.Number, float64:
		return fmt.Sprint(value)
	}
	return ""
}
