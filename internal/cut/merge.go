package cut

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/kernel"
)

// split is two clusters that a merger may join.
type split struct {
	pair
	// valley is its clarity as a valley alone. Where that is at its clearest, clarity grows on by remoteness, the logarithm of the distance.
	clarity, valley, remoteness float64
}

// apart reports whether a valley or nothing at all lies between the sides.
func (s split) apart() bool { return s.valley > 0 || s.weight == 0 }

// link is the weight between two clusters, and the distance of their nearest nodes, or 0 until that is needed.
type link struct{ weight, gap float64 }

// merger joins clusters one pair at a time, always that of the lowest key.
type merger struct {
	*cutter
	*evidence
	clusters []cluster
	merged   unions
	left     int
	// members lists the first clusters that each has taken in.
	members [][]int32
	// links has the weight to each neighbour. Detached clusters are linked to their nearest, by a weight of zero.
	links []map[int32]link
	// centres, if the nodes have positions, is that of each first cluster, and unit the usual distance within one.
	centres kernel.Points
	unit    float64
	// nodesOf lists the nodes of each first cluster.
	nodesOf graph.Members

	key   func(split) float64
	queue splitQueue
	// credit is the number of links that each cluster may judge again, and allowance what a change to it adds.
	credit    []int
	allowance int
	// judged is the number of clusters that were left when each last had all its links judged.
	judged []int
}

func (c *cutter) newMerger(e *evidence, p partition, between *graph.Graph) *merger {
	count := len(p.clusters)
	m := &merger{cutter: c, evidence: e, clusters: slices.Clone(p.clusters), merged: newUnions(count), left: count, members: make([][]int32, count), links: make([]map[int32]link, count)}
	for a := range m.links {
		m.links[a], m.members[a] = map[int32]link{}, []int32{int32(a)}
		neighbors, weights := between.Row(a)
		for at, b := range neighbors {
			if int(b) != a {
				m.links[a][b] = link{weight: weights[at]}
			}
		}
	}
	const hubLinks, overUsual = 64, 4
	m.credit, m.allowance = make([]int, count), max(hubLinks, overUsual*between.Entries()/count)
	m.judged = make([]int, count)
	if c.Positions.Dim > 0 {
		m.nodesOf = graph.NewMembers(p.labels, count)
		m.locate()
	}
	return m
}

// orderBy sets what merges go by. An infinite key forbids one.
func (m *merger) orderBy(key func(split) float64) {
	m.key, m.queue = key, m.queue[:0]
	for a := range int32(len(m.clusters)) {
		if m.merged[a] == a {
			m.enqueue(a, m.links[a])
		}
	}
}

func (m *merger) judge(a, b int32) split {
	x, y, weight := m.clusters[a], m.clusters[b], m.links[a][b].weight
	s := split{pair: pair{a: a, b: b, weight: weight}, clarity: m.clarity(x, y, weight), valley: m.valley(x, y, weight)}
	if m.centres.Dim > 0 && s.valley > 0 && (weight == 0 || s.valley == clearest) {
		s.remoteness = math.Log1p(m.gap(a, b) / m.unit)
		s.clarity += s.remoteness
	}
	s.key = m.key(s)
	return s
}

// enqueue adds the split of the lowest key between a cluster and the given others.
func (m *merger) enqueue(a int32, others map[int32]link) {
	best := split{pair: pair{b: -1, key: math.Inf(1)}}
	for b := range others {
		if s := m.judge(a, b); s.key < best.key || s.key == best.key && b < best.b {
			best = s
		}
	}
	if best.b >= 0 {
		heap.Push(&m.queue, best)
	}
}

// refresh queues the best split of a cluster that has changed, or whose neighbour has. A hub would make
// that quadratic, so it looks at all its links only now and then, and otherwise at the given ones. Its neighbours have splits in the queue.
func (m *merger) refresh(a int32, changed map[int32]link) {
	if m.judged[a] == m.left {
		return
	}
	if m.credit[a] += m.allowance; m.credit[a] >= len(m.links[a]) {
		m.credit[a], m.judged[a], changed = 0, m.left, m.links[a]
	}
	m.enqueue(a, changed)
}

// next returns the split of the lowest key, without merging it. There is none where no linked clusters may merge.
func (m *merger) next() (split, bool) {
	if s, found := m.nextQueued(); found {
		return s, true
	}
	// Only hubs may be left.
	m.orderBy(m.key)
	return m.nextQueued()
}

func (m *merger) nextQueued() (split, bool) {
	for len(m.queue) > 0 {
		s := m.queue[0]
		if m.merged[s.a] == s.a && m.merged[s.b] == s.b {
			if now := m.judge(s.a, s.b); now.key == s.key || m.hardlyMoved(s, now) {
				return now, true
			}
		}
		if heap.Pop(&m.queue); m.merged[s.a] == s.a {
			m.refresh(s.a, nil)
		}
	}
	return split{}, false
}

// hardlyMoved reports whether a split with a hub has about the key that it was queued with. Each merge into the hub moves them all.
func (m *merger) hardlyMoved(queued, now split) bool {
	const slack = 0.05
	return len(m.links[now.b]) > m.allowance && math.Abs(now.key-queued.key) < slack*math.Abs(queued.key)
}

// merge joins the two sides of a split.
func (m *merger) merge(s split) {
	x, y := m.clusters[s.a], m.clusters[s.b]
	union := m.join(x, y, s.weight)
	if s.valley > 0 {
		// A valley says nothing of how thick either side is.
		union.bisection = max(x.bisection, y.bisection)
	}
	m.absorb(s, union)
}

// absorb replaces the two sides of a split by the given cluster.
func (m *merger) absorb(s split, union cluster) {
	keep, drop := s.a, s.b
	if len(m.links[drop])+len(m.members[drop]) > len(m.links[keep])+len(m.members[keep]) {
		keep, drop = drop, keep
	}
	m.clusters[keep], m.merged[drop], m.members[keep] = union, keep, append(m.members[keep], m.members[drop]...)
	moved := m.links[drop]
	delete(moved, keep)
	delete(m.links[keep], drop)
	for other, l := range moved {
		delete(m.links[other], drop)
		if own, linked := m.links[keep][other]; linked {
			l.weight += own.weight
			if l.gap == 0 || 0 < own.gap && own.gap < l.gap {
				l.gap = own.gap
			}
		}
		m.links[keep][other], m.links[other][keep] = l, l
	}
	m.links[drop] = nil
	m.left--
	m.refresh(keep, moved)
}

// alive lists the clusters that were not merged into another.
func (m *merger) alive() (clusters []int32) {
	for a, into := range m.merged {
		if int(into) == a {
			clusters = append(clusters, into)
		}
	}
	return clusters
}

// splitQueue is a heap of splits, the lowest key first.
type splitQueue []split

func (q splitQueue) Len() int      { return len(q) }
func (q splitQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q splitQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].key, q[j].key), cmp.Compare(q[i].a, q[j].a), cmp.Compare(q[i].b, q[j].b)) < 0
}
func (q *splitQueue) Push(s any) { *q = append(*q, s.(split)) }
func (q *splitQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
