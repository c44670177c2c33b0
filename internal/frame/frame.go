package frame

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Frame maps a row x to a point. It takes (x - centre)·gain, then, for the
// cosine metric, its direction less shift, then its product with basis.
type Frame struct {
	columns int
	// centre and gain repeat until they fill whole SIMD lanes.
	centre, gain []float64
	// shift is nil but for the cosine metric.
	shift []float32
	// basis is columns × width, or nil. Its last column is zero, and leaves room for the residual.
	basis []float32
	// Unit is the length, in the units left after scaling, of a step of 1 between points.
	Unit float64
}

// Columns returns the width of a row.
func (f *Frame) Columns() int { return f.columns }

// Dim returns the width of a point.
func (f *Frame) Dim() int {
	if f.basis != nil {
		return len(f.basis) / f.columns
	}
	return f.columns
}

func (f *Frame) setAffine(centre, gain []float64) {
	repeats := 1
	for repeats*f.columns%kernel.Lanes != 0 {
		repeats *= 2
	}
	f.centre, f.gain = slices.Repeat(centre, repeats), slices.Repeat(gain, repeats)
}

// Scratch is one goroutine's memory for [Frame.Apply].
type Scratch struct {
	SIMD kernel.SIMD

	read                  rows.Scratch
	wide, row, norm, kept []float32
}

// chunkValues is how much of the input is transformed at a time, to stay in the level 2 cache.
const chunkValues = 1 << 15

// Apply fills dst with the points of the rows from first on.
func (f *Frame) Apply(dst kernel.Points, source rows.Source, first int, s *Scratch) error {
	step := max(chunkValues/f.columns/12, 1) * 12
	for lo := 0; lo < dst.Len(); lo += step {
		out := dst.Slice(lo, min(lo+step, dst.Len()))
		block, err := source.Read(first+lo, out.Len(), &s.read)
		if err != nil {
			return err
		}
		if block.Len() != out.Len()*f.columns {
			return fmt.Errorf("the source gave %d values for %d rows of %d columns", block.Len(), out.Len(), f.columns)
		}
		if fault := f.transform(out, block, s); fault != nil {
			fault.Row += first + lo
			return fault
		}
	}
	return nil
}

// Points returns the points of every row.
func (f *Frame) Points(pool *parallel.Pool, level kernel.SIMD, source rows.Source) (kernel.Points, error) {
	n, _ := source.Dims()
	points := kernel.NewPoints(n, f.Dim())
	scratch := make([]Scratch, pool.Threads())
	size := min(max(4*chunkValues/f.columns, 12), 4096)
	err := pool.Try(parallel.BlockCount(n, size), func(worker, task int) error {
		scratch[worker].SIMD = level
		return f.Apply(points.Slice(task*size, min(n, (task+1)*size)), source, task*size, &scratch[worker])
	})
	return points, err
}

func (f *Frame) transform(dst kernel.Points, block rows.Block, s *Scratch) *rows.Error {
	wide := dst
	if f.basis != nil {
		s.wide = kernel.Resize(s.wide, block.Len())
		wide = kernel.Points{Dim: f.columns, Values: s.wide}
	}
	var finite bool
	if block.Float32 != nil {
		finite = s.SIMD.Standardize32(wide.Values, block.Float32, f.centre, f.gain)
	} else {
		finite = s.SIMD.Standardize64(wide.Values, block.Float64, f.centre, f.gain)
	}
	if !finite {
		return checkFinite(block, f.columns)
	}
	if f.shift != nil {
		if fault := f.normalize(wide, block, s); fault != nil {
			return fault
		}
	}
	if f.basis != nil {
		f.project(dst, wide, s)
	}
	return nil
}

// checkFinite returns the first value of a block that is NaN or infinite.
func checkFinite(block rows.Block, columns int) *rows.Error {
	for i := range block.Len() {
		if x := block.At(i); x-x != 0 {
			return &rows.Error{Row: i / columns, Column: i % columns, Err: fmt.Errorf("%v is %w; remove the row or fill the value in", x, rows.ErrNotFinite)}
		}
	}
	return nil
}

func (f *Frame) normalize(points kernel.Points, block rows.Block, s *Scratch) *rows.Error {
	s.norm, s.row = kernel.Resize(s.norm, points.Len()), kernel.Resize(s.row, f.columns)
	s.SIMD.SquaredNorms(s.norm, points.Values, f.columns)
	for i, squared := range s.norm {
		point := points.At(i)
		copy(s.row, point)
		if squared < 1e-20 || squared > 1e20 {
			if squared = f.rescale(s.row, block.Slice(i, i+1, f.columns)); squared == 0 {
				return &rows.Error{Row: i, Column: -1, Err: rows.ErrZeroRow}
			}
		}
		copy(point, f.shift)
		s.SIMD.AddScaled(point, s.row, float32(1/math.Sqrt(float64(squared))))
	}
	return nil
}

// rescale recovers the direction of a row whose length float32 cannot hold, and returns its new squared length.
func (f *Frame) rescale(dst []float32, row rows.Block) (squared float32) {
	var largest float64
	topGain := slices.Max(f.gain)
	value := func(j int) float64 {
		return min(max(row.At(j)-f.centre[j], -math.MaxFloat64), math.MaxFloat64) * (f.gain[j] / topGain)
	}
	for j := range dst {
		largest = max(largest, math.Abs(value(j)))
	}
	if largest == 0 {
		return 0
	}
	for j := range dst {
		dst[j] = float32(value(j) / largest)
		squared += dst[j] * dst[j]
	}
	return squared
}

// project keeps, as the last coordinate, the distance from the basis.
// Without it a rare group that the components miss would land among the rest.
func (f *Frame) project(dst, wide kernel.Points, s *Scratch) {
	// Far from the origin the difference is all rounding, which would fall into false groups.
	const rounding = 1e-5
	s.norm, s.kept = kernel.Resize(s.norm, dst.Len()), kernel.Resize(s.kept, dst.Len())
	s.SIMD.Project(dst.Values, wide.Values, f.columns, f.basis, dst.Dim)
	s.SIMD.SquaredNorms(s.norm, wide.Values, f.columns)
	s.SIMD.SquaredNorms(s.kept, dst.Values, dst.Dim)
	for i, squared := range s.norm {
		dst.Values[(i+1)*dst.Dim-1] = float32(math.Sqrt(float64(max(squared-s.kept[i]-rounding*squared, 0))))
	}
}
