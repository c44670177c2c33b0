package ascfast_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
)

// table is rows in float64 with their classes. Class -1 may get any label.
type table struct {
	columns int
	values  []float64
	classes []int32
}

func tableOf(data *synth.Data) table {
	_, columns := data.Dims()
	t := table{columns: columns, classes: data.Classes()}
	for _, x := range data.Values() {
		t.values = append(t.values, float64(x))
	}
	return t
}

func (t table) source() rows.Source { return rows.Float64(t.values, t.columns) }

func (t table) row(i int) []float64 { return t.values[i*t.columns : (i+1)*t.columns] }

// mapped returns the table with every value changed.
func (t table) mapped(change func(column int, x float64) float64) table {
	t.values = slices.Clone(t.values)
	for i, x := range t.values {
		t.values[i] = change(i%t.columns, x)
	}
	return t
}

// blurred returns the table with normal noise added to every value.
func (t table) blurred(deviation float64, seed uint64) table {
	random := rand.New(rand.NewPCG(seed, 2))
	return t.mapped(func(_ int, x float64) float64 { return x + deviation*random.NormFloat64() })
}

// withGroup returns the table with n rows inserted at a row, scattered round (centre, centre, …).
func (t table) withGroup(at, n int, centre, spread float64, class int32) table {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	group := make([]float64, n*t.columns)
	for i := range group {
		group[i] = centre + spread*random.NormFloat64()
	}
	t.values = slices.Concat(t.values[:at*t.columns], group, t.values[at*t.columns:])
	t.classes = slices.Concat(t.classes[:at], slices.Repeat([]int32{class}, n), t.classes[at:])
	return t
}

func mustFit(t testing.TB, data rows.Source, k int, opts ascfast.Options) *ascfast.Result {
	t.Helper()
	result, err := ascfast.Fit(t.Context(), data, k, opts)
	if err != nil {
		t.Fatal(err)
	}
	sizes, outliers := make([]int, result.K), 0
	for _, label := range result.Labels {
		if label == ascfast.NoCluster && opts.Outliers {
			outliers++
		} else {
			sizes[label]++
		}
	}
	if slices.Contains(sizes, 0) || outliers != result.Outliers || !slices.Equal(sizes, result.Sizes) {
		t.Fatalf("the labels have the sizes %v, and the result says %v", sizes, result.Sizes)
	}
	return result
}

// findsClasses checks that a fit gives each class a cluster of its own.
func findsClasses(t *testing.T, data table, opts ascfast.Options) *ascfast.Result {
	t.Helper()
	result := mustFit(t, data.source(), int(slices.Max(data.classes))+1, opts)
	matchesClasses(t, data.classes, result.Labels)
	return result
}

func matchesClasses(t *testing.T, classes, labels []int32) {
	t.Helper()
	var truth, found []int32
	sizes, together := map[int32]int{}, map[[2]int32]int{}
	for i, class := range classes {
		if class >= 0 {
			truth, found = append(truth, class), append(found, labels[i])
			sizes[class]++
			together[[2]int32{class, labels[i]}]++
		}
	}
	if ari := metrics.ARI(truth, found); ari < 0.98 {
		t.Errorf("ARI is %.3f", ari)
	}
	// ARI does not notice the loss of a rare class.
	homes := map[int32]bool{}
	for pair, count := range together {
		if 10*count >= 9*sizes[pair[0]] {
			homes[pair[1]] = true
		}
	}
	if len(homes) != len(sizes) {
		t.Errorf("%d classes have %d clusters of their own", len(sizes), len(homes))
	}
}
