package nystrom

import (
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Kind names [Mapper] in a model file.
const Kind = "nystrom"

// Mapper extends k eigenvectors to a row, and scales the row's entries to unit length.
//
// A row of P must be a short mix with no negative weight. So its anchors are not
// the landmarks but the 2k ends of the embedding's axes, and then its origin.
type Mapper struct {
	frame     *frame.Frame
	landmarks kernel.Points
	sigma     float64
	// vectors has k entries for each landmark.
	vectors kernel.Points
}

// Mapper returns the mapper on the first k eigenvectors, or on all if there are fewer.
func (b *Basis) Mapper(f *frame.Frame, k int) *Mapper {
	vectors := kernel.NewPoints(b.Landmarks.Len(), min(k, b.Count))
	for i := range vectors.Len() {
		for j := range vectors.Dim {
			vectors.At(i)[j] = float32(b.Vectors[i*b.Count+j])
		}
	}
	return &Mapper{f, b.Landmarks, b.Sigma, vectors}
}

// Kind returns [Kind].
func (m *Mapper) Kind() string { return Kind }

// Columns returns the width of a row.
func (m *Mapper) Columns() int { return m.frame.Columns() }

// Anchors returns the number of columns of P.
func (m *Mapper) Anchors() int { return 2*m.vectors.Dim + 1 }

// BlockRows keeps a block's points within the cache.
func (m *Mapper) BlockRows() int {
	return min(max(1<<16/max(m.landmarks.Dim, m.vectors.Dim), kernel.Lanes), 2048)
}

// Table returns the table that sends a row to the centre nearest its embedding e: the largest of e·c - |c|²/2.
func (m *Mapper) Table(centres kernel.Points) *assign.Table {
	k := m.vectors.Dim
	scores, axes := kernel.NewPoints(m.Anchors(), centres.Len()), kernel.NewPoints(m.Anchors(), k)
	for j := range k {
		axes.At(j)[j], axes.At(k + j)[j] = 1, -1
		for c := range centres.Len() {
			x := centres.At(c)[j]
			scores.At(j)[c], scores.At(k + j)[c] = x, -x
			scores.At(2 * k)[c] -= x * x / 2
		}
	}
	return assign.NewTable(assign.DenseScores(scores), axes)
}

// Embed returns the embedding of points that are already in the frame.
func (m *Mapper) Embed(pool *parallel.Pool, level kernel.SIMD, points kernel.Points) (kernel.Points, error) {
	embedding := kernel.NewPoints(points.Len(), m.vectors.Dim)
	workers := make([]*worker, pool.Threads())
	return embedding, pool.Blocks(points.Len(), m.BlockRows(), func(id, lo, hi int) {
		if workers[id] == nil {
			workers[id] = m.newWorker(level, nil)
		}
		workers[id].embed(embedding.Slice(lo, hi), points.Slice(lo, hi))
	})
}

// NewWorker returns a worker that is also an [assign.Labeler].
func (m *Mapper) NewWorker(level kernel.SIMD, table *assign.Table) assign.Worker {
	return m.newWorker(level, table)
}

type worker struct {
	*Mapper
	level  kernel.SIMD
	table  *assign.Table
	panels kernel.Panels
	// basis is vectors and a column of ones, padded with zeros both ways.
	basis kernel.Points

	scratch              frame.Scratch
	points, embedding    kernel.Points
	c, product, distance []float32
	tally                assign.Tally
	p                    sparse.CSR[float32]
}

// batch is the number of rows of C that a worker holds at once.
const batch = 12

func (m *Mapper) newWorker(level kernel.SIMD, table *assign.Table) *worker {
	w := &worker{Mapper: m, level: level, table: table, scratch: frame.Scratch{SIMD: level}}
	w.panels = kernel.NewPanels(level, m.landmarks, kernel.Sequence(m.landmarks.Len()))
	w.basis = kernel.NewPoints(w.panels.Len(), parallel.BlockCount(m.vectors.Dim+1, kernel.Lanes)*kernel.Lanes)
	for i := range m.landmarks.Len() {
		w.basis.At(i)[copy(w.basis.At(i), m.vectors.At(i))] = 1
	}
	w.c, w.product = make([]float32, batch*w.panels.Len()), make([]float32, batch*w.basis.Dim)
	return w
}

// extend sets the first rows of product to the points' rows of C times basis.
func (w *worker) extend(product []float32, points kernel.Points) {
	c := w.c[:points.Len()*w.panels.Len()]
	w.panels.Rows(c, points)
	kernel.Gaussian(w.level, c, w.sigma)
	w.level.Project(product, c, w.panels.Len(), w.basis.Values, w.basis.Dim)
}

func (w *worker) embed(dst, points kernel.Points) {
	for lo := 0; lo < points.Len(); lo += batch {
		hi := min(lo+batch, points.Len())
		w.extend(w.product, points.Slice(lo, hi))
		for i := lo; i < hi; i++ {
			row := w.product[(i-lo)*w.basis.Dim:][:w.basis.Dim]
			// Out of every landmark's reach, a point takes the place of the nearest.
			if row[dst.Dim] < faint {
				nearest, _ := w.nearest(points.Slice(i, i+1))
				w.extend(row, w.landmarks.Slice(nearest, nearest+1))
			}
			unit(dst.At(i), row)
		}
	}
}

// unit sets dst to the start of row, scaled to unit length.
func unit(dst, row []float32) {
	var squared float64
	for _, x := range row[:len(dst)] {
		squared += float64(x) * float64(x)
	}
	gain := 1 / math.Sqrt(max(squared, 1e-100))
	for j := range dst {
		// Entries that would be subnormal once squared slow the kernels.
		if dst[j] = float32(float64(row[j]) * gain); dst[j] < 1e-10 && dst[j] > -1e-10 {
			dst[j] = 0
		}
	}
}

// nearest returns the landmark nearest to one point, and its squared distance.
func (w *worker) nearest(point kernel.Points) (landmark int, least float32) {
	w.panels.Rows(w.c, point)
	least = w.c[0]
	for j, distance := range w.c[:w.landmarks.Len()] {
		if distance < least {
			landmark, least = j, distance
		}
	}
	return landmark, least
}

// mapRows sets p to the rows of P.
func (w *worker) mapRows(data rows.Source, first, count int) error {
	dim, k := w.frame.Dim(), w.vectors.Dim
	w.points = kernel.Points{Dim: dim, Values: kernel.Resize(w.points.Values, count*dim)}
	w.embedding = kernel.Points{Dim: k, Values: kernel.Resize(w.embedding.Values, count*k)}
	if err := w.frame.Apply(w.points, data, first, &w.scratch); err != nil {
		return err
	}
	w.embed(w.embedding, w.points)
	w.p = sparse.FixedWidth(w.Anchors(), k+1, kernel.Resize(w.p.Indices, count*(k+1)), kernel.Resize(w.p.Values, count*(k+1)), w.p.Offsets)
	for i := range count {
		anchors, weights := w.p.Row(i)
		for j, x := range w.embedding.At(i) {
			if anchors[j], weights[j] = int32(j), x; x < 0 {
				anchors[j], weights[j] = int32(k+j), -x
			}
		}
		anchors[k], weights[k] = int32(2*k), 1
	}
	return nil
}

func (w *worker) Map(data rows.Source, first, count int) (*sparse.CSR[float32], []float32, error) {
	if err := w.mapRows(data, first, count); err != nil {
		return nil, nil, err
	}
	w.distance = kernel.Resize(w.distance, count)
	for i := range count {
		_, squared := w.nearest(w.points.Slice(i, i+1))
		w.distance[i] = float32(w.frame.Unit * math.Sqrt(float64(squared)))
	}
	return &w.p, w.distance, nil
}

func (w *worker) Label(labels []int32, data rows.Source, first int) error {
	if err := w.mapRows(data, first, len(labels)); err != nil {
		return err
	}
	for i := range labels {
		anchors, weights := w.p.Row(i)
		labels[i] = w.table.Label(&w.tally, anchors, weights)
	}
	return nil
}

// Encode adds the mapper to a model file.
func (m *Mapper) Encode(file *modelfile.File) {
	m.frame.Encode(file)
	modelfile.Put(file, "landmarks", m.landmarks.Values)
	modelfile.Put(file, "vectors", m.vectors.Values)
	modelfile.Put(file, "sigma", []float64{m.sigma})
}

// Decode returns the mapper of a model file.
func Decode(file *modelfile.File) (assign.Mapper, error) {
	f, err := frame.Decode(file)
	if err != nil {
		return nil, err
	}
	landmarks := kernel.Points{Dim: f.Dim(), Values: modelfile.Get[float32](file, "landmarks")}
	vectors, sigma := modelfile.Get[float32](file, "vectors"), modelfile.GetOne[float64](file, "sigma")
	count := landmarks.Len()
	if !file.Require(count > 0 && len(landmarks.Values)%f.Dim() == 0, "landmarks") ||
		!file.Require(len(vectors) > 0 && len(vectors)%count == 0, "vectors") || !file.Require(sigma > 0, "sigma") {
		return nil, file.Err()
	}
	return &Mapper{f, landmarks, sigma, kernel.Points{Dim: len(vectors) / count, Values: vectors}}, nil
}
