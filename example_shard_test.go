package ascfast_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

// Two rings lie on two machines. Only samples, counts and models would cross the network.
func ExampleSolve() {
	const n, k = 1000, 2
	ring := func(radius float64) rows.Source {
		var values []float64
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / n)
			values = append(values, radius*cos, radius*sin)
		}
		return rows.Float64(values, 2)
	}
	ctx, opts, shards := context.Background(), ascfast.Options{}, []rows.Source{ring(1), ring(3)}

	var merged ascfast.Sample
	for i, shard := range shards {
		part, err := ascfast.NewSample(ascfast.Totals{Rows: 2 * n, Columns: 2}, k, opts)
		if err != nil {
			log.Fatal(err)
		}
		if err := part.Draw(shard, i*n); err != nil {
			log.Fatal(err)
		}
		if err := merged.Merge(part); err != nil {
			log.Fatal(err)
		}
	}

	accumulate := func(model *ascfast.Model) ([]int, error) {
		sum := make([]int, model.K())
		for _, shard := range shards {
			sizes, err := model.Count(ctx, shard, opts.Runtime)
			if err != nil {
				return nil, err
			}
			for cluster, size := range sizes {
				sum[cluster] += size
			}
		}
		return sum, nil
	}
	result, err := ascfast.Solve(ctx, &merged, k, opts, accumulate)
	if err != nil {
		log.Fatal(err)
	}

	for i, shard := range shards {
		labels, err := result.Model.Predict(ctx, shard, opts.Runtime)
		if err != nil {
			log.Fatal(err)
		}
		clusters := map[int32]bool{}
		for _, label := range labels {
			clusters[label] = true
		}
		fmt.Printf("shard %d: %d rows in %d of %d clusters\n", i, len(labels), len(clusters), result.K)
	}
	// Output:
	// shard 0: 1000 rows in 1 of 2 clusters
	// shard 1: 1000 rows in 1 of 2 clusters
}
