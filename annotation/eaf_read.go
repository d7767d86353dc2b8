// ELAN's annotation format, versions 2 and 3. An annotation either runs between
// two time slots, of which some may have no time, or refers to an annotation of
// its tier's parent. Slots count milliseconds from the media's time origin.

package annotation

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// An eafNode is an element of the file, and all that it holds.
type eafNode struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []*eafNode `xml:",any"`
	Text       string     `xml:",chardata"`
}

func (n *eafNode) get(attribute string) string {
	for _, a := range n.Attributes {
		if a.Name.Local == attribute {
			return a.Value
		}
	}
	return ""
}

// all returns the elements at the end of a path of names.
func (n *eafNode) all(path ...string) (found []*eafNode) {
	if len(path) == 0 {
		return []*eafNode{n}
	}
	for _, child := range n.Children {
		if child.XMLName.Local == path[0] {
			found = append(found, child.all(path[1:]...)...)
		}
	}
	return found
}

// eafTier is what it takes to write a tier again as it was.
type eafTier struct {
	file                *eafFile
	name, parent, class string
	isSymbolic          bool       // its annotations have no times of their own
	read                []Interval // as the reader returned them
}

type eafFile struct {
	text   string
	origin int64 // the media's time, in milliseconds, at the document's 0
}

func opensAsEAF(text string) bool {
	return strings.HasPrefix(text, "<") && strings.Contains(text, "<ANNOTATION_DOCUMENT")
}

func parseEAF(text string) (*eafNode, error) {
	root := &eafNode{}
	if decoder, err := textfile.XML(text); err != nil {
		return nil, err
	} else if err := decoder.Decode(root); err != nil {
		return nil, fmt.Errorf("it is damaged, cut off or no ELAN file: %w", err)
	} else if len(root.all("HEADER")) != 1 || len(root.all("TIME_ORDER")) != 1 {
		return nil, errors.New("it is not an ELAN file, which has a header and then time slots")
	} else if units := root.all("HEADER")[0].get("TIME_UNITS"); units != "" && units != "milliseconds" {
		return nil, fmt.Errorf("its times are in %.40s; save it from ELAN again, which writes milliseconds", units)
	}
	return root, nil
}

func readEAF(text string, o Options) (recordings, error) {
	root, err := parseEAF(text)
	if err != nil {
		return nil, err
	}
	file := &eafFile{text, originOf(root.all("HEADER", "MEDIA_DESCRIPTOR"), o.Name)}
	times, coded := eafTimes{map[string]float64{}, map[string][2]float64{}}, map[string]bool{}
	for _, slot := range root.all("TIME_ORDER", "TIME_SLOT") {
		if value, ok := textfile.Number(slot.get("TIME_VALUE")); ok {
			times.slots[slot.get("TIME_SLOT_ID")] = value + float64(file.origin)
		}
	}
	for _, class := range root.all("LINGUISTIC_TYPE") {
		coded[class.get("LINGUISTIC_TYPE_ID")] = class.get("CONTROLLED_VOCABULARY_REF") != ""
	}
	var tiers []Tier
	nodes, shared, taken := root.all("TIER"), map[string]int{}, map[string]bool{}
	for _, n := range nodes {
		if name := n.get("TIER_ID"); unique(name, taken) != name {
			return nil, fmt.Errorf("the tier %.40q has no name of its own, which ELAN requires; rename it", name)
		}
		source := &eafTier{file: file, name: n.get("TIER_ID"), parent: n.get("PARENT_REF"), class: n.get("LINGUISTIC_TYPE_REF")}
		t := Tier{Name: source.name, Parent: source.parent, Coded: coded[source.class], eaf: source}
		if tiers = append(tiers, t); t.maySpeak() && !t.isDerived() && t.Kind() == "" && len(n.Children) > 0 {
			shared[n.get("PARTICIPANT")]++
		}
	}
	order, orphan := parentsFirst(tiers)
	for _, n := range order {
		t, speaker := &tiers[n], nodes[n].get("PARTICIPANT")
		if shared[speaker] > 1 { // on two tiers of utterances, it does not tell the speakers apart
			speaker = ""
		}
		aligned, referring := nodes[n].all("ANNOTATION", "ALIGNABLE_ANNOTATION"), nodes[n].all("ANNOTATION", "REF_ANNOTATION")
		times.align(aligned)
		times.subdivide(referring)
		for _, a := range slices.Concat(aligned, referring) {
			label := append(a.all("ANNOTATION_VALUE"), &eafNode{})[0].Text
			span, known := times.annotations[a.get("ANNOTATION_ID")]
			if !known {
				return nil, fmt.Errorf("the annotation %.40q of tier %.40q has no times; give it some in ELAN", label, t.Name)
			}
			t.Intervals = append(t.Intervals, Interval{Label: label, Start: rounded(span[0]/1000, timeDecimals), End: rounded(span[1]/1000, timeDecimals), Speaker: strings.TrimSpace(speaker)})
		}
		sortByStart(t.Intervals)
		t.eaf.read, t.eaf.isSymbolic = slices.Clone(t.Intervals), len(referring) > 0
	}
	a := fromTiers(tiers...)
	return one(a, cmp.Or(orphan, a.check()))
}

// originOf returns the time origin of the linked file that best stands for the
// recording with that name: by its name, and then by being a sound.
func originOf(linked []*eafNode, name string) (origin int64) {
	best := -1
	for _, media := range linked {
		merit := 0
		link, _ := url.PathUnescape(media.get("MEDIA_URL"))
		if strings.EqualFold(stem(strings.ReplaceAll(cmp.Or(link, media.get("MEDIA_URL")), `\`, "/")), name) {
			merit += 2
		}
		if strings.HasPrefix(media.get("MIME_TYPE"), "audio") {
			merit++
		}
		if merit > best {
			best = merit
			origin, _ = strconv.ParseInt(media.get("TIME_ORIGIN"), 10, 64)
		}
	}
	return origin
}

// eafTimes holds the times known so far, in milliseconds of the media.
type eafTimes struct {
	slots       map[string]float64
	annotations map[string][2]float64
}

// parentsFirst returns the positions of the tiers whose parents are there, each after its parent's.
func parentsFirst(tiers []Tier) (order []int, orphan error) {
	children := map[string][]int{}
	for n, t := range tiers {
		children[t.Parent] = append(children[t.Parent], n)
	}
	adopt := func(name string) {
		order = append(order, children[name]...)
		delete(children, name)
	}
	adopt("")
	for i := 0; i < len(order); i++ {
		adopt(tiers[order[i]].Name)
	}
	if at := slices.IndexFunc(tiers, func(t Tier) bool { return children[t.Parent] != nil }); at >= 0 {
		orphan = fmt.Errorf("the tier %.40q depends on %.40q, which is missing or depends on it", tiers[at].Name, tiers[at].Parent)
	}
	return order, orphan
}

// align spreads the slots without a time evenly between those with one, as ELAN shows them.
func (times eafTimes) align(annotations []*eafNode) {
	next := make(map[string]string, len(annotations))
	for _, a := range annotations {
		next[a.get("TIME_SLOT_REF1")] = a.get("TIME_SLOT_REF2")
	}
	for _, a := range annotations {
		start, known := times.slots[a.get("TIME_SLOT_REF1")]
		var chain []string
		for slot := a.get("TIME_SLOT_REF2"); known && slot != ""; {
			if end, timed := times.slots[slot]; timed {
				for i, between := range chain {
					times.slots[between] = start + (end-start)*float64(i+1)/float64(len(chain)+1)
				}
				break
			}
			chain = append(chain, slot)
			slot = next[slot]
			delete(next, chain[len(chain)-1]) // each link is followed once
		}
	}
	for _, a := range annotations {
		start, hasStart := times.slots[a.get("TIME_SLOT_REF1")]
		if end, hasEnd := times.slots[a.get("TIME_SLOT_REF2")]; hasStart && hasEnd {
			times.annotations[a.get("ANNOTATION_ID")] = [2]float64{start, end}
		}
	}
}

// subdivide shares each parent's time evenly among the annotations that refer to it.
func (times eafTimes) subdivide(annotations []*eafNode) {
	counts, after := map[string]float64{}, map[[2]string]string{}
	for _, a := range annotations {
		counts[a.get("ANNOTATION_REF")]++
		after[[2]string{a.get("ANNOTATION_REF"), a.get("PREVIOUS_ANNOTATION")}] = a.get("ANNOTATION_ID")
	}
	for parent, count := range counts {
		span, known := times.annotations[parent]
		share := (span[1] - span[0]) / count
		for place, id := 0.0, ""; known && place < count; place++ {
			id = after[[2]string{parent, id}]
			times.annotations[id] = [2]float64{span[0] + share*place, span[0] + share*(place+1)}
		}
	}
}
