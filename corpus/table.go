// Manifests in rows and columns: CSV or TSV with a header, and the headerless
// "name|text" of LJSpeech and the speech synthesis corpora that copy it.

package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/internal/text/textfile"
)

// columns holds the position of each column, or -1.
type columns struct {
	id, audio, text, spokenText, speaker, start, end, offset, length, channel, language int
}

func findColumns(h textfile.Header, input Input) columns {
	c := columns{
		id: h.Column("id", "uttid", "utteranceid"),
		audio: h.Column("audio", "audiopath", "audiofilepath", "audiofile", "audiofilename", "wav", "wavpath", "wavfile",
			"wavfilename", "path", "filepath", "filename", "file", "recording"),
		text:       h.Column("text", "transcript", "transcription", "sentence", "words", "wrd", "rawtext", "normalizedtext", "textfilepath", "txt"),
		spokenText: h.Column("normalizedtext", "normalizedtranscription", "textnormalized"),
		speaker:    h.Column("speaker", "speakerid", "speakername", "spk", "spkid", "clientid"),
		start:      h.Column("start", "begin", "starttime", "starts", "starttimes"),
		end:        h.Column("end", "endtime", "ends", "endtimes", "stop"),
		offset:     h.Column("offset"),
		length:     h.Column("duration"),
		channel:    h.Column("channel"),
		language:   h.Column("language", "lang", "locale", "sourcelang"),
	}
	if phones := h.Column("phones", "phonemes", "phn"); phones >= 0 && (input == Phones || c.text < 0) {
		c.text, c.spokenText = phones, -1
	}
	if c.audio < 0 {
		c.audio = c.id
	}
	return c
}

// bareColumns lays out rows without a header: "name|text", "name|text|normalised
// text", "name|speaker|text" or "name|text|speaker". The width is 0 for others.
func bareColumns(rows iter.Seq[textfile.Row]) (c columns, width int) {
	c = findColumns(nil, Auto)
	c.audio, c.text = 0, 1
	var all, narrow, wide, numbered int
	var spaces [3]int
	for row := range rows {
		all++
		if len(row.Cells) == 1 {
			narrow++
		} else if len(row.Cells) >= 3 {
			wide++
		}
		if _, ok := textfile.Number(row.Cell(2)); ok {
			numbered++
		}
		for column := range spaces {
			spaces[column] += max(0, len(strings.Fields(row.Cell(column)))-1)
		}
	}
	switch {
	case 2*narrow >= all:
		return c, 0
	case 2*wide < all:
		return c, 2
	case 2*spaces[1] < spaces[2]:
		c.speaker, c.text = 1, 2
	case 2*spaces[2] < spaces[1] || numbered == all:
		c.speaker = 2
	default:
		c.spokenText = 2
	}
	return c, 3
}

// layOut finds a manifest's separator and columns. The header is nil if it is no manifest.
func (s *scanner) layOut(dir *walk.Folder, text string) (textfile.Header, columns, iter.Seq[textfile.Row]) {
	header, rows := textfile.Table(text, func(h textfile.Header) bool {
		c := findColumns(h, s.options.Input)
		return c.audio >= 0 && c.text >= 0
	})
	if header != nil {
		return header, findColumns(header, s.options.Input), rows
	}
	for _, separator := range "|\t,;" {
		rows := textfile.Rows(text, separator)
		c, width := bareColumns(rows)
		// Bars mark a manifest. Other tables must prove to be one by naming audio
		// in their first row, and a third column could be the rest of a sentence.
		if width == 0 || width > 2 && (separator == ',' || separator == ';') {
			continue
		}
		next, stop := iter.Pull(rows)
		first, _ := next()
		stop()
		if separator == '|' || find(first.Cell(0), audioDirs(dir)) != "" {
			return make(textfile.Header, width), c, rows
		}
	}
	return nil, columns{}, nil
}

// audioDirs lists the folders from which a manifest's paths may start.
func audioDirs(dir *walk.Folder) []string {
	var dirs []string
	for _, sub := range []string{"", "wavs", "clips", "wav", "audio", ".."} {
		dirs = append(dirs, filepath.Join(dir.Path, sub))
	}
	return dirs
}

func (s *scanner) readTable(manifest file, text string) error {
	header, c, rows := s.layOut(manifest.Folder, text)
	if header == nil {
		return errNotManifest
	}
	seen := stretches{}
	for row := range rows {
		if err := header.Check(row); err != nil {
			s.locate(row.Cell(c.audio), audioDirs(manifest.Folder)...) // so that its audio is not a second problem
			s.lineProblem(manifest.path(), row.Line, "%w", err)
			continue
		}
		for i, cell := range row.Cells {
			if i == c.text || i == c.spokenText {
				row.Cells[i] = textfile.Unescape(strings.TrimSpace(cell))
			}
		}
		s.addRow(manifest, c, row, seen)
	}
	return nil
}

// stretches holds the line of a manifest that lists each.
type stretches map[stretch]int

type stretch struct {
	audio      string
	start, end float64
	channel    int
}

func (s *scanner) addRow(manifest file, c columns, row textfile.Row, seen stretches) {
	u, name, err := s.readRow(manifest.Folder, c, row)
	key := stretch{u.Audio, u.Start, u.End, u.Channel}
	if err != nil {
		s.lineProblem(manifest.path(), row.Line, "%w", err)
	} else if line, again := seen[key]; again {
		s.lineProblem(manifest.path(), row.Line, "line %d lists the same audio; keep one, or give each a start and an end", line)
	} else {
		seen[key] = row.Line
		s.add(manifest, name, u)
	}
}

func (s *scanner) readRow(dir *walk.Folder, c columns, row textfile.Row) (u Utterance, name string, err error) {
	name = row.Cell(c.audio)
	var found bool
	u.Audio, found = s.locate(name, audioDirs(dir)...)
	if !found {
		return u, "", fmt.Errorf("there is no audio file %.200q; give its path from the manifest's folder", name)
	}
	u.Speaker, u.Text = row.Cell(c.speaker), cmp.Or(row.Cell(c.spokenText), row.Cell(c.text))
	u.Language = row.Cell(c.language)
	if u.Text == "" {
		return u, "", fmt.Errorf("%.200q has no text; write down what is said", name)
	}
	if walk.Rank(u.Text) >= 0 {
		u.TranscriptFile, found = s.locate(u.Text, dir.Path)
		if found {
			u.Text = ""
		} else if !strings.Contains(u.Text, " ") {
			return u, "", fmt.Errorf("there is no transcript file %.200q; give its path from the manifest's folder", u.Text)
		}
	}
	if err := c.readStretch(row, &u); err != nil {
		return u, "", err
	}
	if id := row.Cell(c.id); id != "" && c.id != c.audio {
		return u, id, nil
	}
	return u, rowName(dir, name, u), nil
}

func (c columns) readStretch(row textfile.Row, u *Utterance) error {
	start := cmp.Or(row.Cell(c.start), row.Cell(c.offset))
	if start == "" && row.Cell(c.end) != "" {
		return errors.New("it has an end but no start; give both or neither")
	}
	if err := u.setTimes(start, row.Cell(c.end)); err != nil {
		return err
	}
	// A duration alone only describes the file.
	if start != "" && row.Cell(c.end) == "" && row.Cell(c.length) != "" {
		length, err := textfile.Seconds(row.Cell(c.length))
		if err != nil || length <= 0 {
			return cmp.Or(err, errors.New("its duration must be above zero"))
		}
		u.End = u.Start + length
	}
	if cell := row.Cell(c.channel); cell != "" {
		var ok bool
		u.Channel, ok = textfile.Channel(cell)
		if !ok {
			return fmt.Errorf("%.40q is not a channel; count from 1", cell)
		}
	}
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
