package cut

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/kmeans"
	"github.com/ascfast/ascfast/sparse"
)

// Spectrum is the low eigenpairs of an anchor graph, fragments left out.
type Spectrum struct {
	*eigen.Pairs

	solver  eigen.Solver
	w       *sparse.CSR[float64]
	anchors kernel.Points
	groups  Groups
	// node is each anchor's row of w. A fragment's anchors borrow the nearest one.
	node []int32
}

// PairsFor returns the number of eigenpairs that k clusters are read from.
func PairsFor(k int) int { return k + min(k, 32) + 2 }

// Solve returns count eigenpairs of the graph w between anchors, for at most maxK clusters.
func Solve(solver eigen.Solver, w *sparse.CSR[float64], anchors kernel.Points, groups Groups, maxK, count int) (*Spectrum, error) {
	s := &Spectrum{solver: solver, w: w, anchors: anchors, groups: groups, node: kernel.Sequence(w.Rows)}
	if real, stray := groups.real(maxK); len(stray) > 0 {
		s.w, s.anchors = sparse.Submatrix(w, real), anchors.Pick(real)
		s.groups = FindGroups(s.w, make([]float64, len(real)))
		near, err := kernel.Nearest(solver.Pool, solver.SIMD, anchors.Pick(stray), s.anchors, 1)
		if err != nil {
			return nil, err
		}
		for i, anchor := range real {
			s.node[anchor] = int32(i)
		}
		for i, anchor := range stray {
			s.node[anchor] = near.Index[i]
		}
	}
	var err error
	s.Pairs, err = solver.Laplacian(s.w, nil, count, nil)
	return s, err
}

// Cluster returns each anchor's score for each of k clusters, or for fewer if there are fewer anchors.
func (s *Spectrum) Cluster(k int, opts kmeans.Options) (kernel.Points, error) {
	k = min(k, s.w.Rows)
	labels, err := s.labels(k, opts)
	if err != nil {
		return kernel.Points{}, err
	}
	scores := kernel.NewPoints(len(s.node), k)
	for anchor, node := range s.node {
		scores.At(anchor)[labels[node]] = 1
	}
	return scores, nil
}

func (s *Spectrum) labels(k int, opts kmeans.Options) ([]int32, error) {
	switch {
	case k == 1:
		return make([]int32, s.w.Rows), nil
	case k == s.w.Rows:
		return kernel.Sequence(k), nil
	case k <= len(s.groups.Sizes):
		return joinGroups(s.solver.Pool, s.solver.SIMD, s.anchors, s.groups, k)
	}
	weights := make([]float64, min(PairsFor(k), s.Count))
	for j := range weights {
		weights[j] = math.Exp(-s.Values[j] / max(s.Values[k], 1e-9))
	}
	degrees := make([]float32, s.w.Rows)
	for i := range degrees {
		_, row := s.w.Row(i)
		for _, x := range row {
			degrees[i] += float32(x)
		}
	}
	result, err := kmeans.Cluster(s.solver.Pool, UnitRows(s.Vectors, s.Count, weights), degrees, k, opts)
	return result.Labels, err
}

// Embedding returns U: each anchor's entries of the first k eigenvectors, scaled to a mean square of 1 over the rows.
func (s *Spectrum) Embedding(k int) kernel.Points {
	var volume float64
	for x := range slices.Values(s.w.Values) {
		volume += x
	}
	u, gain := kernel.NewPoints(len(s.node), min(k, s.Count)), math.Sqrt(volume)
	for anchor, node := range s.node {
		for j, x := range s.Vectors[int(node)*s.Count:][:u.Dim] {
			u.At(anchor)[j] = float32(x * gain)
		}
	}
	return u
}
