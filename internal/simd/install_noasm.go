//go:build !(amd64 || arm64) || noasm

package simd

func installers() (none [levels]func(*kernels)) { return none }
