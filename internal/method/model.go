package method

import (
	"errors"
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/work"
)

// Model carries a clustering to any row.
type Model struct {
	Mapper assign.Mapper
	Table  *assign.Table
	// Labels is that of every row, where the sample had them all.
	Labels []int32
}

// ErrBetweenRows says that a cluster lies only between the steps of a lattice, where no row is.
// The fit must be repeated with [frame.Options.Unspread].
var ErrBetweenRows = errors.New("a cluster lies between the rows")

// HasModel reports whether the method can label new rows.
func (p *Problem) HasModel() bool { return p.tabulate != nil }

// Model returns the model of a clustering. It drops any cluster that gets no
// row of the sample, so that the labels are consecutive.
func (p *Problem) Model(found *cut.Clustering) (m Model, err error) {
	t := p.training
	t.Begin(work.LAE, 0)
	m.Mapper, m.Table = p.tabulate(found)
	if p.improve != nil {
		if err := p.improve(&m); err != nil {
			return m, err
		}
	}
	if !t.Whole() && !t.moved && t.near.Count > 0 && m.Table.SurelyUsed(t.near) {
		return m, p.complete(found, m.Table)
	}
	for {
		if m.Labels, err = t.label(m.Mapper, m.Table); err != nil {
			return m, t.Locate(err)
		}
		used := usedClusters(m.Labels, m.Table.K())
		if len(used) == m.Table.K() {
			break
		}
		if t.moved && !t.AutoK {
			return m, ErrBetweenRows
		}
		m.Table = m.Table.Keep(used)
	}
	if !t.Whole() || t.Outliers {
		m.Labels = nil
	}
	return m, p.complete(found, m.Table)
}

// complete gives a table, whose clusters are final, its levels and its fence.
func (p *Problem) complete(found *cut.Clustering, table *assign.Table) error {
	t := p.training
	if table.Tree = treeOf(found, table); p.survey == nil {
		return nil
	}
	table.Fence, table.Marks = p.survey.fence(found, table, t.Fencing, t.MinSize > 0), t.Outliers
	if t.Outliers {
		// A background that is still a cluster was asked for as one.
		return nil
	}
	background, _, err := p.background(found)
	for _, anchor := range background {
		table.Fence.Stray[anchor] = 1
	}
	return err
}

func usedClusters(labels []int32, k int) (used []int32) {
	seen := make([]bool, k)
	for _, label := range labels {
		seen[label] = true
	}
	for cluster := range seen {
		if seen[cluster] {
			used = append(used, int32(cluster))
		}
	}
	return used
}

// label labels the sample, from what the method kept of it where it can.
func (t *Training) label(mapper assign.Mapper, table *assign.Table) ([]int32, error) {
	if t.relabel != nil {
		return t.relabel(mapper, table), nil
	}
	if dense, ok := mapper.(*assign.Dense); ok && !t.moved && t.near.Count >= dense.Neighbors {
		return dense.LabelPoints(t.Pool, t.SIMD, table, t.points, t.near)
	}
	n, _ := t.Dims()
	labels := make(assign.Labels, n)
	return labels, assign.Pass(t.Env, mapper, t.Sample, assign.Job{Table: table, Into: []assign.Accumulator{labels}})
}

// LeastCount returns the rows of a clustering's smallest cluster as the cutter counts them, or 0 if it does not.
func LeastCount(p cut.Problem, found *cut.Clustering) float64 {
	if found.Sizes == nil {
		return 0
	}
	counts := make([]float64, len(found.Sizes))
	for node, label := range found.Labels {
		if label != assign.None && (found.Stray == nil || !found.Stray[node]) {
			counts[label] += p.Graph.Count(node)
		}
	}
	return slices.Min(counts)
}
