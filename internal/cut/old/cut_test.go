package cut

import (
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

func TestAFragmentIsSmallBothInItselfAndBesideTheLargest(t *testing.T) {
	for _, test := range []struct {
		sizes []float64
		want  []bool
	}{
		{[]float64{500, 10, 9}, []bool{false, false, true}},
		{[]float64{50, 5, 4}, []bool{false, false, true}},
		{[]float64{1e6, 101, 99}, []bool{false, false, true}},
		{[]float64{2, 1}, []bool{false, false}},
	} {
		if got := Fragments(test.sizes); !slices.Equal(got, test.want) {
			t.Errorf("%v: got %v", test.sizes, got)
		}
	}
}

func TestChooseK(t *testing.T) {
	line := []float64{0, 0.001, 0.004, 0.009, 0.016, 0.025, 0.036}
	for name, test := range map[string]struct {
		mu   []float64
		want int
	}{
		"a line":           {line, 1},
		"three long lines": {[]float64{0, 0, 0, 4e-6, 4e-6, 4e-6, 16e-6}, 3},
		"four that touch":  {[]float64{0, 0.001, 0.002, 0.003, 0.09, 0.1, 0.11}, 4},
		"more than 6":      {make([]float64, 7), 6},
		"one node":         {[]float64{0}, 1},
	} {
		if k, scores := ChooseK(test.mu, 6); k != test.want || scores[k-1] != slices.Max(scores) {
			t.Errorf("%s: k is %d, from %v", name, k, scores)
		}
	}
}

func TestMergingKeepsTheWeakestLinksAsBorders(t *testing.T) {
	var from, to []int32
	var weights []float64
	degree := make([]float64, 9)
	for i, weight := range []float64{1, 1, 0.01, 1, 1, 0.02, 1, 1} {
		from, to, weights = append(from, int32(i), int32(i+1)), append(to, int32(i+1), int32(i)), append(weights, weight, weight)
		degree[i] += weight
		degree[i+1] += weight
	}
	path, err := sparse.FromTriplets(9, 9, from, to, weights)
	if err != nil {
		t.Fatal(err)
	}
	p := newPartition(path, degree, kernel.Sequence(9), make([]int32, 9))
	p.mergeDown(3)
	if want := 0.01/4.01 + 0.03/4.03 + 0.02/4.02; !slices.Equal(p.label, []int32{0, 0, 0, 1, 1, 1, 2, 2, 2}) || math.Abs(p.cut()-want) > 1e-12 {
		t.Errorf("labels %v, cut %v, want %v", p.label, p.cut(), want)
	}
}

func TestASmallGroupIsJoinedBeforeTwoLargeOnes(t *testing.T) {
	points, groups := kernel.Points{Dim: 1, Values: []float32{0, 10, 30}}, Groups{[]int32{0, 1, 2}, []float64{1000, 1000, 12}}
	labels, err := joinGroups(parallel.New(t.Context(), 1), kernel.BestSIMD(), points, groups, []float32{1, 1, 1}, 2)
	if err != nil || !slices.Equal(labels, []int32{0, 1, 1}) {
		t.Errorf("got %v, %v", labels, err)
	}
}
