package simd

import "math"

// Limit bounds standardized values, so that squared distances stay finite.
const Limit = 1e15

// Standardize32 sets
//
//	dst[i] = float32(clamp((float64(src[i]) - centre[i%p]) * gain[i%p], ±Limit))
//
// where p, the length of centre and of gain, is a multiple of Lanes. It reports
// whether all of src is finite; if not, dst holds nothing of use.
func (l Level) Standardize32(dst, src []float32, centre, gain []float64) bool {
	return standardize(tables[l].standardize32, dst, src, centre, gain)
}

// Standardize64 is [Level.Standardize32] for float64 input.
func (l Level) Standardize64(dst []float32, src, centre, gain []float64) bool {
	return standardize(tables[l].standardize64, dst, src, centre, gain)
}

// standardize leaves the values after the last whole vector to the twin, which
// gives the same bits. They are too few to pass the centre's end.
func standardize[T Float](vectors func([]float32, []T, []float64, []float64) bool, dst []float32, src []T, centre, gain []float64) bool {
	require(len(dst) >= len(src) && len(centre) > 0 && len(centre)%Lanes == 0 && len(gain) == len(centre))
	whole := len(src) - len(src)%Lanes
	phase := whole % len(centre)
	return (whole == 0 || vectors(lend(dst), lend(src[:whole]), lend(centre), lend(gain))) &&
		standardizeGo(dst[whole:], src[whole:], centre[phase:], gain[phase:])
}

func standardizeGo[T Float](dst []float32, src []T, centre, gain []float64) bool {
	for len(src) > 0 {
		n := min(len(src), len(centre))
		out, centre, gain := dst[:n], centre[:n], gain[:n]
		for i, x := range src[:n] {
			y := (float64(x) - centre[i]) * gain[i]
			if !(math.Abs(y) <= Limit) {
				if x-x != 0 {
					return false
				}
				y = clampOutlier(y)
			}
			out[i] = float32(y)
		}
		dst, src = dst[n:], src[n:]
	}
	return true
}

// clampOutlier sends NaN, an overflowed difference times a zero gain, to Limit,
// as the vector minimum does.
func clampOutlier(y float64) float64 {
	if y < 0 {
		return -Limit
	}
	return Limit
}
