package annotation

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Format names a file format.
type Format string

// The formats. SRT, WebVTT and Table can only be written.
const (
	TextGrid Format = "textgrid"
	JSON     Format = "json"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	PHN      Format = "phn"
	WRD      Format = "wrd"
	Lab      Format = "lab"
	MLF      Format = "mlf"
	CTM      Format = "ctm"
	SRT      Format = "srt"
	WebVTT   Format = "vtt"
	Table    Format = "table"
)

// Formats lists every format.
func Formats() []Format {
	return []Format{TextGrid, JSON, CSV, TSV, PHN, WRD, Lab, MLF, CTM, SRT, WebVTT, Table}
}

// ParseFormat returns the format with a name or extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	wanted := strings.ToLower(strings.TrimPrefix(name, "."))
	switch wanted {
	case "webvtt":
		return WebVTT, nil
	case "htk":
		return Lab, nil
	}
	var names []string
	for _, f := range Formats() {
		if string(f) == wanted {
			return f, nil
		}
		names = append(names, string(f))
	}
	return "", fmt.Errorf("there is no format %q; choose one of %s", name, strings.Join(names, ", "))
}

// FormatOf returns the format that a file's extension, in any letter case,
// stands for. It does not take ".txt" for [Table]: such a file is a transcript.
func FormatOf(path string) (Format, bool) {
	extension := filepath.Ext(path)
	if strings.EqualFold(extension, ".rec") { // what HTK's recogniser writes
		return Lab, true
	}
	for _, f := range Formats() {
		if f != Table && strings.EqualFold(extension, f.Extension()) {
			return f, true
		}
	}
	return "", false
}

// Extension returns the usual ending of a file's name, with its dot.
func (f Format) Extension() string {
	switch f {
	case TextGrid:
		return ".TextGrid"
	case Table:
		return ".txt"
	}
	return "." + string(f)
}

// Readable reports whether [Read] takes the format.
func (f Format) Readable() bool { return f != SRT && f != WebVTT && f != Table }

// Options holds what some formats leave unsaid.
type Options struct {
	// SampleRate is the rate in which .phn and .wrd files count time; 0 means 16000.
	SampleRate int
	// Name is the recording's name. It is written to a CTM or MLF, and picks
	// the recording to read from a file that holds several.
	Name string
	// Tier is WordTier or PhoneTier, for formats that do not say which they
	// hold: .lab, MLF, CTM, and CSV without a tier column. If it is empty,
	// readers judge by the labels and writers take the usual one.
	Tier string
}

func (o Options) rate() float64 {
	if o.SampleRate <= 0 {
		return 16000
	}
	return float64(o.SampleRate)
}

func stem(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
