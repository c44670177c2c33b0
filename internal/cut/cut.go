package cut

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
)

// Cut returns a clustering for each k. They share one tree, and as few eigensolves as they can.
func Cut(p Problem, ks []int, o Options) ([]*Clustering, error) {
	c := &cutter{Problem: p, Options: o}
	if p.Graph != nil {
		if err := c.prepare(); err != nil {
			return nil, err
		}
	}
	// The eigenvectors of a larger k serve a smaller.
	order := kernel.Sequence(len(ks))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(ks[b], ks[a]) })
	found := make([]*Clustering, len(ks))
	for _, i := range order {
		var err error
		if found[i], err = c.cut(ks[i]); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// cutter is a problem with what has been worked out for it so far.
type cutter struct {
	Problem
	Options
	// nodes has each node as a cluster of its own.
	nodes      []cluster
	evidence   evidence
	components int
	// total is the count of all nodes.
	total float64

	tree *tree
	// loosened has the trees of ever looser evidence that a given k has needed.
	loosened []*tree
	solved   *solution
}

// edgeObservations is what the end of an edge counts as, where a sampled row, which has several links, counts as one.
const edgeObservations = 0.25

// leastVolume is that of a node without edges. Volumes divide, and their products must not underflow.
const leastVolume = 1e-140

func (c *cutter) prepare() error {
	c.Begin(work.Graph, 0)
	g := c.Graph
	if err := g.Moderate(c.Pool); err != nil {
		return err
	}
	degrees, err := g.Degrees(c.Pool)
	if err != nil {
		return err
	}
	c.nodes = make([]cluster, g.Nodes())
	var total, count float64
	for i, volume := range volumes(g, degrees) {
		c.nodes[i] = cluster{volume: max(volume, leastVolume), count: g.Count(i), bisection: (volume - degrees[i]) / 4}
		total, count = total+volume, count+g.Count(i)
	}
	c.total = count
	// Weight within nodes is cut by nothing, and does not count against chance.
	c.evidence = evidence{Tuning: c.Tuning, rows: c.Stride > 0, stride: c.Stride, observed: min(1/c.Stride, c.MostRows*float64(g.Nodes())/count)}
	c.evidence.Doubt *= min(max(2/cmp.Or(float64(c.Positions.Dim), math.Inf(1)), c.LeastDoubt), 1)
	// In one column the weight of a cut follows the spacing of the nodes as much as the density.
	if c.Positions.Dim == 1 {
		c.evidence.Valley *= c.Linear
	}
	if total > 0 {
		c.evidence.chance = floats.Sum(degrees) / total / total
	}
	if c.Stride == 0 {
		c.evidence.stride, c.evidence.observed = min(count/float64(g.Nodes()), 1), edgeObservations*float64(g.Entries())/count
	}
	_, c.components = g.Components()
	return nil
}

func (c *cutter) cut(k int) (found *Clustering, err error) {
	var chosen *selection
	if k == AutoK {
		if chosen, err = c.choose(); err != nil {
			return nil, err
		}
		if k, err = c.bounded(chosen); err != nil {
			return nil, err
		}
	}
	switch {
	case c.Embed != nil:
		found, err = c.cutPublished(k)
	case chosen != nil && len(chosen.clusters) == k && !c.prescribed():
		found, err = c.fromTree(chosen)
	default:
		found, err = c.cutInto(min(k, len(c.nodes)))
	}
	if err != nil {
		return nil, err
	}
	if found.Wanted = k; chosen != nil {
		found.Scores, found.Nearest = chosen.scores, chosen.nearest
	}
	if c.Embed != nil {
		return found, nil
	}
	found.Structureless = found.Structureless || !c.Clouds && c.components == len(c.nodes) && 1 < k && k < len(c.nodes)
	found.Components, found.Regularization = c.components, max(c.Regularization, 0)
	found.Sizes = make([]int, Renumber(found.Labels))
	for _, label := range found.Labels {
		found.Sizes[label]++
	}
	if c.tree != nil {
		found.Levels, err = c.levelsAround(found.Labels, len(found.Sizes))
	}
	return found, err
}

// choose returns the clusters that stand out. The allowance for chance is there to keep
// clouds whole, so rows that show no split, and yet are no cloud, are judged again with less.
func (c *cutter) choose() (*selection, error) {
	t, err := c.grown()
	if err != nil {
		return nil, err
	}
	if len(t.standOut.clusters) > 1 || c.Shaped == nil {
		return t.standOut, nil
	}
	kept, _ := c.kept(t.standOut.stray, 1)
	if shaped, err := c.Shaped(kept); err != nil || !shaped {
		return t.standOut, err
	}
	e := c.evidence
	e.Doubt /= c.Loosening
	if c.tree, err = c.growTree(e); err != nil {
		return nil, err
	}
	return c.tree.standOut, nil
}

// bounded returns the k that the bounds leave of a choice. Past MaxK, that is a level with support near it, if there is one.
func (c *cutter) bounded(chosen *selection) (int, error) {
	k := len(chosen.clusters)
	if c.MaxK == 0 || k <= c.MaxK {
		return min(max(k, c.MinK), cmp.Or(c.MaxK, len(c.nodes))), nil
	}
	levels, err := c.levelsAround(chosen.labels, k)
	k = c.MaxK
	for _, level := range levels {
		if max(c.MinK, c.MaxK/2+1) <= level.K && level.K <= c.MaxK {
			k = level.K
		}
	}
	return k, err
}

// grown returns the tree, and grows it the first time.
func (c *cutter) grown() (_ *tree, err error) {
	if c.tree == nil {
		c.Begin(work.Graph, 0)
		c.tree, err = c.growTree(c.evidence)
	}
	return c.tree, err
}

// fromTree returns the clusters of a selection, whose strays follow their hosts.
func (c *cutter) fromTree(s *selection) (*Clustering, error) {
	kept, aside := c.kept(s.stray, 1)
	host, err := c.hosts(kept, aside)
	if err != nil {
		return nil, err
	}
	found := &Clustering{Stray: s.stray, Crowded: s.crowded}
	found.Labels, found.Orphans = c.follow(compose(s.labels, kept), kept, host)
	return found, c.embedClusters(found, Renumber(found.Labels), kept, host)
}
