//go:build purego || !(amd64 || arm64)

package kernel

func bestLevel() Level { return Portable }

const hasByteProduct, lowestByte = false, -128
