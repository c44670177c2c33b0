package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestStandardize(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		checkStandardize(t, rng, level.Standardize32, math.MaxFloat32)
		checkStandardize(t, rng, level.Standardize64, math.MaxFloat64)
	})
}

func checkStandardize[T float32 | float64](t *testing.T, rng *rand.Rand, standardize func([]float32, []T, []float64, []float64) bool, huge T) {
	for _, period := range []int{Lanes, 3 * Lanes} {
		for _, n := range awkward {
			src, centre, gain := normal[T](t, rng, n), normal[float64](t, rng, period), normal[float64](t, rng, period)
			src[rng.IntN(n)], src[rng.IntN(n)] = huge, -huge
			got, want := constant(t, n, infinity), make([]float32, n)
			for i, x := range src {
				want[i] = float32(max(-Limit, min(Limit, (float64(x)-centre[i%period])*gain[i%period])))
			}
			if !standardize(got, src, centre, gain) {
				t.Fatalf("%d finite values were refused", n)
			}
			checkEqual(t, got, want)
			for i, old := range src {
				src[i] = T([]float32{notANumber, infinity, -infinity}[rng.IntN(3)])
				if standardize(got, src, centre, gain) {
					t.Fatalf("%v passed as value %d of %d", src[i], i, n)
				}
				src[i] = old
			}
		}
	}
}

func TestStandardizeOverflowTimesZero(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, _ *rand.Rand) {
		got, src := make([]float32, Lanes+1), slices.Repeat([]float64{math.MaxFloat64}, Lanes+1)
		if !level.Standardize64(got, src, slices.Repeat([]float64{-math.MaxFloat64}, Lanes), make([]float64, Lanes)) {
			t.Fatal("finite values were refused")
		}
		checkEqual(t, got, constant[float32](t, len(got), Limit))
	})
}

func TestProject(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, dim := range awkward {
			for n := range 14 {
				width := Lanes * (1 + rng.IntN(3))
				points, basis := normal[float32](t, rng, n*dim), normal[float32](t, rng, dim*width)
				got, want := constant(t, n*width, infinity), make([]float32, n*width)
				level.Project(got, points, dim, basis, width)
				for at := range want {
					for j, x := range points[at/width*dim:][:dim] {
						want[at] += x * basis[j*width+at%width]
					}
				}
				checkClose(t, got, want, float64(dim))
				for i := range n {
					level.Project(want[i*width:], points[i*dim:][:dim], dim, basis, width)
				}
				checkEqual(t, got, want)
			}
		}
	})
}

func TestSquaredNormsAndDistance(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, dim := range awkward {
			a, b := normal[float32](t, rng, dim), normal[float32](t, rng, dim)
			var aa, bb, ab float32
			for j := range a {
				aa, bb, ab = aa+square(a[j]), bb+square(b[j]), ab+square(a[j]-b[j])
			}
			norms := constant(t, 3, infinity)
			level.SquaredNorms(norms, guarded(t, slices.Concat(a, b, a)), dim)
			checkClose(t, append(norms, level.SquaredDistance(a, b)), []float32{aa, bb, aa, ab}, 0)
			checkEqual(t, []float32{norms[2], level.SquaredDistance(nil, nil)}, []float32{norms[0], 0})
		}
	})
}

func TestAddScaled(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, n := range awkward {
			got, src := normal[float32](t, rng, n), normal[float32](t, rng, n)
			want, singly := slices.Clone(got), slices.Clone(got)
			level.AddScaled(got, src, 0.3)
			for i, x := range src {
				want[i] += 0.3 * x
				level.AddScaled(singly[i:i+1], src[i:i+1], 0.3)
			}
			checkClose(t, got, want, 1)
			checkEqual(t, got, singly)
		}
	})
}

func TestExp(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, n := range awkward {
			got := guarded(t, fill(n, func() float32 { return 50 * rng.Float32() }))
			got[rng.IntN(n)], got[rng.IntN(n)] = 0, infinity
			want, singly := make([]float32, n), slices.Clone(got)
			for i, x := range got {
				if -2*x >= expFloor {
					want[i] = float32(math.Exp(float64(-2 * x)))
				}
				level.Exp(singly[i:i+1], -2)
			}
			level.Exp(got, -2)
			checkClose(t, got, want, 0)
			checkEqual(t, got, singly)
		}
	})
}

func TestShortSlicesPanic(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, _ *rand.Rand) {
		x, ids, wide := constant[float32](t, Lanes, 0), constant[int32](t, Lanes, 0), make([]float64, Lanes)
		for name, call := range map[string]func(){
			"Pack, panel":       func() { level.Pack(x, x, 2, ids) },
			"Pack, late row":    func() { level.Pack(x, x, 1, []int32{0, Lanes}) },
			"Pack, negative id": func() { level.Pack(x, x, 1, []int32{-1}) },
			"Pack, no rows":     func() { level.Pack(x, x[:0], 1, ids) },
			"Nearest":           func() { level.Nearest(x, ids[1:], x, x, 1, ids) },
			"Distances":         func() { level.Distances(x, x, x, 1, ids) },
			"Standardize32":     func() { level.Standardize32(x[1:], x, wide, wide) },
			"Standardize64":     func() { level.Standardize64(x, wide, wide, wide[1:]) },
			"Project":           func() { level.Project(x, x, 1, x, Lanes) },
			"SquaredNorms":      func() { level.SquaredNorms(x[1:], x, 1) },
			"SquaredDistance":   func() { level.SquaredDistance(x, x[1:]) },
			"AddScaled":         func() { level.AddScaled(x, x[1:], 1) },
		} {
			if !panics(call) {
				t.Errorf("%s did not panic", name)
			}
		}
	})
}

func panics(call func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	call()
	return false
}

func TestAddWidenedAndSavings(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, n := range awkward {
			got, src := normal[float64](t, rng, n), normal[float32](t, rng, n)
			want := slices.Clone(got)
			level.AddWidened(got, src, 0.3)
			for i, x := range src {
				want[i] += float64(float32(0.3)) * float64(x)
			}
			checkEqual(t, got, want)

			now, weights, offered := normal[float32](t, rng, n*Lanes), normal[float32](t, rng, n*Lanes), normal[float32](t, rng, (3*n-2)*Lanes)
			var saved float32
			for i, weight := range weights {
				saved += weight * max(now[i]-offered[i/Lanes*3*Lanes+i%Lanes], 0)
			}
			checkClose(t, []float32{level.Savings(now, weights, offered, 3*Lanes)}, []float32{saved}, float64(n*Lanes))
		}
	})
}
