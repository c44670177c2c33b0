package kmeans_test

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/parallel"
)

func cluster(t *testing.T, threads int, points kernel.Points, weights []float32, k int, opts kmeans.Options) kmeans.Result {
	t.Helper()
	result, err := kmeans.Cluster(parallel.New(t.Context(), threads), points, weights, k, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestBlobsAreFoundAtEveryLevel(t *testing.T) {
	data := synth.Blobs(3000, 5, 12, 1)
	for _, level := range simd.Available() {
		result := cluster(t, 2, kernel.Points{Dim: 5, Values: data.Values()}, nil, 12, kmeans.Options{SIMD: level})
		if ari := metrics.ARI(data.Classes(), result.Labels); ari < 0.999 {
			t.Errorf("%v: ARI %.3f", level, ari)
		}
	}
}

func TestManyWideCentresKeepTheirNearestPoints(t *testing.T) {
	const dim, k = 70, 260
	points := kernel.Points{Dim: dim, Values: synth.Blobs(2001, dim, 40, 1).Values()}
	opts := kmeans.Options{SIMD: kernel.BestSIMD(), Restarts: 1, Steps: 3}
	result := cluster(t, 3, points, nil, k, opts)
	near, err := kernel.Nearest(parallel.New(t.Context(), 1), opts.SIMD, points, result.Centres, 1)
	if err != nil {
		t.Fatal(err)
	}
	var inertia float64
	for _, squared := range near.Distance {
		inertia += float64(squared)
	}
	if ari := metrics.ARI(near.Index, result.Labels); ari < 0.998 || !(math.Abs(result.Inertia-inertia) < 1e-4*inertia) {
		t.Errorf("the labels have an ARI of %v with the nearest centres, and the inertia is %v, not %v", ari, result.Inertia, inertia)
	}
	if !reflect.DeepEqual(result, cluster(t, 1, points, nil, k, opts)) {
		t.Error("3 threads differ from 1")
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	points := kernel.Points{Dim: 2, Values: synth.Rings(9000, 3, 1).Values()}
	opts := kmeans.Options{SIMD: kernel.BestSIMD(), Restarts: 3}
	for _, threads := range []int{2, 7} {
		if !reflect.DeepEqual(cluster(t, 1, points, nil, 9, opts), cluster(t, threads, points, nil, 9, opts)) {
			t.Errorf("%d threads differ from 1", threads)
		}
	}
}

func TestACentreIsTheWeightedMean(t *testing.T) {
	result := cluster(t, 1, kernel.Points{Dim: 1, Values: []float32{0, 4}}, []float32{1, 3}, 1, kmeans.Options{})
	if result.Centres.Values[0] != 3 || result.Inertia != 12 {
		t.Errorf("got %+v", result)
	}
}

func TestFewerDistinctPointsGiveFewerCentres(t *testing.T) {
	result := cluster(t, 1, kernel.Points{Dim: 1, Values: []float32{1, 1, 2, 2, 2}}, nil, 4, kmeans.Options{})
	if result.Centres.Len() != 2 || result.Inertia != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestNoClusterIsLeftEmpty(t *testing.T) {
	for seed := range uint64(200) {
		points := kernel.Points{Dim: 2, Values: synth.Blobs(40, 2, 3, seed).Values()}
		used := map[int32]bool{}
		for _, label := range cluster(t, 1, points, nil, 15, kmeans.Options{Seed: seed, Restarts: 1}).Labels {
			used[label] = true
		}
		if len(used) != 15 {
			t.Fatalf("seed %d: %d clusters", seed, len(used))
		}
	}
}

// Of 0, 1 and 3, k-means++ picks the pair {0, 1} with probability (1/10 + 1/5) / 3.
func TestSeedingDrawsBySquaredDistance(t *testing.T) {
	const trials = 4000
	data := kmeans.NewData(kernel.BestSIMD(), kernel.Points{Dim: 1, Values: []float32{0, 1, 3}}, nil, kernel.Sequence(3))
	var near float64
	for seed := range uint64(trials) {
		run := kmeans.NewRun(data, seed, 0)
		if err := run.Seed(parallel.New(t.Context(), 1), 2); err != nil {
			t.Fatal(err)
		}
		if centres := run.Centres().Values; centres[0]+centres[1] == 1 {
			near++
		}
	}
	if math.Abs(near/trials-0.1) > 0.02 {
		t.Errorf("the near pair came up %.3f of the time", near/trials)
	}
}

func ExampleCluster() {
	points := kernel.Points{Dim: 1, Values: []float32{0, 2, 10, 12}}
	result, _ := kmeans.Cluster(parallel.New(context.Background(), 0), points, nil, 2, kmeans.Options{SIMD: kernel.BestSIMD()})
	fmt.Println(result.Centres.At(int(result.Labels[0])), result.Inertia)
	// Output: [1] 4
}
