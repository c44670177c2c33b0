package simd_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
)

func randomMatrix(rows, columns int) linalg.Matrix[float32] {
	m, rng := linalg.NewMatrix[float32](rows, columns), rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	for i := range m.Values {
		m.Values[i] = rng.Float32()
	}
	return m
}

// besideSgemm times a kernel and, if OpenBLAS is linked, the product a·b on one
// thread. They take turns, so that a busy machine slows both, and both are
// credited with the product's operations.
func besideSgemm(bench *testing.B, name string, a, b linalg.Matrix[float32], kernel func(simd.Level)) {
	bench.Run(name, func(bench *testing.B) {
		var engine linalg.Engine
		var ours, theirs time.Duration
		product := linalg.NewMatrix[float32](a.Rows, b.Columns)
		for bench.Loop() {
			ours += timed(func() { kernel(simd.Best()) })
			if engine.Backend.Native() {
				theirs += timed(func() { linalg.Gemm(engine, product, blas.NoTrans, a, b) })
			}
		}
		operations := 2 * float64(a.Rows) * float64(a.Columns*b.Columns) * float64(bench.N)
		bench.ReportMetric(float64(ours)/float64(bench.N), "ns/op")
		bench.ReportMetric(operations/float64(ours), "GFLOP/s")
		if theirs > 0 {
			bench.ReportMetric(operations/float64(theirs), "sgemm-GFLOP/s")
		}
	})
}

func timed(task func()) time.Duration {
	start := time.Now()
	task()
	return time.Since(start)
}

// BenchmarkDense is a whole search for 3 of 1024 targets, packing included,
// beside the bare product that a search by sgemm would start with.
func BenchmarkDense(b *testing.B) {
	const n, m, s = 1024, 1024, 3
	ids := make([]int32, max(n, m))
	for i := range ids {
		ids[i] = int32(i)
	}
	fresh := slices.Repeat([]float32{float32(math.Inf(1))}, s*simd.Lanes)
	distance, index := make([]float32, len(fresh)), make([]int32, len(fresh))
	for _, dim := range []int{32, 128, 784, 2048, 4096} {
		points, targets, panel := randomMatrix(n, dim), randomMatrix(m, dim), make([]float32, dim*simd.Lanes)
		besideSgemm(b, fmt.Sprint("dim=", dim), points, targets.Transposed(), func(level simd.Level) {
			for lanes := range slices.Chunk(ids[:n], simd.Lanes) {
				level.Pack(panel, points.Values, dim, lanes)
				copy(distance, fresh)
				level.Nearest(distance, index, panel, targets.Values, dim, ids[:m])
			}
		})
	}
}

func BenchmarkProject(b *testing.B) {
	for _, shape := range [][3]int{{70000, 784, 32}, {4096, 4096, 32}, {4096, 4096, 128}} {
		n, dim, width := shape[0], shape[1], shape[2]
		points, basis, dst := randomMatrix(n, dim), randomMatrix(dim, width), make([]float32, n*width)
		besideSgemm(b, fmt.Sprintf("rows=%d/dim=%d/width=%d", n, dim, width), points, basis, func(level simd.Level) {
			level.Project(dst, points.Values, dim, basis.Values, width)
		})
	}
}
