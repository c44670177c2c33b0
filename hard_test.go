package ascfast_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/rows"
)

func TestUnitsAndOffsetsDoNotChangeTheLabels(t *testing.T) {
	for _, columns := range []int{2, 50} {
		data := tableOf(synth.Blobs(800, columns, 1, 1))
		want := mustFit(t, data.source(), 4, ascfast.Options{}).Labels
		for _, change := range [][2]float64{{1e-300, 0}, {1e-6, 0}, {3, 0}, {1e300, 0}, {1, 1e5}} {
			moved := data.mapped(func(_ int, x float64) float64 { return x*change[0] + change[1] })
			matchesClasses(t, want, mustFit(t, moved.source(), 4, ascfast.Options{}).Labels)
		}
	}
	findsClasses(t, tableOf(synth.Moons(800, 1)).mapped(func(_ int, x float64) float64 { return x + 1e12 }), ascfast.Options{})
}

func TestAwkwardTables(t *testing.T) {
	blobs, moons := tableOf(synth.Blobs(600, 3, 3, 1)), tableOf(synth.Moons(500, 1))
	constant := table{columns: 40, classes: blobs.classes}
	for i := range blobs.classes {
		constant.values = slices.Concat(constant.values, blobs.row(i), slices.Repeat([]float64{7}, 37))
	}
	for name, data := range map[string]table{
		"repeated rows":    {2, slices.Repeat(moons.values, 15), slices.Repeat(moons.classes, 15)},
		"rows twice":       {2, slices.Repeat(moons.values, 2), slices.Repeat(moons.classes, 2)},
		"mostly one row":   blobs.withGroup(0, 50_000, -100, 0, 3),
		"whole numbers":    blobs.mapped(func(_ int, x float64) float64 { return float64(int(x + 1000)) }),
		"constant columns": constant,
		"one column":       tableOf(synth.Blobs(500, 1, 3, 1)),
		"very wide":        tableOf(synth.Blobs(30, 5000, 1, 1)).withGroup(0, 20, 2, 1, 1),
		"one row":          {2, []float64{1, 2}, []int32{0}},
		"two rows":         {2, []float64{0, 1, 5, 2}, []int32{0, 1}},
		"four rows":        {1, []float64{0, 1, 20, 21}, []int32{0, 0, 1, 1}},
		"nine rows":        {1, []float64{0, 1, 2, 20, 21, 22, 50, 51, 52}, []int32{0, 0, 0, 1, 1, 1, 2, 2, 2}},
	} {
		t.Run(name, func(t *testing.T) { findsClasses(t, data, ascfast.Options{}) })
	}
}

func TestOutliersTakeNoCluster(t *testing.T) {
	for name, data := range map[string]*synth.Data{
		"moons": synth.Moons(1000, 1), "large moons": synth.Moons(140_000, 1), "wide": synth.Blobs(2000, 64, 4, 1),
	} {
		for _, far := range []float64{300, -99999, 1e30, 1e300} {
			t.Run(fmt.Sprint(name, far), func(t *testing.T) {
				findsClasses(t, tableOf(data).withGroup(0, 1, far, 0, -1).withGroup(500, 4, -far, 1, -1), ascfast.Options{})
			})
		}
	}
}

func TestScatteredOutliersGiveWayToGroups(t *testing.T) {
	for _, columns := range []int{2, 10, 60} {
		findsClasses(t, tableOf(synth.Blobs(3000, columns, 4, 1)).withGroup(9, 60, 0, 300, -1), ascfast.Options{})
	}
}

func TestASentinelDoesNotFlattenItsColumn(t *testing.T) {
	for _, scale := range []ascfast.Scale{ascfast.Standard, ascfast.MinMax} {
		for _, sentinel := range []float64{-9999, 1e300} {
			data := tableOf(synth.Rings(3000, 2, 1))
			data.row(77)[1], data.classes[77] = sentinel, -1
			findsClasses(t, data, ascfast.Options{Scale: scale})
		}
	}
}

func TestTheLargestNumbersOfBothSignsGiveAModelThatLoads(t *testing.T) {
	data := tableOf(synth.Blobs(900, 3, 3, 1))
	for i := 0; i < 900; i += 5 {
		data.row(i)[0] = math.MaxFloat64 * float64(1-i%2*2)
	}
	for _, scale := range []ascfast.Scale{ascfast.Unscaled, ascfast.Standard, ascfast.MinMax} {
		for _, metric := range []ascfast.Metric{ascfast.Euclidean, ascfast.Cosine} {
			model := mustFit(t, data.source(), 3, ascfast.Options{Scale: scale, Metric: metric}).Model
			if _, err := ascfast.Load(bytes.NewReader(saved(t, model))); err != nil {
				t.Errorf("%s, %s: %v", scale, metric, err)
			}
		}
	}
}

func TestPilesOfEqualRows(t *testing.T) {
	findsClasses(t, tableOf(synth.Blobs(2000, 5, 1, 1)).withGroup(0, 1000, 4, 0, 1).withGroup(0, 1000, 8, 1, 2), ascfast.Options{})
	for _, columns := range []int{2, 50} {
		findsClasses(t, tableOf(synth.Blobs(2000, columns, 3, 1)).withGroup(0, 4000, -999_999_999, 0, 3), ascfast.Options{})
	}
	if k := mustFit(t, rows.Float64(slices.Repeat([]float64{1, 2, 7}, 40), 1), ascfast.AutoK, ascfast.Options{}).K; k != 3 {
		t.Errorf("three piles gave a k of %d", k)
	}
}

func TestARareGroupIsFoundWhereverItSits(t *testing.T) {
	const n = 400_000
	moons := tableOf(synth.Moons(n, 1))
	for _, at := range []int{0, n / 3, n} {
		findsClasses(t, moons.withGroup(at, 100, 4, 0.05, 2), ascfast.Options{})
	}
	findsClasses(t, moons.withGroup(0, 60, 9, 0.01, 2).withGroup(n, 20, -9, 0.01, -1), ascfast.Options{})
	findsClasses(t, tableOf(synth.Sheets(30_000, 100, 4, 1)).withGroup(0, 15, 1, 0.05, 4), ascfast.Options{})
}

func TestARareGroupKeepsItsClusterWhenOthersMustBeCut(t *testing.T) {
	data := tableOf(synth.Blobs(60_000, 4, 1, 1)).withGroup(0, 20, 30, 1, 1)
	for k := 2; k < 8; k++ {
		result := mustFit(t, data.source(), k, ascfast.Options{})
		if size := result.Sizes[result.Labels[0]]; size != 20 {
			t.Errorf("k = %d: the rare group is in a cluster of %d", k, size)
		}
	}
}

func TestSpareClustersAreNotSingleRows(t *testing.T) {
	for _, columns := range []int{2, 8, 64} {
		if sizes := mustFit(t, synth.Blobs(3000, columns, 5, 1), 10, ascfast.Options{}).Sizes; slices.Min(sizes) < 10 {
			t.Errorf("%d columns: the sizes are %v", columns, sizes)
		}
	}
}

func TestSpareClustersMeetALeastSize(t *testing.T) {
	data := roundClouds(rand.New(rand.NewPCG(1, 1)), 10, 25, alike(12, 500)...)
	if sizes := mustFit(t, data.source(), 20, ascfast.Options{MinSize: 50}).Sizes; len(sizes) != 20 || slices.Min(sizes) < 50 {
		t.Errorf("the sizes are %v", sizes)
	}
	piles := table{columns: 2}.withGroup(0, 1000, 0, 0, 0).withGroup(0, 300, 9, 0, 1).withGroup(0, 5, 20, 0, 2)
	if result, err := ascfast.Fit(t.Context(), piles.source(), 3, ascfast.Options{MinSize: 50}); err == nil {
		t.Errorf("two large piles and a small one gave the sizes %v", result.Sizes)
	}
}

func TestARareGroupThatTouchesACloudIsFound(t *testing.T) {
	for seed := range uint64(4) {
		findsClasses(t, tableOf(synth.Blobs(20_000, 10, 1, seed)).withGroup(0, 30, 3, 1, 1), ascfast.Options{Seed: seed})
	}
}

func TestNoGroupIsSplitWhileGroupsOutnumberClusters(t *testing.T) {
	data := synth.Blobs(5000, 3, 40, 1)
	result := mustFit(t, data, 7, ascfast.Options{})
	pairs := map[[2]int32]bool{}
	for i, label := range result.Labels {
		pairs[[2]int32{data.Class(i), label}] = true
	}
	if len(pairs) != 40 || result.K != 7 {
		t.Errorf("40 groups lie in %d pieces in %d clusters", len(pairs), result.K)
	}
}

func TestFewerDistinctRowsThanClustersIsAWarning(t *testing.T) {
	for _, affinity := range []ascfast.Affinity{ascfast.Learned, ascfast.Gaussian} {
		for distinct := 1; distinct <= 3; distinct++ {
			values := slices.Repeat([]float64{1, 2, 5, 7, 0, 9}[:2*distinct], 400)
			result := mustFit(t, rows.Float64(values, 2), 5, ascfast.Options{Affinity: affinity})
			if result.K != distinct || len(result.Warnings) == 0 {
				t.Errorf("%s, %d distinct rows: %d clusters, warnings %q", affinity, distinct, result.K, result.Warnings)
			}
		}
	}
}

func TestAnySmallTableGivesAllTheClustersItCan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 400 {
		n, columns := 1+random.IntN(1+trial/2), []int{1, 2, 3, 40}[random.IntN(4)]
		data, distinct := table{columns: columns}, map[string]bool{}
		for i := range n {
			for range columns {
				data.values = append(data.values, float64(random.IntN(1+trial%9)))
			}
			distinct[fmt.Sprint(data.row(i))] = true
		}
		k := 1 + random.IntN(n)
		if got := mustFit(t, data.source(), k, ascfast.Options{Seed: uint64(trial)}).K; got != min(k, len(distinct)) {
			t.Errorf("trial %d: %d clusters of %d, from %d distinct rows in %d columns", trial, got, k, len(distinct), columns)
		}
	}
}
