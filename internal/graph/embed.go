package graph

import (
	"cmp"
	"math"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/kernel"
)

// embedTolerance settles each eigenvector, where clustering needs only their span.
const embedTolerance = 1e-5

// Embed returns the Laplacian eigenmap of Belkin and Niyogi, with no labels:
// the lowest eigenvectors but the first, each with its largest entry positive.
// They have uᵀDu = 1, or for the ratio cut length one. The graph needs more nodes than dimensions.
func Embed(g *Graph, dimensions int, o Options) (*Clustering, error) {
	found := &Clustering{Regularization: max(o.Regularization, 0), Embedding: kernel.NewPoints(g.Nodes(), dimensions)}
	_, found.Components = g.components()
	p, err := newPiece(o.Solver.Pool, g)
	if err != nil {
		return nil, err
	}
	if g.dense() {
		o.Solver.Tolerance = cmp.Or(o.Solver.Tolerance, eigen.TopTolerance)
	}
	o.Solver.Tolerance = cmp.Or(o.Solver.Tolerance, embedTolerance)
	o.Solving()
	s, err := p.solve(o.Solver, o.Ratio, found.Regularization, dimensions+1)
	if err != nil {
		return nil, err
	}
	found.Mu, found.Solve = s.Values, spectra{s}.outcome()
	peaks := make([]float64, dimensions)
	for i := range g.Nodes() {
		for j, x := range s.vectorsAt(i)[1:] {
			if math.Abs(x) > math.Abs(peaks[j]) {
				peaks[j] = x
			}
		}
	}
	length := 1.0
	if o.Ratio {
		length = math.Sqrt(p.meanDegree)
	}
	for i := range g.Nodes() {
		for j, x := range s.vectorsAt(i)[1:] {
			found.Embedding.At(i)[j] = float32(min(max(x*math.Copysign(length, peaks[j]), -math.MaxFloat32), math.MaxFloat32))
		}
	}
	return found, nil
}
