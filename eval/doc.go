// Package eval scores alignments, from any aligner, against reference labels.
//
// The measure is τ-accuracy: the share of the reference's boundaries that the
// hypothesis puts within a tolerance τ. Errors are in milliseconds, hypothesis
// minus reference, so a positive error is late. Shares are per cent.
//
// [Pair] reads two files or two folder trees into cases, and [Score] takes those or
// any others. [Pool] joins the folds of a cross-validation, [Compare] gives a paired
// interval for the difference between two systems, and [Tabulate] puts several in one table.
//
// A case whose hypothesis is missing or failed counts as a miss at every
// boundary. Where the two sides have different labels they are matched by edit
// distance; boundaries left without a counterpart are reported, and the
// accuracy is given both without them and with them as misses.
//
// Confidence intervals are 95 % and resample speakers. The same cases and seed
// give the same report.
package eval
