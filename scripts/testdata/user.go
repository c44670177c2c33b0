// A program of another module, which prints the clusters of the file that it is given.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
)

func main() {
	ctx := context.Background()
	data, err := dataio.Open(ctx, os.Args[1:], dataio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := ascfast.Fit(ctx, data.Source, ascfast.AutoK, ascfast.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("cluster")
	for _, label := range result.Labels {
		fmt.Println(label)
	}
}
