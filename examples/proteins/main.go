// Proteins groups proteins into families by their BLAST scores, and scores the groups against the known families.
//
//	go run ./examples/proteins NAME...
//
// NAME.abc.gz has lines of two ids and -log10 of their E-value, separated by
// tabs. NAME.labels.csv has the columns id and class.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/examples/internal/blast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
)

// families clusters the matrix of weighted scores.
func families(set *blast.Set, weight blast.Weight, k int) (*ascfast.Result, error) {
	n := len(set.Family)
	matrix := make([]float64, n*n)
	for at := range matrix {
		matrix[at] = set.Similarity(at/n, at%n, weight)
	}
	return ascfast.FitSimilarities(context.Background(), rows.Float64(matrix, n), k, ascfast.Options{})
}

// fMeasure is the mean, over the proteins, of the best F1 that any cluster has for their family.
func fMeasure(truth, labels []int32) float64 {
	familySize, clusterSize, shared := map[int32]float64{}, map[int32]float64{}, map[[2]int32]float64{}
	for i, family := range truth {
		familySize[family]++
		clusterSize[labels[i]]++
		shared[[2]int32{family, labels[i]}]++
	}
	best := map[int32]float64{}
	for pair, count := range shared {
		best[pair[0]] = max(best[pair[0]], 2*count/(familySize[pair[0]]+clusterSize[pair[1]]))
	}
	var sum float64
	for _, family := range truth {
		sum += best[family]
	}
	return sum / float64(len(truth))
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: proteins NAME...")
	}
	weights := []struct {
		name string
		blast.Weight
	}{{"score", blast.Score}, {"logistic", blast.Logistic}}
	for _, name := range os.Args[1:] {
		set, err := blast.Read(name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d proteins in %d families\n", filepath.Base(name), len(set.Family), set.Families)
		for _, weight := range weights {
			for _, k := range []int{set.Families, ascfast.AutoK} {
				result, err := families(set, weight.Weight, k)
				if err != nil {
					log.Fatal(err)
				}
				fmt.Printf("  weight %-8s  k %2d (auto: %-5v)  F-measure %.3f  NMI %.3f\n", weight.name, result.K, k == ascfast.AutoK,
					fMeasure(set.Family, result.Labels), metrics.NMI(set.Family, result.Labels))
			}
		}
	}
}
