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
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// emptyEAF has a fixed date, which the schema requires, so that output is repeatable.
const emptyEAF = `<ANNOTATION_DOCUMENT AUTHOR="" DATE="1970-01-01T00:00:00Z" FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
    <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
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

// eafWriter changes its own copy of a file.
type eafWriter struct {
	*eafFile
	root  *eafNode
	taken map[string]bool // the names of tiers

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
	w := &eafWriter{eafFile: &eafFile{text: emptyEAF}, taken: map[string]bool{}}
	if at := slices.IndexFunc(tiers, func(t Tier) bool { return t.eaf != nil }); at >= 0 {
		w.eafFile = tiers[at].eaf.file
	}
	w.root, _ = parseEAF(w.text) // as it did when it was read
	if header := w.root.all("HEADER")[0]; w.text == emptyEAF && o.Media != "" {
		header.Children = slices.Insert(header.Children, 0, mediaDescriptor(o.Media))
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
	w.finish(out)
	return nil
}

func soleSpeaker(tier Tier) string {
	labelled := slices.DeleteFunc(tier.visible(), func(i Interval) bool { return !tier.Points && !isLabelled(i) })
	if len(labelled) == 0 || hasSeveralSpeakers(labelled) {
		return tier.Speaker
	}
	return labelled[0].Speaker
}

// keep leaves the file's tiers that are unchanged, as their parents are, under
// their new names. It returns a row for each position of tiers: nil if that tier
// is still to be added, and for a symbolic one that of its parent.
func (w *eafWriter) keep(tiers []Tier) map[int]*eafRow {
	nodes := map[string]*eafNode{}
	for _, n := range w.root.all("TIER") {
		nodes[n.get("TIER_ID")] = n
	}
	for _, match := range eafID().FindAllStringSubmatch(w.text, -1) {
		slot, _ := strconv.ParseUint(match[1], 10, 63)
		annotation, _ := strconv.ParseUint(match[2], 10, 63)
		w.lastSlot, w.lastAnnotation = max(w.lastSlot, slot), max(w.lastAnnotation, annotation)
	}
	w.root.Children = slices.DeleteFunc(w.root.Children, func(n *eafNode) bool { return n.XMLName.Local == "TIER" })
	isSame := func(a, b Interval) bool { return a.Label == b.Label && a.Start == b.Start && a.End == b.End }
	rows, intact := map[int]*eafRow{}, make([]Tier, len(tiers))
	for n, t := range tiers {
		rows[n], intact[n] = nil, Tier{Parent: "\x00"} // which no tier is named
		if t.eaf != nil && t.eaf.file == w.eafFile && slices.EqualFunc(t.Intervals, t.eaf.read, isSame) {
			intact[n] = Tier{Name: t.eaf.name, Parent: t.eaf.parent}
		}
	}
	order, _ := parentsFirst(intact)
	names, byName := map[string]string{}, map[string]*eafRow{}
	for _, n := range order {
		names[intact[n].Name] = unique(tiers[n].Name, w.taken)
		rows[n] = &eafRow{names[intact[n].Name], w.spans(tiers[n])}
		if tiers[n].eaf.isSymbolic {
			rows[n] = cmp.Or(byName[intact[n].Parent], rows[n])
		}
		byName[intact[n].Name] = rows[n]
	}
	for _, n := range slices.Sorted(slices.Values(order)) {
		node := nodes[intact[n].Name]
		for i, attribute := range node.Attributes {
			if isAmong(attribute.Name.Local, "TIER_ID PARENT_REF") {
				node.Attributes[i].Value = names[attribute.Value]
			}
		}
		w.root.Children = append(w.root.Children, node)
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
		start := max(reached, units(i.Start, 1000)-w.origin)
		reached = max(start+1, units(i.End, 1000)-w.origin)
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
	node := w.root.add("TIER", "LINGUISTIC_TYPE_REF", w.typeFor(constraint), "PARENT_REF", parent, "PARTICIPANT", soleSpeaker(tier), "TIER_ID", row.name)
	slots := w.root.all("TIME_ORDER")[0]
	addSlot := func(milliseconds int64) string {
		w.lastSlot++
		return slots.add("TIME_SLOT", "TIME_SLOT_ID", fmt.Sprint("ts", w.lastSlot), "TIME_VALUE", fmt.Sprint(milliseconds)).get("TIME_SLOT_ID")
	}
	for i := range row.spans {
		s := &row.spans[i]
		if constraint != timeSubdivision {
			s.from, s.to = addSlot(s.start), ""
		} else if s.from == "" {
			s.from = row.spans[i-1].to
		}
		if s.to == "" {
			s.to = addSlot(s.end)
		}
		w.lastAnnotation++
		annotation := node.add("ANNOTATION").add("ALIGNABLE_ANNOTATION", "ANNOTATION_ID", fmt.Sprint("a", w.lastAnnotation), "TIME_SLOT_REF1", s.from, "TIME_SLOT_REF2", s.to)
		annotation.add("ANNOTATION_VALUE").Text = s.label
	}
	return row
}

// typeFor returns the linguistic type with a constraint, which it adds unless an alignment has already.
func (w *eafWriter) typeFor(constraint string) string {
	taken := map[string]bool{}
	for _, n := range w.root.all("LINGUISTIC_TYPE") {
		id := n.get("LINGUISTIC_TYPE_ID")
		if strings.HasPrefix(id, eafIndependent) && n.get("CONSTRAINTS") == constraint && n.get("TIME_ALIGNABLE") == "true" && n.get("CONTROLLED_VOCABULARY_REF") == "" {
			return id
		}
		taken[id] = true
	}
	id := unique(strings.TrimSpace(eafIndependent+" "+constraint), taken)
	w.root.add("LINGUISTIC_TYPE", "CONSTRAINTS", constraint, "GRAPHIC_REFERENCES", "false", "LINGUISTIC_TYPE_ID", id, "TIME_ALIGNABLE", "true")
	if constraint != "" && !slices.ContainsFunc(w.root.all("CONSTRAINT"), func(n *eafNode) bool { return n.get("STEREOTYPE") == constraint }) {
		w.root.add("CONSTRAINT", "DESCRIPTION", "Time-aligned annotations within the parent's", "STEREOTYPE", constraint)
	}
	return id
}

// add makes a child from the names and values of its attributes, and leaves out the empty ones.
func (n *eafNode) add(name string, attributes ...string) *eafNode {
	child := &eafNode{XMLName: xml.Name{Local: name}}
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			child.Attributes = append(child.Attributes, xml.Attr{Name: xml.Name{Local: pair[0]}, Value: pair[1]})
		}
	}
	n.Children = append(n.Children, child)
	return child
}

var (
	eafID      = textfile.Pattern(`_ID\s*=\s*["'](?:ts(\d+)|a(\d+))["']`)
	eafOpening = textfile.Pattern(`<ANNOTATION_DOCUMENT(?:"[^"]*"|'[^']*'|[^>])*>`)
)

// finish writes the document in the schema's order, with the slots that are still in use in order of time.
func (w *eafWriter) finish(out *bytes.Buffer) {
	inUse, times, latest := map[string]bool{}, map[*eafNode]float64{}, 0.0
	for _, a := range w.root.all("TIER", "ANNOTATION", "ALIGNABLE_ANNOTATION") {
		inUse[a.get("TIME_SLOT_REF1")], inUse[a.get("TIME_SLOT_REF2")] = true, true
	}
	slots := w.root.all("TIME_ORDER")[0]
	slots.Children = slices.DeleteFunc(slots.Children, func(slot *eafNode) bool { return !inUse[slot.get("TIME_SLOT_ID")] })
	for _, slot := range slots.Children {
		if value, ok := textfile.Number(slot.get("TIME_VALUE")); ok {
			latest = value
		}
		times[slot] = latest
	}
	slices.SortStableFunc(slots.Children, func(a, b *eafNode) int { return cmp.Compare(times[a], times[b]) })
	for _, property := range w.root.all("HEADER", "PROPERTY") {
		if property.get("NAME") == "lastUsedAnnotationId" {
			property.Text = fmt.Sprint(w.lastAnnotation)
		}
	}
	rank := func(n *eafNode) uint { return uint(slices.Index(eafOrder, n.XMLName.Local)) }
	slices.SortStableFunc(w.root.Children, func(a, b *eafNode) int { return cmp.Compare(rank(a), rank(b)) })
	out.WriteString(xml.Header + eafOpening().FindString(w.text)) // whose name spaces package xml would respell
	for _, child := range w.root.Children {
		child.write(out, "\n    ")
	}
	out.WriteString("\n</ANNOTATION_DOCUMENT>\n")
}

func (n *eafNode) write(out *bytes.Buffer, indent string) {
	out.WriteString(indent + "<" + n.XMLName.Local)
	for _, a := range n.Attributes {
		out.WriteString(" " + a.Name.Local + `="`)
		xml.EscapeText(out, []byte(a.Value)) // a Buffer does not fail
		out.WriteByte('"')
	}
	out.WriteByte('>')
	for _, child := range n.Children {
		child.write(out, indent+"    ")
	}
	if len(n.Children) > 0 {
		out.WriteString(indent)
	} else {
		xml.EscapeText(out, []byte(n.Text))
	}
	out.WriteString("</" + n.XMLName.Local + ">")
}

func mediaDescriptor(media string) *eafNode {
	kind := "audio/*"
	if extension := strings.ToLower(filepath.Ext(media)); extension == ".wav" {
		kind = "audio/x-wav"
	} else if isAmong(extension, ".mp4 .mov .mkv .webm .avi .mpg") {
		kind = "video/*"
	}
	link := strings.NewReplacer("%", "%25", "#", "%23", "[", "%5B", "]", "%5D").Replace(filepath.ToSlash(media))
	if filepath.IsAbs(media) {
		link = "file:///" + strings.TrimPrefix(link, "/")
	} else if !strings.HasPrefix(link, "../") {
		link = "./" + link
	}
	return new(eafNode).add("MEDIA_DESCRIPTOR", "MEDIA_URL", link, "MIME_TYPE", kind, "RELATIVE_MEDIA_URL", link)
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
