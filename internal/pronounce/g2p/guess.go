package g2p

// A beam search, one letter a step. It costs letters × beam × the graphones of
// a letter.

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	beamWidth     = 20
	beamCost      = 9 * costsPerNat
	stressPenalty = 12 * costsPerNat // for each primary stress too many or too few

	maxGuesses = 3
	closeRatio = 0.25 // how likely, against the best, a further guess must be
)

// A path is a run of graphones for the letters read so far.
type path struct {
	previous  int32 // in the step before
	token     int32
	cost      int32
	primaries int32
}

// history holds the trie nodes of a path's last one, two, ... tokens, and then zeros.
type history [maxOrder]int32

// Guess returns the likeliest pronunciation of a word, and up to two more if
// they are nearly as likely and differ in more than stress. It returns nil if
// the word has a letter or digit that training did not, or over 100 letters.
// Other unknown characters, accents among them, are passed over.
func (m *Model) Guess(word string) [][]string {
	letters, ok := m.knownLetters(word)
	if !ok {
		return nil
	}
	steps := [][]path{{{token: startToken}}}
	var buffers [2][2 * beamWidth]history
	histories := append(buffers[0][:0], m.advance(&history{}, startToken))
	next := buffers[1][:0]
	room := workspaces.Get().(*workspace)
	defer workspaces.Put(room)
	for i := len(letters); i >= 0; i-- {
		from, to := endToken, endToken+1
		if i > 0 {
			from, to = m.tokensOf(letters[i-1])
		}
		paths := m.extend(steps[len(steps)-1], histories, from, to, room)
		next = next[:0]
		for _, p := range paths {
			next = append(next, m.advance(&histories[p.previous], int(p.token)))
		}
		steps = append(steps, paths)
		histories, next = next, histories
	}
	return m.choose(steps)
}

func (m *Model) knownLetters(word string) (letters []rune, ok bool) {
	for _, letter := range norm.NFD.String(word) {
		if from, to := m.tokensOf(letter); from < to {
			letters = append(letters, letter)
		} else if unicode.IsLetter(letter) || unicode.IsNumber(letter) {
			return nil, false
		}
	}
	return letters, len(letters) > 0 && len(letters) <= maxLetters
}

func (m *Model) advance(h *history, token int) (next history) {
	parent := 0
	for n := range m.order - 1 {
		child, end := m.childrenFrom(parent, token)
		if child == end || m.node(child).token != token {
			break
		}
		next[n] = int32(child)
		parent = int(h[n])
		if parent == 0 {
			break
		}
	}
	return next
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

type workspace struct {
	costs   []int32
	paths   []path
	ranking []uint64 // a path's cost above its index: plain numbers sort fastest
}

// extend returns the best continuations of paths by the tokens from..to.
func (m *Model) extend(paths []path, histories []history, from, to int, room *workspace) []path {
	// Whether the stress has been placed is settled only at the word's end, so
	// paths compete with those that agree with them on it.
	best := [2]int32{math.MaxInt32 / 2, math.MaxInt32 / 2}
	room.costs = slices.Grow(room.costs[:0], to-from)[:to-from]
	room.paths = room.paths[:0]
	for k, p := range paths {
		m.score(room.costs, &histories[k], from)
		for i, cost := range room.costs {
			q := path{previous: int32(k), token: int32(from + i), cost: p.cost + cost, primaries: p.primaries}
			if q.cost > best[q.primaries]+beamCost && q.cost > best[1]+beamCost {
				continue
			}
			m.countStress(&q)
			best[q.primaries] = min(best[q.primaries], q.cost)
			room.paths = append(room.paths, q)
		}
	}
	room.ranking = room.ranking[:0]
	for i, p := range room.paths {
		if p.cost <= best[p.primaries]+beamCost {
			room.ranking = append(room.ranking, uint64(p.cost)<<32|uint64(i))
		}
	}
	slices.Sort(room.ranking)
	kept := make([]path, 0, min(len(room.ranking), 2*beamWidth))
	var taken [2]int
	for _, rank := range room.ranking {
		p := room.paths[uint32(rank)]
		if taken[p.primaries]++; taken[p.primaries] <= beamWidth {
			kept = append(kept, p)
		}
	}
	return kept
}

func (m *Model) countStress(p *path) {
	switch {
	case !m.onePrimary:
	case p.token == endToken:
		p.cost += (1 - p.primaries) * stressPenalty
		p.primaries = 1
	default:
		count := p.primaries + int32(m.graphones[p.token-firstGraphone].primaries)
		p.cost += max(count-1, 0) * stressPenalty
		p.primaries = min(count, 1)
	}
}

// score fills costs with those of the tokens from firstToken on, after h.
func (m *Model) score(costs []int32, h *history, firstToken int) {
	for i := range costs {
		costs[i] = 1 << costBits
	}
	// Costs are kept net of the back-offs so far, which are added to all at the end.
	backoff := int32(0)
	for n, parent := 0, 0; n == 0 || parent != 0; n, parent = n+1, int(h[n]) {
		backoff += int32(m.node(parent).backoff)
		for child, end := m.childrenFrom(parent, firstToken); child < end; child++ {
			found := m.node(child)
			i := found.token - firstToken
			if i < 0 || i >= len(costs) {
				break
			}
			costs[i] = int32(found.cost) - backoff
		}
	}
	for i := range costs {
		costs[i] += backoff
	}
}

// choose pools the finished paths that sound alike, and returns the likeliest.
func (m *Model) choose(steps [][]path) [][]string {
	type guess struct {
		phones []string
		chance float64
	}
	var guesses []guess
	var phones []string
	finished := steps[len(steps)-1]
	for _, last := range finished {
		phones = phones[:0]
		for i, p := len(steps)-2, last; i > 0; i-- {
			p = steps[i][p.previous]
			phones = m.appendPhones(phones, int(p.token))
		}
		if len(phones) == 0 {
			continue
		}
		at := slices.IndexFunc(guesses, func(g guess) bool { return slices.EqualFunc(g.phones, phones, m.soundAlike) })
		if at < 0 {
			at = len(guesses)
			guesses = append(guesses, guess{phones: slices.Clone(phones)})
		}
		guesses[at].chance += math.Exp(float64(finished[0].cost-last.cost) / costsPerNat)
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.chance, a.chance) })
	var chosen [][]string
	for _, g := range guesses {
		if len(chosen) < maxGuesses && g.chance >= closeRatio*guesses[0].chance {
			chosen = append(chosen, g.phones)
		}
	}
	return chosen
}

func (m *Model) soundAlike(a, b string) bool {
	return a == b || m.onePrimary && unstressed(a) == unstressed(b)
}
