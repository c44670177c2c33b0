package metrics_test

import (
	"fmt"
	"log"

	"github.com/ascfast/ascfast/metrics"
)

func ExampleNMI() {
	fmt.Println(metrics.NMI([]int32{0, 0, 1, 1}, []int32{7, 7, 3, 3}))
	// Output: 1
}

func ExampleTable() {
	truth := [][]int32{{0, 0, 0}, {1, 1, 1}}
	labels := [][]int32{{0, 0, 1}, {1, 2, 2}}
	var table metrics.Table
	for block := range truth {
		if err := table.Add(truth[block], labels[block]); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%+.2v\n", table.Scores())
	// Output: {NMI:0.52 ARI:0.24 Purity:0.83 Accuracy:0.67}
}
