package sparse_test

import (
	"fmt"
	"log"

	"github.com/ascfast/ascfast/sparse"
)

func ExampleComponents() {
	// Node 0 links to node 3, and node 1 to node 2.
	w, err := sparse.FromTriplets(5, 5, []int32{0, 1}, []int32{3, 2}, []float64{1, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sparse.Components(w))
	// Output: [0 1 1 0 2] 3
}
