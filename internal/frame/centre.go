package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// centring is an origin among the rows, so that float32 spends its digits on their differences, and a gain that brings those near 1.
type centring struct {
	pool    *parallel.Pool
	source  rows.Source
	weights []float32
	pilot   rows.Block
	centre  []float64
	gain    float64
}

// newCentring takes the median of a few rows as the centre, or zero if it must stay.
func newCentring(pool *parallel.Pool, source rows.Source, weights []float32, stay bool) (*centring, error) {
	p, err := readPilot(source, leastRows)
	if err != nil {
		return nil, err
	}
	// A pile of equal rows, such as sentinels, must not draw the centre to it.
	c := &centring{pool: pool, source: source, weights: weights, pilot: distinct(p, p.rows).Block}
	if c.centre = medians(c.pilot, p.columns); stay {
		clear(c.centre)
	}
	spread := medianDeviation(c.pilot, c.centre)
	if spread == 0 {
		// Nearly all rows are equal, so only the rest can give the size.
		all, err := summarize(pool, source, nil, c.centre, slices.Repeat([]float64{math.Inf(1)}, p.columns), 1)
		if err != nil {
			return nil, err
		}
		for _, column := range all {
			spread = max(spread, column.high-column.low)
		}
	}
	c.gain = inverse(spread)
	return c, nil
}

// scales returns, from all rows, the value of each column that a scaling sends to 0 and the step that it sends to 1.
func (c *centring) scales(scale Scale) (origins, sizes []float64, err error) {
	all, err := summarize(c.pool, c.source, c.weights, c.centre, sentinelBounds(c.pilot, c.centre), c.gain)
	origins, sizes = make([]float64, len(all)), make([]float64, len(all))
	for j, column := range all {
		origins[j], sizes[j] = column.scale(scale, c.centre[j], c.gain)
	}
	return origins, sizes, err
}

// inverse returns a finite, positive 1/size, and 1 for a size of 0.
func inverse(size float64) float64 {
	if size == 0 {
		return 1
	}
	return min(1/min(size, math.MaxFloat64), math.MaxFloat64)
}

// finite pulls in a sum that overflowed.
func finite(x float64) float64 { return min(max(x, -math.MaxFloat64), math.MaxFloat64) }

// distinct returns each row once, up to most of them.
func distinct(p pilot, most int) pilot {
	var kept []float64
next:
	for first := 0; first < p.Len() && len(kept) < most*p.columns; first += p.columns {
		for j := range p.columns {
			kept = append(kept, p.At(first+j))
		}
		last := len(kept) - p.columns
		for earlier := range slices.Chunk(kept[:last], p.columns) {
			if slices.Equal(earlier, kept[last:]) {
				kept = kept[:last]
				continue next
			}
		}
	}
	return pilot{rows.Block{Float64: kept}, len(kept) / p.columns, p.columns}
}

// sentinelBounds returns the distance from each column's centre past which a
// value may be a sentinel: 100 times that of the pilot's second furthest.
func sentinelBounds(pilot rows.Block, centre []float64) []float64 {
	bounds, column := make([]float64, len(centre)), make([]float64, pilot.Len()/len(centre))
	for j, c := range centre {
		for i := range column {
			column[i] = math.Abs(pilot.At(i*len(centre)+j) - c)
		}
		bounds[j] = cmp.Or(100*kernel.Select(column, max(len(column)-2, 0)), math.Inf(1))
	}
	return bounds
}

func medians(block rows.Block, columns int) []float64 {
	centre, column := make([]float64, columns), make([]float64, block.Len()/columns)
	for j := range centre {
		for i := range column {
			column[i] = block.At(i*columns + j)
		}
		centre[j] = kernel.Select(column, len(column)/2)
	}
	return centre
}

// medianDeviation returns the median, over the rows that differ from the centre, of their largest difference.
func medianDeviation(block rows.Block, centre []float64) float64 {
	var deviations []float64
	for first := 0; first < block.Len(); first += len(centre) {
		var largest float64
		for j, c := range centre {
			largest = max(largest, math.Abs(block.At(first+j)-c))
		}
		if largest > 0 {
			deviations = append(deviations, largest)
		}
	}
	return median(deviations)
}
