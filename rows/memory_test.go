package rows_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/rows"
)

func TestMatricesOfAnyLayoutReadAlike(t *testing.T) {
	padded := mat.NewDense(3, 3, []float64{1, 2, 0, 3, 4, 0, 5, 6, 0})
	for name, m := range map[string]mat.Matrix{
		"contiguous": mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, 6}),
		"strided":    padded.Slice(0, 3, 0, 2),
		"transposed": mat.NewDense(2, 3, []float64{1, 3, 5, 2, 4, 6}).T(),
	} {
		block, err := rows.Matrix(m).Read(1, 2, new(rows.Scratch))
		if err != nil || !slices.Equal(block.Float64, []float64{3, 4, 5, 6}) {
			t.Errorf("%s: got %v, %v", name, block, err)
		}
	}
}

func TestLengthsThatDoNotFitAreRefused(t *testing.T) {
	for name, source := range map[string]rows.Source{
		"ragged":     rows.Float32(make([]float32, 5), 2),
		"no columns": rows.Float64(make([]float64, 4), 0),
		"weights":    rows.Weighted(rows.Float64(make([]float64, 4), 2), []float64{1}),
		"nil":        nil,
	} {
		if err := rows.Check(source); !errors.Is(err, rows.ErrShape) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func ExampleWeighted() {
	source := rows.Weighted(rows.Float32([]float32{1, 2, 3, 4}, 2), []float64{1, 10})
	block, _ := source.Read(1, 1, new(rows.Scratch))
	fmt.Println(block.Float32, block.Weights)
	// Output: [3 4] [10]
}
