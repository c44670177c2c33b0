package cut

import (
	"slices"

	"github.com/ascfast/ascfast/eigen"
	old "github.com/ascfast/ascfast/internal/cut/old"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// AutoK, given as k, has the number of clusters chosen.
const AutoK = -1

// Problem is a graph to cut.
type Problem struct {
	Graph *graph.Graph
	// W and Counts are the graph of anchors, which lie at Positions.
	W         *sparse.CSR[float64]
	Counts    []float64
	Positions kernel.Points
	// Embed, if set, is a published method's own eigenvectors. The graph then only chooses k.
	Embed func(k int) (*Embedding, error)
}

// Embedding is the eigenvectors of a published method.
type Embedding struct {
	// Points, with their Weights, is what k-means sees, and Nodes what a model keeps.
	Points, Nodes kernel.Points
	Weights       []float32
	// Solve is how they were found, and Mu is 1 less their eigenvalues.
	Solve eigen.Pairs
	Mu    []float64
	// Steps is the power of a power iteration.
	Steps int
}

// Options says how a graph is cut or embedded.
type Options struct {
	work.Env
	Ratio          bool
	Assign         graph.Assign
	Dimensions     int
	Regularization float64
	KMeans         kmeans.Options
	MaxK           int
}

// Clustering is a graph's nodes in clusters, or only embedded.
type Clustering struct {
	graph.Clustering
	Votes kernel.Points
	// Centres and Steps come from a published method's embedding.
	Centres kernel.Points
	Steps   int
}

func (o Options) graph() graph.Options {
	return graph.Options{
		Solver: o.Solver, Ratio: o.Ratio, Assign: o.Assign, Dimensions: o.Dimensions, Regularization: o.Regularization, KMeans: o.KMeans, MaxK: o.MaxK,
		Solving: func() { o.Begin(work.Eigen, 0) }, Labeling: func() { o.Begin(work.KMeans, 0) },
	}
}

// Eigenmap returns the Laplacian eigenmap of a graph.
func Eigenmap(g *graph.Graph, dimensions int, o Options) (*Clustering, error) {
	found, err := graph.Embed(g, dimensions, o.graph())
	if err != nil {
		return nil, err
	}
	return &Clustering{Clustering: *found}, nil
}

// Eigenvectors returns the lowest eigenvectors of a graph of anchors, with a mean square of 1.
func Eigenvectors(p Problem, count int, env work.Env) (*Embedding, error) {
	s, err := old.Solve(env.Solver, p.W, p.Positions, old.FindGroups(p.W, p.Counts), count, count+1)
	if err != nil {
		return nil, err
	}
	return &Embedding{Nodes: s.Embedding(count), Solve: *s.Pairs, Mu: s.Values}, nil
}

// Cut returns a clustering for each k. It has fewer clusters than k where the graph has fewer nodes.
func Cut(p Problem, ks []int, o Options) (all []*Clustering, err error) {
	if p.Embed != nil {
		for _, k := range ks {
			found := new(Clustering)
			if k == AutoK {
				chosen, err := Cut(Problem{W: p.W, Counts: p.Counts, Positions: p.Positions}, []int{k}, o)
				if err != nil {
					return nil, err
				}
				k, found.Scores = chosen[0].Wanted, chosen[0].Scores
			}
			o.Begin(work.Eigen, 0)
			e, err := p.Embed(k)
			if err != nil {
				return nil, err
			}
			o.Begin(work.KMeans, 0)
			clusters, err := kmeans.Cluster(o.Pool, e.Points, e.Weights, k, o.KMeans)
			if err != nil {
				return nil, err
			}
			found.Wanted, found.Labels, found.Centres, found.Embedding, found.Solve, found.Mu, found.Steps = k, clusters.Labels, clusters.Centres, e.Nodes, e.Solve, e.Mu, e.Steps
			for _, mu := range e.Mu {
				if mu < 1e-12 {
					found.Components++
				}
			}
			found.Components = max(found.Components, 1)
			all = append(all, found)
		}
		return all, nil
	}
	if p.Graph == nil && (o.Ratio || o.Assign != graph.KMeans || o.Dimensions != 0 || o.Regularization != 0) {
		if p.Graph, err = graph.FromSparse(o.Pool, p.W); err != nil {
			return nil, err
		}
		p.Graph.Counts = p.Counts
	}
	if p.Graph != nil {
		possible := make([]int, len(ks))
		for i, k := range ks {
			possible[i] = min(k, p.Graph.Nodes())
		}
		found, err := graph.Cut(p.Graph, possible, o.graph())
		for i, one := range found {
			one.Wanted = max(one.Wanted, ks[i])
			all = append(all, &Clustering{Clustering: *one})
		}
		return all, err
	}
	maxK := slices.Max(ks)
	if slices.Contains(ks, AutoK) {
		maxK = max(maxK, o.MaxK)
	}
	o.Begin(work.Eigen, 0)
	groups := old.FindGroups(p.W, p.Counts)
	s, err := old.Solve(o.Solver, p.W, p.Positions, groups, slices.Max(ks), maxK)
	if err != nil {
		return nil, err
	}
	o.Begin(work.KMeans, 0)
	for _, k := range ks {
		found := new(Clustering)
		if k == AutoK {
			k, found.Scores = old.ChooseK(s.Values, o.MaxK)
		}
		if found.Votes, err = s.Cluster(k, o.KMeans); err != nil {
			return nil, err
		}
		found.Wanted, found.Embedding, found.Solve, found.Mu, found.Components = k, s.Embedding(k), *s.Pairs, s.Values, len(groups.Sizes)
		all = append(all, found)
	}
	return all, nil
}
