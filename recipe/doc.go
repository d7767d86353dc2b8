// Package recipe trains aligners.
//
// [Train] takes utterances with boundaries, with text alone, or both. It labels
// those that have only text, trains the network while holding some labelled
// speakers out, learns the weights and the calibration on those speakers, and
// then lets the network learn from them too. The same utterances and settings
// give the same model, whatever the number of cores.
//
// [Settings] also choose the original aligner's recipe, relearn the weights
// alone, or ask for a PAC-Bayes certificate. [Compare] tries several learners
// on one network.
package recipe
