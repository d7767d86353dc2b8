// Package acoustic is the network that turns frames into scores, and its
// training.
//
// It is a stack of residual convolutions at two rates: one layer at the frame
// rate, several at a quarter of it for context, and more at the frame rate for
// timing. The last layer's activations, the hidden rows, have two readers. One
// scores each unit's states in every frame. The other is a vector for each
// pair of units, whose product with a hidden row scores "the boundary between
// these two is here"; it is computed only where a search asks.
//
// Matrices are row-major float32 with a row for each frame.
package acoustic
