package features

const (
	// Rate is the sample rate of all input, in Hz.
	Rate = 16000
	// Hop is the aligner's frame step in samples: 5 ms.
	Hop = 80
)

// Count returns how many frames cover the given number of samples.
func Count(samples, hop int) int { return (samples + hop - 1) / hop }

// Seconds returns the time at which a frame starts. The frame may be fractional.
func Seconds(frame float64, hop int) float64 { return frame * float64(hop) / Rate }

// Frame is the inverse of Seconds.
func Frame(seconds float64, hop int) float64 { return seconds * Rate / float64(hop) }

// centre returns the first sample of the second half of a frame's windows.
func centre(frame, hop int) int { return frame*hop + hop/2 }
