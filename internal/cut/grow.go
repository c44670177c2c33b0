package cut

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// growth is clusters that grow from single nodes, in rounds. Each round merges the pairs
// that are the most tightly linked for their volumes, but never across a valley, and then lets
// single nodes move. The graph is contracted on the way, so that the rounds get cheaper.
type growth struct {
	*evidence
	pool *parallel.Pool
	sums []linkSums

	// graph has the nodes that move, and nodeOf is that of each node of the problem.
	graph  *graph.Graph
	nodes  []cluster
	nodeOf []int32
	partition
	// inside marks nodes that have no edge to another cluster, which most rounds can skip.
	inside []bool
	// earlier is the labels of the round that the next contraction goes back to, which had earlierCount clusters.
	earlier      []int32
	earlierCount int
	// coarse is the problem's nodes in the first clusters that were few enough for the dense eigensolver.
	coarse []int32

	// peak is the clusters of the most modularity, if a graph's had more once only valleys parted them than when modularity did.
	peak           partition
	peakModularity float64

	// These are the memory of a round.
	pairs, sorted        []pair
	order                []uint64
	valleyBelow, outward []float64
}

const (
	// A graph of over fewEntries is contracted to about 1/shrinkage of its nodes, once those outnumber the clusters by lag.
	fewEntries, shrinkage, lag = 2000, 3, 3
	// A round that merges under one cluster in stalled is the last. The few merges that are left cost a [merger] less.
	stalled = 100
	// While there are over manyClusters of under youngNodes each, a cluster may take in that many at once. Single moves mend
	// what that mixes, and a large network needs a third fewer rounds.
	manyClusters, youngNodes = 1 << 12, 4
	// coarseNodes is about the order up to which the dense eigensolver is the faster.
	coarseNodes = 64
)

func newGrowth(pool *parallel.Pool, e *evidence, g *graph.Graph, nodes []cluster) *growth {
	return &growth{
		evidence: e, pool: pool, sums: make([]linkSums, pool.Threads()), graph: g, nodes: nodes, nodeOf: kernel.Sequence(len(nodes)), inside: make([]bool, len(nodes)),
		partition: partition{kernel.Sequence(len(nodes)), slices.Clone(nodes)},
	}
}

// until grows the clusters until valleys part them all, or with modular either those or modularity, and returns them.
func (g *growth) until(modular bool) (partition, error) {
	for {
		if g.coarse == nil && len(g.clusters) <= coarseNodes {
			g.coarse = compose(g.labels, g.nodeOf)
		}
		if err := g.contract(); err != nil {
			return partition{}, err
		}
		pairs, between, err := g.tightest(modular)
		if !g.rows {
			g.notePeak(modularityOf(g.clusters, between), modular)
		}
		if err != nil || len(pairs) == 0 {
			return g.through(g.nodeOf), err
		}
		if modular {
			g.resolve(g.clusters, between)
		}
		pairs = g.tightestFirst(pairs)
		least := pairs[int(g.Eagerness*float64(len(pairs)-1))].key
		before := len(g.clusters)
		if before > manyClusters && before*youngNodes > len(g.nodeOf) {
			g.merge(pairs, least/youngNodes)
		} else {
			g.merge(pairs, least)
		}
		g.refine(g.graph, g.nodes, g.inside, least, g.Sweeps, &g.sums[0])
		if stalled*(before-len(g.clusters)) < before {
			return g.through(g.nodeOf), nil
		}
	}
}

// notePeak keeps the clusters if they have more modularity than those at which it stopped, and all since.
func (g *growth) notePeak(modularity float64, modular bool) {
	if modular {
		g.peakModularity = modularity
	} else if modularity > g.peakModularity {
		g.peakModularity, g.peak = modularity, g.through(g.nodeOf)
	}
}

// contract makes nodes of the clusters of an earlier round, cut along today's borders. Each cluster keeps several, so that its borders can still move.
func (g *growth) contract() (err error) {
	switch count := len(g.clusters); {
	case g.graph.Entries() <= fewEntries:
		return nil
	case g.earlier == nil && shrinkage*count <= len(g.nodes):
		g.earlier, g.earlierCount = slices.Clone(g.labels), count
	}
	if g.earlier == nil || lag*len(g.clusters) > g.earlierCount {
		return nil
	}
	// Nodes are numbered cluster by cluster.
	members, nodeOf := graph.NewMembers(g.labels, len(g.clusters)), make([]int32, len(g.nodes))
	var nodes []cluster
	var labels []int32
	latest := slices.Repeat([]int32{-1}, g.earlierCount)
	for a := range g.clusters {
		first := int32(len(nodes))
		for _, i := range members.Of(a) {
			node := &latest[g.earlier[i]]
			if *node < first {
				*node, nodes, labels = int32(len(nodes)), append(nodes, cluster{}), append(labels, int32(a))
			}
			nodeOf[i] = *node
			nodes[*node].volume += g.nodes[i].volume
			nodes[*node].count += g.nodes[i].count
		}
	}
	g.graph, err = g.graph.Contract(g.pool, nodeOf, len(nodes))
	g.nodes, g.nodeOf, g.labels, g.earlier = nodes, compose(nodeOf, g.nodeOf), labels, nil
	g.inside = make([]bool, len(nodes))
	return err
}

// pair is two clusters, the weight between them, and what they are ordered by.
type pair struct {
	a, b        int32
	weight, key float64
}

// tightestFirst orders pairs by the leading bits of their keys, and then as they come. Plain integers sort several times as fast.
func (g *growth) tightestFirst(pairs []pair) []pair {
	place := uint64(1)<<bits.Len(uint(len(pairs))) - 1
	g.order, g.sorted = kernel.Resize(g.order, len(pairs)), kernel.Resize(g.sorted, len(pairs))
	for i, p := range pairs {
		g.order[i] = ^math.Float64bits(p.key)&^place | uint64(i)
	}
	slices.Sort(g.order)
	for i, packed := range g.order {
		g.sorted[i] = pairs[packed&place]
	}
	return g.sorted
}

func tightness(a, b *cluster, weight float64) float64 { return weight / a.volume / b.volume }

// tightest returns, for each cluster that has one, its tightest link that has no support, and the weight between all clusters.
func (g *growth) tightest(modular bool) ([]pair, float64, error) {
	count := len(g.clusters)
	g.pairs, g.valleyBelow, g.outward = kernel.Resize(g.pairs, count), kernel.Resize(g.valleyBelow, count), kernel.Resize(g.outward, count)
	pairs, valleyBelow, outward := g.pairs, g.valleyBelow, g.outward
	clear(outward)
	for a, c := range g.clusters {
		passing, least := g.valleyBounds(c)
		valleyBelow[a] = max(passing-least, 0)
	}
	const taskEntries = 1 << 13
	members := graph.NewMembers(g.labels, count)
	err := g.pool.Blocks(count, 1+count*taskEntries/(g.graph.Entries()+1), func(worker, lo, hi int) {
		sums := &g.sums[worker]
		for a := lo; a < hi; a++ {
			sums.start(count)
			for _, node := range members.Of(a) {
				if !g.inside[node] {
					sums.add(g.graph, g.labels, node)
				}
			}
			own, best := &g.clusters[a], pair{int32(a), -1, 0, 0}
			for _, b := range sums.touched {
				weight, other := sums.weight[b], &g.clusters[b]
				if other == own {
					continue
				}
				if outward[a] += weight; weight <= best.key*own.volume*other.volume {
					continue
				}
				thin := a
				if other.bisection < own.bisection {
					thin = int(b)
				}
				if weight >= valleyBelow[thin] && (!modular || g.modular(own, other, weight) >= 1) {
					best = pair{int32(a), b, weight, tightness(own, other, weight)}
				}
			}
			pairs[a] = best
		}
	})
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.b < 0 }), floats.Sum(outward), err
}

// merge joins the pairs, in order, that are still as tight as least once the earlier ones have grown.
func (g *growth) merge(pairs []pair, least float64) {
	merged := newUnions(len(g.clusters))
	for _, p := range pairs {
		a, b := merged.find(p.a), merged.find(p.b)
		// The order of a product must not decide.
		if a != b && tightness(&g.clusters[a], &g.clusters[b], p.weight) >= least*(1-1e-9) {
			merged[b], g.clusters[a] = a, g.join(g.clusters[a], g.clusters[b], p.weight)
		}
	}
	merged.update(&g.partition)
}
