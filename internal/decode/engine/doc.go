// Package engine is the aligner behind package model: it streams audio, and runs
// the two passes over a compiled script. tuning.go has all its settings, and package
// result makes tiers of what it places.
//
// Audio streams through the front end and the network in chunks. A
// decoder takes the resulting frames a block at a time, runs both passes of
// package alignment, and keeps the part that later audio cannot change. So
// memory grows only with the text.
package engine
