package ascfast_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/sparse"
)

func ExampleFitGraph() {
	// Two triangles and a bridge. Each edge is listed once.
	from := []int32{0, 1, 2, 3, 4, 5, 2}
	to := []int32{1, 2, 0, 4, 5, 3, 3}
	w, err := sparse.FromTriplets(6, 6, from, to, []float64{1, 1, 1, 1, 1, 1, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	result, err := ascfast.FitGraph(context.Background(), w, 2, ascfast.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Labels)
	// Output: [0 0 0 1 1 1]
}
