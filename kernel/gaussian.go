package kernel

import "math"

// Rows sets dst[i*p.Len()+j] to the squared distance from point i to packed
// point j. Between two points it has the same bits whichever of them is packed.
func (p Panels) Rows(dst []float32, points Points) {
	var block [Lanes * Lanes]float32
	var ids [Lanes]int32
	width := p.Len()
	for lo := 0; lo < points.Len(); lo += Lanes {
		count := min(Lanes, points.Len()-lo)
		for i := range count {
			ids[i] = int32(lo + i)
		}
		for first := 0; first < width; first += Lanes {
			p.level.Distances(block[:], p.panel(first), points.Values, p.dim, ids[:count])
			for i := range count {
				row := *(*[Lanes]float32)(block[i*Lanes:])
				*(*[Lanes]float32)(dst[(lo+i)*width+first:]) = row
			}
		}
	}
}

// GaussianScale returns -1/2σ², kept finite.
func GaussianScale(sigma float64) float32 { return float32(max(-0.5/(sigma*sigma), -math.MaxFloat32)) }

// Gaussian turns squared distances into exp(-d²/2σ²). What float32 cannot hold becomes 0.
func Gaussian(level SIMD, squaredDistance []float32, sigma float64) {
	level.Exp(squaredDistance, GaussianScale(sigma))
}

// GaussianWeights sets dst to exp(-d²/2σ²) of ascending squared distances,
// scaled to sum to 1. However narrow the width, the nearest keeps its weight.
func GaussianWeights(level SIMD, dst, squaredDistance []float32, sigma float64) {
	for j := range dst {
		dst[j] = squaredDistance[j] - squaredDistance[0]
	}
	Gaussian(level, dst, sigma)
	var sum float32
	for _, weight := range dst {
		sum += weight
	}
	for j := range dst {
		dst[j] /= sum
	}
}
