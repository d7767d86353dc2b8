//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Every arm64 processor that Go runs on has NEON.
func bestLevel() Level { return NEON }

var hasByteProduct = cpu.ARM64.HasASIMDDP

const lowestByte = -128
