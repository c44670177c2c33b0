package ascfast

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

const (
	defaultNeighbors = 3
	lloydSteps       = 3
)

// linksFor returns t, the number of anchors that each of n rows ties together, for m anchors and k clusters.
func linksFor(n, m, k int) int {
	const least, most = 5, 8
	switch {
	case n >= rowsPerAnchor*m:
		// With many rows for each anchor, fewer links give as sure a graph.
		return least
	case k > 1 && m >= 4*k:
		// Links should not outnumber a cluster's anchors.
		return min(m/k, most)
	}
	return most
}

// learnASC is Algorithm 1 of the paper, with the anchor affinity learned from the rows.
func (r *run) learnASC(t *training, ks []int) ([]*Result, error) {
	r.shared.Settings.Affinity = r.Affinity
	if r.Affinity == Gaussian {
		return r.learnGaussian(t, ks)
	}
	maxK := r.largestK(ks)
	n := t.points.Len()
	links := linksFor(n, r.anchorCount(n, maxK), slices.Max(ks))

	// 1. The anchors A, and each row's nearest.
	set, mapper, err := r.selectAnchors(t, maxK, anchor.Options{Steps: lloydSteps, Neighbors: links})
	if err != nil {
		return nil, err
	}

	// 2. Their affinity W, learned from the rows that they share, and its eigenvectors U.
	r.begin(StageGraph, 0)
	if m := mapper.Anchors(); m <= links && n >= 10*m {
		// A few piles of equal rows would all be linked alike.
		links = 1
	}
	w, err := set.Affinity(r.pool, r.simd, t.Weights, links)
	if err != nil {
		return nil, err
	}
	if err := r.boundSearch(t, set, mapper); err != nil {
		return nil, err
	}
	if r.Graph.tuned() {
		return r.cutAnchorsAsGraph(w, t.members(set), mapper, ks)
	}
	groups, err := r.findGroups(t, set, mapper, w)
	if err != nil {
		return nil, err
	}
	r.begin(StageEigen, 0)
	spectrum, err := cut.Solve(r.solver(), w, set.Anchors(), groups, slices.Max(ks), maxK)
	if err != nil {
		return nil, err
	}
	r.record(spectrum.Pairs, spectrum.Values)

	// 3. k-means on U. The local anchor embedding P then carries its clusters to the rows.
	r.begin(StageKMeans, 0)
	results := make([]*Result, len(ks))
	for i, k := range ks {
		result := r.resultFor(k, spectrum.Values)
		scores, err := spectrum.Cluster(result.K, r.kmeansOptions())
		if err != nil {
			return nil, err
		}
		result.Model, results[i] = r.newModel(mapper, assign.NewTable(scores, spectrum.Embedding(result.K))), result
	}
	return results, nil
}

// selectAnchors chooses anchors for k clusters, and returns the mapper on them.
// Of opts, only Steps, Exact and the least number of Neighbors are read.
func (r *run) selectAnchors(t *training, k int, opts anchor.Options) (*anchor.Set, *assign.Dense, error) {
	r.begin(StageAnchors, 0)
	s := cmp.Or(r.Neighbors, defaultNeighbors)
	opts.SIMD, opts.Seed, opts.Neighbors = r.simd, r.Seed, max(opts.Neighbors, s)
	opts.Count = r.anchorCount(t.points.Len(), k)
	set, err := anchor.Select(r.pool, t.points, t.Weights, opts)
	if err != nil {
		return nil, nil, err
	}
	m := set.Anchors().Len()
	t.near, r.shared.Settings.Anchors, r.shared.Settings.Neighbors = set.Near, m, min(s, m)
	return set, &assign.Dense{Frame: t.frame, Index: set.Index, Neighbors: min(s, m)}, nil
}

// boundSearch caps the cost of a row where most rows are still to be labelled.
// In a cloud of many dimensions the index prunes little, and the anchors that
// the cap hides are hardly nearer than those that it leaves.
func (r *run) boundSearch(t *training, set *anchor.Set, mapper *assign.Dense) error {
	const mostCandidates = 512
	if !t.Partial || t.stride() < 2 {
		return nil
	}
	narrow, err := set.Narrowed(r.pool, r.simd, t.points, mapper.Neighbors, mostCandidates)
	if err == nil {
		mapper.Index, t.near = narrow.Index, narrow.Near
	}
	return err
}

// findGroups finds the detached groups of the graph. Where the sample cannot
// tell one from a fragment, a pass over all rows counts it.
func (r *run) findGroups(t *training, set *anchor.Set, mapper assign.Mapper, w *sparse.CSR[float64]) (cut.Groups, error) {
	groups := cut.FindGroups(w, t.members(set))
	r.shared.Components = len(groups.Sizes)
	doubtful := groups.Doubtful(t.stride())
	if len(doubtful) == 0 || !t.Partial || t.Weights != nil {
		return groups, nil
	}
	scores := kernel.NewPoints(w.Rows, 1+len(doubtful))
	for anchor, group := range groups.Of {
		scores.At(anchor)[1+slices.Index(doubtful, group)] = 1
	}
	sizes, err := t.count(r.newModel(mapper, assign.NewTable(scores, scores)))
	if err != nil {
		return groups, err
	}
	for i, group := range doubtful {
		groups.Sizes[group] = float64(sizes[1+i])
	}
	return groups, nil
}
