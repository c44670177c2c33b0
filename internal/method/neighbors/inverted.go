package neighbors

import (
	"math"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// None fills the end of a list of neighbours that came out short.
const None = -1

// commonShare: a column that one target in this many has is quicker to add whole, with SIMD, than entry by entry.
const commonShare = 12

// Inverted finds the nearest of a set of sparse rows, the targets, through the columns that they share with a query.
type Inverted struct {
	byColumn *sparse.CSR[float32]
	common   [][]float32 // the common columns with their zeros; nil for the others
	// start is each target's score before any column is added: minus half its squared length.
	start []float32
	unit  bool
}

// NewInverted indexes the targets. If unit is set, they and all queries have
// length one, and a target with no positive product with a query is no neighbour of it.
func NewInverted(pool *parallel.Pool, targets *sparse.CSR[float32], unit bool) (*Inverted, error) {
	byColumn, err := sparse.Transpose(pool, targets)
	if err != nil {
		return nil, err
	}
	x := &Inverted{
		byColumn: byColumn,
		common:   make([][]float32, targets.Columns),
		start:    make([]float32, targets.Rows),
		unit:     unit,
	}
	for column := range x.common {
		if ids, values := x.byColumn.Row(column); len(ids)*commonShare >= targets.Rows {
			x.common[column] = make([]float32, targets.Rows)
			scatter(x.common[column], ids, values, 1)
		}
	}
	if !unit {
		for i := range x.start {
			_, values := targets.Row(i)
			x.start[i] = -squaredLength(values) / 2
		}
	}
	return x, nil
}

// Query is a sparse row.
type Query struct {
	Columns []int32
	Values  []float32
	// Outside is the squared length of its entries in columns that the targets lack.
	Outside float32
}

// Searcher is one goroutine's scratch memory for searches.
type Searcher struct {
	SIMD   kernel.SIMD
	scores []float32 // all zero between searches for unit rows
	best   best[float32]
}

// Search fills index and distance with the nearest targets and their squared
// distances, nearest first, and returns how many there are. Ties go to the lower index.
func (s *Searcher) Search(index []int32, distance []float32, x *Inverted, query Query) int {
	if len(s.scores) != len(x.start) {
		s.scores = make([]float32, len(x.start))
	}
	s.best.reset(len(index))
	base := float32(2)
	if x.unit {
		s.collectPositive(x, query, s.accumulate(x, query))
	} else {
		base = squaredLength(query.Values) + query.Outside
		copy(s.scores, x.start)
		s.accumulate(x, query)
		scan(&s.best, s.SIMD, s.scores, float32(math.Inf(-1)))
	}
	nearest := s.best.finish(index)
	for rank, found := range nearest {
		distance[rank] = max(0, base-2*found.score)
	}
	return len(nearest)
}

// accumulate adds the query's product with each target to the scores, and returns the additions that it made.
func (s *Searcher) accumulate(x *Inverted, query Query) (additions int) {
	for at, column := range query.Columns {
		if whole := x.common[column]; whole != nil {
			s.SIMD.AddScaled(s.scores, whole, query.Values[at])
			additions += len(whole)
		} else {
			ids, values := x.byColumn.Row(int(column))
			scatter(s.scores, ids, values, query.Values[at])
			additions += len(ids)
		}
	}
	return additions
}

// collectPositive ranks the positive scores and zeroes them. Where few were touched, it visits only those.
func (s *Searcher) collectPositive(x *Inverted, query Query, touched int) {
	if touched*commonShare >= len(s.scores) {
		scan(&s.best, s.SIMD, s.scores, 0)
		clear(s.scores)
		return
	}
	for _, column := range query.Columns {
		ids, _ := x.byColumn.Row(int(column))
		for _, id := range ids {
			if s.scores[id] > 0 {
				s.best.offer(id, s.scores[id])
			}
			s.scores[id] = 0
		}
	}
}

// Sparse returns the count nearest targets of each of the rows, whose columns are numbered as the targets' are.
func Sparse(pool *parallel.Pool, level kernel.SIMD, x *Inverted, rows *sparse.CSR[float32], count int, advance func(rows int)) (kernel.Neighbors, error) {
	near := kernel.NewNeighbors(rows.Rows, count)
	searchers := make([]*Searcher, pool.Threads())
	err := pool.Blocks(rows.Rows, 64, func(worker, lo, hi int) {
		if searchers[worker] == nil {
			searchers[worker] = &Searcher{SIMD: level}
		}
		for i := lo; i < hi; i++ {
			index, distance := near.At(i)
			columns, values := rows.Row(i)
			searchers[worker].Search(index, distance, x, Query{Columns: columns, Values: values})
		}
		advance(hi - lo)
	})
	return near, err
}

func scatter(dst []float32, ids []int32, values []float32, weight float32) {
	values = values[:len(ids)]
	for at, id := range ids {
		dst[id] += weight * values[at]
	}
}

func squaredLength(values []float32) float32 {
	var sum float64
	for _, x := range values {
		sum += float64(x) * float64(x)
	}
	return float32(sum)
}
