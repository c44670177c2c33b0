package frame

import (
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/rows"
)

func TestAutoScaleRescalesOnlyMixedUnits(t *testing.T) {
	ring := func(d dice) (x, y float64) {
		y, x = math.Sincos(2 * math.Pi * d.Float64())
		return x * (1 + d.group()), y * (1 + d.group())
	}
	for name, test := range map[string]struct {
		row  func(dice) []float64
		want Scale
	}{
		"a timestamp beside modes": {func(d dice) []float64 { return []float64{3e7 * d.Float64(), 12*d.group() + d.NormFloat64()} }, Balanced},
		"an age beside ratings": {func(d dice) []float64 {
			return []float64{math.Round(8 * d.NormFloat64()), d.group() + d.flag(0.5), d.group() + d.flag(0.5), d.flag(0.5) - d.group()}
		}, Balanced},
		"a ring in two units": {func(d dice) []float64 { x, y := ring(d); return []float64{x, 8 * y, 0} }, Balanced},
		"thick rings in two units": {func(d dice) []float64 {
			x, y := ring(d)
			return []float64{x + d.NormFloat64()/5, 8 * (y + d.NormFloat64()/5)}
		}, Balanced},
		"plain units, no groups":    {func(d dice) []float64 { return []float64{1e4 * d.NormFloat64(), d.NormFloat64()} }, Balanced},
		"rings on a thin sheet":     {func(d dice) []float64 { x, y := ring(d); return []float64{x, y, d.NormFloat64() / 100} }, Unscaled},
		"groups beside faint noise": {func(d dice) []float64 { return append(d.blobs(), d.noise(4, 0.3)...) }, Unscaled},
		"a column of modes beside dependent ones": {func(d dice) []float64 {
			shared := d.NormFloat64()
			return []float64{shared, 50*d.group() + d.NormFloat64(), shared + d.NormFloat64()/2}
		}, Unscaled},
		"principal components": {func(d dice) (cells []float64) {
			size := 1 + 2*d.flag(0.3)
			for j := range 8 {
				cells = append(cells, size*math.Pow(0.6, float64(j))*d.NormFloat64())
			}
			return cells
		}, Unscaled},
		"pixels with a dark border": {func(d dice) (cells []float64) {
			ink := d.flag(0.03)
			for j := range 12 {
				if cells = append(cells, 255*d.Float64()); j%2 == 0 {
					cells[j] *= ink
				}
			}
			return cells
		}, Unscaled},
	} {
		if got := mustPlace(t, table(1500, test.row), Options{}).Scale; got != test.want {
			t.Errorf("%s: the scale is %s, want %s", name, got, test.want)
		}
	}
}

func TestBalancingWeighsAColumnByItsStructure(t *testing.T) {
	f := mustPlace(t, table(1500, func(d dice) []float64 {
		return []float64{1e3 * d.NormFloat64(), d.group() + d.NormFloat64()/10, d.flag(0.005)}
	}), Options{}).Dense
	zero := make([]float64, 3)
	noise, groups, flag := between(t, f, zero, []float64{1e3, 0, 0}), between(t, f, zero, []float64{0, 1, 0}), between(t, f, zero, []float64{0, 0, 1})
	if noise > groups/3 || flag > groups/2 {
		t.Errorf("groups are %.2f apart, a deviation of noise %.2f and a rare flag %.2f", groups, noise, flag)
	}
}

func TestBalancingIsNotMisledByRareValues(t *testing.T) {
	gain := mustPlace(t, table(20_000, func(d dice) []float64 {
		return []float64{d.NormFloat64(), d.NormFloat64() - 9999*d.flag(0.03), 1e6 * float64(d.i/19_999)}
	}), Options{Scale: Balanced}).Dense.gain
	if gain[1] < gain[0]/4 || gain[2]*1e6 > gain[0] {
		t.Errorf("a normal column has the gain %v, one with sentinels %v, and a flag of a million in one row %v", gain[0], gain[1], gain[2])
	}
}

func TestLevelsAreEquallyFarHoweverManyOrRare(t *testing.T) {
	data := table(4000, func(d dice) []float64 {
		return []float64{d.flag(0.01), float64(d.IntN(5000)) * d.flag(0.5), float64(d.IntN(5))}
	})
	f := mustPlace(t, data, Options{Scale: Standard, Kinds: []rows.Kind{category(2), category(5000), category(5)}}).Dense
	if f.Dim() > 2+mostLevels+5 {
		t.Errorf("points have %d coordinates", f.Dim())
	}
	for _, test := range []struct {
		row  []float64
		want float64
	}{{[]float64{1, 0, 0}, math.Sqrt2}, {[]float64{0, 0, 1}, math.Sqrt2}, {[]float64{0, 0, 4}, math.Sqrt2}, {[]float64{0, 0, -1}, 1}, {[]float64{0, 1e20, 0}, 1}} {
		if got := between(t, f, make([]float64, 3), test.row); math.Abs(got-test.want) > 1e-5 {
			t.Errorf("%v is %v from the first levels, want %v", test.row, got, test.want)
		}
	}
}

func TestCoordinatesKeepTheirProportionsBesideADate(t *testing.T) {
	data := table(900, func(d dice) []float64 {
		return []float64{900 * d.Float64(), 500*d.group() + 30*d.NormFloat64(), 1e9 * d.Float64()}
	})
	p := mustPlace(t, data, Options{Kinds: []rows.Kind{{}, {}, {Time: true}}})
	if gain := p.Dense.gain; p.Scale != Balanced || gain[0] != gain[1] || gain[2] > gain[0]/1e5 {
		t.Errorf("the scale is %s, with the gains %v", p.Scale, gain[:3])
	}
}

func TestExamplesDecideTheWeights(t *testing.T) {
	data := table(600, func(d dice) []float64 { return []float64{1e3 * d.flag(0.5), d.group() + d.NormFloat64()/4} })
	classes := slices.Repeat([]int32{-1}, 600)
	for i := range 60 {
		classes[i] = int32(i % 3 * 1_000_000_000)
	}
	p := mustPlace(t, data, Options{Examples: NewExamples(data, classes)})
	if rival, own := between(t, p.Dense, []float64{0, 0}, []float64{1e3, 0}), between(t, p.Dense, []float64{0, 0}, []float64{0, 1}); p.Scale != Learned || rival > own/4 {
		t.Errorf("under the scale %s, classes are %.2f apart and the unrelated groups %.2f", p.Scale, own, rival)
	}
	if _, err := tryPlace(t, data, Options{Examples: NewExamples(data, make([]int32, 600))}); err == nil {
		t.Error("one class was learned from")
	}
}
