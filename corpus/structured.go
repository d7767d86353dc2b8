// XML, JSON and tables that no reader knows, whose tags, keys and times must not be read aloud.

package corpus

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/text/textfile"
)

var (
	xmlRoot = pattern(`(?s)^(<[?!](?:--.*?--|[^>]*)>\s*)*<([\w:.-]+)(\s[^<>]*)?>\s*(<?)`)

	opensAsObject = opens(`^(\[\s*)*\{\s*["'][^"'\n]*["']\s*:`)
)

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

// isXML tells a document from prose that opens with a mark such as <laugh>.
func isXML(text string) bool {
	if !strings.HasPrefix(text, "<") {
		return false
	} else if strings.HasPrefix(text, "<?xml") {
		return true
	}
	match := xmlRoot().FindStringSubmatch(head(text))
	if match == nil {
		return false
	}
	prologue, root, attributes, child := match[1], match[2], match[3], match[4]
	isKnown := xmlFormats[strings.ToLower(root)] != ""
	return prologue != "" || strings.HasSuffix(text, "</"+root+">") && (isKnown || child != "" || strings.Contains(attributes, "="))
}

func refuseXML(d document) (Transcript, error) {
	what, remedy := "XML of an unknown kind", asText
	if match := xmlRoot().FindStringSubmatch(head(d.text)); match != nil {
		what = cmp.Or(xmlFormats[strings.ToLower(match[2])], "XML with <"+match[2]+"> at the top")
		remedy = asTextGrid + ", or " + asText
	}
	return Transcript{}, refusal(what, remedy)
}

func isJSON(text string) bool {
	return opensAsObject(text) || strings.HasPrefix(text, "[") && strings.Contains(head(text), `"`) && json.Valid([]byte(text))
}

// readOtherJSON reads ours with its keys in another order, and says what is wrong with the rest.
func readOtherJSON(d document) (Transcript, error) {
	first, rest, _ := strings.Cut(d.text, "\n")
	if rest != "" && json.Valid([]byte(first)) {
		return Transcript{}, refusal("JSON lines", "if it is a manifest, name it in place of the recording")
	}
	return d.readAs(annotation.JSON)
}

// hasSpan reports a row with a number in one cell, a greater one in the next,
// and text in another that neither a space nor a digit opens, as after a comma in prose.
func hasSpan(cells []string) bool {
	isText := func(cell string) bool {
		return strings.ContainsFunc(cell, unicode.IsLetter) && !strings.ContainsAny(cell[:1], " "+digits)
	}
	for i := 1; i < len(cells); i++ {
		start, hasStart := wholeNumber(cells[i-1])
		end, hasEnd := wholeNumber(cells[i])
		if hasStart && hasEnd && start < end {
			return slices.ContainsFunc(cells[i:], isText)
		}
	}
	return false
}

// isTimeTable reports whether two of the first rows each have two cells that could be times.
func isTimeTable(text string) bool {
	const rowsAsked = 6
	for _, separator := range "\t;,|" {
		timed := 0
		for row := range textfile.Rows(head(text), separator) {
			isCounted := hasSpan(row.Cells)
			times := slices.DeleteFunc(row.Cells, func(cell string) bool {
				_, isNumber := textfile.Number(cell) // which the space after a comma in prose is not
				return !isNumber || !strings.ContainsAny(cell, ".,")
			})
			if row.Line <= rowsAsked && (len(times) >= 2 || isCounted) {
				timed++
			}
		}
		if timed >= 2 {
			return true
		}
	}
	return false
}
