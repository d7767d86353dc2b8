package alignment

// token is the head of a path: its score, in fixed point, above the number of the record of the
// phone that it last entered. So the better of two is their max, which needs no branch, and
// there is no table of back pointers. A cost is a token with no record.
type token int64

const (
	recordBits = 26
	scoreUnits = 1 << 10 // in a score of 1

	// These are far enough apart that no sum in a step overflows.
	worstGain token = -1 << 54
	lowest    token = -1 << 59 // of the paths that count
	forbidden token = 1 << 60  // as a cost
	dead      token = -1 << 61
)

// fixed converts a cost.
func fixed(cost float32) token {
	if cost >= forbidden.score() {
		return forbidden
	}
	return gain(cost)
}

// gain converts a score, which may be minus infinity.
func gain(score float32) token {
	return max(token(score*scoreUnits), worstGain>>recordBits) << recordBits
}

func (t token) score() float32 { return float32(t>>recordBits) / scoreUnits }

// record is 0 for a path that has not begun.
func (t token) record() int32 { return int32(t & (1<<recordBits - 1)) }

func (t token) withRecord(record int32) token { return t>>recordBits<<recordBits | token(record) }
