package simd

import "math"

// SquaredNorms sets dst[i] to the squared length of row i of points.
func (l Level) SquaredNorms(dst, points []float32, dim int) {
	require(dim > 0 && len(points)%dim == 0 && len(dst) >= len(points)/dim)
	tables[l].squaredNorms(lend(dst[:len(points)/dim]), lend(points), dim)
}

// SquaredDistance returns |a - b|². It sums in another order than
// [Level.Nearest], so their last bits may differ.
func (l Level) SquaredDistance(a, b []float32) float32 {
	require(len(a) == len(b))
	return tables[l].squaredDistance(lend(a), lend(b))
}

// AddScaled adds weight*src[i] to dst[i].
func (l Level) AddScaled(dst, src []float32, weight float32) {
	require(len(dst) == len(src))
	tables[l].addScaled(lend(dst), lend(src), weight)
}

// Exp sets x[i] to exp(scale*x[i]), for scale*x[i] ≤ 0. Results near or below
// the smallest normal float32 become 0, because subnormals are slow to use.
func (l Level) Exp(x []float32, scale float32) {
	tables[l].exp(lend(x), scale)
}

// FirstAbove returns the position of the first value above floor, or len(values).
func (l Level) FirstAbove(values []float32, floor float32) (at int) {
	at = tables[l].firstAbove(lend(values), floor)
	for at < len(values) && !(values[at] > floor) {
		at++
	}
	return at
}

func skipEights(values []float32, floor float32) (at int) {
	for ; at+8 <= len(values); at += 8 {
		s := (*[8]float32)(values[at : at+8])
		if s[0] > floor || s[1] > floor || s[2] > floor || s[3] > floor ||
			s[4] > floor || s[5] > floor || s[6] > floor || s[7] > floor {
			break
		}
	}
	return at
}

func squaredNormsGo(dst, points []float32, dim int) {
	for i := range dst {
		row := points[i*dim:][:dim]
		var s0, s1, s2, s3 float32
		for ; len(row) >= 4; row = row[4:] {
			s0 += square(row[0])
			s1 += square(row[1])
			s2 += square(row[2])
			s3 += square(row[3])
		}
		for _, x := range row {
			s0 += square(x)
		}
		dst[i] = (s0 + s1) + (s2 + s3)
	}
}

func squaredDistanceGo(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += square(a[0] - b[0])
		s1 += square(a[1] - b[1])
		s2 += square(a[2] - b[2])
		s3 += square(a[3] - b[3])
	}
	for i, x := range a {
		s0 += square(x - b[i])
	}
	return (s0 + s1) + (s2 + s3)
}

func addScaledGo(dst, src []float32, weight float32) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] += weight * x
	}
}

// expFloor is the least power that Exp does not flush to zero.
const expFloor = -87

func expGo(x []float32, scale float32) {
	for i := range x {
		power := scale * x[i]
		x[i] = 0
		if power >= expFloor {
			x[i] = exp32(float64(power))
		}
	}
}

// exp32 splits a power in [expFloor, 0] into n ln 2 + r, and scales Taylor's
// series in r by 2ⁿ. It is several times as fast as math.Exp.
func exp32(power float64) float32 {
	const shift = 3 << 51 // adding it rounds to a whole number, left in the low bits
	n := power*math.Log2E + shift
	r := power - (n-shift)*math.Ln2
	rr := r * r
	series := 1 + r + rr*(1.0/2+r*(1.0/6)+rr*(1.0/24+r*(1.0/120)+rr*(1.0/720+r*(1.0/5040))))
	return float32(math.Float64frombits(math.Float64bits(series) + math.Float64bits(n)<<52))
}
