package method

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/sparse"
)

// learned is the default: Algorithm 1 of the paper, with the anchor affinity learned from the rows.
func (t *Training) learned() (*Problem, error) {
	n := t.points.Len()
	t.Facts.Sample = n
	links := t.linksFor(n, t.AnchorCount(n))
	set, mapper, err := t.selectAnchors(anchor.Options{Steps: t.LloydSteps, Neighbors: links})
	if err != nil {
		return nil, err
	}
	t.Begin(work.Graph, 0)
	if m := mapper.Anchors(); m <= links && n >= 10*m {
		// A few piles of equal rows would all be linked alike.
		links = 1
	}
	var shared, affinity *sparse.CSR[float64]
	var survey *survey
	// The survey takes one core, and its worker then joins the graph's loops.
	err = t.Pool.Try(2, func(_, task int) (err error) {
		if task == 0 {
			shared, affinity, err = set.Graphs(t.Pool, t.SIMD, t.Weights, links, t.Weighting)
		} else {
			survey, err = t.surveyDense(set, mapper)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	problem := t.anchorProblem(set, shared, affinity)
	if err := t.boundSearch(set, mapper); err != nil {
		return nil, err
	}
	return &Problem{Problem: problem, survey: survey, improve: t.refining(set), tabulate: func(found *cut.Clustering) (assign.Mapper, *assign.Table) {
		return mapper, assign.NewTable(linkedScores(affinity, found), found.Embedding)
	}}, nil
}

// linkedScores returns each anchor's score for the clusters. Half goes to its own, and half follows its links.
func linkedScores(w *sparse.CSR[float64], found *cut.Clustering) *sparse.CSR[float32] {
	scores := &sparse.CSR[float32]{Rows: w.Rows, Columns: len(found.Sizes), Offsets: make([]int64, 1, w.Rows+1)}
	sums := make([]float64, scores.Columns)
	for anchor, own := range found.Labels {
		first := len(scores.Indices)
		others, weights := w.Row(anchor)
		degree := cmp.Or(floats.Sum(weights), 1)
		scores.Indices, sums[own] = append(scores.Indices, own), degree
		for at, other := range others {
			label := found.Labels[other]
			if sums[label] == 0 && weights[at] > 0 {
				scores.Indices = append(scores.Indices, label)
			}
			sums[label] += weights[at]
		}
		slices.Sort(scores.Indices[first:])
		for _, label := range scores.Indices[first:] {
			scores.Values, sums[label] = append(scores.Values, float32(sums[label]/degree/2)), 0
		}
		scores.Offsets = append(scores.Offsets, int64(len(scores.Values)))
	}
	return scores
}

// linksFor returns t, the number of anchors that each of n rows ties together, for m anchors.
func (c Config) linksFor(n, m int) int {
	if n >= c.RowsPerAnchor*m {
		return c.FewerLinks
	}
	return c.Links
}

// selectAnchors chooses the anchors, and returns the mapper on them.
// Of opts, only Steps, Exact and the least number of Neighbors are read.
func (t *Training) selectAnchors(opts anchor.Options) (*anchor.Set, *assign.Dense, error) {
	t.Begin(work.Anchors, 0)
	opts.SIMD, opts.Seed, opts.Count = t.SIMD, t.Seed, t.AnchorCount(t.points.Len())
	opts.Neighbors = max(opts.Neighbors, cmp.Or(t.Neighbors, t.Mix))
	set, err := anchor.Select(t.Pool, t.points, t.Weights, opts)
	if err != nil {
		return nil, nil, err
	}
	return set, t.mapperOn(set), nil
}

func (t *Training) mapperOn(set *anchor.Set) *assign.Dense {
	m := set.Anchors().Len()
	t.near, t.Facts.Anchors, t.Facts.Neighbors = set.Near, m, min(cmp.Or(t.Neighbors, t.Mix), m)
	return &assign.Dense{Frame: t.frame, Index: set.Index, Neighbors: t.Facts.Neighbors}
}

// boundSearch caps the cost of a row where most rows are still to be labelled.
// In a cloud of many dimensions the index prunes little, and the anchors that
// the cap hides are hardly nearer than those that it leaves.
func (t *Training) boundSearch(set *anchor.Set, mapper *assign.Dense) error {
	if !t.Partial || t.stride() < 2 {
		return nil
	}
	narrow, err := set.Narrowed(t.Pool, t.SIMD, t.points, mapper.Neighbors, t.MostCandidates)
	if err == nil {
		mapper.Index, t.near = narrow.Index, narrow.Near
	}
	return err
}

// anchorProblem returns the problem of cutting the anchors of a set, given the rows that they share and their affinity.
func (t *Training) anchorProblem(set *anchor.Set, shared, affinity *sparse.CSR[float64]) cut.Problem {
	members := set.Members(t.Weights)
	for i := range members {
		members[i] *= t.stride()
	}
	test := t.newStructureTest(set)
	return cut.Problem{
		Graph: graph.Learned(shared, members), Affinity: graph.Learned(affinity, members),
		Stride: t.stride(), Positions: set.Anchors(), Structured: test.structured, Shaped: test.shaped,
	}
}
