package ascfast

import (
	"fmt"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// training is the sample that a model is learned from, as points.
type training struct {
	*sample.Sample
	frame  *frame.Frame
	points kernel.Points
	// near is the points' nearest anchors, where a method kept them for an assign.Dense.
	near kernel.Neighbors
	// label, if set, labels the sample from what the method kept of it.
	label func(*Model) []int32
	// count returns the size of each of a model's clusters in the whole data.
	count func(*Model) ([]int, error)
}

// stride returns the number of rows that one of the sample stands for.
func (t *training) stride() float64 { return t.Population / float64(t.points.Len()) }

// members returns the number of rows that each anchor is nearest to.
func (t *training) members(set *anchor.Set) []float64 {
	members := set.Members(t.Weights)
	for i := range members {
		members[i] *= t.stride()
	}
	return members
}

const (
	// sampleRows gives the smallest real group, one row in 10,000, ten rows of the sample.
	sampleRows = 100_000
	// rowsPerAnchor is what an anchor needs to be placed and linked.
	rowsPerAnchor = 20
	// maxSampleValues bounds the memory of a sample that is not projected.
	maxSampleValues = 1 << 25
)

// projects reports whether wide rows are projected. The published methods take them as they are.
func (r *run) projects() bool { return r.Method == ASC && r.Affinity == Learned }

// anchorCount returns m for n rows.
func (r *run) anchorCount(n, k int) int {
	if r.Anchors > 0 {
		return min(r.Anchors, n)
	}
	return anchor.Count(n, k)
}

// sampleSize returns the number of rows to learn k clusters from.
func (r *run) sampleSize(n, columns, k int) int {
	m := r.anchorCount(n, k)
	size := max(sampleRows, rowsPerAnchor*m)
	if !r.projects() {
		size = min(size, max(maxSampleValues/columns, 2*m))
	}
	// Just past the bound, a second pass would cost more than the extra rows.
	if n <= size+size/4 {
		return n
	}
	return size
}

func (r *run) drawTraining(data rows.Source, k int) (*training, error) {
	n, columns := data.Dims()
	r.begin(StageRead, 0)
	drawn, err := sample.Draw(r.pool, data, r.sampleSize(n, columns, k), r.Seed)
	if err != nil {
		return nil, err
	}
	t, err := r.newTraining(drawn, k)
	if err != nil {
		return nil, err
	}
	t.count = func(m *Model) ([]int, error) { return r.pass(m, data, nil) }
	return t, nil
}

func (r *run) newTraining(drawn *sample.Sample, k int) (*training, error) {
	f, err := r.learnFrame(drawn, k)
	if err != nil {
		return nil, drawn.Locate(err)
	}
	points, err := f.Points(r.pool, r.simd, drawn)
	if err != nil {
		return nil, drawn.Locate(err)
	}
	if f.Dim() == f.Columns() {
		r.warnOfDominantColumn(points)
	}
	r.shared.Settings.Sample, r.shared.Settings.Dimensions = points.Len(), points.Dim
	return &training{Sample: drawn, frame: f, points: points}, nil
}

func (r *run) scaling() frame.Scaling {
	return map[Scale]frame.Scaling{Standard: frame.Standard, MinMax: frame.MinMax}[r.Scale]
}

func (r *run) learnFrame(drawn *sample.Sample, k int) (*frame.Frame, error) {
	if _, columns := drawn.Dims(); columns > MaxColumns {
		err := fmt.Errorf("%w: there are %d columns, and dense rows may have %d; give the data as sparse rows", ErrTooLarge, columns, MaxColumns)
		return nil, &DataError{Row: -1, Column: -1, Err: err}
	}
	f, err := frame.Learn(r.pool, drawn, frame.Options{Scaling: r.scaling(), Cosine: r.Metric == Cosine, Weights: drawn.Weights})
	width := frame.Width(k)
	if err != nil || !r.projects() || f.Columns() <= width {
		return f, err
	}
	pilot, err := f.Pilot(r.solver(), drawn, width)
	if err != nil {
		return nil, err
	}
	r.warnOfDominantColumn(pilot)
	return f, f.Project(r.solver(), pilot, width)
}

func (r *run) warnOfDominantColumn(points kernel.Points) {
	const nearlyAll = 0.95
	if r.Scale != Unscaled || points.Dim == 1 {
		return
	}
	if column, share := frame.DominantColumn(points); share >= nearlyAll {
		name := fmt.Sprint(column + 1)
		if r.ColumnNames != nil {
			name = fmt.Sprintf("%q", r.ColumnNames[column])
		}
		r.warnf("column %s holds %.1f%% of the variance, so the others hardly count; if their units differ, try %s", name, 100*share, r.spell("scale", "standard"))
	}
}
