//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// VNNI multiplies unsigned bytes by signed ones.
var hasByteProduct = cpu.X86.HasAVX512VNNI

const lowestByte = 0

func bestLevel() Level {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return Portable
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW:
		return AVX512
	default:
		return AVX2
	}
}
