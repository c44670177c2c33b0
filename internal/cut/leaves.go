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
	parts, err := g.until(e.resolution)
	if err != nil {
		return nil, err
	}
	if t.leaves, err = g.until(0); err != nil {
		return nil, err
	}
	t.coarse = g.coarse
	polish := func() (err error) {
		t.leaves.refine(c.Graph, c.nodes, e.resolution, 2*e.Sweeps, &g.sums[0])
		if t.between, err = c.Graph.Contract(c.Pool, t.leaves.labels, len(t.leaves.clusters)); err == nil {
			t.standOut, err = c.selectClusters(t, AutoK)
		}
		return err
	}
	if err := polish(); err != nil || t.standOut.clarity*entropy(t.standOut.clusters) >= e.Sufficient {
		return t, err
	}
	if err := c.restoreParts(t, parts); err != nil || !t.structured {
		return t, err
	}
	return t, polish()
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
			structured[leaf] = c.isNetwork(whole.clusters[leaf], members.Of(leaf), parts)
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

// isNetwork is [Problem.Structured] for a graph alone. The cluster must expand as no mesh
// does, and its parts must have more modularity than those of a random graph.
func (c *cutter) isNetwork(whole cluster, nodes []int32, parts partition) bool {
	// Any smooth similarity reaches a little, however dense it is.
	const leastModularity = 0.25
	var within, degree float64
	volumes := map[int32]float64{}
	var order []int32
	for _, i := range nodes {
		neighbors, weights := c.Graph.Row(int(i))
		var squares float64
		for at, j := range neighbors {
			if j != i {
				if squares += weights[at] * weights[at]; parts.labels[j] == parts.labels[i] {
					within += weights[at]
				}
			}
		}
		if _, seen := volumes[parts.labels[i]]; !seen {
			order = append(order, parts.labels[i])
		}
		volumes[parts.labels[i]] += c.nodes[i].volume
		if squares > 0 {
			degree += c.nodes[i].volume * c.nodes[i].volume / squares / float64(len(nodes))
		}
	}
	modularity := within / whole.volume
	for _, part := range order {
		modularity -= math.Pow(volumes[part]/whole.volume, 2)
	}
	// Guimerà, Sales-Pardo and Amaral (2004) give the modularity of a random graph.
	chance := (1 - 2/math.Sqrt(float64(len(nodes)))) * math.Pow(2/degree, 2.0/3)
	return whole.growth > math.Log(c.Expansion) && modularity > max(chance, leastModularity)
}
