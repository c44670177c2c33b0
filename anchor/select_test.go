package anchor_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/anchor"
	"github.com/ascfast/ascfast/internal/synth"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

func pointsOf(data *synth.Data) kernel.Points {
	_, dim := data.Dims()
	return kernel.Points{Dim: dim, Values: data.Values()}
}

func choose(t *testing.T, points kernel.Points, opts anchor.Options) *anchor.Set {
	t.Helper()
	opts.SIMD, opts.Neighbors = kernel.BestSIMD(), 5
	set, err := anchor.Select(parallel.New(t.Context(), 2), points, nil, opts)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestThePrunedSearchFindsNearlyAllTrueNeighbours(t *testing.T) {
	for name, data := range map[string]*synth.Data{
		"moons": synth.Moons(8000, 1), "sheets": synth.Sheets(8000, 24, 5, 1), "one cloud": synth.Blobs(8000, 32, 1, 1),
	} {
		points := pointsOf(data)
		set := choose(t, points, anchor.Options{Count: 1000, Steps: 3})
		exact, err := kernel.Nearest(parallel.New(t.Context(), 2), kernel.BestSIMD(), points, set.Anchors(), 5)
		if err != nil {
			t.Fatal(err)
		}
		var found float64
		for at, want := range exact.Index {
			if got, _ := set.Near.At(at / 5); slices.Contains(got, want) {
				found++
			}
		}
		if recall := found / float64(len(exact.Index)); recall < 0.97 || set.Anchors().Len() != 1000 {
			t.Errorf("%s: recall %.3f among %d anchors", name, recall, set.Anchors().Len())
		}
	}
}

func TestWithoutLloydStepsAnchorsAreDistinctDataPoints(t *testing.T) {
	for _, exact := range []bool{false, true} {
		set, hit := choose(t, pointsOf(synth.Moons(3000, 1)), anchor.Options{Count: 400, Exact: exact}), map[int32]bool{}
		for i := range set.Near.Len() {
			if index, distance := set.Near.At(i); distance[0] == 0 {
				hit[index[0]] = true
			}
		}
		if len(hit) != 400 {
			t.Errorf("exact %v: %d anchors are data points", exact, len(hit))
		}
	}
}

func TestLinksSumToOneAndLeaveARemoteGroupDetached(t *testing.T) {
	points := pointsOf(synth.Blobs(4000, 2, 1, 1))
	points.Values = append(points.Values, 500, 500, 500, 500.01)
	pool := parallel.New(t.Context(), 2)
	set := choose(t, points, anchor.Options{Count: 300, Steps: 3})
	z, err := set.Links(pool, kernel.BestSIMD(), 5)
	if err != nil {
		t.Fatal(err)
	}
	for i := range z.Rows {
		var sum float32
		_, weights := z.Row(i)
		for _, weight := range weights {
			sum += weight
		}
		if math.Abs(float64(sum-1)) > 1e-5 {
			t.Fatalf("row %d sums to %v", i, sum)
		}
	}
	w, err := sparse.Gram(pool, z, nil)
	if err != nil {
		t.Fatal(err)
	}
	group, _ := sparse.Components(w)
	if main, remote := z.Indices[0], z.Indices[4000*5]; group[main] == group[remote] {
		t.Error("the remote pair is linked to the rest")
	}
}

func ExampleSelect() {
	points := kernel.Points{Dim: 1, Values: []float32{0, 2, 100, 102}}
	set, _ := anchor.Select(parallel.New(context.Background(), 0), points, nil, anchor.Options{Count: 2, Steps: 3, Neighbors: 1})
	fmt.Println(slices.Sorted(slices.Values(set.Anchors().Values)))
	// Output: [1 101]
}
