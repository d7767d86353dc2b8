package g2p

// The stored form of a model is a version byte; uvarints for the order, whether
// words have one primary stress, and the number of graphones; each graphone as
// uvarints for its letter and its number of phones, and the phones, each after
// a uvarint length; and the n-gram trie.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/taualign/taualign/internal/pronounce/packed"
)

const formatVersion = 2

var layouts = []layout{1: narrow, 2: wide} // by version

// Encode returns the form that [Load] reads.
func (m *Model) Encode() string {
	head := []byte{byte(slices.Index(layouts, m.nodes)), byte(m.order), 0}
	if m.onePrimary {
		head[2] = 1
	}
	return string(head) + m.list + m.trie
}

func encodeList(graphones []graphone) string {
	data := packed.AppendNumber(nil, len(graphones))
	for _, g := range graphones {
		data = packed.AppendNumber(data, int(g.letter))
		data = packed.AppendNumber(data, len(strings.Fields(g.phones)))
		for phone := range strings.FieldsSeq(g.phones) {
			data = packed.AppendText(data, phone)
		}
	}
	return string(data)
}

// Load opens a stored model, reading only its list of graphones; the n-grams
// stay in data. There is no checksum here: damaged n-grams give poor guesses.
func Load(data string) (*Model, error) {
	if data != "" && data[0] > formatVersion {
		return nil, fmt.Errorf("the guesser has format %d, and this taualign reads %d; upgrade taualign", data[0], formatVersion)
	}
	r := packed.Cursor{Rest: data}
	m := &Model{nodes: layouts[r.AtMost(formatVersion)]}
	m.order = r.AtMost(maxOrder)
	m.onePrimary = r.AtMost(1) == 1
	m.indexList(&r)
	m.trie = r.Rest
	if r.Failed || m.nodes == 0 || m.order < 2 || m.trie == "" || len(m.trie)%nodeBytes != 0 {
		return nil, errors.New("the guesser is unreadable")
	}
	return m, nil
}

// indexList reads the list of graphones.
func (m *Model) indexList(r *packed.Cursor) {
	list := r.Rest
	m.graphones = make([]stored, r.AtMost(max(0, m.nodes.tokens()-firstGraphone)))
	for i := range m.graphones {
		g := &m.graphones[i]
		g.letter = rune(r.AtMost(unicode.MaxRune))
		g.phonesAt = uint32(len(list) - len(r.Rest))
		for range r.AtMost(maxSpan) {
			phone := r.Text()
			r.Failed = r.Failed || phone == ""
			g.primaries += uint8(primaries(phone))
		}
		r.Failed = r.Failed || i > 0 && g.letter < m.graphones[i-1].letter
	}
	m.list = list[:len(list)-len(r.Rest)]
}
