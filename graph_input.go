package ascfast

import (
	"context"
	"fmt"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// graphInput is a matrix that should be a graph.
type graphInput interface {
	// dims checks the matrix's form and returns its size.
	dims() (n, columns int, err error)
	read(*parallel.Pool) (*graph.Graph, error)
}

// readGraph starts a call on a given graph, and reads that once accept has seen its number of nodes.
func readGraph(ctx context.Context, input graphInput, opts Options, accept func(r *run, nodes int) error) (*run, *graph.Graph, error) {
	r, err := newRun(ctx, opts, givenGraph)
	if err != nil {
		return nil, nil, err
	}
	r.env.Begin(work.Graph, 0)
	n, columns, err := input.dims()
	if err == nil {
		err = checkSquare(n, columns)
	}
	if err == nil {
		err = accept(r, n)
	}
	if err != nil {
		return nil, nil, err
	}
	g, err := input.read(r.env.Pool)
	return r, g, err
}

func checkSquare(n, columns int) error {
	if n == 0 {
		return &DataError{Row: -1, Column: -1, Err: ErrEmpty}
	}
	if n != columns {
		return rows.ShapeError("a table of pairs must be square, but this one has %d rows and %d columns; cluster rows of features as rows, not as a graph", n, columns)
	}
	return nil
}

type edges struct{ w *sparse.CSR[float64] }

func (e edges) dims() (n, columns int, err error) {
	if err := rows.CheckSparse(e.w); err != nil {
		return 0, 0, err
	}
	return e.w.Rows, e.w.Columns, nil
}

func (e edges) read(pool *parallel.Pool) (*graph.Graph, error) { return graph.FromSparse(pool, e.w) }

type similarityTable struct{ rows.Source }

func similarities(square rows.Source) graphInput {
	matrix, weights := rows.AsSparse(square)
	if matrix == nil || weights != nil {
		return similarityTable{square}
	}
	w := &sparse.CSR[float64]{Rows: matrix.Rows, Columns: matrix.Columns, Offsets: matrix.Offsets, Indices: matrix.Indices}
	w.Values = make([]float64, len(matrix.Values))
	for at, weight := range matrix.Values {
		w.Values[at] = float64(weight)
	}
	return edges{w}
}

func (t similarityTable) dims() (n, columns int, err error) {
	if err := rows.Check(t.Source); err != nil {
		return 0, 0, err
	}
	n, columns = t.Dims()
	return n, columns, nil
}

func (t similarityTable) read(pool *parallel.Pool) (*graph.Graph, error) {
	head, err := t.Read(0, 1, new(rows.Scratch))
	switch n, _ := t.Dims(); {
	case err != nil:
		return nil, err
	case head.Weights != nil:
		return nil, &OptionError{"weight-column", "does not apply to a graph, whose nodes weigh what their edges do"}
	case n > MaxDenseNodes:
		err := fmt.Errorf("%w: a dense table of similarities may have %d rows, not %d; give it as a sparse graph", ErrTooLarge, MaxDenseNodes, n)
		return nil, &DataError{Row: -1, Column: -1, Err: err}
	}
	return graph.FromDense(pool, t.Source)
}
