package annotation

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Format names a file format that can be written.
type Format string

// The formats. SRT, WebVTT and LRC are read as transcripts only, and Durations and Table not at all.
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
	Durations Format = "durations" // whole frames, in JSON
)

// codec is what there is to know of a format. Any of its functions may be nil.
type codec struct {
	format     Format // "" if it is only read
	extensions string // with spaces between them, the usual one first
	rank       int    // among a recording's transcripts, from 1; 0 if it is never taken unasked
	holds      content
	detect     func(head string) bool
	read       func(text string, o Options) (recordings, error)
	write      func(out *bytes.Buffer, a *Annotation, o Options) error
}

type content uint8

const (
	onlyText content = iota
	timedLabels
	bareLabels // lines of numbers, which look so alike that the file's name comes first
)

// codecs is in the order in which they are asked. By rank, what a user typed comes before what a program may have written.
var codecs = []codec{
	{TextGrid, ".TextGrid", 6, timedLabels, opensAsTextGrid, readTextGrid, writeTextGrid},
	{EAF, ".eaf", 9, timedLabels, opensAsEAF, readEAF, writeEAF},
	{"", ".cha", 10, onlyText, opensAsCHAT, readCHAT, nil},
	{WebVTT, ".vtt", 16, onlyText, opensAsWebVTT, readCaptions, writeWebVTT},
	{SRT, ".srt", 15, onlyText, opensAsSRT, readCaptions, writeSRT},
	{"", ".ass .ssa", 17, onlyText, opensAsSubStation, readSubStation, nil},
	{JSON, ".json", 12, timedLabels, opensAsJSON, readJSON, writeJSON},
	{"", ".otr", 19, onlyText, opensAsOtherJSON, readWhisper, nil},
	{"", ".jsonl", 0, onlyText, nil, readWhisper, nil},
	{LRC, ".lrc", 20, onlyText, opensAsLRC, readLRC, writeLRC},
	{CSV, ".csv", 13, timedLabels, opensAsCSV, readCSV, separatedBy(',').write},
	{TSV, ".tsv", 14, timedLabels, nil, readCSV, separatedBy('\t').write},
	{"", "", 0, timedLabels, opensAsFAVE, readFAVE, nil},
	{"", ".stm", 11, timedLabels, opensAsSTM, readSTM, nil},
	{PHN, ".phn", 3, bareLabels, nil, sampleTier(PhoneTier).read, sampleTier(PhoneTier).write},
	{WRD, ".wrd", 4, bareLabels, nil, sampleTier(WordTier).read, sampleTier(WordTier).write},
	{Lab, ".lab", 2, bareLabels, opensAsLab, readLab, writeLab},
	{Lab, ".words", 5, bareLabels, nil, readLab, nil},
	{Lab, ".rec", 0, bareLabels, nil, readLab, nil},
	{MLF, ".mlf", 7, bareLabels, opensAsMLF, readMLF, writeMLF},
	{CTM, ".ctm", 8, bareLabels, opensAsCTM, readCTM, writeCTM},
	{Durations, ".durations.json", 0, onlyText, nil, nil, writeDurations},
	{Table, ".txt", 0, onlyText, nil, nil, writeTable},
	{"", ".phones .txt", 1, onlyText, nil, nil, nil},
}

// registered are asked after codecs.
var registered []codec

// registeredRank lies between the subtitles and the lyrics.
const registeredRank = 18

// Register adds a format of transcripts, as image.RegisterFormat does one of
// pictures, and so is called from an init function. Extensions has spaces between
// them. The content is decoded text, or the bytes of a ZIP archive; head is its start.
func Register(extensions string, detect func(head string) bool, read func(content string) (*Annotation, error)) {
	readOne := func(text string, _ Options) (recordings, error) {
		a, err := read(text)
		if err == nil {
			a.Language = languageCode(a.Language)
		}
		return one(a, err)
	}
	registered = append(registered, codec{extensions: extensions, rank: registeredRank, detect: detect, read: readOne})
}

// codec returns one that can do nothing if there is no such format.
func (f Format) codec() codec {
	for _, c := range codecs {
		if c.format == f && f != "" {
			return c
		}
	}
	return codec{extensions: "." + string(f)}
}

// codecNamed goes by a file's extension, in any letter case.
func codecNamed(path string) codec {
	ends := func(extension string) bool {
		return strings.HasSuffix(strings.ToLower(path), strings.ToLower(extension))
	}
	for _, c := range slices.Backward(slices.Concat(codecs, registered)) { // .durations.json before .json, and plain text before a Table
		if slices.ContainsFunc(strings.Fields(c.extensions), ends) {
			return c
		}
	}
	return codec{}
}

var extensions = sync.OnceValue(func() (all []string) {
	for _, c := range slices.SortedStableFunc(slices.Values(slices.Concat(codecs, registered)), func(a, b codec) int { return a.rank - b.rank }) {
		if c.rank > 0 {
			all = append(all, strings.Fields(strings.ToLower(c.extensions))...)
		}
	}
	return all
})

// Extensions lists the endings of transcripts and labels, in lower case and in order of preference.
func Extensions() []string { return slices.Clone(extensions()) }

// Rank returns a file's place in [Extensions], or -1.
func Rank(name string) int { return slices.Index(extensions(), strings.ToLower(filepath.Ext(name))) }

// Formats lists every format that can be written.
func Formats() (all []Format) {
	for _, c := range codecs {
		if c.write != nil {
			all = append(all, c.format)
		}
	}
	return all
}

// ParseFormat returns the format with a name or extension, in any letter case.
func ParseFormat(name string) (Format, error) {
	wanted := strings.ToLower(strings.TrimPrefix(name, "."))
	if f, known := map[string]Format{"webvtt": WebVTT, "htk": Lab, "elan": EAF}[wanted]; known {
		return f, nil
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

// FormatOf returns the format that a file's extension stands for.
func FormatOf(path string) (Format, bool) {
	f := codecNamed(path).format
	return f, f != ""
}

// Extension returns the usual ending of a file's name, with its dot.
func (f Format) Extension() string { return strings.Fields(f.codec().extensions)[0] }

// Readable reports whether the format is read as timed labels.
func (f Format) Readable() bool { return f.codec().holds != onlyText }

// Options holds what some formats leave unsaid.
type Options struct {
	// SampleRate is the rate in which .phn and .wrd files, and Hop, count time; 0
	// means 16000. If it is set, a transcript may open with any range of samples, as TIMIT's do.
	SampleRate int
	// Name is the recording's name. It is written to a CTM or MLF, and picks
	// the recording to read from a file that holds several.
	Name string
	// Encoding is the WHATWG label, such as "windows-1250", of the files that are
	// neither UTF-8 nor say what they are in. Without it they are refused.
	Encoding string
	// Input is what a transcript is to consist of, and what a file holds that does
	// not say: .lab, MLF, CTM, and CSV without a tier column. Auto judges by the labels.
	Input Input
	// SpeechTiers names the tiers or speakers of a transcript that hold speech, with
	// commas between them, or is "" to go by the file. A * in a name stands for any text.
	SpeechTiers string
	// AnySpeechTier is for a corpus, whose files differ in their speakers: one of
	// those names is enough, and a transcript without tiers is used whole.
	AnySpeechTier bool
	// Start and End are the stretch of the recording that a transcript is for, as in [Annotation.Crop].
	Start, End float64

	// Tier names the levels to write, with commas between them. A format with one
	// tier takes the first, and one with several adds the sentences or lines.
	Tier string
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

	onlyLabels bool // it is not read as a transcript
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
