// Package learn fits the weights w of a structured predictor, argmax w·Φ(y),
// and certifies the result with PAC-Bayes bounds.
//
// A problem is a list of [Example] values, each of which can predict, give the
// features Φ of a prediction, and give its loss. Some methods also need
// [Adjustable] or [Labelled]; [Method.Check] says which. A prediction may hold
// more than the loss looks at, such as a hidden variable, and may be a
// fractional corner of a relaxation.
//
// [Train] measures how much each feature and the loss typically differ between
// answers, and works in those units, so neither needs scaling. Only the
// direction of the weights it returns is meaningful: they are given the length
// of the start, so that differences in score stay about as large as they were,
// but they are not log-probabilities. Given a [Posterior], it does not rescale.
//
// [Certify] bounds the loss of a randomised predictor on unseen data.
// [TrainClassifier] is the binary case, under the L2, L1 and L0 priors.
//
// Examples are called from one goroutine, and results depend only on the
// arguments and the seed. Nothing is printed.
package learn
