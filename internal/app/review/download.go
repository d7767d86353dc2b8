package review

// Results in other formats than the TextGrid.

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/internal/system/atomicfile"
)

// serveDownload answers with one file as the user sees it or, without an id, with a zip of all.
func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) error {
	// usualHop is that of most speech synthesisers, in samples.
	const usualHop = 256
	format, err := annotation.ParseFormat(r.URL.Query().Get("format"))
	if err != nil {
		return refusal{http.StatusBadRequest, err.Error()}
	}
	contentOf := func(f *file) ([]byte, error) {
		f.prepare(r.Context())
		now, err := f.look()
		if err := cmp.Or(err, r.Context().Err()); err != nil {
			return nil, err
		}
		return f.written(now.current(), format, annotation.Options{Tier: r.URL.Query().Get("tier"), Hop: int(number(r, "hop", usualHop))})
	}
	attach := func(name string) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment; filename*=UTF-8''"+strings.ReplaceAll(url.QueryEscape(name), "+", "%20"))
	}
	if r.URL.Query().Has("id") {
		return s.inWindow(func(w http.ResponseWriter, _ *http.Request, f *file, _, _ float64) error {
			content, err := contentOf(f)
			if err == nil {
				attach(path.Base(f.id) + format.Extension())
				w.Write(content)
			}
			return err
		})(w, r)
	}
	attach(fmt.Sprintf("%s-%s.zip", filepath.Base(string(s.home)), format))
	archive, leftOut := zip.NewWriter(w), ""
	defer archive.Close()
	add := func(name string, content []byte) {
		// Writing fails only if the client has gone.
		if out, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}); err == nil {
			out.Write(content)
		}
	}
	for _, f := range s.library.all() {
		if content, err := contentOf(f); err != nil {
			leftOut += fmt.Sprintf("%s: %s\n", f.id, s.explain(err))
		} else {
			add(f.id+format.Extension(), content)
		}
	}
	if leftOut != "" {
		add("LEFT OUT.log", []byte(leftOut))
	}
	return nil
}

func (f *file) written(v *version, format annotation.Format, o annotation.Options) ([]byte, error) {
	if format == annotation.TextGrid || !v.aligned() {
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
	return encoded(a, format, o)
}

// document returns a version as aligning would have given it, with the levels of the text that it shows.
func (v *version) document() (a *annotation.Annotation, shown []string) {
	a = v.Clone()
	for _, l := range v.lanes() {
		phones := a.Tiers[l.phones].Intervals
		for i := range phones {
			phones[i].Confidence = certainty(phones[i])
			phones[max(0, i-1)].EndConfidence = phones[i].Confidence
		}
		a.Tiers[l.phones].Intervals = only(phones, labelled)
	}
	var s summary
	s.takeVerdicts(v)
	a.Confidence = s.Confidence
	for _, level := range []string{annotation.MarkTier, annotation.SentenceTier, annotation.LineTier} {
		if all := only(v.gathered(func(l lane) []interval { return v.levelOf(l, level) }), labelled); len(all) > 0 {
			a.Tiers = only(a.Tiers, func(t annotation.Tier) bool { return t.Level != level })
			a.TextTiers, shown = append(a.TextTiers, annotation.Tier{Name: level, Level: level, Intervals: all}), append(shown, level)
		}
	}
	return a, only(shown, func(level string) bool { return level != annotation.MarkTier })
}

// eafName returns the ELAN file beside the recording, or "".
func (f *file) eafName() string {
	u := f.utterance()
	for _, path := range []string{u.TranscriptFile, strings.TrimSuffix(u.Audio, filepath.Ext(u.Audio)) + ".eaf"} {
		if strings.EqualFold(filepath.Ext(path), ".eaf") && u.Start+u.End == 0 && atomicfile.Stamp(path) != "" {
			return f.server.home.shorten(path)
		}
	}
	return ""
}

// putInEAF gives an alignment the tiers of the ELAN file, in the place of its own copies of them.
func (f *file) putInEAF(a *annotation.Annotation) error {
	content, readErr := f.server.home.read(f.eafName())
	source, err := annotation.ReadTranscript(bytes.NewReader(content), f.eafName(), annotation.Options{})
	if err := cmp.Or(readErr, err); err != nil {
		return err
	}
	own := slices.DeleteFunc(source.Tiers, func(t annotation.Tier) bool {
		ours := a.Tier(t.Name)
		return isOurWarnings(t) || ours != nil && ours.Level != "" && a.Tier(t.Name+originalSuffix) == nil
	})
	a.Tiers = append(own, slices.DeleteFunc(a.Tiers, func(t annotation.Tier) bool {
		return t.Level == "" && slices.ContainsFunc(own, func(other annotation.Tier) bool { return other.Name == strings.TrimSuffix(t.Name, originalSuffix) })
	})...)
	return nil
}
