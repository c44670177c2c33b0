package method

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// maxCliqueEntries bounds the terms of the Laplacian, which take 16 bytes each.
const maxCliqueEntries = 1 << 28

// ldmgi is clustering by local discriminant models and global integration (Yang and others, 2010).
func (t *Training) ldmgi() (*Problem, error) {
	d, err := t.distinctRows()
	if err != nil {
		return nil, err
	}

	// 1. A clique for each row: itself and its nearest.
	n := d.points.Len()
	size := min(cmp.Or(t.Neighbors, UsualNeighbors(n, t.K))+1, n)
	if most := int(math.Sqrt(float64(maxCliqueEntries / n))); size > most {
		return nil, refuse("neighbors", "can be at most %d for ldmgi on %d rows, not %d", most-1, n, size-1)
	}
	t.Facts.Neighbors = size - 1
	t.Begin(work.Graph, n)
	cliques, err := neighbors.Dense(t.Pool, t.SIMD, d.points, size, t.Advance)
	if err != nil {
		return nil, err
	}

	// 2. L, the sum of the cliques' Laplacians. Their ridge λ is σ², by default that of the median clique's radius.
	sigma, _ := t.width(func(int) (float64, error) {
		radii := make([]float32, n)
		for i := range radii {
			radii[i] = cliques.Distance[(i+1)*size-1]
		}
		return math.Sqrt(float64(kernel.Select(radii, n/2))), nil
	})
	from, to, terms := make([]int32, n*size*size), make([]int32, n*size*size), make([]float64, n*size*size)
	err = t.Pool.For(n, func(_, i int) {
		members, _ := cliques.At(i)
		first := i * size * size
		cliqueLaplacian(terms[first:][:size*size], d.points.Pick(members), sigma*sigma)
		for at := range size * size {
			from[first+at], to[first+at] = members[at/size], members[at%size]
		}
	})
	if err != nil {
		return nil, err
	}
	laplacian, err := sparse.FromTriplets(n, n, from, to, terms)

	// 3. k-means on the unit rows of its lowest eigenvectors.
	return d.problem(func(k int) (*cut.Embedding, error) {
		pairs, err := t.Solver.Lowest(laplacian, k+1)
		if err != nil {
			return nil, err
		}
		u := cut.UnitRows(pairs.Vectors, pairs.Count, slices.Repeat([]float64{1}, min(k, pairs.Count)))
		return &cut.Embedding{Points: u, Nodes: u, Solve: *pairs, Mu: pairs.Values}, nil
	}), err
}

// cliqueLaplacian sets dst to λH(XXᵀ + λI)⁻¹H, where H centres and X is the centred points.
// The factor λ changes no eigenvector, and frees the eigenvalues of units.
func cliqueLaplacian(dst []float64, points kernel.Points, lambda float64) {
	size := points.Len()
	centring, x := mat.NewDense(size, size, slices.Repeat([]float64{-1 / float64(size)}, size*size)), mat.NewDense(size, points.Dim, nil)
	for i := range size {
		centring.Set(i, i, 1-1/float64(size))
	}
	x.Apply(func(i, j int, _ float64) float64 { return float64(points.At(i)[j]) }, x)
	x.Mul(centring, x)
	var gram mat.SymDense
	gram.SymOuterK(1, x)
	// A ridge below the rounding of the products would leave nothing to invert.
	lambda = max(lambda, 1e-10*gram.Trace())
	gram.ScaleSym(1/lambda, &gram)
	for i := range size {
		gram.SetSym(i, i, gram.At(i, i)+1)
	}
	var factor mat.Cholesky
	var solved mat.Dense
	if factor.Factorize(&gram) && factor.SolveTo(&solved, centring) == nil {
		mat.NewDense(size, size, dst).Mul(centring, &solved)
	}
}
