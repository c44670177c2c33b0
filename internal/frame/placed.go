package frame

import (
	"fmt"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// MaxColumns bounds the columns of dense rows.
const MaxColumns = 1 << 20

// Placed is a sample as points, in the frame that was learned from it.
type Placed struct {
	// Sample may have gained rows that it did not cover.
	Sample *sample.Sample
	Choice

	// Either Dense and Points are set, or Sparse and SparsePoints.
	Dense        *Frame
	Points       kernel.Points
	Sparse       *Sparse
	SparsePoints *sparse.CSR[float32]
	// Moved says that Points were spread within the steps of their lattices,
	// so that the rows' labels must come from the rows and not from these points.
	Moved bool
}

// Place learns the frame of the rows that were drawn from data, and returns their points.
func Place(solver eigen.Solver, data rows.Source, drawn *sample.Sample, opts Options) (*Placed, error) {
	p := &Placed{Sample: drawn}
	if opts.Sparse {
		return p, p.placeSparse(solver, data, opts)
	}
	return p, p.placeDense(solver, opts)
}

func (p *Placed) placeDense(solver eigen.Solver, opts Options) (err error) {
	if _, columns := p.Sample.Dims(); columns > MaxColumns {
		err := fmt.Errorf("%w: there are %d columns, and dense rows may have %d; give the data as sparse rows", rows.ErrTooLarge, columns, MaxColumns)
		return &rows.Error{Row: -1, Column: -1, Err: err}
	}
	if opts.Examples != nil {
		if err := opts.Examples.check(); err != nil {
			return err
		}
	}
	if p.Dense, err = learnDense(solver, p.Sample, p.Sample.Weights, opts); err != nil {
		return p.Sample.Locate(err)
	}
	if opts.Unspread {
		p.Dense.lattices = nil
	}
	if p.Choice = p.Dense.Choice; opts.Width > 0 {
		p.Points, p.Moved, err = p.Dense.train(solver, p.Sample, opts.K, opts.Width)
	} else {
		p.Points, err = p.Dense.Points(solver.Pool, solver.SIMD, p.Sample)
	}
	return p.Sample.Locate(err)
}

func (p *Placed) placeSparse(solver eigen.Solver, data rows.Source, opts Options) error {
	s, err := collect(solver.Pool, data, p.Sample)
	if err != nil {
		return err
	}
	if !p.Sample.Whole() {
		if s, err = s.covering(solver.Pool, data); err != nil {
			return err
		}
	}
	p.Sample, p.Sparse = s.Sample, learnSparse(s, opts)
	p.Choice = p.Sparse.Choice
	p.SparsePoints, err = p.Sparse.points(solver.Pool, s)
	return err
}
