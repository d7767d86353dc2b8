package review

// Results in other formats than the TextGrid.

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/taualign/taualign/annotation"
)

// usualHop is that of most speech synthesisers, in samples.
const usualHop = 256

// serveDownload answers with one file as the user sees it or, without an id, with a zip of all.
func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	format, err := annotation.ParseFormat(query.Get("format"))
	if err != nil {
		return refusal{http.StatusBadRequest, err.Error()}
	}
	o := annotation.Options{Tier: query.Get("tier"), Hop: int(number(r, "hop", usualHop))}
	attach := func(name, kind string) {
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Disposition", "attachment; filename*=UTF-8''"+strings.ReplaceAll(url.QueryEscape(name), "+", "%20"))
	}
	if query.Has("id") {
		f, _, _, err := s.windowOf(r)
		if err != nil {
			return err
		}
		content, err := f.download(r.Context(), format, o)
		if err == nil {
			attach(path.Base(f.id)+format.Extension(), "application/octet-stream")
			w.Write(content)
		}
		return err
	}
	attach(fmt.Sprintf("%s-%s.zip", filepath.Base(s.home.path), format), "application/zip")
	archive, leftOut := zip.NewWriter(w), ""
	add := func(name string, content []byte) {
		// Writing fails only if the client has gone.
		if out, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}); err == nil {
			out.Write(content)
		}
	}
	for _, f := range s.library.all() {
		if content, err := f.download(r.Context(), format, o); err != nil {
			leftOut += fmt.Sprintf("%s: %s\n", f.id, s.explain(err))
		} else {
			add(f.id+format.Extension(), content)
		}
	}
	if leftOut != "" {
		add("LEFT OUT.log", []byte(leftOut))
	}
	archive.Close()
	return nil
}

func (f *file) download(ctx context.Context, format annotation.Format, o annotation.Options) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f.prepare(ctx)
	if err := f.open(); err != nil {
		return nil, err
	}
	v, failure := f.record.current(), f.failure
	f.release()
	if !v.aligned() {
		return nil, errors.Join(errUnaligned, failure)
	}
	return f.written(v, format, o)
}

func (f *file) written(v *version, format annotation.Format, o annotation.Options) ([]byte, error) {
	if format == annotation.TextGrid {
		return v.textGrid()
	}
	a, shown := v.document()
	info, _ := f.probe() // a recording that has gone has the usual rate
	o.Name, o.SampleRate, o.Media = path.Base(f.id), info.Rate, filepath.Base(f.utterance().Audio)
	if o.Tier == "" && slices.Contains([]annotation.Format{annotation.EAF, annotation.CSV, annotation.TSV}, format) {
		o.Tier = strings.Join(shown, ",")
	}
	if format == annotation.EAF && f.eafName() != "" {
		if err := f.putInEAF(a); err != nil {
			return nil, err
		}
	}
	var content bytes.Buffer
	err := annotation.Write(&content, a, format, o)
	return content.Bytes(), err
}

// eafName returns the ELAN file beside the recording, or "".
func (f *file) eafName() string {
	home, u := f.server.home, f.utterance()
	for _, path := range []string{u.TranscriptFile, strings.TrimSuffix(u.Audio, filepath.Ext(u.Audio)) + ".eaf"} {
		if name, err := home.nameOf(path); err == nil && strings.EqualFold(filepath.Ext(path), ".eaf") && u.Start+u.End == 0 {
			return name
		}
	}
	return ""
}

// putInEAF gives an alignment the tiers of the ELAN file, in the place of its own copies of them.
func (f *file) putInEAF(a *annotation.Annotation) error {
	content, err := f.server.home.read(f.eafName())
	if err != nil {
		return err
	}
	source, err := annotation.ReadTranscript(bytes.NewReader(content), f.eafName(), annotation.Options{})
	if err != nil {
		return err
	}
	own := slices.DeleteFunc(source.Tiers, func(t annotation.Tier) bool {
		ours := a.Tier(t.Name)
		return isOurWarnings(t) || ours != nil && ours.Level != "" && a.Tier(t.Name+originalSuffix) == nil
	})
	a.Tiers = slices.DeleteFunc(a.Tiers, func(t annotation.Tier) bool {
		return t.Level == "" && slices.ContainsFunc(own, func(other annotation.Tier) bool { return other.Name == strings.TrimSuffix(t.Name, originalSuffix) })
	})
	a.Tiers = append(own, a.Tiers...)
	return nil
}

// saveEAF saves, and writes the alignment into the ELAN file too, which is backed up.
func (f *file) saveEAF() (backup string, err error) {
	home, name := f.server.home, f.eafName()
	if name == "" {
		return "", errors.New("there is no ELAN file beside this recording; download one instead")
	}
	old, err := home.read(name)
	if err != nil {
		return "", err
	}
	if err := f.save(f.record.current()); err != nil {
		return "", err
	}
	content, err := f.written(f.record.Saved, annotation.EAF, annotation.Options{})
	if err == nil {
		backup, err = f.backUp("theirs", ".eaf", old)
	}
	if err == nil {
		err = home.write(name, content)
	}
	if err != nil {
		return "", err
	}
	r := f.record
	r.Transcript = f.digestTranscript()
	return backup, f.store(r)
}
