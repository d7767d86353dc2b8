// Package timitexperiment repeats the papers' experiment on TIMIT. For each recipe and
// each round of a [Design] it trains one network, lets every learner find
// weights on speech that the network has not heard, and aligns the test
// speakers with each. [Result] lays the figures beside the published ones.
package timitexperiment
