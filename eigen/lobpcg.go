package eigen

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
)

// lobpcgWidth is blockWidth for LOBPCG, which needs fewer spare vectors.
func lobpcgWidth(count int) int { return linalg.Padded(count + max(2, count/8)) }

const (
	maxSteps = 400
	// patience is how many steps may pass without a tenth off the residual.
	patience = 12
)

// lobpcg is the locally optimal block preconditioned conjugate gradient method
// (Knyazev, 2001). Each step takes the best vectors in the span of the block,
// its preconditioned residuals, and the last step's move.
type lobpcg[T linalg.Float] struct {
	*block[T]
	search, move linalg.Matrix[T]
	moved        bool
}

// runLOBPCG improves a block of Ritz vectors until it meets the tolerance or stalls, and returns the residual.
func runLOBPCG[T linalg.Float](b *block[T], g *graph, count int, tolerance float64) (float64, error) {
	width := b.x.Columns
	l := &lobpcg[T]{block: b, search: linalg.NewMatrix[T](b.n, width), move: linalg.NewMatrix[T](b.n, width)}
	var grid *multigrid[T]
	shift, best, bestStep := math.Inf(1), math.Inf(1), 0
	for step := 0; ; step++ {
		// A shift above the wanted eigenvalues would blur them.
		if last := height(b.values, count-1, count); shift > last {
			shift = last / 100
			var err error
			if grid, err = newMultigrid[T](b.Engine, g, shift, width); err != nil {
				return 0, err
			}
		}
		worst, err := l.precondition(grid, count, tolerance)
		if worst < 0.9*best {
			best, bestStep = worst, step
		}
		if err != nil || worst <= tolerance || step == maxSteps || step-bestStep > patience {
			return worst, err
		}
		if err := l.advance(); err != nil {
			return 0, err
		}
	}
}

// precondition sets the search directions. It returns the largest relative
// residual, in the norm of the preconditioner: rᵀA⁻¹r is about the eigenvalue's error.
func (l *lobpcg[T]) precondition(grid *multigrid[T], count int, tolerance float64) (worst float64, err error) {
	lengths, err := l.residuals()
	if err != nil {
		return 0, err
	}
	if err := grid.solve(l.search, l.spare); err != nil {
		return 0, err
	}
	energies, err := l.dots(l.search, l.spare)
	for j := l.fixed; j < count; j++ {
		// No eigenvalue of A is above 2, which bounds the energy whatever the cycle did.
		energy := max(math.Abs(energies[j]), lengths[j]*lengths[j]/2)
		worst = max(worst, min(math.Sqrt(energy/height(l.values, j, count)), tolerance*lengths[j]/leastResidual))
	}
	return worst, err
}

// parts returns the blocks that span a step.
func (l *lobpcg[T]) parts() []linalg.Matrix[T] {
	if l.moved {
		return []linalg.Matrix[T]{l.x, l.search, l.move}
	}
	return []linalg.Matrix[T]{l.x, l.search}
}

// advance takes one step.
func (l *lobpcg[T]) advance() error {
	basis, err := l.basis()
	if err != nil {
		return err
	}
	h, err := l.project(func(part linalg.Matrix[T]) (linalg.Matrix[T], error) { return l.spare, l.apply(l.spare, part) })
	if err != nil {
		return err
	}
	width := l.x.Columns
	values, rotation, err := ritz(l.Engine, h, basis, l.fixed, width)
	if err != nil {
		return err
	}
	if err := l.mix(l.spare, l.parts()[1:], rotation.RowRange(width, rotation.Rows)); err != nil {
		return err
	}
	l.values, l.move, l.spare, l.moved = values, l.spare, l.move, true
	kept := linalg.Converted[T](rotation.RowRange(0, width))
	l.x, l.spare = l.spare, l.x
	return l.Pool.Blocks(l.n, rowBlock, func(_, lo, hi int) {
		copy(l.x.Values[lo*width:hi*width], l.move.Values[lo*width:])
		linalg.Gemm(l.Engine, l.x.RowRange(lo, hi), blas.NoTrans, l.spare.RowRange(lo, hi), kept)
	})
}

// basis returns an orthonormal basis of the parts, as coefficients of their
// columns. Where they are nearly dependent, it first orthogonalises them.
func (l *lobpcg[T]) basis() (linalg.Matrix[float64], error) {
	width := l.x.Columns
	for try := range 6 {
		gram, err := l.project(func(part linalg.Matrix[T]) (linalg.Matrix[T], error) { return part, nil })
		if err != nil {
			return gram, err
		}
		// Exact eigenvectors, such as the fixed ones, have no residual and do not move.
		var used []int
		for j := range gram.Rows {
			if j < width || j%width >= l.fixed && gram.Row(j)[j] > 0 {
				used = append(used, j)
			}
		}
		w, growth, err := whitenSome(l.Engine, gram, used, roundoff[T]())
		if err != nil {
			return w, err
		}
		if growth <= maxGrowth {
			return pickColumns(w, used), nil
		}
		for p := len(l.parts()) - 1; p > 0; p-- {
			if err := l.mix(l.spare, l.parts()[:p+1], w.ColumnRange(p*width, (p+1)*width)); err != nil {
				return w, err
			}
			l.parts()[p].CopyFrom(l.spare)
		}
		l.moved = l.moved && try < 2
	}
	return linalg.Matrix[float64]{}, errCollapsed
}

// whitenSome is whiten for the listed rows and columns of gram. The others of the result are zero.
func whitenSome(e linalg.Engine, gram linalg.Matrix[float64], used []int, noise float64) (linalg.Matrix[float64], float64, error) {
	some, growth, err := whiten(e, pickColumns(pickColumns(gram, used).Transposed(), used), noise)
	w := linalg.NewMatrix[float64](gram.Rows, gram.Rows)
	for a, i := range used {
		for b, j := range used {
			w.Row(i)[j] = some.Row(a)[b]
		}
	}
	return w, growth, err
}

func pickColumns(m linalg.Matrix[float64], columns []int) linalg.Matrix[float64] {
	picked := linalg.NewMatrix[float64](m.Rows, len(columns))
	for i := range m.Rows {
		for at, j := range columns {
			picked.Row(i)[at] = m.Row(i)[j]
		}
	}
	return picked
}

// project returns the symmetric matrix of inner products between the parts' columns and their images.
func (l *lobpcg[T]) project(image func(linalg.Matrix[T]) (linalg.Matrix[T], error)) (linalg.Matrix[float64], error) {
	parts, width := l.parts(), l.x.Columns
	all := linalg.NewMatrix[float64](len(parts)*width, len(parts)*width)
	for q, part := range parts {
		right, err := image(part)
		if err != nil {
			return all, err
		}
		for p := q; p < len(parts); p++ {
			products, err := linalg.Cross(l.Engine, parts[p], right, l.mass)
			if err != nil {
				return all, err
			}
			for i := range width {
				for j, v := range products.Row(i) {
					all.Row(p*width + i)[q*width+j], all.Row(q*width + j)[p*width+i] = v, v
				}
			}
		}
	}
	return all, nil
}

// mix sets dst to the parts, side by side, times the top rows of by.
func (l *lobpcg[T]) mix(dst linalg.Matrix[T], parts []linalg.Matrix[T], by linalg.Matrix[float64]) error {
	factors, width := linalg.Converted[T](by), dst.Columns
	return l.Pool.Blocks(l.n, rowBlock, func(_, lo, hi int) {
		sum := dst.RowRange(lo, hi)
		sum.Clear()
		for p, part := range parts {
			linalg.Gemm(l.Engine, sum, blas.NoTrans, part.RowRange(lo, hi), factors.RowRange(p*width, (p+1)*width))
		}
	})
}
