package ascfast_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
)

func TestShapesAreFoundOnEveryPath(t *testing.T) {
	paths := map[string]ascfast.Options{
		"default":    {},
		"plain Go":   {Runtime: ascfast.Runtime{Backend: ascfast.PureGo, NoSIMD: true}},
		"iterative":  {Eigen: ascfast.Iterative},
		"dsyevr":     {Eigen: ascfast.Dsyevr, Anchors: 250},
		"pivoted QR": {Graph: ascfast.GraphOptions{Assign: ascfast.PivotedQR}},
		"s = 7":      {Neighbors: 7},
	}
	for shape, data := range map[string]*synth.Data{
		"moons": synth.Moons(2000, 1), "rings": synth.Rings(3000, 3, 1), "spirals": synth.Spirals(3000, 2, 1),
		"blobs": synth.Blobs(2000, 6, 9, 1), "wide sheets": synth.Sheets(3000, 70, 5, 1),
	} {
		for path, opts := range paths {
			t.Run(shape+"/"+path, func(t *testing.T) { findsClasses(t, tableOf(data), opts) })
		}
	}
}

func TestHundredsOfTouchingClusters(t *testing.T) {
	const side = 14
	data := tableOf(synth.Blobs(30*side*side, 2, 1, 1))
	for i := range data.classes {
		data.classes[i] = int32(i % (side * side))
		data.row(i)[0] += 7 * float64(i%side)
		data.row(i)[1] += 7 * float64(i/side%side)
	}
	if nmi := metrics.NMI(data.classes, mustFit(t, data.source(), side*side, ascfast.Options{}).Labels); nmi < 0.99 {
		t.Errorf("NMI is %.3f", nmi)
	}
}

func TestThePapersAlgorithmFindsMoons(t *testing.T) {
	for _, sigma := range []float64{0, 0.1} {
		result := findsClasses(t, tableOf(synth.Moons(2000, 1)), ascfast.Options{Affinity: ascfast.Gaussian, Sigma: sigma})
		if got := result.Settings.Sigma; got <= 0 || sigma > 0 && math.Abs(got-sigma) > 1e-12 {
			t.Errorf("sigma %v is reported as %v", sigma, got)
		}
	}
}

func TestThreadsDoNotChangeTheLabels(t *testing.T) {
	for name, data := range map[string]*synth.Data{"streamed": synth.Blobs(130_000, 3, 1, 1), "wide": synth.Blobs(3000, 80, 1, 1)} {
		source := data.InMemory()
		want := mustFit(t, source, 7, ascfast.Options{Runtime: ascfast.Runtime{Threads: 1}}).Labels
		for _, threads := range []int{2, 13} {
			if !slices.Equal(mustFit(t, source, 7, ascfast.Options{Runtime: ascfast.Runtime{Threads: threads}}).Labels, want) {
				t.Errorf("%s: %d threads differ from 1", name, threads)
			}
		}
	}
}

func TestAutoKCountsTheGroups(t *testing.T) {
	for name, data := range map[string]*synth.Data{
		"a cloud": synth.Blobs(2000, 8, 1, 1), "a flat cloud": synth.Blobs(2000, 2, 1, 1), "a ring": synth.Rings(2000, 1, 1),
		"moons": synth.Moons(600, 1), "rings": synth.Rings(4000, 3, 1), "blobs": synth.Blobs(6000, 5, 23, 1),
	} {
		result := mustFit(t, data, ascfast.AutoK, ascfast.Options{})
		if result.K != data.K() || slices.MaxFunc(result.Evidence, func(a, b ascfast.KScore) int { return cmp.Compare(a.Score, b.Score) }).K != result.K {
			t.Errorf("%s: k is %d, from %d scores", name, result.K, len(result.Evidence))
		}
	}
	if k := mustFit(t, synth.Blobs(3000, 5, 23, 1), ascfast.AutoK, ascfast.Options{MaxK: 10}).K; k != 10 {
		t.Errorf("23 groups under a MaxK of 10 gave %d", k)
	}
}

type storeInMemory []int32

func (s storeInMemory) Put(first int, labels []int32) error {
	copy(s[first:], labels)
	return nil
}

func TestFitManyFillsAStoreForEachK(t *testing.T) {
	for _, n := range []int{2000, 130_000} {
		data := synth.Blobs(n, 2, 4, 1)
		few, right := make(storeInMemory, n), make(storeInMemory, n)
		results, err := ascfast.FitMany(t.Context(), data, []int{2, 4}, ascfast.Options{}, few, right)
		if err != nil {
			t.Fatal(err)
		}
		matchesClasses(t, data.Classes(), right)
		if slices.Max(few) != 1 || results[0].Labels != nil {
			t.Errorf("n = %d: k = 2 gave labels up to %d", n, slices.Max(few))
		}
	}
}

func TestTracingKMeansDoesNotChangeTheLabels(t *testing.T) {
	for _, k := range []int{4, 5} {
		data, steps := synth.Blobs(900, 2, 3, 1), 0
		traced := mustFit(t, data, k, ascfast.Options{Runtime: ascfast.Runtime{KMeansTrace: func(_, step int, _ float64) { steps += step }}})
		if steps == 0 || !slices.Equal(traced.Labels, mustFit(t, data, k, ascfast.Options{}).Labels) {
			t.Errorf("k = %d: other labels, or no step among %d", k, steps)
		}
	}
}

func TestScalingUndoesUnequalUnits(t *testing.T) {
	data := tableOf(synth.Rings(3000, 2, 1)).mapped(func(column int, x float64) float64 { return x * []float64{1, 1e4}[column] })
	for _, scale := range []ascfast.Scale{ascfast.Standard, ascfast.MinMax} {
		if result := findsClasses(t, data, ascfast.Options{Scale: scale}); len(result.Warnings) > 0 {
			t.Errorf("%s warns: %q", scale, result.Warnings)
		}
	}
	if result := findsClasses(t, data, ascfast.Options{}); result.Settings.Scale != ascfast.Balanced || !mentions(result.Notes, `Scale: "none"`) {
		t.Errorf("the default chose %q, with the notes %q", result.Settings.Scale, result.Notes)
	}
}

func TestCosineIgnoresTheLengthOfRows(t *testing.T) {
	for _, columns := range []int{8, 60} {
		data := tableOf(synth.Blobs(900, columns, 1, 1))
		for i := range data.classes {
			data.classes[i] = int32(i % 3)
			data.row(i)[i%3] += 30
			for j := range columns {
				data.row(i)[j] *= math.Pow(10, float64(i%101-50))
			}
		}
		findsClasses(t, data, ascfast.Options{Metric: ascfast.Cosine})
	}
}

func TestWeightsCountAsRows(t *testing.T) {
	data := tableOf(synth.Blobs(600, 2, 2, 1))
	weights := slices.Repeat([]float64{1}, 601)
	weights[0] = 300
	heavy := data.withGroup(0, 1, 900, 0, 2)
	matchesClasses(t, heavy.classes, mustFit(t, rows.Weighted(heavy.source(), weights), 3, ascfast.Options{}).Labels)

	stray := data.withGroup(0, 1, 900, 0, -1)
	matchesClasses(t, stray.classes, mustFit(t, rows.Weighted(stray.source(), slices.Repeat([]float64{100}, 601)), 2, ascfast.Options{}).Labels)

	ignored := data.withGroup(0, 300, 900, 1, -1)
	weights = append(make([]float64, 300), slices.Repeat([]float64{0.001}, 600)...)
	matchesClasses(t, ignored.classes, mustFit(t, rows.Weighted(ignored.source(), weights), 2, ascfast.Options{}).Labels)
}

func TestBadValuesAreNamedByPlace(t *testing.T) {
	for _, n := range []int{100, 200_000} {
		for _, opts := range []ascfast.Options{{}, {Scale: ascfast.Standard}} {
			data := tableOf(synth.Moons(n, 1))
			data.row(n - 7)[1] = math.Inf(1)
			_, err := ascfast.Fit(t.Context(), data.source(), 2, opts)
			if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || fault.Row != n-7 || fault.Column != 1 || !errors.Is(err, ascfast.ErrNotFinite) {
				t.Errorf("n = %d: got %v", n, err)
			}
		}
	}
	_, err := ascfast.Fit(t.Context(), tableOf(synth.Moons(99, 1)).withGroup(40, 1, 0, 0, 0).source(), 2, ascfast.Options{Metric: ascfast.Cosine})
	if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || fault.Row != 40 || !errors.Is(err, ascfast.ErrZeroRow) {
		t.Errorf("a zero row gave %v", err)
	}
}

func TestImpossibleRequestsAreRefused(t *testing.T) {
	data := synth.Moons(20, 1)
	for option, opts := range map[string]ascfast.Options{
		"anchors": {Anchors: 2}, "neighbors": {Neighbors: -1}, "sigma": {Sigma: 1}, "metric": {Metric: "manhattan"},
		"backend": {Runtime: ascfast.Runtime{Backend: "mkl"}},
	} {
		_, err := ascfast.Fit(t.Context(), data, 3, opts)
		if fault, ok := errors.AsType[*ascfast.OptionError](err); !ok || fault.Option != option {
			t.Errorf("%s: got %v", option, err)
		}
	}
	for want, source := range map[error]rows.Source{
		ascfast.ErrTooFewRows: data, ascfast.ErrEmpty: rows.Float32(nil, 2), ascfast.ErrShape: rows.Float32(make([]float32, 99), 2),
	} {
		if _, err := ascfast.Fit(t.Context(), source, 21, ascfast.Options{}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestAFitCanBeCancelledInEveryStage(t *testing.T) {
	for _, stage := range []ascfast.Stage{ascfast.StageRead, ascfast.StageAnchors, ascfast.StageGraph, ascfast.StageEigen, ascfast.StageKMeans, ascfast.StageLAE} {
		t.Run(fmt.Sprint(stage), func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := ascfast.Fit(ctx, synth.Moons(2000, 1), 5, ascfast.Options{Runtime: ascfast.Runtime{Progress: func(p ascfast.Progress) {
				if p.Stage == stage {
					cancel()
				}
			}}})
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}
