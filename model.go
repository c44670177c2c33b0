package ascfast

import (
	"context"
	"slices"
	"sync"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/explain/atlas"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Model labels and embeds rows. It is safe for use from many goroutines.
//
// A row's result depends on the model and that row alone, so the rows of a fit
// get the fit's labels. Between SIMD levels only near-ties may differ.
type Model struct {
	mapper assign.Mapper
	table  *assign.Table
	names  []string
	kinds  []rows.Kind
	fills  []float64
	// atlas is nil unless a map was asked for.
	atlas *atlas.Atlas
	// idle holds the memory of PredictRow.
	idle sync.Pool
}

func (r *run) newModel(mapper assign.Mapper, table *assign.Table) *Model {
	return &Model{mapper: mapper, table: table, names: slices.Clone(r.ColumnNames), kinds: rows.CloneKinds(r.ColumnKinds), fills: slices.Clone(r.ColumnFills)}
}

// K returns the number of clusters.
func (m *Model) K() int { return m.table.K() }

// Levels returns the nested clusterings that the model can give, from coarse to fine. Its own is among them.
func (m *Model) Levels() (levels []Level) {
	for _, level := range m.table.Levels().Levels {
		levels = append(levels, Level{K: level.K(), Support: level.Support})
	}
	return levels
}

// WithOutliers returns a model of the same clusters that gives outliers the label [NoCluster]. It shares the memory of m.
func (m *Model) WithOutliers() (*Model, error) {
	if m.table.Fence == nil {
		return nil, &OptionError{"outliers", "needs a model of the default method from release 0.2 or later; fit it again"}
	}
	table := *m.table
	table.Marks = true
	return &Model{mapper: m.mapper, table: &table, names: m.names, kinds: m.kinds, fills: m.fills, atlas: m.atlas}, nil
}

// Columns returns the width of the rows that the model takes.
func (m *Model) Columns() int { return m.mapper.Columns() }

// ColumnNames returns the names that the fit was given, or nil.
func (m *Model) ColumnNames() []string { return slices.Clone(m.names) }

// ColumnKinds returns the kinds that the fit was given, or nil. New rows must number their levels as these do.
func (m *Model) ColumnKinds() []rows.Kind { return rows.CloneKinds(m.kinds) }

// ColumnFills returns the fills that the fit was given, or nil. They belong in the gaps of new rows.
func (m *Model) ColumnFills() []float64 { return slices.Clone(m.fills) }

// EmbeddingColumns returns the width of the embedding.
func (m *Model) EmbeddingColumns() int { return m.table.Embedding.Dim }

// Predict returns the cluster of each row.
func (m *Model) Predict(ctx context.Context, data rows.Source, rt Runtime) ([]int32, error) {
	if err := rows.Check(data); err != nil {
		return nil, err
	}
	n, _ := data.Dims()
	labels := make([]int32, n)
	if err := m.PredictInto(ctx, labels, data, rt); err != nil {
		return nil, err
	}
	return labels, nil
}

// PredictInto is Predict into the caller's memory, which has one entry for each row.
func (m *Model) PredictInto(ctx context.Context, labels []int32, data rows.Source, rt Runtime) (err error) {
	defer parallel.Recover(&err)
	r, n, err := m.start(ctx, data, rt)
	if err != nil {
		return err
	}
	if len(labels) != n {
		return rows.ShapeError("there is room for %d labels of %d rows", len(labels), n)
	}
	return assign.Pass(r.env, m.mapper, data, assign.Job{Table: m.table, Into: []assign.Accumulator{assign.Labels(labels)}})
}

// PredictLevels returns [Model.Levels] with the labels of the rows. Every cluster lies within one of the level before.
func (m *Model) PredictLevels(ctx context.Context, data rows.Source, rt Runtime) ([]Level, error) {
	levels := m.Levels()
	err := m.Stream(ctx, data, rt, Outputs{Levels: true}, func(b Batch) error {
		for i, label := range b.Levels {
			level := &levels[i%len(levels)]
			level.Labels = append(level.Labels, label)
		}
		return nil
	})
	return levels, err
}

// Transform returns the spectral embedding of each row, which is P·U.
func (m *Model) Transform(ctx context.Context, data rows.Source, rt Runtime) (kernel.Points, error) {
	embedding := kernel.Points{Dim: m.EmbeddingColumns()}
	err := m.Stream(ctx, data, rt, Outputs{Embedding: true}, func(b Batch) error {
		if n, _ := data.Dims(); b.First == 0 {
			embedding.Values = make([]float32, 0, n*embedding.Dim)
		}
		embedding.Values = append(embedding.Values, b.Embedding.Values...)
		return nil
	})
	return embedding, err
}

// Mapping returns P, which writes each row as a mix of anchors.
// [sparse.ToMatrix] turns it into a james-bowman/sparse matrix.
func (m *Model) Mapping(ctx context.Context, data rows.Source, rt Runtime) (*sparse.CSR[float32], error) {
	p := &sparse.CSR[float32]{Columns: m.mapper.Anchors(), Offsets: []int64{0}}
	err := m.Stream(ctx, data, rt, Outputs{Mapping: true}, func(b Batch) error {
		for _, end := range b.Mapping.Offsets[1:] {
			p.Offsets = append(p.Offsets, int64(len(p.Values))+end)
		}
		p.Rows += b.Mapping.Rows
		p.Indices, p.Values = append(p.Indices, b.Mapping.Indices...), append(p.Values, b.Mapping.Values...)
		return nil
	})
	return p, err
}

// Stream hands the results for all rows to emit, one batch at a time and in
// order, in memory that does not grow with the data.
func (m *Model) Stream(ctx context.Context, data rows.Source, rt Runtime, want Outputs, emit func(Batch) error) (err error) {
	defer parallel.Recover(&err)
	r, _, err := m.start(ctx, data, rt)
	if err != nil {
		return err
	}
	return assign.Stream(r.env, m.mapper, m.table, data, assign.Outputs(want), func(b assign.Batch) error { return emit(Batch(b)) })
}

// Count returns the number of rows in each cluster, without outliers. The counts of shards add up.
func (m *Model) Count(ctx context.Context, data rows.Source, rt Runtime) (sizes []int, err error) {
	defer parallel.Recover(&err)
	r, _, err := m.start(ctx, data, rt)
	if err != nil {
		return nil, err
	}
	counts := assign.NewCounts(r.env.Pool, m.K())
	err = assign.Pass(r.env, m.mapper, data, assign.Job{Table: m.table, Into: []assign.Accumulator{counts}})
	sizes, _ = counts.Sizes()
	return sizes, err
}

// PredictRow returns the cluster of one row. It allocates nothing once warm.
func (m *Model) PredictRow(row []float64) (int, error) {
	if err := m.checkColumns(len(row)); err != nil {
		return 0, err
	}
	one, _ := m.idle.Get().(*oneRow)
	if one == nil {
		one = &oneRow{reader: assign.NewReader(m.mapper, m.table, kernel.BestSIMD())}
	}
	defer m.idle.Put(one)
	one.values = append(one.values[:0], row...)
	if err := one.reader.Fill(one, 0, 1, assign.Outputs{}); err != nil {
		return 0, err
	}
	return int(one.reader.Batch.Labels[0]), nil
}

// oneRow is a source of one row, with the memory that labels it.
type oneRow struct {
	values []float64
	reader *assign.Reader
}

func (o *oneRow) Dims() (int, int) { return 1, len(o.values) }

func (o *oneRow) Read(int, int, *rows.Scratch) (rows.Block, error) {
	return rows.Block{Float64: o.values}, nil
}

// start begins a pass over data, and returns its number of rows.
func (m *Model) start(ctx context.Context, data rows.Source, rt Runtime) (*run, int, error) {
	r, err := newRun(ctx, Options{Runtime: rt}, denseRows)
	if err != nil {
		return nil, 0, err
	}
	if err := rows.Check(data); err != nil {
		return nil, 0, err
	}
	n, columns := data.Dims()
	r.env.Begin(work.LAE, n)
	return r, n, m.checkColumns(columns)
}

func (m *Model) checkColumns(columns int) error {
	if columns != m.Columns() {
		return rows.ShapeError("the rows have %d columns, but the model was fitted on %d", columns, m.Columns())
	}
	return nil
}
