package method

import (
	"errors"
	"math"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/lae"
	"github.com/ascfast/ascfast/sparse"
)

// MaxGaussianAnchors bounds the anchors of the Gaussian affinity, whose matrix is dense.
const MaxGaussianAnchors = 20_000

// gaussian is Algorithm 1 of the paper as written.
func (t *Training) gaussian() (*Problem, error) {
	if m := t.AnchorCount(t.points.Len()); m > MaxGaussianAnchors {
		return nil, refuse("anchors", "must be at most %d for %s, not %d", MaxGaussianAnchors, t.Spell("affinity", "gaussian"), m)
	}

	// 1. Anchors A by k-means++ sampling: cell by cell, and with a pruned search, where the rows outnumber the sample.
	set, mapper, err := t.selectAnchors(anchor.Options{Exact: !t.Partial})
	if err != nil {
		return nil, err
	}

	// 2. Their normalised Gaussian affinity.
	w, err := t.gaussianAffinity(set.Anchors(), nil, "anchors")
	if err != nil {
		return nil, err
	}

	// 3. The local anchor embedding P.
	t.Begin(work.LAE, 0)
	p, err := lae.Embed(t.Pool, t.SIMD, t.points, set.Anchors(), set.Near)
	if err != nil {
		return nil, err
	}

	// 4. k-means on the rows of P·U, with U the top eigenvectors.
	return t.mixProblem(mapper, p, t.topEmbedding(w)), nil
}

// mixProblem returns the problem of k-means on the rows of P·U. Its model sends a row to the nearest centre.
func (t *Training) mixProblem(mapper assign.Mapper, p *sparse.CSR[float32], u func(k int) (*cut.Embedding, error)) *Problem {
	embed := func(k int) (*cut.Embedding, error) {
		e, err := u(k)
		if err != nil {
			return nil, err
		}
		e.Points, e.Weights = kernel.NewPoints(p.Rows, e.Nodes.Dim), t.Weights
		return e, sparse.MulDense(t.Pool, e.Points.Values, p, e.Nodes.Values, e.Nodes.Dim)
	}
	return &Problem{Problem: cut.Problem{Embed: embed}, tabulate: func(found *cut.Clustering) (assign.Mapper, *assign.Table) {
		return mapper, assign.NearestCentre(t.SIMD, found.Embedding, found.Centres)
	}}
}

// topEmbedding returns the unit rows of an affinity's top k eigenvectors. Values of k that were given share one solve.
func (t *Training) topEmbedding(w *affinity.Matrix) func(k int) (*cut.Embedding, error) {
	var pairs *eigen.Pairs
	return func(k int) (_ *cut.Embedding, err error) {
		if pairs == nil || k > t.K {
			// One past the largest shows the gap.
			if pairs, err = w.Top(max(k, t.K) + 1); err != nil {
				return nil, err
			}
		}
		u, err := w.Embed(pairs, k)
		return ofAffinity(pairs, u), err
	}
}

// ofAffinity returns the embedding u that was read from the top pairs of a normalised affinity.
func ofAffinity(pairs *eigen.Pairs, u kernel.Points) *cut.Embedding {
	e := &cut.Embedding{Points: u, Nodes: u, Solve: *pairs}
	for _, value := range pairs.Values {
		e.Mu = append(e.Mu, 1-value)
	}
	return e
}

// gaussianAffinity returns the affinity between distinct points, which messages call by the noun.
func (t *Training) gaussianAffinity(points kernel.Points, counts []float64, noun string) (*affinity.Matrix, error) {
	t.Begin(work.Graph, 0)
	sigma, err := t.width(func(k int) (float64, error) { return affinity.Width(t.Solver, points, k, affinity.Exact) })
	if err != nil {
		return nil, err
	}
	w, err := affinity.New(t.Solver, points, counts, sigma)
	if err != nil {
		return nil, t.explainUnderflow(err, noun)
	}
	t.Facts.Isolated, t.Facts.Nodes, t.Facts.Noun = w.Isolated(), points.Len(), noun
	return w, nil
}

// width returns σ in the frame's units: the one given, or else the method's own choice for k clusters.
func (t *Training) width(choose func(k int) (float64, error)) (sigma float64, err error) {
	sigma, t.Facts.Sigma = t.Sigma/t.frame.Unit, t.Sigma
	if t.Sigma == 0 {
		sigma, err = choose(t.K)
		t.Facts.Sigma = min(sigma*t.frame.Unit, math.MaxFloat64)
	}
	// No distance between points lies outside these bounds, within which σ² stays finite.
	return min(max(sigma, 1e-150), 1e150), err
}

func (t *Training) explainUnderflow(err error, noun string) error {
	if errors.Is(err, affinity.ErrUnderflow) {
		return refuse("sigma", "is so small, at %g, that no two %s have any affinity; give a larger one, or auto", t.Facts.Sigma, noun)
	}
	return err
}
