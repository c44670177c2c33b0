package method

import (
	"fmt"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/method/sparserows"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// MaxColumns bounds the columns of dense rows.
const MaxColumns = 1 << 20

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

	// near is the points' nearest anchors, where a method kept them for an assign.Dense.
	near kernel.Neighbors
	// relabel, if set, labels the sample from what the method kept of it.
	relabel func(assign.Mapper, *assign.Table) []int32
}

type sparseTraining struct {
	sample *sparserows.Sample
	frame  *sparserows.Frame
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
	return c.TFIDF || data.Nonzeros > 0 && data.Columns > narrowColumns && data.Nonzeros*denseShare < data.Rows*data.Columns
}

// sizedFor returns the number of clusters that the sample, the projection and the anchors must allow.
func (c Config) sizedFor() int {
	if c.AutoK {
		return max(c.K, c.UnknownK)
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
	case c.Method == Neighbors || c.Method == NJW || c.Method == PIC:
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
	// Just past the bound, a second pass would cost more than the extra rows.
	if data.Rows <= size+size/4 {
		return data.Rows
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
		weighed = sparserows.WeightsOf(data)
	}
	drawn, err := sample.Draw(c.Pool, weighed, c.SampleSize(totals), c.Seed)
	if err != nil {
		return nil, err
	}
	if c.Method == Neighbors {
		drawn = everyRow(data, drawn)
	}
	return FromSample(c, data, drawn, c.Sparse(totals))
}

// FromSample learns the frame of rows that were drawn from data.
func FromSample(c Config, data rows.Source, drawn *sample.Sample, sparse bool) (*Training, error) {
	t := &Training{Config: c, Sample: drawn, data: data}
	t.Facts.Sample, _ = drawn.Dims()
	if sparse {
		return t, t.placeSparse()
	}
	return t, drawn.Locate(t.placeDense())
}

func (t *Training) placeDense() (err error) {
	if _, columns := t.Dims(); columns > MaxColumns {
		err := fmt.Errorf("%w: there are %d columns, and dense rows may have %d; give the data as sparse rows", rows.ErrTooLarge, columns, MaxColumns)
		return &rows.Error{Row: -1, Column: -1, Err: err}
	}
	if t.frame, err = frame.Learn(t.Pool, t.Sample, frame.Options{Scaling: t.Scaling, Cosine: t.Cosine, Weights: t.Weights}); err != nil {
		return err
	}
	// The published methods take wide rows as they are.
	if width := frame.Width(t.sizedFor()); t.Method == Learned && t.frame.Columns() > width {
		pilot, err := t.frame.Pilot(t.Solver, t.Sample, width)
		if err != nil {
			return err
		}
		t.noteDominantColumn(pilot)
		if err := t.frame.Project(t.Solver, pilot, width); err != nil {
			return err
		}
	}
	if t.points, err = t.frame.Points(t.Pool, t.SIMD, t.Sample); err != nil {
		return err
	}
	if t.Facts.Dimensions = t.points.Dim; t.frame.Dim() == t.frame.Columns() {
		t.noteDominantColumn(t.points)
	}
	return nil
}

func (t *Training) noteDominantColumn(points kernel.Points) {
	if t.Scaling == frame.Unscaled && points.Dim > 1 {
		t.Facts.Dominant, t.Facts.DominantShare = frame.DominantColumn(points)
	}
}

func (t *Training) placeSparse() (err error) {
	s := new(sparseTraining)
	if s.sample, err = sparserows.Collect(t.Pool, t.data, t.Sample); err != nil {
		return err
	}
	opts := sparserows.Options{Scaling: t.Scaling, TFIDF: t.TFIDF, Cosine: t.Cosine}
	t.Facts.Unshifted = opts.Cosine && opts.Scaling != frame.Unscaled
	t.Facts.RawCounts = opts == (sparserows.Options{}) && s.sample.HoldsCounts()
	s.frame = sparserows.Learn(s.sample, opts)
	s.points, err = s.frame.Points(t.Pool, s.sample)
	t.sparse = s
	return err
}

// stride returns the number of rows that one of the sample stands for.
func (t *Training) stride() float64 { return t.Population / float64(t.Facts.Sample) }
