package anchor_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/method/anchor"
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

func TestANarrowedSearchFindsAnchorsNearlyAsNear(t *testing.T) {
	points := pointsOf(synth.Blobs(8000, 32, 1, 1))
	set := choose(t, points, anchor.Options{Count: 1000, Steps: 3})
	narrow, err := set.Narrowed(parallel.New(t.Context(), 2), kernel.BestSIMD(), points, 5, 200)
	if err != nil {
		t.Fatal(err)
	}
	var before, after float32
	for at, distance := range set.Near.Distance {
		before, after = before+distance, after+narrow.Near.Distance[at]
	}
	if listed := len(narrow.Index.Candidates(0)); listed > 200 || after < before || after > 1.1*before {
		t.Errorf("with %d candidates, squared distances grew %.3f times", listed, after/before)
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

func TestTheAffinityIsSymmetricAndDetachesOnlyARemoteGroup(t *testing.T) {
	points := pointsOf(synth.Blobs(4000, 2, 1, 1))
	points.Values = append(points.Values, 500, 500, 500, 500.01)
	set := choose(t, points, anchor.Options{Count: 300, Steps: 3})
	_, w, err := set.Graphs(parallel.New(t.Context(), 2), kernel.BestSIMD(), nil, 5, anchor.Weighting{Decay: 2.5, Fade: 4, Void: 8, Density: 2, Faint: 0.02})
	if err != nil {
		t.Fatal(err)
	}
	for i := range int32(w.Rows) {
		others, weights := w.Row(int(i))
		for at, j := range others {
			back, mirrored := w.Row(int(j))
			if found := slices.Index(back, i); found < 0 || mirrored[found] != weights[at] || !(weights[at] > 0) {
				t.Fatalf("the link from %d to %d, of weight %v, has no mirror", i, j, weights[at])
			}
		}
	}
	group, _ := sparse.Components(w)
	var detached []int
	for i := range set.Near.Len() {
		if group[set.Near.Index[i*5]] != group[set.Near.Index[0]] {
			detached = append(detached, i)
		}
	}
	if !slices.Contains(detached, 4000) || !slices.Contains(detached, 4001) || len(detached) > 10 {
		t.Errorf("the detached points are %v", detached)
	}
}

func ExampleSelect() {
	points := kernel.Points{Dim: 1, Values: []float32{0, 2, 100, 102}}
	set, _ := anchor.Select(parallel.New(context.Background(), 0), points, nil, anchor.Options{Count: 2, Steps: 3, Neighbors: 1})
	fmt.Println(slices.Sorted(slices.Values(set.Anchors().Values)))
	// Output: [1 101]
}
