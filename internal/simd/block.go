package simd

// Product describes dst += a·b, of Rows × Depth by Depth × Columns entries.
// Entry (i, k) of a is at i*ARow + k*ADepth, so a may be transposed.
type Product struct {
	Rows, Columns, Depth       int
	DstRow, ARow, ADepth, BRow int
}

// Gemm adds a·b to dst without packing either, which suits narrow products.
// Columns must be a multiple of BlockColumns, and no size may be zero.
func Gemm[T Float](l Level, dst, a, b []T, p Product) {
	require(min(p.Rows, p.Columns, p.Depth, p.ARow, p.ADepth) > 0 && p.Columns%BlockColumns == 0 &&
		min(p.DstRow, p.BRow) >= p.Columns && len(dst) >= (p.Rows-1)*p.DstRow+p.Columns &&
		len(a) > (p.Rows-1)*p.ARow+(p.Depth-1)*p.ADepth && len(b) >= (p.Depth-1)*p.BRow+p.Columns)
	blocksOf[T](l).gemm(dst, a, b, p)
}

func gemmGo[T Float](dst, a, b []T, p Product) {
	for i := range p.Rows {
		for first := 0; first < p.Columns; first += BlockColumns {
			out := (*[BlockColumns]T)(dst[i*p.DstRow+first:])
			s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
			for k := range p.Depth {
				from := k*p.BRow + first
				x, row := a[i*p.ARow+k*p.ADepth], (*[BlockColumns]T)(b[from:from+BlockColumns])
				s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
				s4, s5, s6, s7 = s4+x*row[4], s5+x*row[5], s6+x*row[6], s7+x*row[7]
			}
			*out = [BlockColumns]T{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// Combine sets dstᵢⱼ to weightsᵢ·(aⱼ·xᵢⱼ + bⱼ·yᵢⱼ), in blocks of len(weights)
// rows and len(a) columns. dst may be x or y.
func Combine[T Float](l Level, dst, x, y, a, b, weights []T) {
	width := len(a)
	require(width > 0 && width%BlockColumns == 0 && len(b) == width && min(len(dst), len(x), len(y)) >= width*len(weights))
	if len(weights) > 0 {
		blocksOf[T](l).combine(dst, x, y, a, b, weights)
	}
}

func combineGo[T Float](dst, x, y, a, b, weights []T) {
	width := len(a)
	for i, weight := range weights {
		dst, x, y := dst[i*width:][:width], x[i*width:][:width], y[i*width:][:width]
		for j := range dst {
			dst[j] = weight * (a[j]*x[j] + b[j]*y[j])
		}
	}
}

// ColumnDots adds Σᵢ weightsᵢ·xᵢⱼ·yᵢⱼ to sumsⱼ, over blocks of len(weights) rows and len(sums) columns.
func ColumnDots[T Float](l Level, sums, x, y, weights []T) {
	width := len(sums)
	require(width > 0 && width%BlockColumns == 0 && min(len(x), len(y)) >= width*len(weights))
	if len(weights) > 0 {
		blocksOf[T](l).columnDots(sums, x, y, weights)
	}
}

func columnDotsGo[T Float](sums, x, y, weights []T) {
	width := len(sums)
	for i, weight := range weights {
		x, y := x[i*width:][:width], y[i*width:][:width]
		for j := range sums {
			sums[j] += weight * x[j] * y[j]
		}
	}
}

// StripColumns is the width of a strip.
const StripColumns = 16

// StripRow is a row of a strip: a few columns of a matrix, stored together.
type StripRow = [StripColumns]float64

// Reflect takes pᵢ·x + qᵢ·y from each row i of strip, and then sets sum to Σᵢ nextᵢ·rowᵢ.
// That finishes one Householder reflection and begins the next. sum may be x or y.
func (l Level) Reflect(strip []StripRow, sum, x, y *StripRow, p, q, next []float64) {
	require(min(len(p), len(q), len(next)) >= len(strip))
	tables[l].reflect(strip, sum, x, y, p, q, next)
}

func reflectGo(strip []StripRow, sum, x, y *StripRow, p, q, next []float64) {
	var total StripRow
	for i := range strip {
		row, p, q, next := &strip[i], p[i], q[i], next[i]
		for j := range row {
			row[j] -= p*x[j] + q*y[j]
			total[j] += next * row[j]
		}
	}
	*sum = total
}

// Rotate applies rotation i = (c, s) to the rows u and v numbered i and i+1,
// for each i in turn. They become cu + sv and cv - su.
func (l Level) Rotate(strip []StripRow, rotations [][2]float64) {
	require(len(strip) > len(rotations))
	tables[l].rotate(strip, rotations)
}

func rotateGo(strip []StripRow, rotations [][2]float64) {
	for i, rotation := range rotations {
		c, s, u, v := rotation[0], rotation[1], &strip[i], &strip[i+1]
		for j := range u {
			u[j], v[j] = c*u[j]+s*v[j], c*v[j]-s*u[j]
		}
	}
}
