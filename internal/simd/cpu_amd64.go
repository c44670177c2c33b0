//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

// native is the level of this architecture's assembly.
const native = AVX2

func hasNative() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 }
