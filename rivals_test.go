package ascfast_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/rows"
)

// gaussianMethods is every method that has a width.
func gaussianMethods() map[string]ascfast.Options {
	return map[string]ascfast.Options{
		"asc": {Affinity: ascfast.Gaussian}, "njw": {Method: ascfast.NJW}, "pic": {Method: ascfast.PIC}, "nystrom": {Method: ascfast.Nystrom},
		"lsc": {Method: ascfast.LSC}, "lsc-random": {Method: ascfast.LSC, RandomLandmarks: true}, "ldmgi": {Method: ascfast.LDMGI},
	}
}

func eachMethod(t *testing.T, test func(t *testing.T, opts ascfast.Options)) {
	for name, opts := range gaussianMethods() {
		t.Run(name, func(t *testing.T) { test(t, opts) })
	}
}

func TestEachMethodPicksAWidthThatPartsTheMoons(t *testing.T) {
	moons := tableOf(synth.Moons(600, 1))
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		sigma := findsClasses(t, moons, opts).Settings.Sigma
		opts.Backend, opts.NoSIMD = ascfast.PureGo, true
		tiny := findsClasses(t, moons.mapped(func(_ int, x float64) float64 { return x * 1e-30 }), opts).Settings.Sigma
		if math.Abs(tiny/sigma/1e-30-1) > 0.05 {
			t.Errorf("sigma is %g, and %g in units 1e30 times as large", sigma, tiny)
		}
	})
}

func TestEachMethodIgnoresTheThreadCount(t *testing.T) {
	data := synth.Blobs(700, 5, 1, 1)
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		opts.Threads = 1
		one := mustFit(t, data, 4, opts)
		opts.Threads = 3
		if three := mustFit(t, data, 4, opts); !slices.Equal(one.Labels, three.Labels) || !slices.Equal(one.Eigenvalues, three.Eigenvalues) {
			t.Error("the results differ")
		}
	})
}

func TestEachMethodTakesSeveralKAndFindsK(t *testing.T) {
	data := synth.Blobs(500, 3, 4, 1)
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		opts.MaxK = 10
		results, err := ascfast.FitMany(t.Context(), data, []int{1, 4, 6, ascfast.AutoK}, opts)
		if err != nil {
			t.Fatal(err)
		}
		for i, k := range []int{1, 4, 6, 4} {
			if results[i].K != k || len(results[i].Sizes) != k || embeddingOf(t, results[i], data).RawMatrix().Cols != k {
				t.Errorf("result %d has the sizes %v", i, results[i].Sizes)
			}
		}
		matchesClasses(t, data.Classes(), results[1].Labels)
		matchesClasses(t, data.Classes(), mustFit(t, data, ascfast.AutoK, opts).Labels)
	})
}

func TestEachMethodKeepsEqualRowsTogether(t *testing.T) {
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		for _, c := range []struct {
			values    []float64
			k, formed int
		}{
			{[]float64{7}, 1, 1}, {[]float64{7}, ascfast.AutoK, 1}, {[]float64{1, 2}, 2, 2},
			{slices.Repeat([]float64{7}, 300), 2, 1},
			{slices.Repeat([]float64{0, 1, 5}, 100), 3, 3},
			{slices.Repeat([]float64{0, 1, 5}, 100), 5, 3},
		} {
			result := mustFit(t, rows.Float64(c.values, 1), c.k, opts)
			if result.K != c.formed || (c.formed < c.k) != (len(result.Warnings) > 0) {
				t.Errorf("%d rows and k = %d gave %d clusters and %q", len(c.values), c.k, result.K, result.Warnings)
			}
			for i, value := range c.values {
				if result.Labels[i] != result.Labels[slices.Index(c.values, value)] {
					t.Fatalf("row %d is parted from its equals", i)
				}
			}
		}
	})
}

func TestEachMethodGivesOutliersNoCluster(t *testing.T) {
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		for _, distance := range []float64{3, 8, 1e5} {
			t.Run(fmt.Sprint(distance), func(t *testing.T) {
				findsClasses(t, tableOf(synth.Moons(600, 1)).withGroup(5, 1, distance, 0, -1).withGroup(99, 1, -distance, 0, -1), opts)
			})
		}
	})
}

func TestRowsOfNoWeightAreLabelledAndIgnored(t *testing.T) {
	data := tableOf(synth.Moons(600, 1)).withGroup(0, 300, 9, 0.1, -1)
	weights := slices.Concat(make([]float64, 300), slices.Repeat([]float64{1, 2.5, 0.5}, 200))
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		matchesClasses(t, data.classes, mustFit(t, rows.Weighted(data.source(), weights), 2, opts).Labels)
	})
}

func TestAnExtremeWidthWorksOrIsRefused(t *testing.T) {
	data := synth.Moons(300, 1)
	eachMethod(t, func(t *testing.T, opts ascfast.Options) {
		if opts.Method == ascfast.LDMGI {
			t.Skip("its sigma is a ridge, and nothing underflows")
		}
		opts.Sigma = 1e200
		mustFit(t, data, 2, opts)
		opts.Sigma = 1e-200
		_, err := ascfast.Fit(t.Context(), data, 2, opts)
		if fault, ok := errors.AsType[*ascfast.OptionError](err); !ok || fault.Option != "sigma" {
			t.Errorf("a width that underflows gave %v", err)
		}
		opts.Sigma = 3e-4
		if result, err := ascfast.Fit(t.Context(), data, 2, opts); err == nil && !strings.Contains(fmt.Sprint(result.Warnings), "sigma") {
			t.Errorf("a width that mostly underflows gave the warnings %q", result.Warnings)
		}
	})
}

func TestAnOptionThatAMethodLacksIsRefused(t *testing.T) {
	for _, c := range []struct {
		option string
		opts   ascfast.Options
	}{
		{"anchors", ascfast.Options{Method: ascfast.NJW, Anchors: 5}},
		{"anchors", ascfast.Options{Method: ascfast.Nystrom, Anchors: ascfast.MaxNystromLandmarks + 1}},
		{"neighbors", ascfast.Options{Method: ascfast.PIC, Neighbors: 5}},
		{"neighbors", ascfast.Options{Method: ascfast.Nystrom, Neighbors: 5}},
		{"eigen", ascfast.Options{Method: ascfast.PIC, Eigen: ascfast.Dsyevr}},
		{"landmarks", ascfast.Options{Method: ascfast.Nystrom, RandomLandmarks: true}},
		{"cut", ascfast.Options{Method: ascfast.LSC, Graph: ascfast.GraphOptions{Cut: ascfast.RatioCut}}},
	} {
		_, err := ascfast.Fit(t.Context(), synth.Moons(11_000, 1), 2, c.opts)
		if fault, ok := errors.AsType[*ascfast.OptionError](err); !ok || fault.Option != c.option {
			t.Errorf("%+v gave %v", c.opts, err)
		}
	}
}

func TestExactMethodsNameTheMemoryThatTheyWouldNeed(t *testing.T) {
	for _, method := range []ascfast.Method{ascfast.NJW, ascfast.PIC} {
		_, err := ascfast.Fit(t.Context(), synth.Moons(100_000, 1), 2, ascfast.Options{Method: method})
		if !errors.Is(err, ascfast.ErrTooLarge) || !strings.Contains(err.Error(), "80.0 GB") {
			t.Errorf("%s gave %v", method, err)
		}
	}
}

func TestLandmarkModelsRepeatTheFitAndLabelNewRows(t *testing.T) {
	for name, opts := range map[string]ascfast.Options{
		"lsc": {Method: ascfast.LSC}, "lsc-random": {Method: ascfast.LSC, RandomLandmarks: true}, "nystrom": {Method: ascfast.Nystrom, Anchors: 100},
	} {
		t.Run(name, func(t *testing.T) {
			// One cloud cut in five has many rows on a border, and more rows than the sample.
			cloud := tableOf(synth.Blobs(130_000, 2, 1, 1))
			opts.Restarts = 1
			result := mustFit(t, cloud.source(), 5, opts)
			model, err := ascfast.Load(bytes.NewReader(saved(t, result.Model)))
			if err != nil {
				t.Fatal(err)
			}
			var streamed []int32
			err = model.Stream(t.Context(), rows.Float64(cloud.values[:2*5000], 2), ascfast.Runtime{}, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
				streamed = append(streamed, b.Labels...)
				return nil
			})
			if err != nil || !slices.Equal(streamed, result.Labels[:5000]) {
				t.Errorf("Stream differs: %v", err)
			}
			for i := range 1000 {
				if label, err := model.PredictRow(cloud.row(i)); err != nil || label != int(result.Labels[i]) {
					t.Fatalf("PredictRow differs at row %d: %v", i, err)
				}
			}

			blobs := tableOf(synth.Blobs(2000, 4, 3, 1))
			labels, err := mustFit(t, rows.Float64(blobs.values[:4*1000], 4), 3, opts).Model.Predict(t.Context(), blobs.source(), ascfast.Runtime{})
			if err != nil {
				t.Fatal(err)
			}
			matchesClasses(t, blobs.classes, labels)
		})
	}
}

func BenchmarkMethods(b *testing.B) {
	data := synth.Blobs(5000, 16, 10, 1).InMemory()
	for _, name := range []string{"asc", "njw", "lsc", "lsc-random", "pic", "nystrom"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustFit(b, data, 10, gaussianMethods()[name])
			}
		})
	}
}
