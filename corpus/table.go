// Manifests in rows and columns: CSV or TSV with a header, and the headerless
// "name|text" of LJSpeech and the speech synthesis corpora that copy it. The
// other manifests are read as such rows too.

package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/internal/text/textfile"
)

// The names of columns, in order of preference.
var (
	idColumn    = []string{"id", "uttid", "utteranceid"}
	audioColumn = slices.Concat([]string{"audio", "audiopath", "audiofilepath", "audiofile", "audiofilename", "wav", "wavpath", "wavfile",
		"wavfilename", "path", "filepath", "filename", "file", "recording"}, idColumn)
	spokenColumn = []string{"normalizedtext", "normalizedtranscription", "textnormalized"}
	phonesColumn = []string{"phones", "phonemes", "phn"}
	textColumn   = slices.Concat([]string{"text", "transcript", "transcription", "sentence", "words", "wrd", "rawtext", "normalizedtext", "textfilepath", "txt"}, phonesColumn)
)

func isManifestHeader(h textfile.Header) bool {
	return h.Column(audioColumn...) >= 0 && h.Column(textColumn...) >= 0
}

// bareHeader names the columns of "name|text", "name|text|normalised text",
// "name|speaker|text" or "name|text|speaker". It is nil for others.
func bareHeader(rows iter.Seq[textfile.Row]) textfile.Header {
	var all, narrow, wide, numbered, secondSpaces, thirdSpaces int
	for row := range rows {
		all++
		if len(row.Cells) == 1 {
			narrow++
		} else if len(row.Cells) >= 3 {
			wide++
		}
		if textfile.IsNumber(row.Cell(2)) {
			numbered++
		}
		secondSpaces += strings.Count(row.Cell(1), " ")
		thirdSpaces += strings.Count(row.Cell(2), " ")
	}
	switch {
	case 2*narrow >= all:
		return nil
	case 2*wide < all:
		return textfile.Header{"audio", "text"}
	case 2*secondSpaces < thirdSpaces:
		return textfile.Header{"audio", "speaker", "text"}
	case 2*thirdSpaces < secondSpaces || numbered == all:
		return textfile.Header{"audio", "text", "speaker"}
	}
	return textfile.Header{"audio", "text", "normalizedtext"}
}

// bareTable is [textfile.Table] for one without a header. Bars mark a manifest. Other tables must
// prove to be one by naming audio in their first row, and a third column could be the rest of a sentence.
func (m *manifest) bareTable(text string) (textfile.Header, iter.Seq[textfile.Row]) {
	for _, separator := range "|\t,;" {
		rows := textfile.Rows(text, separator)
		header := bareHeader(rows)
		for first := range rows {
			if header != nil && (separator == '|' || (separator == '\t' || len(header) == 2) && find(first.Cell(0), m.audioDirs) != "") {
				return header, rows
			}
			break
		}
	}
	return nil, nil
}

func (m *manifest) readTable(text string) error {
	header, rows := textfile.Table(text, isManifestHeader)
	if header == nil {
		header, rows = m.bareTable(text)
	}
	if header == nil {
		return errNotManifest
	}
	for row := range rows {
		for _, column := range []int{header.Column(textColumn...), header.Column(spokenColumn...)} {
			if row.Cell(column) != "" {
				row.Cells[column] = textfile.Unescape(row.Cell(column))
			}
		}
		m.addRow(m.path(), header, row)
	}
	return nil
}

type stretch struct {
	audio      string
	start, end float64
	channel    int
}

// addRow makes an utterance or a problem of a row, which is a line of the file source.
func (m *manifest) addRow(source string, header textfile.Header, row textfile.Row) {
	cell := func(names ...string) string { return row.Cell(header.Column(names...)) }
	name := cell(audioColumn...)
	u := Utterance{
		ID: cell(idColumn...), Audio: m.locate(name, m.audioDirs...), Text: cmp.Or(cell(spokenColumn...), cell(textColumn...)),
		Speaker: cell("speaker", "speakerid", "speakername", "spk", "spkid", "clientid"), Language: cell("language", "lang", "locale", "sourcelang"),
	}
	if m.options.Input == annotation.Phones && header.Column(phonesColumn...) >= 0 {
		u.Text = cell(phonesColumn...)
	}
	if annotation.Rank(u.Text) >= 0 {
		u.TranscriptFile = m.locate(u.Text, m.Path)
	}
	err := cmp.Or(header.Check(row), u.setStretch(cell))
	key := stretch{u.Audio, u.Start, u.End, u.Channel}
	switch {
	case err != nil:
		m.lineProblem(source, row.Line, "%w", err)
	case u.Audio == "":
		m.lineProblem(source, row.Line, "there is no audio file %.200q; give its path from the manifest's folder", name)
	case u.Text == "":
		m.lineProblem(source, row.Line, "%.200q has no text; write down what is said", cmp.Or(u.ID, name))
	case annotation.Rank(u.Text) >= 0 && u.TranscriptFile == "" && !strings.Contains(u.Text, " "):
		m.lineProblem(source, row.Line, "there is no transcript file %.200q; give its path from the manifest's folder", u.Text)
	case m.lines[key] != 0:
		m.lineProblem(source, row.Line, "line %d lists the same audio; keep one, or give each a start and an end", m.lines[key])
	default:
		if u.TranscriptFile != "" {
			u.Text = ""
		}
		if u.ID == "" || header.Column(idColumn...) == header.Column(audioColumn...) {
			u.ID = rowName(m.Folder, name, u)
		}
		dir := filepath.Dir(u.Audio)
		u.ID, u.Speaker = path.Join(m.ID, safeID(u.ID)), cmp.Or(u.Speaker, speakerOf(dir, m.realDirs[dir]))
		m.lines[key], m.Utterances = row.Line, append(m.Utterances, u)
	}
}

// setStretch reads a row's times and channel. An end that is empty or -1 is the recording's.
func (u *Utterance) setStretch(cell func(names ...string) string) error {
	start, end := cmp.Or(cell("start", "begin", "starttime", "starts", "starttimes"), cell("offset")), cell("end", "endtime", "ends", "endtimes", "stop")
	length := ""
	if start == "" && end != "" {
		return errors.New("it has an end but no start; give both or neither")
	} else if start != "" && end == "" { // a duration alone only describes the file
		length = cell("duration")
	}
	var startErr, endErr error
	var isChannel bool
	u.Start, startErr = textfile.Seconds(cmp.Or(start, "0"))
	u.End, endErr = textfile.Seconds(cmp.Or(end, length, "-1"))
	u.Channel, isChannel = textfile.Channel(cmp.Or(cell("channel"), "0"))
	if length != "" {
		u.End += u.Start
	}
	switch {
	case startErr != nil || endErr != nil:
		return cmp.Or(startErr, endErr)
	case u.Start < 0 || u.End != -1 && u.End <= u.Start:
		return fmt.Errorf("%g s to %g s is no stretch of a recording; correct the times", u.Start, u.End)
	case !isChannel:
		return fmt.Errorf("%.40q is not a channel; count from 1", cell("channel"))
	}
	u.End = max(u.End, 0)
	return nil
}

// rowName names an utterance after its audio, as the manifest spells it.
func rowName(dir *walk.Folder, name string, u Utterance) string {
	if filepath.IsAbs(name) {
		inside, err := filepath.Rel(dir.Real, name)
		if err != nil || !filepath.IsLocal(inside) {
			inside = filepath.Join(filepath.Base(filepath.Dir(name)), filepath.Base(name))
		}
		name = inside
	}
	if audio.HasExtension(name) {
		name = stemOf(name)
	}
	if u.isSegment() {
		name += fmt.Sprintf("_%08.0f-%08.0f", 1000*u.Start, 1000*u.End)
	}
	if u.Channel > 0 {
		name += "_ch" + strconv.Itoa(u.Channel)
	}
	return name
}
