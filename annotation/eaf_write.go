// An ELAN file is written by adding tiers to the one that the others were read
// from, or to an empty one. So the hierarchy, vocabularies, links and whatever
// else an Annotation has no room for all stay as they were.

package annotation

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// emptyEAF has a fixed date, which the schema requires, so that output is repeatable.
const emptyEAF = `<ANNOTATION_DOCUMENT AUTHOR="" DATE="1970-01-01T00:00:00Z" FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">%s
        <PROPERTY NAME="lastUsedAnnotationId">0</PROPERTY>
    </HEADER>
    <TIME_ORDER/>
</ANNOTATION_DOCUMENT>`

// eafOrder is that of a document's children in the schema. Any others come last.
var eafOrder = []string{"LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT"}

const (
	// eafIndependent is the linguistic type of the added tiers that have no parent, and opens the others' names.
	eafIndependent = "aligned"

	// The constraints under which a tier's annotations lie within their parent's: with gaps, or without.
	includedIn      = "Included_In"
	timeSubdivision = "Time_Subdivision"
)

// eafWriter gathers the children of the new document.
type eafWriter struct {
	source   *eafDocument
	children []*eafElement
	taken    map[string]bool   // the names of tiers
	types    map[string]string // the added linguistic types, by constraint
	inUse    map[string]bool   // the slots of the kept tiers
	added    []eafSlot

	lastSlot, lastAnnotation uint64
}

// An eafRow is a tier whose annotations have times of their own, so that others can hang under them.
type eafRow struct {
	name  string
	spans []eafSpan
}

type eafSpan struct {
	start, end int64
	from, to   string // its slots, if it was added
	label      string
}

func writeEAF(out *bytes.Buffer, a *Annotation, o Options) error {
	spoke := map[string]bool{}
	for _, turn := range a.Turns {
		spoke[turn.Tier] = true
	}
	holdsUtterances := func(t Tier) bool { return !t.Points && (spoke[t.Name] || t.maySpeak() && t.Kind() == "") }
	if !slices.ContainsFunc(a.Tiers, holdsUtterances) && !o.asksFor(LineTier) {
		o.Tier += "," + SentenceTier
	}
	tiers := append(o.shown(a), a.notes()...)
	w, err := newEAFWriter(tiers, o.Media)
	if err != nil {
		return err
	}
	rows := w.keep(tiers)
	// Utterances come first, so that words can hang under them, and the rest under words.
	utterances, words := map[string][]*eafRow{}, map[string][]*eafRow{}
	stage := func(t Tier) int {
		if t.Level == WordTier {
			return 1
		} else if holdsUtterances(t) {
			return 0
		}
		return 2
	}
	for _, n := range slices.SortedStableFunc(maps.Keys(rows), func(i, j int) int { return cmp.Or(stage(tiers[i])-stage(tiers[j]), i-j) }) {
		tier, speaker := tiers[n], soleSpeaker(tiers[n])
		switch {
		case rows[n] != nil:
		case tier.Level == WordTier:
			rows[n] = w.add(tier, slices.Concat(utterances[speaker], utterances[""]))
			words[speaker] = append(words[speaker], rows[n])
		case tier.Level == SyllableTier || tier.Level == PhoneTier:
			rows[n] = w.add(tier, words[speaker])
		default:
			rows[n] = w.add(tier, nil)
		}
		if stage(tier) == 0 {
			if len(tier.Intervals) > 0 && speaker == "" {
				speaker = tier.speakerOf(tier.Intervals[0])
			}
			utterances[speaker], utterances[""] = append(utterances[speaker], rows[n]), append(utterances[""], rows[n])
		}
	}
	w.write(out)
	return nil
}

func soleSpeaker(tier Tier) string {
	labelled := slices.DeleteFunc(tier.visible(), func(i Interval) bool { return !tier.Points && !isLabelled(i) })
	if len(labelled) == 0 || hasSeveralSpeakers(labelled) {
		return tier.Speaker
	}
	return labelled[0].Speaker
}

func newEAFWriter(tiers []Tier, media string) (w *eafWriter, err error) {
	w = &eafWriter{taken: map[string]bool{}, types: map[string]string{}, inUse: map[string]bool{}}
	if at := slices.IndexFunc(tiers, func(t Tier) bool { return t.eaf != nil }); at >= 0 {
		w.source = tiers[at].eaf.document
	} else if w.source, err = parseEAF(fmt.Sprintf(emptyEAF, mediaDescriptor(media)), ""); err != nil {
		return nil, err
	}
	number := func(id, prefix string) uint64 {
		n, _ := strconv.ParseUint(strings.TrimPrefix(id, prefix), 10, 63)
		return n
	}
	for _, e := range w.source.Children {
		for _, slot := range e.Slots {
			w.lastSlot = max(w.lastSlot, number(slot.ID, "ts"))
		}
		for _, a := range slices.Concat(e.Aligned, e.Referring) {
			w.lastAnnotation = max(w.lastAnnotation, number(a.ID, "a"))
		}
		if e.XMLName.Local != "TIER" {
			w.children = append(w.children, e)
		}
	}
	return w, nil
}

// keep copies the source's tiers that are unchanged, as their parents are, under
// their new names. It returns a row for each position of tiers: nil if that tier
// is still to be added, and for a symbolic one that of its parent.
func (w *eafWriter) keep(tiers []Tier) map[int]*eafRow {
	isSame := func(a, b Interval) bool { return a.Label == b.Label && a.Start == b.Start && a.End == b.End }
	rows, intact := map[int]*eafRow{}, make([]Tier, len(tiers))
	for n, t := range tiers {
		rows[n], intact[n] = nil, Tier{Parent: "\x00"} // which no tier is named
		if t.eaf != nil && t.eaf.document == w.source && slices.EqualFunc(t.Intervals, t.eaf.read, isSame) {
			intact[n] = Tier{Name: t.eaf.attribute("TIER_ID"), Parent: t.eaf.attribute("PARENT_REF")}
		}
	}
	order, _ := parentsFirst(intact)
	names, byName := map[string]string{}, map[string]*eafRow{}
	for _, n := range order {
		names[intact[n].Name] = unique(tiers[n].Name, w.taken)
		rows[n] = &eafRow{names[intact[n].Name], w.spans(tiers[n])}
		if len(tiers[n].eaf.Referring) > 0 && intact[n].Parent != "" {
			rows[n] = byName[intact[n].Parent]
		}
		byName[intact[n].Name] = rows[n]
	}
	for _, n := range slices.Sorted(slices.Values(order)) {
		e := *tiers[n].eaf.eafElement
		e.Attributes = slices.Clone(e.Attributes)
		for i, attribute := range e.Attributes {
			if isAmong(attribute.Name.Local, "TIER_ID PARENT_REF") {
				e.Attributes[i].Value = names[attribute.Value]
			}
		}
		for _, a := range e.Aligned {
			w.inUse[a.From], w.inUse[a.To] = true, true
		}
		w.children = append(w.children, &e)
	}
	return rows
}

// spans returns a tier's annotations in the document's milliseconds. They have a length, and do not overlap.
func (w *eafWriter) spans(tier Tier) (spans []eafSpan) {
	intervals := slices.DeleteFunc(tier.visible(), func(i Interval) bool { return !tier.Points && !isLabelled(i) })
	var reached int64
	for n, i := range intervals {
		if n+1 < len(intervals) {
			i.End = min(i.End, intervals[n+1].Start)
		}
		start := max(reached, units(i.Start, 1000)-w.source.origin)
		reached = max(start+1, units(i.End, 1000)-w.source.origin)
		spans = append(spans, eafSpan{start: start, end: reached, label: i.Label})
	}
	return spans
}

// hang returns spans as they lie under a row's, and the constraint that they
// keep; or nil if one lies under none. Those that fill their parents share their slots.
func (r *eafRow) hang(spans []eafSpan) (hung []eafSpan, constraint string) {
	hung, constraint = slices.Clone(spans), timeSubdivision
	for i := range hung {
		s := &hung[i]
		at := sort.Search(len(r.spans), func(n int) bool { return 2*r.spans[n].end > s.start+s.end })
		if at == len(r.spans) || 2*r.spans[at].start > s.start+s.end {
			return nil, ""
		}
		parent := r.spans[at]
		s.start, s.end = max(s.start, parent.start), min(s.end, parent.end)
		if s.start == parent.start {
			s.from = parent.from
		}
		if s.end == parent.end {
			s.to = parent.to
		}
		if s.from == "" && (i == 0 || hung[i-1].end != s.start) || s.to == "" && (i+1 == len(hung) || hung[i+1].start != s.end) || parent.from == "" {
			constraint = includedIn
		}
	}
	return hung, constraint
}

// add writes a tier under the first of parents that holds all of it, or else as an independent one.
func (w *eafWriter) add(tier Tier, parents []*eafRow) *eafRow {
	row, parent, constraint := &eafRow{unique(tier.Name, w.taken), w.spans(tier)}, "", ""
	for _, candidate := range parents {
		if hung, kept := candidate.hang(row.spans); hung != nil {
			row.spans, parent, constraint = hung, candidate.name, kept
			break
		}
	}
	if parent != "" && tier.Level == WordTier { // so that a pause can be made between two
		constraint = includedIn
	}
	var content strings.Builder
	for i := range row.spans {
		s := &row.spans[i]
		if constraint != timeSubdivision {
			s.from, s.to = w.addSlot(s.start), ""
		} else if s.from == "" {
			s.from = row.spans[i-1].to
		}
		if s.to == "" {
			s.to = w.addSlot(s.end)
		}
		w.lastAnnotation++
		fmt.Fprintf(&content, `
        <ANNOTATION>
            <ALIGNABLE_ANNOTATION ANNOTATION_ID="a%d" TIME_SLOT_REF1="%s" TIME_SLOT_REF2="%s">
                <ANNOTATION_VALUE>%s</ANNOTATION_VALUE>
            </ALIGNABLE_ANNOTATION>
        </ANNOTATION>`, w.lastAnnotation, s.from, s.to, escapeXML(s.label))
	}
	w.addChild("TIER", content.String()+"\n    ", "LINGUISTIC_TYPE_REF", w.typeFor(constraint), "PARENT_REF", parent, "PARTICIPANT", soleSpeaker(tier), "TIER_ID", row.name)
	return row
}

// typeFor returns the linguistic type with a constraint, which it adds unless an earlier alignment did.
func (w *eafWriter) typeFor(constraint string) string {
	if w.types[constraint] != "" {
		return w.types[constraint]
	}
	name, taken := strings.TrimSpace(eafIndependent+" "+constraint), map[string]bool{}
	for _, e := range w.source.all("LINGUISTIC_TYPE") {
		id := e.attribute("LINGUISTIC_TYPE_ID")
		taken[id] = e.attribute("CONSTRAINTS") != constraint || e.attribute("TIME_ALIGNABLE") != "true" || w.source.coded[id]
	}
	w.types[constraint] = unique(name, taken)
	if _, known := w.source.coded[w.types[constraint]]; !known {
		w.addChild("LINGUISTIC_TYPE", "", "CONSTRAINTS", constraint, "GRAPHIC_REFERENCES", "false", "LINGUISTIC_TYPE_ID", w.types[constraint], "TIME_ALIGNABLE", "true")
	}
	if constraint != "" && !slices.ContainsFunc(w.source.all("CONSTRAINT"), func(e *eafElement) bool { return e.attribute("STEREOTYPE") == constraint }) {
		w.addChild("CONSTRAINT", "", "DESCRIPTION", "Time-aligned annotations within the parent's", "STEREOTYPE", constraint)
	}
	return w.types[constraint]
}

// addChild takes the names and values of attributes, and leaves out the empty ones.
func (w *eafWriter) addChild(name, content string, attributes ...string) {
	e := &eafElement{XMLName: xml.Name{Local: name}, Content: content}
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
		}
	}
	w.children = append(w.children, e)
}

func (w *eafWriter) addSlot(milliseconds int64) (id string) {
	w.lastSlot++
	id = "ts" + strconv.FormatUint(w.lastSlot, 10)
	w.added = append(w.added, eafSlot{id, &milliseconds})
	return id
}

var lastUsedID = textfile.Pattern(`(NAME="lastUsedAnnotationId"\s*>)\s*\d+`)

func (w *eafWriter) write(out *bytes.Buffer) {
	rank := func(e *eafElement) uint { return uint(slices.Index(eafOrder, e.XMLName.Local)) }
	slices.SortStableFunc(w.children, func(a, b *eafElement) int { return cmp.Compare(rank(a), rank(b)) })
	out.WriteString(xml.Header + w.source.opening)
	for _, e := range w.children {
		content := e.Content
		switch e.XMLName.Local {
		case "HEADER":
			content = lastUsedID().ReplaceAllString(content, fmt.Sprint("${1}", w.lastAnnotation))
		case "TIME_ORDER":
			content = w.mergedSlots(e.Slots)
		}
		out.WriteString("\n    <" + e.XMLName.Local)
		for _, a := range e.Attributes {
			fmt.Fprintf(out, ` %s="%s"`, a.Name.Local, escapeXML(a.Value))
		}
		if content == "" {
			out.WriteString("/>")
		} else {
			fmt.Fprintf(out, ">%s</%s>", content, e.XMLName.Local)
		}
	}
	out.WriteString("\n</ANNOTATION_DOCUMENT>\n")
}

// mergedSlots puts the added slots among the source's that are still in use, in order of time.
func (w *eafWriter) mergedSlots(old []eafSlot) string {
	var merged []eafSlot
	added := slices.SortedStableFunc(slices.Values(w.added), func(a, b eafSlot) int { return cmp.Compare(*a.Value, *b.Value) })
	for _, slot := range old {
		for ; slot.Value != nil && len(added) > 0 && *added[0].Value < *slot.Value; added = added[1:] {
			merged = append(merged, added[0])
		}
		if w.inUse[slot.ID] {
			merged = append(merged, slot)
		}
	}
	var out strings.Builder
	for _, slot := range append(merged, added...) {
		fmt.Fprintf(&out, "\n        <TIME_SLOT TIME_SLOT_ID=\"%s\"", escapeXML(slot.ID))
		if slot.Value != nil {
			fmt.Fprintf(&out, ` TIME_VALUE="%d"`, *slot.Value)
		}
		out.WriteString("/>")
	}
	return out.String() + "\n    "
}

func mediaDescriptor(media string) string {
	if media == "" {
		return ""
	}
	kind := "audio/*"
	switch strings.ToLower(filepath.Ext(media)) {
	case ".wav":
		kind = "audio/x-wav"
	case ".mp4", ".mov", ".mkv", ".webm", ".avi", ".mpg":
		kind = "video/*"
	}
	link := strings.NewReplacer("%", "%25", "#", "%23", "[", "%5B", "]", "%5D").Replace(filepath.ToSlash(media))
	if filepath.IsAbs(media) {
		link = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(media), "/")}).String()
	} else if !strings.HasPrefix(link, "../") {
		link = "./" + link
	}
	return fmt.Sprintf("\n        <MEDIA_DESCRIPTOR MEDIA_URL=\"%s\" MIME_TYPE=\"%s\" RELATIVE_MEDIA_URL=\"%[1]s\"/>", escapeXML(link), kind)
}

// unique returns name, with a number if it is taken, and takes it.
func unique(name string, taken map[string]bool) string {
	free := cmp.Or(name, "tier")
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	taken[free] = true
	return free
}

func escapeXML(text string) string {
	var escaped strings.Builder
	xml.EscapeText(&escaped, []byte(text)) // a Builder does not fail
	return escaped.String()
}
