package sample

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Positions returns size ascending row numbers below n, or nil if that is all of them.
//
// One row is drawn from each of size equal stretches of the input. So a group
// gets its share of the sample however the rows are sorted, and any shard can
// work out its own part.
func Positions(n, size int, seed uint64) []int {
	if n <= size {
		return nil
	}
	return PositionsWithin(0, n, n, size, seed)
}

// PositionsWithin returns those of the positions for n rows that lie in [lo, hi), for a size of at most n.
func PositionsWithin(lo, hi, n, size int, seed uint64) []int {
	// Products of row numbers may pass 64 bits.
	scale := func(x, times, over int) int {
		high, low := bits.Mul64(uint64(x), uint64(times))
		quotient, _ := bits.Div64(high, low, uint64(over))
		return int(quotient)
	}
	first, last := scale(lo, size, n), min(scale(hi, size, n)+1, size)
	positions := make([]int, 0, last-first)
	for i, start := first, scale(first, n, size); i < last; i++ {
		end := scale(i+1, n, size)
		offset, _ := bits.Mul64(hash(seed, i), uint64(end-start))
		if position := start + int(offset); position >= lo && position < hi {
			positions = append(positions, position)
		}
		start = end
	}
	return positions
}

// hash is SplitMix64 at the given step.
func hash(seed uint64, step int) uint64 {
	x := seed*0xd1342543de82ef95 + uint64(step+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uniform returns the number in [0, 1) that a seed has at the given step.
func Uniform(seed uint64, step int) float64 { return float64(hash(seed, step)>>11) / (1 << 53) }

// Draw returns at most size rows of a source. Of weighted rows, half are drawn in
// proportion to their weight and half evenly, so that a light group is not missed.
// That takes two passes over the weights.
func Draw(pool *parallel.Pool, source rows.Source, size int, seed uint64) (*Sample, error) {
	n, _ := source.Dims()
	head, err := source.Read(0, 1, new(rows.Scratch))
	if err != nil || head.Weights == nil {
		return Of(source, Positions(n, size, seed)), err
	}
	var total float64
	var counted int
	least := math.Inf(1)
	err = eachWeight(pool, source, func(_ int, weight float64) {
		total += weight
		counted++
		least = min(least, weight)
	})
	if err != nil {
		return nil, err
	}
	if counted == 0 || math.IsInf(total, 0) {
		return nil, &rows.Error{Row: -1, Column: -1, Err: fmt.Errorf("%w, and so must their sum, which cannot be zero", rows.ErrBadWeight)}
	}
	// Weights are counts only up to a common factor: the lightest row counts at most once, the mean row at least once.
	s := &Sample{source: source, Population: max(total/max(least, 1), float64(counted)), Partial: counted > size}
	var sum float64
	var drawn int
	err = eachWeight(pool, source, func(row int, weight float64) {
		share := weight / total * float64(min(counted, size))
		if s.Partial {
			before, chance := drawn, (share+float64(size)/float64(counted))/2
			for sum += chance; drawn < size && float64(drawn)+Uniform(seed, drawn) < sum; {
				drawn++
			}
			share *= float64(drawn-before) / chance
		}
		if share > 0 {
			s.positions, s.Weights = append(s.positions, row), append(s.Weights, float32(max(share, leastShare)))
		}
	})
	if len(s.positions) == n {
		s.positions = nil
	}
	return s, err
}

// leastShare keeps the products of weights within float32.
const leastShare = 1e-12

// eachWeight visits the rows of positive weight in order.
func eachWeight(pool *parallel.Pool, source rows.Source, visit func(row int, weight float64)) error {
	n, columns := source.Dims()
	size := max(1, maxSpan/columns)
	scratch := make([]rows.Scratch, pool.Threads())
	blocks := make([]rows.Block, pool.Threads())
	return pool.Ordered(parallel.BlockCount(n, size), func(worker, task int) (err error) {
		blocks[worker], err = source.Read(task*size, min(size, n-task*size), &scratch[worker])
		return err
	}, func(worker, task int) error {
		for i, weight := range blocks[worker].Weights {
			if !(weight >= 0) || math.IsInf(weight, 0) {
				return &rows.Error{Row: task*size + i, Column: -1, Err: rows.ErrBadWeight}
			}
			if weight > 0 {
				visit(task*size+i, weight)
			}
		}
		return nil
	})
}
