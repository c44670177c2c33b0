package query_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ascfast/ascfast/query"
)

func ExampleCluster() {
	// This stands for something slow, such as an alignment. There are 499,500 pairs.
	similarity := func(_ context.Context, i, j int) (float64, error) {
		if (i < 300) == (j < 300) {
			return 0.9, nil
		}
		return 0.1, nil
	}
	result, err := query.Cluster(context.Background(), 1000, 2, 20_000, similarity, query.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sizes, "from", result.Calls, "calls")
	// Output: [300 700] from 20000 calls
}
