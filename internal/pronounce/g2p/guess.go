package g2p

// A beam search, one letter a step. It costs letters × beam × the graphones of
// a letter.

import (
	"cmp"
	"math"
	"slices"
	"strings"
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
	previous        *path // nil before the first letter
	history         *history
	token           int
	cost, primaries int32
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
	paths := []path{{history: m.advance(&history{}, startToken)}}
	for _, letter := range slices.Backward(letters) {
		from, to := m.tokensOf(letter)
		paths = m.extend(paths, from, to)
	}
	return m.choose(m.extend(paths, endToken, endToken+1))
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

func (m *Model) advance(h *history, token int) *history {
	var next history
	for n, parent := 0, 0; n < m.order-1 && (n == 0 || parent != 0); n, parent = n+1, int(h[n]) {
		child, end := m.childrenFrom(parent, token)
		if child == end || m.node(child).token != token {
			break
		}
		next[n] = int32(child)
	}
	return &next
}

// extend returns the best continuations of paths by the tokens from..to.
func (m *Model) extend(paths []path, from, to int) []path {
	// Whether the stress has been placed is settled only at the word's end, so
	// paths compete with those that agree with them on it.
	best := [2]int32{math.MaxInt32 / 2, math.MaxInt32 / 2}
	costs, longer := make([]int32, to-from), make([]path, 0, 4*beamWidth)
	for k, p := range paths {
		m.score(costs, p.history, from)
		for i, cost := range costs {
			if cost += p.cost; cost <= max(best[p.primaries], best[1])+beamCost {
				q := path{previous: &paths[k], token: from + i, cost: cost, primaries: p.primaries}
				m.countStress(&q)
				best[q.primaries] = min(best[q.primaries], q.cost)
				longer = append(longer, q)
			}
		}
	}
	longer = slices.DeleteFunc(longer, func(p path) bool { return p.cost > best[p.primaries]+beamCost })
	slices.SortStableFunc(longer, func(a, b path) int { return cmp.Compare(a.cost, b.cost) })
	kept, taken := longer[:0], [2]int{}
	for _, p := range longer {
		if taken[p.primaries]++; taken[p.primaries] <= beamWidth {
			p.history = m.advance(p.previous.history, p.token)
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
		count := p.primaries + m.graphones[p.token-firstGraphone].primaries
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
func (m *Model) choose(finished []path) [][]string {
	var guesses [][]string
	chances := map[string]float64{}
	for _, last := range finished {
		var phones []string
		for p := last.previous; p.previous != nil; p = p.previous {
			phones = m.appendPhones(phones, p.token)
		}
		if phones != nil && chances[m.sound(phones)] == 0 {
			guesses = append(guesses, phones)
		}
		chances[m.sound(phones)] += math.Exp(float64(finished[0].cost-last.cost) / costsPerNat)
	}
	slices.SortStableFunc(guesses, func(a, b []string) int { return cmp.Compare(chances[m.sound(b)], chances[m.sound(a)]) })
	guesses = guesses[:min(len(guesses), maxGuesses)]
	return slices.DeleteFunc(guesses, func(phones []string) bool { return chances[m.sound(phones)] < closeRatio*chances[m.sound(guesses[0])] })
}

// sound is what pronunciations share if they differ in stress alone.
func (m *Model) sound(phones []string) string {
	if m.onePrimary {
		return unstressed(phones)
	}
	return strings.Join(phones, " ")
}
