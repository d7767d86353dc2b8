// Package hmm labels speech from its text alone, with a context-dependent
// GMM-HMM that it trains on that same speech from a flat start.
//
// Training takes a seeded subset of bounded size: monophones from an even
// segmentation, then tree-clustered cross-word triphones. Labelling streams the
// whole corpus: a beam search picks pronunciations and pauses, forward-backward
// gives each boundary its posterior median, and rules that follow labellers'
// conventions move the boundaries that likelihood alone misplaces. Training
// uses the same rules, which keeps its boundaries from drifting.
//
// The forward-backward is not alignment.Chain's, which cuts a phone into equal
// thirds. These states are trained with free edges, and summing over those puts
// 0.5 to 0.9 % more boundaries within 20 ms, on EmoDB and on TIMIT's sample.
//
// Inside the package, time is counted in frames of features.Hop samples (5 ms).
// The search and training look at every second frame, called a step.
package hmm
