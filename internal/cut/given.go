package cut

import "slices"

const (
	// largeGraph is the entries from which the eigenvectors of a few clusters cost less than the tree.
	largeGraph = 1 << 16
	// mostEigenvectors is the k past which an eigensolve costs more than it can add to the tree.
	mostEigenvectors = 128
)

// cutInto returns k clusters: the tree's where plain valleys part them, and otherwise the better of its and the eigenvectors'.
func (c *cutter) cutInto(k int) (*Clustering, error) {
	if c.Graph.Entries() > largeGraph && c.Affinity == nil && k <= mostEigenvectors && c.components <= k && c.tree == nil && !c.Levels && c.MinSize == 0 {
		if found, evident, err := c.byEigenvectors(k, nil); evident || err != nil {
			return found, err
		}
	}
	if c.Clouds && !c.prescribed() {
		t, err := c.grown()
		if err != nil {
			return nil, err
		}
		return c.byMerging(t, k)
	}
	t, best, err := c.bestSplits(k)
	if err != nil {
		return nil, err
	}
	if len(best.clusters) < k && k > mostSolved && !c.prescribed() {
		return c.byMerging(t, k)
	}
	complete := len(best.clusters) == k && !c.prescribed()
	// In a mesh that has more than k valleys, the choice among them is the eigenvectors'.
	plain := t == c.tree && (!t.structured || best.clarity > clearest/2) && (c.Affinity != nil || len(t.standOut.clusters) <= k)
	if complete && (plain || k > mostEigenvectors || best.crowded > 0) {
		return c.fromTree(best)
	}
	found, err := c.withoutScraps(k, t, best)
	if err == nil && !complete {
		err = c.meetMinSize(found)
	}
	if err != nil || !complete || !c.prefers(t, best, found.Labels) {
		return found, err
	}
	return c.fromTree(best)
}

// bestSplits returns at most k clusters, and the tree that they are from.
//
// To be told k is to be told that there are clusters. So before a group that does not stand out
// takes one, or a shape is cut in two, splits that are nearly valleys get their turn. Where k
// is too large for eigenvectors, the evidence is loosened on until there are enough.
func (c *cutter) bestSplits(k int) (t *tree, best *selection, err error) {
	const mostLoosenings = 8
	if t, err = c.grown(); err != nil {
		return nil, nil, err
	}
	for step := 0; ; step++ {
		if best, err = c.selectClusters(t, k); err != nil {
			return nil, nil, err
		}
		lacking := len(best.clusters) < k && !c.prescribed()
		once := step == 0 && !t.structured && (lacking || best.doubtful)
		if !once && !(lacking && k > mostEigenvectors && step < mostLoosenings) {
			return t, best, nil
		}
		if step == len(c.loosened) {
			e := t.evidence
			e.Valley, e.Doubt, e.chance = c.Loosening*e.Valley, e.Doubt/c.Loosening, c.Loosening*e.chance
			if t, err = c.growTree(e); err != nil {
				return nil, nil, err
			}
			c.loosened = append(c.loosened, t)
		}
		t = c.loosened[step]
	}
}

// withoutScraps returns k clusters of the eigenvectors. One that is too small, or is a scrap
// which the tree gave no cluster, joins the strays, and the eigenvectors are found again.
func (c *cutter) withoutScraps(k int, t *tree, best *selection) (*Clustering, error) {
	const mostSolves = 3
	small := func(count float64) bool { return strayShare*count < c.total/float64(k) }
	stray := slices.Clone(best.stray)
	for i, marked := range stray {
		leaf := t.leaves.clusters[t.leaves.labels[i]]
		linked, _ := t.between.Row(int(t.leaves.labels[i]))
		stray[i] = marked && (small(leaf.count) || leaf.count < c.MinSize || len(linked) < 2 || c.Affinity != nil)
	}
	for solves := 1; ; solves++ {
		found, _, err := c.byEigenvectors(k, stray)
		if err != nil || solves == mostSolves || (c.Regularization != 0 || c.isMesh(t)) && c.MinSize == 0 {
			return found, err
		}
		counts := c.countsOf(found.Labels)
		more, grew := make([]bool, len(c.nodes)), false
		for i, label := range found.Labels {
			count := counts[label]
			scrap := small(count) && strayShare*count < best.clusters[best.labels[i]].count
			was := stray != nil && stray[i]
			more[i] = was || scrap || count < c.MinSize
			grew = grew || more[i] != was
		}
		if !grew {
			return found, nil
		}
		if !t.structured {
			// A cloud is so costly to halve that one loose node after another would take a scrap's place.
			c.markLoose(more, k, small)
		}
		stray = more
	}
}

// markLoose marks the small nodes that hang on loosely enough to take one of the latest k eigenvectors, or nearly.
func (c *cutter) markLoose(stray []bool, k int, small func(count float64) bool) {
	const nearly = 2.5
	s := c.solved
	for at, i := range s.kept {
		if small(c.nodes[i].count) && s.degree[at] < nearly*s.Values[min(k, s.Count)-1]*s.mass[at] {
			stray[i] = true
		}
	}
}

// isMesh reports whether most nodes of a given graph lie where only valleys part clusters.
// There a scrap's place would go to a cut across an object, and modularity means nothing.
func (c *cutter) isMesh(t *tree) bool {
	var structured float64
	for _, leaf := range t.leaves.clusters {
		if leaf.structured {
			structured += leaf.count
		}
	}
	return c.Affinity == nil && 2*structured < c.total
}

// prefers reports whether the clusters of a tree are better than the labels that eigenvectors gave.
func (c *cutter) prefers(t *tree, best *selection, labels []int32) bool {
	switch {
	case slices.Min(c.countsOf(labels)) < c.MinSize:
		return true
	case !t.structured || c.isMesh(t):
		return c.Clearly*c.normalizedCut(best.labels) < c.normalizedCut(labels)
	}
	return c.Affinity == nil && c.modularity(labels) < c.Trust*c.modularity(best.labels)
}

// countsOf returns the count of each cluster.
func (c *cutter) countsOf(labels []int32) []float64 {
	counts := make([]float64, slices.Max(labels)+1)
	for i, label := range labels {
		counts[label] += c.nodes[i].count
	}
	return counts
}
