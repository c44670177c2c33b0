package sparserows

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// shortcut labels the rows that are plainly nearest to one cluster's centre, and so spares them the search for anchors.
type shortcut struct {
	centres *neighbors.Inverted
	// labels is each anchor's cluster, from which the centres follow.
	labels []int32
	// margins is, for each cluster, by how much its centre must lead the next, in squared distance.
	margins []float32
}

// yielded spares half of the rows of newsgroup text, where none would spare a third, and costs no quality.
const yielded = 100

// WithShortcut returns the mapper that labels by centres where it can, given the label that each anchor
// gets by the vote of its neighbours. A cluster's margin is the widest by which its centre wins an anchor
// against that vote, once each cluster has given up one anchor in [yielded]. So about that share of rows change.
func (m *Mapper) WithShortcut(pool *parallel.Pool, level kernel.SIMD, voted []int32, k int) (*Mapper, error) {
	with := *m
	if err := with.setShortcut(pool, voted, make([]float32, k)); err != nil {
		return nil, err
	}
	near, err := neighbors.Sparse(pool, level, with.shortcut.centres, m.anchors, 2, func(int) {})
	if err != nil {
		return nil, err
	}
	winner := func(anchor int32) int32 { return near.Index[2*anchor] }
	lead := func(anchor int32) float32 { return near.Distance[2*anchor+1] - near.Distance[2*anchor] }
	members, margins := graph.NewMembers(voted, k), with.shortcut.margins
	for cluster := range k {
		own := members.Of(cluster)
		lost := slices.DeleteFunc(slices.Clone(own), func(anchor int32) bool { return int(winner(anchor)) == cluster || winner(anchor) == neighbors.None })
		slices.SortStableFunc(lost, func(a, b int32) int { return cmp.Compare(lead(b), lead(a)) })
		for _, anchor := range lost[min(len(own)/yielded, len(lost)):] {
			margins[winner(anchor)] = max(margins[winner(anchor)], lead(anchor))
		}
	}
	return &with, nil
}

// setShortcut works out the centres: the means of the clusters' anchors, at length one if those are.
func (m *Mapper) setShortcut(pool *parallel.Pool, labels []int32, margins []float32) error {
	members := graph.NewMembers(labels, len(margins))
	sums, err := sparse.Assemble(pool, len(margins), m.anchors.Columns, func(sum *sparse.RowSum, cluster int) {
		for _, anchor := range members.Of(cluster) {
			columns, values := m.anchors.Row(int(anchor))
			for at, column := range columns {
				sum.Add(column, float64(values[at]))
			}
		}
	})
	if err != nil {
		return err
	}
	centres := &sparse.CSR[float32]{Rows: sums.Rows, Columns: sums.Columns, Offsets: sums.Offsets, Indices: sums.Indices}
	for cluster := range sums.Rows {
		_, values := sums.Row(cluster)
		divisor := float64(len(members.Of(cluster)))
		if m.frame.UnitLength() {
			divisor = floats.Norm(values, 2)
		}
		for _, value := range values {
			centres.Values = append(centres.Values, float32(value/divisor))
		}
	}
	m.shortcut = &shortcut{labels: labels, margins: margins}
	m.shortcut.centres, err = neighbors.NewInverted(pool, centres, false)
	return err
}

// label returns the cluster of a row, or [assign.Disputed] if its anchors must say.
func (s *shortcut) label(searcher *neighbors.Searcher, query neighbors.Query) int32 {
	var centres [2]int32
	var distance [2]float32
	if s == nil || len(query.Columns) == 0 || searcher.Search(centres[:], distance[:], s.centres, query) < 2 {
		return assign.Disputed
	}
	// The slack keeps a row on the margin from crossing it by rounding.
	const slack = 1e-5
	if distance[1]-distance[0] > s.margins[centres[0]]+slack*distance[1] {
		return centres[0]
	}
	return assign.Disputed
}
