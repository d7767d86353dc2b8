package kernel

// Level is a set of instructions that the routines can run on.
type Level uint8

// The levels.
const (
	Portable Level = iota
	AVX2
	AVX512
	NEON
)

var active = bestLevel()

func (l Level) String() string {
	return [...]string{"portable", "avx2", "avx512", "neon"}[l]
}

// Levels lists the levels that this build can run on this processor. The last
// is the one in use by default.
func Levels() []Level {
	switch best := bestLevel(); best {
	case Portable:
		return []Level{Portable}
	case AVX512:
		return []Level{Portable, AVX2, AVX512}
	default:
		return []Level{Portable, best}
	}
}

// Use makes every routine run on one of Levels until restore is called. It is
// for tests and benchmarks, and must not be called while a routine is running.
func Use(level Level) (restore func()) {
	previous := active
	active = level
	return func() { active = previous }
}
