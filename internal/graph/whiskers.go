package graph

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// whiskerShare: a whisker is a branch that is small enough to be a fragment, or has under one node in this many.
const whiskerShare = 100

// shaved returns a connected piece without the edges of its whiskers, or the piece itself if it has none.
func (p *piece) shaved(pool *parallel.Pool) (*piece, error) {
	if p.dense() {
		return p, nil
	}
	roots, err := p.whiskerRoots(pool, max(int(p.fragmentLimit()), p.Nodes()/whiskerShare))
	if err != nil || roots == nil {
		return p, err
	}
	g := *p.Graph
	if err := g.keepEdges(pool, func(i, j int32) bool { return roots[i] == i && roots[j] == j }); err != nil {
		return nil, err
	}
	core, err := newPiece(pool, &g)
	if err == nil {
		core.roots = roots
	}
	return core, err
}

// whiskerRoots returns the node that each node's whisker of under limit nodes
// hangs from, and for other nodes themselves. It returns nil if there is no whisker.
func (p *piece) whiskerRoots(pool *parallel.Pool, limit int) ([]int32, error) {
	var whiskers []branch
	err := p.eachBranch(pool, func(b branch) {
		if len(b.nodes) < limit {
			whiskers = append(whiskers, b)
		}
	})
	if err != nil || whiskers == nil {
		return nil, err
	}
	roots := kernel.Sequence(p.Nodes())
	for _, w := range slices.Backward(whiskers) {
		if first := w.nodes[0]; roots[first] == first {
			for _, node := range w.nodes {
				roots[node] = w.root
			}
		}
	}
	return roots, nil
}

// branch is nodes whose only edge to the rest is from the first of them to root.
type branch struct {
	nodes []int32
	root  int32
}

// eachBranch visits every branch that lacks the heaviest node, each after those within it.
//
// In the order of a depth-first search a subtree is a run of nodes. It is a
// branch if no other edge leads from it to an earlier node (Tarjan).
func (p *piece) eachBranch(pool *parallel.Pool, visit func(branch)) error {
	type step struct{ node, next, earliest int32 }
	place, order := slices.Repeat([]int32{-1}, p.Nodes()), make([]int32, 0, p.Nodes())
	var path []step
	enter := func(node int32) {
		place[node] = int32(len(order))
		order, path = append(order, node), append(path, step{node, 0, place[node]})
	}
	for enter(int32(floats.MaxIdx(p.degree))); len(path) > 0 && pool.Err() == nil; {
		at, parent := &path[len(path)-1], &path[max(len(path)-2, 0)]
		neighbors, _ := p.row(int(at.node))
		for ; int(at.next) < len(neighbors) && place[neighbors[at.next]] >= 0; at.next++ {
			if j := neighbors[at.next]; j != parent.node {
				at.earliest = min(at.earliest, place[j])
			}
		}
		if int(at.next) < len(neighbors) {
			enter(neighbors[at.next])
			continue
		}
		if at != parent && at.earliest == place[at.node] {
			visit(branch{order[at.earliest:], parent.node})
		}
		parent.earliest, path = min(parent.earliest, at.earliest), path[:len(path)-1]
	}
	return pool.Err()
}
