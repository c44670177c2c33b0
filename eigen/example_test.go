package eigen_test

import (
	"fmt"
	"log"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// The second eigenvector of a path changes sign at its weak link.
func ExampleSolver_Laplacian() {
	w, err := sparse.FromTriplets(4, 4, []int32{0, 1, 1, 2, 2, 3}, []int32{1, 0, 2, 1, 3, 2}, []float64{1, 1, 0.1, 0.1, 1, 1})
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := eigen.Solver{SIMD: kernel.BestSIMD()}.Laplacian(w, nil, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", pairs.Values)
	for i := range 4 {
		fmt.Println(i, pairs.Vectors[i*pairs.Count+1]*pairs.Vectors[1] > 0)
	}
	// Output:
	// [0.000 0.091]
	// 0 true
	// 1 true
	// 2 false
	// 3 false
}

func ExampleSolver_Top() {
	backend, err := eigen.NewBackend("go")
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := eigen.Solver{Backend: backend}.Top([]float64{2, 1, 1, 2}, 2, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f by %s\n", pairs.Values, pairs.Solver)
	// Output: [3.0 1.0] by ql
}
