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

// GaussianWeights sets dst to exp(-d²/2σ²) of ascending squared distances,
// scaled to sum to 1. However narrow the width, the nearest keeps its weight.
func GaussianWeights(level SIMD, dst, squaredDistance []float32, sigma float64) {
	for j := range dst {
		dst[j] = squaredDistance[j] - squaredDistance[0]
	}
	level.Exp(dst, float32(max(-0.5/(sigma*sigma), -math.MaxFloat32)))
	var sum float32
	for _, weight := range dst {
		sum += weight
	}
	for j := range dst {
		dst[j] /= sum
	}
}

// Normalize turns the symmetric n × n matrix W into D^-1/2 W D^-1/2, where D
// holds its row sums. It returns the number of rows that sum to nothing, which stay zero.
func Normalize(pool *parallel.Pool, w []float64, n int) (isolated int, err error) {
	gain := make([]float64, n)
	err = pool.Blocks(n, Lanes, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			var degree float64
			for _, x := range w[i*n : (i+1)*n] {
				degree += x
			}
			// Past this the product of two gains would overflow.
			if degree > 1e-300 {
				gain[i] = 1 / math.Sqrt(degree)
			}
		}
	})
	for _, g := range gain {
		if g == 0 {
			isolated++
		}
	}
	if err != nil {
		return 0, err
	}
	return isolated, pool.Blocks(n, Lanes, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := w[i*n:][:n]
			for j, g := range gain {
				// Entries too small to matter would breed subnormals, which are slow.
				if row[j] *= gain[i] * g; row[j] < 1e-100 {
					row[j] = 0
				}
			}
		}
	})
}
