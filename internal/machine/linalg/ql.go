package linalg

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// tridiagonal is a symmetric tridiagonal matrix. Entry i of beside joins rows i and i+1.
type tridiagonal struct{ diagonal, beside []float64 }

// sweep is the rotations of one QL step, which act on the rows from first on.
type sweep struct {
	first     int
	rotations [][2]float64
}

// lowestByQL is Householder tridiagonalisation and the implicit QL method
// (Golub and Van Loan, section 8.3). The rotations are recorded, and then
// applied backwards to only the wanted columns, a strip to a task.
func lowestByQL(e Engine, a Matrix[float64], count int) ([]float64, Matrix[float64], error) {
	n := a.Rows
	t, scale, err := tridiagonalize(e, a)
	if err != nil {
		return nil, a, err
	}
	sweeps, err := t.diagonalize(e.Pool)
	if err != nil {
		return nil, a, err
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(t.diagonal[i], t.diagonal[j]) })
	values, vectors := make([]float64, count), NewMatrix[float64](n, Padded(count))
	err = e.Pool.Blocks(count, simd.StripColumns, func(_, lo, hi int) {
		strip := make([]simd.StripRow, n)
		for j, i := range order[lo:hi] {
			values[lo+j], strip[i][j] = scale*t.diagonal[i], 1
		}
		for _, s := range slices.Backward(sweeps) {
			e.SIMD.Rotate(strip[s.first:], s.rotations)
		}
		reflectBack(e.SIMD, strip, a)
		for i := range strip {
			copy(vectors.Row(i)[lo:hi], strip[i][:])
		}
	})
	return values, vectors.ColumnRange(0, count), err
}

// diagonalize leaves the eigenvalues on the diagonal, and returns the rotations that it took.
func (t tridiagonal) diagonalize(pool *parallel.Pool) ([]sweep, error) {
	n := len(t.diagonal)
	var norm float64
	for i, d := range t.diagonal {
		norm = max(norm, math.Abs(d)+math.Abs(t.beside[i]))
	}
	sweeps := make([]sweep, 0, 2*n)
	var room [][2]float64
	for first := 0; first < n; {
		last := first
		for math.Abs(t.beside[last]) > 0x1p-53*norm {
			last++
		}
		if last == first {
			first++
			continue
		}
		if len(sweeps) > 30*n {
			return nil, errEigensolve
		}
		if len(room) < last-first {
			if err := pool.Err(); err != nil {
				return nil, err
			}
			room = make([][2]float64, 16*n)
		}
		sweeps = append(sweeps, sweep{first, room[:last-first]})
		t.step(first, last, room)
		room = room[last-first:]
	}
	return sweeps, nil
}

// step chases Wilkinson's shift from row last up to row first.
func (t tridiagonal) step(first, last int, rotations [][2]float64) {
	d, e := t.diagonal, t.beside
	half := (d[first+1] - d[first]) / (2 * e[first])
	g := d[last] - d[first] + e[first]/(half+math.Copysign(math.Sqrt(half*half+1), half))
	c, s, moved := 1.0, 1.0, 0.0
	for i := last - 1; i >= first; i-- {
		f, b := s*e[i], c*e[i]
		r := math.Sqrt(f*f + g*g)
		if r < 1e-140 {
			r = math.Hypot(f, g)
		}
		if c, s = g/r, f/r; r == 0 {
			c, s = 1, 0
		}
		e[i+1] = r
		g = d[i+1] - moved
		r = (d[i]-g)*s + 2*c*b
		moved = s * r
		d[i+1] = g + moved
		g = c*r - b
		rotations[i-first] = [2]float64{c, s}
	}
	d[first] -= moved
	e[first], e[last] = g, 0
}
