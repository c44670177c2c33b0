package simd

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// benchLevels times a task at every level in turn, and reports the nanoseconds
// that a unit of its work took in each level's best turn.
func benchLevels(b *testing.B, name, unit string, units int, task func(Level)) {
	b.Run(name, func(b *testing.B) {
		available := Available()
		best, repeats := slices.Repeat([]time.Duration{time.Hour}, len(available)), 1+min(100_000/units, 100)/4
		for b.Loop() {
			for at, level := range available {
				start := time.Now()
				for range repeats {
					task(level)
				}
				best[at] = min(best[at], time.Since(start))
			}
		}
		b.ReportMetric(0, "ns/op")
		for at, level := range available {
			b.ReportMetric(float64(best[at])/float64(repeats*units), fmt.Sprintf("%v-ns/%s", level, unit))
		}
	})
}

func random[T float32 | float64](n int) []T {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	return fill(n, func() T { return T(rng.NormFloat64()) })
}

func sequence(n int) []int32 {
	next := int32(-1)
	return fill(n, func() int32 { next++; return next })
}

// BenchmarkNearest mimics one cell of an index: the points lie closer to its
// centre than the targets do, and the targets near it are listed first.
func BenchmarkNearest(b *testing.B) {
	const panels = 64
	for _, dim := range []int{2, 16, 32} {
		for _, s := range []int{1, 3, 8} {
			for _, count := range []int{50, 400} {
				points, targets, norms := random[float32](panels*Lanes*dim), random[float32](count*dim), make([]float32, count)
				for i := range points {
					points[i] /= 2
				}
				None.SquaredNorms(norms, targets, dim)
				candidates := sequence(count)
				slices.SortFunc(candidates, func(a, b int32) int { return cmp.Compare(norms[a], norms[b]) })
				fresh := slices.Repeat([]float32{infinity}, s*Lanes)
				distance, index := make([]float32, s*Lanes), make([]int32, s*Lanes)
				benchLevels(b, fmt.Sprintf("dim=%d/s=%d/candidates=%d", dim, s, count), "row", panels*Lanes, func(level Level) {
					for panel := range slices.Chunk(points, dim*Lanes) {
						copy(distance, fresh)
						level.Nearest(distance, index, panel, targets, dim, candidates)
					}
				})
			}
		}
	}
}

func BenchmarkPack(b *testing.B) {
	const n = 2048
	ids := sequence(n)
	rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	for _, dim := range []int{2, 3, 16, 19, 32, 256} {
		points, panel := random[float32](n*dim), make([]float32, dim*Lanes)
		benchLevels(b, fmt.Sprint("dim=", dim), "row", n, func(level Level) {
			for lanes := range slices.Chunk(ids, Lanes) {
				level.Pack(panel, points, dim, lanes)
			}
		})
	}
}

func BenchmarkUnpack(b *testing.B) {
	ids := sequence(Lanes)
	for _, s := range []int{1, 3, 8} {
		dst, state := make([]int32, s*Lanes), sequence(s*Lanes)
		b.Run(fmt.Sprint("s=", s), func(b *testing.B) {
			for b.Loop() {
				Unpack(dst, state, ids)
			}
		})
	}
}

// BenchmarkStandardize reads more than the caches hold, a block at a time.
func BenchmarkStandardize(b *testing.B) {
	const n, block = 1 << 24, 1 << 14
	dst, centre := make([]float32, block), random[float64](32)
	narrow, wide := slices.Repeat(random[float32](block), n/block), slices.Repeat(random[float64](block), n/block)
	benchLevels(b, "float32", "value", n, func(level Level) {
		for src := range slices.Chunk(narrow, block) {
			level.Standardize32(dst, src, centre, centre)
		}
	})
	benchLevels(b, "float64", "value", n, func(level Level) {
		for src := range slices.Chunk(wide, block) {
			level.Standardize64(dst, src, centre, centre)
		}
	})
}

func BenchmarkVectors(b *testing.B) {
	for _, n := range []int{3, 16, 32, 100, 784} {
		x, y, norms := random[float32](n), make([]float32, n), make([]float32, 1)
		for name, task := range map[string]func(Level){
			"SquaredNorms":    func(level Level) { level.SquaredNorms(norms, x, n) },
			"SquaredDistance": func(level Level) { level.SquaredDistance(x, y) },
			"AddScaled":       func(level Level) { level.AddScaled(y, x, 0.5) },
			"Exp":             func(level Level) { level.Exp(y, -1) },
		} {
			benchLevels(b, fmt.Sprintf("%s/n=%d", name, n), "value", n, task)
		}
	}
}

func BenchmarkDiffuse(b *testing.B) {
	const n, links = 2000, 20
	rng, offset := rand.New(rand.NewPCG(1, 2)), int64(-links)
	g := &Graph[float32]{
		Offsets: fill(n+1, func() int64 { offset += links; return offset }), Indices: fill(n*links, func() int32 { return rng.Int32N(n) }),
		Weights: random[float32](n * links), Ground: random[float32](n),
	}
	for _, width := range []int{8, 16, 24, 32, 48, 64} {
		x, dst := random[float32](n*width), make([]float32, n*width)
		benchLevels(b, fmt.Sprint("width=", width), "link", n*links, func(level Level) {
			Diffuse(level, dst, x, x, width, g, Step[float32]{A: 1}, 0, n)
		})
	}
}

func BenchmarkReflect(b *testing.B) {
	const n = 200
	strip, u := make([]StripRow, n+1), random[float64](n)
	benchLevels(b, "rows=200", "row", n, func(level Level) { level.Reflect(strip[:n], &strip[n], &strip[n], &strip[n], u, u, u) })
}
