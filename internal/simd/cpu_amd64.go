//go:build !noasm

package simd

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../kernels_amd64.s

// native is the level of this architecture's assembly.
const native = AVX2

func hasNative() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 }
