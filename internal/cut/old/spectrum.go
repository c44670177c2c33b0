package cut

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// Spectrum is the low eigenpairs of an anchor graph, fragments left out.
type Spectrum struct {
	*eigen.Pairs

	solver  eigen.Solver
	w       *sparse.CSR[float64]
	degree  []float64
	anchors kernel.Points
	groups  Groups
	// node is each anchor's row of w. A fragment's anchors borrow the nearest one.
	node []int32
}

// pairsFor returns the number of eigenpairs that k clusters are read from.
func pairsFor(k int) int { return k + min(k/2, 32) + 4 }

// Solve returns the eigenpairs of the graph w between anchors that up to maxK
// clusters need. Fragments are kept only as far as it takes to leave leastNodes anchors.
func Solve(solver eigen.Solver, w *sparse.CSR[float64], anchors kernel.Points, groups Groups, leastNodes, maxK int) (*Spectrum, error) {
	s := &Spectrum{solver: solver, w: w, anchors: anchors, groups: groups, node: kernel.Sequence(w.Rows)}
	if real, stray := groups.real(leastNodes); len(stray) > 0 {
		s.w, s.anchors, s.groups = sparse.Submatrix(w, real), anchors.Pick(real), groups.pick(real)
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
	s.degree = make([]float64, s.w.Rows)
	for i := range s.degree {
		_, row := s.w.Row(i)
		for _, x := range row {
			s.degree[i] += x
		}
	}
	count := pairsFor(maxK)
	if groups := len(s.groups.Sizes); groups >= maxK && leastNodes == maxK {
		// The groups are the clusters, and their eigenvectors need no solver.
		count = maxK
	}
	var err error
	s.Pairs, err = solver.Laplacian(s.w, nil, count, nil)
	return s, err
}

// Cluster returns each anchor's score for each of k clusters, or for fewer if
// there are fewer anchors. Half of the score goes to the anchor's own cluster,
// and half follows its links.
func (s *Spectrum) Cluster(k int, opts kmeans.Options) (kernel.Points, error) {
	k = min(k, s.w.Rows)
	labels, err := s.labels(k, opts)
	if err != nil {
		return kernel.Points{}, err
	}
	scores := kernel.NewPoints(len(s.node), k)
	for anchor, node := range s.node {
		row, gain := scores.At(anchor), 0.5/s.degree[node]
		row[labels[node]] = 0.5
		others, weights := s.w.Row(int(node))
		for at, other := range others {
			row[labels[other]] += float32(weights[at] * gain)
		}
	}
	return scores, nil
}

// labels weighs two readings of the spectrum by their normalised cuts.
//
// The first is k-means on all eigenvectors, damped as by a random walk. It
// suits round or overlapping classes. The second cuts the graph into as many
// pieces as it has eigenvectors, and merges those. It follows long, unequal
// shapes to their necks, but in noise it finds scraps, so it must win clearly.
func (s *Spectrum) labels(k int, opts kmeans.Options) ([]int32, error) {
	const clearly = 2.5
	switch {
	case k == 1:
		return make([]int32, s.w.Rows), nil
	case k == s.w.Rows:
		return kernel.Sequence(k), nil
	case k == len(s.groups.Sizes) && opts.Trace == nil:
		return s.groups.Of, nil
	case k < len(s.groups.Sizes):
		return joinGroups(s.solver.Pool, opts.SIMD, s.anchors, s.groups, usualSteps(opts.SIMD, s.w, s.anchors, s.groups), k)
	}
	count := min(pairsFor(k), s.Count)
	if opts.Restarts == 0 {
		opts.Restarts = min(max(restartBudget/s.w.Rows/min(count, sketchDim)/k, 1), 4)
	}
	opts.Steps = 15
	damping := make([]float64, count)
	for j := range damping {
		damping[j] = math.Exp(-0.7 * s.Values[j] / max(s.Values[min(k, count-1)], 1e-12))
	}
	direct, err := s.bestPartition(damping, k, k, opts)
	if err != nil {
		return nil, err
	}
	// Pieces that will be merged need little polish.
	opts.Restarts, opts.Steps = (opts.Restarts+1)/2, 4
	merged, err := s.bestPartition(slices.Repeat([]float64{1}, count), count, k, opts)
	if err != nil {
		return nil, err
	}
	if len(direct.volume) < k || clearly*merged.cut() < direct.cut() {
		return merged.label, nil
	}
	return direct.label, nil
}

// restartBudget is the multiply-adds of one k-means step, summed over restarts, that the default allows.
const restartBudget = 16 << 20

// bestPartition runs k-means for the given number of pieces on the weighted
// eigenvectors, merges each run down to k, and returns the lowest cut.
func (s *Spectrum) bestPartition(weights []float64, pieces, k int, opts kmeans.Options) (*partition, error) {
	points, err := Sketch(s.solver.Pool, opts.SIMD, UnitRows(s.Vectors, s.Count, weights), opts.Seed)
	if err != nil {
		return nil, err
	}
	runs, err := kmeans.Restarts(s.solver.Pool, points, s.heft(k), pieces, opts)
	if err != nil {
		return nil, err
	}
	partitions := make([]*partition, len(runs))
	if err := s.solver.Pool.For(len(runs), func(_, i int) {
		partitions[i] = newPartition(s.w, s.degree, runs[i].Labels, s.groups.Of)
		partitions[i].mergeDown(k)
	}); err != nil {
		return nil, err
	}
	return slices.MinFunc(partitions, func(a, b *partition) int { return cmp.Compare(a.cut(), b.cut()) }), nil
}

// heft returns the anchors' weights in k-means. They are equal, but for an anchor
// that stands for a pile of rows, and for the few that hold one of the first k
// eigenvectors between them, which are a rare group.
func (s *Spectrum) heft(k int) []float32 {
	const pile, leastShare = 4, 0.1
	usual, heft := pile*kernel.Select(slices.Clone(s.degree), len(s.degree)/2), make([]float32, len(s.degree))
	for i, degree := range s.degree {
		var leverage float64
		for _, x := range s.Vectors[i*s.Count:][:k] {
			leverage += degree * x * x
		}
		heft[i] = float32(max(1, min(degree/usual, 1e6), leastShare*leverage*float64(len(heft))/float64(k)))
	}
	return heft
}

// Embedding returns U: each anchor's entries of the first k eigenvectors, scaled to a mean square of 1.
func (s *Spectrum) Embedding(k int) kernel.Points {
	var volume float64
	for _, degree := range s.degree {
		volume += degree
	}
	u, gain := kernel.NewPoints(len(s.node), min(k, s.Count)), math.Sqrt(volume)
	for anchor, node := range s.node {
		for j, x := range s.Vectors[int(node)*s.Count:][:u.Dim] {
			u.At(anchor)[j] = float32(x * gain)
		}
	}
	return u
}
