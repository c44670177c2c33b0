package method

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// MaxColumns bounds the columns of dense rows.
const MaxColumns = frame.MaxColumns

const (
	// maxSampleValues bounds the memory of a sample that is not projected.
	maxSampleValues = 1 << 25
	// Rows with up to narrowColumns columns, or a nonzero in every denseShare, are sparse only in how they are stored.
	narrowColumns = 32
	denseShare    = 8
)

// Training is the sample that a problem is learned from, as points in its frame.
type Training struct {
	Config
	*sample.Sample
	Facts Facts

	// data is all rows, or on shards only the sample.
	data rows.Source
	// Either frame and points are set, or sparse.
	frame  *frame.Frame
	points kernel.Points
	sparse *sparseTraining
	// moved says that the points were spread within the steps of their lattices, and are not the rows' own.
	moved bool
	// cover is set where the rows are a crowd. Their points are then not projected.
	cover *anchor.Cover

	// near is the points' nearest anchors, where a method kept them for an assign.Dense.
	near kernel.Neighbors
	// relabel, if set, labels the sample from what the method kept of it.
	relabel func(assign.Mapper, *assign.Table) []int32
}

type sparseTraining struct {
	frame  *frame.Sparse
	points *sparse.CSR[float32]
}

// Totals is the size of a whole data set. Nonzeros is 0 for dense rows.
type Totals struct{ Rows, Columns, Nonzeros int }

// TotalsOf returns the size of a source.
func TotalsOf(data rows.Source) (t Totals) {
	t.Rows, t.Columns = data.Dims()
	if matrix, _ := rows.AsSparse(data); matrix != nil {
		t.Nonzeros = max(len(matrix.Values), 1)
	}
	return t
}

// Sparse reports whether the rows are fitted by their nonzeros alone.
func (c Config) Sparse(data Totals) bool {
	o := c.Frame
	needsDense := frame.HasCategories(o.Kinds) || o.Metric == frame.Haversine || o.Scale == frame.Balanced || o.Examples != nil
	return o.Scale == frame.TFIDF || !needsDense && data.Nonzeros > 0 && data.Columns > narrowColumns && data.Nonzeros*denseShare < data.Rows*data.Columns
}

// sizedFor returns the number of clusters that the sample, the projection and the anchors must allow.
func (c Config) sizedFor() int {
	if c.AutoK {
		return max(c.K, c.UnknownK, c.Expected)
	}
	return c.K
}

// AnchorCount returns m for n rows.
func (c Config) AnchorCount(n int) int {
	if c.Anchors > 0 {
		return min(c.Anchors, n)
	}
	return anchor.Count(n, c.sizedFor())
}

// SampleSize returns the number of rows to learn from.
func (c Config) SampleSize(data Totals) int {
	var size int
	switch m := c.AnchorCount(data.Rows); {
	case c.Method == Neighbors || c.Method == NJW || c.Method == PIC || c.Method == LDMGI:
		return data.Rows
	case c.Sparse(data) && c.Anchors > 0:
		return m
	case c.Sparse(data):
		size = c.sparseSampleSize(data)
	case c.Method == Learned:
		size = max(c.SampleRows, c.RowsPerAnchor*m)
	default:
		size = min(max(c.SampleRows, c.RowsPerAnchor*m), max(maxSampleValues/data.Columns, 2*m))
	}
	return orAll(size, data.Rows)
}

// orAll returns the size of a sample, or n if that is just past it: a second pass would cost more than the extra rows.
func orAll(size, n int) int {
	if n <= size+size/4 {
		return n
	}
	return size
}

// Draw samples the rows and learns their frame.
func Draw(c Config, data rows.Source) (*Training, error) {
	totals := TotalsOf(data)
	if err := c.checkExactSize(totals.Rows); err != nil {
		return nil, err
	}
	c.Begin(work.Read, 0)
	weighed := data
	if c.Sparse(totals) || c.Method == Neighbors {
		weighed = frame.WeightsOf(data)
	}
	drawn, err := sample.Draw(c.Pool, weighed, c.SampleSize(totals), c.Seed)
	if err != nil {
		return nil, err
	}
	if c.Method == Neighbors {
		drawn = everyRow(data, drawn)
	}
	return c.train(data, drawn, c.Sparse(totals), true)
}

// FromSample learns the frame of rows that were drawn from data.
func FromSample(c Config, data rows.Source, drawn *sample.Sample, sparse bool) (*Training, error) {
	return c.train(data, drawn, sparse, false)
}

// train is [FromSample]. With redraw, a crowd may take another sample of the data.
func (c Config) train(data rows.Source, drawn *sample.Sample, sparse, redraw bool) (*Training, error) {
	mayBeCrowd := !sparse && c.Expected == 0 && c.mayBeCrowd(drawn)
	if mayBeCrowd && c.K >= c.Crowd.LeastClouds {
		if t, err := c.asCrowd(data, drawn, redraw); t != nil || err != nil {
			return t, err
		}
		mayBeCrowd = false
	}
	opts := c.Frame
	// The published methods take the rows as they are.
	if opts.Sparse = sparse; c.Method == Learned {
		opts.Width, opts.K = frame.Width(c.sizedFor()), c.K
	}
	t, err := c.placed(data, drawn, opts)
	if err != nil || sparse || t.frame.Unexplained <= c.Crowd.Unexplained {
		return t, err
	}
	if mayBeCrowd {
		if crowd, err := c.asCrowd(data, drawn, redraw); crowd != nil || err != nil {
			return crowd, err
		}
	}
	// What the projection loses may be what parts sister classes, and with no k nothing else would ask for it.
	if wider := 2 * c.UnknownK; c.AutoK && c.sizedFor() < wider {
		c.Expected = wider
		return c.train(data, drawn, sparse, redraw)
	}
	return t, nil
}

// placed returns the training of a sample in the frame that opts asks for.
func (c Config) placed(data rows.Source, drawn *sample.Sample, opts frame.Options) (*Training, error) {
	placed, err := frame.Place(c.Solver, data, drawn, opts)
	if err != nil {
		return nil, err
	}
	t := &Training{Config: c, Sample: placed.Sample, data: data, frame: placed.Dense, points: placed.Points, moved: placed.Moved}
	if opts.Sparse {
		t.sparse = &sparseTraining{placed.Sparse, placed.SparsePoints}
	}
	t.Facts.Sample, _ = t.Dims()
	t.Facts.Choice, t.Facts.Dimensions = placed.Choice, placed.Points.Dim
	t.Facts.Unshifted = opts.Sparse && opts.Metric == frame.Cosine && (opts.Scale == frame.Standard || opts.Scale == frame.MinMax)
	return t, nil
}

// stride returns the number of rows that one of the sample stands for.
func (t *Training) stride() float64 { return t.Population / float64(t.Facts.Sample) }
