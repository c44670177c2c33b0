package kernel

import "github.com/ascfast/ascfast/internal/simd"

// SIMD is the instruction set that the kernels run on. Its zero value runs their Go twins.
type SIMD = simd.Level

// BestSIMD returns the widest instruction set that this processor and build have.
func BestSIMD() SIMD { return simd.Best() }

// Sequence returns 0, 1, …, n-1.
func Sequence(n int) []int32 {
	ids := make([]int32, n)
	for i := range ids {
		ids[i] = int32(i)
	}
	return ids
}
