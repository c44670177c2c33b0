package affinity

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/machine/linalg"
)

const (
	// lanczosTolerance bounds a pair's residual, against its value's lead over the end of the block.
	lanczosTolerance = 2e-3
	// Below minBlocks the dense solver is the faster, and past maxBlocks a method that restarts.
	minBlocks, maxBlocks = 6, 40
)

// krylov is an orthonormal basis of the span of x, Ax, A²x, …, and the matrix projected on it.
type krylov struct {
	linalg.Engine
	random *rand.Rand
	// basis and projected have room for more than the columns in use.
	basis, projected block
	used             int
	// x is the newest block of the basis, and rest the part of Ax outside the basis.
	x, rest, spare block
}

// lanczos returns the count largest pairs of a by the block Lanczos method, or
// nil if its basis would grow too large. The eigenvalues of a dense Gaussian
// affinity fall steeply. That suits it, and it takes a fifth of the products of a polynomial filter.
func lanczos(e linalg.Engine, a block, count int, seed uint64) (*eigen.Pairs, error) {
	n, width := a.Rows, linalg.Padded(count+max(3, count/8))
	blocks := min(n/2/width, maxBlocks)
	if blocks < minBlocks {
		return nil, nil
	}
	tall := func(columns int) block { return linalg.NewMatrix[float64](n, columns) }
	k := &krylov{
		Engine: e, random: rand.New(rand.NewPCG(seed, 0)), x: tall(width), rest: tall(width), spare: tall(width),
		basis: tall(blocks * width), projected: linalg.NewMatrix[float64](blocks*width, blocks*width),
	}
	// A test costs the cube of the basis, so it waits until the products since the last have cost more.
	var work float64
	for step := 1; step <= blocks; step++ {
		if err := k.extend(a); err != nil {
			return nil, err
		}
		if work += float64(n) * float64(n*width); step < 3 || step < blocks && work < 2*math.Pow(float64(k.used), 3) {
			continue
		}
		work = 0
		if pairs, err := k.ritz(count); pairs != nil || err != nil {
			return pairs, err
		}
	}
	return nil, nil
}

// extend adds the directions of rest to the basis, and noise where it has too few.
func (k *krylov) extend(a block) error {
	width := k.x.Columns
	values, err := linalg.LeftSingular(k.Engine, k.spare, k.rest, width, rankFloor)
	if err != nil {
		return err
	}
	// The second round removes the rounding that the first magnified. A direction that
	// it mostly removes was nothing but rounding, and a third round has noise in its place.
	rank := slices.Index(values, 0)
	for range 2 {
		if rank >= 0 {
			fillNoise(k.spare.ColumnRange(rank, width), k.random)
		}
		if _, err := k.removeBasis(k.spare, k.x); err != nil {
			return err
		}
		if values, err = linalg.LeftSingular(k.Engine, k.x, k.spare, width, rankFloor); err != nil {
			return err
		}
		if rank = slices.IndexFunc(values, func(value float64) bool { return value < 0.5 }); rank < 0 {
			break
		}
		k.spare.CopyFrom(k.x)
	}
	k.basis.ColumnRange(k.used, k.used+width).CopyFrom(k.x)
	k.used += width
	if err := linalg.Mul(k.Engine, k.rest, a, k.x); err != nil {
		return err
	}
	inside, err := k.removeBasis(k.rest, k.spare)
	if err == nil {
		k.projected.ColumnRange(k.used-width, k.used).CopyFrom(inside)
		k.projected.RowRange(k.used-width, k.used).CopyFrom(inside.Transposed())
	}
	return err
}

// removeBasis takes from y its part within the basis, and returns that part's coordinates.
func (k *krylov) removeBasis(y, scratch block) (block, error) {
	if k.used == 0 {
		return block{}, nil
	}
	basis := k.basis.ColumnRange(0, k.used)
	inside, err := linalg.Cross(k.Engine, basis, y, nil)
	if err == nil {
		err = linalg.Mul(k.Engine, scratch, basis, inside)
		floats.Sub(y.Values, scratch.Values)
	}
	return inside, err
}

// ritz returns the best count pairs within the basis, or nil if they are not yet good enough.
func (k *krylov) ritz(count int) (*eigen.Pairs, error) {
	width := k.x.Columns
	negated := linalg.Converted[float64](k.projected.RowRange(0, k.used).ColumnRange(0, k.used))
	floats.Scale(-1, negated.Values)
	values, vectors, err := k.Lowest(negated, width)
	if err != nil {
		return nil, err
	}
	floats.Scale(-1, values)
	// Only the newest block has an image outside the basis.
	if err := linalg.Mul(k.Engine, k.spare, k.rest, vectors.RowRange(k.used-width, k.used)); err != nil {
		return nil, err
	}
	squares, err := linalg.Syrk(k.Engine, k.spare, k.spare, nil)
	if err != nil {
		return nil, err
	}
	pairs := &eigen.Pairs{Count: count, Values: values[:count], Solver: "lanczos", Converged: true}
	for j, value := range pairs.Values {
		lead := max(value-values[width-1], 1e-6*math.Abs(values[1]), 1e-11)
		pairs.Residual = max(pairs.Residual, math.Sqrt(squares.Row(j)[j])/lead)
	}
	if pairs.Residual > lanczosTolerance {
		return nil, nil
	}
	pairs.Vectors = make([]float64, k.x.Rows*count)
	return pairs, linalg.Mul(k.Engine, linalg.Wrap(k.x.Rows, count, pairs.Vectors), k.basis.ColumnRange(0, k.used), vectors.ColumnRange(0, count))
}
