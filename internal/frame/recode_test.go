package frame

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

func TestPlacesAreFoundByNameAndLieOnASphere(t *testing.T) {
	data := table(200, func(d dice) []float64 { return []float64{360*d.Float64() - 180, 20 * d.NormFloat64()} })
	for _, names := range [][]string{{"lon", "lat"}, {"Longitude", "LATITUDE"}, {"pickupLng", "pickupLat"}, {"long (deg)", "lat (deg)"}} {
		p := mustPlace(t, data, Options{Names: names})
		// A degree of the equator is 111.2 km.
		if km := between(t, p.Dense, []float64{179.5, 0}, []float64{-179.5, 0}); p.Metric != Haversine || math.Abs(km-111.2) > 0.1 {
			t.Errorf("%q: the metric is %s, and a degree across longitude 180 is %.1f", names, p.Metric, km)
		}
	}
	metres := table(200, func(d dice) []float64 { return d.noise(2, 1e5) })
	for _, p := range []*Placed{
		mustPlace(t, data, Options{Names: []string{"long", "latency"}}),
		mustPlace(t, data, Options{Names: []string{"start_lon", "end_lat"}}),
		mustPlace(t, data, Options{Names: []string{"lon", "lat"}, Scale: Unscaled}),
		mustPlace(t, metres, Options{Names: []string{"lon", "lat"}}),
	} {
		if p.Metric != Euclidean {
			t.Errorf("other columns got the metric %s", p.Metric)
		}
	}
	_, err := tryPlace(t, rows.Float64([]float64{1, 2, 3, 4, 95, 5}, 2), Options{Metric: Haversine})
	if fault, ok := errors.AsType[*rows.Error](err); !ok || fault.Row != 2 || fault.Column != 0 {
		t.Errorf("a latitude of 95 gave %v", err)
	}
}

func TestAHugeGapCostsNoDigits(t *testing.T) {
	f := mustPlace(t, table(900, func(d dice) []float64 { return []float64{1e12*min(d.group(), 1) + d.NormFloat64()} }), Options{}).Dense
	for _, x := range []float64{0, 1e12} {
		if got := between(t, f, []float64{x}, []float64{x + 1}); math.Abs(got-1) > 0.01 {
			t.Errorf("at %g a step of 1 is %v", x, got)
		}
	}
	if got := between(t, f, []float64{0}, []float64{1e12}); got < 1000 {
		t.Errorf("the gap is only %v", got)
	}
}

func longNumbers(n int) rows.Source {
	var block rows.Block
	for i := range int64(n) {
		x := 1<<60 + i
		block.Float64, block.Remainders = append(block.Float64, float64(x)), append(block.Remainders, rows.Remainder(x))
	}
	return rows.FromBlock(block, 1)
}

func TestLongWholeNumbersKeepTheirLastDigit(t *testing.T) {
	p := mustPlace(t, longNumbers(2000), Options{})
	if got := p.Dense.Unit * distance(p.Points, 1000, 1001); math.Abs(got-1) > 0.01 {
		t.Errorf("neighbours are %v apart", got)
	}
}

func TestSparseRowsWithAnOffsetKeepTheirDigitsAndAreNoCounts(t *testing.T) {
	matrix := &sparse.CSR[float64]{Rows: 50, Columns: 99, Offsets: []int64{0}}
	for i := range matrix.Rows {
		matrix.Indices, matrix.Values, matrix.Offsets = append(matrix.Indices, 7), append(matrix.Values, 1e12+float64(i)), append(matrix.Offsets, int64(i+1))
	}
	p := mustPlace(t, rows.SparseExact(rows.Narrow(matrix)), Options{Sparse: true})
	if got := p.Sparse.Unit * float64(p.SparsePoints.Values[3]-p.SparsePoints.Values[2]); p.Scale != Unscaled || math.Abs(got-1) > 0.01 {
		t.Errorf("under the scale %s, neighbours are %v apart", p.Scale, got)
	}
}

func TestASavedFrameGivesTheSamePoints(t *testing.T) {
	mixed := table(900, func(d dice) []float64 {
		return append(d.noise(9, 1), 1e12*d.flag(0.5)+d.NormFloat64(), 9*d.group(), d.group(), 80*d.Float64())
	})
	kinds, names := make([]rows.Kind, 13), make([]string, 13)
	kinds[11], names[10], names[12] = category(3), "lon", "lat"
	quiet := table(900, func(d dice) []float64 { return append(d.blobs(), d.noise(9, 1)...) })
	for i, data := range []rows.Source{mixed, quiet, longNumbers(99)} {
		opts := Options{Width: 32}
		if i == 0 {
			opts.Kinds, opts.Names = kinds, names
		}
		checkSaved(t, mustPlace(t, data, opts).Dense, data)
	}
}

// checkSaved checks that a frame gives finite points, and the same ones from a model file.
func checkSaved(t *testing.T, f *Frame, data rows.Source) {
	t.Helper()
	file, saved := new(modelfile.File), new(bytes.Buffer)
	f.Encode(file)
	if err := file.Write(saved); err != nil {
		t.Fatal(err)
	}
	file, err := modelfile.Read(saved)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	pool := parallel.New(t.Context(), 1)
	want, _ := f.Points(pool, kernel.BestSIMD(), data)
	got, err := loaded.Points(pool, kernel.BestSIMD(), data)
	if err != nil || !slices.Equal(got.Values, want.Values) || checkFinite(rows.Block{Float32: got.Values}, 1) != nil {
		t.Errorf("the points differ or are not finite (%v)", err)
	}
}

func TestAnyFiniteTableGivesAFrameThatLoads(t *testing.T) {
	cells := []func(dice) float64{
		func(d dice) float64 { return d.NormFloat64() },
		func(d dice) float64 { return d.group() },
		func(d dice) float64 { return 7 },
		func(d dice) float64 { return d.flag(0.02) },
		func(d dice) float64 { return 1e-310 * d.NormFloat64() },
		func(d dice) float64 { return 1e200*d.group() + 1e190*d.NormFloat64() },
		func(d dice) float64 { return math.MaxFloat64 * (d.group() - 1) },
		func(d dice) float64 { return math.MaxFloat64*(d.group()-1) + d.NormFloat64() },
		func(d dice) float64 { return math.Exp(50 * d.NormFloat64()) },
	}
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			n, columns := 1+random.IntN(1+random.IntN(300)), 1+random.IntN(1+random.IntN(40))
			opts := Options{Width: 32, Scale: []Scale{AutoScale, Unscaled, Balanced, Standard}[seed%4], Kinds: make([]rows.Kind, columns)}
			var chosen []func(dice) float64
			for j := range columns {
				if chosen = append(chosen, cells[random.IntN(1+random.IntN(len(cells)))]); seed%3 == 0 && random.IntN(3) == 0 {
					opts.Kinds[j] = category(3)
				}
			}
			data := table(n, func(d dice) (row []float64) {
				for _, cell := range chosen {
					row = append(row, cell(d))
				}
				return row
			})
			if seed%5 == 0 && n > 4 {
				classes := make([]int32, n)
				classes[0], classes[n/2] = 1, 1
				opts.Examples = NewExamples(data, classes)
			}
			p := mustPlace(t, data, opts)
			if checkSaved(t, p.Dense, data); checkFinite(rows.Block{Float32: p.Points.Values}, 1) != nil {
				t.Error("the points to learn from are not finite")
			}
		})
	}
}
