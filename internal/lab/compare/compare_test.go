package compare

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/metrics"
)

func cloud() Data {
	classes := make([]int32, 200)
	for i := range classes {
		classes[i] = int32(i % 4)
	}
	return Data{Name: "cloud", Source: synth.Blobs(200, 3, 1, 1), Classes: classes, K: 4}
}

func TestEachValueIsThatOfTheFitWithItsSeed(t *testing.T) {
	data := cloud()
	plan := Plan{Methods: []Method{RandomLSC}, Runs: 2, Anchors: []Amount{{Percent: 10}}, Options: ascfast.Options{Seed: 5}}
	report, err := Run(t.Context(), []Data{data}, plan)
	if err != nil {
		t.Fatal(err)
	}
	var want []float64
	for _, seed := range []uint64{5, 6} {
		result, err := ascfast.Fit(t.Context(), data.Source, 4, ascfast.Options{Method: ascfast.LSC, RandomLandmarks: true, Anchors: 20, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, metrics.NMI(data.Classes, result.Labels))
	}
	got := report.Cells[0].Scores[NMI]
	if !slices.Equal(got.Values, want) || want[0] == want[1] || math.Abs(*got.SD-math.Abs(want[0]-want[1])/math.Sqrt2) > 1e-15 {
		t.Errorf("got %+v, want the values %v", got, want)
	}
}

func TestHeldOutPurityGivesLoneRowsNothing(t *testing.T) {
	classes, pure, lone := make([]int32, 100), make([]int32, 100), make([]int32, 100)
	for i := range classes {
		classes[i], pure[i], lone[i] = int32(i/80), int32(i/20), int32(i)
	}
	for want, labels := range map[float64][]int32{1: pure, 0: lone, 0.8: make([]int32, 100)} {
		if got := heldOutPurity(classes, labels, 0); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// reportOf has two methods, and for each data set their one value of every measure. NaN is a refusal.
func reportOf(values ...[2]float64) *Report {
	r := &Report{Runs: 1, variants: 2}
	for _, pair := range values {
		for v, value := range pair {
			runs := map[Measure][]float64{}
			for _, m := range Measures() {
				runs[m] = []float64{value}
			}
			r.Cells = append(r.Cells, Cell{Method: []string{"a", "b"}[v], Scores: summarize(runs)})
		}
	}
	r.rank()
	return r
}

func TestTheBestRanksFirstAndGapsDoNotCount(t *testing.T) {
	tenth := 0.1
	r := reportOf([2]float64{0.9, 0.5}, [2]float64{tenth + 0.2, 0.3}, [2]float64{0.1, math.NaN()})
	for m, want := range map[Measure]float64{Purity: 1.25, ARI: 1.25, DaviesBouldin: 1.75, Seconds: 1.75} {
		if got := r.Rankings[m]; got.Blocks != 2 || got.Ranks[0].Rank != want || math.Abs(got.Ranks[0].Mean-0.6) > 1e-12 {
			t.Errorf("%s: got %+v", m, got)
		}
	}
}

func TestASweepIsDrawnInOrderWithLevelLinesForTheRest(t *testing.T) {
	report, err := Run(t.Context(), []Data{cloud()}, Plan{Methods: []Method{"lsc", "njw"}, Runs: 1, Neighbors: []int{3, 2, 4}})
	if err != nil {
		t.Fatal(err)
	}
	series := report.Figure([]Measure{Purity}).Panels[0].(plot.Lines).Series
	if !slices.Equal(series[0].X, []float64{2, 3, 4}) || series[0].Y[1] != report.Cells[0].Scores[Purity].Mean || !slices.Equal(series[1].X, []float64{2, 4}) {
		t.Errorf("got %+v", series)
	}
}

func TestCancellingStopsTheComparison(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, []Data{cloud()}, Plan{Methods: Methods(), Runs: 1000, Progress: func(string, int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
