// Package engine is the aligner behind package model, with the parts that
// package recipe needs to train it.
//
// A transcript compiles to a script, which is a graph of phones and what to
// call them. Audio streams through the front end and the network in chunks. A
// decoder takes the resulting frames a block at a time, runs both passes of
// package alignment, and keeps the part that later audio cannot change. So
// memory grows only with the text.
package engine
