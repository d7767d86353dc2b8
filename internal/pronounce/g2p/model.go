// Package g2p guesses a word's phones from its spelling, in any alphabet.
//
// It is a joint-sequence model. A graphone is one letter with the phones it
// stands for, which may be none. Training cuts each dictionary entry into
// graphones and fits an n-gram model to them; a guess is the likeliest run of
// graphones that spells the word. Words are read from their end, because in
// many languages the ending decides the stress. Letters are those of Unicode's
// decomposed form, so accents and Hangul's jamo count as letters of their own.
// Case is left to the caller.
package g2p

// The trie is an array of 48-bit nodes in breadth-first order, siblings sorted
// by token. A node's children end where the next node's begin.

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/taualign/taualign/internal/pronounce/packed"
)

const (
	maxOrder = 8

	startToken    = 0
	endToken      = 1
	firstGraphone = 2

	costBits    = 7
	backoffBits = 6
	nodeBytes   = 6

	costsPerNat = 8 // costs are negative log probabilities, in these steps
)

// A Model guesses pronunciations. It is safe for concurrent use.
type Model struct {
	order      int
	nodes      layout
	onePrimary bool       // a word has exactly one phone that ends in 1
	graphones  []graphone // sorted by letter; token firstGraphone+i is graphones[i]
	trie       string
}

// A graphone keeps its phones in their stored form, since Japanese has over ten
// thousand and a short text needs few.
type graphone struct {
	letter    rune
	phones    string
	primaries int32 // how many of them have the primary stress
}

func newGraphone(letter rune, phones []string) graphone {
	stored := packed.AppendNumber(nil, len(phones))
	for _, phone := range phones {
		stored = packed.AppendText(stored, phone)
	}
	return graphone{letter, string(stored), primaries(phones...)}
}

// appendPhones adds the phones of a token.
func (m *Model) appendPhones(phones []string, token int) []string {
	r := packed.Cursor{Rest: m.graphones[token-firstGraphone].phones}
	for range r.AtMost(maxSpan) {
		phones = append(phones, r.Text())
	}
	return phones
}

// A layout is how many of a node's bits hold its token. Then come its cost and
// its back-off, and the rest hold its first child.
type layout uint

const (
	narrow layout = 12
	wide   layout = 14
)

func (l layout) tokens() int { return 1 << l }

type node struct{ token, cost, backoff, firstChild int }

func (l layout) appendNode(dst []byte, n node) []byte {
	bits := uint64(n.firstChild)
	bits = bits<<backoffBits | uint64(min(max(n.backoff, 0), 1<<backoffBits-1))
	bits = bits<<costBits | uint64(min(max(n.cost, 0), 1<<costBits-1))
	bits = bits<<l | uint64(n.token)
	return binary.LittleEndian.AppendUint64(dst, bits)[:len(dst)+nodeBytes]
}

func (m *Model) node(i int) node {
	b := m.trie[i*nodeBytes:][:nodeBytes]
	bits := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40
	rest := bits >> (m.nodes & 63)
	return node{
		token:      int(bits) & (1<<(m.nodes&31) - 1),
		cost:       int(rest & (1<<costBits - 1)),
		backoff:    int(rest >> costBits & (1<<backoffBits - 1)),
		firstChild: int(rest >> (costBits + backoffBits)),
	}
}

// childrenFrom returns the range of a node's children whose token is at least
// the given one. The range lies within the trie whatever the nodes hold, which
// is why Load need not read them.
func (m *Model) childrenFrom(parent, token int) (from, to int) {
	to = len(m.trie) / nodeBytes
	if parent+1 < to {
		to = min(to, m.node(parent+1).firstChild)
	}
	from = min(to, m.node(parent).firstChild)
	return from + sort.Search(to-from, func(i int) bool { return m.node(from+i).token >= token }), to
}

// tokensOf returns the range of tokens that spell a letter.
func (m *Model) tokensOf(letter rune) (from, to int) {
	first := func(letter rune) int {
		return firstGraphone + sort.Search(len(m.graphones), func(i int) bool { return m.graphones[i].letter >= letter })
	}
	return first(letter), first(letter + 1)
}

// Knows reports whether training saw a letter, or the base letter of an accented one.
func (m *Model) Knows(letter rune) bool {
	from, to := m.tokensOf([]rune(norm.NFD.String(string(letter)))[0])
	return from < to
}

func byLetter(a, b graphone) int { return cmp.Compare(a.letter, b.letter) }

// The stored form of a model is a version byte; uvarints for the order, whether
// words have one primary stress, and the number of graphones; each graphone as
// uvarints for its letter and its number of phones, and the phones, each after
// a uvarint length; and the n-gram trie.

const formatVersion = 2

var layouts = []layout{1: narrow, 2: wide} // by version

// Encode returns the form that [Load] reads.
func (m *Model) Encode() string {
	head := []byte{byte(slices.Index(layouts, m.nodes)), byte(m.order), 0}
	if m.onePrimary {
		head[2] = 1
	}
	head = packed.AppendNumber(head, len(m.graphones))
	for _, g := range m.graphones {
		head = append(packed.AppendNumber(head, int(g.letter)), g.phones...)
	}
	return string(head) + m.trie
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
	m.graphones = make([]graphone, r.AtMost(max(0, m.nodes.tokens()-firstGraphone)))
	for i := range m.graphones {
		g := graphone{letter: rune(r.AtMost(unicode.MaxRune)), phones: r.Rest}
		for range r.AtMost(maxSpan) {
			phone := r.Text()
			r.Failed = r.Failed || phone == ""
			g.primaries += primaries(phone)
		}
		m.graphones[i] = graphone{g.letter, g.phones[:len(g.phones)-len(r.Rest)], g.primaries}
	}
	m.trie = r.Rest
	if r.Failed || !slices.IsSortedFunc(m.graphones, byLetter) || m.nodes == 0 || m.order < 2 || m.trie == "" || len(m.trie)%nodeBytes != 0 {
		return nil, errors.New("the guesser is unreadable")
	}
	return m, nil
}
