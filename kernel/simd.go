package kernel

import (
	"fmt"
	"math"
	"strings"

	"github.com/ascfast/ascfast/internal/simd"
)

// SIMD is the instruction set that the kernels run on. Its zero value runs their Go twins.
type SIMD = simd.Level

// BestSIMD returns the widest instruction set that this processor and build have.
func BestSIMD() SIMD { return simd.Best() }

// ParseSIMD returns the level of the given name, or for "" and "auto" the best.
// It refuses a level that this processor or build lacks.
func ParseSIMD(name string) (SIMD, error) {
	if name == "" || name == "auto" {
		return BestSIMD(), nil
	}
	for _, level := range simd.Available() {
		if level.String() == name {
			return level, nil
		}
	}
	return simd.None, fmt.Errorf("this processor and build have no SIMD level %q; use one of %s", name, strings.Join(SIMDNames(), ", "))
}

// SIMDNames lists what [ParseSIMD] takes on this processor and build, "auto" first.
func SIMDNames() []string {
	names := []string{"auto"}
	for _, level := range simd.Available() {
		names = append(names, level.String())
	}
	return names
}

// Sqrt returns the square root of x, in one instruction.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Sequence returns 0, 1, …, n-1.
func Sequence(n int) []int32 {
	ids := make([]int32, n)
	for i := range ids {
		ids[i] = int32(i)
	}
	return ids
}
