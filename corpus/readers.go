// The formats that a transcript may be in. Content is asked first and the
// file's name second, and only what no reader claims is prose.

package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/taualign/taualign/internal/text/subtitle"
)

// reader is a format of text.
type reader struct {
	detect     func(text string) bool
	extensions []string
	read       func(document) (Transcript, error)
}

// document is the text of an utterance's transcript, and what is asked of it.
type document struct {
	Utterance
	text  string
	input Input
}

// readers is in the order in which they are asked. Word's files and EPUB books
// are unpacked to text before.
var readers = []reader{
	{isELAN, []string{".eaf"}, readELAN},
	{isCHAT, []string{".cha"}, readCHAT},
	{subtitle.Is, []string{".srt", ".vtt"}, readSubtitles},
	{isOTranscribe, []string{".otr"}, readOTranscribe},
	{isWhisperJSON, nil, readWhisperJSON},
	{isLRC, []string{".lrc"}, readLRC},
	{isDialogueTable, nil, readDialogueTable},
	{isFAVE, nil, readFAVE},
	{isSTM, []string{".stm"}, readSTM},
	{isLabels, []string{".csv", ".tsv"}, readLabels},
	{isHTML, []string{".html", ".htm", ".xhtml"}, readHTML},
	{isXML, []string{".xml"}, refuseXML},
	{isJSON, []string{".json", ".jsonl"}, readOtherJSON},
	{opens(`(?i)^\[Script Info\]`), []string{".ass", ".ssa"}, refuse("SubStation subtitles", asSubtitles)},
	{opens(`^\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\s*\n|^\[INFORMATION\]`), []string{".sbv"}, refuse("SubViewer subtitles", asSubtitles)},
	{opens(`^\{\d+\}\{\d*\}`), []string{".sub"}, refuse("MicroDVD subtitles", asSubtitles)},
	{opens(`^Scenarist_SCC`), []string{".scc"}, refuse("Scenarist captions", asSubtitles)},
	{opens(`^(;;[^\n]*\n)*(SPEAKER|SPKR-INFO|LEXEME)\s+\S+\s+\d+\s+\S+\s+\S+\s[^\n]*<NA>`), []string{".rttm"}, refuse("an RTTM file", asText)},
	{opens(`^\\(_sh|id|ref|tx)\s`), nil, refuse("a Toolbox file", "import it into ELAN")},
	{opens(`^(%[^\n]*\n\s*)*\\(documentclass|begin\{|chapter|section)`), []string{".tex"}, refuse("LaTeX", asText)},
	{opens(`^LHD:\s*Partitur`), []string{".par"}, refuse("a BAS Partitur file", asTextGrid)},
	{opens(`^(#[^\n]*\n)*1(\t[^\t\n]+){9}\n`), []string{".conllu"}, refuse("a CoNLL-U file", asText)},
	{opens(`^%YAML|^---\n[\w-]+:\s`), []string{".yaml", ".yml"}, refuse("YAML, or opens with it", asText)},
	{opens(`^(?i)[^\s|,]+\.(wav|flac|mp3|ogg|opus|m4a)[|\t,]`), nil, refuse("a manifest", "name it in place of the recording")},
	{isTimeTable, nil, refuse("a table", `give it a header row with the columns "speaker", "start", "end" and "text"`)},
}

// The remedies for a format that is not read.
const (
	asText      = "save what is said as plain text"
	asSubtitles = "convert them to SRT, as ffmpeg can"
	asTextGrid  = "export it as a TextGrid or an ELAN file"
)

func refuse(what, remedy string) func(document) (Transcript, error) {
	return func(document) (Transcript, error) { return Transcript{}, refusal(what, remedy) }
}

func refusal(what, remedy string) error {
	return fmt.Errorf("it is %s, which cannot serve as a transcript; %s", what, remedy)
}

// headBytes is how much of a file tells its format.
const headBytes = 4 << 10

func head(text string) string { return text[:min(len(text), headBytes)] }

// pattern puts off compiling until a transcript needs it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func opens(expression string) func(string) bool {
	compiled := pattern(expression)
	return func(text string) bool { return compiled().MatchString(head(text)) }
}

// mayBeStructured spares most prose the compiling of every format's pattern.
func mayBeStructured(text string) bool {
	return strings.ContainsAny(head(text), "0123456789\t<{[\\@*%|=_") || strings.HasPrefix(text, "---") || subtitle.IsWebVTT(text)
}

// errNotItsFormat is from a reader that finds prose after all.
var errNotItsFormat = errors.New("it is not in this format")

func (d document) read() (Transcript, error) {
	at := -1
	if mayBeStructured(d.text) || isGeneric(d.TranscriptFile) {
		at = slices.IndexFunc(readers, func(r reader) bool { return r.detect(d.text) })
	}
	if at < 0 && d.text != "" {
		extension := extensionOf(d.TranscriptFile)
		at = slices.IndexFunc(readers, func(r reader) bool { return slices.Contains(r.extensions, extension) })
	}
	if at >= 0 {
		if t, err := readers[at].read(d); err != errNotItsFormat {
			return t, err
		}
	}
	t, err := d.prose(withoutSampleRange(d.text, d.TranscriptFile))
	if d.input == Auto {
		t.Input = holds(d.TranscriptFile)
	}
	return t, err
}

// prose is the transcript of a format without tiers.
func (d document) prose(text string) (Transcript, error) {
	if d.SpeechTiers != "" && !d.inCorpus {
		return Transcript{}, errors.New("it has no tiers to choose the speech from; name a TextGrid or an ELAN file, or choose no tiers")
	}
	return Transcript{Text: text, Input: d.input}, nil
}

func atLine(number int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", number, fmt.Errorf(format, args...))
}
