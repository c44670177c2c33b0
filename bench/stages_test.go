package bench

import (
	"testing"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/lae"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// BenchmarkStage times each stage at the size that it has in a fit of 20,000
// rows of 16 columns, from sheets that cross, into 26 clusters.
func BenchmarkStage(b *testing.B) {
	const n, k, pairs = 20_000, 26, 43
	points, pool := pointsOf(synth.Sheets(n, 16, 100, 1)), parallel.New(b.Context(), 0)
	selection := anchor.Options{SIMD: kernel.BestSIMD(), Count: anchor.Count(n, k), Steps: 3, Neighbors: 8}
	set := must(anchor.Select(pool, points, nil, selection))
	anchors := set.Anchors()
	near := must(kernel.Nearest(pool, selection.SIMD, points, anchors, 3))
	learn := func(pool *parallel.Pool, level kernel.SIMD) (*sparse.CSR[float64], error) {
		_, affinity, err := set.Graphs(pool, level, nil, 8, method.Default().Weighting)
		return affinity, err
	}
	learned := must(learn(pool, selection.SIMD))
	few := anchors.Slice(0, 500)
	wide := pointsOf(synth.Sheets(2048, 784, 10, 1))

	for _, stage := range []struct {
		name string
		run  func(p path)
	}{
		{"principal", func(p path) { must(p.solver.Principal(wide, 31)) }},
		{"anchors", func(p path) {
			selection.SIMD = p.simd
			must(anchor.Select(p.pool, points, nil, selection))
		}},
		{"exact-search", func(p path) { must(kernel.Nearest(p.pool, p.simd, points, anchors, 3)) }},
		{"learned-affinity", func(p path) { must(learn(p.pool, p.simd)) }},
		{"gaussian-affinity", func(p path) { must(affinity.New(p.solver, anchors, nil, 2)) }},
		{"sparse-eigen", func(p path) { must(p.solver.Laplacian(learned, nil, pairs, nil)) }},
		{"gaussian-dsyevr-500", func(p path) {
			p.solver.Method = eigen.Dsyevr
			must(must(affinity.New(p.solver, few, nil, 2)).Top(k))
		}},
		{"lae", func(p path) { must(lae.Embed(p.pool, p.simd, points, anchors, near)) }},
		{"kmeans", func(p path) {
			must(kmeans.Cluster(p.pool, points, nil, k, kmeans.Options{SIMD: p.simd, Restarts: 2, Steps: 15}))
		}},
	} {
		b.Run("stage="+stage.name, func(b *testing.B) {
			onEveryPath(b, func(b *testing.B, p path) {
				for b.Loop() {
					stage.run(p)
				}
			})
		})
	}
}
