// Package judge is the one place that decides how far an alignment can be trusted.
//
// A [Meter] takes the evidence on each phone from the frames' scores and the phone's
// times alone, so it is the same whether the times were found or given. A [Judge] pools
// that over words and over neighbours at several scales, and a small network turns it into a
// [Verdict]. Every warning about the match is a threshold on those probabilities.
//
// The evidence is in nats a frame, shares of chance and calibrated odds, which mean about
// the same under any acoustic network. So a model that has no judge can borrow another's.
// Package recipe fits one, on speech in whose text it has planted faults.
package judge
