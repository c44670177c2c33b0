package eigen

import (
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// cachedEntries is the size of operator that stays in a core's cache with a strip of the block.
const cachedEntries = 1 << 18

// recur replaces x by the last term of a three-term recurrence that starts from
// it. If the spare block holds the residuals, they save the first product.
func (b *block[T]) recur(steps []simd.Step[T], hasResiduals bool) (err error) {
	if k := steps[0]; hasResiduals {
		own, residual := make([]float64, len(b.values)), make([]float64, len(b.values))
		for j, value := range b.values {
			own[j], residual[j] = float64(k.X)+float64(k.A)*value, float64(k.A)
		}
		err = b.combine(b.spare, b.x, b.spare, own, residual, nil)
	} else {
		err = b.sweep(b.spare, b.x, b.x, k)
	}
	if err != nil {
		return err
	}
	b.x, b.spare = b.spare, b.x
	_, sparse := b.operator.(*graphOperator[T])
	if sparse && b.entries() <= cachedEntries && 4*b.x.Columns >= simd.BlockColumns*b.Pool.Threads() {
		return b.recurByStrips(steps[1:])
	}
	for _, k := range steps[1:] {
		if err := b.sweep(b.spare, b.x, b.spare, k); err != nil {
			return err
		}
		b.x, b.spare = b.spare, b.x
	}
	return nil
}

// recurByStrips gives each task a few columns for the whole recurrence, so
// that tasks share nothing and never wait for one another.
func (b *block[T]) recurByStrips(steps []simd.Step[T]) error {
	width := min(32, linalg.Padded(parallel.BlockCount(b.x.Columns, b.Pool.Threads())))
	err := b.Pool.Blocks(b.x.Columns, width, func(worker, lo, hi int) {
		room := linalg.Borrow[T](b.Engine, worker, 2*b.n, hi-lo)
		x, last := room.RowRange(0, b.n), room.RowRange(b.n, 2*b.n)
		x.CopyFrom(b.x.ColumnRange(lo, hi))
		last.CopyFrom(b.spare.ColumnRange(lo, hi))
		for i := 0; i < len(steps) && b.Pool.Err() == nil; i++ {
			b.step(last, x, last, steps[i], 0, b.n)
			x, last = last, x
		}
		b.x.ColumnRange(lo, hi).CopyFrom(x)
	})
	if err != nil {
		return err
	}
	return b.Pool.Err()
}
