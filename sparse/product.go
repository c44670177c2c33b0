package sparse

import (
	"fmt"

	"github.com/ascfast/ascfast/parallel"
)

// MulDense sets dst (a.Rows × width) to a times x (a.Columns × width), both row-major.
func MulDense[T Float](pool *parallel.Pool, dst []T, a *CSR[T], x []T, width int) error {
	if width < 0 || len(dst) != a.Rows*width || len(x) != a.Columns*width {
		return fmt.Errorf("a %d × %d matrix cannot take %d values to %d in rows of %d",
			a.Rows, a.Columns, len(x), len(dst), width)
	}
	return pool.Blocks(a.Rows, 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			sum := dst[i*width:][:width]
			clear(sum)
			columns, values := a.Row(i)
			for at, j := range columns {
				weight := values[at]
				for c, v := range x[int(j)*width:][:width] {
					sum[c] += weight * v
				}
			}
		}
	})
}

// Gram returns Zᵀ diag(rowWeights) Z, where nil weights are all 1. The result
// is exactly symmetric and stores no zero.
func Gram(pool *parallel.Pool, z *CSR[float32], rowWeights []float32) (*CSR[float64], error) {
	if rowWeights != nil && len(rowWeights) != z.Rows {
		return nil, fmt.Errorf("%d rows come with %d weights", z.Rows, len(rowWeights))
	}
	zt, err := Transpose(pool, z)
	if err != nil {
		return nil, err
	}
	// Both halves sum the same terms in the same order, and a term is rounded
	// once, since the product of two float32 is exact in float64.
	return Assemble(pool, z.Columns, z.Columns, func(sum *RowSum, i int) {
		members, shares := zt.Row(i)
		for at, r := range members {
			weight := float64(shares[at])
			if rowWeights != nil {
				weight *= float64(rowWeights[r])
			}
			columns, values := z.Row(int(r))
			sum.addRow(columns, values, weight)
		}
	})
}
