package eigen

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
)

// level is one graph of a multigrid hierarchy. Its operator B is the shifted
// Laplacian divided by its own diagonal, so that its eigenvalues lie in (0, 2].
type level[T linalg.Float] struct {
	*space[T]
	graph    *graph
	diagonal []float64
	coarse   *level[T]
	// share is a node's diagonal over that of its aggregate.
	share []T
	// twice says that this level is cheap enough, beside the finer, to be cycled twice.
	twice bool

	// The finer level writes rhs and reads solution.
	rhs, solution, work, second, image linalg.Matrix[T]
}

// multigrid approximates (A + shift·I)⁻¹ by K-cycles on aggregates (Notay and Vassilevski, 2008).
type multigrid[T linalg.Float] struct {
	*level[T]
	// gain takes a right-hand side of A to one of B.
	gain []T
}

func newMultigrid[T linalg.Float](e linalg.Engine, g *graph, shift float64, width int) (*multigrid[T], error) {
	l, err := newLevel[T](e, g, shift*g.scale, g.scale*g.unit, width)
	if err != nil {
		return nil, err
	}
	gain := make([]T, l.n)
	for i := range gain {
		gain[i] = T(g.mass[i] * g.scale / l.diagonal[i])
	}
	return &multigrid[T]{l, gain}, nil
}

// solve sets dst to about (A + shift·I)⁻¹r.
func (m *multigrid[T]) solve(dst, r linalg.Matrix[T]) error {
	ones := slices.Repeat([]float64{1}, r.Columns)
	if err := m.combine(m.rhs, r, r, ones, make([]float64, r.Columns), m.gain); err != nil {
		return err
	}
	return m.cycle(dst)
}

func newLevel[T linalg.Float](e linalg.Engine, g *graph, shift, unit float64, width int) (l *level[T], err error) {
	n := g.w.Rows
	block := func(rows int) linalg.Matrix[T] { return linalg.NewMatrix[T](rows, width) }
	l = &level[T]{graph: g, diagonal: make([]float64, n), rhs: block(n), work: block(n)}
	ground := make([]float64, n)
	for i := range n {
		ground[i] = g.ground[i] + shift*g.mass[i]
		l.diagonal[i] = g.links[i] + ground[i]
	}
	if l.space, err = scaledSpace[T](e, g.w, ground, l.diagonal, 1, unit); err != nil || g.coarse == nil {
		return l, err
	}
	c, err := newLevel[T](e, g.coarse, shift, unit, width)
	if err != nil {
		return nil, err
	}
	c.solution, c.second, c.image = block(c.n), block(c.n), block(c.n)
	c.twice = 5*(c.entries()+c.n) < 2*(l.entries()+n)
	l.coarse, l.share = c, make([]T, n)
	for i, own := range g.aggregate {
		l.share[i] = T(l.diagonal[i] / c.diagonal[own])
	}
	return l, nil
}

// The dampings of Jacobi's method: one step before the coarse correction, and after
// it the two that are best on the eigenvalues from 0.5 to 2.
const (
	dampingBefore = 0.7
	dampingFirst  = 0.56
	dampingSecond = 1.39
)

// cycle sets dst to about B⁻¹·rhs.
func (l *level[T]) cycle(dst linalg.Matrix[T]) error {
	if err := l.correct(dst); err != nil {
		return err
	}
	if err := l.sweep(l.work, dst, l.rhs, simd.Step[T]{A: -dampingFirst, X: 1, Z: dampingFirst}); err != nil {
		return err
	}
	return l.sweep(dst, l.work, l.rhs, simd.Step[T]{A: -dampingSecond, X: 1, Z: dampingSecond})
}

// correct sets dst to a Jacobi step from zero, plus the coarser level's answer to what that leaves.
func (l *level[T]) correct(dst linalg.Matrix[T]) error {
	if l.coarse == nil {
		dst.CopyFrom(l.rhs)
		return nil
	}
	if err := l.sweep(l.work, l.rhs, l.rhs, simd.Step[T]{A: -dampingBefore, X: 1}); err != nil {
		return err
	}
	if err := l.restrict(l.coarse.rhs, l.work); err != nil {
		return err
	}
	if err := l.coarse.accelerate(); err != nil {
		return err
	}
	return l.Pool.Blocks(l.n, 4*rowBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := dst.Row(i)
			rhs, coarse := l.rhs.Row(i)[:len(row)], l.coarse.solution.Row(int(l.graph.aggregate[i]))[:len(row)]
			for j := range row {
				row[j] = dampingBefore*rhs[j] + coarse[j]
			}
		}
	})
}

// restrict sums a residual over aggregates.
func (l *level[T]) restrict(dst, residual linalg.Matrix[T]) error {
	return l.Pool.Blocks(dst.Rows, rowBlock/2, func(_, lo, hi int) {
		dst.RowRange(lo, hi).Clear()
		for own := lo; own < hi; own++ {
			sum := dst.Row(own)
			nodes, _ := l.graph.members.Row(own)
			for _, i := range nodes {
				share := l.share[i]
				for j, v := range residual.Row(int(i))[:len(sum)] {
					sum[j] += share * v
				}
			}
		}
	})
}

// accelerate solves for rhs, which it spoils, by one or two steps of flexible
// conjugate gradients. They make up for aggregates' being too stiff.
func (l *level[T]) accelerate() error {
	energy, step, err := l.descend(l.solution, l.image)
	if err != nil {
		return err
	}
	ones, other := slices.Repeat([]float64{1}, len(step)), make([]float64, len(step))
	if !l.twice {
		return l.combine(l.solution, l.solution, l.solution, step, other, nil)
	}
	back := slices.Clone(step)
	scaleBy(back, -1)
	if err := l.combine(l.rhs, l.rhs, l.image, ones, back, nil); err != nil {
		return err
	}
	secondEnergy, secondStep, err := l.descend(l.second, l.work)
	if err != nil {
		return err
	}
	overlap, err := l.dots(l.second, l.image)
	if err != nil {
		return err
	}
	for j := range step {
		along := overlap[j] / cmp.Or(energy[j], 1)
		if fresh := secondEnergy[j] - along*overlap[j]; fresh > 1e-3*secondEnergy[j] {
			other[j] = secondStep[j] * secondEnergy[j] / fresh
			step[j] -= along * other[j]
		}
	}
	return l.combine(l.solution, l.solution, l.second, step, other, nil)
}

// descend sets direction to a cycle's answer and image to B·direction. For each
// column it returns the direction's energy, and the best step along it.
func (l *level[T]) descend(direction, image linalg.Matrix[T]) (energy, step []float64, err error) {
	if err := l.cycle(direction); err != nil {
		return nil, nil, err
	}
	if err := l.apply(image, direction); err != nil {
		return nil, nil, err
	}
	if energy, err = l.dots(direction, image); err != nil {
		return nil, nil, err
	}
	step, err = l.dots(direction, l.rhs)
	for j := range step {
		if step[j] /= energy[j]; !(energy[j] > 0) {
			step[j] = 0
		}
	}
	return energy, step, err
}
