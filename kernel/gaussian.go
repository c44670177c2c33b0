package kernel

import (
	"math"

	"github.com/ascfast/ascfast/parallel"
)

// Gaussian returns the row-major matrix of exp(-|aᵢ - aⱼ|² / 2σ²) between all
// points, with a zero diagonal. It is exactly symmetric, and in float64 so
// that a narrow width keeps the links of remote points.
func Gaussian(pool *parallel.Pool, level SIMD, points Points, sigma float64) ([]float64, error) {
	n := points.Len()
	w := make([]float64, n*n)
	ids := Sequence(n)
	scale := max(-0.5/(sigma*sigma), -math.MaxFloat64)
	err := pool.Blocks(n, Lanes, func(_, lo, hi int) {
		NewPanels(level, points, ids[lo:hi]).Distances(0, Lanes, points, ids[:hi], func(_ int, block []float32) {
			for j := range hi {
				for i := max(lo, j+1); i < hi; i++ {
					affinity := math.Exp(scale * float64(block[j*Lanes+i-lo]))
					w[i*n+j], w[j*n+i] = affinity, affinity
				}
			}
		})
	})
	return w, err
}
