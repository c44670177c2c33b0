package eigen

import (
	"math"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/machine/pages"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/sparse"
)

// graphOperator is a graph's operator in the precision T.
type graphOperator[T linalg.Float] struct {
	level simd.Level
	simd.Graph[T]
}

func (o *graphOperator[T]) entries() int { return len(o.Indices) }

func (o *graphOperator[T]) step(dst, x, z linalg.Matrix[T], k simd.Step[T], lo, hi int) {
	simd.Diffuse(o.level, dst.Values, x.Values, z.Values, x.Columns, &o.Graph, k, lo, hi)
}

// graphSpace returns the graph's operator A and its inner product.
func graphSpace[T linalg.Float](e linalg.Engine, g *graph) (*space[T], error) {
	return scaledSpace[T](e, g.w, g.ground, g.mass, g.scale, g.unit)
}

// scaledSpace returns the operator M⁻¹(D + diag(ground) - W) / scale, under the inner product of M / unit.
func scaledSpace[T linalg.Float](e linalg.Engine, w *sparse.CSR[float64], ground, mass []float64, scale, unit float64) (*space[T], error) {
	o := &graphOperator[T]{e.SIMD, simd.Graph[T]{
		Offsets: w.Offsets, Indices: w.Indices, Weights: pages.Make[T](len(w.Values)), Ground: make([]T, w.Rows),
		Scattered: scattered(w),
	}}
	s := &space[T]{e, o, w.Rows, make([]T, w.Rows)}
	// Weights far below rounding would only breed subnormal numbers, which are slow.
	negligible := math.Pow(roundoff[T](), 3)
	return s, e.Pool.Blocks(w.Rows, rowBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			whole := mass[i] * scale
			s.mass[i], o.Ground[i] = T(mass[i]/unit), T(ground[i]/whole)
			columns, weights := w.Row(i)
			shares := o.Weights[o.Offsets[i]:][:len(weights)]
			for at, weight := range weights {
				if share := weight / whole; share > negligible && int(columns[at]) != i {
					shares[at] = T(share)
				}
			}
		}
	})
}
