package cut

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
)

// solution is the spectrum of the nodes that are no strays.
type solution struct {
	*spectrum
	// host is, for every node, the place among the kept of the one that it follows, or -1.
	kept, host []int32
}

// affinity returns the graph that eigenvectors are taken from.
func (c *cutter) affinity() *graph.Graph { return cmp.Or(c.Affinity, c.Graph) }

// width returns the number of eigenvectors that the embedding of k clusters has, and that labels are read from.
func (c *cutter) width(k int) (embedded, read int) {
	switch {
	case c.Dimensions > 0:
		// The first eigenvector is constant, so it takes a second to split a graph.
		return max(c.Dimensions, min(k, 2)), max(c.Dimensions, min(k, 2))
	case c.Affinity != nil && c.Assign == KMeans:
		return k, k + min(k/2, 32) + 4
	}
	return k, k
}

// solveKept returns at least count pairs of the kept nodes' graph, from the last solve if that had them.
func (c *cutter) solveKept(kept, host []int32, count int) (_ *spectrum, err error) {
	if c.solved != nil && c.solved.Count >= min(count, len(kept)) && slices.Equal(c.solved.kept, kept) {
		return c.solved.spectrum, nil
	}
	c.Begin(work.Eigen, 0)
	g := c.affinity()
	if len(kept) < g.Nodes() {
		// A stray may be a bridge, so its host takes over its links.
		if g, err = g.Absorb(c.Pool, kept, host); err != nil {
			return nil, err
		}
	}
	s, err := solve(g, count, c.Options)
	c.solved = &solution{s, kept, host}
	return s, err
}

// flat is the μ from which an eigenvector splits its graph no better than chance.
const flat = 1 - 1e-9

// byEigenvectors reads k clusters from the eigenvectors of the nodes that are
// no strays. They are evident if each is large, and lies along an axis of its own.
func (c *cutter) byEigenvectors(k int, stray []bool) (found *Clustering, evident bool, err error) {
	kept, aside := c.kept(stray, k)
	host, err := c.hosts(kept, aside)
	if err != nil {
		return nil, false, err
	}
	embedded, read := c.width(k)
	s, err := c.solveKept(kept, host, read)
	if err != nil {
		return nil, false, err
	}
	c.Begin(work.KMeans, 0)
	read = min(read, s.Count)
	points, err := s.unitRows(c.Options, c.gains(s, k, read))
	if err != nil {
		return nil, false, err
	}
	labels, evident, err := s.label(c.Options, points, k)
	if err != nil {
		return nil, false, err
	}
	found = &Clustering{Mu: s.Values[:read], Solve: s.outcome()}
	found.Structureless = 1 < k && k < len(c.nodes) && !c.Ratio && s.Values[1] >= flat
	if len(aside) > 0 {
		found.Stray = make([]bool, len(c.nodes))
		for _, node := range aside {
			found.Stray[node] = true
		}
	}
	found.Labels, found.Orphans = c.follow(labels, kept, host)
	if c.Affinity != nil {
		points = s.scaledColumns(min(embedded, s.Count))
	}
	found.Embedding = spread(points, host, len(aside) > 0)
	return found, evident, nil
}

// leastGain keeps an eigenvector in play when its eigenvalue is zero or below.
const leastGain = 0.01

// gains weighs the eigenvectors for k-means as a random walk would, so that the weakest count least.
// In an affinity the walk is as long as takes it across one of k clusters, and in a graph it is one step.
func (c *cutter) gains(s *spectrum, k, count int) []float64 {
	gains := slices.Repeat([]float64{1}, count)
	for j := 0; j < count && c.Assign == KMeans; j++ {
		if c.Affinity != nil {
			gains[j] = math.Exp(-c.Damping * s.Values[j] / max(s.Values[min(k, count-1)], 1e-12))
		} else if !c.Ratio {
			gains[j] = max(1-s.Values[j], leastGain)
		}
	}
	return gains
}

// spread gives each node the point of its host, or the origin if it has none.
func spread(points kernel.Points, host []int32, needed bool) kernel.Points {
	if !needed {
		return points
	}
	all := kernel.NewPoints(len(host), points.Dim)
	for node, at := range host {
		if at >= 0 {
			copy(all.At(node), points.At(int(at)))
		}
	}
	return all
}

// Eigenvectors returns the lowest eigenvectors of a problem's affinity, each with a mean square of 1.
// Groups that would get none of count clusters take no eigenvector, but the entries of their nearest nodes.
func Eigenvectors(p Problem, count int, o Options) (*Embedding, error) {
	c := &cutter{Problem: p, Options: o}
	if err := c.prepare(); err != nil {
		return nil, err
	}
	_, best, err := c.bestSplits(count)
	if err != nil {
		return nil, err
	}
	kept, aside := c.kept(best.stray, count)
	host, err := c.hosts(kept, aside)
	if err != nil {
		return nil, err
	}
	s, err := c.solveKept(kept, host, count+1)
	if err != nil {
		return nil, err
	}
	return &Embedding{Nodes: spread(s.scaledColumns(min(count, s.Count)), host, len(aside) > 0), Solve: s.outcome(), Mu: s.Values}, nil
}
