//go:build !noasm

package simd

// native is the level of this architecture's assembly.
const native = NEON

// Every arm64 processor that Go supports has NEON.
func hasNative() bool { return true }
