package learn

import "math"

// McAllesterBound returns r + √(r·c) + c, with c = 2(kl + ln((n+1)/δ))/n, or 1 if that is less.
//
// For a loss in [0, 1] and a prior fixed before n independent examples are
// drawn, with probability 1−δ it is above the true risk of every posterior at
// once, where r is that posterior's risk on the sample.
func McAllesterBound(risk, kl float64, n int, delta float64) float64 {
	c := 2 * (kl + math.Log(float64(n+1)/delta)) / float64(n)
	return min(risk+math.Sqrt(risk*c)+c, 1)
}

// CatoniBound returns (1 − exp(−x))/(1 − exp(−λ)), with x = λ·r + (kl + ln(1/δ))/n,
// or 1 if that is less. It holds as McAllesterBound does, for one λ > 0 that is
// also fixed before the sample is drawn.
//
// Hazan, Maji, Keshet and Jaakkola print x in place of 1 − exp(−x). That is
// valid under the same conditions, and never smaller.
func CatoniBound(risk, kl float64, n int, delta, lambda float64) float64 {
	x := lambda*risk + (kl-math.Log(delta))/float64(n)
	return min(math.Expm1(-x)/math.Expm1(-lambda), 1)
}

// meanLimit returns what the expectation of the mean of n independent numbers
// in [0, 1] stays under with probability 1−δ. This is Hoeffding's inequality in
// its relative-entropy form, which does not need them to be identically distributed.
func meanLimit(mean float64, n int, delta float64) float64 {
	term := func(a, b float64) float64 {
		if a <= 0 {
			return 0
		}
		return a * math.Log(a/b)
	}
	return bisect(mean, 1, func(limit float64) bool {
		return term(mean, limit)+term(1-mean, 1-limit) > -math.Log(delta)/float64(n)
	})
}
