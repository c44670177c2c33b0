package main

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/kernel"
)

// penalty keeps a cluster with fewer rows than columns solvable. The columns have unit variance.
const penalty = 10

// linear is a weight for each column, and last the intercept.
type linear []float64

func (l linear) predict(row []float32) float64 {
	sum := l[len(row)]
	for j, v := range row {
		sum += l[j] * float64(v)
	}
	return sum
}

// fitRidge solves the normal equations of the listed rows.
func fitRidge(x kernel.Points, y []float64, members []int32) (linear, error) {
	width := x.Dim + 1
	gram, moment, row := mat.NewSymDense(width, nil), mat.NewVecDense(width, nil), mat.NewVecDense(width, slices.Repeat([]float64{1}, width))
	for j := range x.Dim {
		gram.SetSym(j, j, penalty)
	}
	gram.SetSym(x.Dim, x.Dim, 1e-9) // the intercept is free, but a cluster may be empty
	for _, i := range members {
		for j, v := range x.At(int(i)) {
			row.SetVec(j, float64(v))
		}
		gram.SymRankOne(gram, 1, row)
		moment.AddScaledVec(moment, y[i], row)
	}
	var weights mat.VecDense
	err := weights.SolveVec(gram, moment)
	return weights.RawVector().Data, err
}
