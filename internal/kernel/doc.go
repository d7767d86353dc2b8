// Package kernel holds the routines in which decoding, training and alignment
// spend their time: matrix products, vector operations and a batched FFT.
//
// Each has a portable Go version, and versions for AVX2, AVX-512 and NEON that
// the program in ./generate writes from one description. The three do the same
// operations in the same order, so on finite input they give the same bits. The
// portable version does not always fuse multiplications with additions, and may
// differ from them by rounding. The build tag purego leaves the assembly out.
//
// A Layer multiplies integers where they beat floats: of 8 bits with AVX2, AVX-512 VNNI
// or ARM's dot product, and of 16 bits on any x86 where those are too coarse.
//
// Nothing here allocates, except NewFFT, NewLayer and a growing Scratch. A slice
// that is too short is the caller's bug, and panics before anything is written.
package kernel

//go:generate go run -C generate .
