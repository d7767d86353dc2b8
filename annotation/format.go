package annotation

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format names a file format.
type Format string

// The formats. SRT, WebVTT, LRC, Durations and Table can only be written.
const (
	TextGrid  Format = "textgrid"
	JSON      Format = "json"
	CSV       Format = "csv"
	TSV       Format = "tsv"
	PHN       Format = "phn"
	WRD       Format = "wrd"
	Lab       Format = "lab"
	MLF       Format = "mlf"
	CTM       Format = "ctm"
	SRT       Format = "srt"
	WebVTT    Format = "vtt"
	Table     Format = "table"
	EAF       Format = "eaf"       // ELAN's
	LRC       Format = "lrc"       // lyrics
	Durations Format = "durations" // [FrameDurations] in JSON
)

// codec is what there is to know of a format.
type codec struct {
	format    Format
	extension string
	detect    func(text string) bool                           // nil if the content does not tell
	read      func(text string, o Options) (recordings, error) // nil if it is only written
	write     func(out *bytes.Buffer, a *Annotation, o Options) error
}

var codecs = []codec{
	{TextGrid, ".TextGrid", opensAsTextGrid, readTextGrid, writeTextGrid},
	{JSON, ".json", opensAsJSON, readJSON, writeJSON},
	{CSV, ".csv", opensAsCSV, readCSV, separatedBy(',').write},
	{TSV, ".tsv", nil, readCSV, separatedBy('\t').write},
	{PHN, ".phn", nil, sampleTier(PhoneTier).read, sampleTier(PhoneTier).write},
	{WRD, ".wrd", nil, sampleTier(WordTier).read, sampleTier(WordTier).write},
	{Lab, ".lab", opensAsLab, readHTK, writeLab},
	{MLF, ".mlf", opensAsMLF, readMLF, writeMLF},
	{CTM, ".ctm", opensAsCTM, readCTM, writeCTM},
	{SRT, ".srt", nil, nil, writeSRT},
	{WebVTT, ".vtt", nil, nil, writeWebVTT},
	{Table, ".txt", nil, nil, writeTable},
	{EAF, ".eaf", opensAsEAF, readEAF, writeEAF},
	{LRC, ".lrc", nil, nil, writeLRC},
	{Durations, ".durations.json", nil, nil, writeDurations},
}

// codec returns one that can do nothing if there is no such format.
func (f Format) codec() codec {
	for _, c := range codecs {
		if c.format == f {
			return c
		}
	}
	return codec{extension: "." + string(f)}
}

// Formats lists every format.
func Formats() []Format {
	var all []Format
	for _, c := range codecs {
		all = append(all, c.format)
	}
	return all
}

// Detect returns the readable format that text is plainly in, whatever its
// file is named. It tells labels from prose, and does not vouch for the rest of the file.
func Detect(text string) (Format, bool) {
	const headBytes = 8 << 10
	head := strings.TrimSpace(text)
	head = head[:min(len(head), headBytes)]
	for _, c := range codecs {
		if c.detect != nil && c.detect(head) {
			return c.format, true
		}
	}
	return "", false
}

// ParseFormat returns the format with a name or extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	wanted := strings.ToLower(strings.TrimPrefix(name, "."))
	switch wanted {
	case "webvtt":
		return WebVTT, nil
	case "htk":
		return Lab, nil
	case "elan":
		return EAF, nil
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
	name := strings.ToLower(path)
	if strings.HasSuffix(name, ".rec") { // what HTK's recogniser writes
		return Lab, true
	}
	for _, c := range slices.Backward(codecs) { // .durations.json before .json
		if c.format != Table && strings.HasSuffix(name, strings.ToLower(c.extension)) {
			return c.format, true
		}
	}
	return "", false
}

// Extension returns the usual ending of a file's name, with its dot.
func (f Format) Extension() string { return f.codec().extension }

// Readable reports whether [Read] takes the format.
func (f Format) Readable() bool { return f.codec().read != nil }

// Options holds what some formats leave unsaid.
type Options struct {
	// SampleRate is the rate in which .phn and .wrd files, and Hop, count time; 0 means 16000.
	SampleRate int
	// Name is the recording's name. It is written to a CTM or MLF, and picks
	// the recording to read from a file that holds several.
	Name string
	// Tier is WordTier or PhoneTier, for formats that do not say which they
	// hold: .lab, MLF, CTM, and CSV without a tier column. If it is empty,
	// readers judge by the labels and writers take the usual one. For writing
	// it may also be SentenceTier or LineTier, which formats with several tiers
	// then show beside the others.
	Tier string
	// Encoding is the WHATWG label, such as "windows-1250", of the files that are
	// neither UTF-8 nor say what they are in. Without it they are refused.
	Encoding string
	// LineLength is the most characters on a line of subtitles, up to
	// [MaxLineLength]; 0 means 42, or 16 in Chinese, Japanese and Korean.
	LineLength int
	// WordTimes gives each word its time in WebVTT and LRC.
	WordTimes bool
	// Hop is the number of samples from one frame of [Durations] to the next.
	Hop int
	// Framing says how many such frames a recording has; "" means [Centred].
	Framing Framing
	// Media is the recording's path from the folder of a new ELAN file, which links to it.
	Media string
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
