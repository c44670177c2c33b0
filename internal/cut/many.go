package cut

import "github.com/ascfast/ascfast/kernel"

// mostSolved is the k past which eigenvectors take too long even where the tree lacks clusters.
const mostSolved = 4 * mostEigenvectors

// byMerging returns k clusters without eigenvectors. It merges the leaves of a tree, or the
// nodes if those are too few, and stops at k even if splits without evidence are left.
func (c *cutter) byMerging(t *tree, k int) (*Clustering, error) {
	lenient := *t
	if lenient.lenient = true; len(t.leaves.clusters) < k {
		lenient.leaves, lenient.between = partition{kernel.Sequence(len(c.nodes)), c.nodes}, c.Graph
	}
	best, err := c.selectClusters(&lenient, k)
	if err != nil {
		return nil, err
	}
	return c.fromTree(best)
}

// leastKey returns the key below which a split is merged whatever k is. Only too small a cluster has one under -clearest.
func (t *tree) leastKey() float64 {
	if t.lenient {
		return -clearest
	}
	return 1
}
