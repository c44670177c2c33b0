package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Scaling is how columns are brought to a common size.
type Scaling int

// The scalings.
const (
	Unscaled Scaling = iota
	Standard
	MinMax
)

// Options says which frame to learn.
type Options struct {
	Scaling Scaling
	Cosine  bool
	// Weights has one weight a row, or is nil.
	Weights []float32
}

// centreRows is the number of rows whose median is the centre. It only has to
// lie among the data, so that float32 spends its digits on the differences.
const centreRows = 31

// Learn returns the frame, without projection, that suits the rows of a sample.
func Learn(pool *parallel.Pool, source rows.Source, opts Options) (*Frame, error) {
	n, columns := source.Dims()
	few := sample.Of(source, sample.Positions(n, centreRows, 0))
	pilot, err := few.Read(0, min(n, centreRows), new(rows.Scratch))
	if err != nil {
		return nil, err
	}
	if fault := checkFinite(pilot, columns); fault != nil {
		return nil, few.Locate(fault)
	}
	f := &Frame{columns: columns, Unit: 1}
	pilot = distinct(pilot, columns)
	centre := medians(pilot, columns)
	if opts.Cosine {
		f.shift = make([]float32, columns)
		if opts.Scaling == Unscaled {
			clear(centre)
		}
	}
	spread := medianDeviation(pilot, centre)
	if spread == 0 {
		// Nearly all rows are equal, so only the rest can give the size.
		all, err := summarize(pool, source, nil, centre, slices.Repeat([]float64{math.Inf(1)}, columns), 1)
		if err != nil {
			return nil, err
		}
		for _, column := range all {
			spread = max(spread, column.high-column.low)
		}
	}
	gain := slices.Repeat([]float64{inverse(spread)}, columns)
	if opts.Scaling != Unscaled {
		all, err := summarize(pool, source, opts.Weights, centre, sentinelBounds(pilot, centre), gain[0])
		if err != nil {
			return nil, err
		}
		for j, column := range all {
			origin, size := column.scale(opts.Scaling, centre[j], gain[j])
			if gain[j] = inverse(size); opts.Cosine {
				centre[j] = origin
			}
		}
	} else if !opts.Cosine {
		f.Unit = 1 / gain[0]
	}
	f.setAffine(centre, gain)
	return f, nil
}

// inverse returns a finite, positive 1/size, and 1 for a size of 0.
func inverse(size float64) float64 {
	if size == 0 {
		return 1
	}
	return min(1/min(size, math.MaxFloat64), math.MaxFloat64)
}

// distinct returns each row once, so that a pile of equal rows, such as sentinels, does not draw the centre to it.
func distinct(block rows.Block, columns int) rows.Block {
	var kept []float64
next:
	for first := 0; first < block.Len(); first += columns {
		for j := range columns {
			kept = append(kept, block.At(first+j))
		}
		last := len(kept) - columns
		for earlier := range slices.Chunk(kept[:last], columns) {
			if slices.Equal(earlier, kept[last:]) {
				kept = kept[:last]
				continue next
			}
		}
	}
	return rows.Block{Float64: kept}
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
	if deviations == nil {
		return 0
	}
	return kernel.Select(deviations, (len(deviations)-1)/2)
}
