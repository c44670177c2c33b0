package ascfast_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

// twoRings returns 300 points on a ring of radius 1 and 500 on one of radius 3, as x, y, x, y, ….
func twoRings() (values []float64) {
	for i := range 800 {
		radius := 1.0
		if i >= 300 {
			radius = 3
		}
		values = append(values, radius*math.Cos(float64(i)), radius*math.Sin(float64(i)))
	}
	return values
}

func ExampleFit() {
	data := rows.Matrix(mat.NewDense(800, 2, twoRings()))
	result, err := ascfast.Fit(context.Background(), data, ascfast.AutoK, ascfast.Options{})
	if err != nil {
		log.Fatal(err)
	}
	inner, outer := result.Labels[0], result.Labels[799]
	fmt.Println(result.K, result.Sizes[inner], result.Sizes[outer])
	// Output: 2 300 500
}

func ExampleLoad() {
	result, err := ascfast.Fit(context.Background(), rows.Float64(twoRings(), 2), 2, ascfast.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		log.Fatal(err)
	}
	model, err := ascfast.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	cluster, err := model.PredictRow([]float64{0, 2.9})
	fmt.Println(result.Sizes[cluster], err)
	// Output: 500 <nil>
}
