package ascfast

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/explain/atlas"
	"github.com/ascfast/ascfast/internal/explain/describe"
	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

type (
	// Cluster says what a cluster is: its Size, its Typical rows, and the Columns that tell it
	// from the rest. Its String method gives a line such as "high income (82,000 against 51,000), plan = team".
	Cluster = describe.Cluster
	// TellingColumn says how a cluster Differs in the column of a Name: by its Mean, beside that of the Rest.
	TellingColumn = describe.Column
	// LabelReader gives back labels that need not fit in memory, through Get(first int, dst []int32) error.
	LabelReader = members.Labels
)

// DescribeClusters says what the clusters of any labelled rows are, from at most about 200 rows of each.
// A label of -1 is no cluster. Of opts it reads the columns' names and kinds, Scale, Metric and Runtime.
func DescribeClusters(ctx context.Context, data rows.Source, labels []int32, opts Options) ([]Cluster, error) {
	if err := rows.Check(data); err != nil {
		return nil, err
	}
	if n, _ := data.Dims(); n != len(labels) || n == 0 {
		return nil, rows.ShapeError("there are %d labels for %d rows", len(labels), n)
	}
	if at := slices.IndexFunc(labels, func(label int32) bool { return label < -1 || label >= MaxClusters }); at >= 0 {
		return nil, rows.ShapeError("row %d has the label %d, but labels go from -1 to %d", at, labels[at], MaxClusters-1)
	}
	k := int(slices.Max(labels)) + 1
	return describeClusters(ctx, data, members.Slice(labels), members.Count(labels, k)[:k], opts)
}

// Describe is [DescribeClusters] for the rows of the fit, and sets r.Clusters. labels is nil unless a [LabelStore] took them.
func (r *Result) Describe(ctx context.Context, data rows.Source, labels LabelReader, opts Options) (err error) {
	if err := rows.Check(data); err != nil {
		return err
	}
	if n, _ := data.Dims(); n != r.Rows || labels == nil && len(r.Labels) != n {
		return rows.ShapeError("there are %d rows to describe, but not as many labels", n)
	} else if labels == nil {
		labels = members.Slice(r.Labels)
	}
	opts.Scale, opts.Metric = r.Settings.Scale, r.Settings.Metric
	r.Clusters, err = describeClusters(ctx, data, labels, r.Sizes, opts)
	return err
}

func describeClusters(ctx context.Context, data rows.Source, labels LabelReader, sizes []int, opts Options) (clusters []Cluster, err error) {
	defer parallel.Recover(&err)
	r, err := newRun(ctx, Options{Runtime: opts.Runtime}, denseRows)
	if err != nil {
		return nil, err
	}
	if _, columns := data.Dims(); opts.ColumnNames != nil && len(opts.ColumnNames) != columns || opts.ColumnKinds != nil && len(opts.ColumnKinds) != columns {
		return nil, rows.ShapeError("there are %d names and %d kinds for %d columns", len(opts.ColumnNames), len(opts.ColumnKinds), columns)
	}
	table := describe.Table{Source: data, Names: opts.ColumnNames, Kinds: opts.ColumnKinds, Rescaled: opts.Scale != Unscaled, Cosine: opts.Metric == Cosine}
	return describe.Rows(r.env, table, labels, sizes)
}

// ErrNoMap says that a model was fitted without [Options.Map].
var ErrNoMap = errors.New("the model was fitted without a map")

// HasMap reports whether the model was fitted with [Options.Map].
func (m *Model) HasMap() bool { return m.atlas != nil }

// Map returns two coordinates for each row, which keep neighbours together. New rows get places on the map of the fit.
func (m *Model) Map(ctx context.Context, data rows.Source, rt Runtime) (kernel.Points, error) {
	all := kernel.Points{Dim: 2}
	err := m.StreamMap(ctx, data, rt, func(places kernel.Points) error {
		all.Values = append(all.Values, places.Values...)
		return nil
	})
	return all, err
}

// StreamMap is [Model.Map] that hands the places to emit in order, a block at a time, and reuses their memory.
func (m *Model) StreamMap(ctx context.Context, data rows.Source, rt Runtime, emit func(places kernel.Points) error) (err error) {
	defer parallel.Recover(&err)
	if !m.HasMap() {
		return ErrNoMap
	}
	r, _, err := m.start(ctx, data, rt)
	if err != nil {
		return err
	}
	return m.atlas.Stream(r.env, data, emit)
}

// mapRows, if a map is asked for, gives one to every result or its model. It is learned beside the finest clustering.
func (r *run) mapRows(results []*Result, data rows.Source, t *method.Training, p *method.Problem, clusterings []*cut.Clustering) (err error) {
	if !r.Map {
		return nil
	}
	r.env.Begin(string(StageMap), 0)
	finest := slices.Index(results, slices.MaxFunc(results, func(a, b *Result) int { return cmp.Compare(a.K, b.K) }))
	lead := results[finest]
	var found *atlas.Atlas
	var places kernel.Points
	if t.DenseFrame() != nil {
		found, places, err = r.mapDense(lead, data, t)
	} else if places, err = atlas.PlaceNodes(r.env, p.Graph, clusterings[finest].Embedding); err == nil && lead.Model != nil {
		found = atlas.OfAnchors(lead.Model.mapper, lead.Model.table, places)
	} else if err == nil && p.NodeOf != nil {
		places = places.Pick(p.NodeOf)
	}
	for _, result := range results {
		if result.Model != nil {
			result.Model.atlas = found
		} else {
			result.Map = places
		}
	}
	return err
}

// mapDense returns the atlas of dense rows, and for a result without a model their places.
func (r *run) mapDense(result *Result, data rows.Source, t *method.Training) (found *atlas.Atlas, places kernel.Points, err error) {
	labelled, labels := data, result.Labels
	if labels == nil {
		labelled = t.Sample
		if labels, err = result.Model.Predict(r.env.Pool.Context(), labelled, Runtime{Threads: r.Threads, SIMD: r.env.SIMD.String()}); err != nil {
			return nil, places, t.Locate(err)
		}
	}
	if found, err = atlas.OfRows(r.env, t.DenseFrame(), labelled, labels, result.K); err != nil || result.Model != nil {
		return found, places, err
	}
	places.Dim = 2
	err = found.Stream(r.env, data, func(block kernel.Points) error {
		places.Values = append(places.Values, block.Values...)
		return nil
	})
	return found, places, err
}

// explainGraph describes the clusters of a graph, which the results do not keep, and lays it out if a map is asked for.
func (r *run) explainGraph(results []*Result, g *graph.Graph) (err error) {
	for _, result := range results {
		if result.Clusters, err = describe.Nodes(r.env.Pool, g, result.Labels, result.K); err != nil {
			return err
		}
	}
	if !r.Map {
		return nil
	}
	r.env.Begin(string(StageMap), 0)
	places, err := atlas.PlaceNodes(r.env, g, slices.MaxFunc(results, func(a, b *Result) int { return cmp.Compare(a.K, b.K) }).Embedding)
	for _, result := range results {
		result.Map = places
		for i := 0; i < len(result.Levels) && err == nil; i++ {
			level := &result.Levels[i]
			level.Clusters, err = describe.Nodes(r.env.Pool, g, level.Labels, level.K)
		}
	}
	return err
}
