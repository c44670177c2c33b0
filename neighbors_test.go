package ascfast_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

func TestNeighborGraphFindsRingsAndTopics(t *testing.T) {
	rings, random := table{columns: 2}, rand.New(rand.NewPCG(1, 2))
	for i := range 1500 {
		angle, radius := float64(i), float64(1+i%3)+0.05*random.NormFloat64()
		rings.values = append(rings.values, 1e9+radius*math.Cos(angle), radius*math.Sin(angle))
		rings.classes = append(rings.classes, int32(i%3))
	}
	result := findsClasses(t, rings, ascfast.Options{Affinity: ascfast.NeighborGraph})
	if result.Model != nil || result.Embedding.Len() != 1500 || result.Settings.Neighbors != 10 || len(result.Notes) > 0 {
		t.Errorf("the settings are %+v, and the notes %q", result.Settings, result.Notes)
	}
	c := documents(400, 4, 1)
	matchesClasses(t, c.classes, mustFit(t, c.source(), 4, ascfast.Options{Affinity: ascfast.NeighborGraph, Scale: ascfast.TFIDF}).Labels)
	for n := 1; n <= 3; n++ {
		mustFit(t, rows.Float64([]float64{0, 1, 5}[:n], 1), n, ascfast.Options{Affinity: ascfast.NeighborGraph})
	}
}

// threeBlobs returns groups of n rows each that lie far apart, with every row so many times.
func threeBlobs(n, copies int) table {
	data := table{columns: 2}
	for class := range int32(3) {
		data = data.withGroup(0, n, 20*float64(class), 1, class)
	}
	return table{2, slices.Repeat(data.values, copies), slices.Repeat(data.classes, copies)}
}

func TestRepeatedRowsDoNotUseUpLinks(t *testing.T) {
	for _, opts := range []ascfast.Options{{Affinity: ascfast.NeighborGraph}, {Method: ascfast.LSC}, {Method: ascfast.LSC, RandomLandmarks: true}} {
		if result := findsClasses(t, threeBlobs(200, 12), opts); result.Components != 3 {
			t.Errorf("%+v: there are %d detached groups", opts, result.Components)
		}
	}
	c := documents(120, 3, 1)
	for i := range 12 * 120 {
		words, counts := c.Row(i)
		c.add(words, counts, c.classes[i])
	}
	result := mustFit(t, c.source(), 3, ascfast.Options{Affinity: ascfast.NeighborGraph, Scale: ascfast.TFIDF})
	matchesClasses(t, c.classes, result.Labels)
	if !slices.Equal(result.Embedding.At(5), result.Embedding.At(125)) {
		t.Error("equal rows have different embeddings")
	}
}

func TestNeighborGraphOfFewDistinctRows(t *testing.T) {
	opts := ascfast.Options{Affinity: ascfast.NeighborGraph, Scale: ascfast.Standard}
	for _, data := range []table{threeBlobs(4, 1), threeBlobs(1, 50)} {
		if result := findsClasses(t, data, opts); len(result.Warnings) > 0 {
			t.Errorf("the warnings are %q", result.Warnings)
		}
	}
	if result := mustFit(t, threeBlobs(1, 50).source(), 5, opts); result.K != 3 || len(result.Warnings) != 1 {
		t.Errorf("three distinct rows gave %d clusters and the warnings %q", result.K, result.Warnings)
	}
}

// On the line 0, 1, 3, 7, the first two choose each other, and each of the others the one before it.
func TestNeighborsInEveryForm(t *testing.T) {
	line := []float32{0, 1, 3, 7}
	want := []float64{
		0, 1, 0, 0,
		1, 0, 0.5, 0,
		0, 0.5, 0, 0.5,
		0, 0, 0.5, 0,
	}
	var distances []float32
	for at := range 16 {
		distances = append(distances, max(line[at/4]-line[at%4], line[at%4]-line[at/4]))
	}
	wide := &sparse.CSR[float32]{Rows: 4, Columns: 1000, Offsets: []int64{0, 0, 1, 2, 3}, Indices: []int32{9, 9, 9}, Values: line[1:]}
	stored := &sparse.CSR[float32]{Rows: 4, Columns: 4, Offsets: []int64{0, 2, 4, 6, 7}, Indices: []int32{2, 1, 0, 1, 3, 1, 2}, Values: []float32{3, 1, 0, 0, 4, 2, 4}}
	opts := ascfast.Options{Neighbors: 1}
	check := func(w *sparse.CSR[float64], err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float64, 16)
		for i := range 4 {
			columns, weights := w.Row(i)
			for at, j := range columns {
				got[4*i+int(j)] = weights[at]
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the graph is %v", got)
		}
	}
	check(ascfast.NeighborsOf(t.Context(), rows.Float32(line, 1), opts))
	check(ascfast.NeighborsOf(t.Context(), rows.Sparse(wide), opts))
	check(ascfast.NeighborsFromDistances(t.Context(), rows.Float32(distances, 4), opts))
	check(ascfast.NeighborsFromDistances(t.Context(), rows.Sparse(stored), opts))

	if w, err := ascfast.NeighborsOf(t.Context(), documents(400, 2, 1).source(), ascfast.Options{Neighbors: 1000}); err != nil || len(w.Values) != 400*399 {
		t.Errorf("more neighbours than rows did not link every pair (%v)", err)
	}

	distances[6] = -1
	if _, err := ascfast.NeighborsFromDistances(t.Context(), rows.Float32(distances, 4), opts); !errors.Is(err, ascfast.ErrNegative) {
		t.Errorf("a negative distance gave %v", err)
	}
	if _, err := ascfast.NeighborsFromDistances(t.Context(), rows.Float32(distances, 2), opts); !errors.Is(err, ascfast.ErrShape) {
		t.Errorf("an oblong table gave %v", err)
	}
}
