// Regression predicts a column by one ridge regression for each cluster of rows,
// after Trivedi, Pardos, Sárközy and Heffernan, and prints the cross-validated error.
//
//	go run ./examples/regression FILE.csv[.gz] TARGET [COLUMN_TO_DROP...]
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

const folds, maxK = 5, 7

// clusterer learns k clusters from the training rows alone, and labels both sets of rows.
type clusterer func(train, test kernel.Points, k int) (trainLabels, testLabels []int32, err error)

func spectral(train, test kernel.Points, k int) ([]int32, []int32, error) {
	ctx := context.Background()
	fit, err := ascfast.Fit(ctx, rows.Float32(train.Values, train.Dim), k, ascfast.Options{})
	if err != nil {
		return nil, nil, err
	}
	labels, err := fit.Model.Predict(ctx, rows.Float32(test.Values, test.Dim), ascfast.Runtime{})
	return fit.Labels, labels, err
}

func byKMeans(train, test kernel.Points, k int) ([]int32, []int32, error) {
	pool := parallel.New(context.Background(), 0)
	fit, err := kmeans.Cluster(pool, train, nil, k, kmeans.Options{SIMD: kernel.BestSIMD()})
	if err != nil {
		return nil, nil, err
	}
	near, err := kernel.Nearest(pool, kernel.BestSIMD(), test, fit.Centres, 1)
	return fit.Labels, near.Index, err
}

// heldOut predicts every row from the other folds, by its cluster's model. With k = 1 that is one global model.
func heldOut(x kernel.Points, y []float64, k int, cluster clusterer) ([]float64, error) {
	predicted, order := make([]float64, len(y)), rand.New(rand.NewPCG(0, 0)).Perm(len(y))
	for fold := range folds {
		var trainRows, testRows []int32
		for place, row := range order {
			if place%folds == fold {
				testRows = append(testRows, int32(row))
			} else {
				trainRows = append(trainRows, int32(row))
			}
		}
		scaled := standardize(x, trainRows)
		trainLabels, testLabels, err := cluster(scaled.Pick(trainRows), scaled.Pick(testRows), k)
		if err != nil {
			return nil, err
		}
		members := make([][]int32, k)
		for i, label := range trainLabels {
			members[label] = append(members[label], trainRows[i])
		}
		models := make([]linear, k)
		for label := range models {
			if models[label], err = fitRidge(scaled, y, members[label]); err != nil {
				return nil, err
			}
		}
		for i, row := range testRows {
			predicted[row] = models[testLabels[i]].predict(scaled.At(int(row)))
		}
	}
	return predicted, nil
}

func rmse(predicted, y []float64) float64 {
	return floats.Distance(predicted, y, 2) / math.Sqrt(float64(len(y)))
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: regression FILE.csv[.gz] TARGET [COLUMN_TO_DROP...]")
	}
	x, y, err := load(os.Args[1], os.Args[2], os.Args[3:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Root mean square error over %d folds. k = 1 is one global model; \"mean\" averages the models up to k.\n", folds)
	fmt.Println("k  spectral      mean   k-means      mean")
	sums := [][]float64{make([]float64, len(y)), make([]float64, len(y))}
	for k := 1; k <= maxK; k++ {
		fmt.Print(k)
		for method, cluster := range []clusterer{spectral, byKMeans} {
			predicted, err := heldOut(x, y, k, cluster)
			if err != nil {
				log.Fatal(err)
			}
			floats.Add(sums[method], predicted)
			mean := floats.ScaleTo(make([]float64, len(y)), 1/float64(k), sums[method])
			fmt.Printf("%10.3f%10.3f", rmse(predicted, y), rmse(mean, y))
		}
		fmt.Println()
	}
}
