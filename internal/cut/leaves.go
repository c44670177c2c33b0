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
	// standOut is the clusters whose splits stand out. Where valleys suffice for those, finest may also have the parts of structured ones.
	standOut, finest *selection
	// coarse is the nodes in a few dozen small clusters, or nil if the leaves are more.
	coarse []int32
}

// growTree finds the leaves. It grows clusters until only valleys part them. Those that
// are structured then go back to their parts at the time that modularity would have stopped.
// Where the valleys suffice, those parts are only a finer level, and are looked for only if levels are asked for.
func (c *cutter) growTree(e evidence) (*tree, error) {
	t := &tree{evidence: e}
	g := newGrowth(c.Pool, &t.evidence, c.Graph, c.nodes)
	t.resolve(c.nodes, 0)
	parts, err := g.until(true)
	if err != nil {
		return nil, err
	}
	if t.leaves, err = g.until(false); err != nil {
		return nil, err
	}
	t.coarse = g.coarse
	if err := c.polish(t, 0); err != nil {
		return nil, err
	}
	parted := t
	if c.Structured != nil && t.standOut.clarity*entropy(t.standOut.clusters) >= e.Sufficient {
		if !c.Levels {
			return t, nil
		}
		parted = &tree{evidence: t.evidence, leaves: t.leaves.clone(), standOut: t.standOut}
	}
	err = c.restoreParts(parted, parts)
	if err == nil && !parted.structured && g.peak.labels != nil {
		// A few large communities hold random graphs, whose many parts have no more modularity than chance.
		err = c.restoreParts(parted, g.peak)
	}
	if err != nil || !parted.structured {
		return t, err
	}
	err = c.polish(parted, t.resolution)
	t.finest = parted.standOut
	return t, err
}

// polish moves the nodes on the borders of a tree's leaves, and finds the clusters that stand out.
func (c *cutter) polish(t *tree, resolution float64) (err error) {
	// Modularity would draw the nodes of a large cluster across a valley to a small one.
	still := make([]bool, len(c.nodes))
	for i, leaf := range t.leaves.labels {
		still[i] = resolution > 0 && !t.leaves.clusters[leaf].structured
	}
	t.leaves.refine(c.Graph, c.nodes, still, resolution, 4*t.Sweeps, new(linkSums))
	if t.between, err = c.Graph.Contract(c.Pool, t.leaves.labels, len(t.leaves.clusters)); err == nil {
		t.standOut, err = c.selectClusters(t, AutoK)
		t.finest = t.standOut
	}
	return err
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

// restoreParts replaces the leaves of each structured cluster that stands out by the parts that lie mostly in it. Strays are judged on their own.
func (c *cutter) restoreParts(t *tree, parts partition) error {
	whole := partition{slices.Clone(t.standOut.labels), slices.Concat(t.standOut.clusters, t.leaves.clusters)}
	for i, stray := range t.standOut.stray {
		if stray {
			whole.labels[i] = int32(len(t.standOut.clusters)) + t.leaves.labels[i]
		}
	}
	home, homeLeaf := c.homes(parts, whole), c.homes(parts, t.leaves)
	partsOf, members := graph.NewMembers(home, len(whole.clusters)), graph.NewMembers(whole.labels, len(whole.clusters))
	structured := make([]bool, len(whole.clusters))
	err := c.Pool.Try(len(structured), func(_, a int) (err error) {
		switch {
		case len(partsOf.Of(a)) < 2:
		case c.Structured != nil:
			structured[a], err = c.Structured(members.Of(a), len(partsOf.Of(a)))
		default:
			structured[a] = c.isNetwork(members.Of(a), whole.labels, parts)
		}
		return err
	})
	if t.structured = slices.Contains(structured, true); err != nil || !t.structured {
		return err
	}
	first := int32(len(t.leaves.clusters))
	for _, part := range parts.clusters {
		part.structured = true
		t.leaves.clusters = append(t.leaves.clusters, part)
	}
	for i, part := range parts.labels {
		if structured[home[part]] {
			t.leaves.labels[i] = first + part
		} else if structured[whole.labels[i]] {
			t.leaves.labels[i] = homeLeaf[part]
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
