package annotation

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/taualign/taualign/internal/system/fault"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	// maxTextBytes is for a transcript without timed labels, and maxTimedBytes for
	// one with them. Books have pictures, and labels may be a whole corpus's.
	maxTextBytes  = 16 << 20
	maxTimedBytes = 64 << 20
	// maxLines is for any transcript, since a short row costs as much as a long one. A day's words and phones are half as many.
	maxLines = 3_000_000
	// headBytes is how much of a file tells its format.
	headBytes = 8 << 10
	zipMagic  = "PK\x03\x04"
)

// ErrUntimed is the cause of the error for a file that holds text without
// times, as a .lab file for the Montreal Forced Aligner does.
var ErrUntimed = errors.New("it has no times, so it cannot serve as labels")

// errNotItsFormat is from a reader that finds something else after all.
var errNotItsFormat = errors.New("it is not in this format")

// recordings holds a file's annotations by name; "" where the file gives none.
type recordings = map[string]*Annotation

// ReadFile reads one recording's labels. If the file holds several, o.Name must pick one.
func ReadFile(path string, o Options) (*Annotation, error) {
	all, err := readPath(path, o)
	a, err := pick(all, err, o.Name)
	return a, fault.In(path, err)
}

// ReadAll reads every recording of an MLF, a CTM, an STM or a CSV file with a
// "file" column, by name. Names are slash-separated and have no extension. A
// file that names no recording gives one, named after the file.
func ReadAll(path string, o Options) (map[string]*Annotation, error) {
	all, err := readPath(path, o)
	if a := all[""]; a != nil && len(all) == 1 {
		return recordings{stem(path): a}, nil
	}
	return all, fault.In(path, err)
}

// Read is [ReadFile] for a reader. The format stands for the file's name, and may be empty.
func Read(r io.Reader, f Format, o Options) (*Annotation, error) {
	if f != "" && !f.Readable() {
		return nil, fmt.Errorf("the format %q cannot be read as labels; use a TextGrid, JSON or CSV", f)
	}
	o.onlyLabels = true
	all, err := reading{o, f.codec()}.read(r)
	return pick(all, err, o.Name)
}

// ReadTranscript reads what is said from a file in any format, as [Annotation.Transcript]
// gives it. What no format claims is plain text. The file's name may be empty.
func ReadTranscript(r io.Reader, fileName string, o Options) (*Annotation, error) {
	all, err := reading{o, codecNamed(fileName)}.read(r)
	a, err := pick(all, err, o.Name)
	if err != nil {
		return nil, err
	}
	return a.Transcript(o)
}

func readPath(path string, o Options) (recordings, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	o.onlyLabels = true
	return reading{o, codecNamed(path)}.read(file)
}

// reading is what is asked of one file.
type reading struct {
	Options
	named codec // by the file's name
}

func (r reading) read(source io.Reader) (recordings, error) {
	text, err := r.load(source)
	if err != nil {
		return nil, err
	}
	trimmed := strings.TrimSpace(text)
	head := trimmed[:min(len(trimmed), headBytes)]
	for _, c := range r.candidates(head) {
		all, err := c.read(text, r.Options)
		if err == errNotItsFormat {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, a := range all {
			if r.onlyLabels && a.Tiers == nil && a.Turns != nil {
				return nil, ErrUntimed
			}
			a.takeLanguageTier()
			a.Link()
		}
		return all, nil
	}
	switch {
	case r.onlyLabels:
		return nil, ErrUntimed
	case strings.HasPrefix(text, zipMagic):
		return nil, refusal("a ZIP archive", "unpack it")
	case mayBeStructured(head):
		err = refuseText(trimmed, head)
	}
	return one(&Annotation{Text: withoutSampleRange(trimmed, r.SampleRate > 0)}, err)
}

// load returns decoded text, or the bytes of a binary format. It reads on past
// maxTextBytes only in a format that may be larger.
func (r reading) load(source io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(source, maxTextBytes+1))
	isBinary := bytes.HasPrefix(raw, []byte(zipMagic)) || bytes.HasPrefix(raw, []byte(binaryMagic))
	if err == nil && len(raw) > maxTextBytes {
		ascii := bytes.Map(func(r rune) rune {
			if r == 0 || r == '\r' || r > '~' {
				return -1
			}
			return r
		}, raw[:headBytes])
		limit := textfile.MaxBytes
		if found := r.candidates(string(bytes.TrimSpace(ascii))); !isBinary && (len(found) == 0 || found[0].holds == onlyText) {
			limit = maxTextBytes
		} else if !isBinary && !r.onlyLabels {
			limit = maxTimedBytes
		}
		raw, err = textfile.ReadRest(raw, source, limit)
	}
	if err = cmp.Or(err, refuseAny(binaries, string(raw[:min(len(raw), headBytes)]))); err != nil {
		return "", err
	} else if isBinary {
		return string(raw), nil
	} else if !r.onlyLabels && max(bytes.Count(raw, []byte("\n")), bytes.Count(raw, []byte("\r"))) > maxLines {
		return "", fmt.Errorf("it has more than the limit of %d lines for a transcript; split it", maxLines)
	}
	return textfile.Encoding(r.Encoding).Decode(raw)
}

// checkLength refuses a transcript's table for the text in one column, before its rows take time and memory.
func (o Options) checkLength(rows iter.Seq[textfile.Row], column int) error {
	size := 0
	for row := range rows {
		if size += len(row.Cell(column)) + 1; size > textfile.MaxTranscriptBytes && !o.onlyLabels {
			return textfile.ErrTooLong
		}
	}
	return nil
}

// checkNISTLength is checkLength for a CTM or an STM, whose text lies in a range of each line's fields.
// The limit is on a recording, so a file of several passes.
func (o Options) checkNISTLength(text string, first, last int) error {
	if o.onlyLabels || len(text) <= textfile.MaxTranscriptBytes {
		return nil
	}
	size, recording := 0, ""
	for _, line := range textfile.Lines(text) {
		number := 0
		for field := range strings.FieldsSeq(line) {
			if number > last || number == 0 && strings.HasPrefix(field, ";;") {
				break
			}
			if recording = cmp.Or(recording, field); number == 0 && field != recording {
				return nil
			}
			if number >= first {
				size += len(field) + 1
			}
			number++
		}
	}
	if size > textfile.MaxTranscriptBytes {
		return textfile.ErrTooLong
	}
	return nil
}

// candidates lists the codecs to try in turn: the one that the content shows, or else the named one.
func (r reading) candidates(head string) (found []codec) {
	asked := slices.Concat(codecs, registered)
	switch {
	case strings.HasPrefix(head, zipMagic):
		asked, r.named = registered, codec{}
	case r.named.holds == bareLabels:
		found, r.named = append(found, r.named), codec{}
	case r.named.read == nil && !mayBeStructured(head):
		return nil
	}
	usable := func(c codec) bool { return c.read != nil && (c.holds != onlyText || !r.onlyLabels) }
	if at := slices.IndexFunc(asked, func(c codec) bool { return usable(c) && c.detect != nil && c.detect(head) }); at >= 0 {
		return append(found, asked[at])
	} else if usable(r.named) && (r.onlyLabels || head != "" && refuseText(head, head) == nil) {
		return append(found, r.named)
	}
	return found
}

// mayBeStructured spares most prose the compiling of every format's pattern.
func mayBeStructured(head string) bool {
	return strings.ContainsAny(head, digits+"\t<{[\\@*%|=_#\x00") || strings.HasPrefix(head, "---") || opensAsWebVTT(head)
}

const digits = "0123456789"

func opensWith(prefix string) func(head string) bool {
	return func(head string) bool { return strings.HasPrefix(head, prefix) }
}

// opens returns a detector that matches a regular expression.
func opens(expression string) func(head string) bool {
	compiled := textfile.Pattern(expression)
	return func(head string) bool { return compiled().MatchString(head) }
}

func one(a *Annotation, err error) (recordings, error) {
	if err != nil {
		return nil, err
	}
	return recordings{"": a}, nil
}

// pick finds a recording by its name, or failing that by the end of its path.
func pick(all recordings, err error, name string) (*Annotation, error) {
	names := slices.Sorted(maps.Keys(all))
	switch {
	case err != nil || len(names) == 0:
		return nil, cmp.Or(err, errors.New("it holds no recording"))
	case len(names) == 1:
		return all[names[0]], nil
	case name == "":
		return nil, fmt.Errorf("it holds %d recordings (%.40q, %.40q, ...) where one is needed; split it by recording", len(names), names[0], names[1])
	case all[name] != nil:
		return all[name], nil
	}
	wanted := "/" + oneField(name)
	names = slices.DeleteFunc(names, func(other string) bool {
		other = "/" + oneField(other)
		return !strings.HasSuffix(other, wanted) && !strings.HasSuffix(wanted, other)
	})
	if len(names) != 1 {
		return nil, fmt.Errorf("%d of its %d recordings go by the name %q, where one is needed", len(names), len(all), name)
	}
	return all[names[0]], nil
}

// withoutSampleRange drops the first and last sample with which TIMIT opens a
// sentence. Two numbers that are spoken do not look like them: they lie far
// apart, and the first is 0 unless the file is known to count samples.
func withoutSampleRange(text string, countsSamples bool) string {
	const leastSamples = 2500 // more than any year
	start, rest := textfile.CutField(text)
	end, rest := textfile.CutField(rest)
	first, firstErr := strconv.ParseUint(start, 10, 32)
	last, lastErr := strconv.ParseUint(end, 10, 32)
	if firstErr != nil || lastErr != nil || rest == "" || last < first+leastSamples || first != 0 && !countsSamples {
		return text
	}
	return rest
}

// languageCode gives the BCP 47 form of a code in a file, such as CHAT's "eng". A
// name, such as Whisper's "french", stays as it is, and what is neither gives "".
func languageCode(stated string) string {
	stated = strings.ToLower(strings.Trim(stated, ". \t\n"))
	if tag, err := language.Parse(stated); err == nil && !tag.IsRoot() {
		return tag.String()
	} else if strings.Trim(stated, "abcdefghijklmnopqrstuvwxyz ") != "" || isAmong(stated, "und auto default none unknown") {
		return ""
	}
	return stated
}

var atLine = textfile.AtLine
