package dataio_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/ascfast/ascfast/dataio"
)

func Example() {
	ctx := context.Background()
	table := "city;rain;sun\nOslo;763,0;4,6\nBern;NA;4,9\nLima;16,0;3,4\n"
	data, err := dataio.Open(ctx, []string{"-"}, dataio.Options{Stdin: strings.NewReader(table), Missing: "drop"})
	if err != nil {
		log.Fatal(err)
	}
	defer data.Close()
	fmt.Println(data.Rows(), "rows of", data.Columns)

	out := dataio.Stream(os.Stdout)
	defer out.Close()
	labels, err := dataio.NewLabelWriter(out, data, dataio.WriteOptions{})
	if err != nil {
		log.Fatal(err)
	}
	// A fit takes data.Source, and labels.Store(0) for its labels.
	if err := errors.Join(labels.Store(0).Put(0, []int32{0, 1}), labels.Finish(ctx), out.Commit()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2 rows of [rain sun]
	// id,cluster
	// Oslo,0
	// Bern,-1
	// Lima,1
}
