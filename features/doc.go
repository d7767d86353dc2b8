// Package features turns 16 kHz speech into frames: mel-band powers, MFCCs and
// spectral change. It is the only place where frames and times are converted.
//
// Frame t stands for samples t*hop up to (t+1)*hop, and its windows are centred
// on the middle of that span. Boundary s, the start of frame s, therefore lies
// at sample s*hop. A run of frames is one flat slice, a row for each frame.
//
// Before the network sees the powers they are floored, and their logarithms
// have a local mean removed, so that neither level nor channel matters.
package features
