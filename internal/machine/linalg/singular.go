package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// RightSingular returns the count largest eigenvalues of xᵀx, descending, and their eigenvectors.
func RightSingular[T Float](e Engine, x Matrix[T], count int) (squares []float64, vectors Matrix[float64], err error) {
	gram, err := Syrk(e, x, x, nil)
	if err != nil {
		return nil, gram, err
	}
	floats.Scale(-1, gram.Values)
	squares, vectors, err = e.Lowest(gram, count)
	for j, negated := range squares {
		squares[j] = max(0, -negated)
	}
	return squares, vectors, err
}

// LeftSingular returns the count largest singular values of the tall matrix x,
// descending, and sets the first columns of dst to their left vectors. A value
// whose square is at most least times the largest is zero, and so is its vector.
func LeftSingular[T Float](e Engine, dst, x Matrix[T], count int, least float64) ([]float64, error) {
	squares, right, err := RightSingular(e, x, count)
	if err != nil {
		return nil, err
	}
	values, rotation := make([]float64, count), NewMatrix[T](x.Columns, dst.Columns)
	for j := 0; j < count && squares[j] > least*squares[0]; j++ {
		values[j] = math.Sqrt(squares[j])
		for i := range x.Columns {
			rotation.Row(i)[j] = T(right.Row(i)[j] / values[j])
		}
	}
	return values, Mul(e, dst, x, rotation)
}
