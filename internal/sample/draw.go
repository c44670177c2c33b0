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
	positions := make([]int, size)
	whole, rest := n/size, n%size
	for i, start, carried := 0, 0, 0; i < size; i++ {
		width := whole
		if carried += rest; carried >= size {
			width, carried = width+1, carried-size
		}
		offset, _ := bits.Mul64(hash(seed, i), uint64(width))
		positions[i] = start + int(offset)
		start += width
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

// Draw returns at most size rows of a source. Weighted rows are drawn in
// proportion to their weight, which takes two passes over the weights.
func Draw(pool *parallel.Pool, source rows.Source, size int, seed uint64) (*Sample, error) {
	n, _ := source.Dims()
	head, err := source.Read(0, 1, new(rows.Scratch))
	if err != nil || head.Weights == nil {
		return Of(source, Positions(n, size, seed)), err
	}
	var total float64
	var counted int
	err = eachWeight(pool, source, func(_ int, weight float64) {
		total += weight
		counted++
	})
	if err != nil {
		return nil, err
	}
	if counted == 0 || math.IsInf(total, 0) {
		return nil, &rows.Error{Row: -1, Column: -1, Err: fmt.Errorf("%w, and so must their sum, which cannot be zero", rows.ErrBadWeight)}
	}
	// Weights below 1 are shares rather than counts.
	s := &Sample{source: source, Population: max(total, float64(counted)), Partial: counted > size}
	var sum float64
	var drawn int
	err = eachWeight(pool, source, func(row int, weight float64) {
		share := weight / total * float64(min(counted, size))
		if s.Partial {
			before := drawn
			for sum += share; drawn < size && float64(drawn)+float64(hash(seed, drawn)>>11)/(1<<53) < sum; {
				drawn++
			}
			share = float64(drawn - before)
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
