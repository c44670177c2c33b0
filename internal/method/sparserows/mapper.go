package sparserows

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Kind names [Mapper] in a model file.
const Kind = "sparse"

// Mapper writes a row as a mix of its nearest anchors, weighted by their rank.
// Ranks serve better than distances, which hardly differ in so many dimensions.
type Mapper struct {
	frame   *frame.Sparse
	anchors *sparse.CSR[float32]
	index   *neighbors.Inverted
	count   int
	// shortcut is nil unless the mapper serves one clustering of many rows.
	shortcut *shortcut
}

// NewMapper returns the mapper to the count nearest of the anchors, which are points of the frame.
func NewMapper(pool *parallel.Pool, f *frame.Sparse, anchors *sparse.CSR[float32], count int) (*Mapper, error) {
	index, err := neighbors.NewInverted(pool, anchors, f.UnitLength())
	return &Mapper{f, anchors, index, count, nil}, err
}

// Nearest returns the mapper to the nearest anchor alone.
func (m *Mapper) Nearest() *Mapper { return &Mapper{m.frame, m.anchors, m.index, 1, nil} }

// Neighbors returns the most anchors in a mix.
func (m *Mapper) Neighbors() int { return m.count }

// Kind returns [Kind].
func (m *Mapper) Kind() string { return Kind }

// Columns returns the width of a row.
func (m *Mapper) Columns() int { return m.frame.Columns() }

// Anchors returns the number of anchors.
func (m *Mapper) Anchors() int { return m.anchors.Rows }

// BlockRows is a few milliseconds of work.
func (m *Mapper) BlockRows() int { return 256 }

// MapAnchors returns the rows of P of the anchors themselves, exactly as a worker would give them.
// It also returns the distance that each would have as a new row, which is not among the anchors.
func (m *Mapper) MapAnchors(pool *parallel.Pool, level kernel.SIMD, advance func(anchors int)) (p *sparse.CSR[float32], distances []float32, err error) {
	near, err := neighbors.Sparse(pool, level, m.index, m.anchors, m.count, advance)
	if err != nil {
		return nil, nil, err
	}
	p = &sparse.CSR[float32]{Columns: m.Anchors(), Offsets: []int64{0}}
	for i := range near.Len() {
		anchors, squared := near.At(i)
		if end := slices.Index(anchors, neighbors.None); end >= 0 {
			anchors = anchors[:end]
		}
		m.appendMix(p, anchors)
		if squared = squared[:len(anchors)]; len(squared) == m.count {
			squared[0] = squared[m.count-1]
		}
		distances = append(distances, m.distanceOf(squared))
	}
	return p, distances, nil
}

// distanceOf returns a row's distance, given its squared distances from the anchors that were found.
func (m *Mapper) distanceOf(found []float32) float32 {
	// The others are at right angles to a row of length one.
	sum := 2 * float64(m.count-len(found))
	for _, squared := range found {
		sum += float64(squared)
	}
	return float32(m.frame.Unit * math.Sqrt(sum/float64(m.count)))
}

// appendMix adds a row to P whose weights fall evenly with rank, and sum to 1.
func (m *Mapper) appendMix(p *sparse.CSR[float32], anchors []int32) {
	found := len(anchors)
	total := float32(found * (2*m.count - found + 1) / 2)
	for rank := range anchors {
		p.Values = append(p.Values, float32(m.count-rank)/total)
	}
	p.Rows, p.Indices, p.Offsets = p.Rows+1, append(p.Indices, anchors...), append(p.Offsets, int64(len(p.Values)))
}

// NewWorker returns a worker that takes sparse and dense rows alike.
func (m *Mapper) NewWorker(level kernel.SIMD, table *assign.Table) assign.Worker {
	return &worker{Mapper: m, table: table, searcher: neighbors.Searcher{SIMD: level}, centres: neighbors.Searcher{SIMD: level}, near: kernel.NewNeighbors(1, m.count)}
}

type worker struct {
	*Mapper
	table             *assign.Table
	tally             assign.Tally
	point             frame.SparsePoint
	searcher, centres neighbors.Searcher
	near              kernel.Neighbors
	p                 sparse.CSR[float32]
	distance          []float32
	// plain is what the shortcut says of each row of p.
	plain []int32
}

func (w *worker) Map(data rows.Source, first, count int) (*sparse.CSR[float32], []float32, error) {
	w.reset()
	err := w.frame.Each(&w.point, data, first, count, func() {
		w.plain = append(w.plain, w.shortcut.label(&w.centres, w.query()))
		w.mapPoint()
	})
	return &w.p, w.distance, err
}

func (w *worker) Overrule(i int, _ []int32) int32 { return w.plain[i] }

func (w *worker) Label(labels []int32, data rows.Source, first int) error {
	w.reset()
	return w.frame.Each(&w.point, data, first, len(labels), func() {
		if labels[0] = w.shortcut.label(&w.centres, w.query()); labels[0] == assign.Disputed {
			w.mapPoint()
			anchors, weights := w.p.Row(w.p.Rows - 1)
			labels[0] = w.table.Label(&w.tally, anchors, weights)
		}
		labels = labels[1:]
	})
}

func (w *worker) reset() {
	w.p = sparse.CSR[float32]{Columns: w.Anchors(), Offsets: append(w.p.Offsets[:0], 0), Indices: w.p.Indices[:0], Values: w.p.Values[:0]}
	w.distance, w.plain = w.distance[:0], w.plain[:0]
}

func (w *worker) query() neighbors.Query {
	return neighbors.Query{Columns: w.point.Columns, Values: w.point.Values, Outside: w.point.Outside}
}

func (w *worker) mapPoint() {
	found := w.searcher.Search(w.near.Index, w.near.Distance, w.index, w.query())
	w.appendMix(&w.p, w.near.Index[:found])
	w.distance = append(w.distance, w.distanceOf(w.near.Distance[:found]))
}
