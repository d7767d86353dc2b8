// Structured files that no reader knows, whose tags, keys and times must not be read aloud.

package annotation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

// The remedies for a format that is not read.
const (
	asText      = "save what is said as plain text"
	asDocx      = "save it as .docx, CSV or plain text"
	asSubtitles = "convert them to SRT, as ffmpeg can"
	asTextGrid  = "export it as a TextGrid or an ELAN file"
	asManifest  = "name it in place of the recording"
)

type refused struct {
	detect       func(head string) bool
	what, remedy string
}

// binaries are told before their bytes are decoded.
var binaries = []refused{
	{opensWith("%PDF-"), "a PDF file", asText},
	{opensWith(`{\rtf`), "an RTF file", asDocx},
	{opensWith("\xd0\xcf\x11\xe0"), "an old or a locked file of Word or Excel", asDocx},
	{opensWith("\x1f\x8b"), "compressed with gzip", "unpack it"},
}

var refusals = []refused{
	{opens(`^\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\s*\n|^\[INFORMATION\]`), "SubViewer subtitles", asSubtitles},
	{opens(`^\{\d+\}\{\d*\}`), "MicroDVD subtitles", asSubtitles},
	{opens(`^Scenarist_SCC`), "Scenarist captions", asSubtitles},
	{opens(`^(;;[^\n]*\n)*(SPEAKER|SPKR-INFO|LEXEME)\s+\S+\s+\d+\s+\S+\s+\S+\s[^\n]*<NA>`), "an RTTM file", asText},
	{opens(`^\\(_sh|id|ref|tx)\s`), "a Toolbox file", "import it into ELAN"},
	{opens(`^(%[^\n]*\n\s*)*\\(documentclass|begin\{|chapter|section)`), "LaTeX", asText},
	{opens(`^LHD:\s*Partitur`), "a BAS Partitur file", asTextGrid},
	{opens(`^(#[^\n]*\n)*1(\t[^\t\n]+){9}\n`), "a CoNLL-U file", asText},
	{opens(`^%YAML|^---\n[\w-]+:\s`), "YAML, or opens with it", asText},
	{opens(`^(?i)[^\s|,]+\.(wav|flac|mp3|ogg|opus|m4a)[|\t,]`), "a manifest", asManifest},
	{isTimeTable, "a table", `give it a header row with the columns "speaker", "start", "end" and "text"`},
}

func refusal(what, remedy string) error {
	return fault.Remedy(fmt.Errorf("it is %s, which cannot serve as a transcript", what), remedy, "")
}

// refuseText returns nil for what may be prose.
func refuseText(text, head string) error {
	if match := xmlRoot().FindStringSubmatch(head); match != nil {
		prologue, root, attributes, child := match[1], match[2], match[3], match[4]
		known := xmlFormats[strings.ToLower(root)]
		// Prose may open with a mark such as <laugh>.
		if prologue != "" || strings.HasSuffix(text, "</"+root+">") && (known != "" || child != "" || strings.Contains(attributes, "=")) {
			return refusal(cmp.Or(known, "XML with <"+root+"> at the top"), asTextGrid+", or "+asText)
		}
	}
	return refuseAny(refusals, head)
}

func refuseAny(formats []refused, head string) error {
	for _, r := range formats {
		if r.detect(head) {
			return refusal(r.what, r.remedy)
		}
	}
	return nil
}

var xmlRoot = textfile.Pattern(`(?s)^(<[?!](?:--.*?--|[^>]*)>\s*)*<([\w:.-]+)(\s[^<>]*)?>\s*(<?)`)

// xmlFormats names some by their outermost element, in lower case.
var xmlFormats = map[string]string{
	"trans":                "a Transcriber file",
	"basic-transcription":  "an EXMARaLDA file",
	"folker-transcription": "a FOLKER file",
	"tei":                  "a TEI file",
	"chat":                 "TalkBank's XML",
	"tt":                   "TTML subtitles",
	"tt:tt":                "TTML subtitles",
	"sami":                 "SAMI subtitles",
	"smil":                 "a SMIL file",
	"speak":                "SSML",
}

// isTimeTable reports whether two of the first rows each have two numbers that could be times, and a
// cell of text that neither a space nor a digit opens, as after a comma in prose.
func isTimeTable(text string) bool {
	const rowsAsked = 6
	isText := func(cell string) bool {
		return strings.ContainsFunc(cell, unicode.IsLetter) && !strings.ContainsAny(cell[:1], " "+digits)
	}
	for _, separator := range "\t;,|" {
		timed := 0
		for row := range textfile.Rows(text, separator) {
			if row.Line <= rowsAsked && slices.ContainsFunc(row.Cells, isText) && len(slices.DeleteFunc(row.Cells, func(cell string) bool { return !textfile.IsNumber(cell) || len(cell) < len("0.1") })) >= 2 {
				timed++
			}
		}
		if timed >= 2 {
			return true
		}
	}
	return false
}
