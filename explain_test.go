package ascfast_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// standingOut returns rows of unit noise, in which row i has label i % k and stands out in that column.
func standingOut(n, columns, k int, seed uint64) (values []float64, labels []int32) {
	random := rand.New(rand.NewPCG(seed, 7))
	for i := range n {
		for range columns {
			values = append(values, random.NormFloat64())
		}
		values[i*columns+i%k] += 10
		labels = append(labels, int32(i%k))
	}
	return values, labels
}

func TestDescriptionsAreInTheUsersUnits(t *testing.T) {
	for _, unit := range []struct{ origin, size float64 }{{0, 1}, {1.7e15, 100}, {0, 1e-40}, {0, 1e100}} {
		values, labels := standingOut(30_000, 20, 3, 1)
		for at := range values {
			values[at] = unit.origin + unit.size*values[at]
		}
		clusters, err := ascfast.DescribeClusters(t.Context(), rows.Float64(values, 20), labels, ascfast.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for label, c := range clusters {
			first := c.Columns[0]
			if mean, rest := (first.Mean-unit.origin)/unit.size, (first.Rest-unit.origin)/unit.size; c.Size != 10_000 ||
				first.Index != label || first.Differs != "high" || !(math.Abs(mean-10) < 0.3 && math.Abs(rest) < 0.3) {
				t.Errorf("%v: cluster %d is %+v", unit, label, first)
			}
			if len(c.Typical) != 5 || slices.ContainsFunc(c.Typical, func(row int) bool { return row%3 != label }) {
				t.Errorf("%v: cluster %d has the typical rows %v", unit, label, c.Typical)
			}
		}
	}
}

func TestDescriptionsKnowLevelsDatesWeightsAndOutliers(t *testing.T) {
	const day = 86400
	data := rows.Weighted(rows.Float64([]float64{
		1, 10 * day, 1, 11 * day, 1, 12 * day, 0, 11 * day,
		0, 50 * day, 0, 52 * day, 0, 48 * day,
	}, 2), []float64{3, 3, 3, 1, 1, 1, 1})
	opts := ascfast.Options{ColumnNames: []string{"plan", "joined"}, ColumnKinds: []rows.Kind{{Levels: []string{"solo", "team"}}, {Time: true}}}
	clusters, err := ascfast.DescribeClusters(t.Context(), data, []int32{0, 0, 0, 0, 1, 1, -1}, opts)
	if err != nil {
		t.Fatal(err)
	}
	c := clusters[0]
	if got := c.String() + "; " + c.Columns[1].String(); !strings.HasPrefix(got, "early joined (1970-01-1") || !strings.HasSuffix(got, "plan = team (90% against 0%)") || c.Typical[0] != 1 {
		t.Errorf("got %s, and the typical rows %v", got, c.Typical)
	}
	if _, err := ascfast.DescribeClusters(t.Context(), data, []int32{0, 0, 0, 0, 1, 1, -2}, opts); err == nil {
		t.Error("the label -2 was accepted")
	}
}

func TestChanceTellsNoCluster(t *testing.T) {
	values, labels := standingOut(20_000, 40, 1, 2)
	for i := range labels {
		labels[i] = int32(i % 2)
	}
	clusters, err := ascfast.DescribeClusters(t.Context(), rows.Float64(values, 40), labels, ascfast.Options{})
	if err != nil || len(clusters[0].Columns)+len(clusters[1].Columns) > 0 {
		t.Errorf("got %v, %v", clusters, err)
	}
}

// togetherOnMap returns the share of rows whose nearest on the map has their label.
func togetherOnMap(places kernel.Points, labels []int32) float64 {
	var together float64
	for i := range 300 {
		nearest, least := -1, float32(math.Inf(1))
		for j := range labels {
			if d := kernel.BestSIMD().SquaredDistance(places.At(i), places.At(j)); j != i && d < least {
				nearest, least = j, d
			}
		}
		if nearest >= 0 && labels[nearest] == labels[i] {
			together++
		}
	}
	return together / 300
}

func TestMapKeepsGroupsTogetherAndPlacesNewRows(t *testing.T) {
	const columns, k = 24, 12
	values, labels := standingOut(9000, columns, k, 3)
	fresh, _ := standingOut(600, columns, k, 4)
	for _, method := range []ascfast.Method{ascfast.ASC, ascfast.Nystrom} {
		var first kernel.Points
		for _, threads := range []int{1, 3} {
			opts := ascfast.Options{Map: true, Method: method, Runtime: ascfast.Runtime{Threads: threads}}
			result, err := ascfast.Fit(t.Context(), rows.Float64(values, columns), 2, opts)
			if err != nil {
				t.Fatal(err)
			}
			model := result.Model
			if threads > 1 {
				var file bytes.Buffer
				if err := model.Save(&file); err != nil {
					t.Fatal(err)
				} else if model, err = ascfast.Load(&file); err != nil {
					t.Fatal(err)
				}
			}
			places, err := model.Map(t.Context(), rows.Float64(slices.Concat(fresh, values), columns), opts.Runtime)
			if err != nil {
				t.Fatal(err)
			}
			if share := togetherOnMap(places, slices.Concat(labels[:600], labels)); share < 0.99 {
				t.Errorf("%s: %.3f of new rows lie among their own", method, share)
			}
			if threads == 1 {
				first = places
			} else if !slices.Equal(first.Values, places.Values) {
				t.Errorf("%s: the map depends on the threads, or changes in a file", method)
			}
		}
	}
}

func TestEveryMethodMapsEvenAFewEqualRows(t *testing.T) {
	for _, opts := range []ascfast.Options{{}, {Method: ascfast.NJW}, {Method: ascfast.LSC}, {Affinity: ascfast.NeighborGraph}, {Scale: ascfast.TFIDF}} {
		for _, values := range [][]float64{{1, 2, 3}, {1, 2, 3, 1, 2, 3}, {1, 2, 3, 1, 2, 3, 4, 0, 6}} {
			data := rows.Float64(values, 3)
			opts.Map = true
			result, err := ascfast.Fit(t.Context(), data, 1, opts)
			if err != nil {
				t.Fatal(opts.Method, opts.Scale, values, err)
			}
			places := result.Map
			if result.Model != nil {
				places, err = result.Model.Map(t.Context(), data, ascfast.Runtime{})
			}
			if err != nil || len(places.Values) != 2*len(values)/3 || slices.ContainsFunc(places.Values, func(x float32) bool { return x*0 != 0 }) {
				t.Errorf("%s %s of %v: got %v, %v", opts.Method, opts.Scale, values, places, err)
			}
		}
	}
}

func TestMapIsMadeOnlyOnRequest(t *testing.T) {
	values, _ := standingOut(100, 4, 2, 5)
	result, err := ascfast.Fit(t.Context(), rows.Float64(values, 4), 2, ascfast.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := result.Model.Map(t.Context(), rows.Float64(values, 4), ascfast.Runtime{}); !errors.Is(err, ascfast.ErrNoMap) {
		t.Errorf("got %v", err)
	}
}

func TestGraphHasAMapAndCentralNodes(t *testing.T) {
	// Nodes 0 to 3 are hubs, each tied to all of its group.
	const n, k = 1200, 4
	random := rand.New(rand.NewPCG(6, 7))
	var from, to []int32
	labels := make([]int32, n)
	for i := range int32(n) {
		labels[i] = i % k
		from, to = append(from, i, i, i, i, i), append(to, i%k, k*random.Int32N(n/k)+i%k, k*random.Int32N(n/k)+i%k, k*random.Int32N(n/k)+i%k, i)
		if i%10 == 0 {
			to[len(to)-1] = random.Int32N(n)
		}
	}
	w, err := sparse.FromTriplets(n, n, from, to, slices.Repeat([]float64{1}, len(from)))
	if err != nil {
		t.Fatal(err)
	}
	result, err := ascfast.FitGraph(t.Context(), w, k, ascfast.Options{Map: true})
	if err != nil {
		t.Fatal(err)
	}
	for hub := range k {
		if c := result.Clusters[result.Labels[hub]]; c.Typical[0] != hub || c.Inside < 0.95 || c.Inside >= 1 {
			t.Errorf("the cluster of hub %d is %+v", hub, []any{c.Typical, c.Inside})
		}
	}
	if share := togetherOnMap(result.Map, labels); share < 0.98 {
		t.Errorf("%.3f of the nodes lie among their own", share)
	}
}
