package sparserows

import (
	"math"

	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Frame turns a row into the point that distances are taken from. A point's
// columns, called slots, are those that the sample had.
type Frame struct {
	columns int
	// known is the column of each slot, and slots its inverse.
	known []int32
	slots map[int32]int32
	// A value becomes (value - centre) × gain. Only the first few slots have a centre.
	centres, gains []float64
	unknownGain    float64
	// tfidf damps large counts. Either it or cosine brings points to length one.
	tfidf, cosine bool
	// unit is the length, in the caller's units, of a step of 1 between points.
	unit float64
}

func (f *Frame) unitLength() bool { return f.tfidf || f.cosine }

func (f *Frame) indexSlots() {
	f.slots = make(map[int32]int32, len(f.known))
	for slot, column := range f.known {
		f.slots[column] = int32(slot)
	}
}

// farthest keeps squared distances finite in float32.
const farthest = 1e15

// point is a row in a frame, with the memory that makes it.
type point struct {
	neighbors.Query
	exact []float64
}

// place sets p to the point of row number i.
func (f *Frame) place(p *point, i int, row []entry) error {
	if f.cosine && len(row) == 0 {
		return &rows.Error{Row: i, Column: -1, Err: rows.ErrZeroRow}
	}
	p.Columns, p.Values, p.exact = p.Columns[:0], p.Values[:0], p.exact[:0]
	for slot, centre := range f.centres {
		p.Columns, p.exact = append(p.Columns, int32(slot)), append(p.exact, -centre*f.gains[slot])
	}
	outside := f.gather(p, row)
	gain := 1.0
	if f.unitLength() {
		gain = 1 / max(length(p.exact, outside), 1e-300)
	}
	for _, x := range p.exact {
		p.Values = append(p.Values, narrow(x*gain))
	}
	p.Outside = narrow(outside*gain) * narrow(outside*gain)
	return nil
}

// gather adds a row's scaled values to p, and returns the length of those that have no slot.
func (f *Frame) gather(p *point, row []entry) (outside float64) {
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

// Points returns the points of the sample that the frame was learned from.
func (f *Frame) Points(pool *parallel.Pool, s *Sample) (*sparse.CSR[float32], error) {
	const block = 256
	n := len(s.rows)
	points := &sparse.CSR[float32]{Rows: n, Columns: len(f.known), Offsets: make([]int64, 1, n+1)}
	room := n * len(f.centres)
	for _, row := range s.rows {
		room += len(row)
	}
	points.Indices, points.Values = make([]int32, 0, room), make([]float32, 0, room)
	placed := make([][block]point, pool.Threads())
	return points, s.Locate(pool.Ordered(parallel.BlockCount(n, block), func(worker, task int) (err error) {
		for i := task * block; i < min(n, (task+1)*block) && err == nil; i++ {
			err = f.place(&placed[worker][i%block], i, s.rows[i])
		}
		return err
	}, func(worker, task int) error {
		for _, p := range placed[worker][:min(block, n-task*block)] {
			appendRow(points, p.Columns, p.Values)
		}
		return nil
	}))
}

func appendRow(matrix *sparse.CSR[float32], columns []int32, values []float32) {
	matrix.Indices, matrix.Values = append(matrix.Indices, columns...), append(matrix.Values, values...)
	matrix.Offsets = append(matrix.Offsets, int64(len(matrix.Values)))
}

// Index returns the search index of points of this frame.
func (f *Frame) Index(pool *parallel.Pool, points *sparse.CSR[float32]) (*neighbors.Inverted, error) {
	return neighbors.NewInverted(pool, points, f.unitLength())
}
