package method

import (
	"fmt"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// MaxExactRows bounds the rows of NJW and PIC, whose affinity takes 8 bytes for each pair of rows: 5 GB at the limit.
const MaxExactRows = 25_000

// njw is the method of Ng, Jordan and Weiss (2002): the top eigenvectors of the normalised affinity of all rows.
func (t *Training) njw() (*Problem, error) { return t.exactProblem(t.topEmbedding) }

// pic is power iteration clustering as section 2.2 of the paper describes it:
// NJW, with the left singular vectors of W̃^(2p+1)·S for the eigenvectors.
func (t *Training) pic() (*Problem, error) {
	return t.exactProblem(func(w *affinity.Matrix) func(k int) (*cut.Embedding, error) {
		return func(k int) (*cut.Embedding, error) {
			pairs, steps, err := w.Power(k)
			if err != nil {
				return nil, err
			}
			u, err := w.Embed(pairs, k)
			e := ofAffinity(pairs, u)
			e.Steps = steps
			return e, err
		}
	})
}

// exactProblem embeds the affinity between all rows. Equal rows are one
// point of it, which counts for them all, so they cannot be parted.
func (t *Training) exactProblem(embedder func(*affinity.Matrix) func(k int) (*cut.Embedding, error)) (*Problem, error) {
	d, err := t.distinctRows()
	if err != nil {
		return nil, err
	}
	w, err := t.gaussianAffinity(d.points, d.counts, "rows")
	if err != nil {
		return nil, err
	}
	return d.problem(embedder(w)), nil
}

// problem returns the problem of clustering an embedding of the points, each with the weight of its rows.
func (d distinctRows) problem(embed func(k int) (*cut.Embedding, error)) *Problem {
	weights := make([]float32, len(d.counts))
	for i, count := range d.counts {
		weights[i] = float32(count)
	}
	return &Problem{NodeOf: d.of, Problem: cut.Problem{Embed: func(k int) (*cut.Embedding, error) {
		e, err := embed(k)
		if err == nil {
			e.Weights = weights
		}
		return e, err
	}}}
}

func (c Config) checkExactSize(n int) error {
	switch {
	case c.Method != NJW && c.Method != PIC:
	case n > MaxExactRows:
		gigabytes := 8e-9 * float64(n) * float64(n)
		return &rows.Error{Row: -1, Column: -1, Err: fmt.Errorf(
			"%w: %s would need %.1f GB of memory for the affinities of %d rows, and takes at most %d rows; use %s, lsc or nystrom",
			rows.ErrTooLarge, c.Method, gigabytes, n, MaxExactRows, c.Spell("method", "asc"))}
	case c.Solver.Method == eigen.Dsyevr && n > eigen.MaxDense:
		return refuse("eigen", "can be dsyevr for at most %d rows, not %d", eigen.MaxDense, n)
	}
	return nil
}

// distinctRows is the distinct points of the data.
type distinctRows struct {
	points kernel.Points
	// counts is the number of rows that each stands for.
	counts []float64
	// of is each row's point. A row of no weight has its nearest.
	of []int32
}

func (t *Training) distinctRows() (distinctRows, error) {
	firsts, place := neighbors.Distinct(t.points)
	d := distinctRows{t.points.Pick(firsts), make([]float64, len(firsts)), place}
	// Past this, products of counts could overflow, and copies differ by less than their rounding.
	const mostCopies = 1e15
	copies := min(t.stride(), mostCopies)
	for i, point := range place {
		if t.Weights == nil {
			d.counts[point]++
		} else {
			d.counts[point] += copies * float64(t.Weights[i])
		}
	}
	if t.Whole() {
		return d, nil
	}
	all, err := t.frame.Points(t.Pool, t.SIMD, t.data)
	if err != nil {
		return d, err
	}
	near, err := kernel.Nearest(t.Pool, t.SIMD, all, d.points, 1)
	d.of = near.Index
	return d, err
}
