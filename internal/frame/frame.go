package frame

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Frame maps a dense row to a point. It recodes the row as coordinates x, takes (x - centre)·gain,
// then, for the cosine metric, its direction plus shift, then its product with basis.
type Frame struct {
	Choice
	recoding
	// centre and gain repeat until they fill whole SIMD lanes.
	centre, gain []float64
	// shift is nil but for the cosine metric.
	shift []float32
	// basis has a row for each coordinate, or is nil. Its columns from dim-1 on are zero:
	// one leaves room for the residual, and the rest fill SIMD lanes.
	basis []float32
	dim   int
	// Unit is the length, in the units left after scaling, of a step of 1 between points.
	Unit float64
	// Unexplained is the share of the variance that the projection loses, unless that is noise. It is not stored.
	Unexplained float64

	// These serve only learning. Deviations has the standard deviation of each coordinate.
	lattices   []lattice
	deviations []float64
	// denoise allows directions that hold only noise to be dropped.
	denoise bool
}

// Columns returns the width of a row.
func (f *Frame) Columns() int { return f.columns }

// Dim returns the width of a point.
func (f *Frame) Dim() int { return f.dim }

func (f *Frame) setAffine(centre, gain []float64) {
	repeats := 1
	for repeats*f.width%kernel.Lanes != 0 {
		repeats *= 2
	}
	f.centre, f.gain = slices.Repeat(centre, repeats), slices.Repeat(gain, repeats)
}

// Scratch is one goroutine's memory for [Frame.Apply].
type Scratch struct {
	SIMD kernel.SIMD

	read                          rows.Scratch
	coordinates                   []float64
	wide, padded, row, norm, kept []float32
}

// chunkValues is how much of the input is transformed at a time, to stay in the level 2 cache.
const chunkValues = 1 << 15

// Apply fills dst with the points of the rows from first on.
func (f *Frame) Apply(dst kernel.Points, source rows.Source, first int, s *Scratch) error {
	return f.fill(dst, source, first, s, !f.plain)
}

// fill is Apply for a source of rows, which it recodes, or of coordinates.
func (f *Frame) fill(dst kernel.Points, source rows.Source, first int, s *Scratch, recode bool) error {
	step := max(chunkValues/f.width/12, 1) * 12
	for lo := 0; lo < dst.Len(); lo += step {
		out := dst.Slice(lo, min(lo+step, dst.Len()))
		block, err := read(source, first+lo, out.Len(), &s.read)
		if err != nil {
			return err
		}
		var fault *rows.Error
		if recode {
			s.coordinates = kernel.Resize(s.coordinates, out.Len()*f.width)
			fault, block = f.apply(s.coordinates, block), rows.Block{Float64: s.coordinates}
		}
		if fault == nil {
			fault = f.transform(out, block, s)
		}
		if fault != nil {
			fault.Row += first + lo
			return fault
		}
	}
	return nil
}

// Points returns the points of every row.
func (f *Frame) Points(pool *parallel.Pool, level kernel.SIMD, source rows.Source) (kernel.Points, error) {
	return f.pointsOf(pool, level, f.over(source))
}

// pointsOf is Points for a source of coordinates.
func (f *Frame) pointsOf(pool *parallel.Pool, level kernel.SIMD, source rows.Source) (kernel.Points, error) {
	n, _ := source.Dims()
	points := kernel.NewPoints(n, f.dim)
	scratch := make([]Scratch, pool.Threads())
	// Even a few rows are shared out: scattered over a mapped file, each is a page fault.
	size := min(max(min(4*chunkValues/f.width, n/8), 12), 4096)
	err := pool.Try(parallel.BlockCount(n, size), func(worker, task int) error {
		scratch[worker].SIMD = level
		return f.fill(points.Slice(task*size, min(n, (task+1)*size)), source, task*size, &scratch[worker], false)
	})
	return points, err
}

func (f *Frame) transform(dst kernel.Points, block rows.Block, s *Scratch) *rows.Error {
	wide := dst
	if f.basis != nil {
		s.wide = kernel.Resize(s.wide, block.Len())
		wide = kernel.Points{Dim: f.width, Values: s.wide}
	}
	var finite bool
	if block.Float32 != nil {
		finite = s.SIMD.Standardize32(wide.Values, block.Float32, f.centre, f.gain)
	} else {
		finite = s.SIMD.Standardize64(wide.Values, block.Float64, f.centre, f.gain)
	}
	if !finite {
		return checkFinite(block, f.width)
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

func (f *Frame) normalize(points kernel.Points, block rows.Block, s *Scratch) *rows.Error {
	s.norm, s.row = kernel.Resize(s.norm, points.Len()), kernel.Resize(s.row, f.width)
	s.SIMD.SquaredNorms(s.norm, points.Values, f.width)
	for i, squared := range s.norm {
		point := points.At(i)
		copy(s.row, point)
		if squared < 1e-20 || squared > 1e20 {
			if squared = f.rescale(s.row, block.Slice(i, i+1, f.width)); squared == 0 {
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
		return finite(row.At(j)-f.centre[j]) * (f.gain[j] / topGain)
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
	if padded := len(f.basis) / f.width; padded == dst.Dim {
		s.SIMD.Project(dst.Values, wide.Values, f.width, f.basis, padded)
	} else {
		s.padded = kernel.Resize(s.padded, dst.Len()*padded)
		s.SIMD.Project(s.padded, wide.Values, f.width, f.basis, padded)
		for i := range dst.Len() {
			copy(dst.At(i), s.padded[i*padded:])
		}
	}
	s.SIMD.SquaredNorms(s.norm, wide.Values, f.width)
	s.SIMD.SquaredNorms(s.kept, dst.Values, dst.Dim)
	for i, squared := range s.norm {
		dst.Values[(i+1)*dst.Dim-1] = float32(math.Sqrt(float64(max(squared-s.kept[i]-rounding*squared, 0))))
	}
}
