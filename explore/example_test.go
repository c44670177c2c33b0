package explore_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/explore"
	"github.com/ascfast/ascfast/rows"
)

func Example() {
	ctx := context.Background()
	data := rows.Float64([]float64{
		20, 1, 5, 21, 2, 6, 22, 1, 4,
		60, 2, 5, 61, 1, 6, 62, 1, 4,
	}, 3)
	opts := ascfast.Options{Map: true, Scale: ascfast.Unscaled, ColumnNames: []string{"age", "visits", "items"}}
	result, err := ascfast.Fit(ctx, data, 2, opts)
	if err != nil {
		log.Fatal(err)
	}
	if err := result.Describe(ctx, data, nil, opts); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Clusters[result.Labels[0]])

	var page strings.Builder
	if err := explore.Write(ctx, &page, explore.HTML, explore.Clustering{Result: result, Rows: data, Options: opts}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.String()[:15])
	// Output:
	// low age (21 against 61)
	// <!doctype html>
}
