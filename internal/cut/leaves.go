package cut

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
)

// tree is the finest clusters that have support. Merging them, by [merger], gives every other level.
type tree struct {
	evidence
	leaves partition
	// between is the graph of the leaves.
	between *graph.Graph
	// structured reports that some leaves are parted only by modularity.
	structured bool
	// lenient lets splits without evidence make up a given k.
	lenient bool
	// standOut is the clusters whose splits stand out.
	standOut *selection
	// coarse is the nodes in a few dozen small clusters, or nil if the leaves are more.
	coarse []int32
}

// growTree finds the leaves. It grows clusters until only valleys part them. Those that
// are structured then go back to their parts at the time that modularity would have stopped.
func (c *cutter) growTree(e evidence) (*tree, error) {
	t := &tree{evidence: e}
	g := newGrowth(c.Pool, &t.evidence, c.Graph, c.nodes)
	parts, err := g.until(true)
	if err != nil {
		return nil, err
	}
	if t.leaves, err = g.until(false); err != nil {
		return nil, err
	}
	t.coarse = g.coarse
	polish := func(resolution float64) (err error) {
		// Modularity would draw the nodes of a large cluster across a valley to a small one.
		still := make([]bool, len(c.nodes))
		for i, leaf := range t.leaves.labels {
			still[i] = resolution > 0 && !t.leaves.clusters[leaf].structured
		}
		t.leaves.refine(c.Graph, c.nodes, still, resolution, 4*e.Sweeps, &g.sums[0])
		if t.between, err = c.Graph.Contract(c.Pool, t.leaves.labels, len(t.leaves.clusters)); err == nil {
			t.standOut, err = c.selectClusters(t, AutoK)
		}
		return err
	}
	if err := polish(0); err != nil || c.Structured != nil && t.standOut.clarity*entropy(t.standOut.clusters) >= e.Sufficient {
		return t, err
	}
	if err := c.restoreParts(t, parts); err != nil || !t.structured {
		return t, err
	}
	return t, polish(e.resolution)
}

// entropy returns that of a row's cluster.
func entropy(clusters []cluster) float64 {
	var total, sum float64
	for _, c := range clusters {
		if c.count > 0 {
			total, sum = total+c.count, sum+c.count*math.Log(c.count)
		}
	}
	return math.Log(total) - sum/total
}

// restoreParts replaces each structured leaf by the parts that lie mostly in it.
func (c *cutter) restoreParts(t *tree, parts partition) error {
	whole, home := t.leaves, c.homes(parts, t.leaves)
	partsOf, members := graph.NewMembers(home, len(whole.clusters)), graph.NewMembers(whole.labels, len(whole.clusters))
	structured := make([]bool, len(whole.clusters))
	err := c.Pool.Try(len(structured), func(_, leaf int) (err error) {
		switch {
		case len(partsOf.Of(leaf)) < 2:
		case c.Structured != nil:
			structured[leaf], err = c.Structured(members.Of(leaf))
		default:
			structured[leaf] = c.isNetwork(members.Of(leaf), whole.labels, parts)
		}
		return err
	})
	if t.structured = slices.Contains(structured, true); err != nil || !t.structured {
		return err
	}
	first := int32(len(whole.clusters))
	for _, part := range parts.clusters {
		part.structured = true
		t.leaves.clusters = append(t.leaves.clusters, part)
	}
	for i, part := range parts.labels {
		if structured[home[part]] {
			t.leaves.labels[i] = first + part
		} else if structured[whole.labels[i]] {
			t.leaves.labels[i] = home[part]
		}
	}
	t.leaves.recount(c.nodes)
	return nil
}

// homes returns, for each cluster of fine, the cluster of coarse that has most of its volume.
func (c *cutter) homes(fine, coarse partition) []int32 {
	home, members := make([]int32, len(fine.clusters)), graph.NewMembers(fine.labels, len(fine.clusters))
	volume := make([]float64, len(coarse.clusters))
	for a := range home {
		nodes := members.Of(a)
		for _, i := range nodes {
			volume[coarse.labels[i]] += c.nodes[i].volume
		}
		top := -1.0
		for _, i := range nodes {
			b := coarse.labels[i]
			if volume[b] > top {
				home[a], top = b, volume[b]
			}
			volume[b] = 0
		}
	}
	return home
}
