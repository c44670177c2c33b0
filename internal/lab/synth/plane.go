package synth

import (
	"math"
	"math/rand/v2"
)

// Moons returns n points on two interlocking half circles.
func Moons(n int, seed uint64) *Data {
	return curves(n, 2, seed, 0.06, func(class int, t float64) (x, y float64) {
		y, x = math.Sincos(math.Pi * t)
		if class == 1 {
			return 1 - x, 0.5 - y
		}
		return x, y
	})
}

// Rings returns n points on k concentric circles, one unit apart.
func Rings(n, k int, seed uint64) *Data {
	return curves(n, k, seed, 0.08, func(class int, t float64) (x, y float64) {
		return polar(float64(class+1), 2*math.Pi*t)
	})
}

// Spirals returns n points on k interleaved spiral arms, one unit apart.
func Spirals(n, k int, seed uint64) *Data {
	const inner, outer = 0.3, 1.8 // turns from the centre
	return curves(n, k, seed, 0.07, func(class int, t float64) (x, y float64) {
		// The root spreads the points evenly along the arm.
		turns := math.Sqrt(inner*inner + t*(outer*outer-inner*inner))
		return polar(float64(k)*turns, 2*math.Pi*(turns+float64(class)/float64(k)))
	})
}

// curves scatters points with Gaussian noise about one curve for each class, t in [0, 1).
func curves(n, k int, seed uint64, noise float64, curve func(class int, t float64) (x, y float64)) *Data {
	data := newData(n, 2, k, seed)
	data.draw = func(dst []float32, class int, rng *rand.Rand) {
		x, y := curve(class, rng.Float64())
		dst[0] = float32(x + noise*rng.NormFloat64())
		dst[1] = float32(y + noise*rng.NormFloat64())
	}
	return data
}

func polar(radius, angle float64) (x, y float64) {
	sin, cos := math.Sincos(angle)
	return radius * cos, radius * sin
}
