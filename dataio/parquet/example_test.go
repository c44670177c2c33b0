package parquet_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/parquet"
)

func ExampleFormat() {
	data, err := dataio.Open(context.Background(), []string{"testdata/frame.parquet"}, dataio.Options{Parquet: parquet.Format{}, LabelColumn: "kind"})
	if err != nil {
		log.Fatal(err)
	}
	defer data.Close()
	fmt.Println(data.Rows(), data.Columns, data.ClassNames)
	// Output: 3 [single double small large half flag price] [a b]
}
