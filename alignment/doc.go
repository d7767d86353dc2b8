// Package alignment turns a graph of phones and frame scores into start times.
//
// It works in two passes. A [Search] goes frame by frame through a [Graph], to
// choose pronunciations and pauses and to step over what text and audio do not
// share. A [Chain] then takes the chosen phones, with a window of candidate
// frames for each boundary, and is solved exactly: the score of start times s
// is w·Φ(s), [Chain.Best] maximises it, and [Chain.Posteriors] gives each
// boundary's distribution. [NewExample] offers a chain to package learn.
//
// Times and lengths are in frames. Boundary i is the start of phone i, at the
// start of a frame; a chain of n phones has n+1 boundaries, the last being the
// end of the last phone. Scores are natural logarithms, and higher is better.
package alignment
