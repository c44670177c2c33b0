package cut

import (
	"math"
	"slices"
)

// leastSupport is that of a level whose splits are half again as clear as those that it leaves.
const leastSupport = 0.4

// levelsAround returns the levels of the tree, bent so as to pass through the given k clusters.
//
// The finest clusters are nested in those, and merged in the order of their clarity alone:
// first within the given clusters, then across them. A level is where the clarity leaps.
func (c *cutter) levelsAround(labels []int32, k int) ([]Level, error) {
	finest := c.tree.finest.partition
	fine, home := c.nest(finest, c.likeIn(finest, labels, k))
	between, err := c.Graph.Contract(c.Pool, fine.labels, len(fine.clusters))
	if err != nil {
		return nil, err
	}
	m := c.newMerger(&c.tree.evidence, fine, between)
	if err := m.connect(); err != nil {
		return nil, err
	}
	// Parts of one cluster that nothing links merge last within it.
	first := slices.Repeat([]int32{-1}, k)
	for a, in := range home {
		if first[in] < 0 {
			first[in] = int32(a)
		}
		m.link(int32(a), first[in])
	}
	var merges []split
	for _, within := range []bool{true, false} {
		m.orderBy(func(s split) float64 {
			if within && home[s.a] != home[s.b] {
				return math.Inf(1)
			}
			return s.clarity
		})
		for s, found := m.next(); found; s, found = m.next() {
			m.merge(s)
			merges = append(merges, s)
		}
	}
	return levelsOf(fine, merges, labels, k), nil
}

// levelsOf returns the level of k clusters, which has the given labels, the finest, and each other that has the most support within a factor of two in k.
func levelsOf(fine partition, merges []split, labels []int32, k int) (levels []Level) {
	count := len(fine.clusters)
	support, uncut := make([]float64, count), 0.0
	for done, s := range merges {
		support[done], uncut = max(s.clarity-uncut, 0), max(uncut, s.clarity)
	}
	merged := newUnions(count)
	for done := range count {
		left := count - done
		if left == k {
			levels = append(levels, Level{k, support[done], labels})
		} else if done == 0 || support[done] >= leastSupport && support[done] >= slices.Max(support[max(count-2*left+1, 0):min(count-left/2, count)]) {
			level := Level{left, support[done], merged.apply(fine).labels}
			Renumber(level.Labels)
			levels = append(levels, level)
		}
		if done < len(merges) {
			merged[merged.find(merges[done].b)] = merged.find(merges[done].a)
		}
	}
	slices.Reverse(levels)
	return levels
}

// likeIn returns the partition with the given labels, whose clusters are as thick as those of known that they mostly lie in.
func (c *cutter) likeIn(known partition, labels []int32, k int) partition {
	p := partition{labels, make([]cluster, k)}
	for i, label := range labels {
		p.clusters[label].volume += c.nodes[i].volume
		p.clusters[label].count += c.nodes[i].count
	}
	for a, in := range c.homes(p, known) {
		own, like := &p.clusters[a], known.clusters[in]
		own.bisection, own.structured = like.bisection*min(own.volume/max(like.volume, 1e-300), 1), like.structured
	}
	return p
}

// nest bends fine so that each of its clusters lies within one of coarse, which it returns too. A node outside
// its cluster's home joins a neighbour's cluster that is at home there, or else the first. A cluster of coarse that is home to none stays whole.
func (c *cutter) nest(fine, coarse partition) (nested partition, home []int32) {
	home, nested = c.homes(fine, coarse), fine.clone()
	first := slices.Repeat([]int32{-1}, len(coarse.clusters))
	for a, in := range slices.Backward(home) {
		first[in] = int32(a)
	}
	for in, a := range first {
		if a < 0 {
			first[in], nested.clusters = int32(len(nested.clusters)), append(nested.clusters, coarse.clusters[in])
		}
	}
	for i, in := range coarse.labels {
		if home[fine.labels[i]] == in {
			continue
		}
		nested.labels[i] = first[in]
		var strongest float64
		neighbors, weights := c.Graph.Row(i)
		for at, j := range neighbors {
			if a := fine.labels[j]; home[a] == in && weights[at] > strongest {
				nested.labels[i], strongest = a, weights[at]
			}
		}
	}
	nested.recount(c.nodes)
	home = make([]int32, len(nested.clusters))
	for i, a := range nested.labels {
		home[a] = coarse.labels[i]
	}
	return nested, home
}
