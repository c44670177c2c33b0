package cut

import (
	"slices"

	"github.com/ascfast/ascfast/kernel"
)

// partition is a graph's nodes in clusters.
type partition struct {
	labels   []int32
	clusters []cluster
}

func (p partition) clone() partition {
	return partition{slices.Clone(p.labels), slices.Clone(p.clusters)}
}

// through returns the partition of a finer graph, whose nodes lie in the given nodes of this one.
func (p partition) through(nodeOf []int32) partition {
	return partition{compose(p.labels, nodeOf), slices.Clone(p.clusters)}
}

// compose returns outer[inner[i]] for every i.
func compose(outer, inner []int32) []int32 {
	composed := make([]int32, len(inner))
	for i, at := range inner {
		composed[i] = outer[at]
	}
	return composed
}

// recount numbers the clusters that have nodes, and sets their volumes and counts from those.
func (p *partition) recount(nodes []cluster) {
	number := slices.Repeat([]int32{-1}, len(p.clusters))
	var clusters []cluster
	for i, label := range p.labels {
		if number[label] < 0 {
			c := p.clusters[label]
			c.volume, c.count = 0, 0
			number[label], clusters = int32(len(clusters)), append(clusters, c)
		}
		p.labels[i] = number[label]
		clusters[number[label]].volume += nodes[i].volume
		clusters[number[label]].count += nodes[i].count
	}
	p.clusters = clusters
}

// unions records which clusters were merged into which.
type unions []int32

func newUnions(count int) unions { return kernel.Sequence(count) }

func (u unions) find(a int32) int32 {
	for u[a] != a {
		u[a] = u[u[a]]
		a = u[a]
	}
	return a
}

// apply returns the partition after the merges. The clusters that remain must be up to date.
func (u unions) apply(p partition) partition {
	p = p.clone()
	u.update(&p)
	return p
}

// update is apply in place.
func (u unions) update(p *partition) {
	number, left := make([]int32, len(u)), p.clusters[:0]
	for a := range int32(len(u)) {
		if u[a] == a {
			number[a], left = int32(len(left)), append(left, p.clusters[a])
		}
	}
	for a := range int32(len(u)) {
		number[a] = number[u.find(a)]
	}
	for i, label := range p.labels {
		p.labels[i] = number[label]
	}
	p.clusters = left
}
