package ascfast_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

func TestModelKeepsTheKindsAndFillsOfColumns(t *testing.T) {
	fills := []float64{0, 5, 1.5e9}
	kinds := []rows.Kind{{Levels: []string{"red", "", "grün"}}, {}, {Time: true}}
	data := rows.Float64([]float64{0, 1, 1e9, 0, 2, 1e9, 2, 9, 2e9, 1, 8, 2e9}, 3)
	result, err := ascfast.Fit(t.Context(), data, 2, ascfast.Options{ColumnKinds: kinds, ColumnFills: fills})
	if err != nil {
		t.Fatal(err)
	}
	model := reloaded(t, result.Model)
	if got := model.ColumnKinds(); !reflect.DeepEqual(got, kinds) {
		t.Errorf("the kinds came back as %v, want %v", got, kinds)
	}
	if got := model.ColumnFills(); !slices.Equal(got, fills) {
		t.Errorf("the fills came back as %v, want %v", got, fills)
	}
	for _, bad := range [][]float64{{1, 2}, {1, 2, math.NaN()}} {
		if _, err := ascfast.Fit(t.Context(), data, 2, ascfast.Options{ColumnFills: bad}); err == nil {
			t.Errorf("the fills %v were taken", bad)
		}
	}
}

// threeGroups returns three touching groups in two columns, beside the cells that more gives a row of each.
func threeGroups(n int, more func(random *rand.Rand, group int) []float64) (t table) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		y, x := math.Sincos(float64(i) * 2 * math.Pi / 3)
		t.values = append(append(t.values, 4.2*x+random.NormFloat64(), 4.2*y+random.NormFloat64()), more(random, i%3)...)
		t.classes = append(t.classes, int32(i%3))
	}
	t.columns = len(t.values) / n
	return t
}

func levels(count int) rows.Kind { return rows.Kind{Levels: make([]string, count)} }

func TestUnrelatedColumnsOfAnyKindMakeNoGroups(t *testing.T) {
	for name, test := range map[string]struct {
		kind rows.Kind
		cell func(*rand.Rand) int
	}{
		"a coin":              {rows.Kind{}, func(r *rand.Rand) int { return 2 * r.IntN(2) }},
		"a region":            {levels(4), func(r *rand.Rand) int { return r.IntN(4) }},
		"a rare flag":         {levels(2), func(r *rand.Rand) int { return r.IntN(50) / 49 }},
		"thousands of levels": {levels(3000), func(r *rand.Rand) int { return r.IntN(1 + r.IntN(3000)) }},
		"a date":              {rows.Kind{Time: true}, func(r *rand.Rand) int { return 1e9 + r.IntN(1e8) }},
	} {
		t.Run(name, func(t *testing.T) {
			data := threeGroups(9000, func(r *rand.Rand, _ int) []float64 { return []float64{float64(test.cell(r))} })
			result := findsClasses(t, data, ascfast.Options{ColumnKinds: []rows.Kind{{}, {}, test.kind}})
			if again, err := result.Model.Predict(t.Context(), data.source(), ascfast.Runtime{}); err != nil || !slices.Equal(again, result.Labels) {
				t.Errorf("the model gives other labels (%v)", err)
			}
		})
	}
}

func TestSpreadingALatticeLeavesNoClusterEmpty(t *testing.T) {
	data := threeGroups(900, func(_ *rand.Rand, group int) []float64 { return slices.Repeat([]float64{float64(group)}, 2) })
	data = data.mapped(func(column int, x float64) float64 { return x * []float64{0.01, 0, 1, 1}[column] })
	opts := ascfast.Options{Scale: ascfast.Unscaled, ColumnKinds: []rows.Kind{{}, {}, levels(3), levels(3)}}
	if k := mustFit(t, data.source(), 9, opts).K; k != 9 {
		t.Errorf("there are %d of 9 clusters", k)
	}
}

func TestARemoteGroupOfLightRowsIsFound(t *testing.T) {
	for _, n := range []int{6000, 150_000} {
		data := threeGroups(n, func(*rand.Rand, int) []float64 { return nil }).withGroup(0, 300, 200, 1, 3)
		weights := slices.Concat(slices.Repeat([]float64{1e-3}, 300), slices.Repeat([]float64{1}, n))
		matchesClasses(t, data.classes, mustFit(t, rows.Weighted(data.source(), weights), 4, ascfast.Options{}).Labels)
	}
}
