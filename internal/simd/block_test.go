package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var blockWidths = []int{8, 16, 24, 32, 40, 48, 56, 64, 104}

func checkBlock[T Float](t *testing.T, got []T, want func(at int) T) {
	t.Helper()
	within := 1e-12
	if _, single := any(got).([]float32); single {
		within = 1e-4
	}
	for at, v := range got {
		if !(math.Abs(float64(v-want(at))) <= within) {
			t.Fatalf("value %d of %d is %v, want %v", at, len(got), v, want(at))
		}
	}
}

func TestBlockKernelsMatchTheirFormulas(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, width := range blockWidths {
			for _, n := range []int{1, 3, 4, 5, 7, 8, 9, 19} {
				checkDiffuse[float32](t, level, rng, n, width)
				checkDiffuse[float64](t, level, rng, n, width)
				checkGemm[float32](t, level, rng, n, width)
				checkGemm[float64](t, level, rng, n, width)
				checkColumns[float32](t, level, rng, n, width)
				checkColumns[float64](t, level, rng, n, width)
			}
		}
	})
}

func checkDiffuse[T Float](t *testing.T, level Level, rng *rand.Rand, n, width int) {
	offsets := make([]int64, n+1)
	for i := range n {
		offsets[i+1] = offsets[i] + rng.Int64N(12)
	}
	g := &Graph[T]{offsets, rowNumbers(t, rng, int(offsets[n]), int32(n)), normal[T](t, rng, int(offsets[n])), normal[T](t, rng, n), n > 8}
	x, dst, k, lo := normal[T](t, rng, n*width), normal[T](t, rng, n*width), Step[T]{0.5, -2, 3}, n/3
	z := slices.Clone(dst)
	Diffuse(level, dst, x, dst, width, g, k, lo, n/2)
	Diffuse(level, dst, x, dst, width, g, k, n/2, n)
	checkBlock(t, dst, func(at int) T {
		i := at / width
		if i < lo {
			return z[at]
		}
		sum := g.Ground[i] * x[at]
		for e := offsets[i]; e < offsets[i+1]; e++ {
			sum += g.Weights[e] * (x[at] - x[int(g.Indices[e])*width+at%width])
		}
		return k.A*sum + k.X*x[at] + k.Z*z[at]
	})
}

func checkGemm[T Float](t *testing.T, level Level, rng *rand.Rand, n, width int) {
	depth := 1 + rng.IntN(11)
	for _, p := range []Product{{n, width, depth, width + 3, depth, 1, width}, {n, width, depth, width, 1, n, width + 5}} {
		a, b := normal[T](t, rng, n*depth), normal[T](t, rng, (depth-1)*p.BRow+width)
		dst := normal[T](t, rng, (n-1)*p.DstRow+width)
		before := slices.Clone(dst)
		Gemm(level, dst, a, b, p)
		checkBlock(t, dst, func(at int) T {
			i, j, sum := at/p.DstRow, at%p.DstRow, before[at]
			for k := 0; k < depth && j < width; k++ {
				sum += a[i*p.ARow+k*p.ADepth] * b[k*p.BRow+j]
			}
			return sum
		})
	}
}

func checkColumns[T Float](t *testing.T, level Level, rng *rand.Rand, n, width int) {
	x, y, dst := normal[T](t, rng, n*width), normal[T](t, rng, n*width), normal[T](t, rng, n*width)
	a, b, weights := normal[T](t, rng, width), normal[T](t, rng, width), normal[T](t, rng, n)
	Combine(level, dst, x, y, a, b, weights)
	checkBlock(t, dst, func(at int) T { return weights[at/width] * (a[at%width]*x[at] + b[at%width]*y[at]) })
	sums := guarded(t, a)
	ColumnDots(level, sums, x, y, weights)
	checkBlock(t, sums, func(j int) T {
		sum := a[j]
		for i, weight := range weights {
			sum += weight * x[i*width+j] * y[i*width+j]
		}
		return sum
	})
}

func TestStripKernelsMatchTheirTwins(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for _, n := range []int{1, 2, 7} {
			// The rows past n hold x, y and the sum, and show any stray write.
			got := fill(n+3, func() StripRow { return StripRow(normal[float64](t, rng, StripColumns)) })
			want := slices.Clone(got)
			p, q, next := normal[float64](t, rng, n), normal[float64](t, rng, n), normal[float64](t, rng, n)
			rotations := fill(n-1, func() [2]float64 { return [2]float64{rng.Float64(), rng.Float64()} })
			for l, strip := range map[*Level][]StripRow{&level: got, new(None): want} {
				l.Reflect(strip[:n], &strip[n+2], &strip[n], &strip[n+1], p, q, next)
				l.Rotate(strip[:n], rotations)
			}
			for i := range got {
				checkBlock(t, got[i][:], func(j int) float64 { return want[i][j] })
			}
		}
	})
}
