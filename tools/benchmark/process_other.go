//go:build !linux

package main

import (
	"math"
	"os"
)

// confine leaves it to GOMAXPROCS here.
func confine(int) error { return nil }

func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }
