package cut

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/internal/graph"
)

// meetMinSize is the last resort for clusters of the latest eigenvectors that are too small.
// They join their neighbours, and the largest are halved in their place.
func (c *cutter) meetMinSize(found *Clustering) error {
	counts := c.countsOf(found.Labels)
	if slices.Min(counts) >= c.MinSize || slices.Max(counts) < 2*c.MinSize {
		return nil
	}
	small := make([]bool, len(c.nodes))
	for i, label := range found.Labels {
		small[i] = counts[label] < c.MinSize
	}
	kept, aside := c.kept(small, 1)
	host, err := c.hosts(kept, aside)
	if err != nil {
		return err
	}
	labels, _ := c.follow(compose(found.Labels, kept), kept, host)
	for k := Renumber(labels); k < len(counts); k++ {
		now := c.countsOf(labels)
		largest := floats.MaxIdx(now)
		nodes := c.alongWidest(graph.NewMembers(labels, k).Of(largest))
		if len(nodes) < 2 {
			// A pile cannot be halved, and fewer clusters would hide that the size was not met.
			return nil
		}
		var moved float64
		for _, i := range nodes[:len(nodes)-1] {
			if moved < now[largest]/2 {
				labels[i], moved = int32(k), moved+c.nodes[i].count
			}
		}
	}
	found.Labels = labels
	return nil
}

// alongWidest sorts nodes by the eigenvector that varies most among them.
func (c *cutter) alongWidest(nodes []int32) []int32 {
	s := c.solved
	entry := func(node int32, j int) float64 {
		if at := s.host[node]; at >= 0 {
			return s.vectorsAt(int(at))[j]
		}
		return 0
	}
	values, widths := make([]float64, len(nodes)), make([]float64, s.Count)
	for j := range widths {
		for at, node := range nodes {
			values[at] = entry(node, j)
		}
		widths[j] = stat.PopVariance(values, nil)
	}
	widest := floats.MaxIdx(widths)
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(entry(a, widest), entry(b, widest)) })
	return nodes
}
