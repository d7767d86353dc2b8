package g2p

// The stored form of a model is a version byte; uvarints for the order, whether
// words have one primary stress, and the number of graphones; each graphone as
// uvarints for its letter and its number of phones, and the phones, each after
// a uvarint length; and the n-gram trie.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode"
)

const formatVersion = 2

// Encode returns the form that [Load] reads.
func (m *Model) Encode() string {
	head := []byte{1, byte(m.order), 0}
	if m.nodes == wide {
		head[0] = 2
	}
	if m.onePrimary {
		head[2] = 1
	}
	return string(head) + m.list + m.trie
}

func encodeList(graphones []graphone) string {
	data := binary.AppendUvarint(nil, uint64(len(graphones)))
	for _, g := range graphones {
		data = binary.AppendUvarint(data, uint64(g.letter))
		data = binary.AppendUvarint(data, uint64(len(g.phones)))
		for _, phone := range g.phones {
			data = binary.AppendUvarint(data, uint64(len(phone)))
			data = append(data, phone...)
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
	r := reader{rest: data}
	m := &Model{nodes: narrow}
	if r.number(formatVersion) == 2 {
		m.nodes = wide
	}
	m.order = r.number(maxOrder)
	m.onePrimary = r.number(1) == 1
	m.indexList(&r)
	m.trie = r.rest
	if r.failed || m.order < 2 || m.trie == "" || len(m.trie)%nodeBytes != 0 {
		return nil, errors.New("the guesser is unreadable")
	}
	return m, nil
}

// indexList reads the list of graphones.
func (m *Model) indexList(r *reader) {
	list := r.rest
	m.graphones = make([]stored, r.number(m.nodes.tokens()-firstGraphone))
	for i := range m.graphones {
		g := &m.graphones[i]
		g.letter = rune(r.number(unicode.MaxRune))
		g.phonesAt = uint32(len(list) - len(r.rest))
		for range r.number(maxSpan) {
			if isPrimary(r.phone()) {
				g.primaries++
			}
		}
		r.failed = r.failed || i > 0 && g.letter < m.graphones[i-1].letter
	}
	m.list = list[:len(list)-len(r.rest)]
}

// A reader takes from the front of a string. At anything malformed it returns a
// zero value and sets failed.
type reader struct {
	rest   string
	failed bool
}

func (r *reader) number(limit int) int {
	value := uint64(0)
	for i := range min(len(r.rest), binary.MaxVarintLen32) {
		value |= uint64(r.rest[i]&0x7f) << (7 * i)
		if r.rest[i] < 0x80 && value <= uint64(limit) {
			r.rest = r.rest[i+1:]
			return int(value)
		}
	}
	r.failed = true
	return 0
}

func (r *reader) phone() string {
	size := r.number(len(r.rest))
	if size == 0 || size > len(r.rest) {
		r.failed = true
		return ""
	}
	phone := r.rest[:size]
	r.rest = r.rest[size:]
	return phone
}
