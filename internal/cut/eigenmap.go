package cut

import (
	"cmp"
	"math"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
)

// embedTolerance settles each eigenvector, where clustering needs only their span.
const embedTolerance = 1e-5

// Eigenmap returns the Laplacian eigenmap of Belkin and Niyogi, with no labels:
// the lowest eigenvectors but the first, each with its largest entry positive.
// They have uᵀDu = 1, or for the ratio cut length one. The graph needs more nodes than dimensions.
func Eigenmap(g *graph.Graph, dimensions int, o Options) (*Clustering, error) {
	found := &Clustering{Regularization: max(o.Regularization, 0), Embedding: kernel.NewPoints(g.Nodes(), dimensions)}
	_, found.Components = g.Components()
	if err := g.Moderate(o.Pool); err != nil {
		return nil, err
	}
	if g.Dense() {
		o.Tolerance = cmp.Or(o.Tolerance, eigen.TopTolerance)
	}
	o.Tolerance = cmp.Or(o.Tolerance, embedTolerance)
	o.Begin(work.Eigen, 0)
	s, err := solve(g, dimensions+1, o)
	if err != nil {
		return nil, err
	}
	found.Mu, found.Solve = s.Values, s.outcome()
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
		length = math.Sqrt(s.meanDegree)
	}
	for i := range g.Nodes() {
		for j, x := range s.vectorsAt(i)[1:] {
			found.Embedding.At(i)[j] = float32(min(max(x*math.Copysign(length, peaks[j]), -math.MaxFloat32), math.MaxFloat32))
		}
	}
	return found, nil
}
