package graph

import (
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
)

// AutoK, given as k, has the number of clusters read from the eigenvalues.
const AutoK = -1

// Options says how a graph is cut or embedded.
type Options struct {
	// Solver brings the pool, the SIMD level and the seed of every step.
	Solver eigen.Solver
	// Ratio balances clusters by their nodes, not their degrees.
	Ratio  bool
	Assign Assign
	// Dimensions is the number of eigenvectors that k-means sees: k if zero.
	Dimensions int
	// Regularization is τ over the mean degree. Zero tries one where it is needed, and less is none.
	Regularization float64
	KMeans         kmeans.Options
	MaxK           int
	// Solving and Labeling are told when those steps begin, which may be more than once.
	Solving, Labeling func()
}

// Clustering is a graph's nodes in clusters, or only embedded.
type Clustering struct {
	// Labels numbers the clusters in the order of their first nodes.
	Labels    []int32
	Sizes     []int
	Embedding kernel.Points
	// Mu is the lowest eigenvalues of the Laplacian, from 0 up.
	Mu []float64
	// Scores is the evidence of AutoK for each k from 1 up.
	Scores []float64
	// Wanted is the k that was asked for or chosen.
	Wanted int
	// Components counts the detached groups. Fragments of them, with Strays nodes, were too small for a cluster.
	Components, Fragments, Strays int
	// Regularization is the τ that was used, over the mean degree.
	Regularization float64
	// Solve has the Solver, Converged and Residual of a solve that fell short, or else of the largest group's.
	Solve eigen.Pairs
	// Structureless reports that no split of a group is better than chance.
	Structureless bool
}

// Cut returns a clustering for each k, from as few eigensolves as it can.
//
// Each detached group is solved on its own, and has as many clusters as it has
// eigenvalues among the k lowest, so no cluster spans two real groups unless they outnumber k.
func Cut(g *Graph, ks []int, o Options) ([]*Clustering, error) {
	c := &cutter{Options: o, nodes: g.Nodes(), groups: g.groups(), solved: map[float64]spectra{}}
	if err := c.prepare(g, ks); err != nil {
		return nil, err
	}
	found := make([]*Clustering, len(ks))
	for i, k := range ks {
		var err error
		if found[i], err = c.cut(k); err != nil {
			return nil, err
		}
		c.finish(found[i])
	}
	return found, nil
}

type cutter struct {
	Options
	groups
	nodes  int
	pieces []*piece
	pairs  int                 // the most that a piece can need
	solved map[float64]spectra // by τ
}

// most returns the largest number of clusters that k may stand for.
func (c *cutter) most(k int) int {
	if k == AutoK {
		return c.MaxK
	}
	return k
}

// eigenvalues returns how many are needed for k clusters.
func (c *cutter) eigenvalues(k int) int {
	if k == AutoK {
		k = c.MaxK + 1
	}
	return max(k, c.Dimensions)
}

// prepare separates the groups that some k may split.
func (c *cutter) prepare(g *Graph, ks []int) error {
	var groups int
	for _, k := range ks {
		if sharing := c.sharing(k); sharing < c.most(k) {
			groups, c.pairs = max(groups, sharing), max(c.pairs, c.eigenvalues(k)-sharing+1)
		}
	}
	if groups == 0 {
		return nil
	}
	parts, err := g.split(c.Solver.Pool, c.members[:groups])
	c.pieces = make([]*piece, len(parts))
	for i := 0; i < len(parts) && err == nil; i++ {
		c.pieces[i], err = newPiece(c.Solver.Pool, parts[i])
	}
	return err
}

func (c *cutter) cut(k int) (*Clustering, error) {
	if c.sharing(k) >= c.most(k) {
		return c.keepWhole(c.most(k), c.sharing(k)), nil
	}
	t, err := c.cutWith(k, max(c.Regularization, 0))
	if err == nil && c.Regularization == 0 && !c.Ratio {
		t, err = c.regularize(t, k)
	}
	if err != nil {
		return nil, err
	}
	return t.Clustering, nil
}

// keepWhole gives each of the k-1 largest groups a cluster, and the last to all others that share them.
func (c *cutter) keepWhole(k, sharing int) *Clustering {
	found := c.blank(k, sharing, k)
	found.Mu, found.Solve = make([]float64, k), eigen.Pairs{Solver: "components", Converged: true}
	found.Structureless = len(c.members[0]) == 1 && 1 < k && k < c.nodes
	for group, nodes := range c.members[:sharing] {
		label := min(group, k-1)
		for _, node := range nodes {
			found.Labels[node], found.Embedding.At(int(node))[label] = int32(label), 1
		}
	}
	return found
}

// blank returns a clustering in which no node has a label yet.
func (c *cutter) blank(k, sharing, width int) *Clustering {
	return &Clustering{
		Labels: slices.Repeat([]int32{-1}, c.nodes), Embedding: kernel.NewPoints(c.nodes, width),
		Wanted: k, Components: len(c.members), Fragments: len(c.members) - sharing,
	}
}

// spectra returns those of all pieces for one τ, and solves for them the first time.
func (c *cutter) spectra(share float64) (spectra, error) {
	if c.solved[share] == nil {
		c.Solving()
		for _, p := range c.pieces {
			var err error
			if share > 0 && c.Regularization == 0 {
				if p, err = p.shaved(c.Solver.Pool); err != nil {
					return nil, err
				}
			}
			s, err := p.solve(c.Solver, c.Ratio, share, c.pairs)
			if err != nil {
				return nil, err
			}
			c.solved[share] = append(c.solved[share], s)
		}
	}
	return c.solved[share], nil
}

// finish puts the fragments into the largest cluster, and numbers the clusters that have nodes.
func (c *cutter) finish(found *Clustering) {
	sizes := make([]int, found.Wanted)
	for _, label := range found.Labels {
		if label >= 0 {
			sizes[label]++
		}
	}
	largest := int32(slices.Index(sizes, slices.Max(sizes)))
	number := slices.Repeat([]int32{-1}, found.Wanted)
	for node, label := range found.Labels {
		if label < 0 {
			label = largest
			found.Strays++
		}
		if number[label] < 0 {
			number[label], found.Sizes = int32(len(found.Sizes)), append(found.Sizes, 0)
		}
		found.Labels[node] = number[label]
		found.Sizes[number[label]]++
	}
}
