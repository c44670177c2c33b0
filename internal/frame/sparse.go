package frame

import (
	"math"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Sparse maps a row to a sparse point, and touches only nonzeros. A point's
// columns, called slots, are those that the sample had.
type Sparse struct {
	Choice
	columns int
	// known is the column of each slot, and slots its inverse.
	known []int32
	slots map[int32]int32
	// A value becomes (value - centre) × gain. Only the first few slots have a centre.
	centres, gains []float64
	unknownGain    float64
	// tfidf damps large counts. Either it or cosine brings points to length one.
	tfidf, cosine bool
	// Unit is the length, in the caller's units, of a step of 1 between points.
	Unit float64
}

// Columns returns the width of a row.
func (f *Sparse) Columns() int { return f.columns }

// Slots returns the width of a point.
func (f *Sparse) Slots() int { return len(f.known) }

// UnitLength reports whether all points have length one.
func (f *Sparse) UnitLength() bool { return f.tfidf || f.cosine }

func (f *Sparse) indexSlots() {
	f.slots = make(map[int32]int32, len(f.known))
	for slot, column := range f.known {
		f.slots[column] = int32(slot)
	}
}

// farthest keeps squared distances finite in float32.
const farthest = 1e15

// SparsePoint is a row in a sparse frame, with the memory that makes it.
type SparsePoint struct {
	Columns []int32
	Values  []float32
	// Outside is the squared length of the entries that have no slot.
	Outside float32

	exact  []float64
	reader sparseReader
}

// Each sets p to the point of each of count rows from first on, and calls visit. The rows may be dense.
func (f *Sparse) Each(p *SparsePoint, data rows.Source, first, count int, visit func()) error {
	return p.reader.each(data, first, count, func(i int, row []entry) error {
		err := f.place(p, i, row)
		if err == nil {
			visit()
		}
		return err
	})
}

// place sets p to the point of row number i.
func (f *Sparse) place(p *SparsePoint, i int, row []entry) error {
	if f.cosine && len(row) == 0 {
		return &rows.Error{Row: i, Column: -1, Err: rows.ErrZeroRow}
	}
	p.Columns, p.Values, p.exact = p.Columns[:0], p.Values[:0], p.exact[:0]
	for slot, centre := range f.centres {
		p.Columns, p.exact = append(p.Columns, int32(slot)), append(p.exact, -centre*f.gains[slot])
	}
	outside := f.gather(p, row)
	gain := 1.0
	if f.UnitLength() {
		gain = 1 / max(length(p.exact, outside), 1e-300)
	}
	for _, x := range p.exact {
		p.Values = append(p.Values, narrow(x*gain))
	}
	p.Outside = narrow(outside*gain) * narrow(outside*gain)
	return nil
}

// gather adds a row's scaled values to p, and returns the length of those that have no slot.
func (f *Sparse) gather(p *SparsePoint, row []entry) (outside float64) {
	for _, e := range row {
		if f.tfidf {
			e.value = damp(e.value)
		}
		switch slot, known := f.slots[e.column]; {
		case !known:
			outside = math.Hypot(outside, e.value*f.unknownGain)
		case int(slot) < len(f.centres):
			p.exact[slot] = (e.value - f.centres[slot]) * f.gains[slot]
		default:
			p.Columns, p.exact = append(p.Columns, slot), append(p.exact, e.value*f.gains[slot])
		}
	}
	return outside
}

// damp is 1 + ln x from 1 up, since a word's tenth use says less than its first.
func damp(x float64) float64 {
	if math.Abs(x) <= 1 {
		return x
	}
	return math.Copysign(1+math.Log(math.Abs(x)), x)
}

// length returns the Euclidean length of values and one more, whatever their size.
func length(values []float64, more float64) float64 {
	squared := more * more
	for _, x := range values {
		squared += x * x
	}
	if squared > 1e-290 && squared < math.MaxFloat64 {
		return math.Sqrt(squared)
	}
	for _, x := range values {
		more = math.Hypot(more, x)
	}
	return min(more, math.MaxFloat64)
}

// narrow converts to float32, without the values whose products would overflow or be subnormal.
func narrow(x float64) float32 {
	switch size := math.Abs(x); {
	case size > farthest:
		return float32(math.Copysign(farthest, x))
	case size > 1/farthest:
		return float32(x)
	}
	return 0
}

// points returns the points of the sample that the frame was learned from.
func (f *Sparse) points(pool *parallel.Pool, s *sparseSample) (*sparse.CSR[float32], error) {
	const block = 256
	n := len(s.rows)
	points := &sparse.CSR[float32]{Rows: n, Columns: len(f.known), Offsets: make([]int64, 1, n+1)}
	room := n * len(f.centres)
	for _, row := range s.rows {
		room += len(row)
	}
	points.Indices, points.Values = make([]int32, 0, room), make([]float32, 0, room)
	placed := make([][block]SparsePoint, pool.Threads())
	return points, s.Locate(pool.Ordered(parallel.BlockCount(n, block), func(worker, task int) (err error) {
		for i := task * block; i < min(n, (task+1)*block) && err == nil; i++ {
			err = f.place(&placed[worker][i%block], i, s.rows[i])
		}
		return err
	}, func(worker, task int) error {
		for _, p := range placed[worker][:min(block, n-task*block)] {
			AppendRow(points, p.Columns, p.Values)
		}
		return nil
	}))
}

// AppendRow adds the entries of a row to a matrix whose Rows already counts it.
func AppendRow(matrix *sparse.CSR[float32], columns []int32, values []float32) {
	matrix.Indices, matrix.Values = append(matrix.Indices, columns...), append(matrix.Values, values...)
	matrix.Offsets = append(matrix.Offsets, int64(len(matrix.Values)))
}
