package annotation

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/atomicfile"
)

// WriteFile writes a to path, completely or not at all. An empty o.Name
// stands for the file's name without its extension.
func WriteFile(path string, a *Annotation, f Format, o Options) error {
	o.Name = cmp.Or(o.Name, stem(path))
	return atomicfile.Write(path, func(w io.Writer) error { return Write(w, a, f, o) })
}

// Write writes a in UTF-8. If the format cannot hold it, nothing is written.
func Write(w io.Writer, a *Annotation, f Format, o Options) error {
	if err := a.check(); err != nil {
		return err
	}
	o.Name = cmp.Or(o.Name, "recording")
	var out bytes.Buffer
	var err error
	switch f {
	case TextGrid:
		err = writeTextGrid(&out, a)
	case JSON:
		err = writeJSON(&out, a)
	case CSV:
		err = writeCSV(&out, a, ',')
	case TSV:
		err = writeCSV(&out, a, '\t')
	case PHN:
		err = writeSamples(&out, a, PhoneTier, o)
	case WRD:
		err = writeSamples(&out, a, WordTier, o)
	case Lab:
		err = writeLab(&out, a, o)
	case MLF:
		err = writeMLF(&out, a, o)
	case CTM:
		err = writeCTM(&out, a, o)
	case SRT, WebVTT:
		err = writeSubtitles(&out, a, f)
	case Table:
		writeTable(&out, a)
	default:
		err = fmt.Errorf("there is no format %q", f)
	}
	if err == nil {
		_, err = out.WriteTo(w)
	}
	return err
}

// firstOf returns the spoken intervals of the first of kinds that has any.
func (a *Annotation) firstOf(kinds ...string) ([]Interval, error) {
	for _, kind := range kinds {
		if intervals := spoken(a.merged(kind)); len(intervals) > 0 {
			return intervals, nil
		}
	}
	return nil, fmt.Errorf("this format holds %s and there are none; choose TextGrid, JSON or CSV", strings.Join(kinds, " or "))
}

// chosen returns the tier that o asks for, and otherwise the first of usual.
func (o Options) chosen(a *Annotation, usual ...string) ([]Interval, error) {
	if o.Tier != "" {
		return a.firstOf(o.Tier)
	}
	return a.firstOf(usual...)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func oneField(text string) string { return strings.Join(strings.Fields(text), "_") }

func decimal(value float64, decimals int) string {
	return strconv.FormatFloat(rounded(value, decimals), 'f', -1, 64)
}
