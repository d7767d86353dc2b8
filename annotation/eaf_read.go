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
	"path"
	"slices"
	"strings"

	"github.com/taualign/taualign/internal/text/textfile"
)

// eafDocument is a parsed file, whose parts can be written again as they were.
type eafDocument struct {
	XMLName  xml.Name      `xml:"ANNOTATION_DOCUMENT"`
	Children []*eafElement `xml:",any"`

	opening string          // its first tag
	coded   map[string]bool // the linguistic types, and whether each has a controlled vocabulary
	origin  int64           // the media's time, in milliseconds, at the document's 0
}

// eafElement is a child of the document. Only its kind's fields are filled.
type eafElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr      `xml:",any,attr"`
	Content    string          `xml:",innerxml"`
	Media      []eafMedia      `xml:"MEDIA_DESCRIPTOR"`
	Slots      []eafSlot       `xml:"TIME_SLOT"`
	Aligned    []eafAnnotation `xml:"ANNOTATION>ALIGNABLE_ANNOTATION"`
	Referring  []eafAnnotation `xml:"ANNOTATION>REF_ANNOTATION"`
}

type eafTier struct {
	*eafElement
	document *eafDocument
	read     []Interval // as the reader returned them
}

type eafMedia struct {
	URL    string `xml:"MEDIA_URL,attr"`
	Type   string `xml:"MIME_TYPE,attr"`
	Origin int64  `xml:"TIME_ORIGIN,attr"`
}

type eafSlot struct {
	ID    string `xml:"TIME_SLOT_ID,attr"`
	Value *int64 `xml:"TIME_VALUE,attr"`
}

type eafAnnotation struct {
	ID       string `xml:"ANNOTATION_ID,attr"`
	From     string `xml:"TIME_SLOT_REF1,attr"`
	To       string `xml:"TIME_SLOT_REF2,attr"`
	Ref      string `xml:"ANNOTATION_REF,attr"`
	Previous string `xml:"PREVIOUS_ANNOTATION,attr"`
	Value    string `xml:"ANNOTATION_VALUE"`
}

func opensAsEAF(text string) bool {
	return strings.HasPrefix(text, "<") && strings.Contains(text, "<ANNOTATION_DOCUMENT")
}

func (e *eafElement) attribute(name string) string {
	for _, a := range e.Attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (d *eafDocument) all(name string) []*eafElement {
	return slices.DeleteFunc(slices.Clone(d.Children), func(e *eafElement) bool { return e.XMLName.Local != name })
}

var eafOpening = textfile.Pattern(`<ANNOTATION_DOCUMENT(?:"[^"]*"|'[^']*'|[^>])*>`)

func parseEAF(text, recording string) (*eafDocument, error) {
	d := &eafDocument{opening: eafOpening().FindString(text), coded: map[string]bool{}}
	if decoder, err := textfile.XML(text); err != nil {
		return nil, err
	} else if err := decoder.Decode(d); err != nil {
		return nil, fmt.Errorf("it is damaged, cut off or no ELAN file: %w", err)
	}
	headers := d.all("HEADER")
	if len(headers) != 1 || len(d.all("TIME_ORDER")) != 1 {
		return nil, errors.New("it is not an ELAN file, which has a header and then time slots")
	} else if units := headers[0].attribute("TIME_UNITS"); units != "" && units != "milliseconds" {
		return nil, fmt.Errorf("its times are in %.40s; save it from ELAN again, which writes milliseconds", units)
	}
	for _, kind := range d.all("LINGUISTIC_TYPE") {
		d.coded[kind.attribute("LINGUISTIC_TYPE_ID")] = kind.attribute("CONTROLLED_VOCABULARY_REF") != ""
	}
	d.origin = originOf(headers[0].Media, recording)
	return d, nil
}

func readEAF(text string, o Options) (recordings, error) {
	d, err := parseEAF(text, o.Name)
	if err != nil {
		return nil, err
	}
	var tiers []Tier
	for _, e := range d.all("TIER") {
		tiers = append(tiers, Tier{
			Name: e.attribute("TIER_ID"), Parent: e.attribute("PARENT_REF"), Coded: d.coded[e.attribute("LINGUISTIC_TYPE_REF")], eaf: &eafTier{eafElement: e, document: d},
		})
	}
	if err := d.resolveTimes(tiers); err != nil {
		return nil, err
	}
	a := fromTiers(tiers...)
	return one(a, a.check())
}

// originOf returns the time origin of the linked file that best stands for the
// recording with that name: by its name, and then by being a sound.
func originOf(linked []eafMedia, name string) (origin int64) {
	best := -1
	for _, media := range linked {
		merit := 0
		link, _ := url.PathUnescape(media.URL)
		if strings.EqualFold(stem(path.Base(strings.ReplaceAll(cmp.Or(link, media.URL), `\`, "/"))), name) {
			merit += 2
		}
		if strings.HasPrefix(media.Type, "audio") {
			merit++
		}
		if merit > best {
			best, origin = merit, media.Origin
		}
	}
	return origin
}

// eafTimes holds the times known so far, in milliseconds of the media.
type eafTimes struct {
	slots       map[string]float64
	annotations map[string][2]float64
}

// resolveTimes fills in each tier's intervals, parents first.
func (d *eafDocument) resolveTimes(tiers []Tier) error {
	times := eafTimes{map[string]float64{}, map[string][2]float64{}}
	for _, slot := range d.all("TIME_ORDER")[0].Slots {
		if slot.Value != nil {
			times.slots[slot.ID] = float64(*slot.Value) + float64(d.origin)
		}
	}
	// A participant on two tiers of utterances does not tell the speakers apart.
	shared := map[string]int{}
	for _, t := range tiers {
		if t.maySpeak() && !t.isDerived() && t.Kind() == "" && len(t.eaf.Aligned) > 0 {
			shared[t.eaf.attribute("PARTICIPANT")]++
		}
	}
	order, err := parentsFirst(tiers)
	for _, n := range order {
		t := &tiers[n]
		times.align(t.eaf.Aligned)
		times.subdivide(t.eaf.Referring)
		for _, a := range slices.Concat(t.eaf.Aligned, t.eaf.Referring) {
			span, known := times.annotations[a.ID]
			if !known {
				return fmt.Errorf("the annotation %.40q of tier %.40q has no times; give it some in ELAN", a.Value, t.Name)
			}
			interval := Interval{Label: a.Value, Start: rounded(span[0]/1000, timeDecimals), End: rounded(span[1]/1000, timeDecimals)}
			if participant := t.eaf.attribute("PARTICIPANT"); shared[participant] < 2 {
				interval.Speaker = strings.TrimSpace(participant)
			}
			t.Intervals = append(t.Intervals, interval)
		}
		sortByStart(t.Intervals)
		t.eaf.read = slices.Clone(t.Intervals)
	}
	return err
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
func (times eafTimes) align(annotations []eafAnnotation) {
	next := make(map[string]string, len(annotations))
	for _, a := range annotations {
		next[a.From] = a.To
	}
	for _, a := range annotations {
		start, known := times.slots[a.From]
		var chain []string
		for slot := a.To; known && slot != ""; {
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
		start, hasStart := times.slots[a.From]
		if end, hasEnd := times.slots[a.To]; hasStart && hasEnd {
			times.annotations[a.ID] = [2]float64{start, end}
		}
	}
}

// subdivide shares each parent's time evenly among the annotations that refer to it.
func (times eafTimes) subdivide(annotations []eafAnnotation) {
	counts, after := map[string]int{}, map[string]string{}
	for _, a := range annotations {
		counts[a.Ref]++
		after[a.Previous] = a.ID
	}
	placed := map[string]int{}
	for _, a := range annotations {
		parent, known := times.annotations[a.Ref]
		share := (parent[1] - parent[0]) / float64(counts[a.Ref])
		for id := a.ID; known && a.Previous == "" && id != "" && placed[a.Ref] < counts[a.Ref]; id = after[id] {
			place := float64(placed[a.Ref])
			times.annotations[id] = [2]float64{parent[0] + share*place, parent[0] + share*(place+1)}
			placed[a.Ref]++
		}
	}
}
